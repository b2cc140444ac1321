//! Meshes and morphs.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::mesh::Binding;

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::plain::*;
use crate::status::*;

/// The bones that move one vertex, heaviest first, with weights that sum to 1.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewInfluences4 {
    pub bones: [u16; 4],
    pub weights: [f32; 4],
}

/// The same for eight bones.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewInfluences8 {
    pub bones: [u16; 8],
    pub weights: [f32; 8],
}

/// One draw call's vertices in the bind pose, in glTF's conventions. An attribute that it lacks is null.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewMeshInfo {
    /// It need not be unique.
    pub name: SinewText,
    /// The material's index, or `SINEW_NONE` for white.
    pub material: u32,
    /// Indices in a primitive: 3 for triangles, 2 for lines and 1 for points.
    pub corners: u32,
    /// The length of `indices`.
    pub index_count: usize,
    /// Counter-clockwise from the front.
    pub indices: *const u32,
    /// The number of items in each attribute.
    pub vertex_count: usize,
    /// 3 floats a vertex.
    pub positions: *const f32,
    /// 3 floats a vertex.
    pub normals: *const f32,
    /// 4 floats a vertex, with the bitangent's sign last.
    pub tangents: *const f32,
    /// Two sets, of 2 floats a vertex.
    pub uvs: [*const f32; 2],
    /// 4 floats a vertex.
    pub colors: *const f32,
    /// For a mesh with up to four bones a vertex.
    pub influences4: *const SinewInfluences4,
    /// For a mesh with up to eight.
    pub influences8: *const SinewInfluences8,
    /// The one bone that moves a rigid mesh, or else `SINEW_NONE`.
    pub bone: u32,
    /// The number of morph targets.
    pub targets: u32,
    /// Whether it is left out while no clip shows it, as a lower level of detail is. A frame tells what to draw.
    pub is_hidden_at_rest: bool,
    /// Zero. It keeps later fields out of the padding.
    pub reserved: [u8; 7],
    /// The joint of the node that it was on in its file, or `SINEW_NONE`.
    pub joint: u32,
    /// Zero. It keeps later fields out of the padding.
    pub reserved2: u32,
}

/// What one morph adds to some of a mesh's vertices at a weight of 1.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewTargetInfo {
    /// The morph's name.
    pub name: SinewText,
    /// The morph's index among a frame's weights.
    pub morph: u32,
    /// The number of items in each list.
    pub count: usize,
    /// The vertices that it moves.
    pub vertices: *const u32,
    /// 3 floats an item.
    pub positions: *const f32,
    /// 3 floats an item, or null.
    pub normals: *const f32,
    /// 3 floats an item, or null.
    pub tangents: *const f32,
}

/// One of an asset's morphs.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewMorphInfo {
    /// A clip drives it by a curve of this name.
    pub name: SinewText,
    /// Its weight while no clip sets it.
    pub weight: f32,
    /// Zero. It keeps later fields out of the padding.
    pub reserved: u32,
}

/// Lends a mesh's data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_mesh(
    asset: Option<&SinewAsset>,
    mesh: u32,
    out: *mut SinewMeshInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let mesh = pick("mesh", need!(asset).asset.meshes(), mesh)?;
        let (geometry, binding) = (mesh.geometry(), mesh.binding());
        let info = SinewMeshInfo {
            name: mesh.name().into(),
            material: or_none(mesh.material()),
            corners: geometry.topology.corners() as u32,
            index_count: geometry.indices.len(),
            indices: lend(&geometry.indices),
            vertex_count: geometry.positions.len(),
            positions: lend(&geometry.positions),
            normals: lend(&geometry.normals),
            tangents: lend(&geometry.tangents),
            uvs: geometry.uvs.each_ref().map(|set| lend(set)),
            colors: lend(&geometry.colors),
            influences4: if let Binding::Four(all) = binding {
                lend(all)
            } else {
                std::ptr::null()
            },
            influences8: if let Binding::Eight(all) = binding {
                lend(all)
            } else {
                std::ptr::null()
            },
            bone: if let Binding::Rigid(bone) = binding { (*bone).into() } else { SINEW_NONE },
            targets: mesh.targets().len() as u32,
            is_hidden_at_rest: !mesh.is_visible_at_rest(),
            reserved: [0; 7],
            joint: or_none(mesh.joint().map(sinew::JointId::index)),
            reserved2: 0,
        };
        fill(out, size, info)
    })
}

/// Lends one of a mesh's morph targets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_mesh_target(
    asset: Option<&SinewAsset>,
    mesh: u32,
    target: u32,
    out: *mut SinewTargetInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let asset = &need!(asset).asset;
        let target = pick("target", pick("mesh", asset.meshes(), mesh)?.targets(), target)?;
        let info = SinewTargetInfo {
            name: asset.morphs()[target.morph].name.as_str().into(),
            morph: target.morph as u32,
            count: target.vertices.len(),
            vertices: lend(&target.vertices),
            positions: lend(&target.positions),
            normals: lend(&target.normals),
            tangents: lend(&target.tangents),
        };
        fill(out, size, info)
    })
}

/// The index of the morph of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_find_morph(
    asset: Option<&SinewAsset>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), need!(asset).asset.morph_index(text("name", name)?)?))
}

/// Describes a morph.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_morph(
    asset: Option<&SinewAsset>,
    morph: u32,
    out: *mut SinewMorphInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let morph = pick("morph", need!(asset).asset.morphs(), morph)?;
        fill(
            out,
            size,
            SinewMorphInfo { name: morph.name.as_str().into(), weight: morph.weight, reserved: 0 },
        )
    })
}
