//! Normals from smoothing groups, for the faces that have none.

use std::cell::OnceCell;
use std::collections::HashMap;

use sinew::glam::DVec3;
use sinew::mesh::{Geometry, Topology};

use super::model::Element;
use crate::fbx::vector;

pub(super) struct Normals<'a> {
    mesh: &'a ufbx::Mesh,
    /// One for each of the mesh's faces.
    elements: &'a [Element],
    /// For each of the mesh's corners, once some face needs them.
    made: OnceCell<Vec<[f32; 3]>>,
}

impl<'a> Normals<'a> {
    pub fn new(mesh: &'a ufbx::Mesh, elements: &'a [Element]) -> Self {
        Self { mesh, elements, made: OnceCell::new() }
    }

    /// Fills in the missing normals of triangles whose vertices are the mesh's `corners`. Gives
    /// whether all were missing.
    pub fn complete(&self, geometry: &mut Geometry, corners: &[usize]) -> bool {
        if geometry.topology != Topology::Triangles {
            return false;
        }
        geometry.normals.resize(corners.len(), [0.0; 3]);
        let mut all = true;
        for (normal, &corner) in geometry.normals.iter_mut().zip(corners) {
            match *normal == [0.0; 3] {
                true => *normal = self.made.get_or_init(|| self.make())[corner],
                false => all = false,
            }
        }
        all
    }

    /// The faces of one group that share a vertex share a normal there, weighted by their angles.
    fn make(&self) -> Vec<[f32; 3]> {
        let mut sums = HashMap::<_, DVec3>::new();
        for (key, facing, angle) in self.corners().filter(|((_, group), ..)| *group != 0) {
            *sums.entry(key).or_default() += facing * angle;
        }
        let normal =
            |(key, facing, _)| sums.get(&key).map_or(facing, |sum| sum.normalize_or(facing));
        self.corners().map(|corner| normal(corner).as_vec3().to_array()).collect()
    }

    /// For each corner: its vertex and smoothing group, its face's normal, and its angle.
    fn corners(&self) -> impl Iterator<Item = ((u32, u64), DVec3, f64)> {
        let mesh = self.mesh;
        mesh.faces.iter().zip(self.elements).flat_map(move |(&face, element)| {
            let facing = ufbx::get_weighted_face_normal(&mesh.vertex_position, face);
            let facing = vector(facing).normalize_or_zero();
            let (first, count) = (face.index_begin as usize, face.num_indices as usize);
            let position = move |at: usize| vector(mesh.vertex_position[first + at % count]);
            (0..count).map(move |at| {
                let [next, last] = [at + 1, at + count - 1].map(|to| position(to) - position(at));
                let angle = Some(next.angle_between(last)).filter(|angle| angle.is_finite());
                ((mesh.vertex_indices[first + at], element.smoothing), facing, angle.unwrap_or(0.0))
            })
        })
    }
}
