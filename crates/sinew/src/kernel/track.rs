//! Quantised motion, one component at a time: what compression makes and a file holds.

use std::ops::Range;

use super::Planes;
use crate::sort;

/// The most bits of a quantised component, all of which a float holds exactly.
pub(crate) const MOST_BITS: u8 = 24;
/// The least step of a component that has bits. Packing divides it by up to 128, which must be exact.
pub(crate) const LEAST_STEP: f32 = 1e-30;
/// Every segment but the last has a multiple of this many intervals.
pub(crate) const SEGMENT_UNIT: usize = 16;
/// The most that a rotation's component bends, so that every pose on the way can be normalised.
pub(crate) const MOST_BEND: f32 = 0.1;

/// The largest quantised value.
pub(crate) const fn largest(bits: u8) -> u32 {
    (1 << bits) - 1
}

/// One component of one joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target {
    pub lane: usize,
    /// As a [`Block`](super::Block) counts them.
    pub component: usize,
}

/// A run of values, each `base + step * count`.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    /// Without bits, the step is zero and there are no counts.
    pub bits: u8,
    pub base: f32,
    pub step: f32,
    pub counts: Vec<u32>,
}

impl Span {
    pub fn constant(base: f32) -> Self {
        Self { bits: 0, base, step: 0.0, counts: Vec::new() }
    }

    pub fn value(&self, index: usize) -> f32 {
        self.counts.get(index).map_or(self.base, |&count| self.base + self.step * count as f32)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub target: Target,
    /// One for each segment.
    pub spans: Vec<Span>,
}

impl Track {
    /// Its value, if it has just one.
    pub fn constant(&self) -> Option<f32> {
        let first = self.spans[0].base;
        self.spans.iter().all(|span| span.bits == 0 && span.base == first).then_some(first)
    }
}

/// What differs from the rest pose. Each list is in order of target, and no target is both constant and
/// moving.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracks {
    /// The intervals in each segment, at least 1. A segment has the frames at both its ends.
    pub segments: Vec<usize>,
    pub constants: Vec<(Target, f32)>,
    pub moving: Vec<Track>,
    /// How far the middle of each interval is from the straight line. Each has one span for the whole clip.
    pub bends: Vec<Track>,
}

impl Tracks {
    /// The rest pose, in one segment.
    pub fn new(intervals: usize) -> Self {
        Self { segments: vec![intervals], ..Self::default() }
    }

    pub fn intervals(&self) -> usize {
        self.segments.iter().sum()
    }

    /// Adds a component, as a constant if it is one. [`sort`](Self::sort) must follow.
    pub fn push(&mut self, track: Track) {
        match track.constant() {
            Some(value) => self.constants.push((track.target, value)),
            None => self.moving.push(track),
        }
    }

    pub fn sort(&mut self) {
        sort::by_key(&mut self.constants, |&(target, _)| target);
        sort::by_key(&mut self.moving, |track| track.target);
        sort::by_key(&mut self.bends, |track| track.target);
    }

    pub fn targets(&self) -> impl Iterator<Item = Target> {
        let tracks = self.moving.iter().chain(&self.bends).map(|track| track.target);
        self.constants.iter().map(|&(target, _)| target).chain(tracks)
    }

    /// Decodes one part of each joint that has any of its `N` components.
    pub fn parts<const N: usize>(
        &self,
        components: Range<usize>,
        rest: &Planes,
    ) -> impl Iterator<Item = Decoded<N>> {
        let targets = self.targets().filter(|target| components.contains(&target.component));
        let lanes = sort::distinct(targets.map(|target| target.lane));
        lanes.into_iter().map(move |lane| {
            self.decode(
                std::array::from_fn(|i| Target { lane, component: components.start + i }),
                rest,
            )
        })
    }

    fn decode<const N: usize>(&self, targets: [Target; N], rest: &Planes) -> Decoded<N> {
        let constants = targets.map(|target| {
            let found = self.constants.binary_search_by_key(&target, |&(target, _)| target);
            found.map_or(rest.component(target.lane, target.component), |at| self.constants[at].1)
        });
        let moving = targets.map(|target| find(&self.moving, target));
        let bends = targets.map(|target| find(&self.bends, target));
        let is_bent = bends.iter().any(Option::is_some);
        let lane = targets[0].lane;
        if !is_bent && moving.iter().all(Option::is_none) {
            return Decoded { lane, segments: vec![vec![constants]], bends: Vec::new() };
        }
        let segments = self.segments.iter().enumerate().map(|(segment, &intervals)| {
            let value = |frame, i: usize| {
                moving[i].map_or(constants[i], |spans| spans[segment].value(frame))
            };
            (0..=intervals).map(|frame| std::array::from_fn(|i| value(frame, i))).collect()
        });
        let bend =
            |interval| bends.map(|spans| spans.map_or(0.0, |spans| spans[0].value(interval)));
        let bends = (0..if is_bent { self.intervals() } else { 0 }).map(bend);
        Decoded { lane, segments: segments.collect(), bends: bends.collect() }
    }
}

fn find(tracks: &[Track], target: Target) -> Option<&[Span]> {
    tracks.binary_search_by_key(&target, |track| track.target).ok().map(|at| &tracks[at].spans[..])
}

/// The rotation, the translation or the scale of one joint.
pub(crate) struct Decoded<const N: usize> {
    pub lane: usize,
    /// The frames of each segment; or just one frame, if it is constant.
    pub segments: Vec<Vec<[f32; N]>>,
    /// One for each interval, or none.
    pub bends: Vec<[f32; N]>,
}

impl<const N: usize> Decoded<N> {
    /// Each frame once.
    pub fn frames(&self) -> Vec<[f32; N]> {
        let later = self.segments.iter().flat_map(|frames| &frames[1..]);
        self.segments[0][..1].iter().chain(later).copied().collect()
    }
}

/// Adds `value`, of at most [`MOST_BITS`], to a string of bits that has four bytes from there on.
pub(crate) fn put_bits(bytes: &mut [u8], bit: usize, value: u32) {
    let word = (value << (bit % 8)).to_le_bytes();
    bytes[bit / 8..][..4].iter_mut().zip(word).for_each(|(byte, new)| *byte |= new);
}

/// Reads a value from a string of bits, lowest bit first.
pub(crate) fn get_bits(bytes: &[u8], bit: usize, bits: u8) -> u32 {
    let word =
        bytes[bit / 8..].iter().take(4).rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    (word >> (bit % 8)) & largest(bits)
}
