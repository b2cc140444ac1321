//! Motion matching, and steering it.

use std::borrow::Cow;

use bevy::ecs::entity_disabling::Disabled;
use bevy::math::Affine3A;
use bevy::prelude::*;
use sinew::matching::Waypoint;

use crate::{Controller, SinewPlayer};

/// Has a character find its own way through its asset's takes, to where its [`Steering`] says.
///
/// A clip that is played ends the matching, and inserting this again goes back to it. A
/// [`Controller`] with a matching state needs only the [`Steering`].
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Steering)]
pub struct Matching {
    /// By default it is the asset's first.
    pub database: Option<Cow<'static, str>>,
}

/// Where a character with [`Matching`] or a [`Controller`] should go, in the world. Heights do not count.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct Steering {
    /// In metres a second.
    pub velocity: Vec3,
    /// The way to face. By default it is the way that it goes.
    pub facing: Option<Vec3>,
    /// Only takes with just these tags are played.
    pub tags: Vec<Cow<'static, str>>,
    /// The game's own prediction, in place of the velocity: where to be in 1/3, 2/3 and 1 s.
    #[reflect(ignore)]
    pub path: Option<[Waypoint; 3]>,
    /// The game's capsule, if that leads. By default the animation does.
    pub leader: Option<Leader>,
}

/// A capsule that a matched character keeps close to. Set it in every frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Leader {
    /// Where it is in the world, after this frame's move.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
}

impl Steering {
    fn for_asset(&self, asset: &sinew::Asset) -> sinew::Result<sinew::matching::Steering> {
        let mut steering = match self.path {
            Some(path) => sinew::matching::Steering::path(path),
            None => sinew::matching::Steering::velocity(self.velocity),
        };
        if let Some(facing) = self.facing {
            steering = steering.facing(facing);
        }
        if let Some(Leader { position, velocity }) = self.leader {
            steering = steering.following(position, velocity);
        }
        if !self.tags.is_empty() {
            steering = steering.tags(asset.tags(self.tags.iter().map(AsRef::as_ref))?);
        }
        Ok(steering)
    }
}

const ACTION: &str = "match motion";

pub(crate) fn start_matching(
    mut characters: Query<(Entity, &Matching, &mut SinewPlayer), Changed<Matching>>,
) {
    for (entity, matching, mut player) in &mut characters {
        player.attached.matching_failed =
            !player.attempt(entity, ACTION, |SinewPlayer { player, loaded, .. }| {
                let first = loaded.asset.databases().first().map_or("", |database| database.name());
                player.play_matching(matching.database.as_deref().unwrap_or(first))
            });
    }
}

type Steered<'a> = (Entity, &'a Steering, &'a mut SinewPlayer, Has<Matching>, Has<Controller>);

/// Steering that neither component asks for is left over from one that was removed.
pub(crate) fn steer(mut characters: Query<Steered>, places: TransformHelper) {
    characters.par_iter_mut().for_each(
        |(entity, steering, mut player, is_matched, is_controlled)| {
            if !(is_matched || is_controlled) {
                return;
            }
            let Some(place) = crate::transform::place(&places, entity) else { return };
            player.attempt(entity, ACTION, |SinewPlayer { player, .. }| {
                player.steer(place, steering.for_asset(player.asset())?)
            });
        },
    );
}

/// Steering holds until it is given again, so the character would go on for good.
pub(crate) fn halt(
    removed: On<Remove, (Matching, Steering)>,
    mut players: Query<&mut SinewPlayer, Allow<Disabled>>,
) {
    if let Ok(mut player) = players.get_mut(removed.entity) {
        // It fails only for an asset with no takes, which was never steered.
        _ = player.steer(Affine3A::IDENTITY, sinew::matching::Steering::velocity(Vec3::ZERO));
    }
}
