//! A mesh on its way from a scene to a model.

use std::hash::{DefaultHasher, Hash, Hasher};

use sinew::Skeleton;
use sinew::math::Mat3x4;
use sinew::mesh::{Binding, Geometry, Influences, Mesh, MorphTarget};

use super::hierarchy::joint_of;
use super::weights::{self, Weights};
use crate::distinct::distinct;
use crate::error::{Fault, fault};
use crate::options::MaxInfluences;
use crate::scene::{self, Bone};
use crate::warning::{Cause, Item, Warning};

/// A mesh in which every vertex has bones. One without a skin has its node as its only bone.
pub(super) struct SkinnedMesh {
    pub name: String,
    visible: bool,
    pub node: usize,
    pub material: Option<usize>,
    pub geometry: Geometry,
    pub smooth: bool,
    pub targets: Vec<MorphTarget>,
    pub bones: Vec<Bone>,
    /// Indices into `bones`, and into the palette once the part is bound.
    pub weights: Vec<Weights>,
    /// For each vertex, its place in `weights`. Empty if all have the first.
    weighting: Vec<u32>,
}

impl SkinnedMesh {
    pub fn new(mesh: scene::Mesh) -> Result<Self, Fault> {
        let scene::Mesh { name, visible, node, material, geometry, smooth, skin, targets, .. } =
            mesh;
        geometry.check().map_err(|error| fault!("mesh {name:?}: {error}"))?;
        if !targets.iter().all(|target| target.fits(geometry.positions.len())) {
            return Err(fault!(
                "mesh {name:?} has a morph target that is not finite or does not fit it"
            ));
        }
        let scene::Skin { mut bones, weights, .. } = skin.unwrap_or_default();
        let vertices = if weights.is_empty() { 0 } else { geometry.positions.len() };
        let weights = weights::gather(&weights, vertices.max(1), bones.len() as u32);
        let weighting = (0..vertices as u32).collect();
        bones.push(Bone { node, offset: Mat3x4::IDENTITY });
        Ok(Self {
            name,
            visible,
            node,
            material,
            geometry,
            smooth,
            targets,
            bones,
            weights,
            weighting,
        })
    }

    /// Keeps each vertex's heaviest weights, and warns of what is lost.
    pub fn limit_weights(&mut self, influences: MaxInfluences) -> Option<Warning> {
        let limit = if influences == MaxInfluences::Four { 4 } else { 8 };
        let mut losses: Vec<f32> = Vec::new();
        for weights in self.weights.iter_mut().filter(|weights| weights.len() > limit) {
            losses.push(weights.drain(limit..).map(|(_, weight)| weight).sum());
            weights::normalize(weights);
        }
        let worst = losses.iter().copied().reduce(f32::max)?;
        let cause = Cause::TooManyInfluences(losses.len(), limit, worst * 100.0);
        Some(cause.about(Item::Mesh, &self.name))
    }

    fn weights_of(&self, vertex: usize) -> &Weights {
        &self.weights[self.weighting.get(vertex).map_or(0, |&place| place as usize)]
    }

    /// Merges the vertices that are alike in every way, and drops those that no index uses. None may
    /// have more than eight weights.
    pub fn weld(&mut self) {
        let Geometry { positions, normals, tangents, uvs, colors, .. } = &self.geometry;
        let mut shapes = vec![DefaultHasher::new(); positions.len() * self.targets.len().min(1)];
        for target in &self.targets {
            for (row, &vertex) in target.vertices.iter().enumerate() {
                let offsets = [&target.positions, &target.normals, &target.tangents]
                    .map(|list| bits(list, row));
                (target.morph, offsets).hash(&mut shapes[vertex as usize]);
            }
        }
        let (numbers, firsts) = distinct(positions.len(), |i| {
            let weights: [_; 8] = std::array::from_fn(|slot| {
                self.weights_of(i).get(slot).map_or((0, 0), |&(bone, w)| (bone, w.to_bits()))
            });
            let place = (bits(positions, i), bits(normals, i), bits(tangents, i));
            let look = (bits(&uvs[0], i), bits(&uvs[1], i), bits(colors, i));
            (place, look, weights, shapes.get(i).map(Hasher::finish))
        });
        for index in &mut self.geometry.indices {
            *index = firsts[numbers[*index as usize] as usize];
        }
        drop((numbers, firsts));
        self.split(&vec![[]; self.geometry.indices.len()]);
    }

    /// Makes a vertex for each distinct pair of an old vertex and its corner's value, in order of
    /// first use. Returns the new vertices' values.
    pub fn split<const N: usize>(&mut self, corners: &[[f32; N]]) -> Vec<[f32; N]> {
        let old = std::mem::take(&mut self.geometry.indices);
        let (indices, mut sources) = distinct(old.len(), |at| (old[at], bits(corners, at)));
        let values = sources.iter().map(|&corner| corners[corner as usize]).collect();
        sources.iter_mut().for_each(|source| *source = old[*source as usize]);
        drop(old);
        self.geometry.indices = indices;
        if !self.targets.is_empty() {
            let mut copies = vec![Vec::new(); self.geometry.positions.len()];
            (0..).zip(&sources).for_each(|(new, &old)| copies[old as usize].push(new));
            self.targets.iter_mut().for_each(|target| renumber(target, &copies));
        }
        let Geometry { positions, normals, tangents, uvs, colors, .. } = &mut self.geometry;
        pick(positions, &sources);
        pick(normals, &sources);
        pick(tangents, &sources);
        uvs.iter_mut().for_each(|set| pick(set, &sources));
        pick(colors, &sources);
        pick(&mut self.weighting, &sources);
        values
    }

    pub fn into_mesh(self, skeleton: &Skeleton) -> Result<Mesh, Fault> {
        let first = self.weights_of(0)[0].0;
        let all = || (0..self.geometry.positions.len()).map(|vertex| self.weights_of(vertex));
        let binding = if all().all(|weights| matches!(weights[..], [(bone, _)] if bone == first)) {
            Binding::Rigid(first as u16)
        } else if all().all(|weights| weights.len() <= 4) {
            Binding::Four(all().filter_map(influences).collect())
        } else {
            Binding::Eight(all().filter_map(influences).collect())
        };
        let mesh = Mesh::new(self.name, self.geometry, binding)?.with_visible_at_rest(self.visible);
        let mesh = mesh.with_joint(joint_of(skeleton, self.node));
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

fn pick<T: Clone>(list: &mut Vec<T>, sources: &[u32]) {
    if !list.is_empty() {
        *list = sources.iter().map(|&source| list[source as usize].clone()).collect();
    }
}

/// `copies` has the new vertices of each old one.
fn renumber(target: &mut MorphTarget, copies: &[Vec<u32>]) {
    let rows = target.vertices.iter().enumerate();
    let mut rows: Vec<_> = rows
        .flat_map(|(row, &old)| copies[old as usize].iter().map(move |&new| (new, row as u32)))
        .collect();
    rows.sort_unstable();
    let (vertices, sources): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    target.vertices = vertices;
    for list in [&mut target.positions, &mut target.normals, &mut target.tangents] {
        pick(list, &sources);
    }
}
