//! Turns parts into triangles on the picture, in the order of drawing.

use sinew::glam::{DVec2, DVec3, Vec3};
use sinew::mesh::Topology;

use crate::Camera;
use crate::posed_mesh::{Layer, PosedMesh};
use crate::raster::Triangle;

/// One triangle on the picture: a mesh's own, or half of a line or a point.
pub(crate) struct Facet<'a> {
    pub part: &'a PosedMesh<'a>,
    pub vertices: [u32; 3],
    pub triangle: Triangle,
    /// The unit normal on the side that is seen. Lines and points have none.
    pub face: Option<Vec3>,
    /// Whether the vertices' normals are on the other side.
    pub from_behind: bool,
    depth: f64,
}

/// Solid facets first, then see-through ones from far to near, then overlays.
pub(crate) fn collect<'a>(camera: &Camera, parts: &'a [PosedMesh<'a>]) -> Vec<Facet<'a>> {
    let (mut solid, mut see_through, mut overlays) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        let list = match part.paint.layer {
            Layer::Overlay => &mut overlays,
            _ if part.is_see_through() => &mut see_through,
            _ => &mut solid,
        };
        let projected = part.positions.iter().map(|&point| camera.project(point)).collect();
        Cutter { camera, part, projected }.cut(list);
    }
    see_through.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    solid.extend(see_through.into_iter().chain(overlays));
    solid
}

struct Cutter<'a, 'c> {
    camera: &'c Camera,
    part: &'a PosedMesh<'a>,
    projected: Vec<DVec3>,
}

impl<'a> Cutter<'a, '_> {
    fn cut(&self, list: &mut Vec<Facet<'a>>) {
        let indices = &self.part.geometry.indices;
        let view = self.camera.view;
        let pen = (f64::from(view.width.min(view.height)) / 500.0).max(0.75);
        match self.part.geometry.topology {
            Topology::Lines => {
                list.extend(indices.as_chunks().0.iter().flat_map(|&ends| self.stroke(ends, pen)));
            }
            Topology::Points => {
                list.extend(indices.iter().flat_map(|&point| self.stroke([point; 2], pen * 2.0)));
            }
            _ => {
                list.extend(self.part.triangles().iter().filter_map(|&corners| self.face(corners)))
            }
        }
    }

    fn face(&self, vertices: [u32; 3]) -> Option<Facet<'a>> {
        let part = self.part;
        let facet = self.facet(vertices, vertices.map(|vertex| self.projected[vertex as usize]))?;
        let [a, b, c] = part.corners(vertices);
        let toward_eye = if facet.triangle.counter_clockwise { 1.0 } else { -1.0 };
        let face = (b - a).cross(c - a).normalize_or_zero() * toward_eye;
        let wound_back = facet.triangle.counter_clockwise == part.mirrored;
        let normals = vertices.iter().filter_map(|&vertex| part.normals.get(vertex as usize));
        let agreement = normals.sum::<Vec3>().dot(face);
        let from_behind = if agreement == 0.0 { wound_back } else { agreement < 0.0 };
        // A mirroring joint reverses the winding but not the normals, so both must say "back".
        let culled = wound_back && from_behind && !part.paint.material.double_sided;
        (!culled).then_some(Facet { face: Some(face), from_behind, ..facet })
    }

    /// A rectangle that reaches `pen` pixels beyond the line between two vertices.
    fn stroke(&self, [from, to]: [u32; 2], pen: f64) -> impl Iterator<Item = Facet<'a>> {
        let (start, end) = (self.projected[from as usize], self.projected[to as usize]);
        let run = end.truncate() * start.z - start.truncate() * end.z;
        let along = run.normalize_or(DVec2::X) * pen;
        let shift = |point: DVec3, by: DVec2| point + (by * point.z).extend(0.0);
        let [a, b] = [-1.0, 1.0].map(|side| shift(start, along.perp() * side - along));
        let [c, d] = [1.0, -1.0].map(|side| shift(end, along.perp() * side + along));
        let halves = [([from, from, to], [a, b, c]), ([from, to, to], [a, c, d])];
        halves.into_iter().filter_map(|(vertices, corners)| self.facet(vertices, corners))
    }

    fn facet(&self, vertices: [u32; 3], corners: [DVec3; 3]) -> Option<Facet<'a>> {
        let triangle = Triangle::new(corners, self.camera.view.width, self.camera.view.height)?;
        let depth = corners.iter().map(|corner| corner.z).sum();
        Some(Facet { part: self.part, vertices, triangle, face: None, from_behind: false, depth })
    }
}
