//! The glTF 2.0 reader, for `.gltf`, `.glb`, `.vrm` and `.vrma`.

mod accessor;
mod animation;
mod container;
mod draco;
mod hierarchy;
mod material;
mod mesh;
mod meshopt;
mod primitive;
mod schema;
mod source;
mod winding;

pub(crate) use source::decode_data;

use crate::companion::Companions;
use crate::error::{Fault, fault};
use crate::scene::Scene;
use schema::Document;
use source::Source;

/// The extensions that are read.
const SUPPORTED: [&str; 11] = [
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
];

/// How the names start of extensions that change neither shape nor motion, so that a file which
/// requires one can still be converted.
const COSMETIC: [&str; 5] =
    ["EXT_lights_", "EXT_texture_", "KHR_lights_", "KHR_materials_", "KHR_xmp"];

pub(crate) fn read(bytes: &[u8], companions: &Companions) -> Result<Scene, Fault> {
    read_edited(bytes, companions, |_| {})
}

/// As [`read`], for a file that Assimp wrote. Its extensions only restate its core, so none is worth
/// a warning, and clips that it spoils do not take the model with them.
pub(crate) fn read_from_assimp(bytes: &[u8], companions: &Companions) -> Result<Scene, Fault> {
    read_edited(bytes, companions, remove_extensions).or_else(|fault| {
        let mut scene = read_edited(bytes, companions, |document| {
            remove_extensions(document);
            document.animations.clear();
        })?;
        scene
            .warnings
            .push(format!("its clips are dropped, as Assimp wrote them wrongly: {fault}"));
        Ok(scene)
    })
}

fn remove_extensions(document: &mut Document) {
    document.extensions_used.clear();
    for material in &mut document.materials {
        material.extensions.specular_glossiness = None;
    }
}

fn read_edited(
    bytes: &[u8],
    companions: &Companions,
    edit: fn(&mut Document),
) -> Result<Scene, Fault> {
    let mut scene = Scene::default();
    let (mut document, chunk) = container::open(bytes, &mut scene.warnings)?;
    edit(&mut document);
    check_extensions(&document, &mut scene.warnings)?;
    hierarchy::hold_loose_meshes(&mut document);
    let source = Source::new(&document, chunk, bytes.len(), companions);
    let places = hierarchy::read(&document, &mut scene)?;
    let uv_plans = material::read(&source, &mut scene)?;
    let morphs = mesh::read(&source, &places, &uv_plans, &mut scene)?;
    animation::read(&source, &places, &morphs, &mut scene)?;
    let mut seen = std::collections::HashSet::new();
    scene.warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(scene)
}

fn check_extensions(document: &Document, warnings: &mut Vec<String>) -> Result<(), Fault> {
    let unsupported = |name: &&String| !SUPPORTED.contains(&name.as_str());
    let mut required = document.extensions_required.iter().filter(unsupported);
    if let Some(name) = required.find(|name| !COSMETIC.iter().any(|kind| name.starts_with(kind))) {
        return Err(fault!(
            "it requires the glTF extension {name:?}, which is not supported; export it without"
        ));
    }
    let used = document.extensions_used.iter().chain(&document.extensions_required);
    warnings.extend(
        used.filter(unsupported).map(|name| format!("the glTF extension {name:?} is left out")),
    );
    Ok(())
}

/// How a message refers to an item: by name, or else by index.
fn label(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {name:?}") }
}
