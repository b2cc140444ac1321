//! The one measure of a clip's error.

use glam::Vec3;

use super::JointChannels;
use super::body::Body;
use crate::kernel::Padded;
use crate::pose::{ModelPose, Pose};
use crate::{JointId, Skeleton, Time, kernel};

/// How far a clip is from its source: the largest displacement, in model space and in metres, of
/// each joint and of points 3 cm from it along its axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// Measured at every stored frame. A source with a frame rate has a frame at each of its own.
    pub at_frames: f32,
    /// What `at_frames` was meant to stay within.
    pub tolerance: f32,
    /// Measured between the frames, against the source's own interpolation, and as far out as
    /// each joint's [reach](super::ClipBuilder::reach).
    pub between_frames: f32,
    /// What `between_frames` was meant to stay within. Infinite at level 2, and for a source
    /// that is only frames.
    pub between_tolerance: f32,
    /// The size of the model, which both tolerances go by.
    pub model_size: f32,
}

impl Accuracy {
    /// Whether both errors are within their tolerances.
    #[must_use]
    pub fn holds(&self) -> bool {
        self.at_frames <= self.tolerance && self.between_frames <= self.between_tolerance
    }

    /// The bound for a clip that was made from this one, and is `added` away from it.
    pub(super) fn plus(&self, added: &Self) -> Self {
        Self {
            at_frames: self.at_frames + added.at_frames,
            tolerance: self.tolerance + added.tolerance,
            between_frames: self.between_frames + added.between_frames,
            between_tolerance: self.between_tolerance + added.between_tolerance,
            model_size: self.model_size,
        }
    }
}

/// What a clip is measured against.
pub(super) trait Reference {
    fn to_model(&self, time: Time, scratch: &mut Pose, out: &mut ModelPose);
}

impl Reference for Body {
    fn to_model(&self, time: Time, scratch: &mut Pose, out: &mut ModelPose) {
        Body::to_model(self, time, scratch, out);
    }
}

impl Reference for Vec<JointChannels> {
    fn to_model(&self, time: Time, scratch: &mut Pose, out: &mut ModelPose) {
        scratch.reset();
        let (skeleton, planes) = scratch.parts();
        self.iter().for_each(|channels| channels.apply(time, skeleton.layout(), planes));
        kernel::hierarchy::to_model(planes, &skeleton.layout().parents, &mut out.slots);
    }
}

/// Compares decoded clips with one reference.
pub(super) struct Gauge<'a> {
    reference: &'a dyn Reference,
    pose: Pose,
    models: [ModelPose; 2],
    /// For each slot of model space, how far its vertices lie from it.
    reaches: Vec<f32>,
}

impl<'a> Gauge<'a> {
    pub fn new(reference: &'a dyn Reference, skeleton: &Skeleton) -> Self {
        let models = [ModelPose::new(skeleton), ModelPose::new(skeleton)];
        let reaches = vec![0.0; skeleton.len() + 1];
        Self { reference, pose: Pose::new(skeleton), models, reaches }
    }

    pub fn set_reach(&mut self, joint: JointId, metres: f32) {
        self.reaches[self.pose.skeleton().layout().slot(joint)] = metres;
    }

    pub fn reach(&self, joint: JointId) -> f32 {
        self.reaches[self.pose.skeleton().layout().slot(joint)]
    }

    pub fn skeleton(&self) -> &Skeleton {
        self.pose.skeleton()
    }

    /// The largest error at any of these times, of points `shell` from their joints. Infinite if a
    /// pose is not finite.
    pub fn worst(&mut self, body: &Body, times: impl Iterator<Item = Time>, shell: f32) -> f32 {
        self.measure(body, times, &vec![shell; self.reaches.len()], f32::INFINITY)
    }

    /// As [`worst`](Self::worst), but gives up as soon as the error is beyond `limit`.
    pub fn worst_within(
        &mut self,
        body: &Body,
        times: impl Iterator<Item = Time>,
        shell: f32,
        limit: f32,
    ) -> Option<f32> {
        let worst = self.measure(body, times, &vec![shell; self.reaches.len()], limit);
        (worst <= limit).then_some(worst)
    }

    /// As [`worst`](Self::worst), but at a joint's reach where that is beyond `shell`. It gives up with the
    /// first error beyond `limit`.
    pub fn worst_in_reach(
        &mut self,
        body: &Body,
        times: impl Iterator<Item = Time>,
        shell: f32,
        limit: f32,
    ) -> f32 {
        let shells: Vec<_> = self.reaches.iter().map(|reach| reach.max(shell)).collect();
        self.measure(body, times, &shells, limit)
    }

    fn measure(
        &mut self,
        body: &Body,
        times: impl Iterator<Item = Time>,
        shells: &[f32],
        limit: f32,
    ) -> f32 {
        let ([wanted, found], mut worst) = (&mut self.models, 0.0_f32);
        for time in times {
            self.reference.to_model(time, &mut self.pose, wanted);
            body.to_model(time, &mut self.pose, found);
            worst = worst.max(worst_miss(&wanted.slots, &found.slots, shells).distance);
            if worst > limit {
                break;
            }
        }
        worst
    }
}

/// A point that is elsewhere in one pose than in another.
#[derive(Clone, Copy, Default)]
pub(super) struct Miss {
    /// A slot of model space, and the point in its space.
    pub slot: usize,
    pub point: Vec3,
    /// In model space. Its length is infinite if a pose is not finite.
    pub offset: Vec3,
    pub distance: f32,
}

/// Of the points on either side of each joint along its axes, at its shell, the one that is farthest from
/// where it is `wanted`. No point between them, the joint itself included, is farther.
pub(super) fn worst_miss(found: &[Padded], wanted: &[Padded], shells: &[f32]) -> Miss {
    let mut worst = Miss::default();
    for (slot, ((found, wanted), &shell)) in found.iter().zip(wanted).zip(shells).enumerate() {
        let rows = [0, 1, 2].map(|row| [0, 1, 2, 3].map(|i| found.0[row][i] - wanted.0[row][i]));
        let at_joint = Vec3::from(rows.map(|row| row[3]));
        for (i, axis) in Vec3::AXES.into_iter().enumerate() {
            let per_metre = Vec3::from(rows.map(|row| row[i]));
            let side = if per_metre.dot(at_joint) < 0.0 { -shell } else { shell };
            let offset = at_joint + per_metre * side;
            let square = offset.length_squared();
            if square > worst.distance || square.is_nan() {
                let distance = if square.is_nan() { f32::INFINITY } else { square };
                worst = Miss { slot, point: axis * side, offset, distance };
            }
        }
    }
    Miss { distance: worst.distance.sqrt(), ..worst }
}
