//! A material on the GPU.

use sinew::mesh::{self, Alpha, Filter, TextureUse, Tiling};
use wgpu::{AddressMode, BindGroup, Device, FilterMode, Sampler, TextureView};

use crate::layouts::{Layouts, MaterialData, flag};
use crate::uploader::Uploader;
use crate::validation::checked;
use crate::{Error, Result};

/// One of a model's materials or meshes: a `usize` for its index, or a `&str` for its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slot<'a> {
    /// As in [`Asset::materials`](sinew::Asset::materials) or [`Asset::meshes`](sinew::Asset::meshes). Meshes
    /// without a material have the one after the last.
    Index(usize),
    /// The first material of this name, or all meshes of it.
    Name(&'a str),
}

impl From<usize> for Slot<'_> {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl<'a> From<&'a str> for Slot<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

#[derive(Debug)]
pub(crate) struct Material {
    pub name: String,
    pub data: MaterialData,
    pub flags: u32,
    pub double_sided: bool,
    /// The normals and the emission.
    others: [TextureView; 2],
    /// For the base colour, the normals and the emission.
    samplers: [Sampler; 3],
    pub group: BindGroup,
}

impl Material {
    /// `images` are the base colour, the normals and the emission, where there are any.
    pub fn new(
        index: usize,
        source: &mesh::Material,
        images: [Option<TextureView>; 3],
        morphs: &TextureView,
        gpu: Uploader<'_>,
    ) -> Self {
        let (layouts, white) = (gpu.layouts, &gpu.textures.white);
        let uses = uses(source);
        // A base colour that is set later is sampled as the material's first texture is.
        let first = uses.into_iter().flatten().next().unwrap_or_default();
        let samplers = uses.map(|used| sampler(gpu.device, used.unwrap_or(first)));
        let flags = flag::when(source.alpha == Alpha::Blend, flag::BLEND)
            | flag::when(images[1].is_some(), flag::NORMAL_MAP);
        // The factor beside a texture is mostly white, so a lost texture would set the whole mesh aglow.
        let is_emission_lost = source.emissive_texture.is_some() && images[2].is_none();
        let [base, normals, emission] = images.map(|image| image.unwrap_or_else(|| white.clone()));
        let [red, green, blue] = if is_emission_lost { [0.0; 3] } else { source.emissive };
        let data = MaterialData {
            base_color: source.base_color,
            emissive: [
                red,
                green,
                blue,
                if let Alpha::Mask(cutoff) = source.alpha { cutoff } else { 0.0 },
            ],
            metallic: source.metallic,
            roughness: source.roughness,
            uv_sets: (0..3)
                .map(|at| flag::when(uses[at].is_some_and(|used| used.uv_set == 1), 1 << at))
                .sum(),
            index: index as u32,
        };
        let group = layouts.material([&base, &normals, &emission], &samplers, morphs);
        let (name, double_sided) = (source.name.clone(), source.double_sided);
        Self { name, data, flags, double_sided, others: [normals, emission], samplers, group }
    }

    /// Its bind group with another base colour.
    pub fn with_texture(
        &self,
        base: &TextureView,
        layouts: &Layouts,
        morphs: &TextureView,
    ) -> Result<BindGroup> {
        let images = [base, &self.others[0], &self.others[1]];
        checked(&layouts.device, || layouts.material(images, &self.samplers, morphs)).map_err(
            |error| Error::Device(format!("a material takes a filterable 2D texture: {error}")),
        )
    }

    pub fn blends(&self) -> bool {
        self.flags & flag::BLEND != 0
    }
}

/// The textures that are drawn.
fn uses(source: &mesh::Material) -> [Option<TextureUse>; 3] {
    [source.base_color_texture, source.normal_texture, source.emissive_texture]
}

fn sampler(device: &Device, TextureUse { tiling, filter, .. }: TextureUse) -> Sampler {
    let [address_mode_u, address_mode_v] = tiling.map(|tiling| match tiling {
        Tiling::Mirror => AddressMode::MirrorRepeat,
        Tiling::Clamp => AddressMode::ClampToEdge,
        _ => AddressMode::Repeat,
    });
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if filter == Filter::Nearest {
            FilterMode::Nearest
        } else {
            FilterMode::Linear
        },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
