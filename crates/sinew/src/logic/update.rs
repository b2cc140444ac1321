//! Showing the states that the stepper goes through.

use super::Logic;
use crate::Time;
use crate::clip::FADE_IN;
use crate::curve::Ease;
use crate::machine::{Cursor, LayerId, Plays, Repeat, Taken};
use crate::playback::clock::{Course, Status};
use crate::playback::speed::Speed;
use crate::playback::timeline::Playable;
use crate::playback::{CheckedPlay, Driver, Playback, Source};

impl Logic {
    /// Takes the transitions that hold and lets `step` pass. One that comes due on the way fires at its
    /// own instant, and the time left over goes to the new state.
    #[inline(always)]
    pub fn advance(&mut self, playback: &mut Playback, step: Time) {
        if step > Time::ZERO && step < self.stepper.next_check && playback.can_coast(step) {
            playback.coast(&self.stepper.cursors, step);
            self.stepper.pass(step);
        } else {
            self.run(playback, step);
        }
    }

    #[inline(never)]
    fn run(&mut self, playback: &mut Playback, step: Time) {
        let mut done = Time::ZERO;
        let mut instant = 0;
        loop {
            self.settle(playback, done);
            playback.finish_instant(instant);
            if done == Time::ZERO {
                self.follow_floats(playback, step);
            }
            if done == step {
                break;
            }
            let limit = (step - done).min(self.stepper.next_check);
            let slice = playback.time_to_next_event(&self.stepper.cursors, limit);
            instant = playback.pass(&self.stepper.cursors, slice);
            self.stepper.pass(slice);
            done += slice;
        }
        // With no time gone, blend spaces have yet to follow the floats.
        if step > Time::ZERO {
            playback.fill_caches(&self.stepper.cursors);
        } else {
            playback.forget_caches();
        }
    }

    /// Takes what transitions hold, and shows them. States that are left at once never show: a chain
    /// is one transition to its last state, as long as its longest blend.
    fn settle(&mut self, playback: &mut Playback, offset: Time) {
        let first = self.stepper.transitions().len();
        self.end_first_cut(playback);
        self.stepper.settle(offset);
        for id in self.stepper.machine().definition().layer_ids() {
            let chain = self.stepper.transitions()[first..].iter();
            let chain = chain.filter(|taken| taken.to.layer() == id);
            let longest = chain.max_by(|a, b| a.blend.total_cmp(&b.blend));
            let layer = &playback.layers[id.index()];
            match (layer.driver, longest) {
                (Driver::OneOff, _) if layer.is_finished() => self.end_one_off(id, playback),
                (Driver::State, Some(taken)) => self.show(id, self.blend_of(taken), playback),
                _ => {}
            }
        }
    }

    fn blend_of(&self, taken: &Taken) -> CheckedPlay {
        let transitions = &self.stepper.machine().definition()[taken.to.layer()].transitions;
        let transition = taken.transition.map(|index| &transitions[index as usize]);
        let length = Time::from_seconds(taken.blend).unwrap_or_default();
        let ease = transition.map_or(Ease::LINEAR, |transition| transition.ease);
        CheckedPlay::still(length, ease, transition.is_some_and(|transition| transition.inertial))
    }

    pub(super) fn show_start(&self, layer: LayerId, playback: &mut Playback) {
        self.show(layer, CheckedPlay::still(Time::ZERO, Ease::LINEAR, false), playback);
    }

    /// Goes back from what the game has played on a layer. A state that plays nothing has the usual
    /// time to fade in.
    pub fn end_one_off(&self, id: LayerId, playback: &mut Playback) {
        let current = playback.layers[id.index()].timeline.current();
        let fade_out = current.map_or(Time::ZERO, |track| track.source.fades().1);
        let fade_in = self.source(id).map_or(FADE_IN, |source| source.fades().0);
        self.show(id, CheckedPlay::still(fade_out + fade_in, Ease::LINEAR, false), playback);
    }

    /// Goes over to a layer's state by the fade of `blend`, as far into the clip as the state is.
    fn show(&self, id: LayerId, blend: CheckedPlay, playback: &mut Playback) {
        playback.layers[id.index()].driver = Driver::State;
        if let Plays::Matching(name) =
            &self.stepper.machine().definition()[self.stepper.state(id)].plays
            && let Ok(database) = playback.asset.database_index(name)
        {
            return playback.start_matching(id, database, blend.fade);
        }
        let (layer, context) = playback.layer_mut(id);
        let Some(source) = self.source(id) else {
            return layer.stop(blend.fade.unwrap_or_default(), blend.ease, blend.inertial, context);
        };
        let cursor = &self.stepper.cursors[id.index()];
        let speed = self.speed_of(cursor, &source);
        let length = source.length(cursor.repeat);
        let played = length.share(cursor.progress.ticks(), cursor.pass.ticks());
        let is_backwards = (speed < 0.0) != cursor.returning;
        let start =
            source.start(cursor.repeat) + if is_backwards { length - played } else { played };
        layer.play(
            source,
            CheckedPlay { repeat: cursor.repeat, speed, start: Some(start), ..blend },
            context,
        );
        let Some(track) = layer.timeline.current_mut() else { return };
        track.clock.returning = cursor.returning;
        if cursor.repeat == Repeat::Once && cursor.time_in_state > Time::ZERO && cursor.is_at_end()
        {
            track.clock.status = Status::Ended;
        }
    }

    fn source(&self, layer: LayerId) -> Option<Source> {
        self.clips.source(self.stepper.state(layer), &self.stepper.inputs.floats)
    }

    /// The speed at which a state's track goes on by itself, once the state is left.
    fn speed_of(&self, cursor: &Cursor, source: &Source) -> f32 {
        let speed = self.stepper.machine().definition()[cursor.state].speed;
        let length = source.length(cursor.repeat);
        match source {
            // A pass that takes no time has nothing to repeat.
            _ if cursor.pass == Time::ZERO
                && length > Time::ZERO
                && cursor.repeat != Repeat::Once =>
            {
                0.0
            }
            Source::Blend { .. } if speed != 0.0 && length > Time::ZERO => {
                length.fraction_of(cursor.pass.max(Time::TICK)).min(Speed::LIMIT).copysign(speed)
            }
            _ => speed,
        }
    }

    /// Moves the states' blend spaces to where the floats are, if time passes in this `step`. Those
    /// fading out keep the mix and the pace that they had.
    fn follow_floats(&self, playback: &mut Playback, step: Time) {
        let layers = playback.layers.iter_mut().zip(&self.stepper.cursors);
        for (layer, cursor) in layers.filter(|(layer, _)| layer.driver == Driver::State) {
            let Some(track) = layer.timeline.current_mut() else { continue };
            let Source::Blend { space, position, leader, .. } = &mut track.source else { continue };
            let wanted = space.definition.position(&self.stepper.inputs.floats);
            if step > Time::ZERO && wanted != *position {
                *position = wanted;
                *leader = space.leader(wanted);
            }
            track.clock.speed.value = self.speed_of(cursor, &track.source);
        }
    }

    /// Once time has passed, the rest pose has been seen, so the base layer fades in from it too.
    pub fn end_first_cut(&self, playback: &mut Playback) {
        playback.layers[0].timeline.cuts_in &= self.stepper.cursors[0].time_in_state == Time::ZERO;
    }
}
