//! The exact nearest of many points, in a tree of boxes with a child in each lane.
//!
//! Points come with their widest dimensions first. Boxes bound only those, and a leaf is left as soon as none of
//! its points can win. A box's distance is summed as a point's is, so even rounding never makes it the larger.

use super::{BLOCK, Lanes, Plane, dispatch};
use crate::sort;

pub(crate) const DIMENSIONS: usize = 27;
/// The dimensions that boxes bound.
const BOUNDED: usize = 12;
/// After each of these many dimensions, a leaf is given up if it has lost.
const CHECKS: [usize; 3] = [8, 16, DIMENSIONS];
/// Levels of boxes: enough for 2^32 points.
const DEPTH: usize = 8;

pub(crate) type Point = [f32; DIMENSIONS];

#[derive(Clone, Debug)]
struct Boxes([[Plane; 2]; BOUNDED]);

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    /// From the root down. The children of a level's node `n` are the next level's, or leaves, from `n * BLOCK`.
    levels: Vec<Vec<Boxes>>,
    leaves: Vec<[Plane; DIMENSIONS]>,
    /// Each point's, in the order of the leaves.
    pub ids: Vec<u32>,
}

/// Sorts points, with their ids, so that each run that a box will hold is compact.
pub(crate) fn arrange(points: &mut [(u32, Point)]) {
    let mut run = BLOCK;
    while run * BLOCK < points.len() {
        run *= BLOCK;
    }
    if points.len() > BLOCK {
        let spreads = (0..BOUNDED).map(|dimension| (spread(points, dimension), dimension));
        let widest = spreads.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |widest| widest.1);
        sort::by(points, |a, b| a.1[widest].total_cmp(&b.1[widest]));
        let (low, high) = points.split_at_mut(points.len().div_ceil(run) / 2 * run);
        arrange(low);
        arrange(high);
    }
}

fn spread(points: &[(u32, Point)], dimension: usize) -> f64 {
    let values = points.iter().map(|(_, point)| f64::from(point[dimension]));
    let mean = values.clone().sum::<f64>() / points.len() as f64;
    values.map(|value| (value - mean) * (value - mean)).sum()
}

impl Tree {
    /// It is exact in any order, and fast in that of [`arrange`].
    pub fn new(points: &[(u32, Point)]) -> Self {
        let leaf = |points: &[(u32, Point)]| {
            let mut planes = [Plane([f32::INFINITY; BLOCK]); DIMENSIONS];
            for (lane, (_, point)) in points.iter().enumerate() {
                planes.iter_mut().zip(point).for_each(|(plane, &value)| plane.0[lane] = value);
            }
            planes
        };
        let mut levels: Vec<Vec<Boxes>> = Vec::new();
        let mut run = BLOCK;
        while levels.first().is_none_or(|top| top.len() > 1) {
            levels.insert(
                0,
                points.chunks(run * BLOCK).map(|node| Boxes::around(node, run)).collect(),
            );
            run = run.saturating_mul(BLOCK);
        }
        let ids = points.iter().map(|&(id, _)| id).collect();
        Self { levels, leaves: points.chunks(BLOCK).map(leaf).collect(), ids }
    }

    /// The nearest point whose squared distance is under `limit` and whose id is not skipped, with that distance.
    pub fn nearest(
        &self,
        query: &Point,
        mut limit: f32,
        is_skipped: impl Fn(u32) -> bool,
    ) -> Option<(u32, f32)> {
        let root = self.levels.first()?.first()?;
        dispatch!(at most 8 lanes => {
            let mut best = None;
            // For each level, the node that is open, and its children's distances until they are visited.
            let mut open = [(0, Plane::default()); DEPTH];
            let mut depth = 0;
            root.measure(lanes, query, &mut open[0].1);
            loop {
                let (node, distances) = &mut open[depth];
                let Some(lane) = take_least(distances, limit) else {
                    if depth == 0 {
                        break best;
                    }
                    depth -= 1;
                    continue;
                };
                let child = *node * BLOCK + lane;
                if let Some(level) = self.levels.get(depth + 1) {
                    depth += 1;
                    open[depth].0 = child;
                    level[child].measure(lanes, query, &mut open[depth].1);
                } else if let Some(distances) = measure_leaf(lanes, &self.leaves[child], query, limit) {
                    for (&id, &distance) in self.ids[child * BLOCK..].iter().zip(&distances.0) {
                        if distance < limit && !is_skipped(id) {
                            limit = distance;
                            best = Some((id, distance));
                        }
                    }
                }
            }
        })
    }
}

impl Boxes {
    /// One around each `run` of points. The others are infinitely far.
    fn around(points: &[(u32, Point)], run: usize) -> Self {
        let mut bounds =
            [[Plane([f32::INFINITY; BLOCK]), Plane([f32::NEG_INFINITY; BLOCK])]; BOUNDED];
        for (index, (_, point)) in points.iter().enumerate() {
            let lane = index / run;
            for ([low, high], &value) in bounds.iter_mut().zip(point) {
                low.0[lane] = low.0[lane].min(value);
                high.0[lane] = high.0[lane].max(value);
            }
        }
        Self(bounds)
    }

    #[inline(always)]
    fn measure<L: Lanes>(&self, lanes: L, query: &Point, out: &mut Plane) {
        for at in lanes.steps() {
            let mut sum = lanes.splat(0.0);
            for ([low, high], &value) in self.0.iter().zip(query) {
                let value = lanes.splat(value);
                let [low, high] = [lanes.load(low, at), lanes.load(high, at)];
                let inside = lanes.if_less(high, value, high, value);
                let gap = lanes.if_less(inside, low, low, inside) - value;
                sum = sum + gap * gap;
            }
            lanes.store(sum, out, at);
        }
    }
}

/// The distances of a leaf's points, unless none is under `limit`.
#[inline(always)]
fn measure_leaf<L: Lanes>(
    lanes: L,
    leaf: &[Plane; DIMENSIONS],
    query: &Point,
    limit: f32,
) -> Option<Plane> {
    let mut sums = Plane::default();
    let mut done = 0;
    for end in CHECKS {
        let mut has_lost = true;
        for at in lanes.steps() {
            let mut sum = lanes.load(&sums, at);
            for dimension in done..end {
                let gap = lanes.load(&leaf[dimension], at) - lanes.splat(query[dimension]);
                sum = sum + gap * gap;
            }
            has_lost &= lanes.all_less(lanes.splat(limit), sum);
            lanes.store(sum, &mut sums, at);
        }
        if has_lost {
            return None;
        }
        done = end;
    }
    Some(sums)
}

/// The lane of about the least distance under `limit`, which then counts as infinite.
#[inline(always)]
fn take_least(distances: &mut Plane, limit: f32) -> Option<usize> {
    // Distances are not negative, so their bits are in their order. The lowest make room for the lane.
    let keys: [u32; BLOCK] = std::array::from_fn(|lane| {
        let distance = distances.0[lane];
        if distance < limit {
            distance.to_bits() & !(BLOCK as u32 - 1) | lane as u32
        } else {
            u32::MAX
        }
    });
    let least = keys.into_iter().fold(u32::MAX, u32::min);
    let lane = (least != u32::MAX).then_some(least as usize % BLOCK)?;
    distances.0[lane] = f32::INFINITY;
    Some(lane)
}
