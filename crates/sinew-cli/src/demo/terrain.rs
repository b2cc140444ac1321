//! Gently rolling ground, as a height for the feet and as a mesh for the picture.

use std::f32::consts::TAU;

use sinew::glam::{Vec2, Vec3, Vec3Swizzles};
use sinew::ik::Ground;
use sinew::mesh::Geometry;

/// Of each wave: its height in metres, its crests in one period, its radians a metre along X, its phase.
const WAVES: [[f32; 4]; 3] = [[0.11, 3.0, 0.5, 2.2], [0.05, 5.0, -1.5, 0.6], [0.04, 1.0, 2.4, 0.0]];
/// Metres of mesh on every side of the way: more than a picture shows.
const MARGIN: f32 = 3.5;
/// A tile's side, roughly, in metres.
const TILE: f32 = 0.4;
/// Where a tile is cut into strips, as shares of its side. The first strip is the line between tiles.
const CUTS: [f32; 4] = [0.0, 0.03, 0.35, 0.68];
/// Linear colours.
const VALLEY: Vec3 = Vec3::new(0.40, 0.47, 0.58);
const CREST: Vec3 = Vec3::new(0.68, 0.71, 0.75);

/// Ground that repeats along Z.
pub struct Terrain {
    /// In metres.
    period: f32,
}

impl Terrain {
    pub fn new(period: f32) -> Self {
        Self { period }
    }

    /// What a game would get from a vertical ray through the point.
    pub fn under(&self, point: Vec3) -> Ground {
        let (mut height, mut slope) = (0.0, Vec2::ZERO);
        for [size, crests, across, phase] in WAVES {
            let pace = Vec2::new(across, crests * TAU / self.period);
            let (sin, cos) = (pace.dot(point.xz()) + phase).sin_cos();
            height += size * sin;
            slope += size * cos * pace;
        }
        Ground::new(point.with_y(height), Vec3::new(-slope.x, 1.0, -slope.y).normalize())
    }

    /// One period with its margin, in tiles that show the slopes.
    pub fn mesh(&self) -> Geometry {
        let tile = self.period / (self.period / TILE).round();
        let mut mesh = Geometry::default();
        for (zs, z_line) in strips(tile, self.period) {
            for (xs, x_line) in strips(tile, 0.0) {
                let first = mesh.positions.len() as u32;
                mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
                for (x, z) in [(0, 0), (0, 1), (1, 1), (1, 0)] {
                    let Ground { point, normal, .. } = self.under(Vec3::new(xs[x], 0.0, zs[z]));
                    let color = VALLEY.lerp(CREST, 0.5 + point.y * 2.5);
                    mesh.positions.push(point.into());
                    mesh.normals.push(normal.into());
                    mesh.colors.push(
                        (color * if x_line || z_line { 0.66 } else { 1.0 }).extend(1.0).into(),
                    );
                }
            }
        }
        mesh
    }
}

/// The edges of each strip from 0 to `end` and a margin beyond both, and whether it is a line.
fn strips(tile: f32, end: f32) -> impl Iterator<Item = ([f32; 2], bool)> {
    let count = CUTS.len() as i32;
    let edge =
        move |at: i32| (at.div_euclid(count) as f32 + CUTS[at.rem_euclid(count) as usize]) * tile;
    let [first, last] = [-MARGIN, end + MARGIN].map(|at| (at / tile).round() as i32 * count);
    (first..last).map(move |at| ([edge(at), edge(at + 1)], at % count == 0))
}
