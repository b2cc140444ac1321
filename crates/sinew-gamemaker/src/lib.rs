//! The native library of Sinew's GameMaker extension. The scripts in `gml/` are its interface, and `docs/gamemaker.md` its manual.
//!
//! Poses are in the axes and units of BBMOD's files, and nodes go by their indices there.

#![allow(unsafe_code, reason = "GameMaker passes texts and buffers as addresses")]

mod arguments;
mod character;
mod controller;
mod crowd;
mod exports;
mod handles;
mod joints;
mod player;
mod resources;
mod state;

pub use exports::{FUNCTIONS, Function, Kind};
