//! Keeping a planted foot where it landed, and letting a lifted one catch up with the clip.

use glam::Vec3;

use super::leg::Step;
use super::sole::Sole;
use crate::ik::Body;
use crate::math::yaw_between;

/// A foot that moves more leg lengths a second than this, and half of the character's speed, is still swinging.
const SWING_SPEED: f32 = 1.0;
/// How hard a foot that lands is stopped, in legs a second squared.
const BRAKING: f32 = 60.0;
/// The most that a planted foot is turned from how the clip has it, in radians.
const TWIST: f32 = 0.6;
/// After a fade's time, a twentieth of a slip is left.
const RELEASE_RATE: f32 = 4.74;

#[derive(Clone, Debug, Default)]
pub(crate) struct Lock {
    pub planted: bool,
    /// Whether it has come to rest since it landed, and not been dragged.
    pub stopped: bool,
    /// From where the clip has the foot to where it is put: along the floor, and as Y the turn about that axis.
    pub offset: Vec3,
    /// How much that changes in a second.
    pub drift: Vec3,
    /// Where the foot was last put to point, in the world.
    pub heading: Vec3,
    /// The velocity of the foot along the floor, in the world.
    pub velocity: Vec3,
}

impl Lock {
    pub fn slip(&self) -> Vec3 {
        self.offset.with_y(0.0)
    }

    pub fn twist(&self) -> f32 {
        self.offset.y
    }

    /// A planted foot rolls from heel to toe. `length` is the leg's.
    pub(super) fn follow(
        &mut self,
        sole: &mut Sole,
        body: &Body<'_>,
        is_down: bool,
        length: f32,
        step: &Step,
    ) {
        let heading = sole.heading(body);
        let most_twist = if step.footing.hold > 0.0 { TWIST } else { 0.0 };
        let twist = yaw_between(heading, step.to_model.transform_vector(self.heading))
            .clamp(-most_twist, most_twist);
        let pivot = sole.pivot(body);
        let held = (step.to_model.transform_point(pivot.last_point)
            - sole.place_of(pivot, body, twist))
        .with_y(0.0);
        let is_slow = held.distance(self.slip())
            <= SWING_SPEED * length * step.seconds + step.travel.length() * 0.5;
        self.planted = is_down && (self.planted || is_slow || step.fresh);
        self.stopped &= self.planted && !step.fresh;
        if step.fresh {
            self.offset = Vec3::ZERO;
            self.drift = Vec3::ZERO;
        } else if self.planted {
            let offset = held.clamp_length_max(step.footing.hold * length).with_y(twist);
            let wanted = (offset - self.offset) * step.rate;
            let is_in_reach = offset.with_y(0.0) == held;
            let braked = self.drift.move_towards(wanted, BRAKING * length * step.seconds);
            self.drift = if self.stopped && is_in_reach { wanted } else { braked };
            self.stopped = self.drift == wanted && is_in_reach;
            self.offset =
                if self.drift == wanted { offset } else { self.offset + self.drift * step.seconds };
        } else {
            self.release(step);
        }
        self.heading = step.to_world.transform_vector(super::sole::turned(heading, self.twist()));
        self.velocity = sole.remember(body, self, step) * step.rate;
    }

    /// By a critically damped spring, so that the foot's velocity does not jump.
    fn release(&mut self, step: &Step) {
        let decay = libm::expf(-RELEASE_RATE * step.pace);
        if decay < 1e-6 || (self.offset.abs() + self.drift.abs()).max_element() < 1e-6 {
            self.offset = Vec3::ZERO;
            self.drift = Vec3::ZERO;
            return;
        }
        let rate = RELEASE_RATE / step.footing.fade;
        let slope = self.drift + self.offset * rate;
        self.offset = (self.offset + slope * step.seconds) * decay;
        self.drift = slope * decay - self.offset * rate;
    }
}
