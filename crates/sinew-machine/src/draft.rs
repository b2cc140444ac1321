//! A controller as a file gives it, before its names and settings are understood.

use crate::expression::Expression;
use crate::text::{Place, Text};
use crate::value::Table;

pub(crate) const INPUT_KEYS: &[&str] = &["flags", "triggers", "floats"];
pub(crate) const LAYER_KEYS: &[&str] =
    &["weight", "mask", "feather", "mode", "reference", "reference-time", "blend", "ease"];
pub(crate) const STATE_KEYS: &[&str] =
    &["clip", "repeat", "speed", "final", "by", "clips", "sync", "match-speed"];
pub(crate) const TRANSITION_KEYS: &[&str] = &["blend", "ease", "priority", "exit", "after", "lock"];

/// The name that stands for any state.
pub(crate) const ANY: &str = "*";

pub(crate) struct Draft {
    pub name: Text,
    /// A TOML file's top level, with its inputs and its tables of names.
    pub settings: Table,
    pub layers: Vec<LayerDraft>,
}

pub(crate) struct LayerDraft {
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

pub(crate) struct StateDraft {
    pub name: Text,
    pub settings: Table,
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
