//! Humanoids, parts, springs and faces.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::Transform;
use sinew::glam::Vec3;
use sinew::math::Mat3x4;
use sinew::rig::Side;

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::character::SinewCharacter;
use crate::plain::*;
use crate::status::*;

/// The character's own left.
pub const SINEW_SIDE_LEFT: u32 = 0;
/// The character's own right.
pub const SINEW_SIDE_RIGHT: u32 = 1;

/// What an asset knows of itself beyond its joints.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewRigInfo {
    /// The way that it faces in model space.
    pub forward: SinewVec3,
    /// How many joints swing.
    pub springs: u32,
    /// How many expressions it has.
    pub expressions: u32,
    /// 1 if it can play a library and has grips, and else 0.
    pub is_humanoid: u32,
    /// 1 if its eyes can follow a point, and else 0.
    pub has_gaze: u32,
    /// How many shapes its springs keep out of.
    pub colliders: u32,
    /// How many joints follow others.
    pub constraints: u32,
    /// How many bodies its ragdoll has.
    pub bodies: u32,
    /// 1 if its clips can be played mirrored, and else 0.
    pub can_mirror: u32,
    /// The size of its skeleton at rest, in metres.
    pub skeleton_size: f32,
}

/// A place on a joint, for `sinew_frame_socket` and `sinew_crowd_add_socket`.
#[repr(C)]
pub struct SinewSocket {
    /// The joint's index.
    pub joint: u32,
    /// In its space.
    pub offset: SinewTransform,
}

/// Tells what its rig has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_rig(
    asset: Option<&SinewAsset>,
    out: *mut SinewRigInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let asset = &need!(asset).asset;
        let rig = asset.rig();
        let info = SinewRigInfo {
            forward: rig.forward.into(),
            springs: rig.springs.len() as u32,
            expressions: rig.expressions.len() as u32,
            is_humanoid: rig.humanoid.is_some().into(),
            has_gaze: rig.gaze.is_some().into(),
            colliders: rig.colliders.len() as u32,
            constraints: rig.constraints.len() as u32,
            bodies: rig.bodies.len() as u32,
            can_mirror: asset.can_mirror().into(),
            skeleton_size: asset.skeleton().size(),
        };
        fill(out, size, info)
    })
}

/// The rotation about Y that makes the model face along a direction, whichever way its file faces.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_rotation_to_face(
    asset: Option<&SinewAsset>,
    direction: Option<&SinewVec3>,
    out: Option<&mut MaybeUninit<SinewQuat>>,
) -> SinewStatus {
    guard(|| {
        give(need!(out), need!(asset).asset.rig().rotation_to_face((*need!(direction)).into()))
    })
}

/// The index of the joint that has a role, such as `head` or `left-hand`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_find_role(
    asset: Option<&SinewAsset>,
    role: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), need!(asset).asset.role(text("role", role)?)?.index()))
}

/// The middle of a humanoid's fist on a `SINEW_SIDE_*`. A blade goes along its +Y, with the edge towards +Z.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_grip(
    asset: Option<&SinewAsset>,
    side: u32,
    out: Option<&mut MaybeUninit<SinewSocket>>,
) -> SinewStatus {
    guard(|| {
        let grip = need!(asset).asset.grip(pick("side", Side::BOTH, side)?)?;
        let offset = Transform::from_matrix(grip.offset()).into();
        give(need!(out), SinewSocket { joint: grip.joint().index() as u32, offset })
    })
}

/// Lends the name of one of its expressions.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_expression(
    asset: Option<&SinewAsset>,
    expression: u32,
    out: Option<&mut MaybeUninit<SinewText>>,
) -> SinewStatus {
    guard(|| {
        give(
            need!(out),
            pick("expression", &need!(asset).asset.rig().expressions, expression)?.name.as_str(),
        )
    })
}

/// Adds the bones and the morphs that a part needs. Do it for all parts before fitting any, or making characters.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_add_room_for(
    asset: Option<&mut SinewAsset>,
    part: Option<&SinewAsset>,
) -> SinewStatus {
    guard(|| {
        let own = &mut need!(asset).asset;
        *own = own.with_room_for([&need!(part).asset])?;
        Ok(())
    })
}

/// Makes an asset with a part's meshes and materials, which the palettes of this asset's characters move.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_fit(
    asset: Option<&SinewAsset>,
    part: Option<&SinewAsset>,
    out: Option<&mut MaybeUninit<Box<SinewAsset>>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(asset).asset.fit(&need!(part).asset)?))
}

/// Says where the character is in the world, so that its springs feel it move. With feet, call
/// `sinew_character_place` instead.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_place(
    character: Option<&mut SinewCharacter>,
    to_world: Option<&SinewMatrix>,
) -> SinewStatus {
    guard(|| Ok(need!(character).player.set_place(Mat3x4::from(*need!(to_world)))?))
}

/// Has the springs start again from the next pose. A teleport needs no such call.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_reset_springs(
    character: Option<&mut SinewCharacter>,
) -> SinewStatus {
    guard(|| {
        need!(character).player.reset_springs();
        Ok(())
    })
}

/// Sets an expression's weight, from 0 to 1, until null leaves it to the clips again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_expression(
    character: Option<&mut SinewCharacter>,
    name: *const c_char,
    weight: Option<&f32>,
) -> SinewStatus {
    guard(|| Ok(need!(character).player.set_expression(text("name", name)?, weight.copied())?))
}

/// Has the eyes follow a point in model space, until null leaves them to the clips again.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_gaze(
    character: Option<&mut SinewCharacter>,
    target: Option<&SinewVec3>,
) -> SinewStatus {
    guard(|| Ok(need!(character).player.set_gaze(target.copied().map(Vec3::from))?))
}
