//! Reads, checks, draws and generates code for Sinew's animation controllers.

mod graph;

pub use graph::{to_dot, to_svg};
