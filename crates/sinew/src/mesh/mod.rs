//! What is drawn: meshes, the bones that move their vertices, morph targets and materials.

mod binding;
mod blocks;
mod extent;
mod geometry;
mod material;
mod morph;
mod rebind;

use std::sync::Arc;

pub use binding::{Binding, Influences};
use blocks::Blocks;
pub(crate) use extent::Extent;
pub use geometry::{Geometry, Topology};
pub use material::{Alpha, Filter, Material, Texture, TextureUse, Tiling};
pub use morph::{Morph, MorphTarget};

use crate::error::ensure;
use crate::{Error, JointId, Result};

pub(crate) const VISIBILITY_SUFFIX: &str = ".visible";
/// The least value of its visibility curve at which a mesh is drawn.
pub(crate) const VISIBLE_FROM: f32 = 0.5;

/// The name of the clips' curve that shows and hides the meshes named `mesh`: `Hat.visible` for `Hat`.
/// They are drawn while it is at least 0.5.
#[must_use]
pub fn visibility_curve(mesh: &str) -> String {
    format!("{mesh}{VISIBILITY_SUFFIX}")
}

/// Vertices in the bind pose with one material: one draw call.
///
/// Every mesh is moved by the asset's one palette, whether it bends or not. Clones share their
/// vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    name: String,
    geometry: Arc<Geometry>,
    binding: Arc<Binding>,
    bones_needed: usize,
    joint: Option<JointId>,
    material: Option<usize>,
    visible: bool,
    targets: Vec<MorphTarget>,
    blocks: Blocks,
    rig: RigHash,
}

/// A hash of the joints, bones and morphs of the asset that holds a mesh, if one does.
#[derive(Clone, Copy, Debug, Default)]
struct RigHash(Option<u64>);

impl PartialEq for RigHash {
    /// A mesh is the same in any asset.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Mesh {
    /// A mesh with no material and no morph targets.
    ///
    /// # Errors
    /// The geometry fails [`Geometry::check`], or the binding has the wrong number of vertices or
    /// weights that are negative or do not sum to 1.
    pub fn new(name: impl Into<String>, geometry: Geometry, binding: Binding) -> Result<Self> {
        let name = name.into();
        (geometry.check())
            .and_then(|()| binding.check(geometry.positions.len()))
            .map_err(|cause| Error::Invalid(format!("mesh {name:?}: {cause}")))?;
        let bones_needed = binding.bones_needed();
        Ok(Self {
            name,
            geometry: Arc::new(geometry),
            binding: Arc::new(binding),
            bones_needed,
            joint: None,
            material: None,
            visible: true,
            targets: Vec::new(),
            blocks: Blocks::default(),
            rig: RigHash::default(),
        })
    }

    /// Sets the material, by its index in the asset.
    #[must_use]
    pub fn with_material(self, material: usize) -> Self {
        Self { material: Some(material), ..self }
    }

    /// Records the joint that holds the mesh in the hierarchy. Only the binding moves the mesh.
    #[must_use]
    pub fn with_joint(self, joint: JointId) -> Self {
        Self { joint: Some(joint), ..self }
    }

    /// Sets whether it is drawn while no clip has its [visibility curve](visibility_curve).
    #[must_use]
    pub fn with_visible_at_rest(self, visible: bool) -> Self {
        Self { visible, ..self }
    }

    /// Adds a morph target.
    ///
    /// # Errors
    /// The target names a vertex that the mesh lacks, or its lists differ in length or are not finite.
    pub fn with_target(mut self, target: MorphTarget) -> Result<Self> {
        ensure!(
            target.fits(self.geometry.positions.len()),
            "mesh {:?}: the target of morph {} needs one finite offset for each vertex that it \
             lists, and may list only the mesh's vertices",
            self.name,
            target.morph
        );
        self.targets.push(target);
        Ok(self)
    }

    /// The name, which need not be unique.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The vertices and indices.
    #[must_use]
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// The bones that move the vertices.
    #[must_use]
    pub fn binding(&self) -> &Binding {
        &self.binding
    }

    /// The joint that holds the mesh in the hierarchy, if one was recorded.
    #[must_use]
    pub fn joint(&self) -> Option<JointId> {
        self.joint
    }

    /// The material's index in the asset. Without one, draw the mesh white.
    #[must_use]
    pub fn material(&self) -> Option<usize> {
        self.material
    }

    /// Whether it is drawn while no clip has its [visibility curve](visibility_curve). True unless
    /// it was set.
    #[must_use]
    pub fn is_visible_at_rest(&self) -> bool {
        self.visible
    }

    /// The morph targets.
    #[must_use]
    pub fn targets(&self) -> &[MorphTarget] {
        &self.targets
    }

    pub(crate) fn rig(&self) -> Option<u64> {
        self.rig.0
    }

    pub(crate) fn set_rig(&mut self, rig: u64) {
        self.rig = RigHash(Some(rig));
    }

    /// How long a palette must be to move this mesh.
    pub(crate) fn bones_needed(&self) -> usize {
        self.bones_needed
    }
}
