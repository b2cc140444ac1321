//! The glTF 2.0 reader, for `.gltf`, `.glb`, `.vrm` and `.vrma`.

mod accessor;
mod animation;
mod container;
mod draco;
mod hierarchy;
mod instancing;
mod material;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod primitive;
mod schema;
mod source;
mod vrm;
mod winding;

use sinew_machine::settings::Decoded;

use crate::error::{Fault, fault};
use crate::read::side_files::SideFiles;
use crate::scene::Scene;
use crate::warning::{Cause, Item, Warning};
use schema::Document;
use source::Source;

/// The extensions that are read.
const SUPPORTED: [&str; 19] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
    "VRM",
    "VRMC_node_constraint",
    "VRMC_springBone",
    "VRMC_springBone_extended_collider",
    "VRMC_vrm",
    "VRMC_vrm_animation",
];

/// How the names start of extensions that change neither shape nor motion, so that a file which
/// requires one can still be converted.
const COSMETIC: [&str; 5] =
    ["EXT_lights_", "EXT_texture_", "KHR_lights_", "KHR_materials_", "KHR_xmp"];

/// Assimp's extensions only restate its core, so none is worth a warning, and clips that it spoils do
/// not take the model with them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exporter {
    Assimp,
    Other,
}

pub(crate) fn read(bytes: &[u8], side_files: &SideFiles) -> Result<Scene, Fault> {
    read_from(Exporter::Other, bytes, side_files)
}

pub(super) fn read_from(
    exporter: Exporter,
    bytes: &[u8],
    side_files: &SideFiles,
) -> Result<Scene, Fault> {
    let (json, chunk) = container::chunks(bytes)?;
    super::text::read(json, |Decoded { text, .. }| {
        let mut scene = Scene::default();
        let mut document = container::parse(text)?;
        if exporter == Exporter::Assimp {
            document.extensions_used.clear();
            document.materials.iter_mut().for_each(|it| it.extensions.specular_glossiness = None);
        }
        check_extensions(&document, &mut scene.warnings)?;
        hierarchy::hold_loose_meshes(&mut document);
        let source = Source::new(&document, chunk, bytes.len(), side_files);
        let places = hierarchy::read(&document, &mut scene)?;
        let uv_plans = material::read(&source, &mut scene)?;
        let morphs = mesh::read(&source, &places, &uv_plans, &mut scene)?;
        match animation::read(&source, &places, &morphs, &mut scene.warnings) {
            Ok(takes) => scene.takes = takes,
            Err(fault) if exporter == Exporter::Assimp => {
                let loss = format!("its clips are dropped, as Assimp wrote them wrongly: {fault}");
                scene.warnings.push(Cause::Assimp(loss).into());
            }
            Err(fault) => return Err(fault),
        }
        vrm::read(&document, &places, &morphs, &mut scene);
        Ok(scene)
    })
}

fn check_extensions(document: &Document, warnings: &mut Vec<Warning>) -> Result<(), Fault> {
    let unsupported = |name: &&String| !SUPPORTED.contains(&name.as_str());
    let mut required = document.extensions_required.iter().filter(unsupported);
    if let Some(name) = required.find(|name| !COSMETIC.iter().any(|kind| name.starts_with(kind))) {
        return Err(fault!(
            "it requires the glTF extension {name:?}, which is not supported; export it without"
        ));
    }
    let used = document.extensions_used.iter().chain(&document.extensions_required);
    for name in used.filter(unsupported) {
        let is_of_materials = name.contains("_materials_") || name.contains("_texture_");
        let loss = Cause::Unsupported(format!("the glTF extension {name:?} is left out"));
        warnings.push(loss.about(if is_of_materials { Item::Material } else { Item::File }, ""));
    }
    Ok(())
}
