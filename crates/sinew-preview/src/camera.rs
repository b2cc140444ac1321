//! Where pictures are taken from.
//!
//! Drawing happens on the *stage*: the scene moved and scaled so that the subject has a radius of 1
//! about the Y axis, with the floor at height 0. So a flea and a whale are lit alike.

use std::borrow::Borrow;

use sinew::glam::{DMat3, DVec3, Vec3};
use sinew::math::Mat3x4;

use crate::footing::Footing;
use crate::posed_mesh::PosedMesh;
use crate::{Scene, View};

/// The tangent of half the angle across the picture's shorter side: a portrait lens.
pub(crate) const LENS: f64 = 0.2;
/// The share of the picture's width or height that the subject may fill.
const FILL: f64 = 0.88;

/// A place, a lens and a floor, fitted to what is to be seen.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub(crate) view: View,
    /// The scene's point that is the stage's origin.
    pub(crate) origin: Vec3,
    /// The stage's unit, in the scene's.
    pub(crate) radius: f32,
    /// On the stage.
    pub(crate) eye: DVec3,
    /// Right, up and backward.
    pub(crate) axes: DMat3,
    /// In pixels.
    pub(crate) focal_length: f64,
}

impl Camera {
    /// The nearest camera that has every one of the scenes in view, whatever their size and place.
    ///
    /// The floor is at height 0 if the figures stand about there, and otherwise under the lowest point of
    /// their rest poses. It never follows a figure that sinks. The scenes are visited once, so they can be made one at a time.
    #[must_use]
    pub fn framing(scenes: impl IntoIterator<Item = impl Borrow<Scene>>, view: View) -> Self {
        let axes =
            DMat3::from_rotation_y(view.yaw.into()) * DMat3::from_rotation_x((-view.pitch).into());
        let focal_length = f64::from(view.width.min(view.height)) / 2.0 / LENS;
        let slopes = [view.width, view.height].map(|n| f64::from(n) / 2.0 * FILL / focal_length);
        let mut extent = Extent::new(axes, slopes);
        let mut footing = Footing::new();
        for scene in scenes {
            scene.borrow().rest_bounds().into_iter().for_each(|rest| footing.include(rest));
            let parts = scene.borrow().parts(Mat3x4::IDENTITY);
            extent.include(parts.iter().flat_map(PosedMesh::points).map(|point| point.as_dvec3()));
            scene.borrow().markers.iter().for_each(|marker| extent.keep_in_view(marker.as_dvec3()));
        }
        extent.give_room();
        let floor = footing.floor(extent.min.y);
        let radius = extent.size() / 2.0;
        let origin = extent.min.midpoint(extent.max).with_y(floor);
        let eye = (axes * extent.eye(floor) - origin) / radius;
        Self { view, origin: origin.as_vec3(), radius: radius as f32, eye, axes, focal_length }
    }

    /// This camera with its lights, moved level over the floor: to follow a character, frame it
    /// in place and move the camera by its travel.
    #[must_use]
    pub fn moved(self, x: f32, z: f32) -> Self {
        Self { origin: self.origin + Vec3::new(x, 0.0, z), ..self }
    }

    /// A point of the stage as (x w, y w, w): x and y in pixels from the top left, w the depth.
    pub(crate) fn project(&self, point: Vec3) -> DVec3 {
        let seen = self.axes.transpose() * (point.as_dvec3() - self.eye);
        let (x, y) = self.centre();
        DVec3::new(seen.x, -seen.y, 0.0) * self.focal_length - DVec3::new(x, y, 1.0) * seen.z
    }

    /// The direction through a place in the picture, of depth 1.
    pub(crate) fn ray(&self, x: f64, y: f64) -> DVec3 {
        let centre = self.centre();
        self.axes * DVec3::new(x - centre.0, centre.1 - y, -self.focal_length) / self.focal_length
    }

    fn centre(&self) -> (f64, f64) {
        (f64::from(self.view.width) / 2.0, f64::from(self.view.height) / 2.0)
    }
}

/// How far points reach along the axes, and towards each side of the view's pyramid.
struct Extent {
    min: DVec3,
    max: DVec3,
    slopes: [f64; 2],
    /// Right, left, top and bottom.
    sides: [Side; 4],
    /// Facing the camera.
    front: Side,
}

struct Side {
    outward: DVec3,
    reach: f64,
    /// The reach of the scenes' middles, dropped to height 0.
    footprint: f64,
}

impl Side {
    fn new(outward: DVec3) -> Self {
        Self { outward, reach: f64::MIN, footprint: f64::MIN }
    }

    fn include(&mut self, point: DVec3) {
        self.reach = self.reach.max(self.outward.dot(point));
    }

    fn include_floor_under(&mut self, point: DVec3) {
        self.footprint = self.footprint.max(self.outward.dot(point.with_y(0.0)));
    }

    /// The reach of the points and of the floor beneath them.
    fn reach_with(&self, floor: f64) -> f64 {
        self.reach.max(self.footprint + self.outward.y * floor)
    }
}

impl Extent {
    fn new(axes: DMat3, slopes: [f64; 2]) -> Self {
        let sides = [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)]
            .map(|(axis, sign)| Side::new(axes.col(axis) * sign + axes.z_axis * slopes[axis]));
        let front = Side::new(axes.z_axis);
        Self { min: DVec3::MAX, max: DVec3::MIN, slopes, sides, front }
    }

    fn include(&mut self, points: impl IntoIterator<Item = DVec3>) {
        let (mut min, mut max) = (DVec3::MAX, DVec3::MIN);
        for point in points {
            (min, max) = (min.min(point), max.max(point));
            self.keep_in_view(point);
        }
        if min.x <= max.x {
            (self.min, self.max) = (self.min.min(min), self.max.max(max));
            self.sides.iter_mut().for_each(|side| side.include_floor_under(min.midpoint(max)));
        }
    }

    /// Widens the view, but leaves the floor and the lights where they are.
    fn keep_in_view(&mut self, point: DVec3) {
        self.sides.iter_mut().chain([&mut self.front]).for_each(|side| side.include(point));
    }

    /// Gives nothing, or a single point, a size.
    fn give_room(&mut self) {
        let point = if self.min.x > self.max.x { DVec3::ZERO } else { self.min };
        if self.min.x > self.max.x || self.size() < 1e-30 {
            let room = DVec3::new(0.5, 0.0, 0.5);
            self.include([point - room, point + room, point + DVec3::Y]);
        }
    }

    fn size(&self) -> f64 {
        self.min.distance(self.max)
    }

    /// The apex of the tightest pyramid, along the camera's axes.
    fn eye(&self, floor: f64) -> DVec3 {
        let [right, left, top, bottom] = self.sides.each_ref().map(|side| side.reach_with(floor));
        let back = ((right + left) / self.slopes[0]).max((top + bottom) / self.slopes[1]) / 2.0;
        let clear = self.front.reach + self.size() / 2.0;
        DVec3::new((right - left) / 2.0, (top - bottom) / 2.0, back.max(clear))
    }
}
