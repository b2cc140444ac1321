//! A controller as plain data, open to editing.

use std::ops::{Index, IndexMut};

use super::{FlagId, Float, FloatId, Plays, RangeId, State, Tag, Transition, Trigger, TriggerId};

/// A layer of a controller or of a [`Player`](crate::Player).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerId(pub(crate) u8);

impl LayerId {
    /// The bottom layer.
    pub const BASE: Self = Self(0);

    /// The layer's place, from the bottom.
    #[must_use]
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A state of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId {
    pub(crate) layer: LayerId,
    pub(crate) index: u16,
    pub(crate) tag: Tag,
}

impl StateId {
    pub(super) fn new(layer: LayerId, index: usize, name: &str) -> Self {
        Self { layer, index: index as u16, tag: Tag::of(name) }
    }

    /// The layer that it is in.
    #[must_use]
    pub fn layer(self) -> LayerId {
        self.layer
    }

    /// Its place in that layer.
    #[must_use]
    #[inline]
    pub fn index(self) -> usize {
        self.index.into()
    }
}

/// How a layer goes over those below, as for a [player's layer](crate::player::Layer).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Mode {
    /// It replaces each joint's transform.
    #[default]
    Override,
    /// It adds how its pose differs from a clip's at a time in seconds, or else from the rest pose.
    Additive(Option<(String, f32)>),
    /// It replaces rotations in model space.
    ModelSpace,
}

/// A joint and all below it, in a layer's mask. A later part wins over an earlier one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaskPart {
    /// The joint's name, or else that of a [stored mask](crate::Asset::mask).
    pub joint: String,
    /// From 0 to 1.
    pub weight: f32,
    /// The generations over which the weight [eases in](crate::pose::Mask::with_feathered).
    pub feather: u16,
}

/// One state machine, and how what it plays goes over the layers below.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Layer {
    /// Unique in the definition.
    pub name: String,
    /// The weight to start with, from 0 to 1, which is the default.
    pub weight: f32,
    /// How it goes over what is below.
    pub mode: Mode,
    /// The joints that it moves. Without any parts, all.
    pub mask: Vec<MaskPart>,
    /// The index of the state to start in. The first, by default.
    pub start: usize,
    /// The states.
    pub states: Vec<State>,
    /// The transitions, as defined.
    pub transitions: Vec<Transition>,
}

impl Layer {
    /// A layer with no states, which overrides every joint.
    pub fn new(name: impl Into<String>) -> Self {
        let (mask, states, transitions) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            name: name.into(),
            weight: 1.0,
            mode: Mode::Override,
            mask,
            start: 0,
            states,
            transitions,
        }
    }

    /// Adds a [part](MaskPart) to the mask.
    pub fn mask(mut self, joint: impl Into<String>, weight: f32, feather: u16) -> Self {
        self.mask.push(MaskPart { joint: joint.into(), weight, feather });
        self
    }

    /// Sets the weight to start with.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Sets how the layer goes over what is below.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }
}

/// Inputs and layers. [`Machine::new`](super::Machine::new) checks them. An id indexes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// The controller's name.
    pub name: String,
    /// The flags' names. Each starts off.
    pub flags: Vec<String>,
    /// The triggers.
    pub triggers: Vec<Trigger>,
    /// The floats.
    pub floats: Vec<Float>,
    /// The names of the marker ranges that conditions test.
    pub marker_ranges: Vec<String>,
    /// The layers, from the bottom.
    pub layers: Vec<Layer>,
}

impl Definition {
    /// A definition with nothing in it.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            flags: Vec::new(),
            triggers: Vec::new(),
            floats: Vec::new(),
            marker_ranges: Vec::new(),
            layers: Vec::new(),
        }
    }

    /// Adds a flag, or finds the one of this name.
    pub fn flag(&mut self, name: &str) -> FlagId {
        FlagId::new(find_or_add(&mut self.flags, |flag| flag == name, || name.into()), name)
    }

    /// Adds a trigger that expires after `lifetime` seconds, or finds the one of this name.
    pub fn trigger(&mut self, name: &str, lifetime: f32) -> TriggerId {
        let make = || Trigger { name: name.into(), lifetime };
        TriggerId::new(find_or_add(&mut self.triggers, |trigger| trigger.name == name, make), name)
    }

    /// Adds a float that starts at `initial`, or finds the one of this name.
    pub fn float(&mut self, name: &str, initial: f32) -> FloatId {
        let make = || Float { name: name.into(), initial };
        FloatId::new(find_or_add(&mut self.floats, |float| float.name == name, make), name)
    }

    /// Lets conditions test the clips' [marker ranges](crate::clip::MarkerRange) of this name.
    pub fn range(&mut self, name: &str) -> RangeId {
        let ranges = &mut self.marker_ranges;
        RangeId::new(find_or_add(ranges, |range| range == name, || name.into()), name)
    }

    /// Adds a layer on top.
    pub fn layer(&mut self, layer: Layer) -> LayerId {
        self.layers.push(layer);
        LayerId((self.layers.len() - 1) as u8)
    }

    /// Adds a state. A layer starts in its first, unless its [`start`](Layer::start) says otherwise.
    ///
    /// # Panics
    /// The layer is another definition's.
    pub fn state(&mut self, layer: LayerId, state: State) -> StateId {
        let id = StateId::new(layer, self[layer].states.len(), &state.name);
        self[layer].states.push(state);
        id
    }

    /// Adds a transition to its target's layer.
    ///
    /// # Panics
    /// That layer is another definition's.
    pub fn transition(&mut self, transition: Transition) {
        self[transition.to.layer].transitions.push(transition);
    }

    /// Every layer, from the bottom.
    pub fn layer_ids(&self) -> impl ExactSizeIterator<Item = LayerId> + Clone + use<> {
        (0..self.layers.len()).map(|index| LayerId(index as u8))
    }

    /// Every state of a layer.
    pub fn state_ids(
        &self,
        layer: LayerId,
    ) -> impl ExactSizeIterator<Item = StateId> + Clone + use<> {
        let states = self[layer].states.iter().enumerate();
        let ids: Vec<_> =
            states.map(|(index, state)| StateId::new(layer, index, &state.name)).collect();
        ids.into_iter()
    }

    /// Replaces each clip's name for which `new_name` gives another, so that one controller can drive
    /// characters whose clips are named differently.
    pub fn rename_clips(&mut self, mut new_name: impl FnMut(&str) -> Option<String>) {
        let mut rename =
            |name: &mut String| *name = new_name(name).unwrap_or_else(|| std::mem::take(name));
        for layer in &mut self.layers {
            if let Mode::Additive(Some((clip, _))) = &mut layer.mode {
                rename(clip);
            }
            for state in &mut layer.states {
                match &mut state.plays {
                    Plays::Nothing | Plays::Matching(_) => {}
                    Plays::Clip(clip) => rename(clip),
                    Plays::Space(space) => {
                        space.points.iter_mut().for_each(|point| rename(&mut point.clip))
                    }
                }
            }
        }
    }

    /// The same for the joints in masks.
    pub fn rename_joints(&mut self, mut new_name: impl FnMut(&str) -> Option<String>) {
        for part in self.layers.iter_mut().flat_map(|layer| &mut layer.mask) {
            part.joint = new_name(&part.joint).unwrap_or_else(|| std::mem::take(&mut part.joint));
        }
    }
}

fn find_or_add<T>(
    items: &mut Vec<T>,
    is_it: impl Fn(&T) -> bool,
    make: impl FnOnce() -> T,
) -> usize {
    items.iter().position(is_it).unwrap_or_else(|| {
        items.push(make());
        items.len() - 1
    })
}

impl Index<LayerId> for Definition {
    type Output = Layer;
    #[inline]
    fn index(&self, layer: LayerId) -> &Layer {
        &self.layers[layer.index()]
    }
}

impl IndexMut<LayerId> for Definition {
    fn index_mut(&mut self, layer: LayerId) -> &mut Layer {
        &mut self.layers[layer.index()]
    }
}

impl Index<StateId> for Definition {
    type Output = State;
    #[inline]
    fn index(&self, state: StateId) -> &State {
        &self[state.layer].states[state.index()]
    }
}
