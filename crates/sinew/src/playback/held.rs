//! The poses that a layer keeps: the game's, and the momentum of an inertial transition.
//!
//! Capturing a momentum is the only work that playback does on joints.

use super::LayerState;
use super::clock::Course;
use super::given_pose::GivenPose;
use super::source::Source;
use super::timeline::Track;
use crate::clip::RootMotion;
use crate::plan::{MixerScratch, Momentum, Sample};
use crate::{Asset, JointId, Time};

#[derive(Clone, Debug)]
pub(crate) struct HeldPoses {
    pub momentum: Momentum,
    pub given: GivenPose,
    pub scratch: MixerScratch,
}

impl LayerState {
    /// Allocates the first time.
    pub(crate) fn held_mut(&mut self, asset: &Asset) -> &mut HeldPoses {
        self.held.get_or_insert_with(|| {
            Box::new(HeldPoses {
                momentum: Momentum::new(asset),
                given: GivenPose::new(asset.skeleton()),
                scratch: MixerScratch::new(asset.skeleton()),
            })
        })
    }

    /// Replaces all that shows with its momentum. A start or a stop must follow.
    pub(super) fn collapse(&mut self, asset: &Asset, reversed: bool) {
        let steps = [Time::ZERO, Momentum::INSTANT];
        let progress = steps.map(|step| self.timeline.progress(step));
        let coverage = [0, 1].map(|when| self.coverage(progress[when], steps[when]));
        let weights_of = |layer: &Self, slot| progress.map(|at| layer.timeline.weight(slot, at));
        let (age, carried) = self.momentum().map_or((Time::ZERO, [0.0; 2]), |(momentum, age)| {
            let weights = weights_of(self, 0);
            (age, [0, 1].map(|when| weights[when] * momentum.coverage_at(age + steps[when])))
        });
        let weighted = || self.timeline.weighted().map(|(track, _)| track);
        if weighted().next().is_none() {
            return;
        }
        let shows = coverage[0] > 0.0 && (carried[0] > 0.0 || weighted().any(Track::is_sampled));
        if !shows {
            self.held_mut(asset).momentum.vanish();
            return self.timeline.collapse(Source::Momentum { age: Time::ZERO });
        }
        let travel = self.root_velocity(carried[0], reversed);

        self.held_mut(asset);
        let Some(mut held) = self.held.take() else { return };
        let HeldPoses { momentum, given, scratch } = &mut *held;
        let mut capture = momentum.capture(age, carried, asset);
        for (slot, track) in self.timeline.tracks.iter().enumerate() {
            let weights = weights_of(self, slot);
            if track.source == Source::Pose {
                let [now, later] = given.now_and_later().map(Sample::pose);
                capture.add(now, [weights[0], 0.0], 0.0, scratch);
                capture.add(later, [0.0, weights[1]], 0.0, scratch);
            }
            let lead = track.clock.velocity(reversed) * Momentum::INSTANT.seconds() as f32;
            let mut rates = track.clip_rates();
            track.for_each_clip(|sample| {
                let weights = weights.map(|weight| weight * sample.weight);
                capture.add(sample, weights, lead * rates.next().unwrap_or(1.0), scratch);
            });
        }
        capture.finish(coverage, travel);
        self.held = Some(held);
        self.timeline.collapse(Source::Momentum { age: Time::ZERO });
    }

    /// The layer's root motion in a second, by weight. `carried` is its momentum's weight.
    fn root_velocity(&self, carried: f32, reversed: bool) -> Option<(JointId, RootMotion)> {
        let kept = self.momentum().and_then(|(momentum, _)| momentum.travel);
        let kept = kept.map(|(joint, motion)| (joint, motion.scaled(carried)));
        let tracks = self.timeline.weighted().filter_map(|(track, weight)| {
            Some((track.source.root_joint()?, track.root_velocity(reversed).scaled(weight)))
        });
        tracks.chain(kept).reduce(|(joint, sum), (_, motion)| {
            (joint, RootMotion::new(sum.translation + motion.translation, sum.yaw + motion.yaw))
        })
    }
}

impl Track<Source> {
    fn is_sampled(&self) -> bool {
        !matches!(self.source, Source::Momentum { .. })
    }

    /// How fast each clip of a blend space that shows runs beside the clock.
    fn clip_rates(&self) -> impl Iterator<Item = f32> {
        let blend = match &self.source {
            Source::Blend { space, position, .. } => Some((space, *position)),
            _ => None,
        };
        blend.into_iter().flat_map(|(space, position)| {
            let members = space.weighted(position).into_iter();
            members.map(|(member, _)| space.rate_of(member, self.clock.time))
        })
    }

    /// Measured just ahead of the clock, or before the clip's end.
    fn root_velocity(&self, reversed: bool) -> RootMotion {
        let to = (self.clock.time() + Momentum::INSTANT).min(self.source.end());
        let from = (to - Momentum::INSTANT).max(Time::ZERO);
        let rate = self.clock.velocity(reversed) / Momentum::INSTANT.seconds() as f32;
        self.source.travel(from, to).scaled(rate)
    }
}
