//! Boxes for culling.

use std::mem::MaybeUninit;

use sinew::crowd::{BoneBounds, Bounds};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::clip::SinewClip;
use crate::plain::*;
use crate::status::*;

/// A box along the axes.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewBounds {
    pub min: SinewVec3,
    pub max: SinewVec3,
}

impl From<Bounds> for SinewBounds {
    fn from(Bounds { min, max }: Bounds) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

/// A box for each of an asset's bones, to bound a pose that no clip foretells, such as a ragdoll's.
pub struct SinewBoneBounds {
    boxes: BoneBounds,
    bones: usize,
}

/// The box in model space around the meshes that the clip shows, throughout it. Work it out once, and grow
/// it for blends and IK.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_bounds(
    clip: Option<&SinewClip>,
    asset: Option<&SinewAsset>,
    out: Option<&mut MaybeUninit<SinewBounds>>,
) -> SinewStatus {
    guard(|| give(need!(out), Bounds::of(&need!(asset).asset, &need!(clip).0)?))
}

/// The box around a box that has been moved, as from model space to the world.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_bounds_transformed(
    bounds: Option<&SinewBounds>,
    matrix: Option<&SinewMatrix>,
    out: Option<&mut MaybeUninit<SinewBounds>>,
) -> SinewStatus {
    guard(|| {
        let bounds = need!(bounds);
        let bounds = Bounds { min: bounds.min.into(), max: bounds.max.into() };
        give(need!(out), bounds.transformed(*need!(matrix)))
    })
}

/// Measures all of an asset's meshes, also the hidden ones.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_bone_bounds_create(
    asset: Option<&SinewAsset>,
    out: Option<&mut MaybeUninit<Box<SinewBoneBounds>>>,
) -> SinewStatus {
    guard(|| {
        let asset = &need!(asset).asset;
        give(
            need!(out),
            SinewBoneBounds { boxes: BoneBounds::new(asset), bones: asset.skin().len() },
        )
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_bone_bounds_destroy(bounds: Option<Box<SinewBoneBounds>>) {
    drop(bounds);
}

/// The box in model space around the meshes, as one character's linear palette moves them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_bone_bounds_around(
    bounds: Option<&SinewBoneBounds>,
    palette: Option<&SinewPalette>,
    out: Option<&mut MaybeUninit<SinewBounds>>,
) -> SinewStatus {
    guard(|| {
        let SinewBoneBounds { boxes, bones } = need!(bounds);
        let matrices = need!(palette).borrow()?.matrices().filter(|all| all.len() == *bones);
        let matrices = matrices
            .ok_or_else(|| invalid(format!("bounds need a linear palette of {bones} bones")))?;
        give(need!(out), boxes.around(matrices).ok_or_else(|| invalid("the asset has no meshes"))?)
    })
}
