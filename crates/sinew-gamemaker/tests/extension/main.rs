//! The library, called just as the package's manifest declares.

#![allow(unsafe_code, reason = "it loads a library")]

#[path = "../../examples/package/archive.rs"]
mod archive;
mod bbmod;
mod events;
mod features;
mod package;
mod poses;
#[path = "../../examples/package/project.rs"]
mod project;
mod runner;
