//! The morphs of a driven scene.

use bevy::prelude::*;

use super::{DriveJoints, Driven};
use crate::SinewPlayer;
use crate::poses::Poses;

/// The converter names a node's morphs `Node|Target`, and keeps their order.
pub(crate) fn drive_morphs(
    poses: Res<Poses>,
    characters: Query<(Entity, &SinewPlayer, &Driven), With<DriveJoints>>,
    mut nodes: Query<&mut MorphWeights>,
) {
    for (entity, player, driven) in &characters {
        let asset = &player.loaded.asset;
        let Some(scene) = driven.0.as_ref().filter(|_| !asset.morphs().is_empty()) else {
            continue;
        };
        let Some((crowd, index)) = poses.find(entity, player) else { continue };
        for (node, link) in &scene.links {
            let Ok(mut node) = nodes.get_mut(*node) else { continue };
            let name = asset.skeleton().name(link.joint());
            let weights =
                asset.morphs().iter().zip(crowd.morph_weights(index)).filter(|(morph, _)| {
                    morph.name.strip_prefix(name).is_some_and(|target| target.starts_with('|'))
                });
            for (shown, (_, &weight)) in node.weights_mut().iter_mut().zip(weights) {
                *shown = weight;
            }
        }
    }
}
