//! Changing a clip.

use std::ffi::c_char;

use sinew::clip::{Extraction, Level};
use sinew::{Clip, Time};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::clip::SinewClip;
use crate::plain::*;
use crate::skeleton::joint_of;
use crate::status::*;

/// Root motion takes the height too.
pub const SINEW_ROOT_HEIGHT: u32 = 1;
/// Turning stays in the pose.
pub const SINEW_ROOT_NO_YAW: u32 = 2;

fn edit(clip: Option<&mut SinewClip>, change: impl FnOnce(&Clip) -> Result<Clip>) -> Result {
    let clip = &mut need!(clip).0;
    *clip = change(clip)?;
    Ok(())
}

/// Renames it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_set_name(
    clip: Option<&mut SinewClip>,
    name: *const c_char,
) -> SinewStatus {
    guard(|| edit(clip, |clip| Ok(clip.with_name(text("name", name)?))))
}

/// Sets the seconds that it adds to a fade to it and from it, where none is given.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_set_fades(
    clip: Option<&mut SinewClip>,
    fade_in: f32,
    fade_out: f32,
) -> SinewStatus {
    guard(|| edit(clip, |clip| Ok(clip.with_fades(fade_in, fade_out)?)))
}

/// Says whether it is meant to loop.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_set_loop(clip: Option<&mut SinewClip>, is_loop: bool) -> SinewStatus {
    guard(|| edit(clip, |clip| Ok(clip.with_loop(is_loop))))
}

/// Sets the time from which it cycles while it repeats.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_set_loop_start(
    clip: Option<&mut SinewClip>,
    seconds: f64,
) -> SinewStatus {
    guard(|| edit(clip, |clip| Ok(clip.with_loop_start(Time::from_seconds(seconds)?)?)))
}

/// Sets the velocity in model space at which its planted feet stand still.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_set_stride(
    clip: Option<&mut SinewClip>,
    velocity: Option<&SinewVec3>,
) -> SinewStatus {
    guard(|| {
        edit(clip, |clip| {
            let mut stride = clip.stride().unwrap_or_default();
            stride.velocity = (*need!(velocity)).into();
            Ok(clip.with_stride(stride)?)
        })
    })
}

/// Adds a marker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_add_marker(
    clip: Option<&mut SinewClip>,
    name: *const c_char,
    seconds: f64,
) -> SinewStatus {
    guard(|| edit(clip, |clip| Ok(clip.with_marker(text("name", name)?, seconds)?)))
}

/// Adds a marker range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_add_range(
    clip: Option<&mut SinewClip>,
    name: *const c_char,
    start: f64,
    end: f64,
) -> SinewStatus {
    guard(|| edit(clip, |clip| Ok(clip.with_range(text("name", name)?, start..end)?)))
}

/// Moves a joint's travel out of the pose and into root motion. `flags` are of `SINEW_ROOT_*`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_extract_root_motion(
    clip: Option<&mut SinewClip>,
    asset: Option<&SinewAsset>,
    joint: u32,
    flags: u32,
) -> SinewStatus {
    sinew_clip_extract_root_path(clip, asset, joint, flags, None, 0.0)
}

/// The same, but only along `direction` unless that is null, and smoothed over so many seconds. The sway stays
/// in the pose.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_extract_root_path(
    clip: Option<&mut SinewClip>,
    asset: Option<&SinewAsset>,
    joint: u32,
    flags: u32,
    direction: Option<&SinewVec3>,
    smoothing: f32,
) -> SinewStatus {
    guard(|| {
        edit(clip, |clip| {
            let mut how =
                Extraction::new(joint_of(&need!(asset).asset, joint)?).smoothed(smoothing);
            pick("set of root flags", 0..4, flags)?;
            how = if flags & SINEW_ROOT_HEIGHT != 0 { how.with_height() } else { how };
            how = if flags & SINEW_ROOT_NO_YAW != 0 { how.without_yaw() } else { how };
            how = direction.map_or(how, |&direction| how.along(direction.into()));
            Ok(clip.with_root_motion(how)?)
        })
    })
}

/// Drops its root motion, so that it plays on the spot.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_drop_root_motion(clip: Option<&mut SinewClip>) -> SinewStatus {
    guard(|| edit(clip, |clip| Ok(clip.without_root_motion())))
}

/// Takes a level-0 clip to level 1, or to level 2 with palettes of this asset and `SINEW_SKINNING_*`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_bake(
    clip: Option<&mut SinewClip>,
    level: u32,
    asset: Option<&SinewAsset>,
    skinning: u32,
) -> SinewStatus {
    guard(|| {
        let (clip, skin, skinning) =
            (&mut need!(clip).0, need!(asset).asset.skin(), self::skinning(skinning)?);
        *clip = match self::level(level)? {
            Level::ParentSpace => clip.with_added_level(Level::ParentSpace, skin, skinning)?,
            Level::ModelSpace => clip.bake_model_space()?,
            Level::ShaderReady => clip.bake_palettes(skin, skinning)?,
        };
        Ok(())
    })
}
