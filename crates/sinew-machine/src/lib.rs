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
mod origin;
mod qfsm;
mod source;
mod text;
mod toml;
mod value;

pub use codegen::{Language, generate};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
#[doc(hidden)] // for sinew-convert, whose text formats are saved in the same ways
pub use encoding::decode as decode_text;
pub use graph::{to_dot, to_svg};
pub use source::{Source, load, load_text};
