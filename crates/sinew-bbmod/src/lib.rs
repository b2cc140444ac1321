//! Reads and writes the files of BBMOD, the 3D library for GameMaker.
//!
//! ```no_run
//! // The model, with each `Character_*.bbanim` beside it.
//! let hero = sinew_bbmod::load("Character.bbmod")?;
//! let walk = hero.clip("Character_Walk")?;
//!
//! let settings = sinew_bbmod::Settings::default();
//! for file in sinew_bbmod::export(&hero, "out/Hero.bbmod", &settings)?.files {
//!     std::fs::write(&file.path, &file.bytes)?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Model`] loads from memory and takes clips one by one. [`document`] has the files as they are.

mod axes;
pub mod colour;
pub mod document;
mod export;
mod folder;
mod import;

pub use axes::Up;
pub use export::{
    Attributes, Export, File, Flips, Follows, Motion, Outline, OutlineNode, SLOTS, Settings,
    export, export_with, named_slot,
};
pub use folder::{clips_beside, load, model_beside};
pub use import::{Import, Model};
