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

    fn to_matrix(self) -> Mat3x4 {
        Transform { translation: self.translation, rotation: self.rotation(), scale: Vec3::ONE }
            .to_matrix()
    }
}

/// Which part of a joint's motion becomes root motion. The rest stays in the pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Extraction {
    pub(super) joint: JointId,
    yaw: bool,
    height: bool,
    along: Option<Vec3>,
}

impl Extraction {
    /// The joint's travel over the ground and its turning about +Y. Give the root joint or the hips.
    pub fn new(joint: JointId) -> Self {
        Self { joint, yaw: true, height: false, along: None }
    }

    /// Takes the rise and fall too, for climbing.
    pub fn with_height(self) -> Self {
        Self { height: true, ..self }
    }

    /// Takes only the travel along a direction, and leaves swaying beside it in the pose.
    pub fn along(self, direction: Vec3) -> Self {
        Self { along: Some(Vec3::new(direction.x, 0.0, direction.z).normalize_or_zero()), ..self }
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
        let start = self.yaw.sample_at(from);
        let back = RootMotion::new(Vec3::ZERO, -start).rotation();
        let moved = self.translation.sample_at(to) - self.translation.sample_at(from);
        RootMotion::new(quat::rotate(back, moved), self.yaw.sample_at(to) - start)
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of::<Self>() + self.translation.size_in_bytes() + self.yaw.size_in_bytes()
    }

    /// Takes the motion out of a joint at `times`, which run from 0 to the clip's end. `source` is in
    /// order of joint. For all that moves, the root motion times the remaining pose is the original pose.
    pub fn extract(
        how: Extraction,
        source: &mut Vec<JointChannels>,
        skeleton: &Skeleton,
        times: &[Time],
    ) -> Result<Self> {
        let rig = Rig { source, skeleton };
        let travellers = rig.travellers(how.joint);
        let involved = travellers.iter().flat_map(|&joint| rig.lineage(joint));
        let end = times.last().copied().unwrap_or_default();
        let jumps = JointChannels::jump_times(involved.filter_map(|j| rig.channels(j)), end)?;
        let sides = jumps.into_iter().flat_map(|jump| [(jump, jump - Time::TICK), (jump, jump)]);
        let mut moments: Vec<_> = times.iter().map(|&time| (time, time)).chain(sides).collect();
        moments.sort_unstable();
        moments.dedup();

        let flat = || {
            Error::Invalid(format!(
                "joint {:?} is below a scale of zero, so it has no root motion",
                skeleton.name(how.joint)
            ))
        };
        let path = rig.path(how, &moments).ok_or_else(flat)?;
        let mut changed = Vec::new();
        for joint in travellers {
            match rig.remaining(joint, &moments, &path) {
                Some(keys) => changed.push(JointChannels::split(joint, &Channel::linear(keys)?)?),
                None if joint == how.joint => return Err(flat()),
                // Below a scale of zero, nothing shows.
                None => {}
            }
        }
        for own in changed {
            match source.binary_search_by_key(&own.joint, |channels| channels.joint) {
                Ok(at) => source[at] = JointChannels { scale: source[at].scale.take(), ..own },
                Err(at) => source.insert(at, JointChannels { scale: None, ..own }),
            }
        }
        let keys = moments.iter().map(|(time, _)| time.seconds()).zip(&path);
        Ok(Self {
            joint: how.joint,
            translation: Channel::linear(
                keys.clone().map(|(time, root)| (time, root.translation)),
            )?,
            yaw: Channel::linear(keys.map(|(time, root)| (time, root.yaw)))?,
        })
    }
}

/// The time of a key, and the time to sample for it. They differ on the near side of a jump.
type Moment = (Time, Time);

/// A skeleton and its channels, before the root motion is taken out.
struct Rig<'a> {
    source: &'a [JointChannels],
    skeleton: &'a Skeleton,
}

impl Rig<'_> {
    fn channels(&self, joint: JointId) -> Option<&JointChannels> {
        let index = self.source.binary_search_by_key(&joint, |channels| channels.joint).ok()?;
        Some(&self.source[index])
    }

    /// The joint, and those above it.
    fn lineage(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        std::iter::successors(Some(joint), |&joint| self.skeleton.parent(joint))
    }

    fn local(&self, joint: JointId, time: Time) -> Transform {
        let rest = self.skeleton.rest(joint);
        self.channels(joint).map_or(rest, |channels| channels.sample_at(time, rest))
    }

    /// The joint's parent in model space, and the joint there without its own scale.
    fn in_model(&self, joint: JointId, time: Time) -> (Mat3x4, Mat3x4) {
        let above = (self.lineage(joint).skip(1))
            .fold(Mat3x4::IDENTITY, |below, joint| self.local(joint, time).to_matrix() * below);
        (above, above * Transform { scale: Vec3::ONE, ..self.local(joint, time) }.to_matrix())
    }

    /// `root`, and the topmost joints beside it that move, such as props and IK targets: with the
    /// travel left in them, they would go twice as far. What stands still stays with the character.
    fn travellers(&self, root: JointId) -> Vec<JointId> {
        let count = self.skeleton.len();
        let (mut above_root, mut moves, mut taken) =
            (vec![false; count], vec![false; count], vec![false; count]);
        self.lineage(root).skip(1).for_each(|joint| above_root[joint.index()] = true);
        let mut travellers = Vec::new();
        for joint in self.skeleton.joints() {
            let (own, parent) = (joint.index(), self.skeleton.parent(joint).map(JointId::index));
            moves[own] = parent.is_some_and(|parent| moves[parent])
                || self.channels(joint).is_some_and(JointChannels::moves);
            taken[own] = parent.is_some_and(|parent| taken[parent]);
            if !taken[own] && !above_root[own] && (moves[own] || joint == root) {
                taken[own] = true;
                travellers.push(joint);
            }
        }
        travellers
    }

    /// The root motion up to each moment, unless the joint starts below a scale of zero.
    fn path(&self, how: Extraction, moments: &[Moment]) -> Option<Vec<RootMotion>> {
        let kept = Vec3::new(1.0, f32::from(how.height), 1.0);
        let (_, start) = self.in_model(how.joint, Time::ZERO);
        let (since_start, mut yaw) = (start.inverse()?, 0.0_f32);
        let path = moments.iter().map(|&(_, time)| {
            let (_, now) = self.in_model(how.joint, time);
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
            let moved = (now.translation() - turned_start) * kept;
            let along = how.along.map(|along| along * moved.dot(along) + Vec3::Y * moved.y);
            RootMotion::new(along.unwrap_or(moved), yaw)
        });
        Some(path.collect())
    }

    /// The joint's keys with `path` taken out, unless it is ever below a scale of zero.
    fn remaining(
        &self,
        joint: JointId,
        moments: &[Moment],
        path: &[RootMotion],
    ) -> Option<Vec<(f64, Transform)>> {
        let key = |(&(time, sampled), root): (&Moment, &RootMotion)| {
            let (above, now) = self.in_model(joint, sampled);
            let undo = (root.to_matrix() * above).inverse()?;
            Some((time.seconds(), Transform::from_matrix(undo * now)))
        };
        moments.iter().zip(path).map(key).collect()
    }
}
