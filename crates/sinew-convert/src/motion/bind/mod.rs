//! Motion from another file of the same rig.
//!
//! Each joint is put where the joint of its name is in model space. Where all between the two and the next
//! such pair above stands still, that is a fixed change of the source's keys; elsewhere it is sampled.

pub(super) mod copies;
mod frames;
mod pairing;

use std::collections::BTreeSet;

use sinew::clip::JointChannels;
use sinew::curve::{Channel, Value};
use sinew::glam::{Mat3, Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::pose::Pose;
use sinew::{JointId, Skeleton, Transform};

use super::draft::{Draft, keyed_joints};
use super::sampling::{channels_of, place_joints, tracks};
use crate::anatomy::{Body, Humanoid, Limb, originals, to_model};
use crate::error::{Fault, fault, listed};
use crate::warning::{Cause, Warning};
use frames::Frames;
use pairing::Pairing;
pub(crate) use pairing::pair;

/// Bones that differ by more than this share of their length are another rig's.
const OTHER_RIG: f32 = 0.02;

/// Whether all that moves has a joint of its name in the target, with the same bones.
pub(crate) fn is_same_rig(source: &Skeleton, target: &Skeleton, drafts: &[Draft]) -> bool {
    let partners = pair(source, target).partners;
    keyed_joints(drafts).iter().all(|joint| partners[joint.index()].is_some())
        && Frames::between(source, target, &partners, &|_| true).is_exact()
}

/// Whether the rigs share names, but binding would not do: their bones differ, or a limb would stay behind.
/// `None` if no track names a joint of the target.
pub(crate) fn is_other_rig([source, target]: &[Body; 2], drafts: &[Draft]) -> Option<bool> {
    let partners = pair(&source.skeleton, &target.skeleton).partners;
    let is_paired = |joint: JointId| partners[joint.index()].is_some();
    let bones = fixed_bones(&source.skeleton, target, &partners, drafts);
    let frames =
        Frames::between(&source.skeleton, &target.skeleton, &partners, &|at| bones[at.index()]);
    let humanoid = Humanoid::find(target, &[]).and(Humanoid::find(source, &[]));
    let mut limbs = humanoid.iter().flat_map(|it| [it.uppers(Limb::Arm), it.uppers(Limb::Leg)]);
    let loses_a_limb = limbs.any(|uppers| !uppers.into_iter().all(is_paired));
    keyed_joints(drafts)
        .into_iter()
        .any(is_paired)
        .then_some(frames.misfit > OTHER_RIG || loses_a_limb)
}

/// For each joint of the source, whether its translation is a bone's length and no part of a pose.
fn fixed_bones(
    source: &Skeleton,
    target: &Body,
    partners: &[Option<JointId>],
    drafts: &[Draft],
) -> Vec<bool> {
    let trunk = target.trunk();
    let is_bone = |joint: JointId| target.weight(joint) > 0 && !trunk.contains(&joint);
    let mut bones = Vec::from_iter(partners.iter().map(|partner| partner.is_some_and(is_bone)));
    for channels in drafts.iter().flat_map(|draft| &draft.joints) {
        let rest = source.rest(channels.joint).translation;
        let mut keys = channels.translation.iter().flat_map(Channel::keys);
        bones[channels.joint.index()] &=
            keys.all(|key| key.value().distance(rest) <= rest.length() * 1e-3);
    }
    bones
}

/// Bones keep the target's lengths.
pub(crate) fn bind(
    drafts: Vec<Draft>,
    source: &Skeleton,
    body: &Body,
    ignored: &BTreeSet<JointId>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Draft>, Fault> {
    let target = &body.skeleton;
    let pairing = pair(source, target);
    let mut moving = keyed_joints(&drafts);
    let originals = originals(source);
    let is_needless = |joint: &JointId| {
        let original =
            originals[joint.index()].filter(|_| pairing.partners[joint.index()].is_none());
        ignored.contains(joint)
            || original.is_some_and(|original| pairing.partners[original.index()].is_some())
    };
    check(
        source,
        &pairing,
        &moving.iter().copied().filter(|joint| !is_needless(joint)).collect(),
        warnings,
    )?;
    let mut partners = pairing.partners;
    let bones = fixed_bones(source, body, &partners, &drafts);
    let frames = Frames::between(source, target, &partners, &|_| true);
    let mut sources = vec![None; target.len()];
    for (joint, partner) in source.joints().zip(&mut partners) {
        if source.parent(joint).is_some_and(|parent| moving.contains(&parent)) {
            moving.insert(joint);
        }
        // What stands above all motion is only how the file was exported.
        partner.take_if(|_| !moving.contains(&joint));
        partner.iter().for_each(|other| sources[other.index()] = Some(joint));
    }
    let followers =
        copies::followers(&body.originals, target, |joint| sources[joint.index()].is_some());
    let binding = Binding { source, target, partners, sources, frames, bones };
    let bound = |draft: Draft| {
        let name = draft.name.clone();
        let bound = binding.joints(&draft).and_then(|joints| {
            let mut draft = Draft { joints, ..draft };
            copies::follow(&mut draft, target, &followers).map(|()| draft)
        });
        bound.map_err(|error| fault!("clip {name:?}: {error}"))
    };
    drafts.into_iter().map(bound).collect()
}

fn check(
    source: &Skeleton,
    Pairing { partners, ambiguous }: &Pairing,
    tracks: &BTreeSet<JointId>,
    warnings: &mut Vec<Warning>,
) -> Result<(), Fault> {
    const ADVICE: &str = "if it is for another rig, add --retarget";
    let name = |&joint: &JointId| source.name(joint);
    let ambiguous = listed(tracks.iter().filter(|joint| ambiguous[joint.index()]).map(name));
    if !ambiguous.is_empty() {
        return Err(fault!(
            "the tracks {ambiguous} are ambiguous: several joints share their names; {ADVICE}"
        ));
    }
    let lost = tracks.iter().filter(|joint| partners[joint.index()].is_none());
    let lost: Vec<_> = lost.map(name).collect();
    if lost.is_empty() {
        return Ok(());
    }
    if lost.len() == tracks.len() {
        let names = listed(lost);
        return Err(fault!("none of its tracks ({names}) names a joint of the model; {ADVICE}"));
    }
    let names = lost.iter().copied().map(String::from).collect();
    warnings.push(Cause::UnmatchedTracks(lost.len(), tracks.len(), names).into());
    Ok(())
}

struct Binding<'a> {
    source: &'a Skeleton,
    target: &'a Skeleton,
    /// For each joint of the source, the target's that it moves.
    partners: Vec<Option<JointId>>,
    /// The other way round.
    sources: Vec<Option<JointId>>,
    frames: Frames,
    /// For each joint of the source, whether its translation is only a length.
    bones: Vec<bool>,
}

impl Binding<'_> {
    fn joints(&self, draft: &Draft) -> sinew::Result<Vec<JointChannels>> {
        let mut tracks = vec![None; self.source.len()];
        draft.joints.iter().for_each(|track| tracks[track.joint.index()] = Some(track));
        let (mut bound, mut sampled) = (Vec::new(), Vec::new());
        for (joint, other) in self.source.joints().zip(&self.partners) {
            let Some(other) = *other else { continue };
            let track = tracks[joint.index()];
            match self.fixed_prefix(joint, other, &tracks) {
                Some(prefix) => bound.extend(self.moved(joint, other, prefix, track)?),
                None => sampled.push(other),
            }
        }
        if !sampled.is_empty() {
            bound.extend(self.sample(draft, &sampled)?);
        }
        Ok(bound)
    }

    /// From the space of the source's parent, grown, to that of the target's, if that never changes.
    fn fixed_prefix(
        &self,
        joint: JointId,
        other: JointId,
        tracks: &[Option<&JointChannels>],
    ) -> Option<Transform> {
        let (source_between, up) =
            up_to(self.source, joint, |at| self.partners[at.index()].is_some());
        let (target_between, other_up) =
            up_to(self.target, other, |at| self.sources[at.index()].is_some());
        let still = source_between.iter().all(|at| tracks[at.index()].is_none());
        if !still || up.and_then(|up| self.partners[up.index()]) != other_up {
            return None;
        }
        let turn = up.map_or(Quat::IDENTITY, |up| self.frames.turns[up.index()]);
        if source_between.is_empty() && target_between.is_empty() {
            return Some(Transform::from_rotation(turn.inverse()));
        }
        let chain = |rig: &Skeleton, joints: &[JointId]| {
            joints.iter().fold(Mat3x4::IDENTITY, |below, &at| rig.rest(at).to_matrix() * below)
        };
        let back = Transform::from_rotation(turn.inverse()).to_matrix();
        let into_target = chain(self.target, &target_between).inverse()?;
        let prefix = into_target * back * self.grown(chain(self.source, &source_between));
        Some(Transform::from_matrix(prefix)).filter(|it| it.scale.abs_diff_eq(Vec3::ONE, 1e-4))
    }

    /// The source's keys, or its rest where it has none. `None` if that leaves the target at rest.
    fn moved(
        &self,
        joint: JointId,
        other: JointId,
        prefix: Transform,
        track: Option<&JointChannels>,
    ) -> sinew::Result<Option<JointChannels>> {
        fn part<T: Value>(
            keys: Option<&Channel<T>>,
            rest: T,
            change: impl Fn(T) -> T,
            is_rest: impl Fn(T) -> bool,
        ) -> sinew::Result<Option<Channel<T>>> {
            let held = Some(change(rest)).filter(|&held| !is_rest(held));
            let held = || held.map(|held| Channel::linear([(0.0, held)]));
            keys.map(|keys| keys.map(&change)).or_else(held).transpose()
        }
        let (rest, wanted) = (self.source.rest(joint), self.target.rest(other));
        let turn = self.frames.turns[joint.index()];
        let mut moved = JointChannels::new(other);
        moved.translation = part(
            track.and_then(|track| track.translation.as_ref()),
            rest.translation,
            |value| prefix.rotation * value * self.frames.scale + prefix.translation,
            |held| held.distance(wanted.translation) <= wanted.translation.length() * 1e-5 + 1e-7,
        )?;
        // A joint that lies another way than its bone does is posed, as a held weapon is.
        let offset = prefix.rotation * rest.translation * self.frames.scale + prefix.translation;
        if self.bones[joint.index()] && offset.angle_between(wanted.translation) < 0.5 {
            moved.translation = None;
        }
        moved.rotation = part(
            track.and_then(|track| track.rotation.as_ref()),
            rest.rotation,
            |value| prefix.rotation * value * turn,
            |held| (held.inverse() * wanted.rotation).xyz().length() < 1e-6,
        )?;
        // Each axis takes the scale of the source's axes by how much it lies along them.
        let Mat3 { x_axis, y_axis, z_axis } = Mat3::from_quat(turn);
        moved.scale = part(
            track.and_then(|track| track.scale.as_ref()),
            rest.scale,
            |scale| Vec3::from([x_axis, y_axis, z_axis].map(|axis| scale.dot(axis * axis))),
            |held| held.abs_diff_eq(wanted.scale, 1e-5),
        )?;
        Ok((moved != JointChannels::new(other)).then_some(moved))
    }

    fn sample(&self, draft: &Draft, joints: &[JointId]) -> sinew::Result<Vec<JointChannels>> {
        let times = draft.frame_times(self.source.len().max(self.target.len()))?;
        let bound_pose = |time| {
            let model = to_model(&draft.pose_at(self.source, time));
            let place = |joint: JointId| {
                let source = self.sources[joint.index()]?;
                let turn = Transform::from_rotation(self.frames.turns[source.index()]);
                Some(self.grown(model.joint(source)) * turn.to_matrix())
            };
            let mut pose = Pose::new(self.target);
            place_joints(&mut pose, place).map(|()| pose)
        };
        let tracks = tracks(&times, joints, bound_pose, Pose::joint)?;
        joints.iter().zip(tracks).map(|(&at, track)| channels_of(at, &times, &track)).collect()
    }

    fn grown(&self, matrix: Mat3x4) -> Mat3x4 {
        Mat3x4::new(matrix.linear(), matrix.translation() * self.frames.scale)
    }
}

/// The joints above `joint`, nearest first, up to one that is `wanted`; and that one.
fn up_to(
    skeleton: &Skeleton,
    joint: JointId,
    wanted: impl Fn(JointId) -> bool,
) -> (Vec<JointId>, Option<JointId>) {
    let above = std::iter::successors(skeleton.parent(joint), |&at| skeleton.parent(at));
    let between: Vec<_> = above.take_while(|&at| !wanted(at)).collect();
    let end = skeleton.parent(between.last().copied().unwrap_or(joint));
    (between, end)
}
