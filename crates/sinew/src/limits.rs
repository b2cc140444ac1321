//! The largest inputs that Sinew accepts. Anything larger is refused with [`Error::Limit`].

use crate::{Error, Result};

/// Joints in a skeleton.
pub const JOINTS: usize = 65_535;
/// Bones in a skin.
pub const BONES: usize = 65_535;
/// Vertices in all of an asset's meshes together.
pub const VERTICES: usize = 1 << 25;
/// Frames in a clip: an hour at 1,000 frames a second fits.
pub const FRAMES: usize = 1 << 22;
/// Frames times joints in a clip: an hour of 600 joints at 60 frames a second fits.
pub const JOINT_FRAMES: usize = 1 << 27;
/// Clips times joints in a file: 16,000 clips of 1,000 joints fit.
pub const CLIP_JOINTS: usize = 1 << 24;
/// Layers in a player.
pub const LAYERS: usize = 64;
/// The length of a clip and the time of a key, in seconds: one day.
pub const SECONDS: usize = 86_400;
/// The size of a file, in bytes.
pub const FILE_BYTES: usize = (1 << 31) - 1;

/// Refuses a `count` of `what` (a plural noun) that is over `limit`.
pub fn check(what: &'static str, count: usize, limit: usize) -> Result<()> {
    if count > limit { Err(Error::Limit { what, count, limit }) } else { Ok(()) }
}
