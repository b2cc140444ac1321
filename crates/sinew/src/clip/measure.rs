//! The one measure of a clip's error.

use glam::Vec3;

use super::JointChannels;
use super::motion::Motion;
use crate::kernel::Padded;
use crate::math::Mat3x4;
use crate::pose::{ModelPose, Pose};
use crate::{Skeleton, Time, kernel};

/// How far a clip is from its source: the largest displacement, in model space and in metres, of
/// points 3 cm from each joint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// Measured at every stored frame. A source with a frame rate has a frame at each of its own.
    pub at_frames: f32,
    /// What `at_frames` was meant to stay within.
    pub tolerance: f32,
    /// Measured between the frames, against the source's own interpolation.
    pub between_frames: f32,
    /// What `between_frames` was meant to stay within.
    pub between_tolerance: f32,
}

impl Accuracy {
    /// Whether both errors are within their tolerances.
    #[must_use]
    pub fn holds(&self) -> bool {
        self.at_frames <= self.tolerance && self.between_frames <= self.between_tolerance
    }
}

/// Compares a decoded motion with its source.
pub(super) struct Gauge<'a> {
    source: &'a [JointChannels],
    /// The measured points' distance from their joints.
    shell: f32,
    pose: Pose,
    models: [ModelPose; 2],
}

impl<'a> Gauge<'a> {
    pub fn new(source: &'a [JointChannels], skeleton: &Skeleton, shell: f32) -> Self {
        let models = [ModelPose::new(skeleton), ModelPose::new(skeleton)];
        Self { source, shell, pose: Pose::new(skeleton), models }
    }

    /// The largest error at any of these times. Infinite if a pose is not finite.
    pub fn worst(&mut self, motion: &Motion, times: impl Iterator<Item = Time>) -> f32 {
        times.map(|time| self.error(motion, time)).fold(0.0, f32::max)
    }

    fn error(&mut self, motion: &Motion, time: Time) -> f32 {
        let skeleton = self.pose.skeleton().clone();
        let (layout, [wanted, found]) = (skeleton.layout(), &mut self.models);
        self.pose.reset();
        for channels in self.source {
            channels.apply(time, layout, &mut self.pose.planes);
        }
        kernel::hierarchy::to_model(&self.pose.planes, &layout.parents, &mut wanted.slots);
        motion.sample(time, layout, &mut self.pose.planes);
        kernel::hierarchy::to_model(&self.pose.planes, &layout.parents, &mut found.slots);
        displacement(&wanted.slots, &found.slots, self.shell)
    }
}

/// The farthest that a point `shell` along an axis of a joint is apart in two poses.
pub(super) fn displacement(a: &[Padded], b: &[Padded], shell: f32) -> f32 {
    let squares = a.iter().zip(b).flat_map(|(a, b)| {
        let rows = [0, 1, 2].map(|row| [0, 1, 2, 3].map(|i| a.0[row][i] - b.0[row][i]));
        Vec3::AXES.map(|axis| Mat3x4 { rows }.transform_point(axis * shell).length_squared())
    });
    squares
        .map(|square| if square.is_nan() { f32::INFINITY } else { square })
        .fold(0.0, f32::max)
        .sqrt()
}
