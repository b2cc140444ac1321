//! A character's travel, kept apart from its pose.

use glam::{Quat, Vec3};

use crate::math::{Mat3x4, quat};
use crate::{JointId, Transform};

/// How far a character has moved and turned, in its own space as it was before the move.
///
/// ```
/// # use sinew::{clip::RootMotion, glam::*, Transform};
/// # let delta = RootMotion::new(Vec3::Z, 0.0);
/// let mut character = Transform::from_rotation(Quat::from_rotation_y(90_f32.to_radians()));
/// delta.apply(&mut character); // one metre forwards, for a character that faces +X
/// assert!(character.translation.abs_diff_eq(Vec3::X, 1e-6));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RootMotion {
    /// In metres.
    pub translation: Vec3,
    /// The turn about +Y, in radians. It may be more than a whole turn.
    pub yaw: f32,
}

impl RootMotion {
    /// No motion.
    pub const NONE: Self = Self::new(Vec3::ZERO, 0.0);

    /// A move, and a turn about +Y in radians.
    #[must_use]
    pub const fn new(translation: Vec3, yaw: f32) -> Self {
        Self { translation, yaw }
    }

    /// The turn as a rotation.
    #[must_use]
    #[inline]
    pub fn rotation(&self) -> Quat {
        let half = self.yaw / 2.0;
        let square = half * half;
        // A frame's turn is small, and then two terms of each series are as exact as a float.
        let (sine, cosine) = match square < 0.01 {
            true => (
                half + half * square * (square * (1.0 / 120.0) - 1.0 / 6.0),
                1.0 + square * (square * (1.0 / 24.0) - 0.5),
            ),
            false => libm::sincosf(half),
        };
        Quat::from_xyzw(0.0, sine, 0.0, cosine)
    }

    /// This motion and then `next`, from where this one ends.
    #[must_use]
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self::new(self.translation + turned(next.translation, self.yaw), self.yaw + next.yaw)
    }

    /// Moves and turns a character.
    pub fn apply(&self, character: &mut Transform) {
        character.translation = character.transform_point(self.translation);
        character.rotation = quat::normalize(quat::mul(character.rotation, self.rotation()));
    }

    /// The weighted sum of short motions. Each translation is taken as seen half way through its turn,
    /// where a chord runs along its arc, so the error falls with the square of the step.
    pub(crate) fn blend(motions: impl Iterator<Item = (Self, f32)>) -> Self {
        let (mut translation, mut yaw) = (Vec3::ZERO, 0.0);
        for (motion, weight) in motions.filter(|&(_, weight)| weight > 0.0) {
            translation += turned(motion.translation, -motion.yaw / 2.0) * weight;
            yaw += motion.yaw * weight;
        }
        Self::new(turned(translation, yaw / 2.0), yaw)
    }

    /// As seen in a mirror whose normal is along this axis.
    pub(crate) fn mirrored(self, axis: usize) -> Self {
        let mut translation = self.translation;
        translation[axis] = -translation[axis];
        Self::new(translation, if axis == 1 { self.yaw } else { -self.yaw })
    }

    /// So many times as far, for a motion that is short.
    pub(crate) fn scaled(self, factor: f32) -> Self {
        Self::new(self.translation * factor, self.yaw * factor)
    }

    /// A point as the character sees it after this motion.
    pub(crate) fn undo(self, point: Vec3) -> Vec3 {
        quat::rotate(self.rotation().conjugate(), point - self.translation)
    }

    pub(super) fn to_matrix(self) -> Mat3x4 {
        Transform { translation: self.translation, rotation: self.rotation(), scale: Vec3::ONE }
            .to_matrix()
    }
}

#[inline]
pub(super) fn turned(vector: Vec3, yaw: f32) -> Vec3 {
    if yaw == 0.0 {
        vector
    } else {
        quat::rotate(RootMotion::new(Vec3::ZERO, yaw).rotation(), vector)
    }
}

/// Which part of a joint's motion becomes root motion. The rest stays in the pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Extraction {
    pub(super) joint: JointId,
    pub(super) yaw: bool,
    pub(super) height: bool,
    pub(super) along: Option<Vec3>,
    pub(super) smoothing: f32,
}

impl Extraction {
    /// The joint's travel over the ground and its turning about +Y. Give the root joint or the hips.
    pub fn new(joint: JointId) -> Self {
        Self { joint, yaw: true, height: false, along: None, smoothing: 0.0 }
    }

    /// Takes the rise and fall too, for climbing.
    pub fn with_height(self) -> Self {
        Self { height: true, ..self }
    }

    /// Takes only the travel along a direction, and leaves swaying beside it in the pose.
    pub fn along(self, direction: Vec3) -> Self {
        Self { along: Some(Vec3::new(direction.x, 0.0, direction.z).normalize_or_zero()), ..self }
    }

    /// Takes the way and the heading as they are over about so many seconds, and leaves the sway of each step in
    /// the pose. Both ends stay where they are.
    pub fn smoothed(self, seconds: f32) -> Self {
        Self { smoothing: seconds, ..self }
    }

    /// Leaves the turning in the pose, so that swaying hips do not steer the character.
    pub fn without_yaw(self) -> Self {
        Self { yaw: false, ..self }
    }
}

impl From<JointId> for Extraction {
    fn from(joint: JointId) -> Self {
        Self::new(joint)
    }
}
