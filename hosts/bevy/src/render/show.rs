//! What a pose changes beside the joints: bounds, visibility and morphs.

use bevy::camera::primitives::Aabb;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::prelude::*;

use super::entities::{CharacterMesh, MeshEntities, visibility};
use crate::SinewPlayer;
use crate::model::to_aabb;
use crate::poses::Poses;

pub(super) fn fit_meshes_to_poses(
    poses: Res<Poses>,
    characters: Query<(Entity, &SinewPlayer, &MeshEntities)>,
    mut meshes: Query<(&mut CharacterMesh, &mut Visibility, &mut Aabb)>,
) {
    for (entity, player, MeshEntities(entities)) in &characters {
        let Some(model) = player.loaded.model.get() else { continue };
        if !(player.is_adjusted || model.switches_meshes) {
            continue;
        }
        let Some((crowd, index)) = poses.find(entity, player) else { continue };
        let palette =
            crowd.palette(index).matrices().filter(|_| player.is_adjusted && player.is_pose_due());
        let bounds = palette.and_then(|palette| model.bone_bounds.around(palette)).map(to_aabb);
        for (&entity, &is_shown) in entities.iter().zip(crowd.visibility(index)) {
            let Ok((mut mesh, mut shown, mut aabb)) = meshes.get_mut(entity) else { continue };
            // Only a change is passed on, so a mesh that the game has hidden stays hidden.
            if mesh.is_shown != is_shown {
                mesh.is_shown = is_shown;
                *shown = visibility(is_shown);
            }
            if let Some(bounds) = bounds {
                aabb.set_if_neq(bounds);
            }
        }
    }
}

pub(super) fn set_morph_weights(
    poses: Res<Poses>,
    players: Query<&SinewPlayer>,
    mut meshes: Query<(&CharacterMesh, &ChildOf, &mut MeshMorphWeights, &mut Aabb)>,
) {
    for (mesh, &ChildOf(character), mut shown, mut bounds) in &mut meshes {
        // Bevy finds the morphs of a mesh that has come into view only when it next extracts that mesh.
        bounds.set_changed();
        if let Ok(player) = players.get(character)
            && let Some((crowd, index)) = poses.find(character, player)
            && let Some(source) = player.loaded.asset.meshes().get(mesh.index)
            && let MeshMorphWeights::Value { weights } = &mut *shown
        {
            let all = crowd.morph_weights(index);
            for (weight, target) in weights.iter_mut().zip(source.targets()) {
                *weight = all.get(target.morph).copied().unwrap_or_default();
            }
        }
    }
}
