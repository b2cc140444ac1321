//! Other formats: an installed `assimp` program turns them into glTF, which is then read.

mod log;
mod program;

use std::path::Path;

use crate::companion::{Companions, read_file};
use crate::error::{Fault, fault};
use crate::format::extension;
use crate::scene::Scene;
use crate::{Options, gltf};

/// In lower case. Left out are Assimp's extensions that mostly mean other things (`xml`, `raw`,
/// `prj`), and scenes that load models from any path (`irr`, `lws`, `mot`).
pub(crate) const EXTENSIONS: &[&str] = &[
    "3d",
    "3ds",
    "3mf",
    "ac",
    "ac3d",
    "acc",
    "amf",
    "ase",
    "ask",
    "assbin",
    "b3d",
    "blend",
    "bsp",
    "cob",
    "csm",
    "dxf",
    "enff",
    "hmp",
    "ifc",
    "ifczip",
    "iqm",
    "irrmesh",
    "lwo",
    "lxo",
    "md2",
    "md3",
    "md5anim",
    "md5camera",
    "md5mesh",
    "mdc",
    "mdl",
    "mesh",
    "ms3d",
    "ndo",
    "nff",
    "off",
    "ogex",
    "pk3",
    "ply",
    "pmx",
    "q3o",
    "q3s",
    "scn",
    "sib",
    "smd",
    "step",
    "stl",
    "stp",
    "ter",
    "uc",
    "vta",
    "x",
    "x3d",
    "x3db",
    "xgl",
    "zae",
    "zgl",
];

/// Formats whose animation Assimp skips without a word.
const LOSE_MOTION: [&str; 4] = ["iqm", "md2", "md3", "mdc"];

/// The material of the mesh that Assimp invents to show a skeleton that has none.
const STAND_IN_MATERIAL: &str = "SkeletonMaterial";
/// The texture that Assimp names where a file has none.
const STAND_IN_TEXTURE: &str = "$texture_dummy";

pub(crate) fn read(
    path: &Path,
    companions: &Companions,
    options: &Options,
) -> Result<Scene, Fault> {
    let folder = tempfile::tempdir().map_err(|error| {
        fault!("Assimp needs a temporary folder, which cannot be made: {error}")
    })?;
    let glb = folder.path().join("model.glb");
    let log = program::export(path, &glb, options)?;
    let mut scene = read_file(&glb)
        .and_then(|bytes| gltf::read_from_assimp(&bytes, companions))
        .map_err(|fault| fault!("the glTF that Assimp made of it is unusable: {fault}"))?;
    scene.unit_unknown = scene.meshes.iter().any(|mesh| mesh.skin.is_some());
    remove_stand_ins(&mut scene);
    tint_emission(&mut scene);
    if scene.takes.is_empty() && LOSE_MOTION.contains(&&*extension(path)) {
        scene.warnings.push("Assimp reads one pose of this format; any motion is dropped".into());
    }
    scene.warnings.extend(log.warnings());
    Ok(scene)
}

fn remove_stand_ins(scene: &mut Scene) {
    if matches!(&scene.materials[..], [only] if only.name == STAND_IN_MATERIAL) {
        scene.meshes.clear();
        scene.materials.clear();
    }
    scene.warnings.retain(|warning| !warning.contains(STAND_IN_TEXTURE));
}

/// These formats are made for fixed-function lighting, where the texture multiplies emission too.
fn tint_emission(scene: &mut Scene) {
    for material in scene.materials.iter_mut().filter(|material| material.emissive != [0.0; 3]) {
        material.emissive_texture = material.emissive_texture.or(material.base_color_texture);
    }
}
