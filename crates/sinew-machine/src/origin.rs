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
    pub transitions: Vec<Place>,
    /// Whether the places are in a real text, so that their line numbers mean something.
    pub has_lines: bool,
}

impl LayerOrigin {
    pub fn new(place: &Place) -> Self {
        let (joints, states, transitions) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            place: place.clone(),
            reference: place.clone(),
            joints,
            states,
            transitions,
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
        let transitions = layer.transitions.iter().map(|transition| {
            let from = transition.from.map_or("*", |from| name(from.index()));
            place(&format!(", from {from:?} to {:?}", name(transition.to.index())))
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
