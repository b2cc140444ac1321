//! The stage as a distant light sees it.

use sinew::glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use sinew::mesh::Alpha;

use crate::posed_mesh::{Layer, PosedMesh, Spot};
use crate::raster::Triangle;

/// A square of cells on the floor about the stage's origin, each lit along one ray.
#[derive(Clone, Copy)]
pub(crate) struct Rays {
    /// How far a ray moves over the floor as it rises by 1.
    slant: Vec2,
    pub cells: u32,
}

impl Rays {
    /// Half the square's side: room for the subject and its shadow.
    const REACH: f32 = 2.0;

    pub fn new(toward_light: Vec3, cells: u32) -> Self {
        Self { slant: toward_light.xz() / toward_light.y, cells }
    }

    /// Where the ray through a point meets the floor, in cells.
    pub fn locate(&self, point: Vec3) -> Vec2 {
        (point.xz() - self.slant * point.y + Self::REACH) * (self.cells as f32 / Self::REACH / 2.0)
    }

    /// Calls `hit` with the cell's index and the height wherever a ray meets a surface.
    pub fn trace(&self, parts: &[PosedMesh<'_>], mut hit: impl FnMut(usize, f32)) {
        let casts = |part: &&PosedMesh<'_>| matches!(part.paint.layer, Layer::Solid | Layer::Paled);
        for part in parts.iter().filter(casts) {
            let solid = part.paint.material.alpha == Alpha::Opaque;
            for &vertices in part.triangles() {
                let corners = part.corners(vertices);
                let flat = corners.map(|corner| self.locate(corner).extend(1.0).as_dvec3());
                let Some(triangle) = Triangle::new(flat, self.cells, self.cells) else { continue };
                let heights = Vec3::from(corners.map(|corner| corner.y));
                for y in triangle.rows.clone() {
                    for x in triangle.span(y) {
                        let weights = triangle.weights(f64::from(x) + 0.5, f64::from(y) + 0.5);
                        let spot =
                            Spot { vertices, weights: weights.as_vec3(), pixels: triangle.pixels };
                        if weights.cmpge(DVec3::ZERO).all() && (solid || part.color(&spot).w > 0.5)
                        {
                            hit((y * self.cells + x) as usize, heights.dot(spot.weights));
                        }
                    }
                }
            }
        }
    }
}

/// The shadows that figures cast on themselves and each other.
pub(crate) struct ShadowMap {
    rays: Rays,
    /// The highest surface on each ray.
    tops: Vec<f32>,
}

impl ShadowMap {
    const CELLS: u32 = 768;

    pub fn new(toward_light: Vec3, parts: &[PosedMesh<'_>]) -> Self {
        let rays = Rays::new(toward_light, Self::CELLS);
        let mut tops = vec![f32::MIN; Self::CELLS.pow(2) as usize];
        rays.trace(parts, |cell, height| tops[cell] = tops[cell].max(height));
        Self { rays, tops }
    }

    /// The share of the light that reaches a surface, smoothed over four cells each way.
    pub fn light(&self, point: Vec3, normal: Vec3) -> f32 {
        // Lifted clear of the cells around, so that a surface does not shadow itself.
        let point = point + normal * 0.014;
        let at = self.rays.locate(point) - 0.5;
        if !(at.cmpge(Vec2::ONE).all() && at.max_element() < (Self::CELLS - 2) as f32) {
            return 1.0;
        }
        let (left, top) = (at.x as usize - 1, at.y as usize - 1);
        let tent = |share: f32| [1.0 - share, 2.0 - share, 1.0 + share, share];
        let (across, down) = (tent(at.x - (left + 1) as f32), tent(at.y - (top + 1) as f32));
        let mut light = 0.0;
        for (row, down) in (top..).zip(down) {
            let tops = &self.tops[row * Self::CELLS as usize + left..][..4];
            for (top, across) in tops.iter().zip(across) {
                light += across * down * (1.0 - (top - point.y) * 25.0).clamp(0.0, 1.0);
            }
        }
        light / 16.0
    }
}
