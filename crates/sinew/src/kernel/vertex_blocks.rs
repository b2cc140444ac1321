//! How a mesh lies in memory to be skinned: in blocks of vertices, each with the bones that move it.

use super::{BLOCK, Plane};
use crate::sort;

/// One bone's part in a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    pub bone: u16,
    /// A bit for each lane that it moves.
    pub moves: u16,
    /// A bit for each lane whose first bone it is.
    pub leads: u16,
}

/// The bones and weights of each block, in order of bone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weights {
    /// Where each block's shares end.
    pub(super) ends: Vec<u32>,
    pub(super) shares: Vec<Share>,
    /// One for each share. A vertex's first bone has its weight negated.
    pub(super) planes: Vec<Plane>,
    /// Each bone that has a share, once.
    pub(super) bones: Vec<u16>,
}

impl Weights {
    /// `influences` gives a vertex's bones with their weights, which are above zero.
    pub fn new<I: Iterator<Item = (u16, f32)>>(
        vertices: usize,
        influences: impl Fn(usize) -> I,
    ) -> Self {
        let (mut all, mut block) = (Self::default(), Vec::new());
        for first in (0..vertices).step_by(BLOCK) {
            block.clear();
            for lane in 0..BLOCK {
                // The lanes left over repeat the last vertex.
                let own = influences((first + lane).min(vertices - 1)).enumerate();
                block.extend(own.map(|(rank, (bone, weight))| (bone, lane, rank == 0, weight)));
            }
            sort::by_key(&mut block, |&(bone, ..)| bone);
            for uses in block.chunk_by(|a, b| a.0 == b.0) {
                all.push(uses);
            }
            all.ends.push(all.shares.len() as u32);
        }
        all.bones = sort::distinct(all.shares.iter().map(|share| share.bone));
        all
    }

    /// Adds the share of one bone, from each use's lane, whether it leads there, and its weight.
    fn push(&mut self, uses: &[(u16, usize, bool, f32)]) {
        let (mut share, mut plane) =
            (Share { bone: uses[0].0, moves: 0, leads: 0 }, Plane::default());
        for &(_, lane, leads, weight) in uses {
            share.moves |= 1 << lane;
            share.leads |= u16::from(leads) << lane;
            plane.0[lane] += if share.leads >> lane & 1 == 1 { -weight } else { weight };
        }
        self.shares.push(share);
        self.planes.push(plane);
    }
}

/// Vertices with each component in a plane. Normals and tangents may be empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attributes {
    pub positions: Vec<[Plane; 3]>,
    pub normals: Vec<[Plane; 3]>,
    pub tangents: Vec<[Plane; 4]>,
}

impl Attributes {
    /// Takes these vertices, in the memory that it has.
    pub fn fill(&mut self, positions: &[[f32; 3]], normals: &[[f32; 3]], tangents: &[[f32; 4]]) {
        fill(&mut self.positions, positions);
        fill(&mut self.normals, normals);
        fill(&mut self.tangents, tangents);
    }

    /// Empties it, with room for as many vertices as `other` has.
    pub fn reserve_like(&mut self, other: &Self) {
        self.fill(&[], &[], &[]);
        self.positions.reserve(other.positions.len());
        self.normals.reserve(other.normals.len());
        self.tangents.reserve(other.tangents.len());
    }
}

fn fill<const N: usize>(blocks: &mut Vec<[Plane; N]>, vertices: &[[f32; N]]) {
    blocks.clear();
    blocks.extend(vertices.chunks(BLOCK).map(|block| {
        std::array::from_fn(|i| {
            Plane(std::array::from_fn(|lane| block[lane.min(block.len() - 1)][i]))
        })
    }));
}
