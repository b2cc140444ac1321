//! Letting time pass: clocks, events and root motion.
//!
//! A step is cut at every instant at which something happens, in any layer. So events come out in
//! order, each with the weights of its own instant, however the time was split into updates.
//!
//! `states` are a controller's cursors as they are before the step, or none.

use super::clock::{Pace, Passing, Status};
use super::event::Cause;
use super::timeline::{Flow, SLOTS};
use super::travel::{LayerTravel, Travel};
use super::warp::Leg;
use super::{Context, Driver, Event, EventKind, Guides, LayerState, Playback, Source};
use crate::clip::RootMotion;
use crate::machine::{Cursor, LayerId};
use crate::{Error, Result, Time};

/// The longest stretch over which root motion is blended at once, so that a hitch stays on course.
const BLEND_STEP: Time = Time::from_ticks(Time::SECOND.ticks() / 60);
/// How far ahead to look for the next event.
const HORIZON: Time = Time::from_ticks(Time::SECOND.ticks() * 3600);

impl Playback {
    /// Forgets the last update's results. Returns the step at the player's speed, unless `check`
    /// refuses that.
    #[inline(always)]
    pub fn begin_update(
        &mut self,
        step: Time,
        check: impl FnOnce(Time) -> Result<()>,
    ) -> Result<Time> {
        if step < Time::ZERO {
            return Time::step(step.seconds());
        }
        let mut speed = self.speed;
        let step = if self.paused { Time::ZERO } else { speed.scale(step) };
        // A second is at most a million of the shortest loop at the highest speed.
        if step > Time::SECOND {
            self.check_step(step)?;
        }
        check(step)?;
        self.speed = speed;
        self.forget_results();
        Ok(step)
    }

    #[inline]
    pub fn forget_results(&mut self) {
        if !self.events.is_empty() {
            self.events.clear();
        }
        self.root_motion = RootMotion::NONE;
    }

    #[cold]
    fn check_step(&self, step: Time) -> Result<()> {
        if step > HORIZON && self.matching().is_some() {
            return Err(Error::number(
                "a time step",
                step.seconds(),
                "at most an hour while matching",
            ));
        }
        self.layers.iter().try_for_each(|layer| layer.timeline.check_step(step))
    }

    /// Lets `step` pass, where no controller decides.
    #[inline(always)]
    pub fn advance(&mut self, step: Time) {
        if self.can_coast(step) { self.coast(&[], step) } else { self.run(step) }
    }

    #[inline(never)]
    fn run(&mut self, mut left: Time) {
        self.finish_instant(0);
        while left > Time::ZERO {
            let step = self.time_to_next_event(&[], left);
            let instant = self.pass(&[], step);
            self.finish_instant(instant);
            left -= step;
        }
        self.fill_caches(&[]);
    }

    /// Whether nothing will happen in `step` but clocks and fades running.
    #[inline]
    pub fn can_coast(&self, step: Time) -> bool {
        step < self.uneventful && (step <= BLEND_STEP || !self.blends_travel)
    }

    /// Lets such a step pass.
    #[inline(always)]
    pub fn coast(&mut self, states: &[Cursor], step: Time) {
        if self.travels {
            self.coast_travelling(states, step);
        } else if self.is_solo {
            let reversed = self.speed.is_backwards();
            let track = &mut self.layers[0].timeline.tracks[0];
            track.clock.coast(&track.source, Pace::Own { reversed }, step);
        } else {
            self.coast_layers(states, step);
        }
        self.uneventful -= step;
    }

    #[inline(never)]
    fn coast_travelling(&mut self, states: &[Cursor], step: Time) {
        if step > Time::ZERO {
            self.pass_layers::<true>(states, step);
        }
    }

    fn coast_layers(&mut self, states: &[Cursor], step: Time) {
        let reversed = self.speed.is_backwards();
        for (index, layer) in self.layers.iter_mut().enumerate() {
            layer.weight.timer.advance(step);
            layer.age_poses(step);
            layer.timeline.coast(layer.flow(states.get(index), reversed), step);
        }
    }

    pub fn fill_caches(&mut self, states: &[Cursor]) {
        let is_steady = |layer: &LayerState| !layer.is_fading() && !layer.weight.timer.is_running();
        let base = &self.layers[0];
        self.is_solo = self.layers.iter().all(is_steady)
            && self.layers[1..].iter().all(|layer| layer.timeline.tracks.is_empty())
            && base.is_plain
            && base.weight() == 1.0
            && base.driver == Driver::Game
            && matches!(&base.timeline.tracks[..], [track] if track.source.clip().is_some());
        self.travels = self.layers.iter().any(LayerState::has_root_motion);
        self.blends_travel = self.travels && self.blends_root_motion();
        self.uneventful =
            if self.is_warping() { Time::ZERO } else { self.time_to_next_event(states, HORIZON) };
    }

    #[inline]
    pub fn is_warping(&self) -> bool {
        self.guides.as_ref().is_some_and(|guides| !guides.warps.0.is_empty())
    }

    /// The time until something next happens: at least a tick, and at most `limit`.
    #[inline]
    pub fn time_to_next_event(&self, states: &[Cursor], limit: Time) -> Time {
        let reversed = self.speed.is_backwards();
        // A vast step goes in larger pieces, so that their number stays small.
        let piece = BLEND_STEP.max(Time::from_ticks(limit.ticks() / 1024));
        let limit = if limit > piece && self.blends_root_motion() { piece } else { limit };
        let limit =
            self.matching().map_or(limit, |matcher| limit.min(matcher.wait.max(Time::TICK)));
        self.layers.iter().enumerate().fold(limit, |limit, (index, layer)| {
            let limit = layer.weight.timer.time_to_next_event(limit);
            layer.timeline.time_to_next_event(layer.flow(states.get(index), reversed), limit)
        })
    }

    fn blends_root_motion(&self) -> bool {
        let tracks = || self.layers.iter().flat_map(|layer| &layer.timeline.tracks);
        let weighs = |layer: &LayerState| {
            layer.is_fading() || layer.weight.timer.is_running() || layer.weight() < 1.0
        };
        self.layers.iter().any(LayerState::has_root_motion)
            && (tracks().count() > 1
                || self.layers.iter().any(weighs)
                || tracks().any(|track| matches!(track.source, Source::Blend { .. })))
    }

    /// Lets `step` pass, which does not go past the next event. Returns the index of its first event.
    #[inline]
    pub fn pass(&mut self, states: &[Cursor], step: Time) -> usize {
        self.pass_layers::<false>(states, step)
    }

    /// A step that is `QUIET` ends before that event.
    #[inline(always)]
    fn pass_layers<const QUIET: bool>(&mut self, states: &[Cursor], step: Time) -> usize {
        let context = Context { asset: &self.asset, reversed: self.speed.is_backwards() };
        let instant = self.events.len();
        let mut travel = None;
        let is_matching = self.matching().is_some();
        let leg = self.guides.as_ref().filter(|_| self.is_warping()).and_then(|guides| {
            let mut layers = self.layers.iter().enumerate().rev();
            layers.find_map(|(index, layer)| {
                guides.warps.leg(layer, layer.flow(states.get(index), context.reversed), step)
            })
        });
        for (index, layer) in self.layers.iter_mut().enumerate() {
            let flow = layer.flow(states.get(index), context.reversed);
            let id = LayerId(index as u8);
            layer.pass::<QUIET>(id, flow, step, context, &mut self.events, &mut travel);
        }
        if travel.is_some() || leg.is_some() || is_matching {
            self.finish_travel(
                travel.map_or(RootMotion::NONE, |(_, motion)| motion),
                is_matching,
                leg,
                step,
            );
        }
        instant
    }

    /// Adds the layers' motion in a step to the update's, once matching and warping have had their say.
    fn finish_travel(
        &mut self,
        mut motion: RootMotion,
        is_matching: bool,
        leg: Option<Leg>,
        step: Time,
    ) {
        if let Some(Guides { matcher, warps }) = self.guides.as_deref_mut() {
            if is_matching {
                motion = matcher.pass(motion, step, &self.asset);
            }
            if let Some(leg) = leg {
                motion = warps.bend(
                    &leg,
                    motion,
                    self.asset.rig().forward,
                    self.asset.skeleton().size(),
                );
            }
            warps.follow(motion);
            matcher.pilot.moved = matcher.pilot.moved.then(motion);
        }
        self.root_motion = self.root_motion.then(motion);
    }

    /// Ends an instant, whose events start at the index `instant`, once all its changes of clip are made.
    #[inline]
    pub fn finish_instant(&mut self, instant: usize) {
        self.match_if_due();
        let reversed = self.speed.is_backwards();
        for (index, layer) in self.layers.iter_mut().enumerate() {
            layer.finish_instant(LayerId(index as u8), reversed, instant, &mut self.events);
        }
        self.guides.iter_mut().for_each(|guides| guides.warps.drop_finished(&self.layers));
    }
}

impl LayerState {
    #[inline]
    fn flow<'a>(&self, state: Option<&'a Cursor>, reversed: bool) -> Flow<'a> {
        Flow { reversed, state: state.filter(|_| self.driver == Driver::State && !self.is_matched) }
    }

    #[inline]
    fn age_poses(&mut self, step: Time) {
        let Some(held) = &mut self.held else { return };
        for track in &mut self.timeline.tracks {
            match &mut track.source {
                Source::Momentum { age } => *age += step,
                Source::Pose => held.given.age += step,
                _ => {}
            }
        }
    }

    #[inline]
    fn pass<const QUIET: bool>(
        &mut self,
        id: LayerId,
        flow: Flow<'_>,
        step: Time,
        context: Context<'_>,
        events: &mut Vec<Event>,
        below: &mut Travel,
    ) {
        let mut travel = LayerTravel::begin(self, step, *below);
        self.weight.timer.advance(step);
        self.age_poses(step);
        let progress = self.timeline.progress(step);
        let mut weights = [0.0; SLOTS];
        for (slot, weight) in
            weights[..self.timeline.tracks.len()].iter_mut().enumerate().filter(|_| !QUIET)
        {
            *weight = self.timeline.weight(slot, progress) * self.weight();
        }
        let next = self.timeline.advance::<QUIET>(flow, step, |slot, source, passing| {
            let cause = match passing {
                Passing::Moved(from, to) => {
                    return travel
                        .iter_mut()
                        .for_each(|travel| travel.add(slot, source, [from, to]));
                }
                Passing::Marker(index) => Cause::Marker(index),
                Passing::Loop => Cause::Loop,
                Passing::End => Cause::End,
            };
            events.extend(event(source, cause, id, weights[slot]));
        });
        if let Some(travel) = travel {
            *below = travel.finish(self, *below);
        }
        if let Some((source, how)) = next {
            self.start(source, how, context, false);
        }
    }

    #[inline]
    fn finish_instant(
        &mut self,
        id: LayerId,
        reversed: bool,
        instant: usize,
        events: &mut Vec<Event>,
    ) {
        let mut clips = self.timeline.tracks.iter().filter(|track| track.source.clip().is_some());
        if events.len() > instant && clips.all(|track| track.clock.status == Status::Placed) {
            drop_unplayed_markers(events, instant, id);
        }
        self.timeline.finish_instant();
        let changed = std::mem::take(&mut self.timeline.changed);
        self.end_ranges(reversed, id, events);
        if changed && let Some(slot) = self.timeline.current.map(usize::from) {
            let weight = self.timeline.weight(slot, self.timeline.progress(Time::ZERO));
            let source = &self.timeline.tracks[slot].source;
            events.extend(event(source, Cause::Change, id, weight * self.weight()));
        }
        self.begin_ranges(reversed, id, events);
    }
}

fn event(source: &Source, cause: Cause, layer: LayerId, weight: f32) -> Option<Event> {
    Some(Event::new(source.clip()?, source.mirror().is_some(), cause, layer, weight))
}

/// A loop that is cut off as it wraps never plays its new pass, so the markers that start it are not heard.
fn drop_unplayed_markers(events: &mut Vec<Event>, instant: usize, layer: LayerId) {
    let mut indices = 0..;
    let mut wrapped = None;
    events.retain(|event| {
        let is_here = indices.next() >= Some(instant) && event.layer() == layer;
        if is_here && event.kind() == EventKind::Loop {
            wrapped = Some(event.clip().clone());
        }
        let is_marker = matches!(event.kind(), EventKind::Marker(_));
        !(is_here && is_marker && wrapped.as_ref() == Some(event.clip()))
    });
}
