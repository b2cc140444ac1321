//! Formats that go through the `assimp` program.

mod formats;
#[path = "../obj/model.rs"]
mod model;
mod motion;
#[cfg(unix)]
mod program;
