//! Telling locomotion from what else a take has: a T-pose, a crouch, a jump, a stumble. Lengths are in legs.

use std::ops::Range;

use sinew::Time;
use sinew::glam::Vec3;

use crate::anatomy::{Limb, Side};
use crate::motion::draft::Draft;
use crate::motion::gait::{Gait, Walker, runs};
use crate::motion::sampling::percentile;

/// How far the shoulders may be below and above their usual height.
const HEIGHTS: Range<f32> = -0.2..0.12;
/// How far the lower foot may be above its usual height, as in a run.
const FLIGHT: f32 = 0.25;
/// A hand that is above the shoulders, and so far above its usual height, is making a gesture.
const GESTURE: f32 = 0.3;
/// How much more than usual the trunk may lean to a side, as a sine.
const LURCH: f32 = 0.3;
/// The seconds on each side of an odd frame that are left out with it.
const MARGIN: f64 = 0.3;
/// The shortest stretch that is kept, in seconds.
const SHORTEST: f64 = 1.0;
/// A longer take, in seconds, is no cycle just for ending as it starts.
const LONGEST_CYCLE: f64 = 5.0;
/// A slower take stays on the spot, in legs a second.
const SLOWEST: f32 = 0.3;
/// How far one hand may on average be from the other's reflection, in a take that is mirrored.
const UNEVEN: f32 = 0.2;

#[derive(Clone, Copy, Default)]
pub(super) struct Posture {
    /// The heights of the shoulders and of the lower ankle.
    shoulders: f32,
    ankle: f32,
    /// How far the higher hand is above the shoulders.
    hand: f32,
    /// The sine of the trunk's lean to a side.
    lean: f32,
    /// Whether both arms are held out, as they are to calibrate a capture or to keep from falling.
    is_spread: bool,
}

pub(super) struct Postures {
    pub name: String,
    pub seconds: f64,
    pub has_steps: bool,
    /// Whether it holds both arms alike, so that it carries nothing in one hand.
    pub is_even: bool,
    loops: bool,
    travels: bool,
    times: Vec<Time>,
    frames: Vec<Posture>,
}

impl Postures {
    /// The walker has two feet.
    pub fn of(draft: &Draft, walker: &Walker, gait: &Gait) -> sinew::Result<Self> {
        let limbs = walker.humanoid.iter().flat_map(|humanoid| {
            Limb::ALL.map(|(limb, side)| humanoid.limb(&walker.body, limb, side))
        });
        let joints: Vec<_> =
            limbs.flat_map(|(upper, lower, end)| [upper, end.unwrap_or(lower)]).collect();
        let (times, paths) = draft.paths(&walker.body.skeleton, &joints)?;
        let mut unevenness = Vec3::ZERO;
        let posture = |frame: usize| {
            let [left, left_hand, right, right_hand, left_hip, left_foot, right_hip, right_foot] =
                std::array::from_fn(|joint| paths[joint][frame] / walker.leg);
            let across = (left - right).normalize_or(Vec3::X);
            let arms = [left_hand - left, right_hand - right];
            let out = |side: Side| {
                arms[side as usize].dot(across) * if side == Side::Left { 1.0 } else { -1.0 }
            };
            let gap = arms[0] - arms[1];
            unevenness += Vec3::new(
                out(Side::Left) - out(Side::Right),
                gap.y,
                gap.dot(across.cross(Vec3::Y)),
            );
            let is_spread =
                Side::BOTH.iter().all(|&side| out(side) > arms[side as usize].length() * 0.85);
            Posture {
                shoulders: left.y.midpoint(right.y),
                ankle: left_foot.y.min(right_foot.y),
                hand: left_hand.y.max(right_hand.y) - left.y.midpoint(right.y),
                lean: (left + right - left_hip - right_hip)
                    .normalize_or_zero()
                    .dot(across.with_y(0.0).normalize_or_zero())
                    .abs(),
                is_spread,
            }
        };
        let frames: Vec<_> = (0..times.len()).map(posture).collect();
        let loops = draft.marks.looping;
        let is_even = unevenness.length() < UNEVEN * frames.len() as f32;
        let has_steps = !gait.contacts.is_empty() && (loops || draft.duration >= SHORTEST);
        Ok(Self {
            name: draft.name.clone(),
            seconds: draft.duration,
            has_steps,
            is_even,
            loops,
            travels: gait.ground_speed > SLOWEST * walker.leg,
            times,
            frames,
        })
    }

    /// The stretches in which it is about as is `usual`. A cycle that travels is used whole, which is `None`.
    pub fn usable(&self, usual: Posture) -> Vec<Option<Range<Time>>> {
        if !self.has_steps || (self.loops && self.travels && self.seconds <= LONGEST_CYCLE) {
            return Vec::from_iter(self.has_steps.then_some(None));
        }
        let is_usual = |frame: &Posture| {
            HEIGHTS.contains(&(frame.shoulders - usual.shoulders))
                && frame.ankle < usual.ankle + FLIGHT
                && frame.hand < (usual.hand + GESTURE).max(0.0)
                && frame.lean < usual.lean + LURCH
                && (usual.is_spread || !frame.is_spread)
        };
        let flags: Vec<_> = self.frames.iter().map(is_usual).collect();
        if self.loops && !flags.contains(&false) {
            return vec![None];
        }
        let margin = |is_cut: bool| {
            Time::from_seconds(if is_cut { MARGIN } else { 0.0 }).unwrap_or_default()
        };
        let spans = runs(&flags, true).map(|run| {
            self.times[run.start] + margin(run.start > 0)
                ..self.times[run.end - 1] - margin(run.end < flags.len())
        });
        spans.filter(|span| (span.end - span.start).seconds() >= SHORTEST).map(Some).collect()
    }
}

/// The median of some takes.
pub(super) fn usual<'a>(takes: impl Iterator<Item = &'a Postures> + Clone) -> Posture {
    let frames = takes.filter(|take| take.has_steps).flat_map(|take| &take.frames);
    let median = |measure: fn(&Posture) -> f32| percentile(50, frames.clone().map(measure));
    Posture {
        shoulders: median(|it| it.shoulders),
        ankle: median(|it| it.ankle),
        hand: median(|it| it.hand),
        lean: median(|it| it.lean),
        is_spread: median(|it| f32::from(it.is_spread)) > 0.5,
    }
}
