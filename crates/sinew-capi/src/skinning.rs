//! Skinning on the CPU, and the shaders that do it on the GPU.

use std::mem::MaybeUninit;

use sinew::math::{DualQuat, Mat3x4};
use sinew::skin::{Palette, Vertices, shaders};

use crate::arguments::*;
use crate::asset::SinewAsset;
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

unsafe fn borrow<'a>(own: &SinewPalette) -> Result<Palette<'a>> {
    let matrices = || list("matrices", own.matrices.cast::<Mat3x4>(), own.count);
    if own.dual_quats.is_null() {
        return matrices().map(Palette::Matrices);
    }
    let stretch = (!own.matrices.is_null()).then(matrices).transpose()?;
    Ok(Palette::DualQuats {
        rigid: list("dual_quats", own.dual_quats.cast::<DualQuat>(), own.count)?,
        stretch,
    })
}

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

/// Morphs and skins a mesh by a frame's or a crowd's palette, and lends the result. `morph_weights` may be null.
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
        let (own, mesh) =
            (&mut need!(vertices).0, pick("mesh", need!(asset).asset.meshes(), mesh)?);
        let weights =
            morph_weights.map_or(Ok(&[][..]), |all| list("morph_weights", all.data, all.count))?;
        check_room(out, size)?;
        // It fails only for a palette that is too short.
        own.skin(mesh, borrow(need!(palette))?, weights)
            .map_err(|cause| Failure(SINEW_ERROR_SHORT_BUFFER, cause.to_string()))?;
        let (positions, normals, tangents) =
            (lend(own.positions()), lend(own.normals()), lend(own.tangents()));
        fill(
            out,
            size,
            SinewSkinned { vertex_count: own.positions().len(), positions, normals, tangents },
        )
    })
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
