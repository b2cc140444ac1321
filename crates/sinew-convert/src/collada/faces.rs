//! The index lists of a primitive, as triangles or lines.

use std::ops::Range;

use earcut::Earcut;
use sinew::glam::{DVec3, Vec3};
use sinew::mesh::Topology;

use super::document::Document;
use super::xml::{Element, Read};
use crate::error::Fault;

/// Ear clipping can take the square of a polygon's corners.
const CORNER_PAIRS_PER_ITEM: usize = 256;

pub(super) const TAGS: [&str; 7] =
    ["triangles", "polylist", "polygons", "trifans", "tristrips", "lines", "linestrips"];

/// A run of corners: a polygon, a strip, a fan or a whole list.
struct Run {
    corners: Range<usize>,
    /// Where in the run each hole starts.
    holes: Vec<u32>,
}

pub(super) struct Faces<'a> {
    primitive: Element<'a>,
    /// `stride` for each corner.
    pub indices: Vec<u32>,
    stride: usize,
    runs: Vec<Run>,
}

impl<'a> Faces<'a> {
    pub fn read(primitive: Element<'a>, stride: usize) -> Result<Self, Fault> {
        let mut faces = Self { primitive, indices: Vec::new(), stride, runs: Vec::new() };
        for list in primitive.children().filter(|child| matches!(child.tag(), "p" | "ph")) {
            let start = faces.corners();
            faces.append(if list.tag() == "p" { list } else { list.need("p")? })?;
            let mut holes = Vec::new();
            for hole in list.all("h").filter(|hole| hole.words().next().is_some()) {
                holes.push((faces.corners() - start) as u32);
                faces.append(hole)?;
            }
            faces.runs.push(Run { corners: start..faces.corners(), holes });
        }
        if let Some(sizes) = primitive.at(&["vcount"]).filter(|_| primitive.tag() == "polylist") {
            faces.cut(sizes)?;
        }
        Ok(faces)
    }

    fn corners(&self) -> usize {
        self.indices.len() / self.stride
    }

    fn append(&mut self, list: Element<'a>) -> Result<(), Fault> {
        let indices = list.indices()?;
        let unit = match self.primitive.tag() {
            "triangles" => 3 * self.stride,
            "lines" => 2 * self.stride,
            _ => self.stride,
        };
        if !indices.len().is_multiple_of(unit) {
            let count = indices.len();
            return Err(list.damaged(format_args!("has {count} indices, not a multiple of {unit}")));
        }
        self.indices.extend(indices);
        Ok(())
    }

    fn cut(&mut self, sizes: Element<'a>) -> Result<(), Fault> {
        let mut end = 0_usize;
        self.runs.clear();
        for size in sizes.indices()? {
            let start = end;
            end = end.saturating_add(size as usize);
            self.runs.push(Run { corners: start..end, holes: Vec::new() });
        }
        match self.corners() {
            found if found == end => Ok(()),
            found => Err(sizes.damaged(format_args!("adds up to {end} corners; <p> has {found}"))),
        }
    }

    pub fn topology(&self) -> Topology {
        if self.primitive.tag().starts_with("line") { Topology::Lines } else { Topology::Triangles }
    }

    /// The corners of each triangle or line. `position` gives a corner's.
    pub fn connect(
        &self,
        document: &Document<'a>,
        position: impl Fn(usize) -> Vec3,
    ) -> Result<Vec<usize>, Fault> {
        let (mut list, mut earcut, mut slight) = (Vec::new(), Earcut::new(), 0);
        let (tag, least) = (self.primitive.tag(), self.topology().corners());
        for Run { corners, holes } in &self.runs {
            let (run, Range { start, end }) = (corners.clone(), corners.clone());
            match tag {
                _ if run.len() < least => slight += usize::from(!run.is_empty()),
                "triangles" | "lines" => list.extend(run),
                "linestrips" => list.extend((start + 1..end).flat_map(|at| [at - 1, at])),
                "tristrips" => list.extend((start..end - 2).flat_map(|at| {
                    let odd = (at - start) % 2;
                    [at + odd, at + 1 - odd, at + 2]
                })),
                "trifans" => list.extend(fan(run)),
                _ if run.len() == 3 => list.extend(run),
                _ => {
                    let points = flatten(run.clone().map(&position).collect(), holes);
                    if holes.is_empty() && is_convex(&points) {
                        list.extend(fan(run));
                        continue;
                    }
                    let pairs = run.len().saturating_mul(run.len());
                    document.spend(self.primitive, pairs / CORNER_PAIRS_PER_ITEM)?;
                    list.extend(clip_ears(&mut earcut, &points, holes).map(|at| start + at));
                }
            }
        }
        if slight > 0 {
            let label = self.primitive.label();
            document.warn(format!("{label}: {slight} faces with too few corners are left out"));
        }
        self.check_count(document, list.len() / least)?;
        Ok(list)
    }

    fn check_count(&self, document: &Document<'a>, listed: usize) -> Result<(), Fault> {
        let plain = matches!(self.primitive.tag(), "triangles" | "lines");
        let found = if plain { listed } else { self.runs.len() };
        if let Some(count) = self.primitive.count_in("count")?.filter(|&count| count > found) {
            let label = self.primitive.label();
            document.warn(format!("{label} declares {count} faces but holds {found}"));
        }
        Ok(())
    }
}

fn fan(run: Range<usize>) -> impl Iterator<Item = usize> {
    (run.start + 2..run.end).flat_map(move |at| [run.start, at - 1, at])
}

/// A polygon's points in its own plane, where its outline runs counter-clockwise.
fn flatten(points: Vec<Vec3>, holes: &[u32]) -> Vec<[f64; 2]> {
    let points: Vec<_> = points.iter().map(|p| p.as_dvec3() - points[0].as_dvec3()).collect();
    let outline = &points[..holes.first().map_or(points.len(), |&start| start as usize)];
    let area: DVec3 = outline.windows(2).map(|edge| edge[0].cross(edge[1])).sum();
    let normal = area.normalize_or(DVec3::Z);
    let u = normal.any_orthonormal_vector();
    points.iter().map(|point| [point.dot(u), point.dot(normal.cross(u))]).collect()
}

/// Twice a triangle's area, which is negative if it runs clockwise.
fn area([a, b, c]: [[f64; 2]; 3]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn is_convex(points: &[[f64; 2]]) -> bool {
    let count = points.len();
    let turns_left = |at: usize| area([0, 1, 2].map(|next| points[(at + next) % count])) >= 0.0;
    // A repeated point hides its turn, but not that a triangle of the fan is flipped.
    let fans_out = |edge: &[[f64; 2]]| area([points[0], edge[0], edge[1]]) >= 0.0;
    (0..count).all(turns_left) && points.windows(2).all(fans_out)
}

fn clip_ears(
    earcut: &mut Earcut<f64>,
    points: &[[f64; 2]],
    holes: &[u32],
) -> impl Iterator<Item = usize> + use<> {
    let mut triangles: Vec<u32> = Vec::new();
    earcut.earcut(points.iter().copied(), holes, &mut triangles);
    for corners in triangles.as_chunks_mut::<3>().0 {
        if area(corners.map(|corner| points[corner as usize])) < 0.0 {
            corners.swap(1, 2);
        }
    }
    triangles.into_iter().map(|corner| corner as usize)
}
