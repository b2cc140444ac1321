//! Skeletal animation for games, for any engine: fast, allocation-free in a frame, and the same bits
//! on every platform.
//!
//! ```no_run
//! use sinew::{Asset, Buffers, Play, Player, Skinning};
//!
//! let hero = Asset::load("hero.sinew")?; // from `sinew convert hero.fbx`
//! let (idle, walk) = (hero.clip("Idle")?, hero.clip("Walk")?);
//! let hand = hero.skeleton().joint("Hand.R")?;
//! let mut player = Player::new(&hero);
//! let mut buffers = Buffers::new(&hero, Skinning::DualQuat);
//! # let (walking, dt, draw) = (true, 0.016, |_, _| ());
//!
//! // every frame
//! player.change(if walking { &walk } else { &idle }, Play::looping().fade(0.2))?;
//! player.update(dt)?;
//! let frame = player.evaluate(&mut buffers);
//! draw(frame.palette(), frame.joint(hand));
//! # Ok::<(), sinew::Error>(())
//! ```
//!
//! Units are metres, seconds and radians; space is right-handed with Y up. Where a number of seconds would
//! round, a twin has the exact [`Time`]: `advance` for `update`, `sample_at` for `sample`, `end` for
//! `duration`, and `exact_time` for `time`.

#[cfg(feature = "glam-032")]
pub extern crate glam_032 as glam;

pub mod adjust;
pub mod asset;
pub mod clip;
pub mod controller;
pub mod crowd;
pub mod curve;
mod error;
mod evaluate;
mod file;
pub mod ik;
mod kernel;
mod level;
pub mod limits;
mod logic;
pub mod machine;
pub mod matching;
pub mod math;
pub mod mesh;
pub mod names;
pub mod nodes;
pub mod plan;
mod playback;
pub mod player;
pub mod pose;
mod reserved;
pub mod rig;
pub mod skeleton;
pub mod skin;
mod snapshot;
mod sort;
mod time;

pub use asset::Asset;
pub use clip::Clip;
pub use controller::Controller;
pub use error::{Error, Result};
pub use evaluate::{Buffers, Frame};
pub use file::StagedFile;
#[cfg(not(feature = "glam-032"))]
pub use glam;
pub use kernel::InstructionSet;
pub use math::Transform;
pub use playback::Play;
pub use player::Player;
pub use skeleton::{JointId, Skeleton};
pub use skin::Skinning;
pub use time::Time;
