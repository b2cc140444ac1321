//! The crowd that poses all characters.

use std::collections::HashMap;

use bevy::ecs::system::{ReadOnlySystemParam, StaticSystemParam};
use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;
use sinew::asset::Fingerprint;
use sinew::crowd::{self, Crowd, CrowdSlice, SocketId};
use sinew::{JointId, Player, Skeleton, Skinning};

use crate::player::{Round, Slot};
use crate::{GroundQuery, SinewPlayer};

/// Fewer characters are posed sooner than another thread is woken.
const LEAST_FOR_A_THREAD: usize = 64;

#[derive(Resource)]
pub(crate) struct Poses {
    /// Each with the entities of its characters.
    crowds: [(Crowd, Vec<Entity>); 2],
    sockets: HashMap<(Fingerprint, JointId), SocketId>,
}

impl Default for Poses {
    fn default() -> Self {
        let empty = Skeleton::builder()
            .build()
            .and_then(|skeleton| sinew::Asset::builder(&skeleton).build());
        let crowd = Crowd::new(&empty.expect("an asset may be empty"), Skinning::Linear);
        Self { crowds: [(crowd.clone(), Vec::new()), (crowd, Vec::new())], sockets: default() }
    }
}

impl Poses {
    /// The crowd that has a character's pose, and its index there.
    #[inline]
    pub fn find(&self, entity: Entity, player: &SinewPlayer) -> Option<(&Crowd, usize)> {
        let Slot { round, index } = player.slot?;
        let (crowd, entities) = &self.crowds[round as usize];
        // An entity that was disabled has kept a slot that is now another's.
        (entities.get(index as usize) == Some(&entity)).then_some((crowd, index as usize))
    }

    /// A new socket empties the main crowd until it runs again.
    pub fn socket(&mut self, asset: &sinew::Asset, joint: JointId) -> sinew::Result<SocketId> {
        let key = (asset.fingerprint(), joint);
        if let Some(&id) = self.sockets.get(&key) {
            return Ok(id);
        }
        let (crowd, entities) = &mut self.crowds[Round::Main as usize];
        let id = crowd.add_socket_for(asset, joint)?;
        entities.clear();
        self.sockets.insert(key, id);
        Ok(id)
    }

    /// Has `job` pose each share of the characters, on the task pool. It is also given all their entities.
    pub fn run<'a>(
        &mut self,
        round: Round,
        characters: impl Iterator<Item = (Entity, &'a mut SinewPlayer)>,
        job: impl Fn(CrowdSlice<'_, Member<'a>>, &[Entity]) -> sinew::Result<()> + Sync,
    ) {
        let (crowd, entities) = &mut self.crowds[round as usize];
        let mut members = Vec::with_capacity(entities.len());
        entities.clear();
        for (entity, character) in characters {
            character.slot = Some(Slot { round, index: members.len() as u32 });
            entities.push(entity);
            // Only the main round may change a character's state.
            members.push(Member { swings: character.swings && round == Round::Main, character });
        }
        let pool = ComputeTaskPool::get();
        let threads = pool.thread_num().min(members.len() / LEAST_FOR_A_THREAD);
        let (job, entities) = (&job, &entities[..]);
        let parts = crowd.parts(&mut members, threads);
        let results: Vec<_> = if threads <= 1 {
            parts.map(|part| job(part, entities)).collect()
        } else {
            pool.scope(|scope| {
                parts.for_each(|part| scope.spawn(async move { job(part, entities) }))
            })
        };
        for result in results {
            if let Err(sinew::Error::Character { index, cause, .. }) = result {
                members[index].character.loaded.log_failure(entities[index], "be posed", &cause);
            }
        }
    }
}

pub(crate) struct Member<'a> {
    character: &'a mut SinewPlayer,
    swings: bool,
}

impl crowd::Character for Member<'_> {
    fn advance(&mut self, step: sinew::Time) -> sinew::Result<()> {
        self.character.player.advance(step)
    }

    #[inline]
    fn player(&self) -> &Player {
        &self.character.player
    }

    fn player_mut(&mut self) -> Option<&mut Player> {
        self.swings.then_some(&mut self.character.player)
    }
}

impl AsMut<Player> for Member<'_> {
    fn as_mut(&mut self) -> &mut Player {
        &mut self.character.player
    }
}

pub(crate) fn pose<G>(
    mut poses: ResMut<Poses>,
    mut characters: Query<(Entity, &mut SinewPlayer)>,
    places: TransformHelper,
    ground: StaticSystemParam<G>,
) where
    G: ReadOnlySystemParam + 'static,
    for<'w, 's> G::Item<'w, 's>: GroundQuery,
{
    let characters = characters.iter_mut().map(|(entity, character)| {
        let character = character.into_inner();
        tell_place(entity, character, &places);
        (entity, character)
    });
    let ground = &*ground;
    poses.run(Round::Main, characters, |part, entities| {
        part.evaluate_on(|index, point| ground.below(entities[index], point))
    });
}

/// Only stages and springs ask where a character is.
#[inline]
fn tell_place(entity: Entity, character: &mut SinewPlayer, places: &TransformHelper) {
    if std::mem::take(&mut character.was_touched) && !character.is_adjusted {
        character.is_adjusted = !character.shows_only_its_clips();
    }
    if character.is_adjusted
        && let Some(place) = crate::transform::place(places, entity)
    {
        character.attempt(entity, "be placed", |character| character.player.set_place(place));
    }
}
