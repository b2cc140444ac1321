//! What a picture shows.

use std::sync::{Arc, LazyLock};

use sinew::crowd::Bounds;
use sinew::glam::{Mat3, Vec3};
use sinew::math::Mat3x4;
use sinew::mesh::{Geometry, Material};
use sinew::skin::Vertices;
use sinew::{Buffers, Frame, Player, Skinning};

use crate::model::Model;
use crate::posed_mesh::{Layer, Paint, PosedMesh};
use crate::sticks;

static WHITE: LazyLock<Material> = LazyLock::new(|| Material::new("white"));
static MARKER: LazyLock<Geometry> = LazyLock::new(sticks::marker);

/// A model in one pose, at one place.
#[derive(Clone, Debug)]
pub struct Figure {
    model: Model,
    /// The visible ones.
    meshes: Vec<Skinned>,
    joints: Vec<Vec3>,
    sticks: Option<Geometry>,
    placement: Mat3x4,
    /// Whether another figure carries it, so that it has no say in where the floor is.
    is_attached: bool,
}

/// A mesh in model space.
#[derive(Clone, Debug)]
struct Skinned {
    /// In the asset.
    index: usize,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
}

impl Figure {
    /// Skins the meshes that the frame shows. A model without any meshes shows its skeleton.
    ///
    /// # Panics
    /// [`try_new`](Self::try_new) would fail.
    #[must_use]
    pub fn new(model: &Model, frame: &Frame<'_>) -> Self {
        Self::try_new(model, frame).unwrap_or_else(|error| panic!("{error}"))
    }

    /// As [`new`](Self::new), for a frame that may not fit.
    ///
    /// # Errors
    /// The frame is of an asset with other joints, bones or morphs than the model's.
    pub fn try_new(model: &Model, frame: &Frame<'_>) -> sinew::Result<Self> {
        let asset = model.asset();
        let mut vertices = Vertices::default();
        let mut meshes = Vec::new();
        for (index, mesh) in frame.visible_meshes(asset)? {
            frame.skin(mesh, &mut vertices)?;
            let positions = vertices.positions().to_vec();
            meshes.push(Skinned { index, positions, normals: vertices.normals().to_vec() });
        }
        let joints = asset.skeleton().joints().map(|joint| frame.joint(joint).translation());
        let figure = Self {
            model: model.clone(),
            meshes,
            joints: joints.collect(),
            sticks: None,
            placement: Mat3x4::IDENTITY,
            is_attached: false,
        };
        Ok(if figure.is_bare() { figure.with_skeleton() } else { figure })
    }

    /// Sets the transform from model space to the scene, for a figure that stands there.
    #[must_use]
    pub fn placed(self, placement: impl Into<Mat3x4>) -> Self {
        Self { placement: placement.into(), is_attached: false, ..self }
    }

    /// As [`placed`](Self::placed), for a figure that another carries on a socket. The floor takes no notice of it.
    #[must_use]
    pub fn attached(self, placement: impl Into<Mat3x4>) -> Self {
        Self { is_attached: true, ..self.placed(placement) }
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

    /// The box around what it would show at rest, in its place.
    fn rest_bounds(&self) -> Option<Bounds> {
        let in_model = self.model.rest_bounds().get_or_init(|| {
            let asset = self.model.asset();
            let mut buffers = Buffers::new(asset, Skinning::Linear);
            let rest = Self::new(&self.model, &Player::new(asset).evaluate(&mut buffers));
            let parts: Vec<_> = rest.parts(Mat3x4::IDENTITY).collect();
            let points = parts.iter().flat_map(PosedMesh::points);
            points.map(|point| Bounds { min: point, max: point }).reduce(Bounds::union)
        });
        in_model.map(|bounds| bounds.transformed(self.placement))
    }

    fn parts(&self, to_stage: Mat3x4) -> impl Iterator<Item = PosedMesh<'_>> {
        let (asset, matrix) = (self.model.asset(), to_stage * self.placement);
        let layer = if self.sticks.is_some() { Layer::Paled } else { Layer::Solid };
        let meshes = self.meshes.iter().map(move |skinned| {
            let mesh = &asset.meshes()[skinned.index];
            let material = mesh.material().map_or(&*WHITE, |index| &asset.materials()[index]);
            let paint = Paint { material, model: Some(&self.model), layer };
            PosedMesh::new(mesh.geometry(), &skinned.positions, &skinned.normals, matrix, paint)
        });
        let sticks = self.sticks.iter().map(move |sticks| {
            let layer = if self.is_bare() { Layer::Solid } else { Layer::Overlay };
            let paint = Paint { material: &WHITE, model: Some(&self.model), layer };
            PosedMesh::new(sticks, &sticks.positions, &sticks.normals, matrix, paint)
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
    ) -> impl Iterator<Item = PosedMesh<'_>> {
        let ground = self.ground.iter().map(move |ground| plain(ground, to_stage, Layer::Ground));
        ground.chain(self.markers.iter().map(move |&marker| {
            let at = to_stage.transform_point(marker);
            let size = Mat3::from_diagonal(Vec3::splat(radius(at)));
            plain(&MARKER, Mat3x4::new(size, at), Layer::Overlay)
        }))
    }

    /// The box around the figures that stand, as they would be at rest.
    pub(crate) fn rest_bounds(&self) -> Option<Bounds> {
        let standing = self.figures.iter().filter(|figure| !figure.is_attached);
        standing.filter_map(Figure::rest_bounds).reduce(Bounds::union)
    }

    /// The figures, moved by `to_stage`.
    pub(crate) fn parts(&self, to_stage: Mat3x4) -> Vec<PosedMesh<'_>> {
        self.figures.iter().flat_map(|figure| figure.parts(to_stage)).collect()
    }
}

/// A mesh in its vertex colours.
fn plain(mesh: &Geometry, matrix: Mat3x4, layer: Layer) -> PosedMesh<'_> {
    let paint = Paint { material: &WHITE, model: None, layer };
    PosedMesh::new(mesh, &mesh.positions, &mesh.normals, matrix, paint)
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
