//! What a game wants of a matched character.

use glam::Vec3;

use super::{PATH_SECONDS, Waypoint};
use crate::error::ensure;
use crate::{Result, names};

/// Takes the height out of a vector, but leaves one that is not finite so.
const LEVEL: Vec3 = Vec3::new(1.0, 0.0, 1.0);

/// A set of takes' tags, from [`Asset::tags`](crate::Asset::tags). Only takes with just these are played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tags(pub(crate) u64);

impl Tags {
    /// The takes that have no tag.
    pub const NONE: Self = Self(0);

    /// The names are distinct, and in any order.
    pub(crate) fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().fold(0, |all, name| all ^ names::hash(name.bytes())))
    }

    /// A number that is the same for these names in any asset.
    #[must_use]
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The tags that gave this number.
    #[must_use]
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// Where a character should go, in the world: `Steering::velocity(stick).facing(aim)`. Heights do not count.
///
/// The numbers are checked by the call that takes it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Steering {
    pub(crate) velocity: Vec3,
    pub(crate) facing: Option<Vec3>,
    pub(crate) path: Option<[Waypoint; 3]>,
    /// Its place and its velocity.
    pub(crate) capsule: Option<[Vec3; 2]>,
    pub(crate) tags: Tags,
}

impl Steering {
    /// A wanted velocity, in metres a second. The character turns to where it goes.
    pub fn velocity(velocity: Vec3) -> Self {
        Self { velocity, ..Self::default() }
    }

    /// The game's own prediction, for each of [`PATH_SECONDS`]. A facing of no length keeps
    /// the present one.
    pub fn path(path: [Waypoint; 3]) -> Self {
        Self { path: Some(path), ..Self::default() }
    }

    /// Has it face this way wherever it goes, which needs takes that strafe. One of no length counts as none.
    pub fn facing(self, facing: Vec3) -> Self {
        Self { facing: Some(facing), ..self }
    }

    /// Has the game's capsule lead. In each frame, give its place at the end of the coming update, and its velocity.
    /// Root motion then keeps the character within the [leash](super::Tuning::leash) of it.
    pub fn following(self, position: Vec3, velocity: Vec3) -> Self {
        Self { capsule: Some([position, velocity]), ..self }
    }

    /// Chooses the takes.
    pub fn tags(self, tags: Tags) -> Self {
        Self { tags, ..self }
    }

    /// Over the next second, in model space.
    #[inline]
    pub(crate) fn mean_velocity(&self) -> Vec3 {
        self.path.map_or(self.velocity, |path| path[2].position / PATH_SECONDS[2])
    }

    /// A quick test that [`check`](Self::check) will pass.
    #[inline]
    pub(crate) fn is_modest(&self) -> bool {
        let is_modest = |vector: &Vec3| vector.length_squared() <= 1e18;
        is_modest(&self.velocity)
            && self.facing.iter().all(is_modest)
            && self.capsule.iter().flatten().all(is_modest)
            && self.path.iter().flatten().all(|it| is_modest(&it.position) && is_modest(&it.facing))
    }

    #[cold]
    pub(crate) fn check(&self) -> Result<()> {
        let check = |what: &str, vector: Vec3| {
            ensure!(
                vector.length_squared() <= 1e18,
                "the steering's {what} is {vector}, but must be finite and within 1e9"
            );
            Ok(())
        };
        check("velocity", self.velocity)?;
        self.facing.into_iter().try_for_each(|facing| check("facing", facing))?;
        self.capsule.into_iter().flatten().try_for_each(|vector| check("capsule", vector))?;
        self.path
            .iter()
            .flatten()
            .try_for_each(|it| check("path", it.position).and(check("path", it.facing)))
    }

    /// In another space, and level there.
    #[inline]
    pub(crate) fn moved(
        &self,
        point: impl Fn(Vec3) -> Vec3,
        vector: impl Fn(Vec3) -> Vec3,
    ) -> Self {
        let point = |it| point(it) * LEVEL;
        let vector = |it| vector(it) * LEVEL;
        let waypoint =
            |it: Waypoint| Waypoint { position: point(it.position), facing: vector(it.facing) };
        Self {
            velocity: vector(self.velocity),
            facing: self.facing.map(vector),
            path: self.path.map(|path| path.map(waypoint)),
            capsule: self.capsule.map(|[position, velocity]| [point(position), vector(velocity)]),
            tags: self.tags,
        }
    }
}
