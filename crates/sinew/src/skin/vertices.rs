use glam::Vec3;

use super::Palette;
use crate::Result;
use crate::error::ensure;
use crate::kernel::BLOCK;
use crate::kernel::skinning::{self, Streams};
use crate::kernel::vertex_blocks::Attributes;
use crate::mesh::{Mesh, MorphTarget};

/// A mesh's vertices in model space, skinned on the CPU: for picking, baking and software drawing.
///
/// Keep one and use it again: it allocates only for a mesh that it has not met. A mesh that has been
/// skinned keeps a second copy of its vertices, laid out for speed.
#[derive(Clone, Debug, Default)]
pub struct Vertices {
    positions: Stream<3>,
    normals: Stream<3>,
    tangents: Stream<4>,
    morphed: Attributes,
}

/// One attribute, with room after it for the kernel to write whole registers.
#[derive(Clone, Debug, Default)]
struct Stream<const N: usize> {
    room: Vec<[f32; N]>,
    len: usize,
}

impl<const N: usize> Stream<N> {
    fn resize(&mut self, len: usize) {
        let room = len.next_multiple_of(BLOCK);
        self.room.resize(room.max(self.room.len()), [0.0; N]);
        self.len = len;
    }

    fn get(&self) -> &[[f32; N]] {
        &self.room[..self.len]
    }

    fn get_mut(&mut self) -> &mut [[f32; N]] {
        &mut self.room[..self.len]
    }
}

impl Vertices {
    /// Morphs `mesh` by `morph_weights`, which has one weight for each of the asset's morphs or is
    /// empty, and then moves it by `palette`.
    ///
    /// # Errors
    /// The mesh needs more bones than the palette has.
    pub fn skin(&mut self, mesh: &Mesh, palette: Palette<'_>, morph_weights: &[f32]) -> Result<()> {
        let stretch = match palette {
            Palette::DualQuats { stretch: Some(stretch), .. } => stretch.len(),
            _ => usize::MAX,
        };
        let (needed, bones) = (mesh.bones_needed(), palette.len().min(stretch));
        ensure!(
            needed <= bones,
            "mesh {:?} needs {needed} bones, but the palette has {bones}",
            mesh.name()
        );
        let geometry = mesh.geometry();
        self.positions.resize(geometry.positions.len());
        self.normals.resize(geometry.normals.len());
        self.tangents.resize(geometry.tangents.len());
        let (weights, at_rest) = mesh.blocks();
        let from = if shown(mesh, morph_weights).next().is_none() {
            // So that the first frame with a morph allocates nothing.
            if !mesh.targets().is_empty() {
                self.morphed.reserve_like(at_rest);
            }
            at_rest
        } else {
            self.morph(mesh, morph_weights);
            &self.morphed
        };
        let (matrices, rigid) = match palette {
            Palette::Matrices(matrices) => (Some(matrices), None),
            Palette::DualQuats { rigid, stretch } => (stretch, Some(rigid)),
        };
        let (positions, normals, tangents) =
            (&mut self.positions.room, &mut self.normals.room, &mut self.tangents.room);
        skinning::skin(matrices, rigid, (weights, from), Streams { positions, normals, tangents });
        Ok(())
    }

    /// One for each of the mesh's vertices.
    #[must_use]
    pub fn positions(&self) -> &[[f32; 3]] {
        self.positions.get()
    }

    /// Of unit length. Empty if the mesh has none.
    #[must_use]
    pub fn normals(&self) -> &[[f32; 3]] {
        self.normals.get()
    }

    /// Of unit length, with the bitangent's sign last. Empty if the mesh has none.
    #[must_use]
    pub fn tangents(&self) -> &[[f32; 4]] {
        self.tangents.get()
    }

    /// Fills `morphed`, using the output's memory on the way.
    fn morph(&mut self, mesh: &Mesh, weights: &[f32]) {
        let (positions, normals, tangents) =
            (self.positions.get_mut(), self.normals.get_mut(), self.tangents.get_mut());
        positions.copy_from_slice(&mesh.geometry().positions);
        normals.copy_from_slice(&mesh.geometry().normals);
        tangents.copy_from_slice(&mesh.geometry().tangents);
        let mut turned = false;
        for (target, weight) in shown(mesh, weights) {
            add(positions, &target.vertices, &target.positions, weight);
            add(normals, &target.vertices, &target.normals, weight);
            add(tangents, &target.vertices, &target.tangents, weight);
            turned |= !(target.normals.is_empty() && target.tangents.is_empty());
        }
        if turned {
            let normals = normals.iter_mut().map(|normal| &mut normal[..]);
            for direction in normals.chain(tangents.iter_mut().map(|tangent| &mut tangent[..3])) {
                Vec3::from_slice(direction).normalize_or(Vec3::Y).write_to_slice(direction);
            }
        }
        self.morphed.fill(positions, normals, tangents);
    }
}

/// The mesh's targets whose weight is not 0, with that weight.
fn shown<'a>(mesh: &'a Mesh, weights: &'a [f32]) -> impl Iterator<Item = (&'a MorphTarget, f32)> {
    let weighted = mesh.targets().iter().filter_map(|own| Some((own, *weights.get(own.morph)?)));
    weighted.filter(|&(_, weight)| weight != 0.0)
}

fn add<const N: usize>(
    values: &mut [[f32; N]],
    vertices: &[u32],
    offsets: &[[f32; 3]],
    weight: f32,
) {
    for (&vertex, offset) in vertices.iter().zip(offsets) {
        for (value, offset) in values.get_mut(vertex as usize).into_iter().flatten().zip(offset) {
            *value += offset * weight;
        }
    }
}
