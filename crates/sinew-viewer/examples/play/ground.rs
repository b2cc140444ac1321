//! Endless rolling ground, as a height for the feet and as a mesh for the picture.

use std::f32::consts::TAU;

use sinew::glam::{Vec2, Vec3, Vec3Swizzles};
use sinew::ik::Ground;
use sinew::mesh::{Binding, Geometry, Mesh};
use sinew::skin::Skin;
use sinew::{Asset, Result, Skeleton, Transform};

/// Metres after which the ground repeats, along X and along Z.
const PERIOD: f32 = 8.0;
/// Of each wave: its height in metres, and its crests in one period along X and along Z.
const WAVES: [[f32; 3]; 3] = [[0.16, 1.0, 0.0], [0.12, -1.0, 1.0], [0.05, 1.0, 2.0]];
/// A tile's side in metres, and the tiles from the mesh's middle to its edge.
const TILE: f32 = 0.4;
const REACH: i16 = 50;

/// What a game would get from a vertical ray through the point.
pub fn under(point: Vec3) -> Ground {
    let (mut height, mut slope) = (0.0, Vec2::ZERO);
    for [size, x, z] in WAVES {
        let pace = Vec2::new(x, z) * TAU / PERIOD;
        let (sin, cos) = pace.dot(point.xz()).sin_cos();
        height += size * sin;
        slope += size * cos * pace;
    }
    Ground::new(point.with_y(height), Vec3::new(-slope.x, 1.0, -slope.y).normalize())
}

/// Where to draw the mesh so that it lies round a point.
pub fn place_near(point: Vec3) -> Transform {
    Transform::from_translation((point.with_y(0.0) / PERIOD).round() * PERIOD)
}

/// Chequered, and lighter on the crests, to show the slopes.
pub fn asset() -> Result<Asset> {
    let mut tiles = Geometry::default();
    for (x, z) in (-REACH..REACH).flat_map(|x| (-REACH..REACH).map(move |z| (x, z))) {
        let first = tiles.positions.len() as u32;
        tiles.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        let shade = if (x + z) % 2 == 0 { 1.0 } else { 0.85 };
        for (x, z) in [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)] {
            let Ground { point, normal, .. } = under(Vec3::new(x.into(), 0.0, z.into()) * TILE);
            let color = Vec3::new(0.2, 0.28, 0.17) + Vec3::new(0.4, 0.35, 0.2) * point.y;
            tiles.positions.push(point.into());
            tiles.normals.push(normal.into());
            tiles.colors.push((color * shade).extend(1.0).into());
        }
    }
    let mut skeleton = Skeleton::builder();
    skeleton.add("Ground", None, Transform::IDENTITY);
    let (skeleton, mesh) = (skeleton.build()?, Mesh::new("Ground", tiles, Binding::Rigid(0))?);
    Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton)).mesh(mesh).build()
}
