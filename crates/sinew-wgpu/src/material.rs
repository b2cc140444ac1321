//! A material on the GPU.

use sinew::mesh::{self, Alpha, Filter, TextureUse, Tiling};
use wgpu::{AddressMode, BindGroup, Device, FilterMode, Sampler, TextureView};

use crate::layouts::{Layouts, MaterialData, flag};
use crate::validation::checked;
use crate::{Error, Renderer, Result};

/// One of a model's materials: a `usize` for its index, or a `&str` for its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slot<'a> {
    /// As in [`Asset::materials`](sinew::Asset::materials). Meshes without a material have the next.
    Index(usize),
    /// The first of this name.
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
    sampler: Sampler,
    pub group: BindGroup,
}

impl Material {
    /// `images` are the base colour, the normals and the emission, where there are any.
    pub fn new(
        index: usize,
        source: &mesh::Material,
        images: [Option<TextureView>; 3],
        morphs: &TextureView,
        renderer: &Renderer,
    ) -> Self {
        let (layouts, white) = (&renderer.layouts, &renderer.textures.white);
        let uses = uses(source);
        let sampler =
            sampler(&renderer.device, uses.into_iter().flatten().next().unwrap_or_default());
        let bit = |on: bool, bit: u32| if on { bit } else { 0 };
        let flags = bit(source.alpha == Alpha::Blend, flag::BLEND)
            | bit(images[1].is_some(), flag::NORMAL_MAP);
        let [base, normals, emission] = images.map(|image| image.unwrap_or_else(|| white.clone()));
        let [red, green, blue] = source.emissive;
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
                .map(|at| bit(uses[at].is_some_and(|own| own.uv_set == 1), 1 << at))
                .sum(),
            index: index as u32,
        };
        let group = layouts.material([&base, &normals, &emission], &sampler, morphs);
        let (name, double_sided) = (source.name.clone(), source.double_sided);
        Self { name, data, flags, double_sided, others: [normals, emission], sampler, group }
    }

    /// Its bind group with another base colour.
    pub fn with_texture(
        &self,
        base: &TextureView,
        layouts: &Layouts,
        morphs: &TextureView,
    ) -> Result<BindGroup> {
        let images = [base, &self.others[0], &self.others[1]];
        checked(&layouts.device, || layouts.material(images, &self.sampler, morphs)).map_err(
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

/// Whether the one sampler that a material gets suits all of its textures.
pub(crate) fn has_one_sampler(source: &mesh::Material) -> bool {
    let mut ways = uses(source).into_iter().flatten().map(|used| (used.tiling, used.filter));
    ways.next().is_none_or(|first| ways.all(|way| way == first))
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
