//! How far a mesh reaches, without its vertices.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::Mesh;

/// The lowest and the highest corner of a box.
pub(crate) type Corners = [Vec3; 2];

/// A skinned vertex is a mean of points in its bones' moved boxes, so it lies in any box that holds those.
#[derive(Clone, Debug)]
pub(crate) struct Extent {
    /// Each bone, with the box in the bind pose around the vertices that it moves, for morphs from 0 to 1.
    bones: Vec<(usize, Corners)>,
    /// Each target's morph, with the box around its offsets and the origin.
    targets: Vec<(usize, Corners)>,
}

impl Extent {
    pub fn of(mesh: &Mesh) -> Self {
        let positions = mesh.geometry().positions.iter();
        let mut vertices: Vec<Corners> = positions.map(|&position| [position.into(); 2]).collect();
        let mut targets = Vec::new();
        for target in mesh.targets() {
            let mut offsets = [Vec3::ZERO; 2];
            for (&vertex, &offset) in target.vertices.iter().zip(&target.positions) {
                let reach = union([Vec3::ZERO; 2], [offset.into(); 2]);
                vertices[vertex as usize] = sum(vertices[vertex as usize], reach);
                offsets = union(offsets, reach);
            }
            targets.push((target.morph, offsets));
        }
        let mut bones = Vec::new();
        for (vertex, &corners) in vertices.iter().enumerate() {
            for (bone, _) in mesh.binding().influences(vertex) {
                let bone = usize::from(bone);
                bones.resize(bones.len().max(bone + 1), None);
                let all = bones[bone].get_or_insert(corners);
                *all = union(*all, corners);
            }
        }
        let bones = bones.iter().enumerate().filter_map(|(bone, &corners)| Some((bone, corners?)));
        Self { bones: bones.collect(), targets }
    }

    /// Each bone with its box, for each of the asset's morphs in a range of weights that covers 0 to 1.
    pub fn boxes(&self, weights: &[RangeInclusive<f32>]) -> impl Iterator<Item = (usize, Corners)> {
        let mut beyond = [Vec3::ZERO; 2];
        for &(morph, [min, max]) in &self.targets {
            let below = *weights[morph].start();
            let above = weights[morph].end() - 1.0;
            beyond = sum(beyond, union([max * below, min * below], [min * above, max * above]));
        }
        self.bones.iter().map(move |&(bone, corners)| (bone, sum(corners, beyond)))
    }
}

fn union(a: Corners, b: Corners) -> Corners {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn sum(a: Corners, b: Corners) -> Corners {
    [a[0] + b[0], a[1] + b[1]]
}
