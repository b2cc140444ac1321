//! The bodies of a ragdoll.

use glam::{Quat, Vec3};

use super::is_modest;
use crate::error::ensure;
use crate::{JointId, Result, Skeleton};

/// A capsule that stands for a part of the character in a physics engine. Its space is its joint's, without any scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigidBody {
    /// The joint that it moves.
    pub joint: JointId,
    /// The index of the earlier body that it hangs on.
    pub parent: Option<u8>,
    /// The centres of its two ends.
    pub ends: [Vec3; 2],
    /// In metres.
    pub radius: f32,
    /// In kilograms.
    pub mass: f32,
    /// The axes of its limits: X is along the bone, and Y is what a knee or an elbow bends about.
    pub axes: Quat,
    /// Those axes in its parent's space, when all three angles are 0.
    pub neutral: Quat,
    /// The least and the greatest angle about each axis, in radians.
    pub limits: [[f32; 2]; 3],
}

impl RigidBody {
    pub(super) fn check(&self, index: usize, skeleton: &Skeleton) -> Result<()> {
        skeleton.check_joint(self.joint)?;
        let is_sound = self.parent.is_none_or(|parent| usize::from(parent) < index)
            && self.ends.into_iter().all(is_modest)
            && [self.radius, self.mass].iter().all(|size| *size > 0.0 && size.is_finite())
            && [self.axes, self.neutral].iter().all(|rotation| rotation.is_normalized())
            && self
                .limits
                .iter()
                .all(|&[least, most]| -3.15 < least && least <= most && most < 3.15);
        ensure!(
            is_sound,
            "the body of joint {:?} has a number that is out of range",
            skeleton.name(self.joint)
        );
        Ok(())
    }
}
