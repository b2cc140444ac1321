//! Root motion, blended as deltas: each by its mean weight over the step.

use glam::Vec3;

use super::LayerState;
use super::source::Source;
use super::timeline::SLOTS;
use crate::clip::RootMotion;
use crate::plan::Mode;
use crate::{JointId, Time};

/// The root motion of the layers so far, with the joint that it was taken from.
pub(super) type Travel = Option<(JointId, RootMotion)>;

/// One layer's root motion in one step.
pub(super) struct LayerTravel {
    joint: Option<JointId>,
    /// For each slot, with its weight.
    deltas: [(RootMotion, f32); SLOTS],
    coverage: f32,
    layer_weight: f32,
}

impl LayerState {
    #[inline]
    pub(super) fn has_root_motion(&self) -> bool {
        self.timeline.tracks.iter().any(|track| track.source.root_joint().is_some())
            || self.momentum().is_some_and(|(momentum, _)| momentum.travel.is_some())
    }
}

impl LayerTravel {
    /// For a `step` that is about to pass. `None` if the layer changes nothing of what is `below`.
    #[inline]
    pub fn begin(layer: &LayerState, step: Time, below: Travel) -> Option<Self> {
        let travels = below.is_some() || layer.has_root_motion();
        let counts = travels && !matches!(layer.settings.mode(), Mode::Additive(_));
        counts.then(|| Self::weigh(layer, step, below))
    }

    fn weigh(layer: &LayerState, step: Time, below: Travel) -> Self {
        let timeline = &layer.timeline;
        let [before, after] = [Time::ZERO, step].map(|step| timeline.progress(step));
        let mut travel = Self {
            joint: below.map(|(joint, _)| joint),
            deltas: [(RootMotion::NONE, 0.0); SLOTS],
            coverage: layer.coverage(before, Time::ZERO).midpoint(layer.coverage(after, step)),
            layer_weight: layer.weight(),
        };
        for (slot, (_, weight)) in travel.deltas[..timeline.tracks.len()].iter_mut().enumerate() {
            *weight = timeline.weight(slot, before).midpoint(timeline.weight(slot, after));
        }
        if let Some((momentum, age)) = layer.momentum()
            && let Some((joint, velocity)) = momentum.travel
        {
            travel.joint = Some(joint);
            // Along an arc, the chord points half way through the turn.
            let RootMotion { translation, yaw, .. } = velocity.scaled(step.seconds() as f32);
            let half_turn = RootMotion::new(Vec3::ZERO, yaw / 2.0);
            travel.deltas[0].0 = half_turn.then(RootMotion::new(translation, yaw / 2.0));
            travel.deltas[0].1 *= momentum.coverage_at(age);
        }
        travel
    }

    /// Adds a stretch that the track in a slot has run.
    pub fn add(&mut self, slot: usize, source: &Source, [from, to]: [Time; 2]) {
        if let Some(joint) = source.root_joint().filter(|_| from != to) {
            self.joint = Some(joint);
            self.deltas[slot].0 = self.deltas[slot].0.then(source.travel(from, to));
        }
    }

    /// Puts it over what is `below`, once the step has passed.
    pub fn finish(self, layer: &LayerState, below: Travel) -> Travel {
        let joint = self.joint?;
        let masked = layer.settings.joint_mask().map_or(1.0, |mask| mask.weight(joint));
        let share = self.layer_weight.midpoint(layer.weight()) * masked;
        if let (&[_], (only, 1.0), 1.0) =
            (&layer.timeline.tracks[..], self.deltas[0], share * self.coverage)
        {
            return Some((joint, only));
        }
        let deltas = self.deltas.into_iter().map(|(delta, weight)| (delta, weight * share));
        let below = below.map_or(RootMotion::NONE, |(_, motion)| motion);
        Some((joint, RootMotion::blend(deltas.chain([(below, 1.0 - share * self.coverage)]))))
    }
}
