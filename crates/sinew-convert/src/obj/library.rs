//! Finds a model's `.mtl` files, and in them the materials that it uses.

use std::collections::HashSet;

use super::material::Material;
use super::model::Model;
use super::statement::statements;
use crate::companion::{Companions, file_name};
use crate::error::Fault;
use crate::text;

/// MTL text for ufbx, with each of the model's materials in order. One that no library defines is plain.
pub(super) fn gather(model: &Model, companions: &Companions, warnings: &mut Vec<String>) -> String {
    let names = model.materials.list();
    if names.is_empty() {
        return String::new();
    }
    let mut shelf = Shelf { model, companions, materials: vec![None; names.len()], warnings };
    let mut complete = true;
    for path in paths(model, companions, shelf.warnings) {
        if let Err(fault) = shelf.read(&path) {
            shelf.warnings.push(format!("material library {path:?} {fault}"));
            complete = false;
        }
    }
    let materials = names.iter().zip(shelf.materials);
    materials
        .map(|(name, material)| {
            if material.is_none() && complete {
                warnings
                    .push(format!("material {name:?} is in no .mtl file, so it is plain white"));
            }
            material.unwrap_or_default().text(name)
        })
        .collect()
}

/// The libraries to read. If none is found, it is the one named like the model, which is often
/// renamed along with it.
fn paths(model: &Model, companions: &Companions, warnings: &mut Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let named = model.libraries.list().iter().flat_map(|list| split(list, companions));
    // Exporters often write a path on the author's machine.
    let found = named.map(|path| {
        [path, file_name(path)].into_iter().find(|p| companions.has(p)).unwrap_or(path)
    });
    let paths: Vec<_> = found.filter(|path| seen.insert(*path)).map(str::to_owned).collect();
    let own = format!("{}.mtl", companions.stem());
    if paths.iter().any(|path| companions.has(path)) || !companions.has(&own) {
        return paths;
    }
    let missing = paths.iter();
    warnings.extend(
        missing.map(|path| format!("material library {path:?} is missing, so {own:?} is used")),
    );
    vec![own]
}

/// The paths of one `mtllib`. Spaces both part them and occur in them.
fn split<'a>(list: &'a str, companions: &Companions) -> Vec<&'a str> {
    if companions.has(list) {
        return vec![list];
    }
    let (mut paths, mut start) = (Vec::new(), 0);
    let lower = list.to_ascii_lowercase();
    for (at, space) in list.match_indices(char::is_whitespace) {
        if lower[start..at].ends_with(".mtl") || lower[start..at].ends_with('"') {
            paths.push(&list[start..at]);
            start = at + space.len();
        }
    }
    paths.push(&list[start..]);
    paths.into_iter().map(|path| path.trim().trim_matches('"')).filter(|p| !p.is_empty()).collect()
}

/// The materials found so far.
struct Shelf<'a> {
    model: &'a Model,
    companions: &'a Companions,
    /// One for each of the model's.
    materials: Vec<Option<Material>>,
    warnings: &'a mut Vec<String>,
}

impl Shelf<'_> {
    /// The first definition of a name counts. A bad line is a warning.
    fn read(&mut self, path: &str) -> Result<(), Fault> {
        let bytes = self.companions.library(path)?;
        let folder = &path[..path.len() - file_name(path).len()];
        let locate = |image: &str| {
            let beside = format!("{folder}{image}");
            if self.companions.has(&beside) { beside } else { image.to_owned() }
        };
        let (mut current, mut dropped) = (None, HashSet::new());
        for statement in statements(&text::decode(&bytes)?) {
            if statement.keyword == "newmtl" {
                let used = self.model.materials.find(statement.name());
                let slot = used.map(|index| &mut self.materials[index]);
                current = slot.filter(|slot| slot.is_none()).map(Option::get_or_insert_default);
            } else if let Some(material) = &mut current {
                let loss = match material.set(&statement, &locate) {
                    Ok(true) => continue,
                    Ok(false) => statement.dropped(),
                    Err(fault) => fault.0,
                };
                if dropped.insert(statement.keyword) {
                    self.warnings.push(format!("material library {path:?}: {loss}"));
                }
            }
        }
        Ok(())
    }
}
