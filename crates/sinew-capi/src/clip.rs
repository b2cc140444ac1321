//! Clips and their levels.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::{Clip, Time};
use sinew_bbmod::document::ClipFile;

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::character::SinewRootMotion;
use crate::plain::*;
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
    /// The exact duration.
    pub ticks: i64,
    /// The seconds that it adds to a fade to it, where none is given.
    pub fade_in: f32,
    /// The same for a fade from it.
    pub fade_out: f32,
    /// The number of stored frames.
    pub frames: u32,
    /// Frames in a second.
    pub frame_rate: f32,
    /// The number of float curves.
    pub curves: u32,
    /// The most that compression has moved the skin at a frame, in metres.
    pub error: f32,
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

/// One of a clip's float curves.
#[repr(C)]
pub struct SinewCurve {
    /// Its name.
    pub name: SinewText,
    /// For `sinew_character_curve`.
    pub id: u64,
}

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
            ticks: clip.end().ticks(),
            fade_in: clip.fade_in(),
            fade_out: clip.fade_out(),
            frames: clip.frame_count() as u32,
            frame_rate: clip.frame_rate(),
            curves: clip.curves().len() as u32,
            error: clip.accuracy().at_frames,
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

/// A library's clip on this humanoid. It shares the library's frames.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_retarget(
    asset: Option<&SinewAsset>,
    clip: Option<&SinewClip>,
    out: Option<&mut MaybeUninit<Box<SinewClip>>>,
) -> SinewStatus {
    guard(|| give(need!(out), SinewClip(need!(asset).asset.retarget(&need!(clip).0)?)))
}

/// Another handle to the clip, to change by itself. They share their frames.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_clone(
    clip: Option<&SinewClip>,
    out: Option<&mut MaybeUninit<Box<SinewClip>>>,
) -> SinewStatus {
    guard(|| give(need!(out), SinewClip(need!(clip).0.clone())))
}

/// A marker's exact time.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_marker_ticks(
    clip: Option<&SinewClip>,
    marker: u32,
    out: Option<&mut MaybeUninit<i64>>,
) -> SinewStatus {
    guard(|| {
        give(need!(out), pick("marker", need!(clip).0.markers(), marker)?.exact_time().ticks())
    })
}

/// One of its curves.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_curve(
    clip: Option<&SinewClip>,
    curve: u32,
    out: Option<&mut MaybeUninit<SinewCurve>>,
) -> SinewStatus {
    guard(|| {
        let curve = pick("curve", need!(clip).0.curves(), curve)?;
        give(need!(out), SinewCurve { name: curve.name().into(), id: curve.id().to_bits() })
    })
}

/// The value of its curve of this name at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_sample_curve(
    clip: Option<&SinewClip>,
    name: *const c_char,
    seconds: f64,
    out: Option<&mut MaybeUninit<f32>>,
) -> SinewStatus {
    guard(|| {
        let curve = need!(clip).0.curve(text("name", name)?)?;
        give(need!(out), curve.channel().sample_at(Time::from_seconds(seconds)?))
    })
}

/// How far its root motion has gone from its start to a time.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_root_motion(
    clip: Option<&SinewClip>,
    seconds: f64,
    out: Option<&mut MaybeUninit<SinewRootMotion>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(clip).0.root_motion_at(Time::from_seconds(seconds)?)))
}
