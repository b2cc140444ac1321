//! From exact frames to quantised tracks.

use std::borrow::Cow;

use super::JointChannels;
use super::grid::Grid;
use crate::Skeleton;
use crate::curve::{Channel, Value};
use crate::kernel::track::{LEAST_STEP, MOST_BITS, Track, Tracks, largest};

/// A motion of fewer values than this takes less room than its ranges, so it keeps [`AMPLE_BITS`].
const FEW_VALUES: usize = 1024;
const AMPLE_BITS: u8 = 16;
/// The most that a quaternion's component may err, whatever the tolerance, to stay near unit length.
const ROTATION_ERROR: f32 = 0.015;

/// How far an error in a joint's parts can move a point, for each unit of error.
#[derive(Clone, Copy)]
pub(super) struct Levers {
    /// Of the translation: the parent's scale.
    pub translation: f32,
    /// Of the rotation and the scale: the distance to the farthest point below the joint.
    pub reach: f32,
}

/// A source's channels at the frames of a grid, without those that jump.
pub(super) struct Frames {
    rotation: Vec<Exact<4>>,
    translation: Vec<Exact<3>>,
    scale: Vec<Exact<3>>,
}

impl Frames {
    /// `levers` has an entry for each joint.
    pub fn new(
        source: &[JointChannels],
        skeleton: &Skeleton,
        grid: Grid,
        levers: &[Levers],
    ) -> Self {
        let mut frames = Self { rotation: Vec::new(), translation: Vec::new(), scale: Vec::new() };
        for JointChannels { joint, translation, rotation, scale } in source {
            let (lane, rest) = (skeleton.layout().lane(*joint), skeleton.rest(*joint));
            let Levers { translation: carried, reach } = levers[joint.index()];
            frames.translation.extend(Exact::new(
                translation,
                rest.translation,
                grid,
                lane,
                carried,
            ));
            // A quaternion's components change half as fast as its angle.
            frames.rotation.extend(Exact::new(rotation, rest.rotation, grid, lane, 2.0 * reach));
            frames.scale.extend(Exact::new(scale, rest.scale, grid, lane, reach));
        }
        frames
    }

    /// Gives each component the fewest bits that keep its own error within `budget`, in metres.
    pub fn quantise(&self, budget: f32) -> Tracks {
        fn values<const N: usize>(all: &[Exact<N>], budget: f32) -> usize {
            let moving = all.iter().filter(|exact| !exact.stays_at(exact.middle(), budget));
            moving.map(|exact| exact.values.len() * N).sum()
        }
        fn tracks<const N: usize>(all: &[Exact<N>], budget: f32, least: u8) -> Vec<Track<N>> {
            all.iter().filter_map(|exact| exact.quantise(budget, least)).collect()
        }
        let values = values(&self.rotation, budget)
            + values(&self.translation, budget)
            + values(&self.scale, budget);
        let least = if values < FEW_VALUES { AMPLE_BITS } else { 0 };
        Tracks {
            rotation: tracks(&self.rotation, budget, least),
            translation: tracks(&self.translation, budget, least),
            scale: tracks(&self.scale, budget, least),
        }
    }
}

struct Exact<const N: usize> {
    lane: usize,
    lever: f32,
    rest: [f32; N],
    values: Vec<[f32; N]>,
    ranges: [Range; N],
}

impl<const N: usize> Exact<N> {
    fn new<T: Value<Parts = [f32; N]>>(
        channel: &Option<Channel<T>>,
        rest: T,
        grid: Grid,
        lane: usize,
        lever: f32,
    ) -> Option<Self> {
        let channel = channel.as_ref().filter(|channel| !channel.jumps())?;
        let rest = rest.to_parts();
        // Each rotation is taken on the side of the one before, so that frames interpolate the short way.
        let values = grid.times().scan(rest, |previous, time| {
            *previous = channel.sample_at(time).parts_near(previous);
            Some(*previous)
        });
        let values: Vec<_> =
            values.take(if channel.is_constant() { 1 } else { usize::MAX }).collect();
        Some(Self { lane, lever, rest, ranges: Range::of(&values), values })
    }

    /// One of the track's own values, so that a rotation is of unit length.
    fn middle(&self) -> [f32; N] {
        self.values[self.values.len() / 2]
    }

    /// Unlike rounding, a constant's error is the same in every frame, and adds up along a chain.
    fn stays_at(&self, value: [f32; N], budget: f32) -> bool {
        let allowed = (budget / self.lever / 2.0).min(1e-5);
        (0..N)
            .all(|i| (self.ranges[i].max - value[i]).max(value[i] - self.ranges[i].min) <= allowed)
    }

    /// `None` if the rest pose will do. A component that moves has at least `least` bits.
    fn quantise(&self, budget: f32, least: u8) -> Option<Track<N>> {
        if self.stays_at(self.rest, budget) {
            return None;
        }
        let constant = Track::constant(self.lane, self.middle());
        if self.stays_at(self.middle(), budget) {
            return Some(constant);
        }
        let allowed = budget / self.lever;
        let allowed = if N == 4 { allowed.min(ROTATION_ERROR) } else { allowed };
        let coarse = self.coarse_component(allowed).filter(|_| least == 0);
        let values = coarse.map_or(Cow::Borrowed(&self.values[..]), |(i, ruler)| {
            let stretch =
                |value: &[f32; N]| value.map(|own| own * (ruler.snap(value[i]) / value[i]));
            self.values.iter().map(stretch).collect()
        });
        let mut rulers = Range::of(&values).map(|range| Ruler::new(range, allowed, least));
        if let Some((i, ruler)) = coarse {
            rulers[i] = ruler;
        }
        if rulers.iter().all(|ruler| ruler.bits == 0) {
            return Some(constant);
        }
        Some(Track {
            lane: self.lane,
            bits: rulers.map(|ruler| ruler.bits),
            base: rulers.map(|ruler| ruler.base),
            step: rulers.map(|ruler| ruler.step),
            frames: values
                .iter()
                .map(|value| std::array::from_fn(|i| rulers[i].count(value[i])))
                .collect(),
        })
    }

    /// A quaternion's length means nothing. So the component that stays farthest from zero can be coarse,
    /// if each frame is stretched until that component is exact. Frames of unequal length skew the way
    /// between them, in proportion to how far apart they are.
    fn coarse_component(&self, allowed: f32) -> Option<(usize, Ruler)> {
        let clearances = self.ranges.iter().map(|range| range.min.max(-range.max));
        let (i, clearance) = clearances.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let changes =
            self.values.windows(2).flat_map(|pair| (0..N).map(|i| (pair[1][i] - pair[0][i]).abs()));
        let coarse = clearance * (2.0 * allowed / changes.fold(1e-9, f32::max)).min(0.01);
        (N == 4 && clearance > 0.3 && coarse > allowed)
            .then(|| (i, Ruler::new(self.ranges[i], coarse, 0)))
    }
}

#[derive(Clone, Copy)]
struct Range {
    min: f32,
    max: f32,
}

impl Range {
    fn of<const N: usize>(values: &[[f32; N]]) -> [Self; N] {
        // `f32::min` may give either zero; these comparisons do not.
        let widen = |Self { min, max }, own: f32| Self {
            min: if own < min { own } else { min },
            max: if own > max { own } else { max },
        };
        std::array::from_fn(|i| {
            values
                .iter()
                .map(|value| value[i])
                .fold(Self { min: values[0][i], max: values[0][i] }, widen)
        })
    }
}

/// Even steps over one component's range.
#[derive(Clone, Copy)]
struct Ruler {
    bits: u8,
    base: f32,
    step: f32,
}

impl Ruler {
    /// The coarsest with at least `least` bits that errs by no more than `allowed`, or else the finest.
    fn new(Range { min, max }: Range, allowed: f32, least: u8) -> Self {
        let step = |bits| (max - min) / largest(bits) as f32;
        if (least == 0 && max - min <= allowed) || step(MOST_BITS) < LEAST_STEP {
            return Self { bits: 0, base: min + (max - min) / 2.0, step: 0.0 };
        }
        let bits = (least.max(1)..MOST_BITS)
            .find(|&bits| step(bits) <= 2.0 * allowed)
            .unwrap_or(MOST_BITS);
        Self { bits, base: min, step: step(bits) }
    }

    fn count(self, value: f32) -> u32 {
        let steps = (f64::from(value) - f64::from(self.base)) / f64::from(self.step);
        ((steps + 0.5) as u32).min(largest(self.bits))
    }

    fn snap(self, value: f32) -> f32 {
        self.base + self.step * self.count(value) as f32
    }
}
