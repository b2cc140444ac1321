//! Converts as BBMOD's own converter does: in the source's units and axes, with its switches.
//!
//! ```no_run
//! use sinew_convert::bbmod::{Flags, convert};
//!
//! let mut flags = Flags::default();
//! flags.settings.z_up = true;
//! convert("hero.fbx", "hero.bbmod", &flags)?.write()?;
//! # Ok::<(), sinew_convert::Error>(())
//! ```

mod conversion;
mod flags;
mod graph;
mod importer;
mod looks;
mod switches;

pub use conversion::convert;
pub use flags::{Flags, Normals};
pub use sinew_bbmod::{Attributes, Flips, Settings};
pub use switches::Switches;
