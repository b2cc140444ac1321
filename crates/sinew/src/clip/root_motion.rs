//! A character's travel, kept apart from its pose.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::JointChannels;
use crate::curve::Channel;
use crate::math::{Mat3x4, quat};
use crate::{Error, JointId, Result, Skeleton, Time, Transform};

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
    pub fn rotation(&self) -> Quat {
        let (sine, cosine) = libm::sincosf(self.yaw / 2.0);
        Quat::from_xyzw(0.0, sine, 0.0, cosine)
    }

    /// This motion and then `next`, from where this one ends.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::new(
            self.translation + quat::rotate(self.rotation(), next.translation),
            self.yaw + next.yaw,
        )
    }

    /// Moves and turns a character.
    pub fn apply(&self, character: &mut Transform) {
        character.translation = character.transform_point(self.translation);
        character.rotation = quat::normalize(quat::mul(character.rotation, self.rotation()));
    }

    /// The weighted sum of short motions. Each translation is taken as seen half way through its turn,
    /// where a chord runs along its arc, so the error falls with the square of the step.
    pub(crate) fn blend(motions: impl Iterator<Item = (Self, f32)>) -> Self {
        let turned =
            |translation, yaw| quat::rotate(Self::new(Vec3::ZERO, yaw).rotation(), translation);
        let (mut translation, mut yaw) = (Vec3::ZERO, 0.0);
        for (motion, weight) in motions.filter(|&(_, weight)| weight > 0.0) {
            translation += turned(motion.translation, -motion.yaw / 2.0) * weight;
            yaw += motion.yaw * weight;
        }
        Self::new(turned(translation, yaw / 2.0), yaw)
    }

    fn to_matrix(self) -> Mat3x4 {
        Transform { translation: self.translation, rotation: self.rotation(), scale: Vec3::ONE }
            .to_matrix()
    }
}

/// Which part of a joint's motion becomes root motion. The rest stays in the pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Extraction {
    pub(super) joint: JointId,
    yaw: bool,
    height: bool,
}

impl Extraction {
    /// The joint's travel over the ground and its turning about +Y. Give the root joint or the hips.
    pub fn new(joint: JointId) -> Self {
        Self { joint, yaw: true, height: false }
    }

    /// Takes the rise and fall too, for climbing.
    pub fn with_height(self) -> Self {
        Self { height: true, ..self }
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

/// Where the character is at each time, relative to the clip's start.
#[derive(Clone, Debug)]
pub(crate) struct RootTrack {
    /// The joint that the motion was taken from. A layer's mask counts there.
    pub joint: JointId,
    pub translation: Channel<Vec3>,
    pub yaw: Channel<f32>,
}

impl RootTrack {
    pub fn between(&self, from: Time, to: Time) -> RootMotion {
        let start = self.yaw.at(from);
        let back = RootMotion::new(Vec3::ZERO, -start).rotation();
        let moved = self.translation.at(to) - self.translation.at(from);
        RootMotion::new(quat::rotate(back, moved), self.yaw.at(to) - start)
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of::<Self>() + self.translation.size_in_bytes() + self.yaw.size_in_bytes()
    }

    /// Takes the motion out of a joint at `times`, which start at 0. `source` is in order of joint.
    /// The root motion times the remaining pose is the original pose.
    pub fn extract(
        how: Extraction,
        source: &mut Vec<JointChannels>,
        skeleton: &Skeleton,
        times: &[Time],
    ) -> Result<Self> {
        let joint = how.joint;
        let local = |joint: JointId, time| match source
            .binary_search_by_key(&joint, |channels| channels.joint)
        {
            Ok(index) => source[index].at(time, skeleton.rest(joint)),
            Err(_) => skeleton.rest(joint),
        };
        let above = |time| {
            let ancestors =
                std::iter::successors(skeleton.parent(joint), |&joint| skeleton.parent(joint));
            ancestors.fold(Mat3x4::IDENTITY, |below, joint| local(joint, time).to_matrix() * below)
        };
        let in_model =
            |time| above(time) * Transform { scale: Vec3::ONE, ..local(joint, time) }.to_matrix();
        let flat = || {
            Error::Invalid(format!(
                "joint {:?} is below a scale of zero, so it has no root motion",
                skeleton.name(joint)
            ))
        };
        let kept = Vec3::new(1.0, f32::from(how.height), 1.0);
        let start = in_model(Time::ZERO);
        let since_start = start.inverse().ok_or_else(flat)?;

        let (mut yaw, mut path, mut remaining) = (0.0_f32, Vec::new(), Vec::new());
        for &time in times {
            let (now, own) = (in_model(time), local(joint, time));
            let turn = Transform::from_matrix(now * since_start).rotation;
            // Upside down, as in a somersault, there is no heading to follow.
            if how.yaw && turn.y * turn.y + turn.w * turn.w > 0.1 {
                yaw += libm::fmodf(
                    2.0 * libm::atan2f(turn.y, turn.w) - libm::fmodf(yaw, TAU) + 9.0 * PI,
                    TAU,
                ) - PI;
            }
            let turned_start =
                quat::rotate(RootMotion::new(Vec3::ZERO, yaw).rotation(), start.translation());
            let root = RootMotion::new((now.translation() - turned_start) * kept, yaw);
            let undo = (root.to_matrix() * above(time)).inverse().ok_or_else(flat)?;
            remaining.push((
                time.seconds(),
                Transform { scale: own.scale, ..Transform::from_matrix(undo * now) },
            ));
            path.push((time.seconds(), root));
        }

        let index = source.binary_search_by_key(&joint, |channels| channels.joint).unwrap_or_else(
            |index| {
                source.insert(index, JointChannels::new(joint));
                index
            },
        );
        let JointChannels { translation, rotation, .. } =
            JointChannels::split(joint, &Channel::linear(remaining)?)?;
        (source[index].translation, source[index].rotation) = (translation, rotation);
        Ok(Self {
            joint,
            translation: Channel::linear(
                path.iter().map(|&(time, root)| (time, root.translation)),
            )?,
            yaw: Channel::linear(path.iter().map(|&(time, root)| (time, root.yaw)))?,
        })
    }
}
