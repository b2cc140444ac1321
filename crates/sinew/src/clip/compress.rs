//! From channels to a motion that is known to be within tolerance.

use std::borrow::Cow;

use glam::Vec3;

use super::body::{Body, Shear};
use super::grid::Grid;
use super::measure::Gauge;
use super::motion::Motion;
use super::quantise::{Frames, Levers};
use super::{Accuracy, JointChannels};
use crate::curve::{Channel, Value};
use crate::error::ensure;
use crate::kernel::frames::Packed;
use crate::{Result, Time};

/// The shares of the tolerance that one component may use up, as they are tried. Errors add up along a
/// chain, so a long one needs a small share.
fn shares() -> impl Iterator<Item = f32> {
    let next = |share: &f32| Some(share * if *share > 0.3 { 0.92 } else { 0.7 });
    std::iter::successors(Some(0.5), next).take_while(|&share| share > 0.02)
}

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

/// Channels to compress: in parent space, or in model space if there is a list of shears.
pub(super) struct Draft<'a> {
    pub channels: Cow<'a, [JointChannels]>,
    pub shears: Option<Vec<Shear>>,
}

/// Raises the precision until the frames hold, and the frame rate until the motion between them does.
/// `keys` are the times at which the gauge's reference has a corner.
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
        let (body, at_frames) = fit_frames(gauge, &draft(grid)?, grid, quality);
        ensure!(at_frames.is_finite(), "the joints move too far or grow too large to compute");
        let between_frames = gauge.worst_in_reach(&body, between(grid, keys), quality.shell);
        match grid.doubled().filter(|finer| finer.check_size(joints).is_ok()) {
            // More frames cannot help where the frames themselves miss.
            Some(finer) if between_frames > quality.between_frames.max(2.0 * at_frames) => {
                grid = finer
            }
            _ => {
                let Quality {
                    model_size,
                    at_frames: tolerance,
                    between_frames: between_tolerance,
                    ..
                } = quality;
                return Ok((
                    body,
                    Accuracy {
                        at_frames,
                        tolerance,
                        between_frames,
                        between_tolerance,
                        model_size,
                    },
                ));
            }
        }
    }
}

/// The coarsest quantisation that holds at the frames, or else the finest, and its error.
fn fit_frames(
    gauge: &mut Gauge<'_>,
    draft: &Draft<'_>,
    grid: Grid,
    quality: Quality,
) -> (Body, f32) {
    let skeleton = gauge.skeleton().clone();
    let levers = match draft.shears {
        None => levers(gauge, quality),
        Some(_) => vec![Levers { translation: 1.0, reach: quality.frame_shell }; skeleton.len()],
    };
    let frames = Frames::new(&draft.channels, &skeleton, grid, &levers);
    let attempt = |share: f32| {
        let tracks = frames.quantise(quality.at_frames * share);
        let packed = Packed::new(&tracks, grid.len(), &skeleton.layout().rest);
        let motion = Motion { grid, packed, stepped: stepped(&draft.channels) };
        match draft.shears.clone() {
            None => Body::Parent(motion),
            Some(shears) => Body::Model(motion, shears),
        }
    };
    let sufficient = shares().map(attempt).find_map(|body| {
        let error =
            gauge.worst_within(&body, grid.times(), quality.frame_shell, quality.at_frames)?;
        Some((body, error))
    });
    sufficient.unwrap_or_else(|| {
        let finest = attempt(0.0);
        let error = gauge.worst(&finest, grid.times(), quality.frame_shell);
        (finest, error)
    })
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
    let intervals = grid.times().zip(grid.times().skip(1));
    let quarters =
        intervals.flat_map(|(start, end)| [1, 2, 3].map(|n| start + (end - start).share(n, 4)));
    quarters.chain(grid.off_frame(keys))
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
    let own = |joint| Levers {
        translation: 1.0,
        reach: quality.frame_shell.max(gauge.reach(joint) * far),
    };
    let mut levers: Vec<_> = skeleton.joints().map(own).collect();
    let mut tips = vec![0.0_f32; skeleton.len()];
    for joint in skeleton.joints().rev() {
        tips[joint.index()] = tips[joint.index()].max(1.0);
        if let Some(parent) = skeleton.parent(joint) {
            let (own, above) = (skeleton.rest_in_model(joint), skeleton.rest_in_model(parent));
            let reach =
                levers[joint.index()].reach + own.translation().distance(above.translation());
            levers[parent.index()].reach = levers[parent.index()].reach.max(reach);
            let scales = Vec3::AXES.map(|axis| above.transform_vector(axis).length());
            levers[joint.index()].translation = scales.into_iter().fold(1.0, f32::max);
            tips[parent.index()] += tips[joint.index()];
        }
    }
    // A bit more for a joint serves every tip below it. Squared errors add up, so this takes the fewest.
    let weigh = |(own, tips): (Levers, f32)| Levers {
        translation: own.translation * tips.sqrt(),
        reach: own.reach * tips.sqrt(),
    };
    levers.into_iter().zip(tips).map(weigh).collect()
}
