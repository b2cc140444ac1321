//! Where each part of a machine was written. The lists are in the definition's order.

use crate::text::Place;

#[derive(Clone, Debug)]
pub(crate) struct LayerOrigin {
    pub place: Place,
    /// An additive layer's reference clip.
    pub reference: Place,
    pub joints: Vec<Place>,
    pub states: Vec<StateOrigin>,
    pub transitions: Vec<Place>,
}

impl LayerOrigin {
    pub fn new(place: &Place) -> Self {
        let (joints, states, transitions) = (Vec::new(), Vec::new(), Vec::new());
        Self { place: place.clone(), reference: place.clone(), joints, states, transitions }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct StateOrigin {
    pub place: Place,
    pub clips: Vec<Place>,
    /// Whether its author means it to have no way out.
    pub is_final: bool,
}
