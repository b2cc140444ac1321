//! Finding each joint's entity in a scene.

use std::collections::HashMap;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sinew::math::Mat3x4;
use sinew::{Frame, JointId, Skeleton};

use crate::Socket;
use crate::asset::Loaded;
use crate::transform::{to_bevy, to_sinew};

/// Matrices this near are taken for the same.
const SAME: f32 = 1e-5;
/// The share of the skeleton's size by which an entity at rest may be off its joint.
const MOST_OFFSET: f32 = 0.01;

/// An entity's `Transform` before it was first driven.
#[derive(Component, Clone)]
pub(crate) struct Rest(Transform);

/// How one entity follows one joint.
pub(super) struct Link {
    pub entity: Entity,
    pub joint: JointId,
    /// `None` if the entity's `Transform` is just the joint's.
    detour: Option<Box<Detour>>,
}

/// Where the converter has added, dropped or turned nodes, the entity's `Transform` is `before × joints × after`.
struct Detour {
    before: Mat3x4,
    joints: Vec<JointId>,
    after: Mat3x4,
}

impl Link {
    pub fn transform(&self, frame: &Frame<'_>) -> Transform {
        let Some(detour) = &self.detour else { return to_bevy(frame.joint_in_parent(self.joint)) };
        let steps = detour.joints.iter().map(|&joint| frame.joint_in_parent(joint).to_matrix());
        let matrix = steps.fold(detour.before, |above, step| above * step) * detour.after;
        to_bevy(sinew::Transform::from_matrix(matrix))
    }
}

/// One of a scene's entities, at rest.
struct Node<'a> {
    entity: Entity,
    name: &'a str,
    parent: Option<usize>,
    rest: Transform,
    /// In the character's space.
    in_model: Mat3x4,
}

type NodeData = (&'static Transform, Option<&'static Rest>, Option<&'static Name>);

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    nodes: Query<'w, 's, NodeData, Without<Socket>>,
    children: Query<'w, 's, &'static Children>,
}

impl Hierarchy<'_, '_> {
    pub(super) fn contains(&self, entity: Entity) -> bool {
        self.nodes.contains(entity)
    }

    /// `None` while no scene has been spawned below the character.
    pub(super) fn bind(
        &self,
        character: Entity,
        loaded: &Loaded,
        commands: &mut Commands,
    ) -> Option<Vec<Link>> {
        let nodes = self.nodes_below(character);
        if !nodes.iter().any(|node| node.parent.is_some() && !node.name.is_empty()) {
            return None;
        }
        let skeleton = loaded.asset.skeleton();
        let found = pair(skeleton, &nodes);
        loaded.check(character, "drive its scene", check_pairs(&loaded.asset, &nodes, &found));
        let pairs =
            skeleton.joints().filter_map(|joint| Some((joint, &nodes[found[joint.index()]?])));
        let links = pairs.map(|(joint, node)| {
            commands.entity(node.entity).try_insert(Rest(node.rest));
            link(skeleton, joint, node, &nodes, &found)
        });
        Some(links.collect())
    }

    /// Level by level, so parents come first.
    fn nodes_below(&self, character: Entity) -> Vec<Node<'_>> {
        let mut nodes = Vec::from_iter(self.children_of(character, None, Mat3x4::IDENTITY));
        let mut next = 0;
        while let Some(&Node { entity, in_model, .. }) = nodes.get(next) {
            nodes.extend(self.children_of(entity, Some(next), in_model));
            next += 1;
        }
        nodes
    }

    fn children_of(
        &self,
        entity: Entity,
        parent: Option<usize>,
        above: Mat3x4,
    ) -> impl Iterator<Item = Node<'_>> {
        self.children.get(entity).into_iter().flatten().filter_map(move |&entity| {
            let (transform, rest, name) = self.nodes.get(entity).ok()?;
            let rest = rest.map_or(*transform, |rest| rest.0);
            let in_model = above * to_sinew(rest).to_matrix();
            Some(Node { entity, name: name.map_or("", Name::as_str), parent, rest, in_model })
        })
    }
}

/// For each joint, its node. That has the joint's name, and is below the nodes of the joint's ancestors. Of several, it is
/// the nearest.
fn pair(skeleton: &Skeleton, nodes: &[Node<'_>]) -> Vec<Option<usize>> {
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, node) in nodes.iter().enumerate() {
        by_name.entry(node.name).or_default().push(index);
    }
    let mut found = vec![None; skeleton.len()];
    let mut is_taken = vec![false; nodes.len()];
    for joint in skeleton.joints() {
        let above = ancestors(skeleton, joint).find_map(|ancestor| found[ancestor.index()]);
        let is_free_below = |&node: &usize| {
            let mut lineage = std::iter::successors(nodes[node].parent, |&node| nodes[node].parent);
            !is_taken[node] && above.is_none_or(|above| lineage.any(|node| node == above))
        };
        let rest = skeleton.rest_in_model(joint);
        let name = skeleton.name(joint);
        // The converter and Bevy both number the nodes that have no name.
        let bevys_name = name.replacen("node_", "GltfNode", 1);
        let named = by_name.get(name).or(by_name.get(bevys_name.as_str()));
        let named = named.into_iter().flatten().copied().filter(is_free_below);
        let distance =
            |node: usize| nodes[node].in_model.translation().distance(rest.translation());
        let node = named.min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        if let Some(node) = node {
            is_taken[node] = true;
        }
        found[joint.index()] = node;
    }
    found
}

fn ancestors(skeleton: &Skeleton, joint: JointId) -> impl Iterator<Item = JointId> {
    std::iter::successors(skeleton.parent(joint), |&joint| skeleton.parent(joint))
}

fn check_pairs(
    asset: &sinew::Asset,
    nodes: &[Node<'_>],
    found: &[Option<usize>],
) -> sinew::Result<()> {
    let skeleton = asset.skeleton();
    for joint in asset.skin().bones().map(|bone| bone.joint) {
        let rest = skeleton.rest_in_model(joint).translation();
        let fault = match found[joint.index()]
            .map(|node| nodes[node].in_model.translation().distance(rest))
        {
            None => "is not in the scene".into(),
            Some(offset) if offset > MOST_OFFSET * skeleton.size() + SAME => {
                format!("rests {offset} m off in the scene")
            }
            Some(_) => continue,
        };
        let name = skeleton.name(joint);
        return Err(sinew::Error::Invalid(format!(
            "joint {name:?} {fault}; convert the scene's own file, and move only the character's entity"
        )));
    }
    Ok(())
}

fn link(
    skeleton: &Skeleton,
    joint: JointId,
    node: &Node<'_>,
    nodes: &[Node<'_>],
    found: &[Option<usize>],
) -> Link {
    let inverse = |matrix: Mat3x4| matrix.inverse().unwrap_or_default();
    let mut joints = vec![joint];
    joints.extend(
        ancestors(skeleton, joint).take_while(|ancestor| found[ancestor.index()].is_none()),
    );
    joints.reverse();
    let joint_above = skeleton
        .parent(joints[0])
        .map_or(Mat3x4::IDENTITY, |parent| skeleton.rest_in_model(parent));
    let node_above = node.parent.map_or(Mat3x4::IDENTITY, |parent| nodes[parent].in_model);
    let rest = skeleton.rest_in_model(joint);
    let tolerance = SAME * skeleton.size().max(1.0);
    let is_direct = joints.len() == 1
        && joint_above.abs_diff_eq(&node_above, tolerance)
        && rest.abs_diff_eq(&node.in_model, tolerance);
    let detour = Detour {
        before: inverse(node_above) * joint_above,
        joints,
        after: inverse(rest) * node.in_model,
    };
    Link { entity: node.entity, joint, detour: (!is_direct).then(|| detour.into()) }
}
