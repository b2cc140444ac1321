//! What a picture shows.

use std::sync::LazyLock;

use sinew::Frame;
use sinew::glam::Vec3;
use sinew::math::Mat3x4;
use sinew::mesh::{Geometry, Material};
use sinew::skin::Vertices;

use crate::model::Model;
use crate::part::{Layer, Paint, Part};
use crate::sticks;

static WHITE: LazyLock<Material> = LazyLock::new(|| Material::new("white"));

/// A model in one pose, at one place.
#[derive(Clone, Debug)]
pub struct Figure {
    model: Model,
    /// The positions and normals of each of the asset's meshes, in model space.
    meshes: Vec<[Vec<[f32; 3]>; 2]>,
    joints: Vec<Vec3>,
    sticks: Option<Geometry>,
    placement: Mat3x4,
}

impl Figure {
    /// Skins the model's meshes. A model with nothing to draw shows its skeleton.
    ///
    /// # Panics
    /// The frame is not of the model's asset.
    #[must_use]
    pub fn new(model: &Model, frame: &Frame<'_>) -> Self {
        let asset = model.asset();
        let mut vertices = Vertices::default();
        let meshes = asset.meshes().iter().map(|mesh| {
            frame.skin(mesh, &mut vertices).expect("the frame is of the model's asset");
            [vertices.positions().to_vec(), vertices.normals().to_vec()]
        });
        let joints = asset.skeleton().joints().map(|joint| frame.joint(joint).translation());
        let figure = Self {
            model: model.clone(),
            meshes: meshes.collect(),
            joints: joints.collect(),
            sticks: None,
            placement: Mat3x4::IDENTITY,
        };
        if figure.is_bare() { figure.with_skeleton() } else { figure }
    }

    /// Sets the transform from model space to the scene, such as a character's root or a socket.
    #[must_use]
    pub fn placed(self, placement: impl Into<Mat3x4>) -> Self {
        Self { placement: placement.into(), ..self }
    }

    /// Shows the skeleton in front of the meshes, which are paled. Joints that rest on the +X side,
    /// a character's left, are blue; those on the other side are orange.
    #[must_use]
    pub fn with_skeleton(self) -> Self {
        Self { sticks: Some(sticks::build(self.model.asset().skeleton(), &self.joints)), ..self }
    }

    fn is_bare(&self) -> bool {
        self.model.asset().meshes().iter().all(|mesh| mesh.geometry().indices.is_empty())
    }

    fn parts(&self, to_stage: Mat3x4) -> impl Iterator<Item = Part<'_>> {
        let (asset, matrix) = (self.model.asset(), to_stage * self.placement);
        let layer = if self.sticks.is_some() { Layer::Paled } else { Layer::Solid };
        let meshes = asset.meshes().iter().zip(&self.meshes).map(move |(mesh, skinned)| {
            let material = mesh.material().map_or(&*WHITE, |index| &asset.materials()[index]);
            let paint = Paint { material, model: &self.model, layer };
            Part::new(mesh.geometry(), &skinned[0], &skinned[1], matrix, paint)
        });
        let sticks = self.sticks.iter().map(move |sticks| {
            let layer = if self.is_bare() { Layer::Solid } else { Layer::Overlay };
            let paint = Paint { material: &WHITE, model: &self.model, layer };
            Part::new(sticks, &sticks.positions, &sticks.normals, matrix, paint)
        });
        meshes.chain(sticks)
    }
}

/// The figures in one picture.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    figures: Vec<Figure>,
}

impl Scene {
    /// A scene with only the floor.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a figure.
    #[must_use]
    pub fn with(mut self, figure: Figure) -> Self {
        self.figures.push(figure);
        self
    }

    /// All that is drawn, moved by `to_stage`.
    pub(crate) fn parts(&self, to_stage: Mat3x4) -> Vec<Part<'_>> {
        self.figures.iter().flat_map(|figure| figure.parts(to_stage)).collect()
    }
}

impl From<Figure> for Scene {
    fn from(figure: Figure) -> Self {
        Self::new().with(figure)
    }
}

impl FromIterator<Figure> for Scene {
    fn from_iter<I: IntoIterator<Item = Figure>>(figures: I) -> Self {
        Self { figures: figures.into_iter().collect() }
    }
}
