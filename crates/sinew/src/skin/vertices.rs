use glam::Vec3;

use super::Palette;
use crate::Result;
use crate::error::ensure;
use crate::kernel::skinning::{self, Streams};
use crate::mesh::{Binding, Mesh};

/// A mesh's vertices in model space, skinned on the CPU: for picking, baking and software drawing.
///
/// Keep one and use it again: it allocates only when it meets a larger mesh.
#[derive(Clone, Debug, Default)]
pub struct Vertices {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    tangents: Vec<[f32; 4]>,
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
        self.positions.clone_from(&geometry.positions);
        self.normals.clone_from(&geometry.normals);
        self.tangents.clone_from(&geometry.tangents);
        self.morph(mesh, morph_weights);
        match mesh.binding() {
            Binding::Rigid(bone) => self.apply(palette, |_| ([*bone], [1.0])),
            Binding::Four(all) => self.apply(palette, |i| (all[i].bones, all[i].weights)),
            Binding::Eight(all) => self.apply(palette, |i| (all[i].bones, all[i].weights)),
        }
        Ok(())
    }

    /// One for each of the mesh's vertices.
    #[must_use]
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Of unit length. Empty if the mesh has none.
    #[must_use]
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals
    }

    /// Of unit length, with the bitangent's sign last. Empty if the mesh has none.
    #[must_use]
    pub fn tangents(&self) -> &[[f32; 4]] {
        &self.tangents
    }

    fn morph(&mut self, mesh: &Mesh, weights: &[f32]) {
        let mut turned = false;
        for target in mesh.targets() {
            let weight = weights.get(target.morph).copied().unwrap_or(0.0);
            if weight != 0.0 {
                add(&mut self.positions, &target.vertices, &target.positions, weight);
                add(&mut self.normals, &target.vertices, &target.normals, weight);
                add(&mut self.tangents, &target.vertices, &target.tangents, weight);
                turned |= !(target.normals.is_empty() && target.tangents.is_empty());
            }
        }
        if turned {
            let normals = self.normals.iter_mut().map(|normal| &mut normal[..]);
            for direction in
                normals.chain(self.tangents.iter_mut().map(|tangent| &mut tangent[..3]))
            {
                Vec3::from_slice(direction).normalize_or(Vec3::Y).write_to_slice(direction);
            }
        }
    }

    fn apply<const N: usize>(
        &mut self,
        palette: Palette<'_>,
        influences: impl Fn(usize) -> ([u16; N], [f32; N]) + Copy,
    ) {
        let Self { positions, normals, tangents } = self;
        let mut streams = Streams { positions, normals, tangents };
        if let Palette::Matrices(matrices) | Palette::DualQuats { stretch: Some(matrices), .. } =
            palette
        {
            skinning::linear(matrices, influences, &mut streams);
        }
        if let Palette::DualQuats { rigid, .. } = palette {
            skinning::dual_quat(rigid, influences, &mut streams);
        }
    }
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
