//! From any reader's [`Scene`] to a model in metres, with Y up. Each step has a file.

mod bind;
mod hierarchy;
mod normals;
mod parts;
mod rig;
mod skinned_mesh;
mod space;
mod tangents;
mod textures;
mod unit;
mod visibility;
mod weights;

use std::collections::HashSet;

pub(crate) use bind::transform;
pub(crate) use hierarchy::{joint_of, put_parents_first};
pub(crate) use parts::{extending, merge, on_skeleton};
use rayon::prelude::*;
use sinew::mesh::Mesh;
use sinew::{Asset, Skeleton, limits};
use skinned_mesh::SkinnedMesh;
pub(crate) use textures::keep_used;

use crate::error::Fault;
use crate::options::Options;
use crate::scene::Scene;

/// Everything but the clips. The scene's takes stay, in the model's space.
pub(crate) fn build(scene: &mut Scene, options: &Options) -> Result<Asset, Fault> {
    put_parents_first(scene)?;
    let mut taken = HashSet::new();
    for (index, morph) in scene.morphs.iter_mut().enumerate() {
        morph.name = unique(&morph.name, index, &mut taken);
    }
    visibility::resolve(scene)?;
    let scale = options.scale.map_or_else(|| unit::guess(scene), Ok)?;
    let mut parts = take_parts(scene, options)?;
    let into_joints = space::convert(scene, scale)?;
    rig::convert(&mut scene.rig, &into_joints, scale);
    let skeleton = hierarchy::skeleton(&scene.nodes)?;
    let skin = bind::to_one_skin(&mut parts, &into_joints, &skeleton)?;
    let meshes = finish_parts(parts, scene, &skeleton, options)?;
    if scene.has_bump_maps {
        textures::convert_height_maps(scene);
    }
    textures::merge_opacity_maps(scene);
    let textures = keep_used(&mut scene.materials, std::mem::take(&mut scene.textures));
    let model =
        Asset::builder(&skeleton).skin(skin).set_meshes(meshes).rig(std::mem::take(&mut scene.rig));
    let model = scene.morphs.iter().cloned().fold(model, |model, morph| model.morph(morph));
    Ok(model.set_materials(std::mem::take(&mut scene.materials), textures).build()?)
}

fn take_parts(scene: &mut Scene, options: &Options) -> Result<Vec<SkinnedMesh>, Fault> {
    let vertices = scene.meshes.iter().map(|mesh| mesh.geometry.positions.len()).sum();
    limits::check("vertices", vertices, limits::VERTICES)?;
    scene.warnings.extend(scene.meshes.iter().filter_map(weights::unusable));
    let meshes = scene.meshes.drain(..).filter(|mesh| !mesh.geometry.indices.is_empty());
    let mut parts = meshes.map(SkinnedMesh::new).collect::<Result<Vec<_>, _>>()?;
    let influences = options.influences.unwrap_or_default();
    scene.warnings.extend(parts.iter_mut().filter_map(|part| part.limit_weights(influences)));
    Ok(parts)
}

fn finish_parts(
    parts: Vec<SkinnedMesh>,
    scene: &Scene,
    skeleton: &Skeleton,
    options: &Options,
) -> Result<Vec<Mesh>, Fault> {
    let meshes = parts.into_par_iter().map(|mut part| {
        part.weld();
        if !options.skips_normals {
            normals::complete(&mut part);
        }
        let normal_map = part.material.and_then(|index| scene.materials[index].normal_texture);
        tangents::complete(&mut part, normal_map.map_or(0, |map| map.uv_set));
        part.into_mesh(skeleton)
    });
    meshes.collect::<Vec<_>>().into_iter().collect()
}

/// The name, with `.number` after it if it is taken.
fn unique(name: &str, number: usize, taken: &mut HashSet<String>) -> String {
    let mut name = name.to_owned();
    while !taken.insert(name.clone()) {
        name = format!("{name}.{number}");
    }
    name
}
