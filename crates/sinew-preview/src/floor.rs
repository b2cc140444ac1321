//! The floor: a grid that fades into the backdrop, with the figures' soft shadows.

use image::{ImageBuffer, Luma, imageops};
use sinew::glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::Camera;
use crate::posed_mesh::PosedMesh;
use crate::shadow::Rays;

/// Linear. One flat colour keeps GIFs small and free of bands.
pub(crate) const BACKDROP: Vec3 = Vec3::new(0.36, 0.43, 0.54);
const POOL: Vec3 = Vec3::new(0.58, 0.62, 0.69);
const SHADE: Vec3 = Vec3::new(0.04, 0.05, 0.09);
/// Where the floor has faded away, on the stage.
const RADIUS: f32 = 1.9;
const CELLS: u32 = 256;

type Darkness = ImageBuffer<Luma<f32>, Vec<f32>>;

pub(crate) struct Floor<'a> {
    camera: &'a Camera,
    rays: Rays,
    darkness: Darkness,
    /// The grid's spacing, on the stage.
    spacing: f64,
}

impl<'a> Floor<'a> {
    pub fn new(camera: &'a Camera, toward_key: Vec3, parts: &[PosedMesh<'_>]) -> Self {
        let key = Rays::new(toward_key, CELLS);
        let above = Rays::new(Vec3::Y, CELLS);
        let (cast, contact) = (lowest(key, parts), lowest(above, parts));
        // A shadow is sharp and dark near what casts it, and wide and faint farther off.
        let mut darkness = blurred(&cast, 0.6, 1.3, 0.45);
        for layer in [blurred(&cast, 2.5, 3.5, 0.40), blurred(&contact, 0.25, 3.0, 0.55)] {
            darkness.iter_mut().zip(layer.iter()).for_each(|(sum, x)| *sum += (1.0 - *sum) * x);
        }
        let radius = f64::from(camera.radius);
        Self { camera, rays: above, darkness, spacing: round_number(radius / 2.0) / radius }
    }

    /// The linear colour at a place in the picture.
    pub fn color(&self, x: f64, y: f64) -> Vec3 {
        let (eye, ray) = (self.camera.eye, self.camera.ray(x, y));
        let depth = -eye.y / ray.y;
        let point = eye + ray * depth;
        let presence = presence(point.as_vec3());
        if !(eye.y > 0.0 && depth > 0.0 && presence > 0.0) {
            return BACKDROP;
        }
        let per_pixel = |axis: DVec3| {
            ((axis - ray * (axis.y / ray.y)) * depth / self.camera.focal_length).xz().abs()
        };
        let blur = per_pixel(self.camera.axes.x_axis) + per_pixel(self.camera.axes.y_axis);
        let at = self.rays.locate(point.as_vec3()) - 0.5;
        let shadow = imageops::interpolate_bilinear(&self.darkness, at.x, at.y);
        let shadow = shadow.map_or(0.0, |Luma([darkness])| darkness) * (presence * 3.0).min(1.0);
        let floor = POOL.lerp(SHADE, 0.26 * self.grid(point.xz(), blur));
        BACKDROP.lerp(floor, presence.powi(3)).lerp(SHADE, shadow)
    }

    /// How much of a pixel, `blur` wide on the floor, the grid's lines cover.
    fn grid(&self, point: DVec2, blur: DVec2) -> f32 {
        let shift = self.camera.origin.xz().as_dvec2() / f64::from(self.camera.radius);
        let (at, blur) = ((point + shift) / self.spacing, blur / self.spacing);
        let half_width = 0.008;
        let distance = (at - at.round()).abs();
        let overlap =
            (half_width + blur / 2.0 - distance).min(blur.min(DVec2::splat(half_width * 2.0)));
        (overlap / blur).max_element().max(0.0) as f32
    }
}

/// The colour of a point as it is seen from above: faint, if it has sunk under the floor.
pub(crate) fn veil(color: Vec3, point: Vec3) -> Vec3 {
    /// A sole may dip this far, on the stage, and so far again before it is wholly veiled.
    const DIP: f32 = 0.005;
    color.lerp(POOL, 0.7 * (-point.y / DIP - 1.0).clamp(0.0, 1.0))
}

/// From 1 under the subject to 0 where the floor has faded away.
pub(crate) fn presence(point: Vec3) -> f32 {
    (1.0 - point.xz().length_squared() / (RADIUS * RADIUS)).max(0.0)
}

/// The height of the lowest surface on each ray.
fn lowest(rays: Rays, parts: &[PosedMesh<'_>]) -> Vec<f32> {
    let mut heights = vec![f32::INFINITY; CELLS.pow(2) as usize];
    rays.trace(parts, |cell, height| heights[cell] = heights[cell].min(height.max(0.0)));
    heights
}

/// A shadow that is `strength` dark under what touches the floor, and gone under what is at `reach`.
fn blurred(heights: &[f32], reach: f32, sigma: f32, strength: f32) -> Darkness {
    let sharp = Darkness::from_fn(CELLS, CELLS, |x, y| {
        Luma([strength * (1.0 - heights[(y * CELLS + x) as usize] / reach).max(0.0)])
    });
    imageops::fast_blur(&sharp, sigma)
}

/// The largest of 1, 2 and 5 times a power of ten that is at most `limit`.
fn round_number(limit: f64) -> f64 {
    let power = 10_f64.powf(limit.log10().floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&n| n <= limit).unwrap_or(power)
}
