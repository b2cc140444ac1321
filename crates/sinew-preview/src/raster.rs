//! Which places in an image a triangle covers.
//!
//! Corners are homogeneous, (x w, y w, w), as in Olano and Greer's scan conversion. So weights are
//! perspective-correct, and a triangle that reaches behind the eye needs no clipping.

use std::ops::Range;

use sinew::glam::{DVec2, DVec3};

pub(crate) struct Triangle {
    /// Each corner's weight over depth is `at_origin + per_x * x + per_y * y`.
    at_origin: DVec3,
    per_x: DVec3,
    per_y: DVec3,
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    /// The area, or infinity if part of the triangle is behind the eye.
    pub pixels: f32,
    /// Whether the corners run counter-clockwise, with y down.
    pub counter_clockwise: bool,
}

impl Triangle {
    /// `None` if the triangle has no area, is not finite or misses the image.
    pub fn new(corners: [DVec3; 3], width: u32, height: u32) -> Option<Self> {
        let [a, b, c] = corners;
        let edges = [b.cross(c), c.cross(a), a.cross(b)];
        let volume = a.dot((b - a).cross(c - a));
        if !volume.is_normal() || a.z.max(b.z).max(c.z) <= 0.0 {
            return None;
        }
        let (min, max, pixels) = if a.z.min(b.z).min(c.z) > 0.0 {
            let [a, b, c] = corners.map(|corner| corner.truncate() / corner.z);
            (a.min(b).min(c), a.max(b).max(c), (b - a).perp_dot(c - a).abs() / 2.0)
        } else {
            (DVec2::ZERO, DVec2::INFINITY, f64::INFINITY)
        };
        let columns = min.x as u32..((max.x + 1.0) as u32).min(width);
        let rows = min.y as u32..((max.y + 1.0) as u32).min(height);
        let term = |axis: usize| DVec3::from(edges.map(|edge| edge[axis])) / volume;
        (!columns.is_empty() && !rows.is_empty()).then(|| Self {
            at_origin: term(2),
            per_x: term(0),
            per_y: term(1),
            columns,
            rows,
            pixels: pixels as f32,
            counter_clockwise: volume < 0.0,
        })
    }

    /// The corners' weights divided by the depth, so that their sum is 1 over the depth. The place
    /// is inside if none is negative.
    pub fn weights(&self, x: f64, y: f64) -> DVec3 {
        self.at_origin + self.step(x, y)
    }

    /// How [`Self::weights`] change over a distance.
    pub fn step(&self, x: f64, y: f64) -> DVec3 {
        self.per_x * x + self.per_y * y
    }

    /// The columns in which the triangle may touch a row.
    pub fn span(&self, row: u32) -> Range<u32> {
        let best = self.weights(0.0, row.into()) + self.per_y.max(DVec3::ZERO);
        let (mut start, mut end) = (self.columns.start, self.columns.end);
        for (weight, slope) in best.to_array().into_iter().zip(self.per_x.to_array()) {
            if slope > 0.0 {
                start = start.max((-weight / slope) as u32);
            } else if slope < 0.0 {
                end = end.min((1.0 - weight / slope) as u32);
            }
        }
        start..end
    }
}
