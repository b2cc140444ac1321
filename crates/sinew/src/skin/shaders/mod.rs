//! The skinning functions as shader source, for any engine. `docs/shaders.md` has the layouts.

/// For WebGPU and wgpu. Its opening comment tells how to use it.
pub const WGSL: &str = include_str!("skinning.wgsl");
