//! Feet on the game's ground.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sinew::adjust::StageId;
use sinew::ik::{Footing, Ground};

use crate::SinewPlayer;

/// Keeps a humanoid's planted feet still, and on the ground that the plugin's [`GroundQuery`] finds.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct Feet {
    /// While the character jumps or falls, its feet fade back to the clip's.
    pub airborne: bool,
    /// How they behave. The default suits a character of any size.
    #[reflect(ignore)]
    pub footing: Footing,
}

/// A read-only system parameter that casts rays for [`Feet`]. Give it to
/// [`SinewPlugin::with_ground`](crate::SinewPlugin::with_ground).
pub trait GroundQuery: Sync {
    /// Where a ray straight down from a point in the world meets the ground. It should pass through the
    /// `character`'s own colliders.
    fn below(&self, character: Entity, point: Vec3) -> Option<Ground>;
}

/// A level floor under each character's origin.
#[derive(SystemParam)]
pub(crate) struct Level<'w, 's>(TransformHelper<'w, 's>);

impl GroundQuery for Level<'_, '_> {
    fn below(&self, character: Entity, point: Vec3) -> Option<Ground> {
        let place = crate::transform::place(&self.0, character)?;
        let up = place.transform_vector3(Vec3::Y).normalize();
        let height = up.dot(point - Vec3::from(place.translation));
        Some(Ground::new(point - up * height, up))
    }
}

pub(crate) fn attach(
    character: &mut SinewPlayer,
    footing: Footing,
) -> sinew::Result<StageId<sinew::ik::Feet>> {
    let id = match character.attached.feet {
        Some((id, known)) if known == footing => return Ok(id),
        Some((id, _)) => {
            let feet = character.stage_mut(id)?;
            *feet = feet.clone().with_footing(footing)?;
            id
        }
        None => {
            let feet = sinew::ik::Feet::humanoid(character.asset().skeleton())?;
            character.add_stage(feet.with_footing(footing)?)?
        }
    };
    character.attached.feet = Some((id, footing));
    Ok(id)
}

pub(crate) fn apply_feet(mut characters: Query<(Entity, &Feet, &mut SinewPlayer), Changed<Feet>>) {
    for (entity, feet, mut player) in &mut characters {
        player.attempt(entity, "place its feet", |player| {
            let id = attach(player, feet.footing)?;
            player.stage_mut(id).map(|stage| stage.set_airborne(feet.airborne))
        });
    }
}

/// A player keeps its stages, so feet that are removed stay faded out.
pub(crate) fn release_feet(
    removed: On<Remove, Feet>,
    mut players: Query<&mut SinewPlayer, Allow<Disabled>>,
) {
    if let Ok(mut player) = players.get_mut(removed.entity)
        && let Some((id, _)) = player.attached.feet
        && let Ok(stage) = player.stage_mut(id)
    {
        stage.set_airborne(true);
    }
}
