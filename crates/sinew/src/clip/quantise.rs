//! From exact frames to quantised tracks.

use super::JointChannels;
use super::grid::Grid;
use crate::Skeleton;
use crate::curve::{Channel, Value};
use crate::kernel::sample::{Track, Tracks, Width};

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

    /// Gives each track the fewest bits that keep its own error within `budget`, in metres.
    pub fn quantise(&self, budget: f32) -> Tracks {
        Tracks {
            rotation: self.rotation.iter().filter_map(|exact| exact.quantise(budget)).collect(),
            translation: self
                .translation
                .iter()
                .filter_map(|exact| exact.quantise(budget))
                .collect(),
            scale: self.scale.iter().filter_map(|exact| exact.quantise(budget)).collect(),
        }
    }
}

struct Exact<const N: usize> {
    lane: usize,
    lever: f32,
    rest: [f32; N],
    values: Vec<[f32; N]>,
    min: [f32; N],
    max: [f32; N],
}

impl<const N: usize> Exact<N> {
    fn new<T: Value<Parts = [f32; N]>>(
        channel: &Option<Channel<T>>,
        rest: T,
        grid: Grid,
        lane: usize,
        lever: f32,
    ) -> Option<Self> {
        let channel = channel.as_ref().filter(|channel| !channel.has_steps())?;
        let rest = rest.to_parts();
        // Each rotation is taken on the side of the one before, so that frames interpolate the short way.
        let values = grid.times().scan(rest, |previous, time| {
            *previous = channel.at(time).parts_near(previous);
            Some(*previous)
        });
        let values: Vec<_> =
            values.take(if channel.is_constant() { 1 } else { usize::MAX }).collect();
        let bound = |pick: fn(f32, f32) -> f32| {
            std::array::from_fn(|i| values.iter().map(|value| value[i]).fold(values[0][i], pick))
        };
        // `f32::min` may give either zero; these do not.
        let (min, max) =
            (bound(|a, b| if b < a { b } else { a }), bound(|a, b| if b > a { b } else { a }));
        Some(Self { lane, lever, rest, values, min, max })
    }

    /// `None` if the rest pose will do.
    fn quantise(&self, budget: f32) -> Option<Track<N>> {
        let allowed = budget / self.lever;
        // Unlike rounding, a constant's error is the same in every frame, and adds up along a chain.
        let stays_at = |value: [f32; N]| {
            (0..N).all(|i| {
                (self.max[i] - value[i]).max(value[i] - self.min[i]) <= (allowed / 8.0).min(1e-5)
            })
        };
        if stays_at(self.rest) {
            return None;
        }
        let range: [f32; N] = std::array::from_fn(|i| self.max[i] - self.min[i]);
        // One of the track's own values, so that a rotation is of unit length.
        let middle = self.values[self.values.len() / 2];
        if stays_at(middle) {
            let (step, frames) = ([0.0; N], Vec::new());
            return Some(Track {
                lane: self.lane,
                width: Width::Constant,
                base: middle,
                step,
                frames,
            });
        }
        let rounding = range.into_iter().fold(0.0, f32::max) / (2 * Width::Half.mask()) as f32;
        let width = if rounding <= allowed { Width::Half } else { Width::Full };
        let step = range.map(|range| range / width.mask() as f32);
        let frames = self.values.iter().map(|value| {
            std::array::from_fn(|i| {
                let steps = (f64::from(value[i]) - f64::from(self.min[i])) / f64::from(step[i]);
                ((steps + 0.5) as u32).min(width.mask())
            })
        });
        Some(Track { lane: self.lane, width, base: self.min, step, frames: frames.collect() })
    }
}
