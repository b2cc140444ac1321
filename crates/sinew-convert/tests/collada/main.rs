//! The COLLADA reader, through the public API, on files that the tests write.

mod animation;
mod controllers;
mod damage;
mod fixture;
mod materials;
mod meshes;
mod transforms;

// The other formats' test support, of which these tests need a part.
#[allow(dead_code)]
#[path = "../fbx/document.rs"]
mod fbx;
#[allow(dead_code)]
#[path = "../gltf/posed.rs"]
mod posed;
