//! Materials and textures.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::mesh::{Alpha, Filter, TextureUse, Tiling};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::plain::*;
use crate::status::*;

/// Alpha is ignored.
pub const SINEW_ALPHA_OPAQUE: u32 = 0;
/// What is below the cutoff is not drawn.
pub const SINEW_ALPHA_MASK: u32 = 1;
/// It is blended over what is behind.
pub const SINEW_ALPHA_BLEND: u32 = 2;

/// A texture repeats.
pub const SINEW_TILING_REPEAT: u32 = 0;
/// Every other copy is mirrored.
pub const SINEW_TILING_MIRROR: u32 = 1;
/// Its edge goes on.
pub const SINEW_TILING_CLAMP: u32 = 2;

/// How a material uses a texture.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewTextureUse {
    /// The texture's index, or `SINEW_NONE`.
    pub texture: u32,
    /// 0 or 1.
    pub uv_set: u32,
    /// `SINEW_TILING_*`, along u and v.
    pub tiling: [u32; 2],
    /// Whether texels are drawn as squares.
    pub nearest: bool,
}

impl From<Option<TextureUse>> for SinewTextureUse {
    fn from(own: Option<TextureUse>) -> Self {
        let (texture, own) =
            (or_none(own.map(|own| own.texture)), own.unwrap_or(TextureUse::new(0)));
        let tiling = own.tiling.map(|tiling| match tiling {
            Tiling::Mirror => SINEW_TILING_MIRROR,
            Tiling::Clamp => SINEW_TILING_CLAMP,
            _ => SINEW_TILING_REPEAT,
        });
        Self { texture, uv_set: own.uv_set.into(), tiling, nearest: own.filter == Filter::Nearest }
    }
}

/// A material, with the meanings of glTF's. Colours are linear.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, reason = "the names are glTF's")]
pub struct SinewMaterialInfo {
    pub name: SinewText,
    pub base_color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: [f32; 3],
    /// `SINEW_ALPHA_*`.
    pub alpha: u32,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    pub base_color_texture: SinewTextureUse,
    pub normal_texture: SinewTextureUse,
    pub metallic_roughness_texture: SinewTextureUse,
    pub emissive_texture: SinewTextureUse,
    pub occlusion_texture: SinewTextureUse,
    /// Zero. It keeps later fields out of the padding.
    pub reserved: u32,
}

/// An image file, such as a PNG, for the engine to decode.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewTextureInfo {
    pub name: SinewText,
    pub bytes: *const u8,
    pub byte_count: usize,
}

/// Describes a material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_material(
    asset: Option<&SinewAsset>,
    material: u32,
    out: *mut SinewMaterialInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let own = pick("material", need!(asset).asset.materials(), material)?;
        let (alpha, alpha_cutoff) = match own.alpha {
            Alpha::Mask(cutoff) => (SINEW_ALPHA_MASK, cutoff),
            Alpha::Blend => (SINEW_ALPHA_BLEND, 0.0),
            _ => (SINEW_ALPHA_OPAQUE, 0.0),
        };
        let info = SinewMaterialInfo {
            name: own.name.as_str().into(),
            base_color: own.base_color,
            metallic: own.metallic,
            roughness: own.roughness,
            emissive: own.emissive,
            alpha,
            alpha_cutoff,
            double_sided: own.double_sided,
            base_color_texture: own.base_color_texture.into(),
            normal_texture: own.normal_texture.into(),
            metallic_roughness_texture: own.metallic_roughness_texture.into(),
            emissive_texture: own.emissive_texture.into(),
            occlusion_texture: own.occlusion_texture.into(),
            reserved: 0,
        };
        fill(out, size, info)
    })
}

/// The index of the material of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_find_material(
    asset: Option<&SinewAsset>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), need!(asset).asset.material_index(text("name", name)?)?))
}

/// Lends a texture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_texture(
    asset: Option<&SinewAsset>,
    texture: u32,
    out: *mut SinewTextureInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let own = pick("texture", need!(asset).asset.textures(), texture)?;
        fill(
            out,
            size,
            SinewTextureInfo {
                name: own.name.as_str().into(),
                bytes: lend(&own.bytes),
                byte_count: own.bytes.len(),
            },
        )
    })
}
