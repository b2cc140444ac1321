//! Leaving out the joints that stand still.
//!
//! Most joints of most clips never move: fingers, faces, the ends of chains. If a joint and all below it
//! stand still under their parents, each follows by one fixed matrix from the nearest joint above that
//! moves, its anchor. So its bone takes one product in place of three. If it stands as in the bind pose,
//! its bone is its parent's, and takes none.

use super::palette::{Bones, Product, Products, largest_factor};
use super::rows::{ROW, Row};
use super::{BLOCK, Lanes, Plane, Planes, dispatch};
use crate::math::Mat3x4;
use crate::sort;

/// The components of a rotation that counts as still may differ by this much in all, as blending rounds them.
const ROUNDING: f32 = 1e-6;
/// Two offsets that differ by less than this share count as one, as an exporter rounds them.
const SAME_OFFSET: f32 = 3e-6;

/// Where a still joint is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    /// A slot of model space.
    pub slot: u16,
    /// From the joint's space to that slot's.
    pub relative: Mat3x4,
}

/// A skeleton's still joints, and what is left to compute.
#[derive(Debug)]
pub(crate) struct Pruning {
    /// For each block, a bit for each lane that is computed.
    pub computed: Box<[u16]>,
    /// The lanes that stand still, in rising order.
    pub still: Box<[u16]>,
    /// For each slot of model space, `None` if it is computed.
    pub anchors: Box<[Option<Anchor>]>,
    pub products: Products,
    /// How the still joints stand. All others are at rest.
    pub still_pose: Planes,
    /// Each row of lanes that has any that stand still, in rising order.
    rows: Box<[StillRow]>,
    /// A still lane that is likely to tell at once that a pose does not fit.
    pub first_to_test: Option<usize>,
}

#[derive(Debug)]
struct StillRow {
    block: usize,
    /// Its first lane.
    first: usize,
    /// 1 for each lane that stands still, and else 0.
    is_still: Row,
}

/// What a skeleton and its skin give to prune.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub parents: &'a [u16],
    pub rest: &'a Planes,
    pub bones: &'a Bones,
    /// In metres.
    pub size: f32,
}

impl Pruning {
    /// The lanes that are `still` stand as in `pose`. All below such a lane is still too.
    pub fn new(tree: Tree<'_>, is_still: &[bool], pose: &Planes) -> Self {
        let blocks = tree.rest.blocks.len();
        let mut computed = vec![0; blocks];
        let mut anchors = vec![None::<Anchor>; tree.parents.len() + 1];
        let mut still_pose = tree.rest.clone();
        for (lane, &parent) in tree.parents.iter().enumerate() {
            if !is_still[lane] {
                computed[lane / BLOCK] |= 1 << (lane % BLOCK);
                continue;
            }
            still_pose.copy_lane(lane, pose);
            let local = pose.get(lane).to_matrix();
            anchors[lane + 1] = Some(match anchors[usize::from(parent)] {
                Some(above) => Anchor { relative: above.relative * local, ..above },
                None => Anchor { slot: parent, relative: local },
            });
        }
        let rows =
            (0..).step_by(ROW).zip(is_still.chunks(ROW)).filter(|(_, lanes)| lanes.contains(&true));
        let rows = rows.map(|(first, lanes)| StillRow {
            block: first / BLOCK,
            first,
            is_still: std::array::from_fn(|lane| f32::from(lanes.get(lane) == Some(&true))),
        });
        Self {
            computed: computed.into(),
            still: (0..is_still.len() as u16).filter(|&lane| is_still[usize::from(lane)]).collect(),
            products: products(tree, &anchors),
            anchors: anchors.into(),
            still_pose,
            rows: rows.collect(),
            first_to_test: None,
        }
    }

    /// The computed slot and the offset from it that give `offset` from any slot.
    #[inline]
    pub fn fold(&self, slot: usize, offset: Mat3x4) -> (usize, Mat3x4) {
        self.anchors[slot]
            .map_or((slot, offset), |anchor| (anchor.slot.into(), anchor.relative * offset))
    }

    /// The work that is left, in thirds of a product.
    pub fn cost(&self) -> usize {
        let computed = self.anchors.len() - 1 - self.still.len();
        5 * computed
            + 3 * self.products.list.len()
            + self.products.runs.iter().map(|run| run.len()).sum::<usize>() / 2
    }

    /// Whether its still joints stand in `pose` as it has them.
    #[inline(always)]
    fn fits<L: Lanes>(&self, lanes: L, pose: &Planes) -> bool {
        let is_off = |lane: usize| {
            !pose.rotation(lane).abs_diff_eq(self.still_pose.rotation(lane), ROUNDING)
        };
        if self.first_to_test.is_some_and(is_off) {
            return false;
        }
        let marks = pose.marks.max(self.still_pose.marks);
        let zero = lanes.splat(0.0);
        let mut fits = true;
        for row in self.rows.iter().take_while(|row| row.block < marks.end()) {
            let block = &pose.blocks[row.block];
            let still_pose = &self.still_pose.blocks[row.block];
            for step in (0..ROW).step_by(L::COUNT) {
                let at = row.at::<L>(step);
                let mut miss = distance(lanes, &block.rotation, &still_pose.rotation, at);
                // Blending two equal vectors leaves them exact.
                if row.block < marks.moved {
                    miss = miss
                        + distance(lanes, &block.translation, &still_pose.translation, at)
                            * lanes.splat(1e6);
                }
                if row.block < marks.scaled {
                    miss = miss
                        + distance(lanes, &block.scale, &still_pose.scale, at) * lanes.splat(1e6);
                }
                let miss = lanes.if_less(zero, lanes.read(&row.is_still[step..]), miss, zero);
                fits &= lanes.all_less(miss, lanes.splat(ROUNDING));
            }
        }
        fits
    }

    /// Puts its still joints at rest in `pose`, which is how it has them.
    pub fn drop_joints(&self, pose: &mut Planes) {
        dispatch!(at most 8 lanes => self.replace_still(lanes, pose));
    }

    #[inline(always)]
    fn replace_still<L: Lanes>(&self, lanes: L, pose: &mut Planes) {
        let marks = pose.marks;
        for row in self.rows.iter().take_while(|row| row.block < marks.end()) {
            let block = &mut pose.blocks[row.block];
            let rest = &self.still_pose.blocks[row.block];
            for step in (0..ROW).step_by(L::COUNT) {
                let is_still = lanes.read(&row.is_still[step..]);
                let at = row.at::<L>(step);
                replace(lanes, &mut block.rotation, &rest.rotation, is_still, at);
                if row.block < marks.moved {
                    replace(lanes, &mut block.translation, &rest.translation, is_still, at);
                }
                if row.block < marks.scaled {
                    replace(lanes, &mut block.scale, &rest.scale, is_still, at);
                }
            }
        }
    }
}

impl StillRow {
    /// The register from `step` on, as a place in its block. Written so, it needs no bounds check.
    #[inline(always)]
    fn at<L: Lanes>(&self, step: usize) -> usize {
        (self.first + step) % BLOCK / L::COUNT * L::COUNT
    }
}

/// The index of the first that fits the pose.
#[inline]
pub(crate) fn first_fit(prunings: &[Pruning], pose: &Planes) -> Option<usize> {
    dispatch!(at most 8 lanes => {
        for (index, pruning) in prunings.iter().enumerate() {
            if pruning.fits(lanes, pose) {
                return Some(index);
            }
        }
        None
    })
}

#[inline(always)]
fn distance<L: Lanes, const N: usize>(lanes: L, a: &[Plane; N], b: &[Plane; N], at: usize) -> L::F {
    let mut sum = lanes.abs(lanes.load(&a[0], at) - lanes.load(&b[0], at));
    for i in 1..N {
        sum = sum + lanes.abs(lanes.load(&a[i], at) - lanes.load(&b[i], at));
    }
    sum
}

#[inline(always)]
fn replace<L: Lanes, const N: usize>(
    lanes: L,
    planes: &mut [Plane; N],
    with: &[Plane; N],
    chosen: L::F,
    at: usize,
) {
    for i in 0..N {
        let value = lanes.if_less(
            lanes.splat(0.0),
            chosen,
            lanes.load(&with[i], at),
            lanes.load(&planes[i], at),
        );
        lanes.store(value, &mut planes[i], at);
    }
}

/// A still bone is a copy of the nearest bone above it, if that comes to the same product.
fn products(tree: Tree<'_>, anchors: &[Option<Anchor>]) -> Products {
    let mut by_slot = vec![Vec::new(); anchors.len()];
    for (bone, &slot) in tree.bones.slots.iter().enumerate() {
        by_slot[usize::from(slot)].push(bone as u16);
    }
    let mut groups: Vec<(Product, Vec<u16>)> = Vec::new();
    let mut nearest = vec![None::<usize>; anchors.len()];
    for (slot, &parent) in (1..).zip(tree.parents) {
        let anchor = anchors[slot];
        nearest[slot] = anchor.and(nearest[usize::from(parent)]);
        for &bone in &by_slot[slot] {
            let offset = tree.bones.offsets[usize::from(bone)];
            let offset = anchor.map_or(offset, |anchor| anchor.relative * offset);
            let is_same = |&group: &usize| {
                anchor.is_some() && is_near(groups[group].0.offset, offset, tree.size)
            };
            if let Some(group) = nearest[slot].filter(is_same) {
                groups[group].1.push(bone);
            } else {
                nearest[slot] = Some(groups.len());
                let slot = anchor.map_or(slot as u16, |anchor| anchor.slot);
                groups.push((Product::new(slot, offset, bone), Vec::new()));
            }
        }
    }
    sort::by_key(&mut groups, |(product, _)| product.bone);
    let mut products = Products::default();
    for (product, mut bones) in groups {
        let before = products.runs.len();
        if !bones.is_empty() {
            bones.push(product.bone);
            sort::ascending(&mut bones);
            let runs = bones.chunk_by(|a, b| a + 1 == *b);
            products.runs.extend(runs.map(|run| run[0]..run[run.len() - 1] + 1));
        }
        products.list.push(Product { runs: (products.runs.len() - before) as u16, ..product });
    }
    products
}

fn is_near(a: Mat3x4, b: Mat3x4, size: f32) -> bool {
    let scale = largest_factor(a);
    let limits = [1.0, 1.0, 1.0, size].map(|length| length * scale * SAME_OFFSET);
    (0..3).all(|i| (0..4).all(|j| (a.rows[i][j] - b.rows[i][j]).abs() <= limits[j]))
}
