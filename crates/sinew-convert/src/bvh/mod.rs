//! The BVH reader: a hierarchy of joints, then a row of numbers for each frame.

mod hierarchy;
mod motion;
mod rate;
mod take;
mod words;

use sinew::Transform;

use crate::companion::Companions;
use crate::error::Fault;
use crate::scene::{Node, Scene};
use words::Words;

pub(crate) fn read(text: &str, companions: &Companions) -> Result<Scene, Fault> {
    let mut scene = Scene { unit_unknown: true, ..Scene::default() };
    let mut words = Words::new(text);
    let joints = hierarchy::read(&mut words)?;
    let width = joints.iter().map(|joint| joint.channels.len()).sum();
    if let Some(motion) = motion::read(words, width, &mut scene.warnings)? {
        scene.takes.push(take::of(companions.stem(), &joints, &motion)?);
    }
    scene.nodes.extend(joints.into_iter().map(|joint| Node {
        name: joint.name,
        parent: joint.parent,
        transform: Transform { translation: joint.offset, ..Transform::IDENTITY },
    }));
    Ok(scene)
}
