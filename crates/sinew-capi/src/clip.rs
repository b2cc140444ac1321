//! Clips and their levels.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::Clip;
use sinew::clip::{Extraction, Level};
use sinew::crowd::Bounds;
use sinew_bbmod::document::ClipFile;

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::plain::*;
use crate::skeleton::joint_of;
use crate::status::*;

/// Compressed motion for one skeleton. Changing the handle leaves alone the asset that it came from, and
/// the characters that play it.
pub struct SinewClip(pub(crate) Clip);

/// Describes a clip.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewClipInfo {
    /// It need not be unique.
    pub name: SinewText,
    /// In seconds.
    pub duration: f32,
    /// 0 for parent space, 1 for model space, 2 for finished palettes.
    pub level: u32,
    /// The number of markers.
    pub markers: u32,
    /// Whether it is meant to loop.
    pub is_loop: bool,
    /// Whether its travel is kept apart from its pose.
    pub has_root_motion: bool,
    /// The memory that it takes.
    pub byte_count: usize,
    /// In seconds. A clip that repeats plays from here to its end, and one that is played once from 0.
    pub loop_start: f32,
    /// Zero. It keeps later fields out of the padding.
    pub reserved: u32,
    /// The number of marker ranges.
    pub range_count: usize,
}

/// A named time in a clip, which fires an event.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewMarker {
    pub name: SinewText,
    pub seconds: f32,
}

/// A named span of a clip, in seconds, which fires an event as it begins and as it ends.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewRange {
    pub name: SinewText,
    pub start: f32,
    pub end: f32,
}

/// A box along the axes.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewBounds {
    pub min: SinewVec3,
    pub max: SinewVec3,
}

/// Root motion takes the height too.
pub const SINEW_ROOT_HEIGHT: u32 = 1;
/// Turning stays in the pose.
pub const SINEW_ROOT_NO_YAW: u32 = 2;

/// The clip at this index.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_clip(
    asset: Option<&SinewAsset>,
    clip: u32,
    out: Option<&mut MaybeUninit<Box<SinewClip>>>,
) -> SinewStatus {
    guard(|| give(need!(out), SinewClip(pick("clip", need!(asset).asset.clips(), clip)?.clone())))
}

/// The clip of this name. `Walk` also finds `Armature|Walk`, if only one clip fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_find_clip(
    asset: Option<&SinewAsset>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<Box<SinewClip>>>,
) -> SinewStatus {
    guard(|| give(need!(out), SinewClip(need!(asset).asset.clip(text("name", name)?)?)))
}

/// Adds a clip, in place of any of its name.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_add_clip(
    asset: Option<&mut SinewAsset>,
    clip: Option<&SinewClip>,
) -> SinewStatus {
    guard(|| {
        let asset = &mut need!(asset).asset;
        let clip = &need!(clip).0;
        let mut clips = asset.clips().to_vec();
        match clips.iter_mut().find(|other| other.name() == clip.name()) {
            Some(other) => *other = clip.clone(),
            None => clips.push(clip.clone()),
        }
        *asset = asset.to_builder().set_clips(clips).build()?;
        Ok(())
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_destroy(clip: Option<Box<SinewClip>>) {
    drop(clip);
}

/// Describes a clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_info(
    clip: Option<&SinewClip>,
    out: *mut SinewClipInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let clip = &need!(clip).0;
        let info = SinewClipInfo {
            name: clip.name().into(),
            duration: clip.duration(),
            level: clip.level() as u32,
            markers: clip.markers().len() as u32,
            is_loop: clip.is_loop(),
            has_root_motion: clip.has_root_motion(),
            byte_count: clip.size_in_bytes(),
            loop_start: clip.loop_start().seconds() as f32,
            reserved: 0,
            range_count: clip.ranges().len(),
        };
        fill(out, size, info)
    })
}

/// A marker, in order of time.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_marker(
    clip: Option<&SinewClip>,
    marker: u32,
    out: Option<&mut MaybeUninit<SinewMarker>>,
) -> SinewStatus {
    guard(|| {
        let marker = pick("marker", need!(clip).0.markers(), marker)?;
        give(need!(out), SinewMarker { name: marker.name().into(), seconds: marker.time() })
    })
}

/// Adds a marker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_add_marker(
    clip: Option<&mut SinewClip>,
    name: *const c_char,
    seconds: f64,
) -> SinewStatus {
    guard(|| {
        let clip = &mut need!(clip).0;
        *clip = clip.with_marker(text("name", name)?, seconds)?;
        Ok(())
    })
}

/// A marker range, in the order added.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_range(
    clip: Option<&SinewClip>,
    range: u32,
    out: Option<&mut MaybeUninit<SinewRange>>,
) -> SinewStatus {
    guard(|| {
        let range = pick("range", need!(clip).0.ranges(), range)?;
        let [start, end] = [range.start(), range.end()].map(|time| time.seconds() as f32);
        give(need!(out), SinewRange { name: range.name().into(), start, end })
    })
}

/// Adds a marker range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_add_range(
    clip: Option<&mut SinewClip>,
    name: *const c_char,
    start: f64,
    end: f64,
) -> SinewStatus {
    guard(|| {
        let clip = &mut need!(clip).0;
        *clip = clip.with_range(text("name", name)?, start..end)?;
        Ok(())
    })
}

/// Moves a joint's travel out of the pose and into root motion. `flags` are of `SINEW_ROOT_*`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_extract_root_motion(
    clip: Option<&mut SinewClip>,
    asset: Option<&SinewAsset>,
    joint: u32,
    flags: u32,
) -> SinewStatus {
    guard(|| {
        let (clip, mut how) =
            (&mut need!(clip).0, Extraction::new(joint_of(&need!(asset).asset, joint)?));
        pick("set of root flags", 0..4, flags)?;
        how = if flags & SINEW_ROOT_HEIGHT != 0 { how.with_height() } else { how };
        how = if flags & SINEW_ROOT_NO_YAW != 0 { how.without_yaw() } else { how };
        *clip = clip.with_root_motion(how)?;
        Ok(())
    })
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

/// The box in model space around the meshes that the clip shows, throughout it. Work it out once, and grow
/// it for blends and IK.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_bounds(
    clip: Option<&SinewClip>,
    asset: Option<&SinewAsset>,
    out: Option<&mut MaybeUninit<SinewBounds>>,
) -> SinewStatus {
    guard(|| {
        let Bounds { min, max } = Bounds::of(&need!(asset).asset, &need!(clip).0)?;
        give(need!(out), SinewBounds { min: min.into(), max: max.into() })
    })
}

/// Loads the bytes of a `.bbanim` file as a clip, for an asset that came from a `.bbmod` file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_load_bbanim(
    asset: Option<&SinewAsset>,
    name: *const c_char,
    bytes: *const u8,
    size: usize,
    out: Option<&mut MaybeUninit<Box<SinewClip>>>,
) -> SinewStatus {
    guard(|| {
        let model = need!(asset)
            .bbmod
            .as_ref()
            .ok_or_else(|| invalid("the asset is not from a .bbmod file"))?;
        let file = ClipFile::from_bytes(list("bytes", bytes, size)?)?;
        give(need!(out), SinewClip(model.clip(text("name", name)?, &file)?))
    })
}
