//! The writer of binary glTF.

mod animation;
mod document;
mod keys;
mod layout;
mod material;
mod mesh;
mod skins;

use std::path::Path;

use serde_json::json;
use sinew::{Asset, Clip, Transform};

use super::encoded::Encoded;
use super::hidden::without_hidden;
use crate::error::Fault;
use crate::warning::{Item, attribute};
use document::{Document, VISIBILITY, numbers, unit_range};
use layout::Layout;

pub(super) fn encode(asset: &Asset, path: &Path) -> Result<Encoded, Fault> {
    let mut document = Document::default();
    let curves = asset.clips().iter().flat_map(Clip::curves).map(|curve| curve.name());
    let asset = &without_hidden(asset, curves, &mut document.warnings)?;
    let layout = Layout::new(asset);
    write_nodes(&layout, &mut document);
    for skin in &layout.skins {
        skin.write(&mut document);
    }
    material::write(asset, &mut document);
    mesh::write(asset, &layout, &mut document);
    animation::write(asset, &layout, &mut document)?;
    let machines = asset.machines().iter().map(|machine| (Item::Controller, machine.name()));
    for (item, name) in machines.chain(asset.masks().map(|(name, _)| (Item::Mask, name))) {
        document.lose(item, name, "it is left out, since glTF cannot hold one");
    }
    let mut warnings = std::mem::take(&mut document.warnings);
    warnings.extend(super::rig::lost(asset));
    warnings.dedup();
    attribute(&mut warnings, path);
    Ok(Encoded { warnings, ..Encoded::new(path, document.finish()?) })
}

fn write_nodes(layout: &Layout, document: &mut Document) {
    let mut children = vec![Vec::new(); layout.nodes.len()];
    let mut roots = Vec::new();
    for (index, node) in layout.nodes.iter().enumerate() {
        node.parent.map_or(&mut roots, |parent| &mut children[parent]).push(index);
    }
    let mut meshes = vec![None; layout.nodes.len()];
    for (index, group) in layout.groups.iter().enumerate() {
        meshes[group.node] = Some((index, group));
    }
    for ((node, children), mesh) in layout.nodes.iter().zip(children).zip(meshes) {
        let Transform { translation, rotation, scale } = node.transform;
        let unless = |value: &[f32], usual: &[f32]| (value != usual).then(|| numbers(value));
        let switched = mesh.filter(|(_, group)| group.visibility.is_some());
        let switched = switched.map(|(_, group)| group.meshes[0].is_visible_at_rest());
        document.extensions_used.extend(switched.map(|_| VISIBILITY));
        let node = json!({
            "name": node.name,
            "children": children,
            "translation": unless(&translation.to_array(), &[0.0; 3]),
            "rotation": unless(&unit_range(rotation), &[0.0, 0.0, 0.0, 1.0]),
            "scale": unless(&scale.to_array(), &[1.0; 3]),
            "mesh": mesh.map(|(mesh, _)| mesh),
            "skin": mesh.and_then(|(_, group)| group.skin),
            "extensions": switched.map(|visible| json!({ VISIBILITY: { "visible": visible } })),
        });
        document.add("nodes", node);
    }
    document.add("scenes", json!({ "nodes": roots }));
}
