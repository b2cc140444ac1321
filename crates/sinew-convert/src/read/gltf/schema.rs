//! The parts of glTF's JSON that are read. Anything absent takes its default.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::error::{Fault, fault};

/// A count, size or code. glTF lets 100 be written as `100.0` or `1e2`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Int(pub usize);

impl TryFrom<f64> for Int {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if f64::from(number as u32) == number {
            Ok(Self(number as usize))
        } else {
            Err(format!("found {number}, expected a whole number from 0 to {}", u32::MAX))
        }
    }
}

/// An index into one of the document's lists, or none, which early exporters write as -1.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Option<f64>")]
pub(super) struct Link(pub Option<usize>);

impl TryFrom<Option<f64>> for Link {
    type Error = String;

    fn try_from(number: Option<f64>) -> Result<Self, String> {
        let index = number.filter(|&number| number != -1.0).map(Int::try_from).transpose()?;
        Ok(Self(index.map(|index| index.0)))
    }
}

impl Link {
    /// The index and the item of this `kind`, if there is a link.
    pub fn find<'a, T>(self, kind: &str, list: &'a [T]) -> Result<Option<(usize, &'a T)>, Fault> {
        self.0.map(|_| self.need(kind, list)).transpose()
    }

    /// The index and the item of this `kind`.
    pub fn need<'a, T>(self, kind: &str, list: &'a [T]) -> Result<(usize, &'a T), Fault> {
        let index = self.0.ok_or_else(|| fault!("no {kind} is given"))?;
        let missing = || fault!("there is no {kind} {index}: the file has {}", list.len());
        Ok((index, list.get(index).ok_or_else(missing)?))
    }
}

/// How a message refers to an item: by name, or else by index.
pub(super) fn label(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {name:?}") }
}

/// What a warning calls an item.
pub(super) fn name_or_index(index: usize, name: &str) -> String {
    if name.is_empty() { format!("#{index}") } else { name.into() }
}

/// Accessors by the attribute's name.
pub(super) type Attributes = BTreeMap<String, Link>;

/// Declares JSON objects whose properties are all optional and in camel case.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)+ })+) => {$(
        #[derive(Default, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub(super) struct $name { $($(#[$meta])* pub $field: $type,)+ }
    )+};
}
pub(super) use objects;

objects! {
    Document {
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Link,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        skins: Vec<Skin>,
        meshes: Vec<Mesh>,
        animations: Vec<Animation>,
        cameras: Vec<IgnoredAny>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: Value,
    }
    Scene {
        nodes: Vec<Link>,
    }
    Node {
        name: String,
        children: Vec<Link>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        mesh: Link,
        skin: Link,
        camera: Value,
        weights: Vec<f32>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "KHR_node_visibility")]
        visibility: Value,
        #[serde(rename = "KHR_lights_punctual")]
        light: Value,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Instancing,
        #[serde(rename = "VRMC_node_constraint")]
        constraint: Value,
    }
    Instancing {
        attributes: Attributes,
    }
    Skin {
        joints: Vec<Link>,
        inverse_bind_matrices: Link,
    }
    Mesh {
        name: String,
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
        extras: Value,
    }
    Primitive {
        attributes: Attributes,
        indices: Link,
        material: Link,
        mode: Option<Int>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
        extras: Value,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
    }
    Draco {
        buffer_view: Link,
        attributes: BTreeMap<String, Int>,
    }
    Animation {
        name: String,
        channels: Vec<Channel>,
        samplers: Vec<Keys>,
        extras: Value,
    }
    Channel {
        sampler: Link,
        target: Target,
    }
    Target {
        node: Link,
        path: String,
        extensions: Value,
    }
    Keys {
        input: Link,
        output: Link,
        interpolation: Option<String>,
    }
    Material {
        name: String,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: TextureInfo,
        occlusion_texture: TextureInfo,
        emissive_texture: TextureInfo,
        emissive_factor: [f32; 3],
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: TextureInfo,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: TextureInfo,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emission: Value,
    }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: TextureInfo,
        glossiness_factor: Option<f32>,
    }
    TextureInfo {
        index: Link,
        tex_coord: Int,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureInfoExtensions,
    }
    TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<Int>,
    }
    Texture {
        source: Link,
        sampler: Link,
        extensions: Value,
    }
    Sampler {
        mag_filter: Int,
        wrap_s: Int,
        wrap_t: Int,
    }
    Image {
        name: String,
        uri: Option<String>,
        buffer_view: Link,
    }
    Accessor {
        buffer_view: Link,
        byte_offset: Int,
        component_type: Int,
        normalized: bool,
        count: Int,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    Sparse {
        count: Int,
        indices: SparsePart,
        values: SparsePart,
    }
    SparsePart {
        buffer_view: Link,
        byte_offset: Int,
        component_type: Int,
    }
    View {
        buffer: Link,
        byte_offset: Int,
        byte_length: Int,
        byte_stride: Int,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        #[serde(rename = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
        #[serde(rename = "EXT_meshopt_compression")]
        older_meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: Link,
        byte_offset: Int,
        byte_length: Int,
        byte_stride: Int,
        count: Int,
        mode: String,
        filter: Option<String>,
    }
    Buffer {
        uri: Option<String>,
    }
}
