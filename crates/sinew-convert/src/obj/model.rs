//! An OBJ file's elements, and the object, material and smoothing group of each.

use std::collections::{HashMap, HashSet};

use sinew::limits;

use super::statement::{Statement, statements};
use super::vertices::{Corner, Vertices};
use crate::error::{Fault, fault};

/// The most kinds of dropped statement that get a warning each.
const DROPPED_KINDS: usize = 8;

#[derive(Default)]
pub(super) struct Model {
    pub vertices: Vertices,
    pub elements: Vec<Element>,
    /// Those of all elements, in order.
    pub corners: Vec<Corner>,
    /// Only those that have elements.
    pub objects: Names,
    /// Only those that have elements.
    pub materials: Names,
    /// What follows each `mtllib`.
    pub libraries: Names,
}

/// A point, a line segment or a polygon.
pub(super) struct Element {
    pub corners: usize,
    pub object: usize,
    pub material: Option<usize>,
    /// 0 for a flat face.
    pub smoothing: u64,
}

/// Distinct names, in order of first use.
#[derive(Default)]
pub(super) struct Names {
    list: Vec<String>,
    places: HashMap<String, usize>,
}

impl Names {
    pub fn list(&self) -> &[String] {
        &self.list
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    fn add(&mut self, name: &str) -> usize {
        self.find(name).unwrap_or_else(|| {
            self.places.insert(name.to_owned(), self.list.len());
            self.list.push(name.to_owned());
            self.list.len() - 1
        })
    }
}

impl Model {
    pub fn read(text: &str, warnings: &mut Vec<String>) -> Result<Self, Fault> {
        let vertices = Vertices::read(statements(text), warnings)?;
        if vertices.positions.is_empty() {
            return Err(fault!("it has no vertices; check that it is a Wavefront OBJ model"));
        }
        let mut reader =
            Reader { model: Self { vertices, ..Self::default() }, ..Reader::default() };
        let mut dropped = HashSet::new();
        for statement in statements(text) {
            let known = reader.statement(&statement)?;
            if !known && dropped.len() < DROPPED_KINDS && dropped.insert(statement.keyword.clone())
            {
                warnings.push(statement.dropped());
            }
        }
        if reader.model.elements.is_empty() {
            warnings.push("it has no faces, so its vertices become points".to_owned());
            (1..=reader.model.vertices.positions.len())
                .try_for_each(|at| reader.add(&[[at, 0, 0]]))?;
        }
        Ok(reader.model)
    }
}

/// What the statements so far have set.
#[derive(Default)]
struct Reader {
    model: Model,
    /// How many positions, texture coordinates and normals have gone by.
    before: [usize; 3],
    object: String,
    group: String,
    material: String,
    /// The indices of the object and the material, from the first element that has them.
    owners: Option<(usize, Option<usize>)>,
    smoothing: u64,
}

impl Reader {
    /// Gives whether the statement is of a known kind.
    fn statement(&mut self, statement: &Statement) -> Result<bool, Fault> {
        let name = || statement.name().to_owned();
        match &*statement.keyword {
            "v" => self.before[0] += 1,
            "vt" => self.before[1] += 1,
            "vn" => self.before[2] += 1,
            "f" | "fo" | "l" | "p" => self.elements(statement)?,
            "o" => (self.object, self.owners) = (name(), None),
            "g" if self.object.is_empty() => (self.group, self.owners) = (name(), None),
            "g" => {}
            "usemtl" => (self.material, self.owners) = (name(), None),
            "s" => self.smoothing = smoothing_group(statement)?,
            "mtllib" => _ = self.model.libraries.add(statement.name()),
            other => return Ok(other.starts_with('#')),
        }
        Ok(true)
    }

    fn elements(&mut self, statement: &Statement) -> Result<(), Fault> {
        let corner = |word| self.model.vertices.corner(word, self.before, statement);
        let corners = statement.words().map(corner).collect::<Result<Vec<_>, _>>()?;
        let size = match &*statement.keyword {
            "p" => 1,
            "l" => corners.len().min(2),
            _ => corners.len(),
        };
        corners.windows(size.max(1)).try_for_each(|corners| self.add(corners))
    }

    fn add(&mut self, corners: &[Corner]) -> Result<(), Fault> {
        let model = &mut self.model;
        let (object, material) = *self.owners.get_or_insert_with(|| {
            let name = if self.object.is_empty() { &self.group } else { &self.object };
            // Blender writes "(null)" for a face with no material.
            let has_material = !matches!(&*self.material, "" | "(null)");
            (model.objects.add(name), has_material.then(|| model.materials.add(&self.material)))
        });
        model.corners.extend(corners);
        model.elements.push(Element {
            corners: corners.len(),
            object,
            material,
            smoothing: self.smoothing,
        });
        limits::check("objects", model.objects.list.len(), limits::JOINTS)?;
        Ok(limits::check("face corners", model.corners.len(), limits::VERTICES)?)
    }
}

fn smoothing_group(statement: &Statement) -> Result<u64, Fault> {
    match &*statement.words().next().unwrap_or("off").to_ascii_lowercase() {
        "off" | "null" => Ok(0),
        "on" => Ok(1),
        word => (word.parse().map(i64::cast_unsigned))
            .map_err(|_| statement.misplaced(word, "a smoothing group or \"off\"")),
    }
}
