//! Joints that follow others.

use glam::Vec3;

use crate::error::ensure;
use crate::{JointId, Result, Skeleton};

/// Turns a joint away from its rest as another joint says, in place of what clips do to it. These are VRM's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constraint {
    /// The joint that turns.
    pub joint: JointId,
    /// The joint that it follows.
    pub source: JointId,
    /// How.
    pub kind: ConstraintKind,
    /// The share of the turn, from 0 to 1.
    pub weight: f32,
}

/// An axis is of unit length, in the space of the joint that turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ConstraintKind {
    /// Takes the part of the source's turn that is about this axis, as a twist joint does.
    Roll(Vec3),
    /// Points this axis at the source.
    Aim(Vec3),
    /// Turns in its own space as the source does in its own.
    Rotation,
}

impl Constraint {
    pub(super) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        [self.joint, self.source].into_iter().try_for_each(|joint| skeleton.check_joint(joint))?;
        let has_axis = match self.kind {
            ConstraintKind::Roll(axis) | ConstraintKind::Aim(axis) => axis.is_normalized(),
            ConstraintKind::Rotation => true,
        };
        ensure!(
            has_axis && (0.0..=1.0).contains(&self.weight),
            "the constraint of joint {:?} needs an axis of unit length and a weight from 0 to 1",
            skeleton.name(self.joint)
        );
        Ok(())
    }
}
