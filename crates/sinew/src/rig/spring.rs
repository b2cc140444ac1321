//! Joints that swing, and what they keep out of.

use glam::Vec3;

use super::is_modest;
use crate::error::ensure;
use crate::{JointId, Result, Skeleton};

/// A joint that swings about its animated rotation, as a VRM's spring bones do. A chain has one for each joint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "jiggle", alias = "dynamic bone")]
pub struct Spring {
    /// The joint that turns.
    pub joint: JointId,
    /// The end that swings, in the joint's space.
    pub tail: Vec3,
    /// How hard the tail is pulled to where the clips have it. 1 by default; 0 hangs limp.
    pub stiffness: f32,
    /// The share of its velocity that the tail loses in a step of 1/60 s, from 0 to 1. 0.4 by default.
    pub drag: f32,
    /// A pull in the world's axes, as strong as a stiffness of its length. None by default.
    pub gravity: Vec3,
    /// How far the tail keeps from colliders. 0 by default.
    pub radius: f32,
    /// A joint whose motion the spring does not feel. By default it feels all motion in the world.
    pub center: Option<JointId>,
    /// Indices into the rig's colliders, which push it in this order.
    pub colliders: Vec<u16>,
}

/// A shape on a joint, which springs' tails keep out of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    /// What carries it.
    pub joint: JointId,
    /// In the joint's space.
    pub shape: Shape,
}

/// The shape of a [`Collider`]. With `inside`, tails are kept within it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Shape {
    Sphere {
        center: Vec3,
        radius: f32,
        inside: bool,
    },
    Capsule {
        ends: [Vec3; 2],
        radius: f32,
        inside: bool,
    },
    /// Tails are kept on the side that the normal points to.
    Plane {
        point: Vec3,
        normal: Vec3,
    },
}

impl Spring {
    /// One with the defaults.
    #[must_use]
    pub fn new(joint: JointId, tail: Vec3) -> Self {
        Self {
            joint,
            tail,
            stiffness: 1.0,
            drag: 0.4,
            gravity: Vec3::ZERO,
            radius: 0.0,
            center: None,
            colliders: Vec::new(),
        }
    }

    pub(super) fn check(&self, skeleton: &Skeleton, colliders: usize) -> Result<()> {
        self.center
            .iter()
            .chain([&self.joint])
            .try_for_each(|&joint| skeleton.check_joint(joint))?;
        let name = skeleton.name(self.joint);
        let has_tail = is_modest(self.tail) && self.tail.length() > 1e-9;
        ensure!(has_tail, "the spring of joint {name:?} has its tail at {}", self.tail);
        let is_in_range = (0.0..=1e6).contains(&self.stiffness)
            && (0.0..=1.0).contains(&self.drag)
            && (0.0..=1e6).contains(&self.radius)
            && is_modest(self.gravity);
        ensure!(is_in_range, "the spring of joint {name:?} has a setting that is out of range");
        ensure!(
            self.colliders.iter().all(|&index| usize::from(index) < colliders),
            "the spring of joint {name:?} names a collider that the rig lacks"
        );
        Ok(())
    }
}

impl Collider {
    pub(super) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        skeleton.check_joint(self.joint)?;
        let is_radius = |radius: f32| (0.0..=1e6).contains(&radius);
        let is_sound = match self.shape {
            Shape::Sphere { center, radius, .. } => is_modest(center) && is_radius(radius),
            Shape::Capsule { ends, radius, .. } => {
                ends.into_iter().all(is_modest) && is_radius(radius)
            }
            Shape::Plane { point, normal } => {
                is_modest(point) && is_modest(normal) && normal.length() > 1e-9
            }
        };
        ensure!(
            is_sound,
            "joint {:?} has a collider that cannot be: {:?}",
            skeleton.name(self.joint),
            self.shape
        );
        Ok(())
    }
}
