//! Materials and their textures.

use std::borrow::Cow;
use std::collections::HashMap;

use sinew::glam::{DAffine2, DVec2, DVec3, Vec3Swizzles};
use sinew::mesh::{Alpha, Material, Texture, TextureUse, Tiling};
use ufbx::{MaterialMap, ShaderType};

use super::numbers::affine;
use crate::companion::{Companions, file_name, image_type};
use crate::error::{Fault, fault};
use crate::scene::Scene;

/// A material as one mesh wears it.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub material: usize,
    /// For each UV set, how its textures are tiled, turned and shifted. The mesh bakes this in.
    pub placements: [DAffine2; 2],
}

/// Adds materials and textures to a scene as meshes ask for them, each once.
pub(crate) struct Materials<'a> {
    file: &'a ufbx::Scene,
    companions: &'a Companions,
    unescape: Unescape,
    /// A material names its UV sets, so meshes that order them differently each get a variant.
    variants: HashMap<u32, Vec<usize>>,
    /// `None` for an image that could not be read.
    images: HashMap<Image, Option<usize>>,
}

/// Gives a name or a path as the user's file has it.
type Unescape = fn(&str) -> Cow<'_, str>;

/// What tells images apart: many of a file's textures can show the same one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Image {
    File(u32),
    Unnamed(u32),
}

impl Image {
    fn of(texture: &ufbx::Texture) -> Self {
        match texture.has_file {
            true => Self::File(texture.file_index),
            false => Self::Unnamed(texture.element.typed_id),
        }
    }
}

impl<'a> Materials<'a> {
    pub fn new(file: &'a ufbx::Scene, companions: &'a Companions) -> Self {
        Self::escaped(file, companions, |text| text.into())
    }

    /// For a file whose names and paths were escaped to get them through ufbx.
    pub fn escaped(file: &'a ufbx::Scene, companions: &'a Companions, unescape: Unescape) -> Self {
        Self { file, companions, unescape, variants: HashMap::new(), images: HashMap::new() }
    }

    pub fn find(&mut self, source: &ufbx::Material, mesh: &ufbx::Mesh, scene: &mut Scene) -> Look {
        let (name, pbr) = (&*(self.unescape)(&source.element.name), &source.pbr);
        let mut warnings = Vec::new();
        let (mut placements, mut shown) = ([None; 2], Vec::new());
        let mut slot = |texture: Option<&ufbx::Texture>| {
            let texture = texture?;
            shown.push(Image::of(texture));
            let using = texture_use(self.image(texture, scene)?, texture, mesh);
            let wanted = placement(texture);
            if *placements[usize::from(using.uv_set)].get_or_insert(wanted) != wanted {
                warnings.push("its textures are placed differently; all follow the first".into());
            }
            Some(using)
        };

        let mut material = Material::new(name);
        material.base_color_texture = slot(texture(&pbr.base_color));
        material.normal_texture =
            slot(texture(&pbr.normal_map).or(texture(&source.fbx.normal_map)));
        material.emissive_texture = slot(texture(&pbr.emission_color));
        material.occlusion_texture = slot(texture(&pbr.ambient_occlusion));
        // One image for both can only be the packed kind.
        material.metallic_roughness_texture =
            slot(texture(&pbr.roughness).filter(|_| same_image(&pbr.roughness, &pbr.metalness)));
        set_factors(&mut material, source);
        set_alpha(&mut material, source, &mut warnings);

        for used in &source.textures {
            if used.texture.file_textures.iter().any(|image| !shown.contains(&Image::of(image))) {
                warnings.push(format!("a texture for {:?} is dropped", &*used.material_prop));
            }
        }
        scene.warnings.extend(warnings.iter().map(|what| format!("material {name:?}: {what}")));

        let variants = self.variants.entry(source.element.typed_id).or_default();
        let known = variants.iter().copied().find(|&index| scene.materials[index] == material);
        let material = known.unwrap_or_else(|| {
            variants.push(scene.materials.len());
            scene.materials.push(material);
            scene.materials.len() - 1
        });
        Look { material, placements: placements.map(Option::unwrap_or_default) }
    }

    fn image(&mut self, texture: &ufbx::Texture, scene: &mut Scene) -> Option<usize> {
        *self.images.entry(Image::of(texture)).or_insert_with(|| {
            let image = read_image(self.file, texture, self.companions, self.unescape);
            let image = image.map_err(|fault| scene.warnings.push(fault.to_string())).ok()?;
            scene.textures.push(image);
            Some(scene.textures.len() - 1)
        })
    }
}

fn read_image(
    file: &ufbx::Scene,
    texture: &ufbx::Texture,
    companions: &Companions,
    unescape: Unescape,
) -> Result<Texture, Fault> {
    let paths = [&*texture.relative_filename, &*texture.absolute_filename, &*texture.element.name];
    let path = &*unescape(paths.into_iter().find(|path| !path.is_empty()).unwrap_or_default());
    // Of several textures that show one embedded image, only one holds it.
    let shared = file.texture_files.get(texture.file_index as usize).map(|file| &*file.content);
    match [&*texture.content].into_iter().chain(shared).find(|bytes| !bytes.is_empty()) {
        Some(bytes) if image_type(bytes).is_some() => {
            Ok(Texture::new(file_name(path), bytes.to_vec()))
        }
        Some(_) => Err(fault!("texture {path:?} is not a known kind of image; embed it as PNG")),
        None => companions
            .texture(path)
            .or_else(|fault| companions.texture(&texture.absolute_filename).map_err(|_| fault)),
    }
}

/// The image on a map. Of a layered texture or a shader graph, the first.
fn texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures.first().map(|file| &**file)
}

fn same_image(a: &MaterialMap, b: &MaterialMap) -> bool {
    texture(a).zip(texture(b)).is_some_and(|(a, b)| Image::of(a) == Image::of(b))
}

fn texture_use(index: usize, texture: &ufbx::Texture, mesh: &ufbx::Mesh) -> TextureUse {
    let mut using = TextureUse::new(index);
    using.uv_set =
        u8::from(mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set) == Some(1));
    using.tiling = [texture.wrap_u, texture.wrap_v].map(|wrap| match wrap {
        ufbx::WrapMode::Repeat => Tiling::Repeat,
        ufbx::WrapMode::Clamp => Tiling::Clamp,
    });
    using
}

fn placement(texture: &ufbx::Texture) -> DAffine2 {
    let [x, y, _, shift] = affine(&texture.texture_to_uv).to_cols_array_2d().map(DVec3::from);
    let placement = DAffine2::from_cols(x.xy(), y.xy(), shift.xy());
    let swapped = texture.element.props.find_prop("UVSwap").is_some_and(|swap| swap.value_int != 0);
    match placement.matrix2.determinant().is_normal() && placement.is_finite() {
        true => placement,
        false if swapped => DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO),
        false => DAffine2::IDENTITY,
    }
}

fn color(map: &MaterialMap) -> Option<DVec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let color = if map.value_components == 1 { DVec3::splat(x) } else { DVec3::new(x, y, z) };
    (map.has_value && color.is_finite()).then(|| color.max(DVec3::ZERO))
}

fn number(map: &MaterialMap) -> Option<f64> {
    color(map).map(|color| color.element_sum() / 3.0)
}

fn set_factors(material: &mut Material, source: &ufbx::Material) {
    let pbr = &source.pbr;
    // In FBX a texture takes the place of the value, where ours would multiply it.
    let plain =
        |texture: Option<TextureUse>, value| if texture.is_some() { DVec3::ONE } else { value };
    let base = plain(material.base_color_texture, color(&pbr.base_color).unwrap_or(DVec3::ONE));
    let base = (base * number(&pbr.base_factor).unwrap_or(1.0)).min(DVec3::ONE);
    material.base_color = base.as_vec3().extend(1.0).to_array();
    let glow = plain(material.emissive_texture, color(&pbr.emission_color).unwrap_or_default());
    material.emissive = (glow * number(&pbr.emission_factor).unwrap_or(1.0)).as_vec3().to_array();
    if material.metallic_roughness_texture.is_some() {
        material.metallic = 1.0;
    } else {
        material.metallic = number(&pbr.metalness).unwrap_or(0.0).min(1.0) as f32;
        material.roughness = number(&pbr.roughness).unwrap_or(1.0).min(1.0) as f32;
    }
    material.double_sided = source.features.double_sided.enabled;
}

fn set_alpha(material: &mut Material, source: &ufbx::Material, warnings: &mut Vec<String>) {
    let (fbx, pbr) = (&source.fbx, &source.pbr);
    let maps = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
    if maps.iter().any(|map| texture(map).is_some()) {
        let in_base = maps.iter().any(|map| same_image(map, &pbr.base_color));
        if in_base && material.base_color_texture.is_some() {
            material.alpha = Alpha::Blend;
        }
        return;
    }
    let opacity = opacity(source);
    if opacity <= 0.0 {
        // Exporters disagree on which end is clear, and nobody means to export the invisible.
        warnings.push("it is wholly transparent, which is taken to mean opaque".into());
    } else if opacity < 1.0 {
        material.base_color[3] = opacity as f32;
        material.alpha = Alpha::Blend;
    }
}

fn opacity(source: &ufbx::Material) -> f64 {
    use ShaderType::{BlenderPhong, FbxLambert, FbxPhong, Unknown};
    let classic = matches!(source.shader_type, Unknown | FbxLambert | FbxPhong | BlenderPhong);
    let modern = number(&source.pbr.opacity).filter(|_| !classic);
    // Where a material has its own Opacity, not a template's, exporters agree on the meaning.
    let stated = source.element.props.props.iter().find(|property| property.name == "Opacity");
    modern.or(stated.map(|property| property.value_vec4.x)).unwrap_or_else(|| {
        // Maya varies the colour and leaves the factor at 1. 3ds Max does the opposite.
        let parts = [&source.fbx.transparency_color, &source.fbx.transparency_factor].map(number);
        1.0 - parts.into_iter().flatten().reduce(|a, b| a * b).unwrap_or(0.0)
    })
}
