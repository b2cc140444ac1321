//! Putting a plan's layers over each other, in parent space.

use glam::Quat;

use super::Work;
use crate::kernel::{self, Plane, Planes};
use crate::math::quat;
use crate::plan::{self, Mixer, MixerScratch, Mode, Plan, Sample, SampleSource, Step};
use crate::pose::{Mask, Pose};
use crate::{Asset, Clip, Skeleton, Time};

/// The one clip that is all there is to show, with its time; if there is such a one.
#[inline(always)]
pub(super) fn lone_clip<'a>(plan: &Plan<'a>) -> Option<(&'a Clip, Time)> {
    let [.., Step::Layer(layer), Step::Sample(sample)] = plan.steps() else { return None };
    match *sample {
        Sample {
            source: SampleSource::Clip(clip),
            time,
            mirrored: false,
            interpolated: false,
            ..
        } if layer.covers() => Some((clip, time)),
        _ => None,
    }
}

/// Fills the work's pose, of which only so many `blocks` are needed.
pub(super) fn layers(plan: &Plan<'_>, asset: &Asset, blocks: usize, work: &mut Work) {
    let Work { pose, layer: layer_pose, mixer, rotations, .. } = work;
    let covers = |step: &Step<'_>| matches!(step, Step::Layer(layer) if layer.covers());
    let lowest = plan.steps().iter().rposition(covers);
    let mut layers = plan::layers(&plan.steps()[lowest.unwrap_or(0)..]);
    match lowest.and_then(|_| layers.next()) {
        Some((_, samples)) => mix(samples, asset, blocks, pose, mixer),
        None => pose.reset(),
    }
    for (step, samples) in layers {
        let weight = step.strength();
        if weight == 0.0 || samples.is_empty() {
            continue;
        }
        mix(samples, asset, blocks, layer_pose, mixer);
        let mask = step.layer.and_then(|layer| layer.joint_mask()).map(Mask::planes);
        let [below, above] = [&mut pose.planes, &mut layer_pose.planes];
        match step.layer.map_or(&Mode::Override, |layer| layer.mode()) {
            Mode::Override => kernel::blend::blend(below, above, weight, mask),
            Mode::Additive(from) => kernel::blend::add(below, [above, &from.planes], weight, mask),
            Mode::ModelSpace => {
                keep_model_rotations(above, below, mask, asset.skeleton(), rotations);
                kernel::blend::blend(below, above, weight, mask);
            }
        }
    }
}

#[inline]
fn mix(
    samples: &[Step<'_>],
    asset: &Asset,
    blocks: usize,
    out: &mut Pose,
    scratch: &mut MixerScratch,
) {
    let mut mixer = Mixer { out, total: 0.0, blocks };
    let mut samples = plan::samples(samples);
    let Some(first) = samples.next() else { return };
    if let SampleSource::Momentum(momentum) = first.source
        && let Some(second) = samples.next()
    {
        // The same mean, without a pose of the momentum's own in between.
        mixer.add(second, 0.0, asset, scratch);
        mixer.total += first.weight;
        momentum.blend_into(first.time, first.weight / mixer.total, mixer.out);
    } else {
        mixer.add(first, 0.0, asset, scratch);
    }
    samples.for_each(|sample| mixer.add(sample, 0.0, asset, scratch));
}

/// Rewrites a layer's rotations so that, blended in full over `below`, its joints point where they did
/// in model space.
fn keep_model_rotations(
    layer: &mut Planes,
    below: &Planes,
    mask: Option<&[Plane]>,
    skeleton: &Skeleton,
    rotations: &mut [[Quat; 2]],
) {
    for (lane, &parent) in skeleton.layout().parents.iter().enumerate() {
        let [in_layer, in_result] = rotations[usize::from(parent)];
        let wanted = quat::mul(in_layer, layer.rotation(lane));
        let from = below.rotation(lane);
        let to = quat::mul(in_result.conjugate(), wanted);
        let weight = mask.map_or(1.0, |mask| mask[lane / kernel::BLOCK].0[lane % kernel::BLOCK]);
        let blended = quat::normalize(from + (quat::toward(to, from) - from) * weight);
        rotations[lane + 1] = [wanted, quat::mul(in_result, blended)];
        layer.set_rotation(lane, to);
    }
}
