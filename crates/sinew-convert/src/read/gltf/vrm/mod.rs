//! VRM's extensions, in versions 0.x and 1.0: the bone map, springs, constraints, expressions and the gaze.

mod animation;
mod bones;
mod constraints;
mod face;
mod springs;
mod springs_0x;

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_json::Value;
use sinew::glam::Vec3;
use sinew::rig::Rig;
use sinew::{JointId, limits};

use super::hierarchy::Place;
use super::schema::{Document, Link, objects};
use crate::error::{Fault, fault};
use crate::scene::{Node, Scene, node_ids};
use crate::warning::{Cause, Warning};

/// What each part of a rig is read from.
struct File<'a> {
    document: &'a Document,
    places: &'a [Place],
    /// For each of the file's nodes.
    morphs: &'a [Range<usize>],
    /// The scene's.
    nodes: &'a [Node],
    ids: Vec<JointId>,
}

/// Reads one part into the rig, and may warn.
type Reader = fn(&File<'_>, &mut Rig, &mut Vec<Warning>) -> Result<(), Fault>;

/// A part that is damaged is left out with a warning, since the model does without it.
pub(super) fn read(
    document: &Document,
    places: &[Place],
    morphs: &[Range<usize>],
    scene: &mut Scene,
) {
    let Scene { nodes, rig, takes, warnings, .. } = scene;
    if nodes.len() > limits::JOINTS {
        return;
    }
    let file = File { document, places, morphs, nodes, ids: node_ids(nodes.len()) };
    let readers: [(&str, Reader); 6] = [
        ("bone map", bones::read),
        ("springs", springs::read),
        ("springs", springs_0x::read),
        ("constraints", constraints::read),
        ("expressions", face::read_expressions),
        ("gaze", face::read_gaze),
    ];
    let loss = |part: &str, fault: Fault| {
        Cause::Damaged(format!("the VRM goes without its {part}: {fault}")).into()
    };
    for (part, read) in readers {
        let mut extended = rig.clone();
        match read(&file, &mut extended, warnings) {
            Ok(()) => *rig = extended,
            Err(fault) => warnings.push(loss(part, fault)),
        }
    }
    warnings.extend(animation::read(&file, takes).err().map(|fault| loss("animated face", fault)));
}

impl File<'_> {
    /// What is at a path in the document's extensions, such as `VRM/humanoid`.
    fn get<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>, Fault> {
        parse(self.document.extensions.pointer(&format!("/{path}")).unwrap_or(&Value::Null))
    }

    /// `None` if there is no link, or its node is outside the scene.
    fn joint(&self, link: Link) -> Result<Option<JointId>, Fault> {
        let place = link.find("node", self.places)?;
        Ok(place.and_then(|(_, place)| place.node).map(|node| self.ids[node]))
    }

    fn node(&self, joint: JointId) -> &Node {
        &self.nodes[joint.index()]
    }

    /// The joint, and then those above it.
    fn lineage(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        let above = |&joint: &JointId| self.node(joint).parent.map(|parent| self.ids[parent]);
        // Parents that form a circle are refused later.
        std::iter::successors(Some(joint), above).take(self.nodes.len())
    }
}

fn parse<T: DeserializeOwned>(value: &Value) -> Result<Option<T>, Fault> {
    serde_path_to_error::deserialize(value).map_err(|error| fault!("{error}"))
}

objects! {
    Vector0x {
        x: f32,
        y: f32,
        z: f32,
    }
}

impl Vector0x {
    /// VRM 0.x keeps offsets in Unity's left-handed axes.
    fn offset(&self) -> Vec3 {
        Vec3::new(self.x, self.y, -self.z)
    }
}
