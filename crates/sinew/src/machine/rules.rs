//! Which transitions fire at one instant.

use std::ops::Range;

use super::cursor::FOREVER;
use super::{Cursor, LayerId, StateEvent, StateId, StateTiming, Stepper, Taken, Term, Transition};
use crate::Time;

impl Stepper {
    /// If a check is due, takes every transition that holds. Each layer sees the triggers as they
    /// were, so one trigger can move several layers, but one layer only once.
    pub(crate) fn settle(&mut self, offset: Time) {
        if self.next_check > Time::ZERO {
            return;
        }
        let layers = self.machine.definition().layer_ids();
        let pulled = self.inputs.triggers;
        self.inputs.triggers =
            layers.fold(pulled, |unused, layer| unused & self.settle_layer(layer, offset));
        // Another layer may be waiting for a trigger that has just been used to be off.
        let is_any_used = self.inputs.triggers != pulled;
        self.next_check = if is_any_used { Time::TICK } else { self.time_to_next_check() };
    }

    /// The time until a clock reaches something that a transition may wait for.
    pub(crate) fn time_to_next_check(&self) -> Time {
        let layers = self.cursors.iter().map(|cursor| {
            let exits = self.machine.exits(cursor.state).map(|(_, exit)| exit);
            let edges = self.windows(cursor).flat_map(|(_, open)| [open.start, open.end]);
            cursor.time_to_next_check(exits, edges)
        });
        let expiries = self.inputs.pulled().map(|(_, left)| left.max(Time::TICK));
        layers.chain(expiries).fold(FOREVER, Time::min)
    }

    /// Returns the triggers that the layer has left unused.
    fn settle_layer(&mut self, layer: LayerId, offset: Time) -> u64 {
        let mut chain_start = self.taken.len();
        let mut triggers = self.inputs.triggers;
        let pass = self.pass_of(self.state(layer));
        self.cursors[layer.index()].stretch(pass);
        if let Some(forced) = self.cursors[layer.index()].forced {
            let to = self.machine.state_at(layer, forced.index());
            let from = self.state(layer);
            self.take(Taken { from, to, transition: None, blend: forced.blend, offset }, false);
        }
        while let Some((index, transition, term)) = self.first_open(layer, triggers) {
            let Transition { blend, locks, .. } = *transition;
            let from = self.state(layer);
            let to = self.machine.state_at(layer, transition.to.index());
            if term.triggers.value != 0 {
                // Using up a trigger is progress, so what went before is no part of a circle.
                chain_start = self.taken.len();
            }
            if self.taken[chain_start..].iter().any(|taken| taken.to == to) {
                self.events.push(StateEvent::Cycle(from));
                break;
            }
            triggers &= !term.triggers.value;
            self.take(Taken { from, to, transition: Some(index as u32), blend, offset }, locks);
        }
        triggers
    }

    fn take(&mut self, taken: Taken, locks: bool) {
        let locked = if locks { Cursor::wait_for(taken.blend) } else { Time::ZERO };
        self.cursors[taken.to.layer.index()] = self.entering(taken.to, locked);
        self.events.extend([StateEvent::Exit(taken.from), StateEvent::Enter(taken.to)]);
        self.taken.push(taken);
    }

    pub(super) fn entering(&self, state: StateId, locked: Time) -> Cursor {
        let repeat = self.machine.definition()[state].repeat;
        Cursor::entering(state, repeat, self.pass_of(state), locked)
    }

    fn timing(&self, state: StateId) -> Option<&StateTiming> {
        Some(&self.timings.as_ref()?[state.layer.index()][state.index()])
    }

    fn pass_of(&self, state: StateId) -> Time {
        let pass = |timing: &StateTiming| {
            timing.pass(&self.machine.definition()[state], &self.inputs.floats)
        };
        self.timing(state).map_or(Time::ZERO, pass)
    }

    fn windows(&self, cursor: &Cursor) -> impl Iterator<Item = (u64, Range<Time>)> {
        let cursor = *cursor;
        self.timing(cursor.state).into_iter().flat_map(move |timing| timing.windows(cursor))
    }

    /// A bit for each marker range that the cursor is in.
    pub(super) fn open_ranges(&self, cursor: &Cursor) -> u64 {
        let open = self.windows(cursor).filter(|(_, open)| open.contains(&cursor.progress));
        open.fold(0, |bits, (bit, _)| bits | bit)
    }

    /// The first transition that can fire, with its index and the alternative that holds.
    pub(super) fn first_open(
        &self,
        layer: LayerId,
        triggers: u64,
    ) -> Option<(usize, &Transition, &Term)> {
        let cursor = &self.cursors[layer.index()];
        let mut exits = self.machine.exits(cursor.state).filter(|_| cursor.locked == Time::ZERO);
        exits.find_map(|(index, exit)| {
            let term =
                exit.condition.terms().iter().find(|term| self.holds(term, cursor, triggers))?;
            (self.has_played(exit, cursor) && cursor.time_in_state >= Cursor::wait_of(exit))
                .then_some((index, exit, term))
        })
    }

    pub(super) fn holds(&self, term: &Term, cursor: &Cursor, triggers: u64) -> bool {
        term.flags.holds(self.inputs.flags)
            && term.triggers.holds(triggers)
            && term.end.is_none_or(|end| end == self.is_at_end(cursor))
            && term.ranges.iter().all(|range| range.holds(self.inputs.floats[range.float.index()]))
            && (term.marker_ranges.mask == 0 || term.marker_ranges.holds(self.open_ranges(cursor)))
    }

    /// Whether a transition's exit time has come.
    pub(super) fn has_played(&self, transition: &Transition, cursor: &Cursor) -> bool {
        cursor.progress >= cursor.exit_of(transition) || self.is_at_end(cursor)
    }

    pub(super) fn is_at_end(&self, cursor: &Cursor) -> bool {
        if self.timings.is_some() { cursor.is_at_end() } else { self.end }
    }
}
