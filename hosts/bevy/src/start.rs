//! Starting a character when its asset has loaded, and again when that is reloaded.

use std::sync::Arc;

use bevy::prelude::*;
use sinew::Player;

use crate::asset::Loaded;
use crate::{
    Character, CharacterAsset, CharacterReady, Controller, DriveJoints, Matching, Playing,
    SinewPlayer, reapply,
};

type Wishes<'a> = (&'a Character, Option<&'a Controller>, Has<DriveJoints>);

pub(crate) fn start_characters(
    mut commands: Commands,
    assets: Res<Assets<CharacterAsset>>,
    mut characters: Query<(Entity, Wishes, Option<&mut SinewPlayer>)>,
) {
    for (entity, (character, controller, drives_joints), mut player) in &mut characters {
        let asset = assets.get(character.id());
        if let Some(player) = &mut player {
            player.awaits_asset = asset.is_none();
        }
        let Some(CharacterAsset(loaded)) = asset else { continue };
        let is_current = player.is_some_and(|player| {
            Arc::ptr_eq(&player.loaded, loaded)
                && player.controller.as_ref() == controller.map(|controller| &controller.name)
                && player.drives_joints == drives_joints
        });
        if !is_current {
            let player = new_player(entity, loaded, controller);
            let player = SinewPlayer::new(
                player,
                loaded.clone(),
                controller.map(|controller| controller.name.clone()),
                drives_joints,
            );
            commands.queue(move |world: &mut World| start(world, entity, player));
        }
    }
}

fn new_player(entity: Entity, loaded: &Loaded, controller: Option<&Controller>) -> Player {
    controller
        .and_then(|controller| {
            loaded.check(entity, "start its controller", controller.start(&loaded.asset))
        })
        .map_or_else(|| Player::new(&loaded.asset), Player::from)
}

/// The game's observers may despawn the character at any step.
fn start(world: &mut World, entity: Entity, player: SinewPlayer) {
    let Some(old) =
        world.get_entity_mut(entity).ok().map(|mut character| character.take::<SinewPlayer>())
    else {
        return;
    };
    #[cfg(feature = "render")]
    crate::render::replace_meshes(
        world,
        entity,
        (!player.drives_joints).then_some(&*player.loaded),
    );
    let Ok(mut character) = world.get_entity_mut(entity) else { return };
    character.insert(player);
    world.trigger(CharacterReady { entity });
    world.flush();

    let Some(mut player) = world.get_mut::<SinewPlayer>(entity) else { return };
    let carried = old.filter(|old| carry_on(entity, old, &mut player));
    if carried.as_ref().is_none_or(|old| old.attached.clip_failed) {
        reapply::again::<Playing>(world, entity);
    }
    if carried.is_none_or(|old| old.attached.matching_failed) {
        reapply::again::<Matching>(world, entity);
    }
    reapply::settings(world, entity);
}

/// Gives the new player the old one's state, and tells whether it got all of it.
fn carry_on(entity: Entity, old: &SinewPlayer, new: &mut SinewPlayer) -> bool {
    if old.controller != new.controller {
        return false;
    }
    let Err(cause) = restore(old, new) else { return true };
    if let Some((old, new)) = old.as_controller().zip(new.as_controller_mut()) {
        crate::controller::enter_same_states(old, new);
    }
    let Loaded { name, .. } = &*new.loaded;
    if *name == old.loaded.name && new.loaded.is_news("carry on", &cause) {
        warn!("{name}: entity {entity} starts its clips again after the reload, since {cause}");
    }
    false
}

fn restore(old: &SinewPlayer, new: &mut SinewPlayer) -> sinew::Result<()> {
    if let Some((_, footing)) = old.attached.feet {
        crate::feet::attach(new, footing)?;
    }
    for attached in &old.attached.solvers {
        crate::ik::attach(new, &attached.solver)?;
    }
    new.restore(&old.snapshot())?;
    new.attached.looping = old.attached.looping;
    Ok(())
}

pub(crate) fn stop_character(removed: On<Remove, Character>, mut commands: Commands) {
    let entity = removed.entity;
    #[cfg(feature = "render")]
    commands.queue(move |world: &mut World| crate::render::replace_meshes(world, entity, None));
    commands.entity(entity).try_remove::<SinewPlayer>();
}
