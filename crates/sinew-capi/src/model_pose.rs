//! The single steps on a pose in model space.

use std::mem::MaybeUninit;

use sinew::Time;
use sinew::pose::ModelPose;

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::clip::SinewClip;
use crate::plain::*;
use crate::pose::SinewPose;
use crate::skeleton::joint_in;
use crate::status::*;

/// Every joint of a skeleton, relative to the character.
pub struct SinewModelPose(pub(crate) ModelPose);

/// Makes an asset's rest pose.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_model_pose_create(
    asset: Option<&SinewAsset>,
    out: Option<&mut MaybeUninit<Box<SinewModelPose>>>,
) -> SinewStatus {
    guard(|| give(need!(out), SinewModelPose(ModelPose::new(need!(asset).asset.skeleton()))))
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_model_pose_destroy(model: Option<Box<SinewModelPose>>) {
    drop(model);
}

/// Becomes another pose of its skeleton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_model_pose_copy_from(
    model: *mut SinewModelPose,
    other: *const SinewModelPose,
) -> SinewStatus {
    guard(|| {
        let (model, other) = apart(("model", model), ("other", other))?;
        Ok(model.0.copy_from(&other.0)?)
    })
}

/// One joint.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_model_pose_joint(
    model: Option<&SinewModelPose>,
    joint: u32,
    out: Option<&mut MaybeUninit<SinewMatrix>>,
) -> SinewStatus {
    guard(|| {
        let model = &need!(model).0;
        give(need!(out), model.joint(joint_in(model.skeleton(), joint)?))
    })
}

/// Sets one joint. Its children stay where they are.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_model_pose_set_joint(
    model: Option<&mut SinewModelPose>,
    joint: u32,
    matrix: Option<&SinewMatrix>,
) -> SinewStatus {
    guard(|| {
        let model = &mut need!(model).0;
        model.set_joint(joint_in(model.skeleton(), joint)?, (*need!(matrix)).into());
        Ok(())
    })
}

/// Becomes the pose of a clip of any level at a time, and uses `scratch` as it likes.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_model_pose_sample(
    model: Option<&mut SinewModelPose>,
    clip: Option<&SinewClip>,
    seconds: f64,
    scratch: Option<&mut SinewPose>,
) -> SinewStatus {
    guard(|| {
        let time = Time::from_seconds(seconds)?;
        Ok(need!(clip).0.sample_model_at(time, &mut need!(scratch).0, &mut need!(model).0)?)
    })
}

/// Takes a pose to model space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_pose_to_model(
    pose: Option<&SinewPose>,
    model: Option<&mut SinewModelPose>,
) -> SinewStatus {
    guard(|| Ok(need!(pose).0.to_model(&mut need!(model).0)?))
}

/// The reverse. What a scale of zero has erased comes out as at rest.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_model_pose_to_parent(
    model: Option<&SinewModelPose>,
    pose: Option<&mut SinewPose>,
) -> SinewStatus {
    guard(|| Ok(need!(model).0.to_parent(&mut need!(pose).0)?))
}
