//! A controller's definition: inputs, and layers that each have a state machine.
//!
//! It knows clips and joints only by name. A [`Controller`](crate::Controller) plays it on an asset,
//! and a [`Stepper`] runs its logic alone. `sinew-machine` reads one from QFSM or TOML.
//!
//! ```
//! use sinew::machine::{Condition, Definition, Layer, Machine, State, Transition};
//!
//! let mut hero = Definition::new("Hero");
//! let (walk, attack) = (hero.flag("WALK"), hero.trigger("ATTACK", 0.2));
//!
//! let side = hero.layer(Layer::new("Side"));
//! let idle = hero.state(side, State::clip("IDLE", "Idle"));
//! let walking = hero.state(side, State::clip("WALK", "Walk"));
//! hero.transition(Transition::new(idle, walking).when(walk).blend(0.25));
//! hero.transition(Transition::new(walking, idle).when(!walk).blend(0.25));
//!
//! let arms = hero.layer(Layer::new("Attack").mask("Spine", 1.0, 0));
//! let ready = hero.state(arms, State::nothing("READY"));
//! let swing = hero.state(arms, State::clip("SWING", "Attack").once());
//! hero.transition(Transition::new(ready, swing).when(attack).blend(0.1));
//! hero.transition(Transition::new(swing, ready).when(Condition::end()).blend(0.25));
//!
//! let hero = Machine::new(hero)?;
//! # Ok::<(), sinew::Error>(())
//! ```

mod condition;
mod cursor;
mod definition;
mod explain;
mod input;
mod polar;
mod rules;
mod state;
mod stepper;
mod tag;
mod timing;
mod transition;
mod validate;

use std::sync::Arc;

pub use condition::{Bits, Condition, Range, Term};
pub(crate) use cursor::{Cursor, Forced};
pub use definition::{Definition, Layer, LayerId, MaskPart, Mode, StateId};
pub use explain::Reason;
pub(crate) use input::Inputs;
pub use input::{FlagId, Float, FloatId, RangeId, Trigger, TriggerId};
pub use state::{BlendPoint, BlendSpace, Placing, Plays, Repeat, State, Window};
pub use stepper::{StateEvent, Stepper, Taken};
use tag::Tag;
use timing::StateTiming;
pub use transition::Transition;

use crate::{Result, names, sort};

/// A [`Definition`] that has been checked and put in order. Immutable and shared: cloning is cheap.
#[derive(Clone, Debug)]
pub struct Machine(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    definition: Definition,
    /// For each layer and state, its ways out.
    exits: Vec<Vec<Vec<u32>>>,
    tags: Tags,
}

/// What the ids that fit a machine carry, in the order of its definition.
#[derive(Debug)]
struct Tags {
    flags: Vec<Tag>,
    triggers: Vec<Tag>,
    floats: Vec<Tag>,
    states: Vec<Vec<Tag>>,
}

impl Tags {
    fn of(definition: &Definition) -> Self {
        let states =
            |layer: &Layer| layer.states.iter().map(|state| Tag::of(&state.name)).collect();
        Self {
            flags: definition.flags.iter().map(|name| Tag::of(name)).collect(),
            triggers: definition.triggers.iter().map(|trigger| Tag::of(&trigger.name)).collect(),
            floats: definition.floats.iter().map(|float| Tag::of(&float.name)).collect(),
            states: definition.layers.iter().map(states).collect(),
        }
    }
}

impl Machine {
    /// Checks a definition.
    ///
    /// # Errors
    /// A name is used twice, a number is out of range, an id is of another definition, a layer has no
    /// state, or a [limit](crate::limits) is exceeded.
    pub fn new(definition: Definition) -> Result<Self> {
        validate::definition(&definition)?;
        let exits = definition.layers.iter().map(exits).collect();
        let tags = Tags::of(&definition);
        Ok(Self(Arc::new(Shared { definition, exits, tags })))
    }

    /// The name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.definition().name
    }

    /// All that was defined. Clone it to make a changed machine.
    #[must_use]
    #[inline]
    pub fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// The flag of this name.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest. So for the other look-ups.
    pub fn flag(&self, name: &str) -> Result<FlagId> {
        let names = self.definition().flags.iter().map(String::as_str);
        names::find("flag", name, names)
            .map(|index| FlagId { index: index as u16, tag: self.0.tags.flags[index] })
    }

    /// The trigger of this name.
    pub fn trigger(&self, name: &str) -> Result<TriggerId> {
        let names = self.definition().triggers.iter().map(|trigger| trigger.name.as_str());
        names::find("trigger", name, names)
            .map(|index| TriggerId { index: index as u16, tag: self.0.tags.triggers[index] })
    }

    /// The float of this name.
    pub fn float(&self, name: &str) -> Result<FloatId> {
        let names = self.definition().floats.iter().map(|float| float.name.as_str());
        names::find("float", name, names)
            .map(|index| FloatId { index: index as u16, tag: self.0.tags.floats[index] })
    }

    /// The layer of this name.
    pub fn layer(&self, name: &str) -> Result<LayerId> {
        let names = self.definition().layers.iter().map(|layer| layer.name.as_str());
        names::find("layer", name, names).map(|index| LayerId(index as u8))
    }

    /// The state of this name, in the layer of that. One in a nested machine is named `Machine/State`.
    pub fn state(&self, layer: &str, name: &str) -> Result<StateId> {
        self.state_in(self.layer(layer)?, name)
    }

    pub(crate) fn state_in(&self, layer: LayerId, name: &str) -> Result<StateId> {
        let names = self.definition()[layer].states.iter().map(|state| state.name.as_str());
        names::find("state", name, names).map(|index| self.state_at(layer, index))
    }

    fn state_at(&self, layer: LayerId, index: usize) -> StateId {
        StateId { layer, index: index as u16, tag: self.0.tags.states[layer.index()][index] }
    }

    #[inline]
    fn has_flag(&self, flag: FlagId) -> bool {
        flag.tag.fits(&self.0.tags.flags, flag.index())
    }

    fn has_trigger(&self, trigger: TriggerId) -> bool {
        trigger.tag.fits(&self.0.tags.triggers, trigger.index())
    }

    #[inline]
    fn has_float(&self, float: FloatId) -> bool {
        float.tag.fits(&self.0.tags.floats, float.index())
    }

    pub(crate) fn has_state(&self, state: StateId) -> bool {
        let layer = self.0.tags.states.get(state.layer.index());
        layer.is_some_and(|tags| state.tag.fits(tags, state.index()))
    }

    /// The transitions that can leave a state, in the order in which they are tried, each with its
    /// index in the layer: higher priorities first, then as defined. Those from any state are among
    /// them, unless they lead to this one. A state that the machine lacks has none.
    pub fn exits(
        &self,
        state: StateId,
    ) -> impl ExactSizeIterator<Item = (usize, &Transition)> + Clone {
        let layer = state.layer.index();
        let exits = self.0.exits.get(layer).and_then(|states| states.get(state.index()));
        let all = self.definition().layers.get(layer).map_or(&[][..], |layer| &layer.transitions);
        let exits = exits.map_or(&[][..], Vec::as_slice);
        exits.iter().map(|&index| (index as usize, &all[index as usize]))
    }
}

fn exits(layer: &Layer) -> Vec<Vec<u32>> {
    let mut order: Vec<_> = (0..).zip(&layer.transitions).collect();
    sort::by_key(&mut order, |(_, transition)| std::cmp::Reverse(transition.priority));
    let mut exits = vec![Vec::new(); layer.states.len()];
    for (index, transition) in order {
        match transition.from {
            Some(from) => exits[from.index()].push(index),
            None => {
                let others = exits
                    .iter_mut()
                    .enumerate()
                    .filter(|(state, _)| *state != transition.to.index());
                others.for_each(|(_, exits)| exits.push(index));
            }
        }
    }
    exits
}
