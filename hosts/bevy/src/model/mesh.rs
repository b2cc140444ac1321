//! Sinew's meshes as Bevy's.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use sinew::mesh::{Influences, Material, MorphTarget, Topology};

/// The mesh, and the bones that its joint indices stand for. It has only those that it uses, since Bevy keeps
/// matrices for each mesh.
pub(super) fn to_bevy(source: &sinew::mesh::Mesh, material: Option<&Material>) -> (Mesh, Vec<u16>) {
    let geometry = source.geometry();
    let topology = match geometry.topology {
        Topology::Lines => PrimitiveTopology::LineList,
        Topology::Points => PrimitiveTopology::PointList,
        _ => PrimitiveTopology::TriangleList,
    };
    let mut mesh = Mesh::new(topology, RenderAssetUsages::RENDER_WORLD);
    mesh.insert_indices(Indices::U32(geometry.indices.clone()));
    mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, geometry.positions.clone());
    insert_if_any(&mut mesh, Mesh::ATTRIBUTE_NORMAL, &geometry.normals);
    // With tangents but no normal map, Bevy lights a back face as if it were the front.
    if material.is_none_or(|material| !material.double_sided || material.normal_texture.is_some()) {
        insert_if_any(&mut mesh, Mesh::ATTRIBUTE_TANGENT, &geometry.tangents);
    }
    insert_if_any(&mut mesh, Mesh::ATTRIBUTE_UV_0, &geometry.uvs[0]);
    insert_if_any(&mut mesh, Mesh::ATTRIBUTE_UV_1, &geometry.uvs[1]);
    insert_if_any(&mut mesh, Mesh::ATTRIBUTE_COLOR, &geometry.colors);
    if !source.targets().is_empty() {
        let offsets =
            source.targets().iter().flat_map(|target| offsets(target, geometry.positions.len()));
        mesh.set_morph_targets(offsets.collect());
    }
    let bones = insert_influences(&mut mesh, source);
    (mesh, bones)
}

fn insert_if_any<T: Clone>(mesh: &mut Mesh, attribute: MeshVertexAttribute, values: &[T])
where
    Vec<T>: Into<VertexAttributeValues>,
{
    if !values.is_empty() {
        mesh.insert_attribute(attribute, values.to_vec());
    }
}

/// Bevy takes four bones for each vertex.
fn insert_influences(mesh: &mut Mesh, source: &sinew::mesh::Mesh) -> Vec<u16> {
    let strongest = (0..source.geometry().positions.len()).map(|vertex| {
        Influences::<4>::strongest(source.binding().influences(vertex))
            .expect("a vertex's weights sum to 1")
    });
    let influences: Vec<_> = strongest.collect();
    let weighted =
        influences.iter().flat_map(|vertex| vertex.bones.into_iter().zip(vertex.weights));
    let mut bones: Vec<u16> =
        weighted.filter(|&(_, weight)| weight > 0.0).map(|(bone, _)| bone).collect();
    bones.sort_unstable();
    bones.dedup();
    bones.shrink_to_fit();
    let renumber = |bone| bones.binary_search(&bone).unwrap_or(0) as u16;
    let indices = influences.iter().map(|vertex| vertex.bones.map(renumber)).collect();
    let weights: Vec<_> = influences.iter().map(|vertex| vertex.weights).collect();
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(indices));
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights);
    bones
}

/// Bevy wants one for every vertex.
fn offsets(target: &MorphTarget, vertices: usize) -> Vec<MorphAttributes> {
    let mut all = vec![MorphAttributes::default(); vertices];
    for (index, &vertex) in target.vertices.iter().enumerate() {
        let offset = |list: &[[f32; 3]]| list.get(index).copied().map_or(Vec3::ZERO, Vec3::from);
        let sum = &mut all[vertex as usize];
        sum.position += offset(&target.positions);
        sum.normal += offset(&target.normals);
        sum.tangent += offset(&target.tangents);
    }
    all
}
