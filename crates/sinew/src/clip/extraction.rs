//! Taking a character's travel out of its pose.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::root_track::RootTrack;
use super::{Extraction, JointChannels, RootMotion};
use crate::curve::Channel;
use crate::math::{Mat3x4, quat};
use crate::{Error, JointId, Result, Skeleton, Time, Transform};

impl RootTrack {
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
        let mut path = rig.path(how, &moments).ok_or_else(flat)?;
        smooth(
            &mut path,
            (f64::from(how.smoothing) / end.seconds() * moments.len() as f64) as usize,
        );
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
        let translation =
            Channel::linear(keys.clone().map(|(time, root)| (time, root.translation)))?;
        Ok(Self::new(
            how.joint,
            translation,
            Channel::linear(keys.map(|(time, root)| (time, root.yaw)))?,
        ))
    }
}

/// Three passes of a moving mean, which together span about `frames` for the way, and twice as many for the
/// heading, since hips turn with every other step. Beyond each end, the path goes on as its reflection there.
fn smooth(path: &mut [RootMotion], frames: usize) {
    let last = path.len() - 1;
    let radii = [frames / 4, frames / 2].map(|radius| radius.min(last) as isize);
    for (component, radius) in
        (0..3).flat_map(|_| [0, 1, 2, 3]).map(|it| (it, radii[it / 3])).filter(|it| it.1 > 0)
    {
        let values: Vec<_> =
            path.iter().map(|it| f64::from(it.translation.extend(it.yaw)[component])).collect();
        let at = |index: isize| match usize::try_from(index) {
            Err(_) => 2.0 * values[0] - values[index.unsigned_abs()],
            Ok(index) if index > last => 2.0 * values[last] - values[2 * last - index],
            Ok(index) => values[index],
        };
        let mut sum: f64 = (-radius..radius).map(at).sum();
        for (index, motion) in (0..).zip(&mut *path) {
            sum += at(index + radius);
            let mean = (sum / (2 * radius + 1) as f64) as f32;
            *if component == 3 { &mut motion.yaw } else { &mut motion.translation[component] } =
                mean;
            sum -= at(index - radius);
        }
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
