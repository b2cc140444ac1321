//! Warping root motion and strides, and aiming.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::Transform;
use sinew::adjust::StrideWarp;
use sinew::glam::Vec3;
use sinew::math::Mat3x4;
use sinew::rig::Side;

use crate::arguments::*;
use crate::character::SinewCharacter;
use crate::clip::SinewClip;
use crate::ik::{SinewSupport, supported};
use crate::plain::*;
use crate::status::*;

/// Has root motion bent while a clip is in a marker range, so that the character is at `position` as that ends, and
/// has `facing` unless that is null. Call it again in each frame if the target moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_warp_to(
    character: Option<&mut SinewCharacter>,
    range: *const c_char,
    to_world: Option<&SinewMatrix>,
    position: Option<&SinewVec3>,
    facing: Option<&SinewVec3>,
) -> SinewStatus {
    guard(|| {
        let place = Mat3x4::from(*need!(to_world));
        Ok(need!(character).player.warp_to(
            text("range", range)?,
            place,
            (*need!(position)).into(),
            facing.copied().map(Vec3::from),
        )?)
    })
}

/// Forgets all such targets.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_clear_warps(
    character: Option<&mut SinewCharacter>,
) -> SinewStatus {
    guard(|| {
        need!(character).player.clear_warps();
        Ok(())
    })
}

/// Has a humanoid's legs step at this velocity in the world, whatever their cycle's is, until null leaves them to
/// the clips again. The first call sets that up, so make one before taking snapshots.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_warp_stride(
    character: Option<&mut SinewCharacter>,
    velocity: Option<&SinewVec3>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        if character.stride.is_none() {
            let warp = StrideWarp::humanoid(character.asset().skeleton())?;
            character.change_stages(|stages| stages.stride = Some(warp))?;
        }
        let velocity = velocity.copied().map(Vec3::from);
        Ok(character
            .stride
            .into_iter()
            .try_for_each(|id| character.player.stage_mut(id)?.set_velocity(velocity))?)
    })
}

/// The velocity in model space at which a cycle's planted feet stand still. It is zero if none is known.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_stride(
    clip: Option<&SinewClip>,
    out: Option<&mut MaybeUninit<SinewVec3>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(clip).0.stride().unwrap_or_default().velocity))
}

/// The speed to play a cycle at, while its stride is warped to so many metres a second.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_pace(
    clip: Option<&SinewClip>,
    speed: f32,
    out: Option<&mut MaybeUninit<f32>>,
) -> SinewStatus {
    guard(|| give(need!(out), StrideWarp::pace(&need!(clip).0, speed)))
}

/// Adds a solver that aims what the hand on a `SINEW_SIDE_*` holds, by the spine, and gives its index. `barrel` is in
/// the grip's space and shoots along its +Z; null is the grip itself.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_add_aim(
    character: Option<&mut SinewCharacter>,
    side: u32,
    barrel: Option<&SinewTransform>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    sinew_character_add_supported_aim(character, side, barrel, None, out)
}

/// The same, and the other arm holds the weapon too, unless `support` is null.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_add_supported_aim(
    character: Option<&mut SinewCharacter>,
    side: u32,
    barrel: Option<&SinewTransform>,
    support: Option<&SinewSupport>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let out = need!(out);
        let barrel = barrel.copied().map_or(Transform::IDENTITY, Transform::from);
        let aim = character.asset().aim(pick("side", Side::BOTH, side)?, barrel)?;
        let aim = supported(aim, support, character.asset())?;
        character.solvers.push(character.player.add_ik(aim)?);
        give_index(out, character.solvers.len() - 1)
    })
}
