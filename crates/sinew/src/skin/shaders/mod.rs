//! The skinning functions as shader source, for any engine. `docs/shaders.md` has the layouts.

/// For WebGPU and wgpu. Its opening comment tells how to use it.
pub const WGSL: &str = include_str!("skinning.wgsl");

/// For OpenGL 3.3 and later. It has no `#version` line, so that your `#define`s can go before it.
pub const GLSL_330: &str = include_str!("skinning_330.glsl");

/// For GameMaker, WebGL 1 and OpenGL ES 2: a whole vertex shader for BBMOD's vertices and its
/// `bbmod_Bones` uniform. With `SINEW_MAIN` defined as 0, it is the functions alone.
pub const GLSL_ES_100: &str = include_str!("skinning_es_100.glsl");
