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

mod anatomy;
mod assimp;
pub mod bbmod;
mod bvh;
mod character;
mod clips;
mod collada;
mod companion;
mod conversion;
mod edit;
mod error;
mod fbx;
mod format;
mod gait;
mod glb;
mod gltf;
mod obj;
mod options;
mod output;
mod pipeline;
mod recipe;
mod retarget;
mod scene;
mod text;

pub use conversion::{Conversion, JointMap, Progress, convert, convert_with_progress};
pub use error::Error;
pub use format::is_readable;
pub use gait::{Contact, Gait};
pub use options::{MaxInfluences, Options};
pub use output::{Encoded, encode, write};
pub use recipe::{first_recipe, is_recipe};
pub use retarget::JointPair;
pub use sinew_bbmod::Up;
