//! Fills a picture, in bands of rows, with eight samples a pixel and one shading a facet and pixel.

use std::ops::Range;

use rayon::prelude::*;
use sinew::glam::{DVec3, Mat3, Vec3, Vec4};
use sinew::math::Mat3x4;

use crate::camera::LENS;
use crate::facet::{self, Facet};
use crate::floor::{BACKDROP, Floor};
use crate::light::{self, Lights};
use crate::posed_mesh::{Layer, PosedMesh, Spot};
use crate::{Camera, Picture, Scene, srgb};

/// A marker's radius, as a share of the picture's shorter side.
const MARKER: f64 = 0.014;

const BAND_ROWS: usize = 16;

/// The usual eight-rooks pattern in sixteenths of a pixel, nudged so that no sample lies exactly on
/// a diagonal that two facets share.
const SAMPLES: [(f64, f64); 8] = [
    (9.01, 5.0),
    (7.01, 11.0),
    (13.01, 9.0),
    (5.01, 3.0),
    (3.01, 13.0),
    (1.01, 7.0),
    (11.01, 15.0),
    (15.01, 1.0),
];

fn picture(camera: &Camera, parts: &[PosedMesh<'_>]) -> Picture {
    let (width, height) = (camera.view.width, camera.view.height);
    let is_flat = parts.iter().all(|part| part.paint.layer != Layer::Ground);
    let ((lights, floor), facets) = rayon::join(
        || {
            rayon::join(
                || Lights::new(camera, parts, is_flat),
                || is_flat.then(|| Floor::new(camera, light::toward_key(camera), parts)),
            )
        },
        || facet::collect(camera, parts),
    );
    let mut pixels = vec![[0; 3]; width as usize * height as usize];
    pixels.par_chunks_mut(width as usize * BAND_ROWS).enumerate().for_each(|(index, out)| {
        let top = (index * BAND_ROWS) as u32;
        let mut band = Band::new(width, top..height.min(top + BAND_ROWS as u32), floor.as_ref());
        facets.iter().for_each(|facet| band.fill(facet, &lights));
        out.iter_mut().zip(&band.pixels).for_each(|(out, pixel)| *out = pixel.resolve());
    });
    Picture::new(width, height, pixels)
}

struct Pixel {
    colors: [Vec3; SAMPLES.len()],
    /// 1 over the depth. The floor is at 0, so it hides nothing.
    nearness: [f32; SAMPLES.len()],
    /// Whether the depths have been cleared for overlays, which come last.
    overlaid: bool,
}

impl Pixel {
    fn resolve(&self) -> [u8; 3] {
        (self.colors.iter().sum::<Vec3>() / SAMPLES.len() as f32).to_array().map(srgb::encode)
    }

    /// Paints the samples that are inside a facet and in front. `shade` is given the weights at
    /// their centre, which unlike the pixel's centre is never outside the facet.
    fn paint(&mut self, samples: [DVec3; 8], see_through: bool, shade: impl Fn(Vec3) -> Vec4) {
        let mut won = [None; SAMPLES.len()];
        let mut sum = DVec3::ZERO;
        for ((weights, won), &nearest) in samples.into_iter().zip(&mut won).zip(&self.nearness) {
            let nearness = weights.element_sum() as f32;
            if weights.cmpge(DVec3::ZERO).all() && nearness >= nearest {
                *won = Some(nearness);
                sum += weights;
            }
        }
        if sum == DVec3::ZERO {
            return;
        }
        let color = shade((sum / sum.element_sum()).as_vec3());
        for (sample, nearness) in won.into_iter().enumerate() {
            let Some(nearness) = nearness.filter(|_| color.w > 0.0) else { continue };
            self.colors[sample] = self.colors[sample].lerp(color.truncate(), color.w);
            // Exporters mark whole bodies as blended; where they are opaque, they hide what is behind.
            if !see_through || color.w > 0.99 {
                self.nearness[sample] = nearness;
            }
        }
    }
}

struct Band {
    width: u32,
    rows: Range<u32>,
    pixels: Vec<Pixel>,
}

impl Band {
    fn new(width: u32, rows: Range<u32>, floor: Option<&Floor<'_>>) -> Self {
        let behind = |x: u32, y: u32| {
            floor.map_or(BACKDROP, |floor| floor.color(f64::from(x) + 0.5, f64::from(y) + 0.5))
        };
        let mut pixels = Vec::with_capacity(width as usize * rows.len());
        for y in rows.clone() {
            pixels.extend((0..width).map(|x| Pixel {
                colors: [behind(x, y); _],
                nearness: [0.0; _],
                overlaid: false,
            }));
        }
        Self { width, rows, pixels }
    }

    fn fill(&mut self, facet: &Facet<'_>, lights: &Lights) {
        let Facet { triangle, part, vertices, .. } = facet;
        let rows = triangle.rows.start.max(self.rows.start)..triangle.rows.end.min(self.rows.end);
        if rows.is_empty() {
            return;
        }
        let steps = SAMPLES.map(|(x, y)| triangle.step(x / 16.0, y / 16.0));
        for y in rows {
            for x in triangle.span(y) {
                let pixel = &mut self.pixels[((y - self.rows.start) * self.width + x) as usize];
                if part.paint.layer == Layer::Overlay && !pixel.overlaid {
                    (pixel.nearness, pixel.overlaid) = ([0.0; _], true);
                }
                let corner = triangle.weights(x.into(), y.into());
                pixel.paint(steps.map(|step| corner + step), part.is_see_through(), |weights| {
                    let spot = Spot { vertices: *vertices, weights, pixels: triangle.pixels };
                    lights.shade(facet, &spot)
                });
            }
        }
    }
}

impl Camera {
    /// Draws a scene, on all cores.
    #[must_use]
    pub fn draw(&self, scene: &Scene) -> Picture {
        let scale = Mat3::from_diagonal(Vec3::splat(self.radius.recip()));
        let to_stage = Mat3x4::new(scale, -self.origin / self.radius);
        let mut parts = scene.parts(to_stage);
        parts.extend(scene.props(to_stage, |at| (self.project(at).z * 2.0 * LENS * MARKER) as f32));
        picture(self, &parts)
    }
}
