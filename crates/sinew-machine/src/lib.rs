//! Reads, checks, draws and generates code for Sinew's animation controllers.
//!
//! ```no_run
//! let source = sinew_machine::load(&["side.fsm", "attack.fsm"])?; // or one .toml file
//! let hero = sinew::Asset::load("hero.sinew")?;
//! eprintln!("{}", source.check(Some(&hero)));
//! let machine = source.machine();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod check;
mod codegen;
mod diagnostic;
mod draft;
mod encoding;
mod expression;
mod graph;
mod include;
mod origin;
mod qfsm;
mod source;
mod text;
mod toml;
mod value;

pub use codegen::{Language, generate};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use graph::{to_dot, to_svg};
pub use source::{Source, load, load_text, load_with};

/// Reading text and TOML as controllers are read, with errors that point into the file. Recipes are read
/// with it, and so can a game's own settings be.
pub mod settings {
    pub use crate::encoding::{Decoded, decode as decode_text};
    pub use crate::text::{Place, Text};
    pub use crate::toml::read_toml;
    pub use crate::value::{Table, Value};
}
