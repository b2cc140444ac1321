//! A camera that orbits a point.
//!
//! Places on the screen are measured from the view's centre, to the right and down, in view heights.

use sinew::glam::camera::rh::{proj, view};
use sinew::glam::{Mat4, Quat, Vec2, Vec3};

use super::bounds::Bounds;

/// From the bottom of the view to the top, in radians.
const FIELD_OF_VIEW: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Camera {
    pub target: Vec3,
    /// About Y; at 0 the camera is on the side of +Z.
    pub yaw: f32,
    /// Above the horizon.
    pub pitch: f32,
    distance: f32,
    /// The diagonal of what was last framed, which bounds the zoom and the depth range.
    scale: f32,
}

impl Camera {
    pub fn framing(bounds: Bounds) -> Self {
        let mut camera =
            Self { target: Vec3::ZERO, yaw: 0.55, pitch: 0.22, distance: 1.0, scale: 1.0 };
        camera.frame(bounds);
        camera
    }

    pub fn frame(&mut self, bounds: Bounds) {
        (self.target, self.scale) = (bounds.center(), bounds.diagonal());
        self.distance = 0.55 * self.scale / (FIELD_OF_VIEW / 2.0).sin();
    }

    pub fn orbit(&mut self, drag: Vec2) {
        self.yaw -= 4.0 * drag.x;
        self.pitch = (self.pitch + 4.0 * drag.y).clamp(-1.55, 1.55);
    }

    pub fn pan(&mut self, drag: Vec2) {
        self.target -= self.dragged(self.target, drag) - self.target;
    }

    /// A factor above 1 goes nearer.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(self.scale * 0.002, self.scale * 500.0);
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    /// The height of the view at the target, in metres.
    pub fn span(&self) -> f32 {
        height_at(self.distance)
    }

    pub fn view_projection(&self, aspect: f32) -> Mat4 {
        let far = 100.0 * self.distance.max(2.0 * self.scale);
        proj::directx::perspective(FIELD_OF_VIEW, aspect, self.near(), far)
            * view::look_at_mat4(self.eye(), self.target, Vec3::Y)
    }

    /// Where a point goes if it is dragged over the screen, staying as far from the camera.
    pub fn dragged(&self, point: Vec3, drag: Vec2) -> Vec3 {
        let height = height_at(self.lens().see(point).z);
        point + self.rotation() * Vec3::new(drag.x, -drag.y, 0.0) * height
    }

    pub fn lens(&self) -> Lens {
        Lens { eye: self.eye(), turn: self.rotation().inverse(), near: self.near() }
    }

    fn near(&self) -> f32 {
        0.02 * self.distance
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }
}

/// Takes points to the screen, for what is painted over and under the model.
#[derive(Clone, Copy)]
pub struct Lens {
    eye: Vec3,
    turn: Quat,
    near: f32,
}

impl Lens {
    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.see(point);
        (seen.z >= self.near && seen.is_finite()).then(|| flatten(seen))
    }

    /// The part of a line that is in front of the camera.
    pub fn project_line(&self, ends: [Vec3; 2]) -> Option<[Vec2; 2]> {
        let [a, b] = ends.map(|end| self.see(end));
        let cut = |own: Vec3| {
            if own.z < self.near { a.lerp(b, (self.near - a.z) / (b.z - a.z)) } else { own }
        };
        (a.z.max(b.z) > self.near && (a + b).is_finite()).then(|| [a, b].map(cut).map(flatten))
    }

    /// To the right, down and ahead.
    fn see(&self, point: Vec3) -> Vec3 {
        self.turn * (point - self.eye) * Vec3::new(1.0, -1.0, -1.0)
    }
}

fn height_at(depth: f32) -> f32 {
    2.0 * depth * (FIELD_OF_VIEW / 2.0).tan()
}

fn flatten(seen: Vec3) -> Vec2 {
    seen.truncate() / height_at(seen.z)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOX: Bounds = Bounds { min: Vec3::new(3.0, 0.0, -1.0), max: Vec3::new(4.0, 2.0, 5.0) };

    #[test]
    fn what_is_framed_is_in_view_and_the_overlay_agrees_with_the_gpu() {
        let camera = Camera::framing(BOX);
        for corner in BOX.edges().flatten() {
            let place = camera.lens().project(corner).unwrap();
            let clip = camera.view_projection(2.0).project_point3(corner);
            assert!(place.abs().max_element() < 0.5 && (0.0..1.0).contains(&clip.z));
            assert!(place.abs_diff_eq(Vec2::new(clip.x, -clip.y / 2.0), 1e-5));
        }
    }

    #[test]
    fn a_dragged_point_stays_under_the_pointer() {
        let (camera, drag) = (Camera::framing(BOX), Vec2::new(0.1, -0.2));
        let place = |point| camera.lens().project(point).unwrap();
        assert!(place(camera.dragged(BOX.max, drag)).abs_diff_eq(place(BOX.max) + drag, 1e-5));
    }

    #[test]
    fn a_line_is_cut_where_it_passes_the_camera() {
        let camera = Camera::framing(BOX);
        let behind = camera.target.lerp(camera.eye(), 2.0);
        assert!(camera.lens().project(behind).is_none());
        assert!(camera.lens().project_line([behind, camera.target]).is_some());
        assert!(camera.lens().project_line([behind, behind + Vec3::Y]).is_none());
    }
}
