//! What a frame needs to know of an asset's meshes. It outlives their vertices.

use super::Fingerprint;
use crate::clip::CurveId;
use crate::mesh::{Mesh, visibility_curve};
use crate::sort;

#[derive(Clone, Debug)]
pub(crate) struct MeshTable {
    pub fingerprint: Fingerprint,
    /// One for each mesh.
    pub visible_at_rest: Vec<bool>,
    /// Each mesh's visibility curve and index, in order of curve.
    curves: Vec<(CurveId, usize)>,
}

impl MeshTable {
    pub fn new(fingerprint: Fingerprint, meshes: &[Mesh]) -> Self {
        let ids = meshes.iter().map(|mesh| CurveId::of(&visibility_curve(mesh.name())));
        let mut curves: Vec<_> = ids.zip(0..).collect();
        sort::ascending(&mut curves);
        let visible_at_rest = meshes.iter().map(Mesh::is_visible_at_rest).collect();
        Self { fingerprint, visible_at_rest, curves }
    }

    /// The indices of the meshes that a curve shows and hides.
    pub fn meshes_of(&self, curve: CurveId) -> impl Iterator<Item = usize> {
        let first = self.curves.partition_point(|&(id, _)| id < curve);
        self.curves[first..].iter().take_while(move |&&(id, _)| id == curve).map(|&(_, mesh)| mesh)
    }
}
