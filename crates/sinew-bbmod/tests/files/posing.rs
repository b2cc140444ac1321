//! Vertices as Sinew draws an asset, and as BBMOD's description says that it draws its files.

use sinew::glam::Vec3;
use sinew::math::DualQuat;
use sinew::skin::Vertices;
use sinew::{Asset, Buffers, Clip, Play, Player, Skinning};
use sinew_bbmod::document::{Frame, ModelFile};

/// Each triangle's corners.
pub fn by_sinew(asset: &Asset, clip: Option<(&Clip, f64)>) -> Vec<Vec3> {
    let (mut player, mut buffers) = (Player::new(asset), Buffers::new(asset, Skinning::Linear));
    if let Some((clip, time)) = clip {
        player.play(clip, Play::once().fade(0.0)).unwrap();
        player.seek(time).unwrap();
    }
    let (frame, mut vertices, mut all) =
        (player.evaluate(&mut buffers), Vertices::default(), vec![]);
    for mesh in asset.meshes() {
        frame.skin(mesh, &mut vertices).unwrap();
        let corners = mesh.geometry().indices.iter();
        all.extend(corners.map(|&index| Vec3::from(vertices.positions()[index as usize])));
    }
    all
}

/// Each triangle's corners in the file's axes, in order of mesh.
pub fn by_bbmod(model: &ModelFile, frame: Option<Frame<'_>>) -> Vec<Vec3> {
    let mut pose = vec![DualQuat::IDENTITY; model.node_count as usize];
    for (node, parent) in model.nodes.iter().zip(model.parents().unwrap()) {
        let above = parent.map_or(DualQuat::IDENTITY, |up| pose[model.nodes[up].index as usize]);
        let index = node.index as usize;
        pose[index] = match frame {
            Some(frame) if frame.parent.is_empty() => frame.world[index],
            Some(frame) => above * frame.parent[index],
            None => above * node.rest,
        };
    }
    for (bone, frame) in model.bones.iter().filter_map(|bone| Some((bone, frame?))) {
        let index = bone.index as usize;
        pose[index] = frame.bone.get(index).copied().unwrap_or(pose[index] * bone.offset);
    }
    let mut all = Vec::new();
    for (index, mesh) in (0..).zip(&model.meshes) {
        let node = model.nodes.iter().find(|node| node.meshes.contains(&index)).unwrap();
        all.extend(mesh.vertices.iter().map(|vertex| {
            let moved = |index: usize| pose[index].transform_point(vertex.position.into());
            let pulls = vertex.bones.into_iter().zip(vertex.weights);
            match mesh.format.skin && frame.is_some() {
                true => pulls.map(|(bone, weight)| moved(bone as usize) * weight).sum(),
                false => moved(node.index as usize),
            }
        }));
    }
    all
}

#[track_caller]
pub fn assert_near(found: &[Vec3], wanted: &[Vec3]) {
    let near = found.iter().zip(wanted).all(|(a, b)| a.distance(*b) < 2e-3);
    assert!(near && found.len() == wanted.len(), "{found:?}\nis not\n{wanted:?}");
}
