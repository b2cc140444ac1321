use crate::Result;
use crate::error::ensure;

/// How a surface looks, in glTF's metallic-roughness model. Each factor multiplies its texture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The name, which need not be unique.
    pub name: String,
    /// Linear red, green, blue and alpha. White by default.
    pub base_color: [f32; 4],
    /// From 0, the default, to 1.
    pub metallic: f32,
    /// From 0 to 1, the default.
    pub roughness: f32,
    /// Linear red, green and blue. Black by default.
    pub emissive: [f32; 3],
    /// What the base colour's alpha means.
    pub alpha: Alpha,
    /// Whether back faces are drawn too. Off by default.
    pub double_sided: bool,
    /// In sRGB.
    pub base_color_texture: Option<TextureUse>,
    /// In tangent space, with green pointing up the image.
    pub normal_texture: Option<TextureUse>,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_texture: Option<TextureUse>,
    /// In sRGB.
    pub emissive_texture: Option<TextureUse>,
    /// In red.
    pub occlusion_texture: Option<TextureUse>,
}

impl Material {
    /// A white, rough, opaque material.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            base_color: [1.0; 4],
            metallic: 0.0,
            roughness: 1.0,
            emissive: [0.0; 3],
            alpha: Alpha::Opaque,
            double_sided: false,
            base_color_texture: None,
            normal_texture: None,
            metallic_roughness_texture: None,
            emissive_texture: None,
            occlusion_texture: None,
        }
    }

    /// Checks the material against an asset's number of textures.
    pub(crate) fn check(&self, textures: usize) -> Result<()> {
        let name = &self.name;
        let cutoff = if let Alpha::Mask(cutoff) = self.alpha { cutoff } else { 0.0 };
        let factors =
            [&self.base_color[..], &self.emissive, &[self.metallic, self.roughness, cutoff]];
        ensure!(
            factors.concat().iter().all(|x| x.is_finite()),
            "material {name:?} has a factor that is not finite"
        );
        let slots = [
            self.base_color_texture,
            self.normal_texture,
            self.metallic_roughness_texture,
            self.emissive_texture,
            self.occlusion_texture,
        ];
        for TextureUse { texture, uv_set, .. } in slots.into_iter().flatten() {
            ensure!(
                texture < textures,
                "material {name:?} uses texture {texture}, but the asset has {textures} textures"
            );
            ensure!(
                uv_set < 2,
                "material {name:?} uses texture coordinates {uv_set}, but there are only 0 and 1"
            );
        }
        Ok(())
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing: the surface is solid.
    #[default]
    Opaque,
    /// The surface has holes where alpha is below this.
    Mask(f32),
    /// The surface is see-through.
    Blend,
}

/// A material's use of a [`Texture`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureUse {
    /// The texture's index in the asset.
    pub texture: usize,
    /// Which of the mesh's sets of texture coordinates: 0, the default, or 1.
    pub uv_set: u8,
    /// Along u and along v.
    pub tiling: [Tiling; 2],
    /// How texels are magnified.
    pub filter: Filter,
}

impl TextureUse {
    /// A texture on the first set of coordinates, repeating and smooth.
    #[must_use]
    pub fn new(texture: usize) -> Self {
        Self { texture, ..Self::default() }
    }
}

/// What a texture shows outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tiling {
    /// Itself again.
    #[default]
    Repeat,
    /// Itself, mirrored every other time.
    Mirror,
    /// Its edge.
    Clamp,
}

/// How a texture is magnified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Smoothly.
    #[default]
    Linear,
    /// As squares.
    Nearest,
}

/// An image file's bytes, as the source had them. The runtime decodes no images.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// The image's name or file name.
    pub name: String,
    /// The whole file: mostly a PNG or a JPEG.
    pub bytes: Vec<u8>,
}

impl Texture {
    /// A texture from an image file's bytes.
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), bytes }
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({:?}, {} bytes)", self.name, self.bytes.len())
    }
}
