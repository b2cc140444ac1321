//! Why a transition did not fire.

use std::fmt;

use super::{Bits, Cursor, StateId, Stepper, Term, Transition};
use crate::Time;

/// Why a layer has not gone to a state, from [`Stepper::why_not`]. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// No transition leads there from the state of this name, which the layer is in.
    NoTransition(String),
    /// The condition does not hold. This is what its nearest alternative lacks, as an expression;
    /// empty if it can never hold.
    Condition(String),
    /// The exit time, this share of the clip, has not come.
    ExitTime(f32),
    /// The state must last this many seconds more.
    TooEarly(f32),
    /// A cross-fade that locks has this many seconds left.
    Locked(f32),
    /// A transition to the state of this name holds too, and goes first.
    Outranked(String),
    /// It holds, but taking it would have gone round in a circle at one instant.
    Cycle,
    /// Nothing: it will fire at the start of the next update.
    Pending,
    /// The state is another machine's.
    OtherMachine,
}

impl Stepper {
    /// For each transition from the layer's present state to `to`, what keeps it from firing now. It
    /// is for debugging, and allocates.
    #[must_use]
    pub fn why_not(&self, to: StateId) -> Vec<Reason> {
        if !self.machine.has_state(to) {
            return vec![Reason::OtherMachine];
        }
        let cursor = &self.cursors[to.layer.index()];
        let ways = self.machine.exits(cursor.state).filter(|(_, exit)| exit.to == to);
        let reasons: Vec<_> =
            ways.map(|(index, exit)| self.obstacle(index, exit, cursor)).collect();
        if reasons.is_empty() {
            vec![Reason::NoTransition(self.machine.definition()[cursor.state].name.clone())]
        } else {
            reasons
        }
    }

    fn obstacle(&self, index: usize, exit: &Transition, cursor: &Cursor) -> Reason {
        let definition = self.machine.definition();
        let triggers = self.inputs.triggers;
        let terms = exit.condition.terms();
        let wait = Cursor::wait_of(exit) - cursor.time_in_state;
        if !terms.iter().any(|term| self.holds(term, cursor, triggers)) {
            let lacks = terms.iter().map(|term| self.unmet(term, cursor).describe(definition));
            return Reason::Condition(
                lacks.min_by_key(|text| text.matches(" & ").count()).unwrap_or_default(),
            );
        }
        match self.first_open(cursor.state.layer, triggers) {
            _ if !self.has_played(exit, cursor) => Reason::ExitTime(exit.exit),
            _ if wait > Time::ZERO => Reason::TooEarly(wait.seconds() as f32),
            None => Reason::Locked(cursor.locked.seconds() as f32),
            Some((first, other, _)) if first != index => {
                Reason::Outranked(definition[other.to].name.clone())
            }
            Some(_) if self.next_check == Time::ZERO => Reason::Pending,
            Some(_) => Reason::Cycle,
        }
    }

    /// The tests of a term that fail.
    fn unmet(&self, term: &Term, cursor: &Cursor) -> Term {
        let wrong = |bits: Bits, word: u64| {
            let mask = (word ^ bits.value) & bits.mask;
            Bits { mask, value: bits.value & mask }
        };
        Term {
            flags: wrong(term.flags, self.inputs.flags),
            triggers: wrong(term.triggers, self.inputs.triggers),
            marker_ranges: wrong(term.marker_ranges, self.open_ranges(cursor)),
            end: term.end.filter(|&end| end != self.is_at_end(cursor)),
            ranges: term
                .ranges
                .iter()
                .copied()
                .filter(|range| !range.holds(self.inputs.floats[range.float.index()]))
                .collect(),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoTransition(state) => write!(f, "no transition leads there from {state:?}"),
            Self::Condition(lacks) if lacks.is_empty() => write!(f, "its condition can never hold"),
            Self::Condition(lacks) => write!(f, "it needs {lacks}"),
            Self::ExitTime(share) => write!(f, "it waits until {share} of the clip has played"),
            Self::TooEarly(seconds) => write!(f, "it waits {seconds} s more"),
            Self::Locked(seconds) => write!(f, "a cross-fade locks the layer for {seconds} s more"),
            Self::Outranked(state) => write!(f, "the transition to {state:?} goes first"),
            Self::Cycle => write!(f, "it would go round in a circle at one instant"),
            Self::Pending => write!(f, "it will fire in the next update"),
            Self::OtherMachine => write!(f, "the state is another machine's"),
        }
    }
}
