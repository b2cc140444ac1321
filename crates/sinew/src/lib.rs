//! Skeletal animation for games.

pub mod curve;
mod error;
pub mod limits;
pub mod math;
pub mod mesh;
mod names;
pub mod skeleton;
mod time;

pub use error::{Error, Result};
pub use glam;
pub use math::Transform;
pub use skeleton::{JointId, Skeleton};
pub use time::Time;
