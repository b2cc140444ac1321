//! What every reader gives: a source file's content as plain data, in the file's own units and axes.
//!
//! Items refer to each other by index. A reader keeps those indices in range; all else (cycles,
//! weights, missing normals, unused vertices, units, axes) is the job of `model`.

use serde::{Deserialize, Serialize};
use sinew::curve::Channel;
use sinew::glam::{Mat3, Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::mesh::{Alpha, Geometry, Material, Morph, MorphTarget, Texture, TextureUse};
use sinew::rig::Rig;
use sinew::{Clip, JointId, Skeleton, Transform};

use crate::warning::{Cause, Item, Warning};

#[derive(Clone, Debug, Default)]
pub(crate) struct Scene {
    pub space: Space,
    pub unit: Unit,
    /// Whether the format has one slot for normal maps and height maps.
    pub has_bump_maps: bool,
    /// In any order.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    /// One for each weight that can be animated. Their names may repeat.
    pub morphs: Vec<Morph>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    /// Materials whose opacity is in an image of its own.
    pub opacity_maps: Vec<(usize, TextureUse)>,
    pub takes: Vec<Take>,
    /// Its joints are [nodes](node_ids), and its lengths are in their spaces.
    pub rig: Rig,
    pub warnings: Vec<Warning>,
    /// The name of a COLLADA's visual scene.
    pub name: String,
    /// The name of a COLLADA's first animation.
    pub first_animation: String,
}

/// A mesh has one placement of its textures for each set of coordinates.
pub(crate) const PLACED_APART: &str = "its textures are placed differently; all follow the first";

impl Scene {
    /// Gives the texture's index, unless it could not be read.
    pub fn add_texture(&mut self, texture: Result<Texture, Warning>) -> Option<usize> {
        self.textures.push(texture.map_err(|warning| self.warnings.push(warning)).ok()?);
        Some(self.textures.len() - 1)
    }

    /// Spares the work on images for a file that is read for its clips.
    pub fn forget_materials(&mut self) {
        self.materials.clear();
        self.opacity_maps.clear();
        self.meshes.iter_mut().for_each(|mesh| mesh.material = None);
    }

    /// For formats that keep opacity apart from colour. A map takes the place of the number.
    pub fn add_material(&mut self, mut material: Material, opacity: f32, map: Option<TextureUse>) {
        let base = material.base_color_texture.map(|using| using.texture);
        let separate = map.filter(|map| Some(map.texture) != base);
        self.opacity_maps.extend(separate.map(|map| (self.materials.len(), map)));
        if map.is_some() {
            material.alpha = Alpha::Blend;
        } else if opacity <= 1e-5 {
            // Exporters disagree on which end is clear, and nobody means to export the invisible.
            self.warnings.push(Cause::Invisible.about(Item::Material, &material.name));
        } else if opacity < 1.0 - 1e-5 {
            material.base_color[3] = opacity;
            material.alpha = Alpha::Blend;
        }
        self.materials.push(material);
    }
}

/// The ids that so many nodes would have as joints, in their order.
pub(crate) fn node_ids(count: usize) -> Vec<JointId> {
    let mut builder = Skeleton::builder();
    (0..count).map(|_| builder.add("", None, Transform::IDENTITY)).collect()
}

/// What is known of a file's unit of length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Unit {
    #[default]
    Stated,
    /// It is not stated, but is likely a metric one.
    Unstated,
    /// The file is of some game's own.
    Arbitrary,
}

/// How the file's numbers relate to metres, right-handed, Y up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    pub metres_per_unit: f32,
    /// Takes the file's axes to ours. Each column is one of ±X, ±Y and ±Z.
    pub axes: Mat3,
}

impl Default for Space {
    fn default() -> Self {
        Self { metres_per_unit: 1.0, axes: Mat3::IDENTITY }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// Empty if the file gives none.
    pub name: String,
    pub parent: Option<usize>,
    /// At rest, relative to the parent.
    pub transform: Transform,
    /// Whether it shows its meshes, and those of the children that inherit that, at rest.
    pub visible: bool,
    pub inherits_visibility: bool,
    pub origin: Origin,
}

/// What else the file says of a node. BBMOD's converter names and numbers nodes by it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// What the file refers to it by, if that is not its name.
    pub id: Option<String>,
    /// Siblings are listed in this order.
    pub place: usize,
    pub has_camera_or_light: bool,
    /// Whether another node shows its mesh too.
    pub shares_mesh: bool,
    /// Whether the file has curves for its own transform, if the tracks do not tell.
    pub is_keyed: Option<bool>,
    /// Whether it only has the scale of its parent, which is one node with it in the file.
    pub is_helper: bool,
}

impl Node {
    pub fn new(name: impl Into<String>, parent: Option<usize>, transform: Transform) -> Self {
        let origin = Origin::default();
        Self {
            name: name.into(),
            parent,
            transform,
            visible: true,
            inherits_visibility: true,
            origin,
        }
    }
}

/// One instance of one primitive.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    /// Its node's, unless that has none.
    pub name: String,
    pub visible: bool,
    /// The node that holds the mesh. Without a skin, the vertices are in this node's space.
    pub node: usize,
    pub material: Option<usize>,
    /// Normals and tangents may be missing, and vertices may repeat.
    pub geometry: Geometry,
    /// Whether generated normals are smooth (FBX) or flat (glTF).
    pub smooth: bool,
    /// Whether the file has no normals, and the reader made these.
    pub made_normals: bool,
    /// Where its first face starts, among those of all the materials of an FBX mesh.
    pub first_face: u32,
    pub skin: Option<Skin>,
    /// Their `morph` is an index into [`Scene::morphs`].
    pub targets: Vec<MorphTarget>,
}

impl Mesh {
    pub fn new(name: &str, node: usize, material: Option<usize>, geometry: Geometry) -> Self {
        Self { name: name.into(), visible: true, node, material, geometry, ..Self::default() }
    }
}

/// A skinned vertex is at the sum of weight × node in model space × offset × position.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skin {
    pub bones: Vec<Bone>,
    /// In any order, any number for a vertex, with any sum. A vertex with none follows the mesh's node.
    pub weights: Vec<Weight>,
    /// The bones in the file's order, if they are not in it.
    pub order: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bone {
    pub node: usize,
    /// From the mesh's vertices to the node's space: the inverse bind matrix.
    pub offset: Mat3x4,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Weight {
    pub vertex: u32,
    /// An index into [`Skin::bones`].
    pub bone: u32,
    pub weight: f32,
}

/// One clip as the source has it. Its time starts at 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Take {
    /// Empty if the file gives none.
    pub name: String,
    /// In seconds.
    pub duration: f64,
    /// Frames a second, if the file says; otherwise the keys' times tell.
    pub frame_rate: Option<f64>,
    /// At most one for each node.
    pub tracks: Vec<Track>,
    /// Pairs of an index into [`Scene::morphs`] and its weight, where 1 is the whole target.
    pub morphs: Vec<(usize, Channel<f32>)>,
    /// Pairs of a node and step keys of 0 or 1 for [`Node::visible`].
    pub visibility: Vec<(usize, Channel<f32>)>,
    /// Further curves, by name.
    pub curves: Vec<(String, Channel<f32>)>,
    pub marks: Marks,
}

/// What a clip says of how to play it. A `.glb` keeps this in the animation's `extras.sinew`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Marks {
    #[serde(rename = "loop")]
    pub looping: bool,
    /// In seconds.
    #[serde(rename = "loopStart")]
    pub loop_start: f64,
    /// The seconds to fade in and out, if they are not the default.
    pub fades: Option<[f32; 2]>,
    /// Names and seconds.
    pub markers: Vec<(String, f64)>,
    /// Names, with the seconds at which each starts and ends.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<(String, f64, f64)>,
}

impl Marks {
    pub fn of(clip: &Clip) -> Self {
        let markers = clip.markers().iter();
        Self {
            looping: clip.is_loop(),
            loop_start: clip.loop_start().seconds(),
            fades: Some([clip.fade_in(), clip.fade_out()]).filter(|fades| *fades != [0.1, 0.0]),
            markers: markers.map(|it| (it.name().into(), it.exact_time().seconds())).collect(),
            ranges: clip
                .ranges()
                .iter()
                .map(|range| (range.name().into(), range.start().seconds(), range.end().seconds()))
                .collect(),
        }
    }
}

/// A node's motion, relative to its parent. What is `None` stays at rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Track {
    pub node: usize,
    pub translation: Option<Channel<Vec3>>,
    pub rotation: Option<Channel<Quat>>,
    pub scale: Option<Channel<Vec3>>,
}
