//! How to write.

use sinew::JointId;
use sinew::clip::Level;
use sinew::mesh::Texture;

use super::Outline;

/// How to write a model. Start from the default, which suits BBMOD's stock shaders and keeps every
/// joint, mesh and material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The level of every clip. By default each keeps its own.
    pub level: Option<Level>,
    /// Frames a second: 60.
    pub rate: u32,
    /// Whether z is negated and the winding reversed to match. On.
    pub left_handed: bool,
    /// Whether the root turns a quarter about X, which makes Z up. Off.
    pub z_up: bool,
    /// What vertices have.
    pub attributes: Attributes,
    /// Whether a mesh gets or loses attributes so that a stock shader draws it. On.
    pub stock_formats: bool,
    /// What is reversed in them: only `v`, so that images are upright.
    pub flips: Flips,
    /// The joints that become nodes besides the bones. The meshes of the others move to the nearest
    /// node above, so list every joint that a clip moves. By default all do.
    pub joints: Option<Vec<JointId>>,
    /// The nodes, in place of those of `joints`.
    pub outline: Option<Outline>,
    /// Whether meshes without weights on one node with one material become one. Off.
    pub join_meshes: bool,
    /// Whether materials that differ in name alone become one. Off.
    pub merge_materials: bool,
    /// Whether materials that no mesh has are left out. Off.
    pub drop_unused_materials: bool,
    /// Whether the names of the other files start with the model's. On.
    pub prefix: bool,
    /// Whether the log's name starts with the model's even if the others' do not, so that the models
    /// of one folder each have their own. Off.
    pub prefix_log: bool,
    /// Whether `.bbmat` files and their textures are written. On.
    pub materials: bool,
    /// Whether a material that glows or is metal all over gets maps of one texel for that. On.
    pub uniform_maps: bool,
    /// Whether a texture that is named for a slot goes there whatever the material uses it for. Off.
    pub names_decide: bool,
    /// Further textures that are named for a slot, each with its material's name.
    pub named_maps: Vec<(String, Texture)>,
    /// Whether a `.bbmat` also lists what BBMOD has no use for. Off.
    pub unused_properties: bool,
    /// Whether the log of nodes and materials is written. On.
    pub log: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            level: None,
            rate: 60,
            left_handed: true,
            z_up: false,
            attributes: Attributes::default(),
            stock_formats: true,
            flips: Flips { v: true, ..Flips::default() },
            joints: None,
            outline: None,
            join_meshes: false,
            merge_materials: false,
            drop_unused_materials: false,
            prefix: true,
            prefix_log: false,
            materials: true,
            uniform_maps: true,
            names_decide: false,
            named_maps: Vec::new(),
            unused_properties: false,
            log: true,
        }
    }
}

/// What vertices have besides a position, where the mesh has it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Attributes {
    /// On. Tangents need it.
    pub normals: bool,
    /// On.
    pub tangents: bool,
    /// On. The second set needs it.
    pub uvs: bool,
    /// On.
    pub second_uvs: bool,
    /// On.
    pub colors: bool,
    /// On. Without bones there are no clips either, and meshes are in the bind pose.
    pub bones: bool,
}

impl Default for Attributes {
    fn default() -> Self {
        Self {
            normals: true,
            tangents: true,
            uvs: true,
            second_uvs: true,
            colors: true,
            bones: true,
        }
    }
}

/// What is reversed in vertices, from how BBMOD's converter leaves them.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Flips {
    /// Normals point the other way.
    pub normals: bool,
    /// u = 0 is at the image's right.
    pub u: bool,
    /// v = 0 is at the image's top, where GameMaker has it.
    pub v: bool,
    /// Corners go round the other way.
    pub winding: bool,
}
