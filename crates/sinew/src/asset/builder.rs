//! Putting an asset together, and checking that its parts fit.

use std::collections::HashSet;
use std::sync::Arc;

use super::{
    Asset, Fingerprint, MeshSummary, MeshTable, Prunings, Secondary, Shared, small_joints,
};
use crate::clip::CurveId;
use crate::error::ensure;
use crate::file::Contents;
use crate::machine::{Machine, Mode, Plays};
use crate::matching::Database;
use crate::mesh::{Extent, Material, Mesh, Morph, Texture};
use crate::pose::Mask;
use crate::rig::Rig;
use crate::skin::Skin;
use crate::{Clip, Error, Result, Skeleton, limits, names};

/// Collects the parts of an [`Asset`]. Materials, textures and morphs get indices in the order added.
#[derive(Clone, Debug)]
#[must_use]
pub struct AssetBuilder {
    skeleton: Skeleton,
    contents: Contents,
    dropped: Option<MeshSummary>,
}

impl AssetBuilder {
    pub(super) fn new(contents: Contents) -> Self {
        Self { skeleton: contents.skin.skeleton().clone(), contents, dropped: None }
    }

    pub(super) fn with_dropped(self, dropped: Option<MeshSummary>) -> Self {
        Self { dropped, ..self }
    }

    /// Sets the bones. By default there are none.
    pub fn skin(mut self, skin: Skin) -> Self {
        self.contents.skin = skin;
        self
    }

    /// Sets the rig.
    pub fn rig(mut self, rig: Rig) -> Self {
        self.contents.rig = rig;
        self
    }

    /// Adds a mesh.
    pub fn mesh(mut self, mesh: Mesh) -> Self {
        self.contents.meshes.push(mesh);
        self
    }

    /// Sets the meshes, in place of those so far.
    pub fn set_meshes(mut self, meshes: impl IntoIterator<Item = Mesh>) -> Self {
        self.contents.meshes = meshes.into_iter().collect();
        self.dropped = None;
        self
    }

    /// Adds a material.
    pub fn material(mut self, material: Material) -> Self {
        self.contents.materials.push(material);
        self
    }

    /// Sets the materials and the textures that they use, in place of those so far.
    pub fn set_materials(mut self, materials: Vec<Material>, textures: Vec<Texture>) -> Self {
        self.contents.materials = materials;
        self.contents.textures = textures;
        self
    }

    /// Adds a texture.
    pub fn texture(mut self, texture: Texture) -> Self {
        self.contents.textures.push(texture);
        self
    }

    /// Adds a morph.
    pub fn morph(mut self, morph: Morph) -> Self {
        self.contents.morphs.push(morph);
        self
    }

    /// Adds a clip.
    pub fn clip(mut self, clip: Clip) -> Self {
        self.contents.clips.push(clip);
        self
    }

    /// Sets the clips, in place of those so far.
    pub fn set_clips(mut self, clips: impl IntoIterator<Item = Clip>) -> Self {
        self.contents.clips = clips.into_iter().collect();
        self
    }

    /// Stores a mask under a name, in place of any that has it.
    pub fn mask(mut self, name: impl Into<String>, mask: Mask) -> Self {
        let name = name.into();
        self.contents.masks.retain(|(other, _)| *other != name);
        self.contents.masks.push((name, mask));
        self
    }

    /// Adds a controller's definition.
    pub fn machine(mut self, machine: Machine) -> Self {
        self.contents.machines.push(machine);
        self
    }

    /// Sets the controllers' definitions, in place of those so far.
    pub fn set_machines(mut self, machines: impl IntoIterator<Item = Machine>) -> Self {
        self.contents.machines = machines.into_iter().collect();
        self
    }

    /// Adds a matching database, in place of any of its name. Its takes are the clips of the same names.
    pub fn database(mut self, database: Database) -> Self {
        self.contents.databases.retain(|other| other.name() != database.name());
        self.contents.databases.push(database);
        self
    }

    /// Sets the matching databases, in place of those so far.
    pub fn set_databases(mut self, databases: impl IntoIterator<Item = Database>) -> Self {
        self.contents.databases.clear();
        databases.into_iter().fold(self, Self::database)
    }

    /// Checks that the parts fit together, so that nothing need be checked while playing.
    ///
    /// # Errors
    /// A part is for another skeleton, or refers to a joint, bone, material, texture, morph or clip
    /// that is missing.
    pub fn build(self) -> Result<Asset> {
        let Self { skeleton, mut contents, dropped } = self;
        skeleton.check_same(contents.skin.skeleton(), || "the skin".into())?;
        contents.clips.iter().try_for_each(|clip| clip.check_skin(&contents.skin))?;
        limits::check(
            "clips times joints",
            contents.clips.len().saturating_mul(skeleton.len()),
            limits::CLIP_JOINTS,
        )?;
        let vertices = contents.meshes.iter().map(|mesh| mesh.geometry().positions.len()).sum();
        limits::check("vertices", vertices, limits::VERTICES)?;
        contents.meshes.iter().try_for_each(|mesh| check_mesh(mesh, &contents))?;
        contents
            .materials
            .iter()
            .try_for_each(|material| material.check(contents.textures.len()))?;
        contents.masks.iter().try_for_each(|(_, mask)| mask.planes_for(&skeleton).map(drop))?;
        for database in &mut contents.databases {
            *database = database
                .bound_to(&contents.clips)
                .map_err(|cause| cause.within("matching database", database.name()))?;
        }
        for machine in &contents.machines {
            check_machine(machine, &contents)
                .map_err(|cause| cause.within("controller", machine.name()))?;
        }
        contents.rig.check(&skeleton, contents.morphs.len())?;
        let mut seen = HashSet::new();
        for Morph { name, weight } in &contents.morphs {
            ensure!(seen.insert(name), "two morphs are named {name:?}");
            ensure!(weight.is_finite(), "the weight of morph {name:?} is not finite");
        }
        let morph_curves = contents.morphs.iter().map(|morph| CurveId::of(&morph.name)).collect();
        let fingerprint = Fingerprint::new(&contents.skin, &contents.morphs, &contents.meshes);
        contents.meshes.iter_mut().for_each(|mesh| fingerprint.claim(mesh));
        let dropped = dropped.filter(|dropped| {
            contents.meshes.is_empty() && dropped.table.fingerprint.poses_like(fingerprint)
        });
        let has_dropped_meshes = dropped.is_some();
        let MeshSummary { table: mesh_table, extents } = dropped.unwrap_or_else(|| MeshSummary {
            table: Arc::new(MeshTable::new(fingerprint, &contents.meshes)),
            extents: contents.meshes.iter().map(Extent::of).collect(),
        });
        let is_small = small_joints::find(&contents, &extents);
        let prunings = Arc::new(Prunings::new(&contents, &is_small));
        let secondary = Secondary::of(&contents.rig, &skeleton).map(Arc::new);
        let asset = Asset(Arc::new(Shared {
            contents,
            morph_curves,
            mesh_table,
            extents,
            has_dropped_meshes,
            prunings,
            mirror: Default::default(),
            retargeting: Default::default(),
            secondary,
        }));
        for database in asset.databases().iter().filter(|database| database.is_mirrored()) {
            asset.mirror().map_err(|cause| cause.within("matching database", database.name()))?;
        }
        Ok(asset)
    }
}

fn check_mesh(mesh: &Mesh, contents: &Contents) -> Result<()> {
    mesh.joint().map_or(Ok(()), |joint| contents.skin.skeleton().check_joint(joint))?;
    let uses = [
        ("bone", mesh.bones_needed().checked_sub(1), contents.skin.len()),
        ("material", mesh.material(), contents.materials.len()),
        ("morph", mesh.targets().iter().map(|target| target.morph).max(), contents.morphs.len()),
    ];
    for (kind, index, count) in uses {
        if let Some(index) = index.filter(|&index| index >= count) {
            let name = mesh.name();
            return Err(Error::Invalid(format!(
                "mesh {name:?} uses {kind} {index}, but the asset has {count} {kind}s"
            )));
        }
    }
    Ok(())
}

fn check_machine(machine: &Machine, contents: &Contents) -> Result<()> {
    for layer in &machine.definition().layers {
        let reference = if let Mode::Additive(Some((clip, _))) = &layer.mode {
            Some(clip.as_str())
        } else {
            None
        };
        for clip in layer.states.iter().flat_map(|state| state.plays.clips()).chain(reference) {
            names::find("clip", clip, contents.clips.iter().map(Clip::name))?;
        }
        for state in &layer.states {
            if let Plays::Matching(name) = &state.plays {
                names::find(
                    "matching database",
                    name,
                    contents.databases.iter().map(Database::name),
                )?;
            }
        }
        let is_stored = |name: &str| contents.masks.iter().any(|(own, _)| own == name);
        let mut joints = layer.mask.iter().filter(|part| !is_stored(&part.joint));
        joints.try_for_each(|part| contents.skin.skeleton().joint(&part.joint).map(drop))?;
    }
    Ok(())
}
