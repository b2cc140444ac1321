//! Motion matching: a character that is steered, and finds its own way through uncut takes.
//!
//! ```no_run
//! # use sinew::{glam::*, matching::Steering, *};
//! # let (stick, dt, mut character) = (Vec3::Z, 0.016, Transform::IDENTITY);
//! let hero = Asset::load("hero.sinew")?; // from `sinew convert hero.fbx takes/*.fbx --match`
//! let mut player = Player::new(&hero);
//! player.play_matching("Locomotion")?;
//!
//! // every frame
//! player.steer(character, Steering::velocity(stick * 3.0))?;
//! player.update(dt)?;
//! player.root_motion().apply(&mut character);
//! # Ok::<(), Error>(())
//! ```

pub(crate) mod basis;
mod builder;
pub(crate) mod database;
mod features;
pub(crate) mod steering;
mod tuning;

pub use builder::{DatabaseBuilder, Take};
pub use database::{Database, Match};
pub use features::{Features, PATH_SECONDS, Waypoint};
pub use steering::{Steering, Tags};
pub use tuning::Tuning;
