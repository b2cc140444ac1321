//! Smooth shapes drawn through a stack of cross-sections, and plates that lie on them.

use sinew::glam::{DVec2, DVec3, dvec2, dvec3};

use super::paint::Paint;
use super::surface::Surface;
use crate::angle::wave;
use crate::spline::hermite;

/// A cross-section in millimetres: the centre's y, x and z; the reach to each side, to the front
/// and to the back; and how much higher the front is than the centre.
pub type Section = [i16; 7];

/// A closed shape around the Y axis.
pub struct Loft<'a> {
    /// From top to bottom, each with the paint below it. The first and last have no reach.
    pub sections: &'a [(Paint, Section)],
    /// Vertices in each ring.
    pub sides: usize,
    /// The longest way from one ring to the next, in metres.
    pub spacing: f64,
    /// 2 makes the sections ellipses; more makes them boxier.
    pub squareness: f64,
}

/// A raised, rounded rectangle. Places are turns from the front towards +X, and height in metres.
pub struct Plate {
    pub paint: Paint,
    pub centre: DVec2,
    pub reach: DVec2,
    /// As for a loft.
    pub squareness: f64,
    /// In metres.
    pub thickness: f64,
    /// Vertices around the edge.
    pub sides: usize,
}

impl Loft<'_> {
    pub fn surface(&self) -> Surface {
        let last = self.sections.len() - 1;
        let mut rings = Vec::new();
        for (span, &(paint, _)) in self.sections[..last].iter().enumerate() {
            let length = self.point(span as f64, 0.0).distance(self.point(span as f64 + 1.0, 0.0));
            let fewest = if span == 0 || span + 1 == last { 2.0 } else { 1.0 };
            let steps = (length / self.spacing).ceil().max(fewest) as usize;
            rings.extend((0..steps).map(|step| (paint, span as f64 + step as f64 / steps as f64)));
        }
        let ring = |along| turns(self.sides).map(|turn| self.point(along, turn)).collect();
        let rings = rings.into_iter().map(|(paint, along)| (paint, ring(along)));
        Surface::from_rings(rings, Some(self.point(last as f64, 0.0)))
    }

    pub fn plate(&self, plate: &Plate) -> Surface {
        // Each ring's share of the reach and of the thickness. The last sinks into the loft.
        const BEVEL: [(f64, f64); 5] =
            [(0.0, 1.0), (0.35, 1.0), (0.68, 1.0), (0.92, 0.9), (1.0, -0.5)];
        let rings = BEVEL.map(|(size, height)| {
            let point = |turn| {
                let place = plate.centre + plate.reach * outline(turn, plate.squareness) * size;
                self.above(dvec2(2.0 * plate.centre.x - place.x, place.y), plate.thickness * height)
            };
            (plate.paint, turns(plate.sides).map(point).collect())
        });
        Surface::from_rings(rings, None)
    }

    /// The point `height` out from a plate's place.
    fn above(&self, place: DVec2, height: f64) -> DVec3 {
        const STEP: f64 = 0.01;
        let (mut along, mut below) = (0.0, (self.sections.len() - 1) as f64);
        for _ in 0..24 {
            let middle = (along + below) / 2.0;
            if self.point(middle, place.x).y > place.y { along = middle } else { below = middle }
        }
        let down = self.point(along + STEP, place.x) - self.point(along - STEP, place.x);
        let around = self.point(along, place.x + STEP) - self.point(along, place.x - STEP);
        self.point(along, place.x) + down.cross(around).normalize() * height
    }

    /// `along` counts sections from the top.
    fn point(&self, along: f64, turn: f64) -> DVec3 {
        let span = (along as usize).min(self.sections.len() - 2);
        let [y, x, z, side, front, back, tilt] = std::array::from_fn(|column| {
            let ends = [span, span + 1].map(|section| self.value_and_slope(section, column));
            hermite(ends[0], ends[1], along - span as f64)
        });
        let out = outline(turn, self.squareness);
        let depth = if out.y > 0.0 { front } else { back };
        dvec3(x + side * out.x, y + tilt * out.y, z + depth * out.y)
    }

    fn value_and_slope(&self, section: usize, column: usize) -> (f64, f64) {
        let last = self.sections.len() - 1;
        let value = |section: usize| f64::from(self.sections[section.min(last)].1[column]) / 1000.0;
        let own = value(section);
        let (before, after) = (own - value(section.saturating_sub(1)), value(section + 1) - own);
        let slope = if (section == 0 || section == last) && column >= 3 {
            // The reach grows at once and the height does not, which rounds the ends.
            1.4 * (before + after)
        } else if before * after > 0.0 {
            // The harmonic mean never overshoots.
            2.0 * before * after / (before + after)
        } else {
            0.0
        };
        (own, slope)
    }
}

fn turns(sides: usize) -> impl Iterator<Item = f64> {
    (0..sides).map(move |side| side as f64 / sides as f64)
}

/// A point of the unit superellipse, starting at +Y and going towards +X.
fn outline(turn: f64, squareness: f64) -> DVec2 {
    let round = dvec2(wave(turn, 0.25), wave(turn, 0.0));
    let size = libm::pow(round.x.abs(), squareness) + libm::pow(round.y.abs(), squareness);
    round / libm::pow(size, 1.0 / squareness)
}
