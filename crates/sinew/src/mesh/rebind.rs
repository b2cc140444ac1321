//! Moving a mesh to another asset's bones.

use glam::{Mat3, Vec3};

use super::{Binding, Influences, Mesh, MorphTarget, Topology};
use crate::Result;
use crate::math::Mat3x4;

impl Mesh {
    /// `bones` has, for each of its own, the new index and the matrix to the new bind pose. `morphs` has the new
    /// index of each morph.
    pub(crate) fn rebound(&self, bones: &[(u16, Mat3x4)], morphs: &[usize]) -> Result<Self> {
        let mut geometry = self.geometry().clone();
        let matrices: Vec<_> = (0..geometry.positions.len())
            .map(|vertex| blend(&self.binding, vertex, bones))
            .collect();
        for (position, matrix) in geometry.positions.iter_mut().zip(&matrices) {
            *position = matrix.transform_point(Vec3::from(*position)).into();
        }
        for (normal, matrix) in geometry.normals.iter_mut().zip(&matrices) {
            *normal = (for_normals(matrix) * Vec3::from(*normal)).normalize_or_zero().into();
        }
        let is_mirrored =
            matrices.first().is_some_and(|matrix| matrix.linear().determinant() < 0.0);
        for (tangent, matrix) in geometry.tangents.iter_mut().zip(&matrices) {
            let direction = matrix.transform_vector(Vec3::from_slice(tangent)).normalize_or_zero();
            *tangent = direction.extend(if is_mirrored { -tangent[3] } else { tangent[3] }).into();
        }
        if is_mirrored && geometry.topology == Topology::Triangles {
            geometry.indices.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
        }
        let binding = match self.binding() {
            Binding::Rigid(bone) => Binding::Rigid(bones[usize::from(*bone)].0),
            Binding::Four(all) => Binding::Four(renumbered(all, bones)),
            Binding::Eight(all) => Binding::Eight(renumbered(all, bones)),
        };
        let mesh = Self {
            material: self.material,
            visible: self.visible,
            ..Self::new(&self.name, geometry, binding)?
        };
        let mut targets =
            self.targets.iter().map(|target| moved(target, morphs[target.morph], &matrices));
        targets.try_fold(mesh, Self::with_target)
    }
}

fn blend(binding: &Binding, vertex: usize, bones: &[(u16, Mat3x4)]) -> Mat3x4 {
    let mut rows = [[0.0; 4]; 3];
    for (bone, weight) in binding.influences(vertex) {
        let terms = bones[usize::from(bone)].1.rows;
        for (sum, term) in rows.as_flattened_mut().iter_mut().zip(terms.as_flattened()) {
            *sum += term * weight;
        }
    }
    Mat3x4 { rows }
}

/// It keeps lengths under an even scale.
fn for_normals(matrix: &Mat3x4) -> Mat3 {
    let inverse = matrix.inverse().unwrap_or_default().linear();
    inverse.transpose() * libm::cbrtf(matrix.linear().determinant().abs())
}

fn renumbered<const N: usize>(
    all: &[Influences<N>],
    bones: &[(u16, Mat3x4)],
) -> Vec<Influences<N>> {
    let new = |old: &Influences<N>| Influences {
        bones: old.bones.map(|bone| bones[usize::from(bone)].0),
        ..*old
    };
    all.iter().map(new).collect()
}

fn moved(target: &MorphTarget, morph: usize, matrices: &[Mat3x4]) -> MorphTarget {
    let each = |offsets: &[[f32; 3]], linear: fn(&Mat3x4) -> Mat3| {
        let pairs = offsets.iter().zip(&target.vertices);
        pairs
            .map(|(&offset, &vertex)| {
                (linear(&matrices[vertex as usize]) * Vec3::from(offset)).into()
            })
            .collect()
    };
    MorphTarget {
        morph,
        vertices: target.vertices.clone(),
        positions: each(&target.positions, Mat3x4::linear),
        normals: each(&target.normals, for_normals),
        tangents: each(&target.tangents, for_normals),
    }
}
