//! Components are applied when they change. These are the times at which one must be applied again.

use bevy::ecs::component::Mutable;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use sinew::player::LayerId;

use crate::{Feet, FixedDetail, Inputs, Matching, Playing, SinewPlayer, Socket, Springs};

pub(crate) fn again<C: Component<Mutability = Mutable>>(world: &mut World, entity: Entity) {
    if let Some(mut component) = world.get_mut::<C>(entity) {
        component.set_changed();
    }
}

/// Those that only say how things are, and so may be applied at any time.
pub(crate) fn settings(world: &mut World, entity: Entity) {
    again::<Inputs>(world, entity);
    again::<Feet>(world, entity);
    again::<Springs>(world, entity);
    again::<FixedDetail>(world, entity);
}

/// No system has seen what changed while the entity was disabled.
pub(crate) fn when_enabled(enabled: On<Remove, Disabled>, mut commands: Commands) {
    let entity = enabled.entity;
    commands.queue(move |world: &mut World| {
        settings(world, entity);
        again::<Socket>(world, entity);
        if_missed::<Playing>(world, entity);
        if_missed::<Matching>(world, entity);
    });
}

fn if_missed<C: Component<Mutability = Mutable>>(world: &mut World, entity: Entity) {
    let now = world.change_tick();
    let Ok(character) = world.get_entity(entity) else { return };
    // A player changes in each frame in which it is enabled.
    let ticks = character.get_change_ticks::<C>().zip(character.get_change_ticks::<SinewPlayer>());
    if ticks.is_some_and(|(component, player)| component.is_changed(player.changed, now)) {
        again::<C>(world, entity);
    }
}

/// The base layer goes back to the other of `Playing` and `Matching`, or else to the controller's state.
pub(crate) fn when_removed<Removed: Component, Other: Component<Mutability = Mutable>>(
    removed: On<Remove, Removed>,
    mut commands: Commands,
) {
    let entity = removed.entity;
    commands.queue(move |world: &mut World| {
        if world.get::<Other>(entity).is_some() {
            again::<Other>(world, entity);
        } else if let Some(mut player) = world.get_mut::<SinewPlayer>(entity)
            && let Some(controller) = player.as_controller_mut()
        {
            controller.end_one_off(LayerId::BASE);
        }
    });
}
