//! What a crowd knows of one asset.

use std::sync::Arc;

use crate::Asset;
use crate::asset::{Fingerprint, MeshTable, Prunings, Socket, WeakAsset};
use crate::evaluate::Work;
use crate::kernel::crowd::Rig;
use crate::kernel::route::Route;
use crate::math::Mat3x4;
use crate::skin::Skin;

/// So many of each thing that a crowd keeps, or the place of a character's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub bones: usize,
    pub sockets: usize,
    pub morphs: usize,
    pub meshes: usize,
}

impl Counts {
    #[inline]
    pub fn zip(self, other: Self, combine: impl Fn(usize, usize) -> usize) -> Self {
        Self {
            bones: combine(self.bones, other.bones),
            sockets: combine(self.sockets, other.sockets),
            morphs: combine(self.morphs, other.morphs),
            meshes: combine(self.meshes, other.meshes),
        }
    }
}

/// It does not keep the asset, so a game can unload that.
#[derive(Clone, Debug)]
pub(super) struct Kind {
    pub asset: WeakAsset,
    pub skin: Skin,
    pub meshes: Arc<MeshTable>,
    pub prunings: Arc<Prunings>,
    pub counts: Counts,
    /// For each worker to copy.
    pub work: Work,
    /// In the order added, each with its index among all of the crowd's.
    pub sockets: Vec<(usize, Socket)>,
    /// For each pruning, the way through the joints, and the sockets' offsets from where that stops.
    routes: Vec<(Route, Vec<Mat3x4>)>,
}

impl Kind {
    /// `sockets` are all of the crowd's, each with the asset that it is for.
    pub fn new(asset: &Asset, sockets: &[(Fingerprint, Socket)]) -> Self {
        let sockets =
            sockets.iter().enumerate().filter(|(_, (rig, _))| rig.poses_like(asset.fingerprint()));
        let sockets: Vec<_> = sockets.map(|(index, &(_, socket))| (index, socket)).collect();
        let layout = asset.skeleton().layout();
        let prunings = asset.prunings().clone();
        let no_parents = vec![0; layout.parents.len()];
        let routes = prunings.all().iter().enumerate().map(|(index, pruning)| {
            let mut wanted: Vec<_> =
                pruning.products.list.iter().map(|product| product.slot).collect();
            let mut offsets = Vec::new();
            for (_, socket) in &sockets {
                let (slot, offset) = pruning.fold(layout.slot(socket.joint()), socket.offset());
                wanted.push(slot as u16);
                offsets.push(offset);
            }
            let parents =
                if prunings.is_in_model_space(index) { &no_parents } else { &layout.parents };
            (Route::new(parents, &wanted, &layout.rest), offsets)
        });
        Self {
            asset: asset.downgrade(),
            skin: asset.skin().clone(),
            meshes: asset.mesh_table().clone(),
            counts: Counts {
                bones: asset.skin().len(),
                sockets: sockets.len(),
                morphs: asset.morphs().len(),
                meshes: asset.mesh_table().visible_at_rest.len(),
            },
            work: Work::new(asset),
            routes: routes.collect(),
            sockets,
            prunings,
        }
    }

    pub fn routes(&self) -> impl Iterator<Item = &Route> {
        self.routes.iter().map(|(route, _)| route)
    }

    /// For the poses that fit the pruning of this index.
    pub fn rig(&self, pruning: usize) -> Rig<'_> {
        let (route, sockets) = &self.routes[pruning];
        Rig {
            products: &self.prunings.all()[pruning].products,
            pivots: &self.skin.kernel_bones().pivots,
            sockets,
            route,
            in_model_space: self.prunings.is_in_model_space(pruning),
        }
    }
}
