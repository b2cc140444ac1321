//! From channels to a motion that is known to be within tolerance.

use glam::Vec3;

use super::grid::Grid;
use super::measure::Gauge;
use super::motion::Motion;
use super::quantise::{Frames, Levers};
use super::{Accuracy, JointChannels};
use crate::curve::{Channel, Value};
use crate::error::ensure;
use crate::kernel::sample::Packed;
use crate::{Result, Skeleton, Time, limits};

/// What a motion must achieve. All in metres.
#[derive(Clone, Copy)]
pub(super) struct Quality {
    pub at_frames: f32,
    pub between_frames: f32,
    /// The measured points' distance from their joints.
    pub shell: f32,
}

impl Quality {
    /// For a model of `size` metres, where `tolerance` is meant for one of human scale.
    pub fn new(tolerance: f32, size: f32) -> Self {
        let size = if size > 0.0 { size } else { 1.0 };
        let scale = size / size.clamp(0.5, 4.0);
        let at_frames = tolerance * scale;
        Self { at_frames, between_frames: (size * 1e-3).max(at_frames * 2.0), shell: 0.03 * scale }
    }
}

/// Raises the precision until the frames hold, and the frame rate until the motion between them does.
pub(super) fn compress(
    source: &[JointChannels],
    skeleton: &Skeleton,
    mut grid: Grid,
    quality: Quality,
) -> Result<(Motion, Accuracy)> {
    limits::check("joint frames", grid.len().saturating_mul(skeleton.len()), limits::JOINT_FRAMES)?;
    let (levers, keys) = (levers(skeleton, quality.shell), key_times(source));
    let mut gauge = Gauge::new(source, skeleton, quality.shell);
    loop {
        let frames = Frames::new(source, skeleton, grid, &levers);
        let mut attempt = |budget: f32| {
            let packed = Packed::new(&frames.quantise(budget), grid.len(), &skeleton.layout().rest);
            let motion = Motion { grid, packed, stepped: stepped(source) };
            (gauge.worst(&motion, grid.times()), motion)
        };
        let (mut at_frames, mut motion) = attempt(quality.at_frames);
        for share in [0.5, 0.25, 0.1, 0.02, 0.0] {
            if at_frames > quality.at_frames {
                (at_frames, motion) = attempt(quality.at_frames * share);
            }
        }
        ensure!(at_frames.is_finite(), "the joints move too far or grow too large to compute");
        let between_frames = gauge.worst(&motion, between(grid, &keys));
        let finer = grid
            .doubled()
            .filter(|finer| finer.len().saturating_mul(skeleton.len()) <= limits::JOINT_FRAMES);
        match finer {
            // More frames cannot help where the frames themselves miss.
            Some(finer) if between_frames > quality.between_frames.max(2.0 * at_frames) => {
                grid = finer
            }
            _ => {
                let (tolerance, between_tolerance) = (quality.at_frames, quality.between_frames);
                return Ok((
                    motion,
                    Accuracy { at_frames, tolerance, between_frames, between_tolerance },
                ));
            }
        }
    }
}

/// The distinct times of the keys that change something, in order.
pub(super) fn key_times(source: &[JointChannels]) -> Vec<Time> {
    let mut times: Vec<_> = source.iter().flat_map(JointChannels::times).collect();
    times.sort_unstable();
    times.dedup();
    times
}

/// Where interpolation misses most: at each interval's quarters, and at keys that fall between frames.
fn between(grid: Grid, keys: &[Time]) -> impl Iterator<Item = Time> + '_ {
    let intervals = grid.times().zip(grid.times().skip(1));
    let quarters =
        intervals.flat_map(|(start, end)| [1, 2, 3].map(|n| start + (end - start).share(n, 4)));
    quarters.chain(
        keys.iter().copied().filter(move |&key| grid.clamp(key) == key && !grid.has_frame_at(key)),
    )
}

fn stepped(source: &[JointChannels]) -> Vec<JointChannels> {
    fn jumping<T: Value>(channel: &Option<Channel<T>>) -> Option<Channel<T>> {
        channel.as_ref().filter(|channel| channel.has_steps()).cloned()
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
fn levers(skeleton: &Skeleton, shell: f32) -> Vec<Levers> {
    let mut levers = vec![Levers { translation: 1.0, reach: shell }; skeleton.len()];
    for joint in skeleton.joints().rev() {
        if let Some(parent) = skeleton.parent(joint) {
            let (own, above) = (skeleton.rest_in_model(joint), skeleton.rest_in_model(parent));
            let reach =
                levers[joint.index()].reach + own.translation().distance(above.translation());
            levers[parent.index()].reach = levers[parent.index()].reach.max(reach);
            let scales = Vec3::AXES.map(|axis| above.transform_vector(axis).length());
            levers[joint.index()].translation = scales.into_iter().fold(1.0, f32::max);
        }
    }
    levers
}
