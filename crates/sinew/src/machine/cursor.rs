//! Where one layer's logic is: its state, and the clocks that transitions wait for.

use std::num::NonZeroU16;

use super::{Repeat, StateId, Transition};
use crate::Time;

/// A pass or a wait shorter than this would let states change without bound in one update. A shorter
/// pass counts as none, and a shorter wait as this.
pub(super) const SHORTEST: Time = Time::from_ticks(Time::SECOND.ticks() / 1000);
/// The pass of a state that stands still.
pub(super) const FOREVER: Time = Time::from_ticks(1 << 62);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cursor {
    pub state: StateId,
    pub time_in_state: Time,
    /// How long one pass through the clip takes, at the state's speed. Zero if it plays nothing.
    pub pass: Time,
    /// From zero to `pass`. It is the state's only clock: a player shows the clip there.
    pub progress: Time,
    /// Whether a ping-pong is on its way back.
    pub returning: bool,
    pub repeat: Repeat,
    /// Whether a repeating state has completed a pass at this very instant.
    pub lapped: bool,
    /// How long transitions stay barred by one that locks.
    pub locked: Time,
    pub forced: Option<Forced>,
}

/// A state to go to next whatever the conditions. It is packed to fill a cursor's padding.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed(2))]
pub(crate) struct Forced {
    /// The state's index, plus 1.
    number: NonZeroU16,
    pub blend: f32,
}

impl Forced {
    pub fn new(state: StateId, blend: f32) -> Self {
        Self { number: NonZeroU16::MIN.saturating_add(state.index), blend }
    }

    pub fn index(self) -> usize {
        usize::from(self.number.get() - 1)
    }
}

impl Cursor {
    pub fn entering(state: StateId, repeat: Repeat, pass: Time, locked: Time) -> Self {
        Self {
            state,
            time_in_state: Time::ZERO,
            pass,
            progress: Time::ZERO,
            returning: false,
            repeat,
            lapped: false,
            locked,
            forced: None,
        }
    }

    /// How much of a clip of this `length` has been played after a further `step`.
    #[inline]
    pub fn played(&self, length: Time, step: Time) -> Time {
        let progress = self.progress + step;
        if progress >= self.pass {
            length
        } else if length == self.pass {
            progress
        } else {
            length.share(progress.ticks(), self.pass.ticks())
        }
    }

    /// The shortest step after which so much of a clip of this `length` has been played.
    pub fn step_to(&self, length: Time, played: Time) -> Time {
        let exact = played.ticks() as u128 * self.pass.ticks() as u128;
        let progress = exact.div_ceil(length.ticks().max(1) as u128);
        (Time::from_ticks(progress as i64) - self.progress).max(Time::TICK)
    }

    /// Changes the time of a pass, keeping the share that has been played.
    pub fn stretch(&mut self, pass: Time) {
        if pass == self.pass {
            return;
        }
        let is_finished = self.progress == self.pass && self.repeat == Repeat::Once;
        let scaled = self.progress.ticks() as f64 / self.pass.ticks() as f64 * pass.ticks() as f64;
        let unfinished = Time::from_ticks(scaled as i64).min(pass - Time::TICK).max(Time::ZERO);
        self.progress = if is_finished { pass } else { unfinished };
        self.pass = pass;
    }

    /// `END`.
    pub fn is_at_end(&self) -> bool {
        self.lapped || self.progress == self.pass
    }

    /// The progress that a transition's exit time waits for.
    pub fn exit_of(&self, transition: &Transition) -> Time {
        let ticks = self.pass.ticks() as f64 * f64::from(transition.exit);
        at_least_shortest(Time::from_ticks(ticks as i64), transition.exit)
    }

    /// The time in state that a transition waits for.
    pub fn wait_of(transition: &Transition) -> Time {
        at_least_shortest(Self::wait_for(transition.after), transition.after)
    }

    pub fn wait_for(seconds: f32) -> Time {
        let time = Time::from_seconds(seconds).unwrap_or_default();
        if time > Time::ZERO { time.max(SHORTEST) } else { time }
    }

    /// The time until one of the clocks reaches something that these transitions may wait for.
    /// `edges` are where marker ranges begin and end, as progress.
    pub fn time_to_next_check<'a>(
        &self,
        exits: impl Iterator<Item = &'a Transition>,
        edges: impl Iterator<Item = Time>,
    ) -> Time {
        let after_lap = if self.lapped { Time::TICK } else { Time::ZERO };
        let waits = exits.flat_map(|exit| {
            let to_exit = self.exit_of(exit).min(self.pass) - self.progress;
            [to_exit, Self::wait_of(exit) - self.time_in_state]
        });
        let edges = edges.chain([self.pass]).map(|edge| edge - self.progress);
        let times = edges.chain(waits).chain([self.locked, after_lap]);
        times.filter(|&time| time > Time::ZERO).fold(FOREVER, Time::min)
    }

    /// Lets `step` pass, which is at least a tick and does not go past the next check.
    #[inline]
    pub fn advance(&mut self, step: Time) {
        self.time_in_state += step;
        self.locked = (self.locked - step).max(Time::ZERO);
        self.progress = (self.progress + step).min(self.pass);
        self.lapped =
            self.repeat != Repeat::Once && self.progress == self.pass && self.pass > Time::ZERO;
        if self.lapped {
            self.progress = Time::ZERO;
            self.returning ^= self.repeat == Repeat::PingPong;
        }
    }
}

fn at_least_shortest(time: Time, setting: f32) -> Time {
    if setting > 0.0 { time.max(SHORTEST) } else { Time::ZERO }
}
