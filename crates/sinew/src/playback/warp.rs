//! Motion warping: bending root motion, within a marker range, so that it ends at a target.
//!
//! Each step takes its share of the miss that is left, and the last takes all. So the landing is exact,
//! however time is split and the target moves.

use std::f32::consts::{PI, TAU};

use arrayvec::ArrayVec;
use glam::Vec3;

use super::LayerState;
use super::clock::{Pace, Passing};
use super::timeline::Flow;
use crate::clip::RootMotion;
use crate::math::{quat, yaw_between};
use crate::{Time, limits, names};

/// Where the clip stands still, the miss is shared out as if it crept at so many sizes of the skeleton a second.
const CREEP: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Warp {
    /// The hash of its range's name.
    pub range: u64,
    /// In model space as it is now.
    pub position: Vec3,
    pub facing: Option<Vec3>,
    /// How far it has turned the character. The clip's way is not turned along.
    pub turned: f32,
    /// Whether a clip with its range has played or waited to, and whether that range has opened.
    pub had_clip: bool,
    pub has_begun: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Warps(pub ArrayVec<Warp, { limits::WARPS }>);

/// A step within a warp's range.
pub(super) struct Leg {
    warp: usize,
    /// The clip's own motion in the step, and from there to the range's end.
    own: RootMotion,
    left: RootMotion,
    /// The clip's seconds in each.
    seconds: [f32; 2],
}

impl Warp {
    pub fn key(range: &str) -> u64 {
        names::hash(range.bytes())
    }
}

impl Warps {
    /// What a `step` that is about to pass does in the range of a warp, if the layer has such a one open.
    pub(super) fn leg(&self, layer: &LayerState, flow: Flow<'_>, step: Time) -> Option<Leg> {
        let ranges = self.0.iter().map(|warp| layer.open_range(warp.range));
        let mut open = ranges.enumerate().filter_map(|(warp, span)| Some((warp, span?))).peekable();
        open.peek()?;
        let track = layer.timeline.current()?;
        let (_, offset) = track.source.timekeeper()?;
        let from = track.clock.time();
        let mut to = None;
        let pace = flow.state.map_or(Pace::Own { reversed: flow.reversed }, Pace::State);
        { track.clock }.advance(&track.source, pace, step, |passing| {
            if let Passing::Moved(_, until) = passing {
                to.get_or_insert(until);
            }
        });
        let to = to.filter(|&to| to != from)?;
        let ends = open.map(|(warp, span)| (warp, span[usize::from(to > from)] - offset));
        // Of ranges that overlap, the later still has time once the earlier has ended.
        let (warp, end) = ends.min_by_key(|&(_, end)| (end - to).ticks().abs())?;
        let end = end.max(Time::ZERO);
        let seconds = [to - from, end - to].map(|time| time.seconds().abs() as f32);
        Some(Leg {
            warp,
            own: track.source.travel(from, to),
            left: track.source.travel(to, end),
            seconds,
        })
    }

    /// Bends a step's `motion`, for a character of this `size` that faces `forward`.
    pub(super) fn bend(
        &mut self,
        leg: &Leg,
        motion: RootMotion,
        forward: Vec3,
        size: f32,
    ) -> RootMotion {
        let warp = &mut self.0[leg.warp];
        warp.has_begun = true;
        let straight = RootMotion::new(Vec3::ZERO, -warp.turned).rotation();
        let whole = motion.then(leg.left);
        let ways = [leg.own, leg.left].map(|motion| motion.translation.length());
        let [gone, left] =
            [0, 1].map(|part| ways[part] + leg.seconds[part] * CREEP * size.max(1e-6));
        let miss = warp.position - quat::rotate(straight, whole.translation);
        let translation =
            quat::rotate(straight, motion.translation) + miss * (gone / (gone + left));
        let wrong =
            warp.facing.map_or(0.0, |facing| shortest(yaw_between(forward, facing) - whole.yaw));
        let turn = wrong * leg.seconds[0] / (leg.seconds[0] + leg.seconds[1]);
        warp.turned += turn;
        RootMotion::new(translation, motion.yaw + turn)
    }

    /// Keeps the targets where they are in the world, while the character moves.
    pub(super) fn follow(&mut self, motion: RootMotion) {
        for warp in &mut self.0 {
            warp.position = motion.undo(warp.position);
            warp.facing =
                warp.facing.map(|facing| quat::rotate(motion.rotation().conjugate(), facing));
        }
    }

    /// Drops those whose ranges have ended, and those whose clips were cut short.
    pub(crate) fn drop_finished(&mut self, layers: &[LayerState]) {
        self.0.retain(|warp| {
            if warp.has_begun {
                return layers.iter().any(|layer| layer.open_range(warp.range).is_some());
            }
            let has_clip = layers.iter().any(|layer| layer.awaits_range(warp.range));
            !std::mem::replace(&mut warp.had_clip, has_clip) || has_clip
        });
    }
}

/// The same heading, within half a turn.
fn shortest(yaw: f32) -> f32 {
    libm::fmodf(libm::fmodf(yaw, TAU) + 3.0 * PI, TAU) - PI
}

impl LayerState {
    /// Whether what plays, or waits in the queue, may open a range with this key.
    fn awaits_range(&self, key: u64) -> bool {
        let current = self.timeline.current().map(|track| &track.source);
        let queued = self.timeline.queue.iter().map(|(source, _)| source);
        let clips = current.into_iter().chain(queued).filter_map(|source| source.timekeeper());
        let mut ranges = clips.flat_map(|(clip, _)| clip.ranges());
        ranges
            .any(|range| [false, true].map(|side| Warp::key(range.name_when(side))).contains(&key))
    }

    /// The start and the end of an open range with this key.
    fn open_range(&self, key: u64) -> Option<[Time; 2]> {
        let bits = self.ranges.bits;
        let ranges = self.range_clip.as_ref()?.ranges().iter().enumerate();
        let mut open = ranges.filter(|(index, _)| bits >> index & 1 == 1).map(|(_, range)| range);
        open.find(|range| Warp::key(range.name_when(self.ranges.mirrored)) == key)
            .map(|range| [range.start(), range.end()])
    }
}
