//! Letting time pass, and moving characters by their root motion.

use bevy::prelude::*;
use sinew::clip::RootMotion;

use crate::SinewPlayer;
use crate::transform::{to_bevy, to_sinew};

/// Keeps root motion from moving the character's `Transform`. Read [`SinewPlayer`]'s `root_motion` after
/// [`Advance`](crate::SinewSystems::Advance), and give it to the game's physics.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct ManualRootMotion;

pub(crate) fn advance(
    time: Res<Time>,
    mut characters: Query<(Entity, &mut SinewPlayer, &mut Transform, Has<ManualRootMotion>)>,
) -> Result {
    let step = sinew::Time::step(time.delta_secs_f64())?;
    characters.par_iter_mut().for_each(|(entity, mut character, mut transform, is_manual)| {
        character.attempt(entity, "advance", |SinewPlayer { player, .. }| {
            player.advance(step)?;
            if !is_manual && player.root_motion() != RootMotion::NONE {
                let mut moved = to_sinew(*transform);
                player.root_motion().apply(&mut moved);
                *transform = to_bevy(moved);
            }
            Ok(())
        });
    });
    Ok(())
}
