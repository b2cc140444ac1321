//! Reading poses from a clip.

use super::body::Body;
use super::motion::Reading;
use super::{Clip, JointChannels};
use crate::curve::Channel;
use crate::pose::{ModelPose, Pose};
use crate::{Result, Time};

impl Clip {
    /// Fills `pose` with the clip at a time in seconds, which is clamped to the clip. Joints that the
    /// clip does not move go to rest. Any time costs the same, in any order.
    ///
    /// # Errors
    /// The time is not finite, the pose is of another skeleton, or the clip is not at level 0.
    #[inline]
    pub fn sample(&self, seconds: impl Into<f64>, pose: &mut Pose) -> Result<()> {
        self.sample_at(Time::from_seconds(seconds)?, pose)
    }

    /// As [`sample`](Self::sample), at an exact time.
    ///
    /// # Errors
    /// The pose is of another skeleton, or the clip is not at level 0.
    #[inline]
    pub fn sample_at(&self, time: Time, pose: &mut Pose) -> Result<()> {
        self.check_skeleton(pose.skeleton())?;
        self.require_parent_space("sampling in parent space")?;
        let layout = self.skeleton().layout();
        match self.body() {
            Body::Parent(motion) => motion.sample(time, layout, &mut pose.planes),
            Body::Retargeted(retargeted) => {
                retargeted.read(Reading::at(time), layout, &mut pose.planes)
            }
            Body::Model(..) | Body::Palettes(_) => {}
        }
        Ok(())
    }

    /// Fills `model` with the clip at any level, using `scratch` as it likes. Level 2 gives its
    /// nearest frame.
    ///
    /// # Errors
    /// A pose is of another skeleton.
    pub fn sample_model_at(
        &self,
        time: Time,
        scratch: &mut Pose,
        model: &mut ModelPose,
    ) -> Result<()> {
        self.check_skeleton(scratch.skeleton())?;
        self.check_skeleton(model.skeleton())?;
        self.body().to_model(time, scratch, model);
        Ok(())
    }

    /// The clip as editable keyframes in parent space, for each joint that it moves, without its
    /// root motion.
    #[must_use]
    pub fn channels(&self) -> Vec<JointChannels> {
        let skeleton = self.skeleton();
        if let Body::Parent(motion) = self.body() {
            return motion.channels(skeleton);
        }
        let (mut pose, mut scratch) = (Pose::new(skeleton), ModelPose::new(skeleton));
        let mut keys = vec![Vec::new(); skeleton.len()];
        for time in self.frame_times() {
            self.body().to_parent(Reading::at(time), &mut pose, &mut scratch);
            skeleton
                .joints()
                .for_each(|joint| keys[joint.index()].push((time.seconds(), pose.joint(joint))));
        }
        let split = |(joint, keys)| JointChannels::split(joint, &Channel::linear(keys).ok()?).ok();
        skeleton.joints().zip(keys).filter_map(split).collect()
    }
}
