//! Converts models and clips for Sinew.
#![allow(dead_code)]

mod companion;
mod error;
mod fbx;
mod gltf;
mod scene;

pub use error::Error;
