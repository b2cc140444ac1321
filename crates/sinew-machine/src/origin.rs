//! Where each part of a machine was written. The lists are in the definition's order.

use std::path::Path;

use sinew::machine::Layer;

use crate::text::{File, Place};

#[derive(Clone, Debug)]
pub(crate) struct LayerOrigin {
    pub place: Place,
    /// An additive layer's reference clip.
    pub reference: Place,
    pub joints: Vec<Place>,
    pub states: Vec<StateOrigin>,
    pub transitions: Vec<TransitionOrigin>,
    /// Whether the places are in a real text, so that their line numbers mean something.
    pub has_lines: bool,
}

impl LayerOrigin {
    pub fn new(place: &Place) -> Self {
        Self {
            place: place.clone(),
            reference: place.clone(),
            joints: Vec::new(),
            states: Vec::new(),
            transitions: Vec::new(),
            has_lines: true,
        }
    }

    /// For a layer that has no text: each place's file holds only the words that name its part.
    pub fn stored(layer: &Layer, path: &Path) -> Self {
        let place =
            |part: &str| File::new(path, &format!("layer {:?}{part}", layer.name)).place(0..0);
        let name = |state: usize| &layer.states[state].name;
        let states = layer.states.iter().map(|state| {
            let place = place(&format!(", state {:?}", state.name));
            // Which states were marked final is not stored.
            StateOrigin {
                clips: vec![place.clone(); state.plays.clips().count()],
                place,
                is_final: true,
            }
        });
        let transitions = layer.transitions.iter().enumerate().map(|(index, transition)| {
            let from = transition.from.map_or("*", |from| name(from.index()));
            let ends = transition.from.into_iter().chain([transition.to]);
            // How nested machines were written is not stored, so theirs are compared with no others.
            let is_nested =
                ends.into_iter().any(|end| !layer.states[end.index()].nesting.is_empty());
            TransitionOrigin {
                place: place(&format!(", from {from:?} to {:?}", name(transition.to.index()))),
                written: index,
                machine: if is_nested { index + 1 } else { 0 },
            }
        });
        Self {
            joints: vec![place(", mask"); layer.mask.len()],
            states: states.collect(),
            transitions: transitions.collect(),
            has_lines: false,
            ..Self::new(&place(""))
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct StateOrigin {
    pub place: Place,
    pub clips: Vec<Place>,
    /// Whether its author means it to have no way out.
    pub is_final: bool,
}

/// Flattening makes several transitions of one that leaves or enters a nested machine.
#[derive(Clone, Debug)]
pub(crate) struct TransitionOrigin {
    pub place: Place,
    /// The same for all that were written as one.
    pub written: usize,
    /// The same for all that were written in one machine.
    pub machine: usize,
}
