//! The BVH reader: a hierarchy of joints, then a row of numbers for each frame.

mod hierarchy;
mod motion;
mod rate;
mod take;
mod words;

use sinew::Transform;
use sinew::glam::Vec3;

use crate::error::Fault;
use crate::scene::{Node, Scene, Unit};
use words::Words;

pub(crate) fn read(text: &str, name: &str) -> Result<Scene, Fault> {
    let mut scene = Scene { unit: Unit::Unstated, ..Scene::default() };
    let mut words = Words::new(text);
    let joints = hierarchy::read(&mut words)?;
    let width = joints.iter().map(|joint| joint.channels.len()).sum();
    if let Some(motion) = motion::read(words, width, &mut scene.warnings)? {
        scene.takes.push(take::of(name, &joints, &motion)?);
    }
    for joint in joints {
        let rest = Transform::from_translation(joint.offset);
        scene.nodes.push(Node::new(joint.name, joint.parent, rest));
    }
    take_bones_from_positions(&mut scene);
    Ok(scene)
}

/// Some files leave their offsets at zero, and give the bones as position channels.
fn take_bones_from_positions(Scene { nodes, takes, .. }: &mut Scene) {
    let tracks = || takes.iter().flat_map(|take| &take.tracks);
    let mut bones = tracks().map(|track| &nodes[track.node]).filter(|node| node.parent.is_some());
    let has_no_offsets = bones.all(|node| node.transform.translation == Vec3::ZERO);
    for track in tracks() {
        let node = &mut nodes[track.node];
        let positions =
            track.translation.as_ref().filter(|keys| has_no_offsets || keys.is_constant());
        if let Some(positions) =
            positions.filter(|_| node.parent.is_some() && node.transform.translation == Vec3::ZERO)
        {
            node.transform.translation = positions.keys()[0].value();
        }
    }
}
