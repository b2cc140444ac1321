//! Where one layer's logic is: its state, and the clocks that transitions wait for.

use super::{Plays, Repeat, State, StateId, Transition};
use crate::Time;

/// A pass or a wait shorter than this would let states change without bound in one update. A shorter
/// pass counts as none, and a shorter wait as this.
const SHORTEST: Time = Time::from_ticks(Time::SECOND.ticks() / 1000);
/// The pass of a state that stands still.
pub(super) const FOREVER: Time = Time::from_ticks(1 << 62);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cursor {
    pub state: StateId,
    pub time_in_state: Time,
    /// How long one pass through the state's clip takes, at its speed. Zero if it plays nothing.
    pub pass: Time,
    /// From zero to `pass`.
    pub progress: Time,
    pub repeats: bool,
    /// Whether a repeating state has completed a pass at this very instant.
    pub lapped: bool,
    /// How long transitions stay barred by one that locks.
    pub locked: Time,
    /// A state to go to next whatever the conditions, with the blend time.
    pub forced: Option<(StateId, f32)>,
}

impl Cursor {
    pub fn entering(id: StateId, state: &State, pass: Time, locked: Time) -> Self {
        let (time_in_state, progress, repeats) =
            (Time::ZERO, Time::ZERO, state.repeat != Repeat::Once);
        Self {
            state: id,
            time_in_state,
            pass,
            progress,
            repeats,
            lapped: false,
            locked,
            forced: None,
        }
    }

    /// The time of one pass, from the lengths of the state's clips.
    pub fn pass_of(state: &State, lengths: &[Time], floats: &[f32]) -> Time {
        // A single pose has no pace of its own, so it goes at the first clip's.
        let ticks =
            lengths.iter().map(|&own| if own < SHORTEST { lengths[0] } else { own }.ticks() as f64);
        let length: f64 = match &state.plays {
            Plays::Space(space) => space.cycle(ticks, floats),
            _ => ticks.sum(),
        };
        let pass =
            Time::from_ticks((length / f64::from(state.speed.abs())).ceil() as i64).min(FOREVER);
        if pass < SHORTEST { Time::ZERO } else { pass }
    }

    /// Changes the time of a pass, keeping the share that has been played.
    pub fn stretch(&mut self, pass: Time) {
        if pass != self.pass {
            let scaled =
                self.progress.ticks() as f64 / self.pass.ticks() as f64 * pass.ticks() as f64;
            let unfinished = Time::from_ticks(scaled as i64).min(pass - Time::TICK).max(Time::ZERO);
            self.progress =
                if self.progress == self.pass && !self.repeats { pass } else { unfinished };
            self.pass = pass;
        }
    }

    /// `END`.
    pub fn is_at_end(&self) -> bool {
        self.lapped || self.progress == self.pass
    }

    /// The progress that a transition's exit time waits for.
    pub fn exit_of(&self, transition: &Transition) -> Time {
        at_least_shortest(
            Time::from_ticks((self.pass.ticks() as f64 * f64::from(transition.exit)) as i64),
            transition.exit,
        )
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
    pub fn calm<'a>(&self, exits: impl Iterator<Item = &'a Transition>) -> Time {
        let own = [
            self.pass - self.progress,
            self.locked,
            if self.lapped { Time::TICK } else { Time::ZERO },
        ];
        let waits = exits.flat_map(|exit| {
            [
                self.exit_of(exit).min(self.pass) - self.progress,
                Self::wait_of(exit) - self.time_in_state,
            ]
        });
        own.into_iter().chain(waits).filter(|&time| time > Time::ZERO).fold(FOREVER, Time::min)
    }

    /// Lets `step` pass, which is at least a tick and within the calm.
    #[inline]
    pub fn advance(&mut self, step: Time) {
        self.time_in_state += step;
        self.locked = (self.locked - step).max(Time::ZERO);
        self.progress = (self.progress + step).min(self.pass);
        self.lapped = self.repeats && self.progress == self.pass && self.pass > Time::ZERO;
        if self.lapped {
            self.progress = Time::ZERO;
        }
    }
}

fn at_least_shortest(time: Time, setting: f32) -> Time {
    if setting > 0.0 { time.max(SHORTEST) } else { Time::ZERO }
}
