//! Morph controllers.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use sinew::glam::Vec3;
use sinew::mesh::{Morph, MorphTarget};

use super::document::Document;
use super::geometry::{self, Primitive, Shape};
use super::source::Sources;
use super::xml::{Element, Read};
use crate::error::Fault;
use crate::scene::Scene;

/// By each id that a channel can name them with, the scene's morphs for each instance of a `<morph>`.
pub(super) type Weights<'a> = HashMap<&'a str, Vec<Range<usize>>>;

/// A `<morph>` as one instance uses it.
#[derive(Default)]
pub(super) struct Morphing<'a> {
    /// Whether the targets are offsets already.
    relative: bool,
    /// Each with its index in [`Scene::morphs`].
    shapes: Vec<(usize, Shape<'a>)>,
}

impl<'a> Morphing<'a> {
    /// Adds a morph to the scene for each target.
    pub fn read(
        sources: &Sources<'a>,
        morph: Element<'a>,
        base: &Shape<'a>,
        node: usize,
        weights: &mut Weights<'a>,
        scene: &mut Scene,
    ) -> Result<Self, Fault> {
        let (document, targets) = (sources.document, morph.need("targets")?);
        let input = targets.need_input("MORPH_WEIGHT")?;
        let (at_rest, first) = (sources.finite(input)?, scene.morphs.len());
        let vertices: usize = base.primitives.iter().map(|part| part.points.len()).sum();
        let mut shapes = Vec::new();
        for (index, id) in
            sources.names(targets.need_input("MORPH_TARGET")?)?.into_iter().enumerate()
        {
            let target = (document.find(morph, "geometry", id))
                .ok_or_else(|| morph.damaged(format_args!("has the missing target {id:?}")))?;
            let name = format!("{}|{}", scene.nodes[node].name, target.name());
            document.spend(morph, vertices + (name.len() + target.range().len()) / 8)?;
            match geometry::read(sources, target)? {
                Some(shape) if shape.points.len() == base.points.len() => {
                    shapes.push((scene.morphs.len(), shape));
                }
                _ => document.warn(format!(
                    "morph target {:?} is left out, since its vertices are not those of its mesh",
                    target.name()
                )),
            }
            scene.morphs.push(Morph::new(name, at_rest.row(index, [0.0]).unwrap_or_default()[0]));
        }
        let source = sources.of(input)?;
        let owners = [Some(source), source.at(&["float_array"]), morph.parent()];
        for id in owners.into_iter().filter_map(|owner| owner?.attribute("id")) {
            weights.entry(id).or_default().push(first..scene.morphs.len());
        }
        Ok(Self { relative: morph.attribute("method") == Some("RELATIVE"), shapes })
    }

    /// The targets of the base shape's primitive at `index`.
    pub fn targets(&self, index: usize, base: &Primitive<'a>) -> Vec<MorphTarget> {
        let offset = |to: [f32; 3], from: [f32; 3]| {
            if self.relative { to } else { (Vec3::from(to) - Vec3::from(from)).into() }
        };
        let target = |(morph, shape): &(usize, Shape<'a>)| {
            let normals = shape.primitives.get(index).and_then(|own| normals(own, base));
            // Normals were brought to unit length, so offsets to them are lost.
            let normals = normals.filter(|_| !self.relative);
            let mut target = MorphTarget::new(*morph, Vec::new(), Vec::new());
            for (vertex, &point) in base.points.iter().enumerate() {
                let to = shape.points.row(point as usize, [0.0; 3]).unwrap_or_default();
                let moved = offset(to, base.geometry.positions[vertex]);
                let turned =
                    normals.as_ref().map(|to| offset(to[vertex], base.geometry.normals[vertex]));
                if moved != [0.0; 3] || turned.is_some_and(|turned| turned != [0.0; 3]) {
                    target.vertices.push(vertex as u32);
                    target.positions.push(moved);
                    target.normals.extend(turned);
                }
            }
            target
        };
        self.shapes.iter().map(target).collect()
    }
}

/// A target's normal for each vertex of the base, if both have normals and the same faces.
fn normals(target: &Primitive<'_>, base: &Primitive<'_>) -> Option<Vec<[f32; 3]>> {
    let mut normals = base.geometry.normals.clone();
    for (&own, &other) in base.corners.iter().zip(&target.corners) {
        let (own, other) = (own as usize, other as usize);
        let same = base.points[own] == target.points[other];
        *normals.get_mut(own)? = *target.geometry.normals.get(other).filter(|_| same)?;
    }
    Some(normals)
}

/// The geometries that any morph has as a target.
pub(super) fn target_geometries<'a>(document: &Document<'a>) -> HashSet<Element<'a>> {
    let morphs = document.library("controller").filter_map(|controller| controller.at(&["morph"]));
    let arrays = morphs.flat_map(|morph| morph.all("source")).flat_map(|source| source.children());
    let names = arrays.filter(|array| matches!(array.tag(), "IDREF_array" | "Name_array"));
    names
        .flat_map(|array| array.words().filter_map(move |id| document.find(array, "geometry", id)))
        .collect()
}
