//! The mannequin, posed and skinned.

use sinew::glam::Vec3;
use sinew::math::Mat3x4;
use sinew::pose::{ModelPose, Pose};
use sinew::skin::{PaletteBuffer, Vertices};
use sinew::{Asset, Clip, Skinning};

pub const FRAME_RATE: f32 = 30.0;

pub struct Figure {
    model: ModelPose,
    /// Of every mesh, in order.
    pub vertices: Vec<Vec3>,
}

impl Figure {
    pub fn new(asset: &Asset, pose: &Pose) -> Self {
        let mut model = ModelPose::new(asset.skeleton());
        pose.to_model(&mut model).unwrap();
        let mut palette = PaletteBuffer::new(asset.skin(), Skinning::Linear);
        asset.skin().to_palette(&model, &mut palette).unwrap();
        let (mut skinned, mut vertices) = (Vertices::default(), Vec::new());
        for mesh in asset.meshes() {
            skinned.skin(mesh, palette.palette(), &[]).unwrap();
            vertices.extend(skinned.positions().iter().copied().map(Vec3::from));
        }
        Self { model, vertices }
    }

    pub fn joint(&self, name: &str) -> Mat3x4 {
        self.model.joint(self.model.skeleton().joint(name).unwrap())
    }

    pub fn place(&self, name: &str) -> Vec3 {
        self.joint(name).translation()
    }

    pub fn lowest(&self) -> Vec3 {
        self.vertices.iter().copied().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap()
    }

    /// The furthest that any vertex is from its twin in `other`.
    pub fn distance(&self, other: &Self) -> f32 {
        self.vertices.iter().zip(&other.vertices).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
    }
}

/// The poses of a clip from its start to its end, `rate` to the second.
pub fn poses(clip: &Clip, rate: f32) -> impl Iterator<Item = Pose> {
    (0..=(clip.duration() * rate).round() as u16).map(move |step| {
        let mut pose = Pose::new(clip.skeleton());
        clip.sample(f32::from(step) / rate, &mut pose).unwrap();
        pose
    })
}

/// The unarmed figure at every frame of a clip.
pub fn frames(clip: &str) -> Vec<Figure> {
    let asset = sinew_mannequin::unarmed();
    poses(&asset.clip(clip).unwrap(), FRAME_RATE).map(|pose| Figure::new(&asset, &pose)).collect()
}

/// Every triangle, as indices into a figure's vertices.
pub fn triangles(asset: &Asset) -> Vec<[usize; 3]> {
    let (mut all, mut first) = (Vec::new(), 0);
    for geometry in asset.meshes().iter().map(|mesh| mesh.geometry()) {
        let (corners, _) = geometry.indices.as_chunks::<3>();
        all.extend(corners.iter().map(|corners| corners.map(|corner| first + corner as usize)));
        first += geometry.positions.len();
    }
    all
}
