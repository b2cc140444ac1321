//! Palettes that are the game's to keep.

use std::mem::MaybeUninit;

use sinew::math::{DualQuat, Mat3x4};
use sinew::skin::{Palette, PaletteBuffer, Skin};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::model_pose::SinewModelPose;
use crate::plain::*;
use crate::status::*;

/// Memory for one palette of an asset.
pub struct SinewPaletteBuffer {
    buffer: PaletteBuffer,
    skin: Skin,
}

impl SinewPalette {
    pub(crate) unsafe fn borrow<'a>(&self) -> Result<Palette<'a>> {
        let matrices = || list("matrices", self.matrices.cast::<Mat3x4>(), self.count);
        if self.dual_quats.is_null() {
            return matrices().map(Palette::Matrices);
        }
        let stretch = (!self.matrices.is_null()).then(matrices).transpose()?;
        Ok(Palette::DualQuats {
            rigid: list("dual_quats", self.dual_quats.cast::<DualQuat>(), self.count)?,
            stretch,
        })
    }
}

/// One bone of a palette of either format, such as a rigid mesh's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_palette_matrix(
    palette: Option<&SinewPalette>,
    bone: u32,
    out: Option<&mut MaybeUninit<SinewMatrix>>,
) -> SinewStatus {
    guard(|| {
        let palette = need!(palette).borrow()?;
        give(need!(out), palette.matrix(pick("bone", 0..palette.len(), bone)?))
    })
}

/// Makes memory for a palette of a `SINEW_SKINNING_*`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_palette_buffer_create(
    asset: Option<&SinewAsset>,
    skinning: u32,
    out: Option<&mut MaybeUninit<Box<SinewPaletteBuffer>>>,
) -> SinewStatus {
    guard(|| {
        let skin = need!(asset).asset.skin().clone();
        let buffer = PaletteBuffer::new(&skin, self::skinning(skinning)?);
        give(need!(out), SinewPaletteBuffer { buffer, skin })
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_palette_buffer_destroy(buffer: Option<Box<SinewPaletteBuffer>>) {
    drop(buffer);
}

/// Computes the palette of a pose in model space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_palette_buffer_compute(
    buffer: Option<&mut SinewPaletteBuffer>,
    model: Option<&SinewModelPose>,
) -> SinewStatus {
    guard(|| {
        let SinewPaletteBuffer { buffer, skin } = need!(buffer);
        Ok(skin.to_palette(&need!(model).0, buffer)?)
    })
}

/// Lends the palette.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_palette_buffer_palette(
    buffer: Option<&SinewPaletteBuffer>,
    out: Option<&mut MaybeUninit<SinewPalette>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(buffer).buffer.palette()))
}
