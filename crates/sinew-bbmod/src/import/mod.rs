//! From BBMOD's files to the runtime's types.

mod clip;
mod mesh;
mod rig;
mod upright;

use sinew::clip::ClipBuilder;
use sinew::mesh::Material;
use sinew::{Asset, Clip, Error, Result};

use crate::Up;
use crate::axes::Axes;
use crate::document::{ClipFile, ModelFile};
use rig::Rig;

/// What a `.bbmod` file does not say about itself.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Import {
    up: Option<Up>,
    scale: f32,
    tolerance: f32,
}

impl Default for Import {
    fn default() -> Self {
        Self { up: None, scale: 1.0, tolerance: ClipBuilder::TOLERANCE }
    }
}

impl Import {
    /// Sets the axis that points up. By default it is Y, unless the bones are those of a figure that
    /// stands along Z, or the root shows that the converter's `-zup` was on.
    pub fn up(self, up: Up) -> Self {
        Self { up: Some(up), ..self }
    }

    /// Sets the metres in one of the file's units. 1 by default.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets the clips' [tolerance](ClipBuilder::tolerance).
    pub fn tolerance(self, metres: f32) -> Self {
        Self { tolerance: metres, ..self }
    }
}

/// A loaded `.bbmod`, which remembers how its nodes were numbered, so that it can load clips.
///
/// ```no_run
/// use sinew_bbmod::document::{ClipFile, ModelFile};
/// use sinew_bbmod::{Import, Model};
///
/// # let (model_bytes, clip_bytes) = ([0], [0]);
/// let model = Model::new(&ModelFile::from_bytes(&model_bytes)?, Import::default())?;
/// let walk = model.clip("Walk", &ClipFile::from_bytes(&clip_bytes)?)?;
/// let mut player = sinew::Player::new(model.asset());
/// player.play(&walk, sinew::Play::looping())?;
/// # Ok::<(), sinew::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    asset: Asset,
    rig: Rig,
    tolerance: f32,
    /// The diagonal of the largest mesh, or else of the skeleton.
    size: f32,
    /// Whether a clip gets the level that it is stored at.
    keeps_levels: bool,
}

impl Model {
    /// Brings a model to right-handed axes with Y up.
    ///
    /// # Errors
    /// An index is out of range or used twice, a number is not finite, or the scale is not above 0.
    pub fn new(file: &ModelFile, how: Import) -> Result<Self> {
        let Import { up, scale, tolerance } = how;
        if !(scale > 0.0 && scale.is_finite()) {
            return Err(Error::Invalid(format!("the scale is {scale}, but must be above 0")));
        }
        let up = match up {
            Some(up) => up,
            None => upright::guess(&Rig::new(file, Axes::SAME)?),
        };
        let rig = Rig::new(file, Axes::left_handed(up, scale))?;
        let (skin, meshes) = mesh::read_all(file, &rig)?;
        let size = meshes.iter().map(mesh::diagonal).fold(rig.skeleton.size(), f32::max);
        let materials = file.materials.iter().map(|name| Material::new(name.to_string()));
        let asset = Asset::builder(&rig.skeleton).skin(skin);
        let asset = meshes.into_iter().fold(asset, |asset, mesh| asset.mesh(mesh));
        let asset = materials.fold(asset, |asset, material| asset.material(material)).build()?;
        Ok(Self { asset, rig, tolerance, size, keeps_levels: true })
    }

    /// The model as BBMOD's player poses it: in the file's own axes, and with no meshes. It has a bone for each of the file's
    /// indices, so a palette of dual quaternions is BBMOD's pose array. All its clips are at level 0.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn for_pose_array(file: &ModelFile) -> Result<Self> {
        let rig = Rig::new(file, Axes::SAME)?;
        let asset = Asset::builder(&rig.skeleton).skin(rig.skin_by_index()?).build()?;
        // No mesh tells how far from a joint its vertices or props are.
        let (tolerance, size) = (ClipBuilder::TOLERANCE / 4.0, rig.skeleton.size());
        Ok(Self { asset, rig, tolerance, size, keeps_levels: false })
    }

    /// The skeleton, the meshes, and white materials with the file's names. It has no clips.
    #[must_use]
    pub fn asset(&self) -> &Asset {
        &self.asset
    }

    /// A clip for this model, at the level that it is stored at. Level 2 has dual-quaternion palettes.
    ///
    /// # Errors
    /// It has other numbers of nodes or bones than the model, no frames, or a number that is not finite.
    pub fn clip(&self, name: &str, file: &ClipFile) -> Result<Clip> {
        clip::read(name, file, self)
    }
}
