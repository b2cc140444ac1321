//! A character and all that belongs to it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::clip::{CurveId, Level};
use crate::error::ensure;
use crate::file::{self, Contents};
use crate::machine::{Machine, Mode};
use crate::mesh::{Material, Mesh, Morph, Texture};
use crate::pose::Mask;
use crate::skin::{Skin, Skinning};
use crate::{Clip, Error, Result, Skeleton, limits, names};

/// A skeleton with its skin, meshes, materials and clips, any of which may be empty.
///
/// Immutable and shared: cloning is cheap, and any number of players on any threads can use one.
#[derive(Clone, Debug)]
#[doc(alias = "model")]
pub struct Asset(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    contents: Contents,
    /// For each morph, the id of the curve that drives it.
    morph_curves: Vec<CurveId>,
}

impl Asset {
    /// Starts an asset that has only this skeleton.
    pub fn builder(skeleton: &Skeleton) -> AssetBuilder {
        AssetBuilder { skeleton: skeleton.clone(), contents: Contents::new(skeleton) }
    }

    /// Starts an asset that has all that this one has, to add to it. Meshes and textures are copied.
    pub fn to_builder(&self) -> AssetBuilder {
        AssetBuilder { skeleton: self.skeleton().clone(), contents: self.0.contents.clone() }
    }

    /// This asset with the clips of a pack, from `sinew convert --pack`, after its own. One of a name
    /// that is taken replaces the older. Meshes and textures are copied; to only play a pack's clips,
    /// give them to a player as they are.
    ///
    /// # Errors
    /// The pack was made for another skeleton.
    pub fn with_pack(&self, pack: &Self) -> Result<Self> {
        self.skeleton().check_same(pack.skeleton(), || "the pack".into())?;
        let names: HashSet<_> = pack.clips().iter().map(Clip::name).collect();
        let own = self.clips().iter().filter(|clip| !names.contains(clip.name()));
        self.to_builder().clips(own.chain(pack.clips()).cloned()).build()
    }

    /// This asset with a [copy at `level`](Clip::with_level) in each level-0 clip, for players of a low
    /// detail. Make players and controllers from this one. Meshes and textures are copied.
    ///
    /// # Errors
    /// A clip would take over 2 GiB at level 2.
    pub fn with_level(&self, level: Level, skinning: Skinning) -> Result<Self> {
        let clips = self.clips().iter().map(|clip| match clip.level() {
            Level::ParentSpace => clip.with_level(level, self.skin(), skinning),
            _ => Ok(clip.clone()),
        });
        self.to_builder().clips(clips.collect::<Result<Vec<_>>>()?).build()
    }

    /// This asset without its meshes and textures, once they are on the GPU. Their memory is freed when
    /// the last clone of the whole asset is dropped, so make players from this one.
    #[must_use]
    pub fn without_meshes(&self) -> Self {
        let Contents { skin, morphs, clips, masks, machines, .. } = &self.0.contents;
        let contents = Contents {
            skin: skin.clone(),
            morphs: morphs.clone(),
            clips: clips.clone(),
            masks: masks.clone(),
            machines: machines.clone(),
            ..Contents::new(self.skeleton())
        };
        Self(Arc::new(Shared { contents, morph_curves: self.0.morph_curves.clone() }))
    }

    /// Reads a `.sinew` file.
    ///
    /// # Errors
    /// The file cannot be read, or [`from_bytes`](Self::from_bytes) refuses it. The error names the file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        file::load(path)
            .and_then(|bytes| Self::from_bytes(&bytes))
            .map_err(|cause| cause.about(path))
    }

    /// Reads the bytes of a `.sinew` file.
    ///
    /// # Errors
    /// They are of another format or a later version, cut short or damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let contents = file::read(bytes)?;
        AssetBuilder { skeleton: contents.skin.skeleton().clone(), contents }.build()
    }

    /// Writes a `.sinew` file. If that fails, a file that was there stays whole.
    ///
    /// # Errors
    /// The file cannot be written, or the asset is too large for one.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        file::write_atomically(path, &self.to_bytes().map_err(|cause| cause.about(path))?)
    }

    /// The bytes of a `.sinew` file. The same asset always gives the same bytes.
    ///
    /// # Errors
    /// The asset is too large for a file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        file::write(&self.0.contents)
    }

    /// The joints.
    #[must_use]
    #[inline]
    pub fn skeleton(&self) -> &Skeleton {
        self.skin().skeleton()
    }

    /// The bones that move the meshes.
    #[must_use]
    #[inline]
    pub fn skin(&self) -> &Skin {
        &self.0.contents.skin
    }

    /// The meshes.
    #[must_use]
    pub fn meshes(&self) -> &[Mesh] {
        &self.0.contents.meshes
    }

    /// The materials, by the index that [`Mesh::material`] gives.
    #[must_use]
    pub fn materials(&self) -> &[Material] {
        &self.0.contents.materials
    }

    /// The first material of this name.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest.
    pub fn material(&self, name: &str) -> Result<&Material> {
        Ok(&self.materials()[self.material_index(name)?])
    }

    /// The index of the first material of this name.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest.
    pub fn material_index(&self, name: &str) -> Result<usize> {
        names::find(
            "material",
            name,
            self.materials().iter().map(|material| material.name.as_str()),
        )
    }

    /// The textures, by the index that a material gives.
    #[must_use]
    pub fn textures(&self) -> &[Texture] {
        &self.0.contents.textures
    }

    /// The morphs, in the order of a frame's morph weights.
    #[must_use]
    #[inline]
    pub fn morphs(&self) -> &[Morph] {
        &self.0.contents.morphs
    }

    /// The index of a morph. `Smile` also finds `Face|Smile`, if only one morph fits.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest.
    pub fn morph_index(&self, name: &str) -> Result<usize> {
        names::find("morph", name, self.morphs().iter().map(|morph| morph.name.as_str()))
    }

    /// The clips, in the source's order.
    #[must_use]
    pub fn clips(&self) -> &[Clip] {
        &self.0.contents.clips
    }

    /// The first clip of this name. `Walk` also finds `Armature|Walk`, if only one clip fits.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest.
    pub fn clip(&self, name: &str) -> Result<Clip> {
        self.find_clip(name).cloned()
    }

    /// The id of a curve that one of the clips has, for [`Player::curve`](crate::Player::curve).
    ///
    /// # Errors
    /// No clip has it; the message suggests the nearest.
    pub fn curve(&self, name: &str) -> Result<CurveId> {
        let curves = self.clips().iter().flat_map(Clip::curves);
        let all: BTreeMap<_, _> = curves.map(|curve| (curve.name(), curve.id())).collect();
        let index = names::find("curve", name, all.keys().copied())?;
        Ok(all.into_values().collect::<Vec<_>>()[index])
    }

    /// The stored masks, with their names.
    pub fn masks(&self) -> impl ExactSizeIterator<Item = (&str, &Mask)> + Clone {
        self.0.contents.masks.iter().map(|(name, mask)| (name.as_str(), mask))
    }

    /// The stored mask of this name.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest.
    pub fn mask(&self, name: &str) -> Result<Mask> {
        let index = names::find("mask", name, self.masks().map(|(name, _)| name))?;
        Ok(self.0.contents.masks[index].1.clone())
    }

    /// The definitions of the controllers that are stored with the asset.
    #[must_use]
    pub fn machines(&self) -> &[Machine] {
        &self.0.contents.machines
    }

    /// The first stored controller of this name.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest.
    pub fn machine(&self, name: &str) -> Result<&Machine> {
        Ok(&self.machines()
            [names::find("controller", name, self.machines().iter().map(Machine::name))?])
    }

    pub(crate) fn find_clip(&self, name: &str) -> Result<&Clip> {
        Ok(&self.clips()[names::find("clip", name, self.clips().iter().map(Clip::name))?])
    }

    /// Whether the two have the same bones and number of morphs, so that one's poses fit the other.
    #[inline]
    pub(crate) fn poses_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.skeleton() == other.skeleton()
                && self.skin().fingerprint() == other.skin().fingerprint()
                && self.morphs().len() == other.morphs().len())
    }

    pub(crate) fn morph_curves(&self) -> &[CurveId] {
        &self.0.morph_curves
    }
}

/// Collects the parts of an [`Asset`]. Materials, textures and morphs get indices in the order added.
#[derive(Clone, Debug)]
#[must_use]
pub struct AssetBuilder {
    skeleton: Skeleton,
    contents: Contents,
}

impl AssetBuilder {
    /// Sets the bones. By default there are none.
    pub fn skin(mut self, skin: Skin) -> Self {
        self.contents.skin = skin;
        self
    }

    /// Adds a mesh.
    pub fn mesh(mut self, mesh: Mesh) -> Self {
        self.contents.meshes.push(mesh);
        self
    }

    /// Adds a material.
    pub fn material(mut self, material: Material) -> Self {
        self.contents.materials.push(material);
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
    pub fn clips(mut self, clips: impl IntoIterator<Item = Clip>) -> Self {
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
    pub fn machines(mut self, machines: impl IntoIterator<Item = Machine>) -> Self {
        self.contents.machines = machines.into_iter().collect();
        self
    }

    /// Checks that the parts fit together, so that nothing need be checked while playing.
    ///
    /// # Errors
    /// A part is for another skeleton, or refers to a joint, bone, material, texture, morph or clip
    /// that is missing.
    pub fn build(self) -> Result<Asset> {
        let Self { skeleton, contents } = self;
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
        for machine in &contents.machines {
            check_machine(machine, &contents)
                .map_err(|cause| cause.within("controller", machine.name()))?;
        }
        let mut seen = HashSet::new();
        for Morph { name, weight } in &contents.morphs {
            ensure!(seen.insert(name), "two morphs are named {name:?}");
            ensure!(weight.is_finite(), "the weight of morph {name:?} is not finite");
        }
        let morph_curves = contents.morphs.iter().map(|morph| CurveId::of(&morph.name)).collect();
        Ok(Asset(Arc::new(Shared { contents, morph_curves })))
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
        let is_stored = |name: &str| contents.masks.iter().any(|(own, _)| own == name);
        let mut joints = layer.mask.iter().filter(|part| !is_stored(&part.joint));
        joints.try_for_each(|part| contents.skin.skeleton().joint(&part.joint).map(drop))?;
    }
    Ok(())
}
