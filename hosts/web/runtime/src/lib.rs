//! The runtime in WebAssembly, for the npm package alone.
//!
//! A reference that comes in is a handle or a place in the scratch memory. `src/wasm` sees to it that a handle is alive,
//! and that no call begins within another. The build writes the exports' TypeScript declarations from this source.

mod asset;
mod character;
mod controller;
mod crowd;
mod description;
mod frame;
mod ground;
mod ik;
mod layers;
mod locomotion;
mod memory;
mod names;
mod nodes;
mod overrides;
mod ragdoll;
mod reply;
mod snapshot;
mod status;
