//! An asset as Bevy draws it.

mod material;
mod mesh;

use bevy::asset::LoadContext;
use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use sinew::crowd::{BoneBounds, Bounds};

use material::Materials;

/// The share of its size by which the box around all clips grows, for blends and layers of them.
const MARGIN: f32 = 0.35;

/// Whether the app has Bevy's PBR, which a server lacks.
pub(crate) fn draws(world: &World) -> bool {
    world.contains_resource::<Assets<StandardMaterial>>()
}

/// Where the meshes, materials and images go.
pub(crate) trait Store {
    fn add<A: Asset>(&mut self, label: String, asset: A) -> Handle<A>;
}

impl Store for LoadContext<'_> {
    fn add<A: Asset>(&mut self, label: String, asset: A) -> Handle<A> {
        // Bevy's glTF loader may be labelling the same file.
        self.add_labeled_asset(format!("Sinew/{label}"), asset)
    }
}

impl Store for World {
    fn add<A: Asset>(&mut self, _label: String, asset: A) -> Handle<A> {
        self.add_asset(asset)
    }
}

pub(crate) struct Model {
    /// One for each of the asset's meshes.
    pub surfaces: Vec<Surface>,
    /// It holds a character that shows only the asset's clips, so that needs no pose to be culled.
    pub bounds: Aabb,
    pub bone_bounds: BoneBounds,
    /// The longest side of the box around the rest pose.
    pub size: f32,
    /// Whether a clip shows or hides a mesh.
    pub switches_meshes: bool,
}

pub(crate) struct Surface {
    pub mesh: Handle<Mesh>,
    pub material: Handle<StandardMaterial>,
    /// For each of the mesh's joint indices, its bone in the palette.
    pub bones: Vec<u16>,
}

impl Model {
    /// `name` is for messages.
    pub fn new(asset: &sinew::Asset, name: &str, store: &mut impl Store) -> Self {
        let mut materials = Materials::new(asset, name);
        let surfaces = asset.meshes().iter().enumerate().map(|(index, source)| {
            let material = source.material().map(|index| &asset.materials()[index]);
            let (mesh, bones) = mesh::to_bevy(source, material);
            let material = materials.get(source.material(), store);
            Surface { mesh: store.add(format!("Mesh{index}"), mesh), material, bones }
        });
        let bone_bounds = BoneBounds::new(asset);
        let rest = asset
            .skin()
            .bones()
            .map(|bone| asset.skeleton().rest_in_model(bone.joint) * bone.offset);
        let rest = bone_bounds
            .around(&rest.collect::<Vec<_>>())
            .unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        let size = (rest.max - rest.min).max_element();
        let switches = |mesh: &sinew::mesh::Mesh| {
            asset.curve(&sinew::mesh::visibility_curve(mesh.name())).is_ok()
        };
        Self {
            surfaces: surfaces.collect(),
            bounds: to_aabb(around_clips(asset, rest).grown(MARGIN * size)),
            bone_bounds,
            size,
            switches_meshes: asset.meshes().iter().any(switches),
        }
    }
}

/// Also around their mirror images, along either level axis.
fn around_clips(asset: &sinew::Asset, rest: Bounds) -> Bounds {
    let clips = asset.clips().iter().filter_map(|clip| Bounds::of(asset, clip).ok());
    let all = clips.fold(rest, Bounds::union);
    all.union(all.transformed(Mat4::from_scale(Vec3::new(-1.0, 1.0, -1.0))))
}

pub(crate) fn to_aabb(bounds: Bounds) -> Aabb {
    Aabb::from_min_max(bounds.min, bounds.max)
}
