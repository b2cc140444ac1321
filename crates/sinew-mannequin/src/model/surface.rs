//! Painted triangles, before they have bones.

use sinew::glam::{DAffine3, DVec3};

use super::paint::Paint;
use crate::rig::Side;

#[derive(Clone, Default)]
pub struct Surface {
    pub points: Vec<DVec3>,
    pub triangles: Vec<(Paint, [usize; 3])>,
}

impl Surface {
    /// Joins rings of equal length, each with the paint that follows it. The first ring is a single
    /// point many times over, and the rest go counter-clockwise as seen from there. `end` closes
    /// the last ring.
    pub fn from_rings(
        rings: impl IntoIterator<Item = (Paint, Vec<DVec3>)>,
        end: Option<DVec3>,
    ) -> Self {
        let (paints, rings): (Vec<_>, Vec<_>) = rings.into_iter().unzip();
        let sides = rings[0].len();
        let points: Vec<_> = rings.concat().into_iter().skip(sides - 1).chain(end).collect();
        let index = |ring: usize, side: usize| match ring {
            0 => 0,
            _ => (1 + (ring - 1) * sides + side % sides).min(points.len() - 1),
        };
        let mut triangles = Vec::new();
        for (ring, &paint) in paints[..rings.len() - usize::from(end.is_none())].iter().enumerate()
        {
            for side in 0..sides {
                let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)]
                    .map(|(down, around)| index(ring + down, side + around));
                // The diagonals mirror, so that both halves shade alike.
                let pair =
                    if side < sides / 2 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
                let whole = pair.into_iter().filter(|[a, b, c]| a != b && b != c && a != c);
                triangles.extend(whole.map(|corners| (paint, corners)));
            }
        }
        Self { points, triangles }
    }

    /// Moves every point, in a way that does not turn the surface inside out.
    pub fn warped(mut self, warp: impl Fn(DVec3) -> DVec3) -> Self {
        self.points.iter_mut().for_each(|point| *point = warp(*point));
        self
    }

    pub fn placed(self, place: DAffine3) -> Self {
        self.warped(|point| place.transform_point3(point))
    }

    /// Takes a surface made for the left side to `side`.
    pub fn on(mut self, side: Side) -> Self {
        if side == Side::Right {
            self.triangles.iter_mut().for_each(|(_, corners)| corners.reverse());
        }
        self.warped(|point| side.point(point))
    }

    /// Paints the triangles whose corners are all `inside`.
    pub fn painted(mut self, paint: Paint, inside: impl Fn(DVec3) -> bool) -> Self {
        for (old, corners) in &mut self.triangles {
            if corners.iter().all(|&corner| inside(self.points[corner])) {
                *old = paint;
            }
        }
        self
    }

    /// Gives each triangle its own corners, so that edges are sharp.
    pub fn faceted(self) -> Self {
        let corners = self.triangles.iter().flat_map(|(_, corners)| corners);
        Self {
            points: corners.map(|&corner| self.points[corner]).collect(),
            triangles: (self.triangles.iter().enumerate())
                .map(|(index, &(paint, _))| (paint, [0, 1, 2].map(|corner| 3 * index + corner)))
                .collect(),
        }
    }

    pub fn with(mut self, other: Self) -> Self {
        let first = self.points.len();
        self.points.extend(other.points);
        let moved = |(paint, corners): (Paint, [usize; 3])| (paint, corners.map(|c| c + first));
        self.triangles.extend(other.triangles.into_iter().map(moved));
        self
    }

    pub fn normals(&self) -> Vec<DVec3> {
        let mut sums = vec![DVec3::ZERO; self.points.len()];
        for &(_, [a, b, c]) in &self.triangles {
            for [own, next, previous] in [[a, b, c], [b, c, a], [c, a, b]] {
                let edges = [next, previous].map(|other| self.points[other] - self.points[own]);
                // Weighting by the corner's angle hides the way that quads were split.
                let across = edges[0].cross(edges[1]);
                let angle = libm::atan2(across.length(), edges[0].dot(edges[1]));
                sums[own] += across.normalize_or_zero() * angle;
            }
        }
        sums.into_iter().map(DVec3::normalize).collect()
    }
}
