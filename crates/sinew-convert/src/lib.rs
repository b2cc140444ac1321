//! Converts models and clips for Sinew.
//!
//! ```no_run
//! let conversion = sinew_convert::convert("hero.fbx", &sinew_convert::Options::default())?;
//! for warning in conversion.warnings() {
//!     eprintln!("warning: {warning}");
//! }
//! sinew_convert::write(conversion.asset(), "hero.sinew")?;
//! # Ok::<(), sinew_convert::Error>(())
//! ```
//!
//! [`convert_bytes`] and [`encode`] do the same with no disk. Each format is a cargo feature.

// A build with few formats leaves some of the readers' shared code unused.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused))]

mod anatomy;
#[cfg(feature = "bbmod")]
pub mod bbmod;
mod compress;
mod conversion;
mod disk;
mod distinct;
mod error;
mod files;
mod images;
mod job;
mod model;
mod motion;
mod options;
mod read;
mod recipe;
mod scene;
mod warning;
mod write;

pub use conversion::{Conversion, convert_bytes, convert_from};
pub use disk::{
    Disk, Outputs, Plan, convert, convert_with_progress, first_recipe, is_recipe, write,
};
pub use error::Error;
pub use files::Files;
pub use motion::{Contact, Gait, JointMap, JointPair};
pub use options::{MaxInfluences, Options, Progress, Up};
pub use read::is_readable;
pub use recipe::names_a_model;
pub use warning::{Cause, Item, Warning};
pub use write::{Claim, Encoded, encode};
