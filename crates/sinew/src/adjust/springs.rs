//! What one character's springs remember, and their clock.

use glam::{Mat3, Vec3};

use crate::Time;
use crate::asset::Secondary;
use crate::kernel::springs::{Item, Motion, RATE, Showing};
use crate::math::Mat3x4;

const STEP: i64 = Time::SECOND.ticks() / RATE as i64;
/// After a longer wait, springs start again from how they last hung.
const MOST_STEPS: i64 = 12;
/// An anchor that moves farther than this share of the skeleton's size,
const JUMP: f32 = 0.25;
/// and this many sizes a second, has been teleported.
const FASTEST: f32 = 15.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Swing {
    pub items: Box<[Item]>,
    /// Where the character was at its last step, unless it has had none.
    pub place: Option<Mat3x4>,
    /// From the last step to the last pose.
    pub since_step: Time,
    /// From the last pose to now.
    pub since_pose: Time,
}

impl Swing {
    pub fn new(secondary: &Secondary) -> Self {
        Self { items: secondary.chains.first_state().collect(), ..Self::default() }
    }

    pub fn reset(&mut self, secondary: &Secondary) {
        self.items
            .iter_mut()
            .zip(secondary.chains.first_state())
            .for_each(|(item, first)| *item = first);
        *self = Self { items: std::mem::take(&mut self.items), ..Self::default() };
    }

    #[inline]
    pub fn advance(&mut self, step: Time) {
        let ticks = self.since_pose.ticks().saturating_add(step.ticks().saturating_abs());
        self.since_pose = Time::from_ticks(ticks.min(Time::SECOND.ticks()));
    }

    /// Uses up the time since the last pose. Gives `None` if there is nothing to do.
    pub fn take_motion(&mut self, place: Mat3x4, size: f32) -> Option<Motion> {
        let elapsed = std::mem::take(&mut self.since_pose);
        if elapsed == Time::ZERO && self.place.is_some() {
            return None;
        }
        let waited = self.since_step.ticks();
        let steps = (waited + elapsed.ticks()) / STEP;
        self.since_step = Time::from_ticks((waited + elapsed.ticks()) % STEP);
        let last_place = self.place.replace(place).filter(|_| steps <= MOST_STEPS);
        let inverse =
            if place == Mat3x4::IDENTITY { place } else { place.inverse().unwrap_or_default() };
        let share = |ticks: i64| (ticks as f64 / elapsed.ticks().max(1) as f64) as f32;
        let jump = size.max(1.0) * (JUMP + FASTEST * elapsed.seconds() as f32);
        Some(Motion {
            steps: steps.min(MOST_STEPS) as u32,
            first: share(STEP - waited),
            stride: share(STEP),
            carry: last_place.filter(|&last| last != place).map_or(Mat3x4::IDENTITY, |last| {
                // Far from the origin, the difference is more exact than either place.
                inverse_times(inverse.linear(), last, place.translation())
            }),
            from_world: inverse.linear() * place.linear().y_axis.length(),
            jump: if last_place.is_some() { jump } else { 0.0 },
        })
    }

    pub fn showing(&self, weight: f32) -> Showing {
        Showing { ahead: self.since_step.fraction_of(Time::from_ticks(STEP)), weight }
    }

    pub fn is_sound(&self) -> bool {
        (0..STEP).contains(&self.since_step.ticks())
            && (Time::ZERO..=Time::SECOND).contains(&self.since_pose)
            && self.place.is_none_or(|place| place.is_finite())
    }
}

fn inverse_times(inverse: Mat3, last: Mat3x4, origin: Vec3) -> Mat3x4 {
    Mat3x4::new(inverse, Vec3::ZERO) * Mat3x4::new(last.linear(), last.translation() - origin)
}
