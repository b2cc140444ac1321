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
/// Flags in a controller, and triggers.
pub const FLAGS: usize = 64;
/// Floats in a controller.
pub const FLOATS: usize = 256;
/// States in a controller's layer.
pub const STATES: usize = 4096;
/// Machines that are nested in one another.
pub const NESTING: usize = 16;
/// Transitions in a controller's layer. One from any state counts once for each state.
pub const TRANSITIONS: usize = 1 << 20;
/// Alternatives in a condition, once it is multiplied out.
pub const TERMS: usize = 256;
/// Clips in a blend space.
pub const BLEND_CLIPS: usize = 32;
/// IK solvers on a player, and stages.
pub const SOLVERS: usize = 64;
/// Colliders in a rig.
pub const COLLIDERS: usize = 4096;
/// Constraints in a rig.
pub const CONSTRAINTS: usize = 4096;
/// Expressions in a rig.
pub const EXPRESSIONS: usize = 4096;
/// Joints of a humanoid that have a role, or are part of its spine, its neck or a limb's twist.
pub const DRIVES: usize = 255;
/// Frames in a matching database, at 30 a second: nine hours fit.
pub const MATCHED_FRAMES: usize = 1 << 20;
/// Targets that a player's root motion is warped to at once.
pub const WARPS: usize = 8;
/// Bodies in a ragdoll.
pub const BODIES: usize = 255;
/// Layers in a player or a controller.
pub const LAYERS: usize = 64;
/// Markers in a clip.
pub const MARKERS: usize = 1 << 22;
/// Marker ranges in a clip, and in a controller.
pub const RANGES: usize = 32;
/// The length of a clip and the time of a key, in seconds: one day.
pub const SECONDS: usize = 86_400;
/// The size of a file, in bytes.
pub const FILE_BYTES: usize = (1 << 31) - 1;

/// Refuses a `count` of `what` (a plural noun) that is over `limit`.
///
/// # Errors
/// [`Error::Limit`].
pub fn check(what: &'static str, count: usize, limit: usize) -> Result<()> {
    if count > limit { Err(Error::Limit { what, count, limit }) } else { Ok(()) }
}
