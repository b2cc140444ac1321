//! A character and all that belongs to it.

mod builder;
mod fingerprint;
mod humanoid;
mod matching;
mod mesh_table;
mod mirror;
mod parts;
mod prunings;
mod retargeting;
mod secondary;
mod small_joints;
mod socket;

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, OnceLock, Weak};

pub use builder::AssetBuilder;
pub use fingerprint::Fingerprint;
pub(crate) use mesh_table::MeshTable;
pub(crate) use prunings::{Mover, Prunings};
pub(crate) use secondary::Secondary;
pub use socket::Socket;

use crate::clip::retargetings::Retargetings;
use crate::clip::{CurveId, Level};
use crate::file::{self, Contents};
use crate::machine::Machine;
use crate::mesh::{Extent, Material, Mesh, Morph, Texture};
use crate::pose::{Mask, Mirror};
use crate::rig::{Rig, standard_skeleton};
use crate::skin::{Skin, Skinning};
use crate::{Clip, Result, Skeleton, names, sort};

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
    mesh_table: Arc<MeshTable>,
    /// Those of its meshes, or of those that it has dropped.
    extents: Arc<[Extent]>,
    has_dropped_meshes: bool,
    prunings: Arc<Prunings>,
    /// Worked out when a clip is first played mirrored.
    mirror: OnceLock<Result<Mirror, String>>,
    /// Worked out for the first clip of a library.
    retargeting: OnceLock<Arc<Retargetings>>,
    secondary: Option<Arc<Secondary>>,
}

/// What is known of meshes without their vertices, which [`Asset::without_meshes`] keeps.
#[derive(Clone, Debug)]
struct MeshSummary {
    table: Arc<MeshTable>,
    extents: Arc<[Extent]>,
}

/// An asset that may have been dropped.
#[derive(Clone, Debug)]
pub(crate) struct WeakAsset(Weak<Shared>);

impl WeakAsset {
    pub fn is_dropped(&self) -> bool {
        self.0.strong_count() == 0
    }

    /// As [`Asset::address`]. No other asset gets it while this lasts.
    pub fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }
}

impl Asset {
    /// Starts an asset that has only this skeleton.
    pub fn builder(skeleton: &Skeleton) -> AssetBuilder {
        AssetBuilder::new(Contents::new(skeleton))
    }

    /// Starts an asset that has all that this one has, to add to it. Meshes and textures are copied.
    pub fn to_builder(&self) -> AssetBuilder {
        AssetBuilder::new(self.0.contents.clone()).with_dropped(self.0.has_dropped_meshes.then(
            || MeshSummary { table: self.mesh_table().clone(), extents: self.0.extents.clone() },
        ))
    }

    /// This asset with the clips of a pack, from `sinew convert --pack`, after its own. One of a name
    /// that is taken replaces the older. Meshes and textures are copied; to only play a pack's clips,
    /// give them to a player as they are.
    ///
    /// A library, from `sinew convert --library`, is a pack that fits any humanoid: its clips are
    /// [retargeted](Self::retarget) as they play.
    ///
    /// # Errors
    /// The pack was made for another skeleton, or it is a library and this is no humanoid.
    pub fn with_pack(&self, pack: &Self) -> Result<Self> {
        let added = if pack.skeleton() == standard_skeleton() && self.skeleton() != pack.skeleton()
        {
            pack.clips().iter().map(|clip| self.retarget_with(clip, None)).collect::<Result<_>>()?
        } else {
            self.skeleton().check_same(pack.skeleton(), || "the pack".into())?;
            pack.clips().to_vec()
        };
        let names: HashSet<_> = pack.clips().iter().map(Clip::name).collect();
        let own = self.clips().iter().filter(|clip| !names.contains(clip.name()));
        self.to_builder().set_clips(own.cloned().chain(added)).build()
    }

    /// This asset with a [copy at `level`](Clip::with_added_level) in each level-0 clip, for players of a low
    /// detail. Make players and controllers from this one. Meshes and textures are copied.
    ///
    /// # Errors
    /// A clip would take over 2 GiB at level 2.
    pub fn with_added_level(&self, level: Level, skinning: Skinning) -> Result<Self> {
        let clips = self.clips().iter().map(|clip| match clip.level() {
            Level::ParentSpace => clip.with_added_level(level, self.skin(), skinning),
            _ => Ok(clip.clone()),
        });
        self.to_builder().set_clips(clips.collect::<Result<Vec<_>>>()?).build()
    }

    /// This asset without its meshes and textures, once they are on the GPU. Their memory is freed when
    /// the last clone of the whole asset is dropped, so make players from this one.
    ///
    /// Its frames still tell which of those meshes to draw, and its [bounds](crate::crowd::Bounds::of) still hold them.
    #[must_use]
    pub fn without_meshes(&self) -> Self {
        let Contents { skin, morphs, clips, masks, machines, databases, rig, .. } =
            &self.0.contents;
        let contents = Contents {
            skin: skin.clone(),
            morphs: morphs.clone(),
            clips: clips.clone(),
            masks: masks.clone(),
            machines: machines.clone(),
            databases: databases.clone(),
            rig: rig.clone(),
            ..Contents::new(self.skeleton())
        };
        Self(Arc::new(Shared {
            contents,
            morph_curves: self.0.morph_curves.clone(),
            mesh_table: self.mesh_table().clone(),
            extents: self.0.extents.clone(),
            has_dropped_meshes: true,
            prunings: self.0.prunings.clone(),
            mirror: OnceLock::new(),
            retargeting: self.0.retargeting.clone(),
            secondary: self.0.secondary.clone(),
        }))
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
        AssetBuilder::new(file::read(bytes)?).build()
    }

    /// Writes a `.sinew` file. If that fails, a file that was there stays whole.
    ///
    /// # Errors
    /// The file cannot be written, or the asset is too large for one.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let bytes = self.to_bytes().map_err(|cause| cause.about(path))?;
        let written = file::StagedFile::new(path, &bytes).and_then(file::StagedFile::commit);
        written.map_err(|cause| crate::Error::Io(cause).about(path))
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

    /// Which way it faces, which joint is which, and its springs, constraints, expressions and gaze.
    #[must_use]
    pub fn rig(&self) -> &Rig {
        &self.0.contents.rig
    }

    /// Tells which other assets' poses fit this one.
    #[must_use]
    #[inline]
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.mesh_table.fingerprint
    }

    /// The meshes, also the hidden ones. A [frame](crate::Frame::visible_meshes) tells which to draw.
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
        let all = sort::distinct(curves.map(|curve| curve.name()));
        Ok(CurveId::of(all[names::find("curve", name, all.iter().copied())?]))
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

    /// The same for its clones, and for no other asset.
    #[inline]
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn downgrade(&self) -> WeakAsset {
        WeakAsset(Arc::downgrade(&self.0))
    }

    #[inline]
    pub(crate) fn prunings(&self) -> &Arc<Prunings> {
        &self.0.prunings
    }

    #[inline]
    pub(crate) fn mesh_table(&self) -> &Arc<MeshTable> {
        &self.0.mesh_table
    }

    /// One for each mesh of the table.
    pub(crate) fn mesh_extents(&self) -> &[Extent] {
        &self.0.extents
    }

    /// `None` unless it has springs, constraints, expressions or a gaze.
    #[inline]
    pub(crate) fn secondary(&self) -> Option<&Arc<Secondary>> {
        self.0.secondary.as_ref()
    }

    pub(crate) fn morph_curves(&self) -> &[CurveId] {
        &self.0.morph_curves
    }
}
