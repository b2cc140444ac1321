//! Mixing a player's layers in parent space.

use glam::Quat;

use super::buffers::Work;
use super::layer::Mode;
use super::{LayerState, Player};
use crate::clip::body::Body;
use crate::kernel::{self, Plane, Planes};
use crate::math::quat;
use crate::pose::{Mask, ModelPose, Pose};
use crate::{Skeleton, Time};

impl Player {
    pub(super) fn blend_layers(&self, work: &mut Work) {
        let Work { pose, layer: own, clip, model, rotations, .. } = work;
        let first = self.layers.iter().rposition(LayerState::covers);
        match first {
            Some(first) => sample_layer(&self.layers[first], pose, clip, model),
            None => pose.reset(),
        }
        for layer in &self.layers[first.map_or(0, |first| first + 1)..] {
            let (weight, mask) = (layer.strength(), layer.settings.mask.as_ref().map(Mask::planes));
            if weight == 0.0 {
                continue;
            }
            sample_layer(layer, own, clip, model);
            match &layer.settings.mode {
                Mode::Override => kernel::blend::blend(&mut pose.planes, &own.planes, weight, mask),
                Mode::Additive(from) => {
                    kernel::blend::add(&mut pose.planes, [&own.planes, &from.planes], weight, mask)
                }
                Mode::ModelSpace => {
                    keep_model_rotations(
                        &mut own.planes,
                        &pose.planes,
                        mask,
                        self.asset.skeleton(),
                        rotations,
                    );
                    kernel::blend::blend(&mut pose.planes, &own.planes, weight, mask);
                }
            }
        }
    }
}

/// Blends a layer's clips into `out`. Those of levels 1 and 2 are taken back to parent space first, so
/// limbs keep their length in a fade.
#[inline]
fn sample_layer(layer: &LayerState, out: &mut Pose, scratch: &mut Pose, model: &mut ModelPose) {
    let mut total = 0.0;
    let mut add = |body: &Body, time: Time, weight: f32| {
        if total == 0.0 {
            body.to_parent(time, out, model);
        } else {
            body.to_parent(time, scratch, model);
            kernel::blend::blend(&mut out.planes, &scratch.planes, weight / (total + weight), None);
        }
        total += weight;
    };
    for (playback, weight) in layer.timeline.weighted() {
        playback.source.for_each_clip(playback.clock.time, |clip, time, share| match clip.body() {
            body @ Body::Palettes(palettes) if playback.interpolate => {
                let (frame, t) = palettes.grid.locate(time);
                add(body, palettes.grid.time(frame), weight * share * (1.0 - t));
                add(body, palettes.grid.time(frame + 1), weight * share * t);
            }
            body => add(body, time, weight * share),
        });
    }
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
        let (from, to) = (below.rotation(lane), quat::mul(in_result.conjugate(), wanted));
        let weight = mask.map_or(1.0, |mask| mask[lane / kernel::BLOCK].0[lane % kernel::BLOCK]);
        let blended = quat::normalize(from + (quat::toward(to, from) - from) * weight);
        rotations[lane + 1] = [wanted, quat::mul(in_result, blended)];
        layer.set_rotation(lane, to);
    }
}
