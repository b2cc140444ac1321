//! What every reader gives: a source file's content as plain data, in the file's own units and axes.
//!
//! Items refer to each other by index. A reader keeps those indices in range; all else (cycles,
//! weights, missing normals, unused vertices, units, axes) is the pipeline's job.

use sinew::Transform;
use sinew::curve::Channel;
use sinew::glam::{Mat3, Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::mesh::{Geometry, Material, Morph, MorphTarget, Texture};

#[derive(Clone, Debug, Default)]
pub(crate) struct Scene {
    pub space: Space,
    /// Whether this is a figure in units that the file does not state, so that its size may be far off.
    pub unit_unknown: bool,
    /// Whether a texture that the file names was not found.
    pub lacks_textures: bool,
    /// In any order.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    /// One for each weight that can be animated. The pipeline makes their names unique.
    pub morphs: Vec<Morph>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub takes: Vec<Take>,
    /// Whatever the reader dropped or changed, a sentence each, without the file's name.
    pub warnings: Vec<String>,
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
}

/// One instance of one primitive.
#[derive(Clone, Debug)]
pub(crate) struct Mesh {
    pub name: String,
    /// The node that holds the mesh. Without a skin, the vertices are in this node's space.
    pub node: usize,
    pub material: Option<usize>,
    /// Normals and tangents may be missing, and vertices may repeat.
    pub geometry: Geometry,
    /// Whether generated normals are smooth (FBX) or flat (glTF).
    pub smooth: bool,
    /// Whether the file has no normals, and the reader made these.
    pub made_normals: bool,
    pub skin: Option<Skin>,
    /// Their `morph` is an index into [`Scene::morphs`].
    pub targets: Vec<MorphTarget>,
}

/// A skinned vertex is at the sum of weight × node in model space × offset × position.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skin {
    pub bones: Vec<Bone>,
    /// In any order, any number for a vertex, with any sum. A vertex with none follows the mesh's node.
    pub weights: Vec<Weight>,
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
}

/// A node's motion, relative to its parent. What is `None` stays at rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Track {
    pub node: usize,
    pub translation: Option<Channel<Vec3>>,
    pub rotation: Option<Channel<Quat>>,
    pub scale: Option<Channel<Vec3>>,
}
