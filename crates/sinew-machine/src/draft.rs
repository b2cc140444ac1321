//! A controller as a file gives it, before its names and settings are understood.

use crate::expression::Expression;
use crate::text::{Place, Text};
use crate::value::Table;

pub(crate) const INPUT_KEYS: &[&str] = &["flags", "triggers", "floats", "ranges"];
/// What only a whole layer has.
pub(crate) const LAYER_KEYS: &[&str] =
    &["weight", "mask", "feather", "mode", "reference", "reference-time"];
/// A machine has these for the transitions that give none.
pub(crate) const BLEND_KEYS: &[&str] = &["blend", "ease", "inertial"];
pub(crate) const STATE_KEYS: &[&str] = &[
    "clip",
    "repeat",
    "speed",
    "mirror",
    "ranges",
    "final",
    "by",
    "clips",
    "sync",
    "match-speed",
    "match",
];
pub(crate) const TRANSITION_KEYS: &[&str] = &["priority", "exit", "after", "lock"];

/// The name that stands for any state.
pub(crate) const ANY: &str = "*";
/// In a nested machine, where transitions from its parent come in, and where it is left.
pub(crate) const ENTRY: &str = "ENTRY";
pub(crate) const EXIT: &str = "EXIT";

pub(crate) struct Draft {
    pub name: Text,
    /// A TOML file's top level, with its inputs and its tables of names.
    pub settings: Table,
    pub layers: Vec<MachineDraft>,
}

/// A layer, or a machine that is nested in one.
pub(crate) struct MachineDraft {
    pub name: Text,
    /// With a diagram's inputs among them.
    pub settings: Table,
    /// The first state, if there is none.
    pub start: Option<Text>,
    pub states: Vec<StateDraft>,
    pub transitions: Vec<TransitionDraft>,
    /// Whether using a name is enough to make it an input.
    pub infers_inputs: bool,
}

impl MachineDraft {
    /// Visits it, and then all that are nested in it.
    pub fn try_for_each<E>(&self, visit: &mut impl FnMut(&Self) -> Result<(), E>) -> Result<(), E> {
        visit(self)?;
        let mut nested = self.states.iter().filter_map(|state| state.machine.as_ref());
        nested.try_for_each(|machine| machine.try_for_each(visit))
    }
}

pub(crate) struct StateDraft {
    pub name: Text,
    pub settings: Table,
    /// What it holds in place of a clip.
    pub machine: Option<MachineDraft>,
}

pub(crate) struct TransitionDraft {
    pub place: Place,
    pub from: Text,
    pub to: Text,
    pub when: Expression,
    pub text: Option<String>,
    pub settings: Table,
    pub is_fallback: bool,
}
