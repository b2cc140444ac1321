//! What a renderer is made for.

use wgpu::{BindGroupLayout, CompareFunction, TextureFormat};

/// Where the palettes of a frame go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PaletteBinding {
    /// In storage buffers, with no limit on bones.
    Storage,
    /// In uniform buffers of [128 bones](crate::UNIFORM_BONES), and a crowd's in a texture, as WebGL2 needs.
    Uniform,
}

/// The render pass that a [`Renderer`](crate::Renderer) draws in, and how it shades.
#[derive(Clone, Debug)]
#[must_use]
pub struct Settings {
    pub(crate) color: TextureFormat,
    pub(crate) depth: Option<TextureFormat>,
    pub(crate) compare: CompareFunction,
    pub(crate) samples: u32,
    pub(crate) palettes: Option<PaletteBinding>,
    pub(crate) fragment: Option<String>,
    pub(crate) bindings: Option<BindGroupLayout>,
}

impl Settings {
    /// For a pass with one colour target, no depth buffer and one sample. Into an 8- or 10-bit target
    /// that is not sRGB, the stock shader encodes sRGB itself.
    pub fn new(color: TextureFormat) -> Self {
        let (compare, samples) = (CompareFunction::Less, 1);
        Self {
            color,
            depth: None,
            compare,
            samples,
            palettes: None,
            fragment: None,
            bindings: None,
        }
    }

    /// Sets the format of the pass's depth buffer.
    pub fn depth(self, format: TextureFormat) -> Self {
        Self { depth: Some(format), ..self }
    }

    /// Sets the depth test, as for a reversed z. `Less` by default.
    pub fn depth_compare(self, compare: CompareFunction) -> Self {
        Self { compare, ..self }
    }

    /// Sets the pass's samples for each pixel.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Sets where palettes go. By default it is storage buffers if the device has any.
    pub fn palette_binding(self, palettes: PaletteBinding) -> Self {
        Self { palettes: Some(palettes), ..self }
    }

    /// Replaces the stock shading with WGSL that defines
    /// `@fragment fn fragment(surface: Surface) -> @location(0) vec4<f32>`. `docs/gpu.md` lists what it can use.
    pub fn fragment(self, wgsl: impl Into<String>) -> Self {
        Self { fragment: Some(wgsl.into()), ..self }
    }

    /// Gives that shader a bind group 3 of this layout, which you set on the pass.
    pub fn fragment_bindings(self, layout: &BindGroupLayout) -> Self {
        Self { bindings: Some(layout.clone()), ..self }
    }

    pub(crate) fn encodes_srgb(&self) -> bool {
        use TextureFormat::{Bgra8Unorm, Rgb10a2Unorm, Rgba8Unorm};
        matches!(self.color, Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm)
    }
}
