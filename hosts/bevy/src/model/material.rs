//! Sinew's materials and textures as Bevy's.

use std::collections::HashMap;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use sinew::mesh::{Alpha, Filter, Material, TextureUse, Tiling};

use super::Store;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Srgb,
    Linear,
}

/// Makes each material and image once, when a mesh first asks for it.
pub(super) struct Materials<'a> {
    asset: &'a sinew::Asset,
    name: &'a str,
    made: HashMap<Option<usize>, Handle<StandardMaterial>>,
    /// In Bevy, the sampler and the encoding belong to the image.
    images: Vec<(TextureUse, Encoding, Option<Handle<Image>>)>,
}

impl<'a> Materials<'a> {
    pub fn new(asset: &'a sinew::Asset, name: &'a str) -> Self {
        Self { asset, name, made: HashMap::new(), images: Vec::new() }
    }

    pub fn get(
        &mut self,
        index: Option<usize>,
        store: &mut impl Store,
    ) -> Handle<StandardMaterial> {
        if let Some(handle) = self.made.get(&index) {
            return handle.clone();
        }
        let (label, material) = match index {
            Some(index) => {
                (format!("Material{index}"), self.convert(&self.asset.materials()[index], store))
            }
            None => ("DefaultMaterial".into(), self.convert(&Material::new(""), store)),
        };
        self.made.entry(index).or_insert(store.add(label, material)).clone()
    }

    fn convert(&mut self, source: &Material, store: &mut impl Store) -> StandardMaterial {
        let mut image =
            |texture: Option<TextureUse>, encoding| self.image(texture?, encoding, store);
        let channel = |texture: Option<TextureUse>| match texture {
            Some(TextureUse { uv_set: 1, .. }) => UvChannel::Uv1,
            _ => UvChannel::Uv0,
        };
        StandardMaterial {
            base_color: LinearRgba::from_f32_array(source.base_color).into(),
            base_color_texture: image(source.base_color_texture, Encoding::Srgb),
            base_color_channel: channel(source.base_color_texture),
            metallic: source.metallic,
            perceptual_roughness: source.roughness,
            metallic_roughness_texture: image(source.metallic_roughness_texture, Encoding::Linear),
            metallic_roughness_channel: channel(source.metallic_roughness_texture),
            emissive: LinearRgba::from_f32_array_no_alpha(source.emissive),
            emissive_texture: image(source.emissive_texture, Encoding::Srgb),
            emissive_channel: channel(source.emissive_texture),
            normal_map_texture: image(source.normal_texture, Encoding::Linear),
            normal_map_channel: channel(source.normal_texture),
            occlusion_texture: image(source.occlusion_texture, Encoding::Linear),
            occlusion_channel: channel(source.occlusion_texture),
            alpha_mode: match source.alpha {
                Alpha::Mask(cutoff) => AlphaMode::Mask(cutoff),
                Alpha::Blend => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            double_sided: source.double_sided,
            cull_mode: (!source.double_sided).then_some(Face::Back),
            ..default()
        }
    }

    fn image(
        &mut self,
        used: TextureUse,
        encoding: Encoding,
        store: &mut impl Store,
    ) -> Option<Handle<Image>> {
        if let Some((.., handle)) =
            self.images.iter().find(|known| (known.0, known.1) == (used, encoding))
        {
            return handle.clone();
        }
        let texture = &self.asset.textures()[used.texture];
        let decoded = image::load_from_memory(&texture.bytes).inspect_err(|cause| {
            error!("{}: texture {:?} is left out: {cause}", self.name, texture.name)
        });
        let handle = decoded.ok().map(|decoded| {
            let is_srgb = encoding == Encoding::Srgb;
            let mut image = Image::from_dynamic(
                decoded.into_rgba8().into(),
                is_srgb,
                RenderAssetUsages::RENDER_WORLD,
            );
            image.sampler = ImageSampler::Descriptor(sampler(used));
            store.add(format!("Image{}", self.images.len()), image)
        });
        self.images.push((used, encoding, handle.clone()));
        handle
    }
}

fn sampler(used: TextureUse) -> ImageSamplerDescriptor {
    let [address_mode_u, address_mode_v] = used.tiling.map(|tiling| match tiling {
        Tiling::Mirror => ImageAddressMode::MirrorRepeat,
        Tiling::Clamp => ImageAddressMode::ClampToEdge,
        _ => ImageAddressMode::Repeat,
    });
    let filters = match used.filter {
        Filter::Nearest => ImageSamplerDescriptor::nearest(),
        _ => ImageSamplerDescriptor::linear(),
    };
    ImageSamplerDescriptor { address_mode_u, address_mode_v, ..filters }
}
