//! Skeletal animation for games.

pub mod asset;
pub mod clip;
pub mod curve;
mod error;
mod file;
mod kernel;
pub mod limits;
pub mod math;
pub mod mesh;
mod names;
pub mod player;
pub mod pose;
pub mod skeleton;
pub mod skin;
mod time;

pub use asset::Asset;
pub use clip::Clip;
pub use error::{Error, Result};
pub use file::write_atomically;
pub use glam;
pub use kernel::InstructionSet;
pub use math::Transform;
pub use names::find as find_name;
pub use player::{Buffers, Frame, Play, Player};
pub use skeleton::{JointId, Skeleton};
pub use skin::Skinning;
pub use time::Time;
