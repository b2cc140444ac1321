//! Turning springs off and on.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::SinewPlayer;

/// What the asset's springs do: hair, tails and clothes. Without this component they swing.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
pub enum Springs {
    /// They feel the character's moves, also those of its `Transform`. A teleport does not shake them.
    #[default]
    Swinging,
    /// They stay as they are animated, which costs less.
    Stiff,
}

pub(crate) fn apply_springs(mut characters: Query<(&Springs, &mut SinewPlayer), Changed<Springs>>) {
    for (springs, mut player) in &mut characters {
        set_swinging(&mut player, *springs == Springs::Swinging);
    }
}

pub(crate) fn release_springs(
    removed: On<Remove, Springs>,
    mut players: Query<&mut SinewPlayer, Allow<Disabled>>,
) {
    if let Ok(mut player) = players.get_mut(removed.entity) {
        set_swinging(&mut player, true);
    }
}

fn set_swinging(player: &mut SinewPlayer, swings: bool) {
    if player.swings != swings {
        player.swings = swings;
        player.reset_springs();
    }
}
