//! Adds the states of a layer and of the machines in it, as one flat list.

use std::collections::HashSet;
use std::ops::Range;

use sinew::limits;
use sinew::machine::LayerId;

use super::inputs::Inputs;
use super::{all, state};
use crate::diagnostic::{Diagnostics, Result};
use crate::draft::{ANY, ENTRY, EXIT, MachineDraft, StateDraft};
use crate::origin::StateOrigin;
use crate::value::Value;

/// A state as it was written.
pub(super) struct Branch<'a> {
    pub draft: &'a StateDraft,
    /// Its index in the layer, or those of all the states in its machine.
    pub states: Range<usize>,
    /// Its machine's, with the start state first.
    pub children: Vec<Self>,
    pub is_final: bool,
}

pub(super) fn add_states<'a>(
    draft: &'a MachineDraft,
    layer: LayerId,
    inputs: &mut Inputs,
    origins: &mut Vec<StateOrigin>,
) -> Result<Vec<Branch<'a>>, Diagnostics> {
    Builder { layer, inputs, origins, nesting: Vec::new(), names: HashSet::new() }.machine(draft)
}

struct Builder<'b> {
    layer: LayerId,
    inputs: &'b mut Inputs,
    origins: &'b mut Vec<StateOrigin>,
    /// The machines around the next state.
    nesting: Vec<String>,
    /// The whole names so far.
    names: HashSet<String>,
}

impl Builder<'_> {
    fn machine<'a>(&mut self, draft: &'a MachineDraft) -> Result<Vec<Branch<'a>>, Diagnostics> {
        let mut states: Vec<_> = draft.states.iter().collect();
        if states.is_empty() {
            let kind = if self.nesting.is_empty() { "layer" } else { "machine" };
            let fault = format!("{kind} {:?} has no states", draft.name.text);
            return Err(draft.name.place.error(fault).into());
        }
        limits::check("states", self.origins.len() + states.len(), limits::STATES)
            .map_err(|cause| draft.name.place.error(cause))?;
        if let Some(start) = draft.start.as_ref().filter(|_| !self.nesting.is_empty()) {
            let index = start.find("state", draft.states.iter().map(|state| &*state.name.text))?;
            states[..=index].rotate_right(1);
        }
        all(states.into_iter().map(|state| self.branch(state, draft.infers_inputs)))
    }

    fn branch<'a>(
        &mut self,
        draft: &'a StateDraft,
        infers: bool,
    ) -> Result<Branch<'a>, Diagnostics> {
        let name = self.whole_name(draft)?;
        let is_final = draft.settings.read("final", Value::switch)?.unwrap_or(false);
        let first = self.origins.len();
        let mut children = Vec::new();
        if let Some(machine) = &draft.machine {
            if let Some((key, _)) = draft.settings.0.iter().find(|(key, _)| key.text != "final") {
                let fault = format!(
                    "a state that holds a machine has no {}; give it to the states in it",
                    key.text
                );
                return Err(key.place.error(fault).into());
            }
            self.nesting.push(draft.name.text.clone());
            let result = self.machine(machine);
            self.nesting.pop();
            children = result?;
        } else {
            self.inputs.infers = infers;
            let (mut state, clips) = state::read(draft, self.inputs)?;
            state.name = name;
            state.nesting.clone_from(&self.nesting);
            self.inputs.definition.state(self.layer, state);
            self.origins.push(StateOrigin { place: draft.name.place.clone(), clips, is_final });
        }
        Ok(Branch { draft, states: first..self.origins.len(), children, is_final })
    }

    fn whole_name(&mut self, draft: &StateDraft) -> Result<String> {
        let name = draft.name.text.as_str();
        let is_reserved = !self.nesting.is_empty() && [ENTRY, EXIT].contains(&name);
        if name.is_empty() || name == ANY || is_reserved {
            return Err(draft.name.place.error(format!("a state cannot be named {name:?}")));
        }
        let whole = [&self.nesting[..], &[name.into()]].concat().join("/");
        match self.names.insert(whole.clone()) {
            true => Ok(whole),
            false => Err(draft.name.place.error(format!("two states are named {whole:?}"))),
        }
    }
}
