//! The entities of a character's meshes.

use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

use crate::asset::Loaded;
use crate::model::{Model, draws};

/// A child of a [`Character`](crate::Character) that draws one of its meshes, and has that mesh's `Name`. The game may
/// hide it, or give it another material or `RenderLayers`: do so on [`CharacterReady`](crate::CharacterReady).
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterMesh {
    /// The mesh's index in the asset.
    pub index: usize,
    /// Whether the clips last showed it.
    pub(super) is_shown: bool,
}

/// A character's [`CharacterMesh`]es, in the asset's order.
#[derive(Component)]
pub(super) struct MeshEntities(pub Vec<Entity>);

pub(super) fn visibility(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}

/// Despawns a character's meshes, and spawns those of an asset, if one is given.
pub(crate) fn replace_meshes(world: &mut World, character: Entity, loaded: Option<&Loaded>) {
    let old = world
        .get_entity_mut(character)
        .ok()
        .and_then(|mut character| character.take::<MeshEntities>());
    // A clone of a character has copies of the other's meshes among its children.
    let children = world.get::<Children>(character).into_iter().flatten().copied();
    let copies: Vec<_> =
        children.filter(|&child| world.get::<CharacterMesh>(child).is_some()).collect();
    for entity in old.into_iter().flat_map(|old| old.0).chain(copies) {
        // It may be gone already.
        _ = world.try_despawn(entity);
    }
    let Some(loaded) = loaded.filter(|_| draws(world) && world.get_entity(character).is_ok())
    else {
        return;
    };
    let model = loaded.model.get_or_init(|| Model::new(&loaded.asset, &loaded.name, world));
    let mut entities = Vec::new();
    for (index, (source, surface)) in loaded.asset.meshes().iter().zip(&model.surfaces).enumerate()
    {
        let is_shown = source.is_visible_at_rest();
        let mut entity = world.spawn((
            CharacterMesh { index, is_shown },
            Name::new(source.name().to_owned()),
            ChildOf(character),
            Mesh3d(surface.mesh.clone()),
            MeshMaterial3d(surface.material.clone()),
            // With no bind poses, Bevy sets room aside for so many joints, and never writes to it.
            SkinnedMesh {
                inverse_bindposes: default(),
                joints: vec![character; surface.bones.len()],
            },
            model.bounds,
            NoAutoAabb,
            visibility(is_shown),
        ));
        if !source.targets().is_empty() && !entity.is_despawned() {
            entity.insert(MeshMorphWeights::Value { weights: vec![0.0; source.targets().len()] });
        }
        entities.push(entity.id());
    }
    if let Ok(mut character) = world.get_entity_mut(character) {
        character.insert(MeshEntities(entities));
    }
}
