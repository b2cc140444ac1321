//! Skinning on the CPU, and the shaders that do it on the GPU.

use std::mem::MaybeUninit;

use sinew::Asset;
use sinew::skin::{Palette, Vertices, shaders};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::crowd::SinewCrowd;
use crate::frame::SinewFrame;
use crate::plain::*;
use crate::status::*;

/// The memory in which meshes are skinned on the CPU. Keep one, and use it again.
pub struct SinewVertices(Vertices);

/// Skinned vertices in model space. An attribute that the mesh lacks is null.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewSkinned {
    /// The number of items in each attribute.
    pub vertex_count: usize,
    /// 3 floats a vertex.
    pub positions: *const f32,
    /// 3 floats a vertex.
    pub normals: *const f32,
    /// 4 floats a vertex.
    pub tangents: *const f32,
}

/// Skinning functions in WGSL.
pub const SINEW_SHADER_WGSL: u32 = 0;
/// In GLSL 3.30, with no `#version` line.
pub const SINEW_SHADER_GLSL_330: u32 = 1;
/// In GLSL ES 1.00, as a whole vertex shader for GameMaker.
pub const SINEW_SHADER_GLSL_ES_100: u32 = 2;

/// Makes memory to skin in.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_vertices_create(
    out: Option<&mut MaybeUninit<Box<SinewVertices>>>,
) -> SinewStatus {
    guard(|| give(need!(out), SinewVertices(Vertices::default())))
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_vertices_destroy(vertices: Option<Box<SinewVertices>>) {
    drop(vertices);
}

/// Morphs and skins a mesh in a frame's pose, whether it is visible or not, and lends the result from `vertices`.
/// The asset must have the joints, bones and morphs of the character's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_frame_skin(
    frame: Option<&SinewFrame>,
    asset: Option<&SinewAsset>,
    mesh: u32,
    vertices: Option<&mut SinewVertices>,
    out: *mut SinewSkinned,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let frame = need!(frame).get()?;
        let mesh = pick("mesh", need!(asset).asset.meshes(), mesh)?;
        let vertices = &mut need!(vertices).0;
        check_room(out, size)?;
        frame.skin(mesh, vertices)?;
        fill(out, size, skinned(vertices))
    })
}

/// The same for one character of a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_crowd_skin(
    crowd: Option<&SinewCrowd>,
    character: usize,
    asset: Option<&SinewAsset>,
    mesh: u32,
    vertices: Option<&mut SinewVertices>,
    out: *mut SinewSkinned,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        let mesh = pick("mesh", need!(asset).asset.meshes(), mesh)?;
        let vertices = &mut need!(vertices).0;
        check_room(out, size)?;
        crowd.crowd.skin(crowd.index(character)?, mesh, vertices)?;
        fill(out, size, skinned(vertices))
    })
}

/// The same by a palette of your own, which has a bone for each of the asset's; of several in a row, the first
/// counts. `morph_weights` is null or empty, or has a weight for each of the asset's morphs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_vertices_skin(
    vertices: Option<&mut SinewVertices>,
    asset: Option<&SinewAsset>,
    mesh: u32,
    palette: Option<&SinewPalette>,
    morph_weights: Option<&SinewFloats>,
    out: *mut SinewSkinned,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let vertices = &mut need!(vertices).0;
        let asset = &need!(asset).asset;
        let mesh = pick("mesh", asset.meshes(), mesh)?;
        let weights =
            morph_weights.map_or(Ok(&[][..]), |all| list("morph_weights", all.data, all.count))?;
        check_room(out, size)?;
        let palette = need!(palette).borrow()?;
        check_counts(asset, palette, weights)?;
        vertices.skin(mesh, palette, weights)?;
        fill(out, size, skinned(vertices))
    })
}

/// A bare palette does not say which asset it is of, so only its length can give it away.
fn check_counts(asset: &Asset, palette: Palette<'_>, weights: &[f32]) -> Result {
    let bones = asset.skin().len();
    let fault = || format!("the asset has {bones} bones, but the palette has {}", palette.len());
    if palette.len() < bones {
        return Err(Failure(SINEW_ERROR_SHORT_BUFFER, fault()));
    }
    if !palette.len().is_multiple_of(bones) {
        return Err(invalid(fault()));
    }
    let morphs = asset.morphs().len();
    if !weights.is_empty() && weights.len() != morphs {
        let count = weights.len();
        return Err(invalid(format!(
            "the asset has {morphs} morphs, but there are {count} weights"
        )));
    }
    Ok(())
}

fn skinned(vertices: &Vertices) -> SinewSkinned {
    SinewSkinned {
        vertex_count: vertices.positions().len(),
        positions: lend(vertices.positions()),
        normals: lend(vertices.normals()),
        tangents: lend(vertices.tangents()),
    }
}

/// Lends the text of a `SINEW_SHADER_*`, for good.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_shader(
    language: u32,
    out: Option<&mut MaybeUninit<SinewText>>,
) -> SinewStatus {
    guard(|| {
        give(
            need!(out),
            pick("shader", [shaders::WGSL, shaders::GLSL_330, shaders::GLSL_ES_100], language)?,
        )
    })
}
