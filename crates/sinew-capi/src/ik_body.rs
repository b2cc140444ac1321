//! Reading and changing the pose that a callback is lent.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use sinew::ik::Body as SinewIkBody;

use crate::arguments::*;
use crate::plain::*;
use crate::pose::SinewPose;
use crate::skeleton::joint_in;
use crate::status::*;

/// Changes a pose. A status other than `SINEW_OK` fails the call that it was given to.
pub type SinewAdjust =
    Option<unsafe extern "C" fn(user: *mut c_void, body: &mut SinewIkBody<'_>) -> SinewStatus>;

/// A joint in model space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_ik_body_joint(
    body: Option<&SinewIkBody<'_>>,
    joint: u32,
    out: Option<&mut MaybeUninit<SinewMatrix>>,
) -> SinewStatus {
    guard(|| {
        let model = need!(body).model();
        give(need!(out), model.joint(joint_in(model.skeleton(), joint)?))
    })
}

/// A joint in parent space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_ik_body_joint_in_parent(
    body: Option<&SinewIkBody<'_>>,
    joint: u32,
    out: Option<&mut MaybeUninit<SinewTransform>>,
) -> SinewStatus {
    guard(|| {
        let pose = need!(body).pose();
        give(need!(out), pose.joint(joint_in(pose.skeleton(), joint)?))
    })
}

/// Copies every joint in parent space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_ik_body_to_pose(
    body: Option<&SinewIkBody<'_>>,
    pose: Option<&mut SinewPose>,
) -> SinewStatus {
    guard(|| Ok(need!(pose).0.copy_from(need!(body).pose())?))
}

/// The seconds of the character's updates since a callback last adjusted it in this frame or crowd.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_ik_body_elapsed(
    body: Option<&SinewIkBody<'_>>,
    out: Option<&mut MaybeUninit<f64>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(body).elapsed().seconds()))
}

/// Sets a joint in parent space, and brings model space up to date.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_ik_body_set_joint(
    body: Option<&mut SinewIkBody<'_>>,
    joint: u32,
    transform: Option<&SinewTransform>,
) -> SinewStatus {
    guard(|| {
        let body = need!(body);
        Ok(body.set_joint(joint_in(body.pose().skeleton(), joint)?, (*need!(transform)).into())?)
    })
}

/// The same for every joint.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_ik_body_set_pose(
    body: Option<&mut SinewIkBody<'_>>,
    pose: Option<&SinewPose>,
) -> SinewStatus {
    guard(|| Ok(need!(body).set_pose(&need!(pose).0)?))
}

/// Turns a joint further, with all below it, about the axes of model space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_ik_body_turn(
    body: Option<&mut SinewIkBody<'_>>,
    joint: u32,
    rotation: Option<&SinewQuat>,
) -> SinewStatus {
    guard(|| {
        let body = need!(body);
        Ok(body.turn(joint_in(body.pose().skeleton(), joint)?, (*need!(rotation)).into())?)
    })
}
