//! From nodes in any order to a skeleton.

use sinew::{JointId, Skeleton, limits};

use crate::error::{Fault, fault};
use crate::scene::{Node, Scene, node_ids};

/// Sorts the nodes depth-first, keeping siblings in order, and names the unnamed by their old index.
pub(crate) fn put_parents_first(scene: &mut Scene) -> Result<(), Fault> {
    limits::check("joints", scene.nodes.len(), limits::JOINTS)?;
    for (index, node) in scene.nodes.iter_mut().enumerate().filter(|(_, node)| node.name.is_empty())
    {
        node.name = format!("node_{index}");
    }
    let order = depth_first(&scene.nodes);
    let mut places = vec![usize::MAX; scene.nodes.len()];
    for (place, &node) in order.iter().enumerate() {
        places[node] = place;
    }
    if let Some(lost) = places.iter().position(|&place| place == usize::MAX) {
        return Err(fault!("the parents of node {:?} form a circle", scene.nodes[lost].name));
    }
    let moved =
        |node: &Node| Node { parent: node.parent.map(|parent| places[parent]), ..node.clone() };
    scene.nodes = order.iter().map(|&node| moved(&scene.nodes[node])).collect();
    for mesh in &mut scene.meshes {
        mesh.node = places[mesh.node];
        for bone in mesh.skin.iter_mut().flat_map(|skin| &mut skin.bones) {
            bone.node = places[bone.node];
        }
    }
    for track in scene.takes.iter_mut().flat_map(|take| &mut take.tracks) {
        track.node = places[track.node];
    }
    for (node, _) in scene.takes.iter_mut().flat_map(|take| &mut take.visibility) {
        *node = places[*node];
    }
    let ids = node_ids(places.len());
    super::rig::renumber(&mut scene.rig, |joint| ids[places[joint.index()]]);
    Ok(())
}

/// The nodes that lead up to a root.
fn depth_first(nodes: &[Node]) -> Vec<usize> {
    let (mut children, mut pending) = (vec![Vec::new(); nodes.len()], Vec::new());
    for (index, node) in nodes.iter().enumerate().rev() {
        node.parent.map_or(&mut pending, |parent| &mut children[parent]).push(index);
    }
    std::iter::from_fn(|| pending.pop().inspect(|&node| pending.append(&mut children[node])))
        .collect()
}

/// A joint for each node, at the same index.
pub(super) fn skeleton(nodes: &[Node]) -> Result<Skeleton, Fault> {
    let mut builder = Skeleton::builder();
    let mut joints = Vec::new();
    for Node { name, parent, transform, .. } in nodes {
        joints.push(builder.add(name, parent.map(|parent| joints[parent]), *transform));
    }
    Ok(builder.build()?)
}

pub(crate) fn joint_of(skeleton: &Skeleton, node: usize) -> JointId {
    skeleton.joint_at(node).expect("every node has become a joint")
}
