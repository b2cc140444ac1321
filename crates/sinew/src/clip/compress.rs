//! From channels to a motion that is known to be within tolerance.

use std::borrow::Cow;

use glam::Vec3;

use super::body::{Body, InModel};
use super::grid::Grid;
use super::measure::Gauge;
use super::motion::Motion;
use super::quantise::quantise;
use super::raw::{self, Levers, RawTrack};
use super::rounding::Tolerance;
use super::{Accuracy, JointChannels};
use crate::curve::{Channel, Value};
use crate::error::ensure;
use crate::kernel::frames::Packed;
use crate::kernel::track::Tracks;
use crate::{Result, Skeleton, Time};

/// The shares of the tolerance that the frames are quantised for, as they are tried. The quantiser knows nothing
/// of tracks that jump, of shear and of the decoder's rounding, and may take too much as constant.
const MARGINS: [f32; 5] = [0.99, 0.8, 0.5, 0.2, 0.05];

/// The share of a model's size by which a motion may be off between its frames.
const BETWEEN_FRAMES: f32 = 1e-3;

/// What a motion must achieve. All in metres.
#[derive(Clone, Copy)]
pub(super) struct Quality {
    pub model_size: f32,
    pub at_frames: f32,
    pub between_frames: f32,
    /// The measured points' distance from their joints.
    pub shell: f32,
    /// The same at the frames.
    pub frame_shell: f32,
}

impl Quality {
    /// For a model of `size` metres, where `tolerance` is meant for one of human scale.
    pub fn new(tolerance: f32, size: f32) -> Self {
        let model_size = if size > 0.0 { size } else { 1.0 };
        let (at_frames, shell) =
            (tolerance * Self::scale(model_size), 0.03 * Self::scale(model_size));
        let between_frames = (model_size * BETWEEN_FRAMES).max(at_frames * 2.0);
        Self { model_size, at_frames, between_frames, shell, frame_shell: shell }
    }

    /// The quality that a clip was built for.
    pub fn of(accuracy: &Accuracy) -> Self {
        Self::new(accuracy.tolerance / Self::scale(accuracy.model_size), accuracy.model_size)
    }

    /// How far a model is from human scale.
    pub fn scale(size: f32) -> f32 {
        size / size.clamp(0.5, 4.0)
    }
}

/// Channels to compress: in parent space, or in model space if there is more to say.
pub(super) struct Draft<'a> {
    pub channels: Cow<'a, [JointChannels]>,
    pub in_model: Option<InModel>,
}

/// Raises the precision until the frames hold. Until the motion between them does, it bends the way from
/// frame to frame, and where that is not enough, raises the frame rate. `keys` are the times at which the
/// gauge's reference has a corner.
pub(super) fn compress<'a>(
    gauge: &mut Gauge<'_>,
    keys: &[Time],
    mut grid: Grid,
    quality: Quality,
    draft: impl Fn(Grid) -> Result<Draft<'a>>,
) -> Result<(Body, Accuracy)> {
    let joints = gauge.skeleton().len();
    grid.check_size(joints)?;
    loop {
        let draft = draft(grid)?;
        let fit = Fit::new(gauge, &draft, grid, quality);
        let (tracks, body, at_frames) = fit.at_frames(gauge);
        ensure!(at_frames.is_finite(), "the joints move too far or grow too large to compute");
        let accuracy = |between_frames| Accuracy {
            at_frames,
            tolerance: quality.at_frames,
            between_frames,
            between_tolerance: quality.between_frames,
            model_size: quality.model_size,
        };
        // Neither bends nor more frames can help where the frames themselves miss.
        let limit = quality.between_frames.max(2.0 * at_frames);
        let straight =
            gauge.worst_in_reach(&body, between(grid, keys), quality.shell, f32::INFINITY);
        if straight <= limit {
            return Ok((body, accuracy(straight)));
        }
        if let Some((body, bent)) = fit.bent(gauge, tracks, keys, limit) {
            return Ok((body, accuracy(bent)));
        }
        match grid.doubled().filter(|finer| finer.check_size(joints).is_ok()) {
            Some(finer) => grid = finer,
            None => return Ok((body, accuracy(straight))),
        }
    }
}

/// A draft on one grid.
struct Fit<'a> {
    draft: &'a Draft<'a>,
    skeleton: Skeleton,
    parts: Vec<RawTrack>,
    grid: Grid,
    quality: Quality,
    /// Bends take time to decode, which level 1 is there to save.
    may_bend: bool,
}

impl<'a> Fit<'a> {
    fn new(gauge: &Gauge<'_>, draft: &'a Draft<'a>, grid: Grid, quality: Quality) -> Self {
        let skeleton = gauge.skeleton().clone();
        let levers = match draft.in_model {
            None => levers(gauge, quality),
            Some(_) => {
                vec![Levers { translation: 1.0, reach: quality.frame_shell }; skeleton.len()]
            }
        };
        let may_bend = draft.in_model.is_none() && quality.between_frames.is_finite();
        let parts = raw::sample(&draft.channels, &skeleton, grid, &levers, may_bend);
        Self { draft, skeleton, parts, grid, quality, may_bend }
    }

    fn body(&self, tracks: &Tracks) -> Body {
        let packed = Packed::new(tracks, &self.skeleton.layout().rest);
        let motion = Motion { grid: self.grid, packed, stepped: stepped(&self.draft.channels) };
        match self.draft.in_model.clone() {
            None => Body::Parent(motion),
            Some(in_model) => Body::Model(motion, in_model),
        }
    }

    /// The coarsest quantisation that holds at the frames, or else the finest, and its error.
    fn at_frames(&self, gauge: &mut Gauge<'_>) -> (Tracks, Body, f32) {
        let Quality { at_frames: tolerance, frame_shell: shell, .. } = self.quality;
        let layout = self.skeleton.layout();
        let mut parents = layout.parents.clone();
        if let Some(InModel { carried, .. }) = &self.draft.in_model {
            parents.fill(0);
            carried
                .iter()
                .for_each(|&lane| parents[usize::from(lane)] = layout.parents[usize::from(lane)]);
        }
        let attempt = |share: f32| {
            let tolerance = Tolerance { metres: tolerance * share, shell };
            let tracks =
                quantise(&self.parts, self.grid.len() - 1, &layout.rest, &parents, tolerance);
            let body = self.body(&tracks);
            (tracks, body)
        };
        let sufficient = MARGINS.into_iter().map(attempt).find_map(|(tracks, body)| {
            let error = gauge.worst_within(&body, self.grid.times(), shell, tolerance)?;
            Some((tracks, body, error))
        });
        sufficient.unwrap_or_else(|| {
            let (tracks, body) = attempt(0.0);
            let error = gauge.worst(&body, self.grid.times(), shell);
            (tracks, body, error)
        })
    }

    /// The coarsest bends that keep the motion between frames within `limit`, and its error.
    fn bent(
        &self,
        gauge: &mut Gauge<'_>,
        mut tracks: Tracks,
        keys: &[Time],
        limit: f32,
    ) -> Option<(Body, f32)> {
        // What bends leave of the error is largest a little beside the quarters.
        let aim = limit * 0.9;
        let mut holding = |share: f32| {
            tracks.bends = self.parts.iter().flat_map(|part| part.bends(limit * share)).collect();
            tracks.sort();
            let body = self.body(&tracks);
            let error =
                gauge.worst_in_reach(&body, between(self.grid, keys), self.quality.shell, aim);
            (error <= aim).then_some(body)
        };
        let finest = self.may_bend.then(|| holding(0.02))??;
        let shares = std::iter::successors(Some(4.0_f32), |share| Some(share * 0.8));
        let body = shares.take_while(|&share| share > 0.02).find_map(holding).unwrap_or(finest);
        let times = inside_intervals(self.grid, 10).chain(self.grid.off_frame(keys));
        let error = gauge.worst_in_reach(&body, times, self.quality.shell, limit);
        (error <= limit).then_some((body, error))
    }
}

/// The distinct times of the keys of the channels that move smoothly.
pub(super) fn key_times(source: &[JointChannels]) -> Vec<Time> {
    let mut times: Vec<_> = source.iter().flat_map(JointChannels::times).collect();
    times.sort_unstable();
    times.dedup();
    times
}

/// Where interpolation misses most: at each interval's quarters, and at keys that fall between frames.
pub(super) fn between(grid: Grid, keys: &[Time]) -> impl Iterator<Item = Time> + '_ {
    inside_intervals(grid, 4).chain(grid.off_frame(keys))
}

/// The times that cut each interval into so many equal `pieces`.
fn inside_intervals(grid: Grid, pieces: i64) -> impl Iterator<Item = Time> {
    let intervals = grid.times().zip(grid.times().skip(1));
    intervals.flat_map(move |(start, end)| {
        (1..pieces).map(move |n| start + (end - start).share(n, pieces))
    })
}

fn stepped(source: &[JointChannels]) -> Vec<JointChannels> {
    fn jumping<T: Value>(channel: &Option<Channel<T>>) -> Option<Channel<T>> {
        channel.as_ref().filter(|channel| channel.jumps()).cloned()
    }
    let stepped = source.iter().map(|channels| JointChannels {
        joint: channels.joint,
        translation: jumping(&channels.translation),
        rotation: jumping(&channels.rotation),
        scale: jumping(&channels.scale),
    });
    stepped.filter(|channels| !channels.is_empty()).collect()
}

/// Estimated on the rest pose. The measurement has the last word.
fn levers(gauge: &Gauge<'_>, quality: Quality) -> Vec<Levers> {
    let skeleton = gauge.skeleton();
    // Vertices far from their joint may be off by a quarter of what is allowed between frames.
    let far = (quality.at_frames / (quality.model_size * BETWEEN_FRAMES / 4.0)).min(1.0);
    let alone = |joint| Levers {
        translation: 1.0,
        reach: quality.frame_shell.max(gauge.reach(joint) * far),
    };
    let mut levers: Vec<_> = skeleton.joints().map(alone).collect();
    let mut tips = vec![0.0_f32; skeleton.len()];
    for joint in skeleton.joints().rev() {
        tips[joint.index()] = tips[joint.index()].max(1.0);
        if let Some(parent) = skeleton.parent(joint) {
            let at_rest = skeleton.rest_in_model(joint);
            let above = skeleton.rest_in_model(parent);
            let reach =
                levers[joint.index()].reach + at_rest.translation().distance(above.translation());
            levers[parent.index()].reach = levers[parent.index()].reach.max(reach);
            let scales = Vec3::AXES.map(|axis| above.transform_vector(axis).length());
            levers[joint.index()].translation = scales.into_iter().fold(1.0, f32::max);
            tips[parent.index()] += tips[joint.index()];
        }
    }
    // A bit more for a joint serves every tip below it. This is only where the quantiser starts from.
    let weigh = |(levers, tips): (Levers, f32)| {
        let weight = tips.sqrt().sqrt();
        Levers { translation: levers.translation * weight, reach: levers.reach * weight }
    };
    levers.into_iter().zip(tips).map(weigh).collect()
}
