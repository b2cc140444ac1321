//! A level of detail that the game chooses.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use sinew::player::Detail;

use crate::SinewPlayer;

/// Sets how often and how finely a character is posed, whatever the cameras see. The default is
/// [`Detail::FULL`]: use it where sockets, feet or springs must be the same on every machine.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FixedDetail(pub Detail);

pub(crate) fn apply_fixed_detail(
    mut characters: Query<(&FixedDetail, &mut SinewPlayer), Changed<FixedDetail>>,
) {
    for (&FixedDetail(detail), mut character) in &mut characters {
        character.player.set_detail(detail);
    }
}

pub(crate) fn release_detail(
    removed: On<Remove, FixedDetail>,
    mut players: Query<&mut SinewPlayer, Allow<Disabled>>,
) {
    if let Ok(mut character) = players.get_mut(removed.entity) {
        character.player.set_detail(Detail::FULL);
    }
}
