//! The model's material slots.

use std::collections::{HashMap, HashSet};

use sinew::mesh::{Material, Mesh};

use super::Job;
use super::maps::main_use;
use super::names::{fold_case, plain};
use super::rigid::sole_bone;
use crate::document::Name;

const UNNAMED: &str = "DefaultMaterial";
/// In bytes, so that a model's name still fits before it in a file's.
const LONGEST_NAME: usize = 100;

pub(super) struct Slots {
    pub all: Vec<Slot>,
    /// The slot of each of the asset's materials, and of none.
    indices: HashMap<Option<usize>, usize>,
}

pub(super) struct Slot {
    /// With the source's name.
    pub material: Material,
    pub name: String,
    /// The set of texture coordinates that is written as the first.
    pub uv_set: usize,
    /// Whether all of its meshes fit BBMOD's lightmap material, the only one that takes a second set.
    pub fits_lightmap: bool,
}

impl Slots {
    pub fn new(job: &Job<'_>) -> Self {
        let Job { asset, settings, .. } = job;
        let mut wanted: Vec<_> = asset.meshes().iter().map(Mesh::material).collect();
        wanted.extend(
            (0..asset.materials().len()).map(Some).filter(|_| !settings.drop_unused_materials),
        );
        wanted.sort_by_key(|index| index.unwrap_or(usize::MAX));
        wanted.dedup();
        let mut slots = Self { all: Vec::new(), indices: HashMap::new() };
        let mut taken = HashSet::new();
        for index in wanted {
            let mut material =
                index.map_or(Material::new(UNNAMED), |at| asset.materials()[at].clone());
            // BBMOD's converter leaves it unnamed, which makes a file name only after a prefix.
            if material.name.is_empty() && !(settings.outline.is_some() && settings.prefix) {
                material.name = UNNAMED.into();
            }
            let is_twin =
                |slot: &Slot| settings.merge_materials && are_alike(&slot.material, &material, job);
            let twin = slots.all.iter().position(is_twin);
            slots.indices.insert(index, twin.unwrap_or(slots.all.len()));
            if twin.is_none() {
                let name = if settings.materials {
                    file_name(&material.name, &mut taken)
                } else {
                    material.name.clone()
                };
                let uv_set =
                    main_use(&material, asset.textures()).map_or(0, |used| used.uv_set.into());
                slots.all.push(Slot { material, name, uv_set, fits_lightmap: true });
            }
        }
        let mut used = HashSet::new();
        for mesh in asset.meshes() {
            let index = slots.index_of(mesh);
            let slot = &mut slots.all[index];
            slot.fits_lightmap &= fits_lightmap(mesh, job);
            used.insert(index);
        }
        slots
            .all
            .iter_mut()
            .enumerate()
            .for_each(|(at, slot)| slot.fits_lightmap &= used.contains(&at));
        slots
    }

    pub fn index_of(&self, mesh: &Mesh) -> usize {
        self.indices[&mesh.material()]
    }

    pub fn names(&self) -> Vec<Name> {
        self.all.iter().map(|slot| slot.name.as_str().into()).collect()
    }
}

fn are_alike(first: &Material, second: &Material, job: &Job<'_>) -> bool {
    let named = |material: &Material| {
        let maps = job.settings.named_maps.iter().filter(|(name, _)| *name == material.name);
        Vec::from_iter(maps.map(|(_, texture)| texture))
    };
    let mut renamed = second.clone();
    renamed.name.clone_from(&first.name);
    *first == renamed && named(first) == named(second)
}

/// BBMOD puts a slot's name into the path of its `.bbmat` as it is, so it must do for a file, and be
/// the only one.
fn file_name(name: &str, taken: &mut HashSet<String>) -> String {
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let name = if name.is_empty() { String::new() } else { plain(name) };
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut names = std::iter::once(name.clone()).chain(numbered);
    names.find(|name| taken.insert(fold_case(name))).unwrap_or_default()
}

/// It takes neither bones nor colours.
fn fits_lightmap(mesh: &Mesh, job: &Job<'_>) -> bool {
    let wanted = job.settings.attributes;
    let is_rigid = !wanted.bones || sole_bone(mesh, |bone| job.rigid.bones[bone].joint).is_some();
    let has_colours = wanted.colors && !mesh.geometry().colors.is_empty();
    let has_two_sets = wanted.uvs && wanted.second_uvs && !mesh.geometry().uvs[1].is_empty();
    is_rigid && has_two_sets && !has_colours
}
