//! Finding each joint's entity in a scene.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sinew::nodes::{Link, Node};

use crate::Socket;
use crate::asset::Loaded;
use crate::transform::to_sinew;

/// An entity's `Transform` before it was first driven.
#[derive(Component, Clone)]
pub(crate) struct Rest(Transform);

/// One of a scene's entities, at rest.
struct Spawned<'a> {
    entity: Entity,
    name: &'a str,
    parent: Option<usize>,
    rest: Transform,
}

impl Spawned<'_> {
    /// The converter and Bevy both number the nodes that have no name.
    fn joint_name(&self, skeleton: &sinew::Skeleton) -> String {
        let numbered =
            self.name.strip_prefix("GltfNode").filter(|_| skeleton.joint(self.name).is_err());
        numbered.map_or(self.name.into(), |number| format!("node_{number}"))
    }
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
    ) -> Option<Vec<(Entity, Link)>> {
        let scene = self.nodes_below(character);
        if !scene.iter().any(|node| node.parent.is_some() && !node.name.is_empty()) {
            return None;
        }
        let skeleton = loaded.asset.skeleton();
        let names = Vec::from_iter(scene.iter().map(|node| node.joint_name(skeleton)));
        let nodes = scene.iter().zip(&names).map(|(node, name)| Node {
            name,
            parent: node.parent,
            rest: to_sinew(node.rest),
        });
        let links = Link::all(skeleton, &Vec::from_iter(nodes));
        loaded.check(character, "drive its scene", Link::check(&links, &loaded.asset));
        let bound = links.into_iter().map(|link| {
            let node = &scene[link.node()];
            commands.entity(node.entity).try_insert(Rest(node.rest));
            (node.entity, link)
        });
        Some(bound.collect())
    }

    /// Level by level, so parents come first.
    fn nodes_below(&self, character: Entity) -> Vec<Spawned<'_>> {
        let mut nodes = Vec::from_iter(self.children_of(character, None));
        let mut next = 0;
        while let Some(&Spawned { entity, .. }) = nodes.get(next) {
            nodes.extend(self.children_of(entity, Some(next)));
            next += 1;
        }
        nodes
    }

    fn children_of(
        &self,
        entity: Entity,
        parent: Option<usize>,
    ) -> impl Iterator<Item = Spawned<'_>> {
        self.children.get(entity).into_iter().flatten().filter_map(move |&entity| {
            let (transform, rest, name) = self.nodes.get(entity).ok()?;
            let rest = rest.map_or(*transform, |rest| rest.0);
            Some(Spawned { entity, name: name.map_or("", Name::as_str), parent, rest })
        })
    }
}
