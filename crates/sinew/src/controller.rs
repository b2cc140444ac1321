//! Deciding what to play: gameplay code sets inputs, and layered state machines do the rest.
//!
//! ```
//! # use sinew::{curve::*, glam::*, machine::*, *};
//! # let mut skeleton = Skeleton::builder();
//! # let hand = skeleton.add("Hand", None, Transform::IDENTITY);
//! # let skeleton = skeleton.build()?;
//! # let at = |name, x| Clip::builder(name, &skeleton).translation(hand, Channel::linear([(1.0, Vec3::X * x)])?).build();
//! # let mut definition = Definition::new("Hero");
//! # let (walk, side) = (definition.flag("WALK"), definition.layer(Layer::new("Side")));
//! # let states = ["Idle", "Walk"].map(|name| definition.state(side, State::clip(name, name)));
//! # definition.transition(Transition::new(states[0], states[1]).when(walk).blend(0.2));
//! # let hero = Asset::builder(&skeleton).clip(at("Idle", 0.0)?).clip(at("Walk", 1.0)?).machine(Machine::new(definition)?).build()?;
//! let machine = hero.machine("Hero")?;
//! let walk = machine.flag("WALK")?; // names become typed ids once
//! let mut controller = Controller::new(&hero, machine)?; // clone it for each character
//! let mut buffers = Buffers::new(&hero, Skinning::DualQuat);
//!
//! // every frame
//! controller.set_flag(walk, true);
//! controller.update(0.1)?;
//! let frame = controller.evaluate(&mut buffers);
//! assert_eq!(frame.joint(hand).translation().x, 0.5); // half way from Idle to Walk
//! # Ok::<(), Error>(())
//! ```

use std::ops::{Deref, DerefMut};

use bytemuck::TransparentWrapper;

use crate::logic::Logic;
use crate::machine::{
    FlagId, FloatId, LayerId, Machine, Reason, StateEvent, StateId, Stepper, TriggerId,
};
use crate::playback::Driver;
use crate::player::ToClip;
use crate::{Asset, Play, Player, Result, Time};

/// A [`Player`] that a [`Machine`] drives. It has all of a player's methods, and its machine's inputs
/// and states.
///
/// Clones share the machine and its clips, so make one and clone it for each character. Inputs take
/// effect at the start of the next update.
///
/// An id fits every machine that has the same name in the same place. Any other id sets nothing and
/// reads as off. If the call has no error to return, the next update returns it.
#[derive(Clone, Debug, TransparentWrapper)]
#[repr(transparent)]
pub struct Controller(Driven);

use driven::Driven;

mod driven {
    /// A player that has a logic. Only this module can name it, and so take a player for a controller.
    #[derive(Clone, Debug, bytemuck::TransparentWrapper)]
    #[repr(transparent)]
    pub struct Driven(pub(super) crate::Player);
}

impl Controller {
    /// Binds a machine to an asset's clips and joints, and shows each layer's start state.
    ///
    /// # Errors
    /// A clip, joint, sync marker or marker range is missing, or a clip's level cannot go with a layer's
    /// mask or mode. The message names the layer and the state.
    pub fn new(asset: &Asset, machine: &Machine) -> Result<Self> {
        let (logic, playback) = Logic::new(asset, machine)?;
        Ok(Self(Driven(Player::driven_by(logic, playback))))
    }

    /// The machine, in which to look up names.
    #[must_use]
    pub fn machine(&self) -> &Machine {
        self.stepper().machine()
    }

    /// The logic: the inputs' values, and the last update's transitions.
    #[must_use]
    #[inline]
    pub fn stepper(&self) -> &Stepper {
        &self.logic.as_ref().expect(NO_LOGIC).stepper
    }

    #[inline]
    fn stepper_mut(&mut self) -> &mut Stepper {
        &mut self.logic.as_mut().expect(NO_LOGIC).stepper
    }

    /// The character, as any other player.
    #[must_use]
    #[inline]
    pub fn player(&self) -> &Player {
        self
    }

    /// Turns a flag on or off.
    #[inline]
    pub fn set_flag(&mut self, flag: FlagId, on: bool) {
        self.stepper_mut().set_flag(flag, on);
    }

    /// Pulls a trigger. It stays on until a transition uses it or its lifetime is over.
    pub fn trigger(&mut self, trigger: TriggerId) {
        self.stepper_mut().trigger(trigger);
    }

    /// Sets a float. Blend spaces follow it at once when time passes, so change it gradually.
    ///
    /// # Errors
    /// The value is NaN or beyond a billion either way, or the float is another machine's.
    #[inline]
    pub fn set_float(&mut self, float: FloatId, value: f32) -> Result<()> {
        self.stepper_mut().set_float(float, value)
    }

    /// Enters a state at the start of the next update, whatever the transitions say.
    ///
    /// # Errors
    /// The blend time is negative or not finite, or the state is another machine's.
    pub fn force(&mut self, state: StateId, blend: f32) -> Result<()> {
        self.stepper_mut().force(state, blend)
    }

    /// Plays a clip on a layer in place of its state: a gesture, a flinch, a cut-scene.
    ///
    /// The layer's logic goes on unseen. When a clip played once ends, or at
    /// [`end_one_off`](Self::end_one_off), the layer fades to whatever state it is then in, over the
    /// clip's [`fade_out`](crate::Clip::fade_out) plus that state's clip's `fade_in`.
    ///
    /// # Errors
    /// As for [`LayerMut::play`](crate::player::LayerMut::play), or the layer is another machine's.
    pub fn play_one_off(&mut self, layer: LayerId, clip: impl ToClip, how: Play) -> Result<()> {
        self.layer_mut(layer).play(clip, how)
    }

    /// Whether a layer is playing a one-off clip, or a pose.
    #[must_use]
    pub fn is_playing_one_off(&self, layer: LayerId) -> bool {
        self.layer(layer).driver == Driver::OneOff
    }

    /// Fades from a layer's one-off clip or pose, if it has one, back to its state.
    pub fn end_one_off(&mut self, layer: LayerId) {
        if self.is_playing_one_off(layer) {
            let Player { playback, logic, .. } = &mut **self;
            logic.iter().for_each(|logic| logic.end_one_off(layer, playback));
        }
    }

    /// The state that a layer is in.
    #[must_use]
    pub fn state(&self, layer: LayerId) -> StateId {
        self.stepper().state(layer)
    }

    /// That state's name. One in a nested machine is named `Machine/State`.
    #[must_use]
    pub fn state_name(&self, layer: LayerId) -> &str {
        let state = self.state(layer);
        if self.machine().has_state(state) { &self.machine().definition()[state].name } else { "" }
    }

    /// Whether a state is its layer's present one.
    #[must_use]
    pub fn is_in(&self, state: StateId) -> bool {
        self.machine().has_state(state) && self.state(state.layer()) == state
    }

    /// Whether a layer's state is in the nested machine of this name, however deep.
    #[must_use]
    pub fn is_within(&self, layer: LayerId, machine: &str) -> bool {
        let state = self.state(layer);
        self.machine().has_state(state)
            && self.machine().definition()[state].nesting.iter().any(|name| name == machine)
    }

    /// How long a layer has been in its state.
    #[must_use]
    pub fn time_in_state(&self, layer: LayerId) -> Time {
        self.stepper().time_in_state(layer)
    }

    /// The states that the last update entered and left, in order. An interrupted state is left like
    /// any other.
    #[must_use]
    pub fn state_events(&self) -> &[StateEvent] {
        self.stepper().events()
    }

    /// For each transition from the layer's present state to `to`, what keeps it from firing now.
    #[must_use]
    pub fn why_not(&self, to: StateId) -> Vec<Reason> {
        self.stepper().why_not(to)
    }
}

const NO_LOGIC: &str = "a controller's player was replaced by one that has no machine";

impl Player {
    /// The player as a controller, if a machine drives it. So a game can keep one type for all characters.
    #[must_use]
    pub fn as_controller(&self) -> Option<&Controller> {
        self.logic.is_some().then(|| Controller::wrap_ref(Driven::wrap_ref(self)))
    }

    /// The same, to set its inputs.
    #[must_use]
    #[inline]
    pub fn as_controller_mut(&mut self) -> Option<&mut Controller> {
        self.logic.is_some().then(|| Controller::wrap_mut(Driven::wrap_mut(self)))
    }
}

impl From<Controller> for Player {
    /// The machine goes on driving it.
    fn from(controller: Controller) -> Self {
        controller.0.0
    }
}

impl Deref for Controller {
    type Target = Player;

    #[inline]
    fn deref(&self) -> &Player {
        &self.0.0
    }
}

impl DerefMut for Controller {
    #[inline]
    fn deref_mut(&mut self) -> &mut Player {
        &mut self.0.0
    }
}

impl AsMut<Player> for Controller {
    fn as_mut(&mut self) -> &mut Player {
        self
    }
}
