//! What an asset holds, as the plain objects of `src/description.ts` and `src/model.ts`.

use sinew::machine::{Definition, Plays};
use sinew::matching::{Database, Tags};
use sinew::mesh::{Alpha, Binding, Filter, Material, Mesh, TextureUse, Tiling, visibility_curve};
use sinew::{Asset, Clip};

use crate::reply::{array, list, object};

#[unsafe(no_mangle)]
extern "C" fn asset_describe(asset: &Asset) {
    let skeleton = asset.skeleton();
    let rig = asset.rig();
    object! {
        joints: list(skeleton.joints().map(|joint| object! {
            name: skeleton.name(joint),
            parent: skeleton.parent(joint).map(|parent| parent.index()),
        })),
        bones: list(asset.skin().bones().map(|bone| bone.joint.index())),
        meshes: list(asset.meshes().iter().map(Mesh::name)),
        animatesVisibility: animates_visibility(asset),
        morphs: list(asset.morphs().iter().map(|morph| &*morph.name)),
        clips: list(asset.clips().iter().map(clip)),
        masks: list(asset.masks().map(|(name, _)| name)),
        controllers: list(asset.machines().iter().map(|machine| controller(machine.definition()))),
        databases: list(asset.databases().iter().map(database)),
        expressions: list(rig.expressions.iter().map(|expression| &*expression.name)),
        springs: rig.springs.len(),
        isHumanoid: rig.humanoid.is_some(),
        forward: rig.forward,
    }
}

fn animates_visibility(asset: &Asset) -> bool {
    let ending = visibility_curve("");
    asset.clips().iter().flat_map(Clip::curves).any(|curve| curve.name().ends_with(&ending))
}

fn clip(clip: &Clip) {
    object! {
        name: clip.name(),
        duration: clip.duration(),
        isLoop: clip.is_loop(),
        hasRootMotion: clip.has_root_motion(),
        markers: list(clip.markers().iter().map(|marker| object! { name: marker.name(), time: marker.time() })),
    }
}

fn controller(definition: &Definition) {
    let states = || definition.layers.iter().flat_map(|layer| &layer.states);
    // The values at which a float's blend spaces and conditions have something happen.
    let landmarks = |float: usize| {
        let spaces = states().filter_map(|state| match &state.plays {
            Plays::Space(space) => Some(space),
            _ => None,
        });
        let mut values = Vec::new();
        for space in spaces {
            let axes = [Some(space.x), space.y].map(|id| id.is_some_and(|id| id.index() == float));
            for axis in (0..2).filter(|&axis| axes[axis]) {
                values.extend(space.points.iter().map(|point| point.position[axis]));
            }
        }
        let transitions = definition.layers.iter().flat_map(|layer| &layer.transitions);
        let terms = transitions.flat_map(|transition| transition.condition.terms());
        for range in
            terms.flat_map(|term| &term.ranges).filter(|range| range.float.index() == float)
        {
            values.extend([range.min, range.max].into_iter().filter(|edge| edge.is_finite()));
        }
        list(values);
    };
    object! {
        name: &*definition.name,
        flags: list(definition.flags.iter().map(String::as_str)),
        triggers: list(definition.triggers.iter().map(|trigger| &*trigger.name)),
        floats: list(definition.floats.iter().enumerate().map(|(index, float)| object! {
            name: &*float.name,
            initial: float.initial,
            landmarks: landmarks(index),
        })),
        layers: list(definition.layers.iter().map(|layer| object! {
            name: &*layer.name,
            states: list(layer.states.iter().map(|state| &*state.name)),
        })),
        matches: states().any(|state| matches!(state.plays, Plays::Matching(_))),
    }
}

fn database(database: &Database) {
    let mut tags = Vec::new();
    for tag in database.spans().flat_map(|(_, _, tags)| tags) {
        if !tags.contains(&tag.as_str()) {
            tags.push(tag.as_str());
        }
    }
    object! { name: database.name(), tags: list(tags), topSpeed: database.top_speed(Tags::NONE) }
}

#[unsafe(no_mangle)]
extern "C" fn asset_model(asset: &Asset) {
    object! {
        meshes: list(asset.meshes().iter().map(mesh)),
        materials: list(asset.materials().iter().map(material)),
        textures: list(asset.textures().iter().map(|texture| object! {
            name: &*texture.name,
            bytes: array::<u8>(&texture.bytes),
        })),
    }
}

fn mesh(mesh: &Mesh) {
    let geometry = mesh.geometry();
    let influences = if matches!(mesh.binding(), Binding::Eight(_)) { 8 } else { 4 };
    let mut bones = vec![0; geometry.positions.len() * influences];
    let mut weights = vec![0.0; bones.len()];
    for vertex in 0..geometry.positions.len() {
        for (slot, (bone, weight)) in mesh.binding().influences(vertex).enumerate() {
            bones[vertex * influences + slot] = bone;
            weights[vertex * influences + slot] = weight;
        }
    }
    object! {
        name: mesh.name(),
        material: mesh.material(),
        isVisibleAtRest: mesh.is_visible_at_rest(),
        corners: geometry.topology.corners(),
        indices: array::<u32>(&geometry.indices),
        positions: array::<f32>(&geometry.positions),
        normals: array::<f32>(&geometry.normals),
        tangents: array::<f32>(&geometry.tangents),
        uvs: list(geometry.uvs.iter().map(|set| array::<f32>(set))),
        colors: array::<f32>(&geometry.colors),
        influences: influences,
        bones: array::<u16>(&bones),
        weights: array::<f32>(&weights),
        targets: list(mesh.targets().iter().map(|target| object! {
            morph: target.morph,
            vertices: array::<u32>(&target.vertices),
            positions: array::<f32>(&target.positions),
            normals: array::<f32>(&target.normals),
        })),
    }
}

fn material(material: &Material) {
    let (alpha, cutoff) = match material.alpha {
        Alpha::Mask(cutoff) => ("mask", cutoff),
        Alpha::Blend => ("blend", 0.0),
        _ => ("opaque", 0.0),
    };
    object! {
        name: &*material.name,
        baseColor: list(material.base_color),
        metallic: material.metallic,
        roughness: material.roughness,
        emissive: list(material.emissive),
        alpha: alpha,
        alphaCutoff: cutoff,
        isDoubleSided: material.double_sided,
        baseColorTexture: material.base_color_texture.map(texture_use),
        normalTexture: material.normal_texture.map(texture_use),
        metallicRoughnessTexture: material.metallic_roughness_texture.map(texture_use),
        emissiveTexture: material.emissive_texture.map(texture_use),
        occlusionTexture: material.occlusion_texture.map(texture_use),
    }
}

fn texture_use(texture: TextureUse) {
    let word = |tiling| match tiling {
        Tiling::Mirror => "mirror",
        Tiling::Clamp => "clamp",
        _ => "repeat",
    };
    object! {
        texture: texture.texture,
        uvSet: usize::from(texture.uv_set),
        tiling: list(texture.tiling.map(word)),
        isNearest: texture.filter == Filter::Nearest,
    }
}
