//! A mesh on its way through the pipeline.

use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::{HashMap, HashMapExt};
use sinew::Skeleton;
use sinew::math::Mat3x4;
use sinew::mesh::{Binding, Geometry, Influences, Mesh, MorphTarget};

use super::hierarchy::joint_of;
use crate::error::{Fault, fault};
use crate::scene::{self, Bone};

/// A vertex's bones and weights, heaviest first, summing to 1.
pub(super) type Weights = Vec<(u32, f32)>;

/// A mesh in which every vertex has bones. One without a skin has its node as its only bone.
pub(super) struct Part {
    pub name: String,
    pub node: usize,
    pub material: Option<usize>,
    pub geometry: Geometry,
    pub smooth: bool,
    pub targets: Vec<MorphTarget>,
    pub bones: Vec<Bone>,
    /// Indices into `bones`, and into the palette once the part is bound.
    pub weights: Vec<Weights>,
}

impl Part {
    pub fn new(mesh: scene::Mesh) -> Result<Self, Fault> {
        let scene::Mesh { name, node, material, geometry, smooth, skin, targets, .. } = mesh;
        geometry.check().map_err(|error| fault!("mesh {name:?}: {error}"))?;
        if !targets.iter().all(|target| target.fits(geometry.positions.len())) {
            return Err(fault!(
                "mesh {name:?} has a morph target that is not finite or does not fit it"
            ));
        }
        let scene::Skin { mut bones, weights } = skin.unwrap_or_default();
        let weights =
            super::weights::gather(&weights, geometry.positions.len(), bones.len() as u32);
        bones.push(Bone { node, offset: Mat3x4::IDENTITY });
        Ok(Self { name, node, material, geometry, smooth, targets, bones, weights })
    }

    /// Merges the vertices that are alike in every way, and drops those that no index uses. None may
    /// have more than eight weights.
    pub fn weld(&mut self) {
        let mut shapes = vec![DefaultHasher::new(); self.weights.len()];
        for target in &self.targets {
            for (row, &vertex) in target.vertices.iter().enumerate() {
                let offsets = [&target.positions, &target.normals, &target.tangents]
                    .map(|list| bits(list, row));
                (target.morph, offsets).hash(&mut shapes[vertex as usize]);
            }
        }
        let Geometry {
            positions, normals, tangents, uvs: [first, second], colors, indices, ..
        } = &self.geometry;
        let mut firsts = HashMap::with_capacity(positions.len());
        let originals: Vec<u32> = (0..positions.len())
            .map(|i| {
                let weights: [_; 8] = std::array::from_fn(|slot| {
                    self.weights[i].get(slot).map_or((0, 0), |&(bone, w)| (bone, w.to_bits()))
                });
                let place = (bits(positions, i), bits(normals, i), bits(tangents, i));
                let look = (bits(first, i), bits(second, i), bits(colors, i));
                *firsts.entry((place, look, weights, shapes[i].finish())).or_insert(i as u32)
            })
            .collect();
        self.geometry.indices = indices.iter().map(|&index| originals[index as usize]).collect();
        self.split(&vec![[]; self.geometry.indices.len()]);
    }

    /// Makes a vertex for each distinct pair of an old vertex and its corner's value, in order of
    /// first use. Returns the new vertices' values.
    pub fn split<const N: usize>(&mut self, corners: &[[f32; N]]) -> Vec<[f32; N]> {
        let (mut numbers, mut sources, mut values) = (HashMap::new(), Vec::new(), Vec::new());
        for (corner, index) in self.geometry.indices.iter_mut().enumerate() {
            *index = *numbers.entry((*index, bits(corners, corner))).or_insert_with(|| {
                sources.push(*index as usize);
                values.push(corners[corner]);
                sources.len() as u32 - 1
            });
        }
        let mut copies =
            vec![Vec::new(); if self.targets.is_empty() { 0 } else { self.weights.len() }];
        for (new, &old) in sources.iter().enumerate().filter(|_| !self.targets.is_empty()) {
            copies[old].push(new as u32);
        }
        self.targets.iter_mut().for_each(|target| renumber(target, &copies));
        let Geometry { positions, normals, tangents, uvs, colors, .. } = &mut self.geometry;
        pick(positions, &sources);
        pick(normals, &sources);
        pick(tangents, &sources);
        uvs.iter_mut().for_each(|set| pick(set, &sources));
        pick(colors, &sources);
        pick(&mut self.weights, &sources);
        values
    }

    pub fn into_mesh(self, skeleton: &Skeleton) -> Result<Mesh, Fault> {
        let first = self.weights[0][0].0;
        let binding = if self
            .weights
            .iter()
            .all(|weights| matches!(weights[..], [(bone, _)] if bone == first))
        {
            Binding::Rigid(first as u16)
        } else if self.weights.iter().all(|weights| weights.len() <= 4) {
            Binding::Four(self.weights.iter().filter_map(influences).collect())
        } else {
            Binding::Eight(self.weights.iter().filter_map(influences).collect())
        };
        let mesh =
            Mesh::new(self.name, self.geometry, binding)?.with_joint(joint_of(skeleton, self.node));
        let mesh = self.material.into_iter().fold(mesh, Mesh::with_material);
        let mut targets = self.targets.into_iter().filter(|target| !target.vertices.is_empty());
        Ok(targets.try_fold(mesh, Mesh::with_target)?)
    }
}

fn influences<const N: usize>(weights: &Weights) -> Option<Influences<N>> {
    Influences::strongest(weights.iter().map(|&(bone, weight)| (bone as u16, weight)))
}

/// An item of a list that may be empty, as a key. Adding zero makes both zeros one.
pub(super) fn bits<const N: usize>(list: &[[f32; N]], index: usize) -> [u32; N] {
    list.get(index).map_or([0; N], |item| item.map(|x| (x + 0.0).to_bits()))
}

fn pick<T: Clone>(list: &mut Vec<T>, sources: &[usize]) {
    if !list.is_empty() {
        *list = sources.iter().map(|&source| list[source].clone()).collect();
    }
}

/// `copies` has the new vertices of each old one.
fn renumber(target: &mut MorphTarget, copies: &[Vec<u32>]) {
    let rows = target.vertices.iter().enumerate();
    let mut rows: Vec<_> = rows
        .flat_map(|(row, &old)| copies[old as usize].iter().map(move |&new| (new, row)))
        .collect();
    rows.sort_unstable();
    let (vertices, sources): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    target.vertices = vertices;
    for list in [&mut target.positions, &mut target.normals, &mut target.tangents] {
        pick(list, &sources);
    }
}
