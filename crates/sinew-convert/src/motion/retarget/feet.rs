//! Keeping planted feet planted.
//!
//! Legs that point alike but have other proportions end in other places. While the source's foot is
//! down, the target's lowest point is made to move exactly as the source's does, to scale, so it is
//! still where that is still. The correction fades in and out during the swing.

use sinew::Time;
use sinew::glam::{Quat, Vec3};

use super::smoothing::{Stride, ease_frames, softened, unrolled};
use super::turning::reach;
use crate::motion::gait::{LEVEL, Sole, runs};

/// A foot this far under the floor, in legs, is meant to be there.
const UNDER: f32 = 0.1;
/// The most that a foot is moved over the ground, or the hips are lowered, in legs.
const MOST: f32 = 0.35;

/// One of the target's legs in the T-pose, with what its source does.
pub(super) struct Leg<'a> {
    /// From the point between the legs.
    pub hip: Vec3,
    pub lengths: [f32; 2],
    /// From the ankle.
    pub ball: Vec3,
    /// The heights of the ankle and the ball on the floor.
    pub standing: [f32; 2],
    pub links: Links,
    pub source: &'a Sole,
    pub planted: &'a [bool],
    /// In each frame, the least height of the ankle at which the foot's vertices are above the floor.
    pub clear: Vec<f32>,
}

/// The places of a leg's joints among the turns.
pub(super) struct Links {
    pub hips: usize,
    pub upper: usize,
    pub lower: usize,
    pub foot: usize,
}

/// `room` is how far the hips can dip in each frame before the trunk is on the floor.
pub(super) fn plant(
    legs: &[Leg<'_>],
    stride: &Stride<'_>,
    room: &[f32],
    hips: &mut [Vec3],
    turns: &mut [Vec<Quat>],
) {
    let goals: Vec<_> = legs.iter().map(|leg| leg.goals(stride, hips, turns)).collect();
    let dip = |frame: usize| {
        let planted = legs.iter().zip(&goals).filter(|(leg, _)| leg.planted[frame]);
        let dips =
            planted.map(|(leg, goals)| leg.dip(leg.hip_at(frame, hips, turns), goals[frame]));
        dips.fold(0.0, f32::max)
    };
    let dips = softened(&Vec::from_iter((0..hips.len()).map(dip)), stride);
    hips.iter_mut().zip(dips).zip(room).for_each(|((hips, dip), room)| hips.y -= dip.min(*room));
    for (leg, goals) in legs.iter().zip(goals) {
        goals.into_iter().enumerate().for_each(|(frame, goal)| leg.reach(frame, goal, hips, turns));
    }
}

impl Leg<'_> {
    fn length(&self) -> f32 {
        self.lengths[0] + self.lengths[1]
    }

    fn hip_at(&self, frame: usize, hips: &[Vec3], turns: &[Vec<Quat>]) -> Vec3 {
        hips[frame] + turns[self.links.hips][frame] * self.hip
    }

    fn halves(&self, frame: usize, turns: &[Vec<Quat>]) -> [Vec3; 2] {
        let links = [self.links.upper, self.links.lower];
        [0, 1].map(|half| turns[links[half]][frame] * Vec3::NEG_Y * self.lengths[half])
    }

    /// Where the ankle should be in each frame.
    fn goals(&self, stride: &Stride<'_>, hips: &[Vec3], turns: &[Vec<Quat>]) -> Vec<Vec3> {
        let frames = 0..hips.len();
        let ankle = |frame| {
            self.hip_at(frame, hips, turns) + self.halves(frame, turns).iter().sum::<Vec3>()
        };
        let ankles: Vec<_> = frames.clone().map(ankle).collect();
        let balls =
            frames.clone().map(|frame| ankles[frame] + turns[self.links.foot][frame] * self.ball);
        let target = Sole { paths: [ankles.clone(), balls.collect()], standing: self.standing };
        let height = |frame: usize| target.lowest(frame).1.min(ankles[frame].y - self.clear[frame]);
        // What each frame adds to the correction over the ground, and the whole correction in height.
        let needs = frames.clone().map(|frame| {
            let wanted = self.source.lowest(frame).1;
            let (point, before) = (self.pivot(frame, stride.times), frame.saturating_sub(1));
            let step = |sole: &Sole| sole.paths[point][frame] - sole.paths[point][before];
            let slip = (step(self.source) * stride.scale - step(&target)) * LEVEL;
            slip + Vec3::Y * ((wanted * stride.scale).max(0.0) - height(frame))
        });
        let corrections = corrections(needs.collect(), self.planted, stride, self.length() * MOST);
        let goal = |(frame, correction): (usize, Vec3)| {
            let sunk = -(height(frame) + correction.y).min(0.0);
            let depth = -self.source.lowest(frame).1 * stride.scale;
            let meant = (depth / (self.length() * UNDER) - 1.0).clamp(0.0, 1.0);
            ankles[frame] + correction + Vec3::Y * sunk * (1.0 - meant)
        };
        frames.zip(corrections).map(goal).collect()
    }

    /// Whether the source's foot turns about its ankle or its ball: the lower, or of two as low the stiller.
    fn pivot(&self, frame: usize, times: &[Time]) -> usize {
        /// The speed that a height counts as, a second.
        const HEIGHT: f32 = 30.0;
        let (Sole { paths, standing }, before) = (self.source, frame.saturating_sub(1));
        let seconds = (times[frame] - times[before]).seconds() as f32;
        let [ankle, ball] = [0, 1].map(|point| {
            let step = (paths[point][frame] - paths[point][before]) * LEVEL;
            step.length() + (paths[point][frame].y - standing[point]).max(0.0) * HEIGHT * seconds
        });
        usize::from(ball <= ankle)
    }

    /// How far the hip must come down for the leg to reach.
    fn dip(&self, hip: Vec3, goal: Vec3) -> f32 {
        let (way, length) = (hip - goal, self.length());
        let highest = (length * length - (way * LEVEL).length_squared()).max(0.0).sqrt();
        (way.y - highest).clamp(0.0, length * MOST)
    }

    /// Bends the knee about its hinge and aims the leg. The foot keeps its turn.
    fn reach(&self, frame: usize, goal: Vec3, hips: &[Vec3], turns: &mut [Vec<Quat>]) {
        let way = goal - self.hip_at(frame, hips, turns);
        let hinge = turns[self.links.upper][frame] * Vec3::X;
        let [upper, lower] = self.halves(frame, turns);
        // A nearly straight leg has no plane of its own, and its knee must go forwards.
        let plane = upper.cross(lower) / (self.lengths[0] * self.lengths[1]);
        let further = reach([upper, lower], plane * plane.dot(hinge).signum() + hinge * 0.05, way);
        for (link, turn) in [self.links.upper, self.links.lower].into_iter().zip(further) {
            turns[link][frame] = turn * turns[link][frame];
        }
    }
}

/// Sums `needs` over each contact, about its mean, and fades the sums out on both sides.
fn corrections(needs: Vec<Vec3>, planted: &[bool], stride: &Stride<'_>, most: f32) -> Vec<Vec3> {
    let (mut all, start) = unrolled(&needs, stride.loops);
    let (planted, _) = unrolled(planted, stride.loops);
    for contact in runs(&planted, true) {
        let sums = &mut all[contact];
        (1..sums.len()).for_each(|frame| sums[frame] += sums[frame - 1] * LEVEL);
        let mean = sums.iter().sum::<Vec3>() * LEVEL / sums.len() as f32;
        sums.iter_mut().for_each(|sum| *sum = (*sum - mean).clamp_length_max(most));
    }
    for swing in runs(&planted, false) {
        let ease = ease_frames(stride).min(swing.len() + 1) as f32;
        let before = all[..swing.start].last().copied().unwrap_or_default();
        let after = all.get(swing.end).copied().unwrap_or_default();
        let fade = |frames: usize| {
            let left = (1.0 - frames as f32 / ease).max(0.0);
            left * left * (3.0 - 2.0 * left)
        };
        for frame in swing.clone() {
            all[frame] = before * fade(frame + 1 - swing.start) + after * fade(swing.end - frame);
        }
    }
    all[start..start + needs.len()].to_vec()
}
