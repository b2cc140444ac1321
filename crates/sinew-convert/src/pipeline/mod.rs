//! From any reader's [`Scene`] to a model and drafts of its clips. Each stage has a file.

mod bind;
mod hierarchy;
mod normals;
mod part;
mod space;
mod takes;
mod tangents;
mod weights;

use std::collections::HashSet;

use rayon::prelude::*;
use sinew::mesh::Morph;
use sinew::{Asset, Skeleton, limits};

use crate::character::Character;
use crate::error::Fault;
use crate::scene::Scene;
use crate::{Options, Progress};
use part::Part;

pub(crate) fn run(
    mut scene: Scene,
    options: &Options,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Character, Fault> {
    hierarchy::put_parents_first(&mut scene)?;
    make_names_unique(&mut scene.morphs);
    let parts = take_parts(&mut scene)?;
    let into_joints = space::convert(&mut scene, options.scale.unwrap_or(1.0))?;
    let skeleton = hierarchy::skeleton(&scene.nodes)?;
    if scene.unit_unknown && options.scale.is_none() {
        scene.warnings.extend(space::hint_at_scale(&skeleton));
    }
    let model = build_model(&mut scene, parts, &into_joints, &skeleton, options, progress)?;
    let clips = takes::to_drafts(&mut scene, &skeleton, options)?;
    Ok(Character { model, clips, warnings: scene.warnings, found: Vec::new() })
}

fn take_parts(scene: &mut Scene) -> Result<Vec<Part>, Fault> {
    let vertices = scene.meshes.iter().map(|mesh| mesh.geometry.positions.len()).sum();
    limits::check("vertices", vertices, limits::VERTICES)?;
    scene.warnings.extend(scene.meshes.iter().filter_map(weights::unusable));
    let meshes = std::mem::take(&mut scene.meshes).into_iter();
    meshes.filter(|mesh| !mesh.geometry.indices.is_empty()).map(Part::new).collect()
}

/// Everything but the clips.
fn build_model(
    scene: &mut Scene,
    mut parts: Vec<Part>,
    into_joints: &[sinew::math::Mat3x4],
    skeleton: &Skeleton,
    options: &Options,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Asset, Fault> {
    let total = parts.len();
    for part in &mut parts {
        weights::limit(part, options.influences.unwrap_or_default(), &mut scene.warnings);
    }
    let mut asset =
        Asset::builder(skeleton).skin(bind::to_one_skin(&mut parts, into_joints, skeleton)?);
    progress(Progress { stage: "meshes", item: "", done: 0, total });
    let materials = &scene.materials;
    let meshes = parts.into_par_iter().map(|mut part| {
        part.weld();
        if options.make_normals {
            normals::complete(&mut part);
        }
        let normal_map = part.material.and_then(|material| materials[material].normal_texture);
        tangents::complete(&mut part, normal_map.map_or(0, |map| map.uv_set));
        part.into_mesh(skeleton)
    });
    for mesh in meshes.collect::<Vec<_>>() {
        asset = asset.mesh(mesh?);
    }
    asset = scene.morphs.iter().cloned().fold(asset, |asset, morph| asset.morph(morph));
    asset = scene.materials.drain(..).fold(asset, |asset, material| asset.material(material));
    Ok(scene.textures.drain(..).fold(asset, |asset, texture| asset.texture(texture)).build()?)
}

fn make_names_unique(morphs: &mut [Morph]) {
    let mut taken: HashSet<_> = HashSet::new();
    for (index, morph) in morphs.iter_mut().enumerate() {
        while !taken.insert(morph.name.clone()) {
            morph.name = format!("{}.{index}", morph.name);
        }
    }
}
