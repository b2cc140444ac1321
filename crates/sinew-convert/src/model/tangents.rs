//! MikkTSpace tangents, which is what normal maps are baked with.

use std::ops::RangeInclusive;

use sinew::glam::Vec3;
use sinew::mesh::{Geometry, Topology};

use super::skinned_mesh::SkinnedMesh;

/// MikkTSpace takes about 600 bytes for each vertex that it is given at once.
const SLAB_VERTICES: usize = 1 << 16;

/// Gives tangents to triangles with texture coordinates, unless the source's are all sound.
pub(super) fn complete(part: &mut SkinnedMesh, uv_set: u8) {
    let geometry = &mut part.geometry;
    let sound = geometry.tangents.iter().all(|tangent| Vec3::from_slice(tangent).is_normalized());
    if sound && !geometry.tangents.is_empty() {
        return;
    }
    geometry.tangents.clear();
    part.targets.iter_mut().for_each(|target| target.tangents.clear());
    let uvs = geometry
        .uvs
        .get(usize::from(uv_set))
        .filter(|set| !set.is_empty())
        .unwrap_or(&geometry.uvs[0]);
    if uvs.is_empty() || geometry.normals.is_empty() || geometry.topology != Topology::Triangles {
        return;
    }
    let corners = corner_tangents(geometry, uvs, SLAB_VERTICES);
    part.geometry.tangents = part.split(&corners);
}

/// A corner's tangent depends only on the triangles that meet at its position. So a large mesh is
/// done in slabs of positions, each with the triangles that touch it, to the same result.
fn corner_tangents(geometry: &Geometry, uvs: &[[f32; 2]], slab_size: usize) -> Vec<[f32; 4]> {
    let any = |&index: &u32| {
        Vec3::from(geometry.normals[index as usize]).any_orthonormal_vector().extend(1.0).into()
    };
    let mut tangents: Vec<[f32; 4]> = geometry.indices.iter().map(any).collect();
    let mut places: Vec<Place> = geometry.positions.iter().map(place).collect();
    places.sort_unstable();
    for slab in places.chunks(slab_size) {
        let slab = slab[0]..=slab[slab.len() - 1];
        let is_in = |&index: &u32| slab.contains(&place(&geometry.positions[index as usize]));
        let touching = geometry.indices.chunks(3).enumerate();
        let touching = touching.filter(|(_, triangle)| triangle.iter().any(is_in));
        let triangles = touching.map(|(triangle, _)| triangle).collect();
        let mut surface = Surface { geometry, uvs, slab, triangles, tangents: &mut tangents };
        // Where it fails or finds no direction, a corner keeps the arbitrary tangent that it has.
        let _ = bevy_mikktspace::generate_tangents(&mut surface);
    }
    tangents
}

/// A position that can be sorted.
type Place = [u32; 3];

fn place(position: &[f32; 3]) -> Place {
    position.map(|coordinate| (coordinate + 0.0).to_bits()) // The sum makes -0 into 0.
}

struct Surface<'a> {
    geometry: &'a Geometry,
    uvs: &'a [[f32; 2]],
    slab: RangeInclusive<Place>,
    triangles: Vec<usize>,
    /// One for each corner of the whole mesh.
    tangents: &'a mut [[f32; 4]],
}

impl Surface<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.indices[self.triangles[face] * 3 + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Surface<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.positions[self.vertex(face, corner)]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.normals[self.vertex(face, corner)]
    }

    /// The bitangent points up the image, where our v falls.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.uvs[self.vertex(face, corner)];
        [u, 1.0 - v]
    }

    fn set_tangent(
        &mut self,
        space: Option<bevy_mikktspace::TangentSpace>,
        face: usize,
        corner: usize,
    ) {
        let tangent = space.map(|space| space.tangent_encoded());
        if let Some(tangent) = tangent.filter(|tangent| Vec3::from_slice(tangent).is_normalized())
            && self.slab.contains(&place(&self.position(face, corner)))
        {
            self.tangents[self.triangles[face] * 3 + corner] = tangent;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slabs_give_the_tangents_of_the_whole_mesh() {
        // Hills of quads that share positions but no vertices, with the texture mirrored halfway.
        let quad = |at: u8| [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, z)| (at % 8 + x, at / 8 + z));
        let grid = (0..64).flat_map(quad).map(|(x, z)| (f32::from(x) - 4.0, f32::from(z)));
        let uvs: Vec<_> =
            grid.clone().map(|(x, z)| [x.abs() + 0.1 * z * z, z + 0.1 * x * x]).collect();
        let mut geometry = Geometry::default();
        geometry.positions = grid.map(|(x, z)| [x, 0.1 * x * z, z]).collect();
        geometry.normals = vec![[0.0, 1.0, 0.0]; 256];
        geometry.indices =
            (0..64).flat_map(|at| [0, 2, 1, 0, 3, 2].map(|to| at * 4 + to)).collect();
        let whole = corner_tangents(&geometry, &uvs, usize::MAX);
        assert_eq!(corner_tangents(&geometry, &uvs, 7), whole);
    }
}
