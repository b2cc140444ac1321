//! What the game tells its feet.

use glam::Vec3;

/// The game's answer to a ground query, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// Where a ray straight down met the ground.
    pub point: Vec3,
    /// The ground's normal there.
    pub normal: Vec3,
}

impl Ground {
    /// The ground at `point`. The normal need not be of unit length.
    #[must_use]
    pub const fn new(point: Vec3, normal: Vec3) -> Self {
        Self { point, normal }
    }

    /// The query of a level floor at this height, for [`evaluate_on`](crate::Player::evaluate_on).
    pub fn level(height: f32) -> impl Fn(Vec3) -> Option<Self> + Copy {
        move |above| Some(Self::new(above.with_y(height), Vec3::Y))
    }
}

/// How [`Feet`](super::Feet) behave. Lengths are shares of the leg's length, so the defaults suit any size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// Ground farther above or below the character than this is a wall or a ledge. 0.5 by default.
    pub step: f32,
    /// A foot whose ankle or toe is within this of its height at rest is down. 0.03 by default.
    pub contact: f32,
    /// How far a planted foot is held from where the clip has it, before it is dragged along. 0 holds
    /// nothing. 0.15 by default.
    pub hold: f32,
    /// The most that a sole tilts, in radians. 0.7 by default.
    pub tilt: f32,
    /// Seconds to fade in or out, and to let go of a held foot. 0.15 by default.
    pub fade: f32,
}

impl Default for Footing {
    fn default() -> Self {
        Self { step: 0.5, contact: 0.03, hold: 0.15, tilt: 0.7, fade: 0.15 }
    }
}
