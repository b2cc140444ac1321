//! The ways in which an asset's poses can be [pruned](crate::kernel::pruning).

use std::collections::HashSet;

use crate::clip::body::{Body, InModel};
use crate::clip::motion::Motion;
use crate::file::Contents;
use crate::kernel::pruning::{self, Pruning, Tree};
use crate::kernel::retarget::Retargeting;
use crate::kernel::{BLOCK, Planes};
use crate::skeleton::Layout;
use crate::{Clip, Time, sort};

/// The most that are made for clips of each level. Each more splits a crowd into more groups.
const MOST_PER_LEVEL: usize = 8;
/// A clip gets one of its own if that leaves at most this much of the work.
const WORTHWHILE_PERCENT: usize = 80;

#[derive(Debug)]
pub(crate) struct Prunings {
    /// Those for parent space, from the cheapest to one that leaves out nothing; then those for level 1.
    all: Vec<Pruning>,
    /// The index of the one that leaves out nothing.
    whole: usize,
    /// For each of the asset's movers, by its address, the cheapest that fits all its poses.
    by_mover: Vec<(usize, usize)>,
    /// The index of the one that fits every pose of the asset's clips once its small joints are dropped.
    far: usize,
    /// The small joints, at rest.
    small: Pruning,
    /// The blocks that hold all other joints.
    pub large_blocks: usize,
}

/// What decides the still joints of a clip in parent space.
#[derive(Clone, Copy)]
pub(crate) enum Mover<'a> {
    Motion(&'a Motion),
    Library(&'a Retargeting),
}

impl<'a> Mover<'a> {
    fn of(clip: &'a Clip) -> Option<Self> {
        match clip.body() {
            Body::Parent(motion) => Some(Self::Motion(motion)),
            Body::Retargeted(retargeted) => Some(Self::Library(&retargeted.map)),
            _ => None,
        }
    }

    fn stillness(self, layout: &Layout) -> Stillness {
        match self {
            Self::Motion(motion) => Stillness::of(motion, layout),
            Self::Library(map) => Stillness::of_library(map, layout),
        }
    }

    /// It stays the same for as long as the asset lasts.
    #[inline]
    fn address(self) -> usize {
        match self {
            Self::Motion(motion) => std::ptr::from_ref(motion).addr(),
            Self::Library(map) => std::ptr::from_ref(map).addr(),
        }
    }
}

/// A clip's still joints, and a pose that shows how they stand.
#[derive(Clone)]
struct Stillness {
    is_still: Vec<bool>,
    pose: Planes,
}

impl Stillness {
    fn of(motion: &Motion, layout: &Layout) -> Self {
        let mut pose = layout.rest.clone();
        motion.sample(Time::ZERO, layout, &mut pose);
        Self { is_still: layout.still_subtrees(motion.changing_lanes(layout)), pose }
    }

    /// What no clip moves that is retargeted in this way.
    fn of_library(map: &Retargeting, layout: &Layout) -> Self {
        let turns = |lane: usize| map.blocks[lane / BLOCK].turning >> (lane % BLOCK) & 1 == 1;
        let is_still = layout.still_subtrees((0..layout.parents.len()).map(turns).collect());
        Self { is_still, pose: map.still_pose.clone() }
    }

    fn with_moving(self, lanes: impl Iterator<Item = usize>, layout: &Layout) -> Self {
        let mut changes: Vec<_> = self.is_still.iter().map(|is_still| !is_still).collect();
        lanes.for_each(|lane| changes[lane] = true);
        Self { is_still: layout.still_subtrees(changes), ..self }
    }

    fn none(layout: &Layout) -> Self {
        Self { is_still: vec![false; layout.parents.len()], pose: layout.rest.clone() }
    }

    /// With these lanes too, at rest.
    fn with_rest(mut self, is_resting: &[bool], layout: &Layout) -> Self {
        for lane in (0..is_resting.len()).filter(|&lane| is_resting[lane]) {
            self.is_still[lane] = true;
            self.pose.copy_lane(lane, &layout.rest);
        }
        self
    }

    fn pruning(&self, tree: Tree<'_>) -> Pruning {
        Pruning::new(tree, &self.is_still, &self.pose)
    }

    /// What stands still, and alike, in both.
    fn shared(self, other: &Self, layout: &Layout) -> Self {
        let differs = |lane: usize| {
            let [a, b] = [self.pose.get(lane), other.pose.get(lane)];
            let is_alike = a.rotation.abs_diff_eq(b.rotation, 2e-7)
                && (a.translation, a.scale) == (b.translation, b.scale);
            !(self.is_still[lane] && other.is_still[lane] && is_alike)
        };
        Self {
            is_still: layout.still_subtrees((0..self.is_still.len()).map(differs).collect()),
            ..self
        }
    }

    fn count(&self) -> usize {
        self.is_still.iter().filter(|&&is_still| is_still).count()
    }

    /// Whether every pose of its clip fits.
    fn fits(&self, pruning: &Pruning) -> bool {
        pruning.still.iter().all(|&lane| self.is_still[usize::from(lane)])
            && pruning::first_fit(std::slice::from_ref(pruning), &self.pose).is_some()
    }
}

impl Prunings {
    /// `is_small` has a flag for each lane, and is true below any for which it is.
    pub fn new(Contents { skin, clips, rig, .. }: &Contents, is_small: &[bool]) -> Self {
        let layout = skin.skeleton().layout();
        let size = skin.skeleton().size();
        let tree =
            Tree { parents: &layout.parents, rest: &layout.rest, bones: skin.kernel_bones(), size };
        let mut seen = HashSet::new();
        let movers: Vec<_> = clips
            .iter()
            .filter_map(Mover::of)
            .filter(|mover| seen.insert(mover.address()))
            .collect();
        let common = movers.iter().map(|mover| mover.stillness(layout));
        let common = common.reduce(|common, other| common.shared(&other, layout));
        let driven = rig.driven_joints().map(|joint| layout.lane(joint));
        let common = common.unwrap_or_else(|| Stillness::none(layout)).with_moving(driven, layout);
        let mut all = for_clips(tree, layout, &movers, &common);
        let far = common.clone().with_rest(is_small, layout);
        if is_small.contains(&true) {
            all.push(far.pruning(tree));
        }
        sort::by_key(&mut all, |pruning| (pruning.still.is_empty(), pruning.cost()));
        for pruning in &mut all {
            let mut lanes = pruning.still.iter().map(|&lane| usize::from(lane));
            pruning.first_to_test = lanes.find(|&lane| !common.is_still[lane]);
        }
        let index_of_whole = all.len() - 1;
        let is_far = |pruning: &Pruning| pruning.still.len() == far.count() && far.fits(pruning);
        let index_of_far = all.iter().position(is_far).unwrap_or(index_of_whole);
        let fitting = |mover: &Mover<'_>| {
            let stillness = mover.stillness(layout);
            (
                mover.address(),
                all.iter().position(|pruning| stillness.fits(pruning)).unwrap_or(index_of_whole),
            )
        };
        let mut by_mover: Vec<_> = movers.iter().map(fitting).collect();
        by_mover.extend(add_for_level_1(tree, layout, clips, &mut all));
        sort::ascending(&mut by_mover);
        let large_lanes =
            is_small.iter().rposition(|&is_small| !is_small).map_or(0, |last| last + 1);
        Self {
            all,
            whole: index_of_whole,
            by_mover,
            far: index_of_far,
            small: Pruning::new(tree, is_small, &layout.rest),
            large_blocks: large_lanes.div_ceil(BLOCK),
        }
    }

    #[inline]
    pub fn all(&self) -> &[Pruning] {
        &self.all
    }

    /// The index of the one that leaves out nothing.
    #[inline]
    pub fn whole(&self) -> usize {
        self.whole
    }

    /// Whether the one of this index is for poses in model space.
    #[inline]
    pub fn is_in_model_space(&self, index: usize) -> bool {
        index > self.whole
    }

    /// The index of the cheapest that fits a pose in parent space.
    #[inline]
    pub fn choose(&self, pose: &Planes) -> usize {
        pruning::first_fit(&self.all[..self.whole], pose).unwrap_or(self.whole)
    }

    /// The index of one that fits every pose of a mover, if that is of one of the asset's clips.
    #[inline]
    pub fn of_mover(&self, mover: Mover<'_>) -> Option<usize> {
        let found = self.by_mover.binary_search_by_key(&mover.address(), |&(address, _)| address);
        found.ok().map(|index| self.by_mover[index].1)
    }

    /// The index of one that fits every pose of the asset's level-0 clips, whatever their small joints do:
    /// it has those at rest.
    #[inline]
    pub fn far(&self) -> usize {
        self.far
    }

    /// Puts the small joints at rest.
    pub fn drop_small_joints(&self, pose: &mut Planes) {
        self.small.drop_joints(pose);
    }
}

/// One that leaves out nothing, one that fits any blend of the clips, and then those that pay. Clips that move the most joints go first,
/// so that theirs serve others too.
fn for_clips(
    tree: Tree<'_>,
    layout: &Layout,
    movers: &[Mover<'_>],
    common: &Stillness,
) -> Vec<Pruning> {
    let mut all = vec![Stillness::none(layout).pruning(tree)];
    all.extend((common.count() > 0).then(|| common.pruning(tree)));
    let counted = movers.iter().map(|&mover| (mover.stillness(layout).count(), mover));
    let mut order: Vec<_> = counted.collect();
    sort::by_key(&mut order, |&(count, _)| count);
    for (count, mover) in order {
        let stillness = mover.stillness(layout);
        let best = all
            .iter()
            .filter(|pruning| stillness.fits(pruning))
            .min_by_key(|pruning| pruning.cost());
        let Some(best) = best.filter(|best| all.len() < MOST_PER_LEVEL && best.still.len() < count)
        else {
            continue;
        };
        let pruning = stillness.pruning(tree);
        if pruning.cost() * 100 <= best.cost() * WORTHWHILE_PERCENT {
            all.push(pruning);
        }
    }
    all
}

/// Gives the address of each level-1 motion that has one, with its index.
fn add_for_level_1(
    tree: Tree<'_>,
    layout: &Layout,
    clips: &[Clip],
    all: &mut Vec<Pruning>,
) -> Vec<(usize, usize)> {
    let first = all.len();
    let mut by_mover = Vec::new();
    for body in clips.iter().flat_map(Clip::bodies) {
        let Body::Model(motion, InModel { carried, shears }) = body else { continue };
        let stillness = Stillness::of(motion, layout);
        if !shears.is_empty() || carried.iter().any(|&lane| !stillness.is_still[usize::from(lane)])
        {
            continue;
        }
        let known = (first..all.len())
            .find(|&index| *all[index].still == **carried && stillness.fits(&all[index]));
        if known.is_none() && all.len() < first + MOST_PER_LEVEL {
            let mut is_carried = vec![false; stillness.is_still.len()];
            carried.iter().for_each(|&lane| is_carried[usize::from(lane)] = true);
            by_mover.push((Mover::Motion(motion).address(), all.len()));
            all.push(Pruning::new(tree, &is_carried, &stillness.pose));
        }
        by_mover.extend(known.map(|index| (Mover::Motion(motion).address(), index)));
    }
    by_mover
}
