//! Letting time pass: clocks, events and root motion. Nothing here touches a joint.
//!
//! A step is cut at every instant at which something happens, in any layer. So events come out in
//! order, each with the weights of its own instant, however the time was split into updates.

use super::clock::Passing;
use super::event::Cause;
use super::fade::Weight;
use super::layer::Mode;
use super::playable::Playable;
use super::timeline::SLOTS;
use super::{Event, LayerId, LayerState, Player};
use crate::clip::RootMotion;
use crate::{JointId, Result, Time};

/// The longest stretch over which root motion is blended at once, so that a hitch stays on course.
const BLEND_STEP: Time = Time::from_ticks(Time::SECOND.ticks() / 60);
const LONGEST_CALM: Time = Time::from_ticks(Time::SECOND.ticks() * 3600);

/// What is known to hold until the next command, so that most frames need not find it out again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Calm {
    /// How long nothing will happen but clocks and fades running.
    left: Time,
    /// Whether the base layer plays one clip at full weight, and that is all.
    pub solo: bool,
}

impl Player {
    /// Lets `seconds` pass, and replaces the [events](Self::events) and the
    /// [root motion](Self::root_motion) with those of this step.
    ///
    /// # Errors
    /// The step is negative, not finite, or more than a million loops of a clip. To run backwards,
    /// [set the speed](Self::set_speed).
    #[inline]
    pub fn update(&mut self, seconds: impl Into<f64>) -> Result<()> {
        self.advance(Time::step(seconds.into())?)
    }

    /// As [`update`](Self::update), by an exact time.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    #[inline]
    pub fn advance(&mut self, step: Time) -> Result<()> {
        let step = self.begin_update(step, |_| Ok(()))?;
        if step < self.calm.left {
            self.coast(step)
        } else {
            self.run(step)
        }
        Ok(())
    }

    /// Lets `step` pass, which is shorter than the calm.
    #[inline]
    pub(crate) fn coast(&mut self, step: Time) {
        let reversed = self.speed.is_backwards();
        if self.calm.solo {
            self.layers[0].timeline.playbacks[0].clock.coast(reversed, step);
        } else {
            for layer in &mut self.layers {
                layer.weight_fade.advance(step);
                layer.timeline.coast(reversed, step);
            }
        }
        self.calm.left -= step;
    }

    #[inline(never)]
    fn run(&mut self, mut left: Time) {
        self.finish_instant(0);
        while left > Time::ZERO {
            let step = self.quiet(left);
            let instant = self.pass(step);
            self.finish_instant(instant);
            left -= step;
        }
        self.measure_calm();
    }

    /// How long the player can coast.
    #[inline]
    pub(crate) fn calm(&self) -> Time {
        self.calm.left
    }

    pub(crate) fn measure_calm(&mut self) {
        let mut playbacks = self.layers.iter().flat_map(|layer| &layer.timeline.playbacks);
        let travels = playbacks.any(|playback| playback.source.root_joint().is_some());
        let idle = |layer: &LayerState| !layer.is_fading() && !layer.weight_fade.is_running();
        let (base, others) = (&self.layers[0], &self.layers[1..]);
        let solo = self.layers.iter().all(idle)
            && base.covers()
            && base.timeline.playbacks.len() == 1
            && others.iter().all(|layer| layer.timeline.playbacks.is_empty());
        self.calm =
            Calm { left: if travels { Time::ZERO } else { self.quiet(LONGEST_CALM) }, solo };
    }

    /// Forgets the last update's results. Returns the step at the player's speed, unless `check`
    /// refuses that.
    #[inline]
    pub(crate) fn begin_update(
        &mut self,
        step: Time,
        check: impl FnOnce(Time) -> Result<()>,
    ) -> Result<Time> {
        if step < Time::ZERO {
            return Time::step(step.seconds());
        }
        let (mut speed, real) = (self.speed, step);
        let step = if self.paused { Time::ZERO } else { speed.scale(step) };
        // A second is at most a million of the shortest loop at the highest speed.
        if step > Time::SECOND {
            self.check_step(step)?;
        }
        check(step)?;
        self.speed = speed;
        if !self.events.is_empty() {
            self.events.clear();
        }
        self.root_motion = RootMotion::NONE;
        self.pacing.count_update(real);
        Ok(step)
    }

    #[cold]
    fn check_step(&self, step: Time) -> Result<()> {
        self.layers.iter().try_for_each(|layer| layer.timeline.check_step(step))
    }

    /// The time until something next happens: at least a tick, and at most `limit`.
    #[inline]
    pub(crate) fn quiet(&self, limit: Time) -> Time {
        let reversed = self.speed.is_backwards();
        // A vast step goes in larger pieces, so that their number stays small.
        let piece = BLEND_STEP.max(Time::from_ticks(limit.ticks() / 1024));
        let limit = if limit > piece && self.blends_travel() { piece } else { limit };
        self.layers.iter().fold(limit, |limit, layer| {
            layer.timeline.quiet(reversed, layer.weight_fade.quiet(limit))
        })
    }

    fn blends_travel(&self) -> bool {
        let mut playbacks = self.layers.iter().flat_map(|layer| &layer.timeline.playbacks);
        let weighs = |layer: &LayerState| {
            layer.is_fading() || layer.weight_fade.is_running() || layer.weight() < 1.0
        };
        (playbacks.clone().count() > 1
            || self.layers.iter().any(weighs)
            || playbacks.clone().any(|p| matches!(p.source, Playable::Blend { .. })))
            && playbacks.any(|playback| playback.source.root_joint().is_some())
    }

    /// Lets `step` pass, which is within [`quiet`](Self::quiet). Returns the index of its first event.
    #[inline]
    pub(crate) fn pass(&mut self, step: Time) -> usize {
        let (reversed, instant, mut travel) = (self.speed.is_backwards(), self.events.len(), None);
        for (index, layer) in self.layers.iter_mut().enumerate() {
            pass_layer(layer, LayerId(index as u8), reversed, step, &mut self.events, &mut travel);
        }
        if let Some((_, motion)) = travel {
            self.root_motion = self.root_motion.then(motion);
        }
        instant
    }

    /// Ends an instant, whose events start at the index `instant`, once all its changes of clip are made.
    #[inline]
    pub(crate) fn finish_instant(&mut self, instant: usize) {
        for (index, layer) in self.layers.iter_mut().enumerate() {
            if self.events.len() > instant
                && layer.timeline.playbacks.iter().all(|playback| playback.clock.fresh)
            {
                drop_unplayed_markers(&mut self.events, instant, LayerId(index as u8));
            }
            if std::mem::take(&mut layer.timeline.changed)
                && let Some(playback) = layer.timeline.current()
            {
                let weight = playback.weight.at(layer.timeline.fade.progress()) * layer.weight();
                let (clip, layer) = (playback.source.clip().clone(), LayerId(index as u8));
                self.events.push(Event { clip, cause: Cause::Change, weight, layer });
            }
        }
    }
}

/// A loop that is cut off as it wraps never plays its new pass, so the markers that start it are not heard.
fn drop_unplayed_markers(events: &mut Vec<Event>, instant: usize, layer: LayerId) {
    let (mut index, mut wrapped) = (0, None);
    events.retain(|event| {
        index += 1;
        let ours = index > instant && event.layer == layer;
        if ours && event.cause == Cause::Loop {
            wrapped = Some(event.clip.clone());
        }
        !(ours && matches!(event.cause, Cause::Marker(_)) && wrapped.as_ref() == Some(&event.clip))
    });
}

/// The root motion of the layers so far, with the joint that it was taken from.
type Travel = Option<(JointId, RootMotion)>;

#[inline]
fn pass_layer(
    layer: &mut LayerState,
    id: LayerId,
    reversed: bool,
    step: Time,
    events: &mut Vec<Event>,
    travel: &mut Travel,
) {
    let travels = travel.is_some()
        || layer.timeline.playbacks.iter().any(|p| p.source.root_joint().is_some());
    if travels && !matches!(layer.settings.mode, Mode::Additive(_)) {
        return pass_travelling(layer, id, reversed, step, events, travel);
    }
    pass_clips(layer, id, reversed, step, events, |_, _, _, _| {});
}

/// Fires a layer's events, and tells `moved` of each stretch that a clip has run.
#[inline]
fn pass_clips(
    layer: &mut LayerState,
    id: LayerId,
    reversed: bool,
    step: Time,
    events: &mut Vec<Event>,
    mut moved: impl FnMut(usize, &Playable, [Time; 2], Weight),
) {
    layer.weight_fade.advance(step);
    let (own, own_fade) = (layer.weight, &layer.weight_fade);
    layer.timeline.advance(reversed, step, |slot, source, passing, weight| {
        let cause = match passing {
            Passing::Moved(from, to) => return moved(slot, source, [from, to], weight),
            Passing::Marker(index) => Cause::Marker(source.marker(index)),
            Passing::Loop => Cause::Loop,
            Passing::End => Cause::End,
        };
        let weight = weight.to * own.at(own_fade.progress());
        events.push(Event { clip: source.clip().clone(), cause, weight, layer: id });
    });
}

/// Root motion is blended as deltas, each by its mean weight over the step.
fn pass_travelling(
    layer: &mut LayerState,
    id: LayerId,
    reversed: bool,
    step: Time,
    events: &mut Vec<Event>,
    travel: &mut Travel,
) {
    // The timeline may start another fade at the step's end, so the coverage is taken before.
    let (mut fade, empty) = (layer.timeline.fade, layer.timeline.empty);
    let (empty_before, weight_before) = (empty.at(fade.progress()), layer.weight());
    fade.advance(step);
    let coverage = 1.0 - empty_before.midpoint(empty.at(fade.progress()));

    let (mut joint, below) =
        (travel.map(|(joint, _)| joint), travel.map_or(RootMotion::NONE, |(_, motion)| motion));
    let mut deltas = [(RootMotion::NONE, 0.0); SLOTS];
    pass_clips(layer, id, reversed, step, events, |slot, source, [from, to], weight| {
        if let Some(root) = source.root_joint() {
            joint = Some(root);
            deltas[slot] =
                (deltas[slot].0.then(source.travel(from, to)), weight.from.midpoint(weight.to));
        }
    });
    let Some(joint) = joint else { return };
    let masked = layer.settings.mask.as_ref().map_or(1.0, |mask| mask.weight(joint));
    let share = weight_before.midpoint(layer.weight()) * masked;
    let own = deltas.into_iter().map(|(delta, weight)| (delta, weight * share));
    *travel = Some((joint, RootMotion::blend(own.chain([(below, 1.0 - share * coverage)]))));
}
