//! A mesh's vertices as the skinning kernel takes them.

use std::sync::OnceLock;

use super::Mesh;
use crate::kernel::vertex_blocks::{Attributes, Weights};

/// Made on first use, since most meshes are skinned only on the GPU.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks(OnceLock<Box<(Weights, Attributes)>>);

impl PartialEq for Blocks {
    /// They follow from the rest of the mesh.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Mesh {
    pub(crate) fn blocks(&self) -> &(Weights, Attributes) {
        self.blocks.0.get_or_init(|| {
            let (own, mut attributes) = (&self.geometry, Attributes::default());
            attributes.fill(&own.positions, &own.normals, &own.tangents);
            let weights =
                Weights::new(own.positions.len(), |vertex| self.binding.influences(vertex));
            Box::new((weights, attributes))
        })
    }
}
