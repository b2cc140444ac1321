//! The colours and textures that `.bbmat` files give a model's materials.

use std::path::Path;

use serde_json::Value;
use sinew::Asset;
use sinew::mesh::{Alpha, Filter, Material, Texture, TextureUse};

use crate::companion::Companions;
use crate::error::{Fault, fault};
use crate::{Options, text};

/// Looks where BBMOD's resource manager does. A material without a file stays white.
pub(super) fn dress(
    model: &Asset,
    path: &Path,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Asset, Fault> {
    let (companions, stem) =
        (Companions::of(path, options), path.file_stem().unwrap_or_default().display());
    let (mut materials, mut textures) = (model.materials().to_vec(), Vec::new());
    for material in &mut materials {
        let name = material.name.replace(['<', '>', ':', '"', '/', '\\', '|', '?', '*'], "_");
        let files = [format!("{stem}_{name}.bbmat"), format!("{name}.bbmat")];
        let found =
            files.iter().find_map(|file| Some((file, companions.of_kind(file, &["bbmat"]).ok()?)));
        if let Some((file, bytes)) = found {
            let read = apply(&bytes, material, &mut textures, &companions);
            warnings.extend(read.err().map(|fault| format!("{file}: {fault}")));
        }
    }
    let mut asset = Asset::builder(model.skeleton()).skin(model.skin().clone());
    asset = model.meshes().iter().cloned().fold(asset, |asset, mesh| asset.mesh(mesh));
    asset = materials.into_iter().fold(asset, |asset, material| asset.material(material));
    Ok(textures.into_iter().fold(asset, |asset, texture| asset.texture(texture)).build()?)
}

fn apply(
    bytes: &[u8],
    material: &mut Material,
    textures: &mut Vec<Texture>,
    companions: &Companions,
) -> Result<(), Fault> {
    let keys: Value = serde_json::from_str(&text::decode(bytes)?)
        .map_err(|error| fault!("is not JSON, so the material stays white: {error}"))?;
    let share =
        |value: &Value, whole: f64| value.as_f64().map(|n| (n / whole).clamp(0.0, 1.0) as f32);
    let parts = [("Red", 255.0), ("Green", 255.0), ("Blue", 255.0), ("Alpha", 1.0)];
    material.base_color =
        parts.map(|(key, whole)| share(&keys["BaseOpacityMultiplier"][key], whole).unwrap_or(1.0));
    material.double_sided = keys["Culling"] == "cull_noculling" || keys["Culling"] == 0;
    material.alpha = match share(&keys["AlphaTest"], 1.0) {
        _ if keys["AlphaBlend"] == true => Alpha::Blend,
        cutoff => cutoff.map_or(Alpha::Opaque, Alpha::Mask),
    };
    let slot = &keys["__Textures"]["BaseOpacity"];
    if let Some(reference) = slot.as_str().or(slot["Path"].as_str()) {
        let texture = companions.texture(reference)?;
        let known = textures.iter().position(|other| *other == texture);
        let mut used = TextureUse::new(known.unwrap_or(textures.len()));
        used.filter = if keys["Filtering"] == false { Filter::Nearest } else { Filter::Linear };
        textures.extend(known.is_none().then_some(texture));
        material.base_color_texture = Some(used);
    }
    Ok(())
}
