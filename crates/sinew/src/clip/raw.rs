//! A source's channels at the frames of a grid, before they are quantised.

use std::array::from_fn;

use super::JointChannels;
use super::grid::Grid;
use super::quantiser::{Quantiser, Range};
use crate::Skeleton;
use crate::curve::{Channel, Value};
use crate::kernel::track::{MOST_BEND, Target, Track};
use crate::kernel::{ROTATION, SCALE, TRANSLATION};

/// The components of one part. A vector's fourth is zero.
pub(super) type Components = [f32; 4];

/// How far an error in a joint's parts can move a point, for each unit of error.
#[derive(Clone, Copy)]
pub(super) struct Levers {
    /// Of the translation: the parent's scale.
    pub translation: f32,
    /// Of the rotation and the scale: the distance to the farthest point below the joint.
    pub reach: f32,
}

/// The rotation, the translation or the scale of one joint.
pub(super) struct RawTrack {
    pub lane: usize,
    /// As a block counts them.
    pub components: std::ops::Range<usize>,
    pub lever: f32,
    pub rest: Components,
    /// One for each frame, or just one.
    pub values: Vec<Components>,
    ranges: [Range; 4],
    /// The value in the middle of each interval, if that was asked for.
    middles: Vec<Components>,
}

/// All parts but those that jump. `levers` has an entry for each joint. Only with `middles` can they
/// [bend](RawTrack::bends).
pub(super) fn sample(
    source: &[JointChannels],
    skeleton: &Skeleton,
    grid: Grid,
    levers: &[Levers],
    middles: bool,
) -> Vec<RawTrack> {
    let mut all = Vec::new();
    for JointChannels { joint, translation, rotation, scale } in source {
        let sampling = Sampling { lane: skeleton.layout().lane(*joint), grid, middles };
        let rest = skeleton.rest(*joint);
        let levers = levers[joint.index()];
        // A quaternion's components change half as fast as its angle.
        all.extend(sampling.part(rotation, rest.rotation, ROTATION, 2.0 * levers.reach));
        all.extend(sampling.part(translation, rest.translation, TRANSLATION, levers.translation));
        all.extend(sampling.part(scale, rest.scale, SCALE, levers.reach));
    }
    all
}

struct Sampling {
    lane: usize,
    grid: Grid,
    middles: bool,
}

impl Sampling {
    fn part<T: Value>(
        &self,
        channel: &Option<Channel<T>>,
        rest: T,
        components: std::ops::Range<usize>,
        lever: f32,
    ) -> Option<RawTrack> {
        let channel = channel.as_ref().filter(|channel| !channel.jumps())?;
        let grid = self.grid;
        let widen = |parts: T::Parts| from_fn(|i| parts.as_ref().get(i).copied().unwrap_or(0.0));
        let mut values = Vec::new();
        let mut middles = Vec::new();
        let mut previous = rest.to_parts();
        for frame in 0..if channel.is_constant() { 1 } else { grid.len() } {
            let time = grid.time(frame);
            if self.middles && frame > 0 {
                let before = grid.time(frame - 1);
                middles.push(widen(
                    channel.sample_at(before + (time - before).share(1, 2)).parts_near(&previous),
                ));
            }
            // Each rotation is taken on the side of the one before, so that frames interpolate the short way.
            previous = channel.sample_at(time).parts_near(&previous);
            values.push(widen(previous));
        }
        let ranges = Range::of(&values);
        Some(RawTrack {
            lane: self.lane,
            components,
            lever,
            rest: widen(rest.to_parts()),
            values,
            ranges,
            middles,
        })
    }
}

impl RawTrack {
    pub fn is_rotation(&self) -> bool {
        self.components == ROTATION
    }

    pub fn targets(&self) -> impl Iterator<Item = Target> + use<> {
        let lane = self.lane;
        self.components.clone().map(move |component| Target { lane, component })
    }

    /// The value that stands for all, if one does within `budget`, in metres: the rest pose's, or else one
    /// of its own, so that a rotation is of unit length.
    ///
    /// Unlike rounding, a constant's error is the same in every frame, and adds up along a chain.
    pub fn constant(&self, budget: f32) -> Option<Components> {
        let allowed = (budget / self.lever / 2.0).min(1e-5);
        let stays_at = |value: &Components| {
            self.ranges
                .iter()
                .zip(value)
                .all(|(range, value)| (range.max - value).max(value - range.min) <= allowed)
        };
        [self.rest, self.values[self.values.len() / 2]].into_iter().find(stays_at)
    }

    /// The bends that bring each component within `budget` in the middle of each interval.
    pub fn bends(&self, budget: f32) -> Vec<Track> {
        let intervals = self.middles.iter().zip(self.values.windows(2));
        let bends: Vec<_> = intervals
            .map(|(&middle, ends)| self.bend(middle, from_fn(|i| ends[0][i].midpoint(ends[1][i]))))
            .collect();
        if bends.is_empty() {
            return Vec::new();
        }
        let ranges = Range::of(&bends);
        let allowed = (budget / self.lever).max(1e-6);
        let needed = self
            .targets()
            .enumerate()
            .filter(|&(i, _)| ranges[i].max.max(-ranges[i].min) > allowed);
        let track = |(i, target): (usize, Target)| {
            let quantiser = Quantiser::new(ranges[i], allowed, 0, None);
            Track {
                target,
                spans: vec![quantiser.span(bends.iter().map(|bend| quantiser.count(bend[i])))],
            }
        };
        needed.map(track).collect()
    }

    /// A rotation's middle is stretched so that its largest component needs no bend.
    fn bend(&self, middle: Components, straight: Components) -> Components {
        if !self.is_rotation() {
            return from_fn(|i| middle[i] - straight[i]);
        }
        let by_largest = Range::clearest(&self.ranges).map(|(i, _)| straight[i] / middle[i]);
        let length = by_largest
            .filter(|x| x.is_finite())
            .unwrap_or((0..4).map(|i| middle[i] * straight[i]).sum());
        // With a margin for rounding.
        let most = MOST_BEND * 0.99;
        from_fn(|i| (middle[i] * length - straight[i]).clamp(-most, most))
    }
}
