//! Other formats: an installed `assimp` program turns them into glTF, which is then read.

mod log;
mod program;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::gltf::{self, Exporter};
use super::side_files::SideFiles;
use crate::error::{Fault, fault};
use crate::files::{extension, stem};
use crate::options::Options;
use crate::scene::{Scene, Unit};
use crate::warning::Cause;

const TIME_LIMIT: Duration = Duration::from_secs(120);
/// Formats whose animation Assimp skips without a word.
const LOSE_MOTION: [&str; 4] = ["iqm", "md2", "md3", "mdc"];
/// How the names end of the files that Assimp looks for beside a model.
const COMPANIONS: [&str; 2] = [".md5anim", "_default.skin"];

/// The material of the mesh that Assimp invents to show a skeleton that has none.
const STAND_IN_MATERIAL: &str = "SkeletonMaterial";
/// The texture that Assimp names where a file has none.
const STAND_IN_TEXTURE: &str = "$texture_dummy";

/// Assimp gets a copy in an empty folder, so that it finds nothing else to open.
pub(crate) fn read(
    bytes: &[u8],
    side_files: &SideFiles,
    options: &Options,
) -> Result<Scene, Fault> {
    let program = options.assimp.as_deref().ok_or_else(|| {
        fault!("this format is read by another program, Assimp; add --assimp to run that on it")
    })?;
    let no_room = |error| fault!("Assimp needs a temporary folder, which failed: {error}");
    let folder = tempfile::tempdir().map_err(no_room)?;
    let copy = folder.path().join(name_of_copy(side_files.model));
    for ending in COMPANIONS {
        let Ok(bytes) = side_files.read(&(side_files.stem() + ending)) else { continue };
        fs::write(folder.path().join(stem(&copy) + ending), bytes).map_err(no_room)?;
    }
    fs::write(&copy, bytes).map_err(no_room)?;
    let glb = folder.path().join("model.glb");
    let log =
        program::export(program, &copy, &glb, options.assimp_time_limit.unwrap_or(TIME_LIMIT))?;
    let mut scene =
        gltf::read_from(Exporter::Assimp, &fs::read(&glb).map_err(no_room)?, side_files)
            .map_err(|fault| fault!("the glTF that Assimp made of it is unusable: {fault}"))?;
    if scene.meshes.iter().any(|mesh| mesh.skin.is_some()) {
        scene.unit = Unit::Arbitrary;
    }
    scene.has_bump_maps = true;
    remove_stand_ins(&mut scene);
    tint_emission(&mut scene);
    let mut messages = log.warnings();
    if scene.takes.is_empty() && LOSE_MOTION.contains(&&*extension(&copy)) {
        messages.push("Assimp reads one pose of this format, so any motion is dropped".into());
    }
    scene.warnings.extend(messages.into_iter().map(|message| Cause::Assimp(message).into()));
    Ok(scene)
}

/// On Windows, a program with a plain C `main` gets only the letters of the system's code page.
fn name_of_copy(model: &Path) -> OsString {
    let name = model.file_name().unwrap_or_default();
    if cfg!(windows) && !name.is_ascii() {
        name.to_string_lossy().replace(|letter: char| !letter.is_ascii(), "_").into()
    } else {
        name.into()
    }
}

fn remove_stand_ins(scene: &mut Scene) {
    if matches!(&scene.materials[..], [only] if only.name == STAND_IN_MATERIAL) {
        scene.meshes.clear();
        scene.materials.clear();
    }
    scene.warnings.retain(|warning| !warning.name.starts_with(STAND_IN_TEXTURE));
}

/// These formats are made for fixed-function lighting, where the texture multiplies emission too.
fn tint_emission(scene: &mut Scene) {
    for material in scene.materials.iter_mut().filter(|material| material.emissive != [0.0; 3]) {
        material.emissive_texture = material.emissive_texture.or(material.base_color_texture);
    }
}
