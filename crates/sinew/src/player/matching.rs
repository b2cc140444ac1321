//! Steering a matched character.

use super::{LayerId, Player};
use crate::matching::{Database, Features, Steering, Waypoint};
use crate::math::Mat3x4;
use crate::{Error, Result, names};

/// What matching is doing, from [`Player::matching`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Matching<'a> {
    /// The takes.
    pub database: &'a Database,
    /// What a search would look for now. Its path is the wanted one.
    pub query: Features,
    /// Where the take that plays goes by itself, in model space.
    pub chosen: [Waypoint; 3],
}

impl Player {
    /// Has the base layer go over to motion matching. See [`LayerMut::play_matching`](super::LayerMut::play_matching).
    ///
    /// # Errors
    /// There is no such database, or another layer is matching.
    pub fn play_matching(&mut self, database: &str) -> Result<()> {
        self.layer_mut(LayerId::BASE).play_matching(database)
    }

    /// Says where a [matched](crate::matching) character should go. `character` is where it is, from model space to the
    /// world. It holds until it is said again, as long as only [root motion](Self::root_motion) moves the character.
    ///
    /// # Errors
    /// The asset has no matching database, a number is not finite, or the matrix is flat. Nothing changes.
    #[inline]
    pub fn steer(&mut self, character: impl Into<Mat3x4>, steering: Steering) -> Result<()> {
        let to_world = character.into();
        let to_model = into_model(to_world)?;
        let local = steering.moved(
            |point| to_model.transform_vector(point - to_world.translation()),
            |vector| to_model.transform_vector(vector),
        );
        if !local.is_modest() {
            return steering.check().and(local.check());
        }
        if self.asset().databases().is_empty() {
            return self.asset().database_index("").map(drop);
        }
        let matcher = &mut self.playback.guides.get_or_insert_default().matcher;
        let wait = matcher.wait;
        if matcher.pilot.steer(local, matcher.takes(&self.playback.asset).table.leg) {
            matcher.hurry();
        }
        if !matcher.is_staggered {
            let place = to_world.translation().to_array().map(f32::to_le_bytes);
            matcher.stagger(names::hash(place.into_iter().flatten()));
        }
        if matcher.wait != wait {
            self.playback.forget_caches();
        }
        Ok(())
    }

    /// What matching is doing, if a layer is at it.
    #[must_use]
    pub fn matching(&self) -> Option<Matching<'_>> {
        let matcher = self.playback.matching()?;
        let database = matcher.takes(self.asset());
        let (present, _) =
            matcher.present(&self.playback.layers[usize::from(matcher.layer)], database)?;
        let query = Features { path: matcher.pilot.predict(&database.table), ..present };
        Some(Matching { database, query, chosen: present.path })
    }

    /// The velocity in model space at which the planted feet of the base layer's clips stand still, by their
    /// [strides](crate::Clip::stride), weights and speeds.
    #[must_use]
    pub fn stride_velocity(&self) -> glam::Vec3 {
        self.playback.stride_velocity()
    }
}

#[inline]
pub(super) fn into_model(to_world: Mat3x4) -> Result<Mat3x4> {
    to_world
        .inverse()
        .ok_or_else(|| Error::Invalid("the character's matrix is flat or not finite".into()))
}
