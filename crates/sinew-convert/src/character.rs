//! One file's model and clips, whatever its format.

use std::path::{Path, PathBuf};

use sinew::Asset;
use sinew::glam::{Mat3, Vec3};

use crate::clips::Entry;
use crate::companion::{Companions, read_file};
use crate::error::{Fault, fault};
use crate::format::Format;
use crate::scene::Scene;
use crate::{
    MaxInfluences, Options, Progress, Up, assimp, bbmod, bvh, collada, fbx, gltf, obj, pipeline,
    text,
};

/// In metres, right-handed, with Y up.
pub(crate) struct Character {
    /// Any clips of its own are among `clips` too.
    pub model: Asset,
    pub clips: Vec<Entry>,
    /// Without the file's name.
    pub warnings: Vec<String>,
    /// The files of models and clips that were found beside the one that was named.
    pub found: Vec<PathBuf>,
}

/// What a file is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Model,
    Clips,
    /// Its clips, and its skin, which tells of the rig.
    Rig,
}

/// A chance to change a scene before the pipeline takes it.
pub(crate) type Adjust<'a> = &'a mut dyn FnMut(&mut Scene, Format, Role);

impl Character {
    pub fn read(
        path: &Path,
        role: Role,
        options: &Options,
        adjust: Adjust<'_>,
        progress: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Self, Fault> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        progress(Progress { stage: "reading", item: &name, done: 0, total: 1 });
        let (bytes, companions) = (read_file(path)?, Companions::of(path, options));
        let format = Format::of(path, &bytes)?;
        let mut scene = match format {
            Format::Sinew => return Self::reopen(&bytes, role, options),
            Format::Bbmod | Format::Bbanim => return bbmod::read(path, format, options),
            Format::Recipe => return Err(fault!("a recipe can only stand in place of the model")),
            Format::Fbx => fbx::read(&bytes, &companions)?,
            Format::Gltf => gltf::read(&bytes, &companions)?,
            Format::Collada => collada::read(&text::decode(&bytes)?, &companions)?,
            Format::Bvh => bvh::read(&text::decode(&bytes)?, &companions)?,
            Format::Obj => obj::read(&text::decode(&bytes)?, &companions)?,
            Format::Assimp => assimp::read(path, &companions, options)?,
        };
        scene.lacks_textures = companions.missed_a_texture();
        if let Some(up) = options.up {
            scene.space.axes = match up {
                Up::Z => Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y),
                _ => Mat3::IDENTITY,
            };
        }
        if role == Role::Clips {
            scene.meshes.clear();
        }
        if role != Role::Model {
            scene.unit_unknown = false;
            scene.warnings.retain(|own| !own.contains("texture") && !own.contains("material"));
        }
        adjust(&mut scene, format, role);
        let mut character = pipeline::run(scene, options, progress)?;
        character.warnings.retain(|own| role == Role::Model || !own.starts_with("mesh "));
        Ok(character)
    }

    /// A `.sinew` file is converted already, so only the choice of clips and levels applies to it.
    fn reopen(bytes: &[u8], role: Role, options: &Options) -> Result<Self, Fault> {
        let asset = Asset::from_bytes(bytes)?;
        let reshaped = options.scale.is_some_and(|scale| scale != 1.0)
            || options.up == Some(Up::Z)
            || options.influences == Some(MaxInfluences::Four);
        let reworked = options.tolerance.is_some() || options.trim;
        if role == Role::Model && (reshaped || (reworked && options.clip_files.is_empty())) {
            return Err(fault!(
                "scale, axes, tolerance, influences and trimming cannot change in a .sinew file; \
                 convert its source again"
            ));
        }
        let clips = asset.clips().iter().cloned().map(Entry::Finished).collect();
        Ok(Self { model: asset, clips, warnings: Vec::new(), found: Vec::new() })
    }
}
