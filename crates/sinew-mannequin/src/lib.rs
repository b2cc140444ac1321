//! Sinew's demo character: a skinned humanoid with a sword and eight clips, made in code.
//!
//! ```
//! let hero = sinew_mannequin::asset();
//! let walk = hero.clip("Walk")?;
//! let hand = hero.skeleton().joint("Socket.R")?;
//! # Ok::<(), sinew::Error>(())
//! ```
//!
//! It is 1.8 m tall, stands on y = 0 and faces +Z, with its left at +X.
//!
//! # Joints
//!
//! ```text
//! Root ─ Hips ┬ Spine ─ Chest ┬ Neck ─ Head
//!             │               ├ Shoulder.L ─ UpperArm.L ─ Forearm.L ─ Hand.L
//!             │               └ Shoulder.R ─ UpperArm.R ─ Forearm.R ─ Hand.R ─ Socket.R
//!             ├ Thigh.L ─ Shin.L ─ Foot.L ─ Toe.L
//!             └ Thigh.R ─ Shin.R ─ Foot.R ─ Toe.R
//! ```
//!
//! # Clips
//!
//! All are keyed at 30 Hz and play on the spot: `Root` never moves.
//!
//! | Clip | Loops | |
//! |---|---|---|
//! | `Idle`, `Crouch` | yes | |
//! | `Walk`, `Run`, `CrouchWalk` | yes | The left heel lands at the start, the right halfway |
//! | `JumpUp` | no | From `Idle`'s first pose to the top of a jump; the hips carry the height |
//! | `JumpDown` | no | From there to the ground, and back to `Idle`'s first pose |
//! | `Attack` | no | From and to `Idle`'s first pose; also made for a mask of `Spine` and above |
//!
//! # Files
//!
//! After a change to the character, write `assets/` again, the second step with Blender:
//!
//! ```text
//! cargo run -p sinew-cli --example export_mannequin
//! blender --background --python crates/sinew-mannequin/export_fbx.py
//! ```

mod angle;
mod model;
mod motion;
mod rig;
mod spline;

use std::sync::LazyLock;

use sinew::glam::DAffine3;
use sinew::skin::Skin;
use sinew::{Asset, Clip, Result, Skeleton, Transform};

use rig::Joint;

/// Metres a second at which to move the character so that its feet do not slide in `Walk`.
pub const WALK_SPEED: f32 = 1.4;
/// The same for `Run`.
pub const RUN_SPEED: f32 = 3.6;
/// The same for `CrouchWalk`.
pub const CROUCH_WALK_SPEED: f32 = 0.8;

/// The character as a binary glTF file, written from [`asset`].
pub const GLB: &[u8] = include_bytes!("../assets/mannequin.glb");
/// The character as a binary FBX file in centimetres, exported by Blender from [`GLB`].
pub const FBX: &[u8] = include_bytes!("../assets/mannequin.fbx");
/// A controller for the character, as the names and texts of its sources: a TOML file, and the QFSM
/// layer that it includes. Its inputs are the float `speed` in metres a second, the flag `CROUCH`,
/// and the triggers `JUMP` and `ATTACK`.
pub const CONTROLLER: [(&str, &str); 2] = [
    ("mannequin.toml", include_str!("../assets/mannequin.toml")),
    ("arms.fsm", include_str!("../assets/arms.fsm")),
];

const VALID: &str = "the mannequin is made from constants, which its tests check";

/// The character with all its clips, holding the sword. Made once, then shared.
#[must_use]
pub fn asset() -> Asset {
    static ASSET: LazyLock<Asset> = LazyLock::new(|| character(true).expect(VALID));
    ASSET.clone()
}

/// The same character, skeleton and clips, with nothing in its hand.
#[must_use]
pub fn unarmed() -> Asset {
    static ASSET: LazyLock<Asset> = LazyLock::new(|| character(false).expect(VALID));
    ASSET.clone()
}

/// The sword alone, with its grip at the origin and its point along +Y.
///
/// Draw it with the transform of `Socket.R` to put it in the hand of [`unarmed`].
#[must_use]
pub fn sword() -> Asset {
    static ASSET: LazyLock<Asset> = LazyLock::new(|| lone_sword().expect(VALID));
    ASSET.clone()
}

/// The bare skeleton with three uncut takes for motion matching: `Walking`, `Jogging` and `Running`. As in a
/// capture, the hips carry the travel. Made once, then shared.
#[must_use]
pub fn takes() -> Asset {
    static ASSET: LazyLock<Asset> = LazyLock::new(|| bare(motion::takes).expect(VALID));
    ASSET.clone()
}

/// The bare skeleton with `GetUpFromBack` and `GetUpFromFront`, for a ragdoll. Both end in `Idle`'s first pose.
#[must_use]
pub fn get_ups() -> Asset {
    static ASSET: LazyLock<Asset> = LazyLock::new(|| bare(motion::get_up_clips).expect(VALID));
    ASSET.clone()
}

fn bare(clips: fn(&Skeleton) -> Result<Vec<Clip>>) -> Result<Asset> {
    let skeleton = rig::skeleton()?;
    assemble(&skeleton, Vec::new(), clips(&skeleton)?)
}

fn character(armed: bool) -> Result<Asset> {
    let skeleton = rig::skeleton()?;
    let mut meshes = model::body()?;
    if armed {
        meshes.extend(model::sword(Joint::Socket.id(&skeleton)?, Joint::Socket.rest_in_model())?);
    }
    assemble(&skeleton, meshes, motion::clips(&skeleton)?)
}

fn lone_sword() -> Result<Asset> {
    let mut skeleton = Skeleton::builder();
    let grip = skeleton.add("Sword", None, Transform::IDENTITY);
    assemble(&skeleton.build()?, model::sword(grip, DAffine3::IDENTITY)?, Vec::new())
}

fn assemble(skeleton: &Skeleton, meshes: model::Meshes, clips: Vec<Clip>) -> Result<Asset> {
    let mut asset = Asset::builder(skeleton).skin(Skin::at_rest(skeleton));
    for (index, (mesh, material)) in meshes.into_iter().enumerate() {
        asset = asset.mesh(mesh.with_material(index)).material(material);
    }
    asset.set_clips(clips).build()
}
