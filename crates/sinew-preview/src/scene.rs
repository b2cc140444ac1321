//! What a picture shows.

use std::sync::{Arc, LazyLock};

use sinew::Frame;
use sinew::glam::{Mat3, Vec3};
use sinew::math::Mat3x4;
use sinew::mesh::{Geometry, Material};
use sinew::skin::Vertices;

use crate::model::Model;
use crate::part::{Layer, Paint, Part};
use crate::sticks;

static WHITE: LazyLock<Material> = LazyLock::new(|| Material::new("white"));
static MARKER: LazyLock<Geometry> = LazyLock::new(sticks::marker);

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
            let paint = Paint { material, model: Some(&self.model), layer };
            Part::new(mesh.geometry(), &skinned[0], &skinned[1], matrix, paint)
        });
        let sticks = self.sticks.iter().map(move |sticks| {
            let layer = if self.is_bare() { Layer::Solid } else { Layer::Overlay };
            let paint = Paint { material: &WHITE, model: Some(&self.model), layer };
            Part::new(sticks, &sticks.positions, &sticks.normals, matrix, paint)
        });
        meshes.chain(sticks)
    }
}

/// The figures in one picture, with any markers and ground.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    figures: Vec<Figure>,
    pub(crate) markers: Vec<Vec3>,
    ground: Option<Arc<Geometry>>,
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

    /// Marks a point, such as an IK target, with a green ball that nothing hides. Its size in the
    /// picture is fixed, and framing keeps it in view. A point that is not finite is left out.
    #[must_use]
    pub fn with_marker(mut self, point: Vec3) -> Self {
        self.markers.extend(point.is_finite().then_some(point));
        self
    }

    /// Draws a mesh in its vertex colours in place of the flat floor. It takes the figures' shadows
    /// and fades with the distance from them. Framing ignores it, so it can be of any size.
    ///
    /// # Errors
    /// Those of [`Geometry::check`].
    pub fn with_ground(self, ground: Geometry) -> sinew::Result<Self> {
        ground.check()?;
        Ok(Self { ground: Some(Arc::new(ground)), ..self })
    }

    /// The ground and the markers, moved by `to_stage`. `radius` is a marker's, at a place there.
    pub(crate) fn props(
        &self,
        to_stage: Mat3x4,
        radius: impl Fn(Vec3) -> f32,
    ) -> impl Iterator<Item = Part<'_>> {
        let ground = self.ground.iter().map(move |ground| plain(ground, to_stage, Layer::Ground));
        ground.chain(self.markers.iter().map(move |&marker| {
            let at = to_stage.transform_point(marker);
            let size = Mat3::from_diagonal(Vec3::splat(radius(at)));
            plain(&MARKER, Mat3x4::new(size, at), Layer::Overlay)
        }))
    }

    /// The figures, moved by `to_stage`.
    pub(crate) fn parts(&self, to_stage: Mat3x4) -> Vec<Part<'_>> {
        self.figures.iter().flat_map(|figure| figure.parts(to_stage)).collect()
    }
}

/// A mesh in its vertex colours.
fn plain(mesh: &Geometry, matrix: Mat3x4, layer: Layer) -> Part<'_> {
    let paint = Paint { material: &WHITE, model: None, layer };
    Part::new(mesh, &mesh.positions, &mesh.normals, matrix, paint)
}

impl From<Figure> for Scene {
    fn from(figure: Figure) -> Self {
        Self::new().with(figure)
    }
}

impl FromIterator<Figure> for Scene {
    fn from_iter<I: IntoIterator<Item = Figure>>(figures: I) -> Self {
        Self { figures: figures.into_iter().collect(), ..Self::default() }
    }
}
