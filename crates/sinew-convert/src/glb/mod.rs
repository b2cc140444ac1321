//! The writer of binary glTF.

mod animation;
mod document;
mod keys;
mod layout;
mod material;
mod mesh;
mod skins;

use serde_json::json;
use sinew::{Asset, Transform};

use crate::error::Fault;
use document::{Document, numbers};
use layout::Layout;

/// The file's bytes, and a warning for each thing that glTF cannot hold.
pub(crate) fn write(asset: &Asset) -> Result<(Vec<u8>, Vec<String>), Fault> {
    let mut document = Document::default();
    let layout = Layout::new(asset);
    write_nodes(&layout, &mut document);
    for skin in &layout.skins {
        skin.write(&mut document);
    }
    material::write(asset, &mut document);
    mesh::write(asset, &layout, &mut document);
    animation::write(asset, &layout, &mut document)?;
    document.warnings.extend(asset.machines().iter().map(|machine| {
        format!("controller {:?} is left out, since glTF cannot hold one", machine.name())
    }));
    document.warnings.extend(
        asset
            .masks()
            .map(|(name, _)| format!("mask {name:?} is left out, since glTF cannot hold one")),
    );
    document.finish()
}

fn write_nodes(layout: &Layout, document: &mut Document) {
    let mut children = vec![Vec::new(); layout.nodes.len()];
    let mut roots = Vec::new();
    for (index, node) in layout.nodes.iter().enumerate() {
        node.parent.map_or(&mut roots, |parent| &mut children[parent]).push(index);
    }
    let mut meshes = vec![None; layout.nodes.len()];
    for (index, group) in layout.groups.iter().enumerate() {
        meshes[group.node] = Some((index, group.skin));
    }
    for ((node, children), mesh) in layout.nodes.iter().zip(children).zip(meshes) {
        let Transform { translation, rotation, scale } = node.rest;
        let unless = |own: &[f32], usual: &[f32]| (own != usual).then(|| numbers(own));
        let node = json!({
            "name": node.name,
            "children": children,
            "translation": unless(&translation.to_array(), &[0.0; 3]),
            "rotation": unless(&unit_range(rotation.to_array()), &[0.0, 0.0, 0.0, 1.0]),
            "scale": unless(&scale.to_array(), &[1.0; 3]),
            "mesh": mesh.map(|(mesh, _)| mesh),
            "skin": mesh.and_then(|(_, skin)| skin),
        });
        document.add("nodes", node);
    }
    document.add("scenes", json!({ "nodes": roots }));
}

/// glTF allows a rotation no component beyond 1, not even by rounding.
fn unit_range(rotation: [f32; 4]) -> [f32; 4] {
    rotation.map(|component| component.clamp(-1.0, 1.0))
}
