//! A model that is frozen: uploaded once.

use std::collections::HashMap;

use sinew::asset::Fingerprint;
use sinew::mesh::TextureUse;
use sinew::skin::PaletteBuffer;
use sinew::{Asset, Buffers, Player, Skinning};
use wgpu::{TextureFormat, TextureView};

use crate::frames::Origin;
use crate::layouts::Layouts;
use crate::material::Material;
use crate::mesh::Mesh;
use crate::poses::Shape;
use crate::uploader::Uploader;
use crate::{Result, Slot};

/// An asset's meshes and materials on the GPU, from [`Renderer::freeze`](crate::Renderer::freeze).
///
/// It holds nothing of the asset. Dropping it frees its memory, once the passes that drew it have run.
#[derive(Debug)]
pub struct Model {
    /// Those that blend come last.
    pub(crate) meshes: Vec<Mesh>,
    /// With a white one after the asset's.
    pub(crate) materials: Vec<Material>,
    pub(crate) morphs: TextureView,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) shape: Shape,
    pub(crate) rest: PaletteBuffer,
    pub(crate) rest_weights: Vec<f32>,
    pub(crate) layouts: Layouts,
    /// Of all the asset's meshes, also the empty ones.
    mesh_names: Vec<String>,
    warnings: Vec<String>,
}

impl Model {
    /// `check_room` is given the shape of a pose and the number of meshes, before anything is uploaded.
    pub(crate) fn new(
        gpu: Uploader<'_>,
        asset: &Asset,
        check_room: impl FnOnce(Shape, usize) -> Result<()>,
    ) -> Result<Self> {
        let (player, mut buffers) = (Player::new(asset), Buffers::new(asset, Skinning::Linear));
        let (frame, mut rest) =
            (player.evaluate(&mut buffers), PaletteBuffer::new(asset.skin(), Skinning::Linear));
        rest.copy_from(frame.palette());
        let shape = Shape::of(frame.palette(), frame.morph_weights());
        let (mut rows, plain) = (Vec::new(), asset.materials().len());
        let drawn = asset
            .meshes()
            .iter()
            .enumerate()
            .filter(|(_, mesh)| !mesh.geometry().indices.is_empty());
        check_room(shape, drawn.clone().count())?;
        let meshes = drawn.map(|(index, mesh)| {
            let material = mesh.material().unwrap_or(plain);
            Mesh::new(index, mesh, material, frame.palette(), &mut rows, gpu.device)
        });
        let mut meshes = meshes.collect::<Result<Vec<_>>>()?;
        let (morphs, mut warnings) = (gpu.textures.of_rows("the morphs", &rows)?, Vec::new());
        let materials = materials(gpu, asset, &morphs, &mut warnings);
        meshes.sort_by_key(|mesh| materials[mesh.material].blends());
        Ok(Self {
            meshes,
            materials,
            morphs,
            fingerprint: asset.fingerprint(),
            shape,
            rest,
            rest_weights: frame.morph_weights().to_vec(),
            layouts: gpu.layouts.clone(),
            mesh_names: asset.meshes().iter().map(|mesh| mesh.name().into()).collect(),
            warnings,
        })
    }

    /// Sets a material's base colour texture, by index or by name. Without one, a material's is white.
    ///
    /// # Errors
    /// There is no such material, or the texture is not filterable 2D.
    pub fn set_texture<'a>(
        &mut self,
        material: impl Into<Slot<'a>>,
        texture: &TextureView,
    ) -> Result<()> {
        let index = self.find(material.into())?;
        self.materials[index].group =
            self.materials[index].with_texture(texture, &self.layouts, &self.morphs)?;
        Ok(())
    }

    /// A sentence for each texture that could not be decoded or uploaded. Its material is drawn without it.
    #[must_use]
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The indices in the asset of the meshes that a slot stands for.
    pub(crate) fn find_meshes(&self, slot: Slot<'_>) -> Result<impl Iterator<Item = usize>> {
        let names = &self.mesh_names;
        let first = match slot {
            Slot::Name(name) => sinew::names::find("mesh", name, names.iter().map(String::as_str))?,
            Slot::Index(index) if index < names.len() => index,
            Slot::Index(index) => {
                let fault = format!("there is no mesh {index}: the model has {}", names.len());
                return Err(sinew::Error::Invalid(fault).into());
            }
        };
        let end = if matches!(slot, Slot::Name(_)) { names.len() } else { first + 1 };
        Ok((first..end).filter(move |&index| names[index] == names[first]))
    }

    /// Whether a pose moves this model's meshes.
    pub(crate) fn fits(&self, origin: Origin) -> bool {
        origin.shape == self.shape
            && origin.fingerprint.is_none_or(|asset| asset.poses_like(self.fingerprint))
    }

    pub(crate) fn find(&self, slot: Slot<'_>) -> Result<usize> {
        let own = &self.materials[..self.materials.len() - 1];
        Ok(match slot {
            Slot::Name(name) => {
                sinew::names::find("material", name, own.iter().map(|own| own.name.as_str()))?
            }
            Slot::Index(index) if index <= own.len() => index,
            Slot::Index(index) => {
                let count = own.len();
                return Err(sinew::Error::Invalid(format!(
                    "there is no material {index}: the model has {count}"
                ))
                .into());
            }
        })
    }
}

fn materials(
    gpu: Uploader<'_>,
    asset: &Asset,
    morphs: &TextureView,
    warnings: &mut Vec<String>,
) -> Vec<Material> {
    let mut decoded = HashMap::new();
    let mut image = |used: Option<TextureUse>, format| {
        let (index, texture) = used.map(|used| (used.texture, &asset.textures()[used.texture]))?;
        let decode = || {
            let view = gpu.textures.of_image(&texture.bytes, format);
            view.inspect_err(|error| warnings.push(format!("texture {:?}: {error}", texture.name)))
                .ok()
        };
        decoded.entry((index, format)).or_insert_with(decode).clone()
    };
    let plain = sinew::mesh::Material::new("");
    let material = |(index, own): (usize, &sinew::mesh::Material)| {
        let images = [
            image(own.base_color_texture, TextureFormat::Rgba8UnormSrgb),
            image(own.normal_texture, TextureFormat::Rgba8Unorm),
            image(own.emissive_texture, TextureFormat::Rgba8UnormSrgb),
        ];
        Material::new(index, own, images, morphs, gpu)
    };
    asset.materials().iter().chain([&plain]).enumerate().map(material).collect()
}
