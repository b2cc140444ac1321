//! Driving the joint entities of a scene that Bevy has spawned.

mod binding;
#[cfg(feature = "render")]
mod morphs;

use bevy::prelude::*;
use binding::Hierarchy;
#[cfg(feature = "render")]
pub(crate) use morphs::drive_morphs;
use sinew::nodes::Link;
use sinew::{Buffers, Skinning};

use crate::SinewPlayer;
use crate::transform::to_bevy;

/// Has a [`Character`](crate::Character) move the joint entities of a glTF scene below it, which Bevy draws, and draw no
/// meshes of its own. The asset is converted from the same model, and joints are found by their `Name`s.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Driven)]
pub struct DriveJoints;

/// `None` until the scene and the player are both there.
#[derive(Component, Default)]
pub(crate) struct Driven(Option<Scene>);

struct Scene {
    /// That of the asset.
    serial: u64,
    links: Vec<(Entity, Link)>,
    buffers: Buffers,
    /// The `Transform` for each link.
    pose: Vec<Transform>,
}

pub(crate) fn bind_joints(
    mut commands: Commands,
    mut characters: Query<(Entity, &SinewPlayer, &mut Driven), With<DriveJoints>>,
    hierarchy: Hierarchy,
) {
    for (entity, player, mut driven) in &mut characters {
        let loaded = &player.loaded;
        // A scene that is spawned again has new entities, all at once.
        let is_bound = driven.0.as_ref().is_some_and(|scene| {
            scene.serial == loaded.serial
                && scene.links.first().is_none_or(|&(node, _)| hierarchy.contains(node))
        });
        if !is_bound {
            driven.0 = hierarchy.bind(entity, loaded, &mut commands).map(|links| Scene {
                serial: loaded.serial,
                links,
                buffers: Buffers::new(&loaded.asset, Skinning::Linear),
                pose: Vec::new(),
            });
        }
    }
}

/// The crowd has stepped feet and springs, but keeps no joints, so the same pose is computed again.
pub(crate) fn drive_joints(
    mut characters: Query<(&SinewPlayer, &mut Driven), With<DriveJoints>>,
    mut transforms: Query<&mut Transform>,
) {
    characters.par_iter_mut().for_each(|(player, driven)| {
        let Some(Scene { links, buffers, pose, .. }) = &mut driven.into_inner().0 else { return };
        let frame = player.evaluate(buffers);
        pose.clear();
        pose.extend(links.iter().map(|(_, link)| to_bevy(link.transform(&frame))));
    });
    for scene in characters.iter().filter_map(|(_, driven)| driven.0.as_ref()) {
        for (&(node, _), &posed) in scene.links.iter().zip(&scene.pose) {
            if let Ok(mut transform) = transforms.get_mut(node) {
                transform.set_if_neq(posed);
            }
        }
    }
}
