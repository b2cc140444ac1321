//! The single steps on a pose in parent space.

use std::mem::MaybeUninit;

use sinew::pose::Pose;

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::clip::SinewClip;
use crate::mask::SinewMask;
use crate::plain::*;
use crate::skeleton::joint_in;
use crate::status::*;

/// Every joint of a skeleton, relative to its parent.
pub struct SinewPose(pub(crate) Pose);

/// Sets all joints, of which there must be just enough.
pub(crate) fn set_joints(pose: &mut Pose, joints: &[SinewTransform]) -> Result {
    let [given, wanted] = [joints.len(), pose.skeleton().len()];
    if given != wanted {
        return Err(invalid(format!("the pose has {given} joints, but the skeleton has {wanted}")));
    }
    pose.reset();
    for (joint, &transform) in pose.skeleton().joints().zip(joints) {
        pose.set_joint(joint, transform.into());
    }
    Ok(())
}

/// Makes an asset's rest pose.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_pose_create(
    asset: Option<&SinewAsset>,
    out: Option<&mut MaybeUninit<Box<SinewPose>>>,
) -> SinewStatus {
    guard(|| give(need!(out), SinewPose(Pose::new(need!(asset).asset.skeleton()))))
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_pose_destroy(pose: Option<Box<SinewPose>>) {
    drop(pose);
}

/// Goes back to the rest pose.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_pose_reset(pose: Option<&mut SinewPose>) -> SinewStatus {
    guard(|| {
        need!(pose).0.reset();
        Ok(())
    })
}

/// Becomes another pose of its skeleton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_pose_copy_from(
    pose: *mut SinewPose,
    other: *const SinewPose,
) -> SinewStatus {
    guard(|| {
        let (pose, other) = apart(("pose", pose), ("other", other))?;
        Ok(pose.0.copy_from(&other.0)?)
    })
}

/// One joint.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_pose_joint(
    pose: Option<&SinewPose>,
    joint: u32,
    out: Option<&mut MaybeUninit<SinewTransform>>,
) -> SinewStatus {
    guard(|| {
        let pose = &need!(pose).0;
        give(need!(out), pose.joint(joint_in(pose.skeleton(), joint)?))
    })
}

/// Sets one joint.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_pose_set_joint(
    pose: Option<&mut SinewPose>,
    joint: u32,
    transform: Option<&SinewTransform>,
) -> SinewStatus {
    guard(|| {
        let pose = &mut need!(pose).0;
        pose.set_joint(joint_in(pose.skeleton(), joint)?, (*need!(transform)).into());
        Ok(())
    })
}

/// Writes every joint to `joints`, which has room for `capacity`, as `sinew_player_play_pose` takes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_pose_joints(
    pose: Option<&SinewPose>,
    joints: *mut SinewTransform,
    capacity: usize,
) -> SinewStatus {
    guard(|| {
        let pose = &need!(pose).0;
        let transforms = pose.skeleton().joints().map(|joint| pose.joint(joint).into());
        write_out("joints", transforms, joints, capacity)
    })
}

/// Sets every joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_pose_set_joints(
    pose: Option<&mut SinewPose>,
    joints: *const SinewTransform,
    count: usize,
) -> SinewStatus {
    guard(|| set_joints(&mut need!(pose).0, list("joints", joints, count)?))
}

/// Becomes a level-0 clip's pose at a time, which is clamped to the clip.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_pose_sample(
    pose: Option<&mut SinewPose>,
    clip: Option<&SinewClip>,
    seconds: f64,
) -> SinewStatus {
    guard(|| Ok(need!(clip).0.sample(seconds, &mut need!(pose).0)?))
}

/// Moves towards another pose by a weight from 0 to 1, times each joint's in `mask` unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_pose_blend(
    pose: *mut SinewPose,
    other: *const SinewPose,
    weight: f32,
    mask: Option<&SinewMask>,
) -> SinewStatus {
    guard(|| {
        let (pose, other) = apart(("pose", pose), ("other", other))?;
        Ok(pose.0.blend(&other.0, weight, mask.map(|own| &own.mask))?)
    })
}

/// Adds how `other` differs from `reference`, by such a weight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_pose_add(
    pose: *mut SinewPose,
    other: *const SinewPose,
    reference: *const SinewPose,
    weight: f32,
    mask: Option<&SinewMask>,
) -> SinewStatus {
    guard(|| {
        let (_, reference) = apart(("pose", pose), ("reference", reference))?;
        let (pose, other) = apart(("pose", pose), ("other", other))?;
        Ok(pose.0.add(&other.0, &reference.0, weight, mask.map(|own| &own.mask))?)
    })
}
