//! What happened to characters, for observers and for message readers.

use bevy::prelude::*;
use sinew::machine::{self, Machine, StateId};
use sinew::player::EventKind;

use crate::SinewPlayer;

/// A clip has begun, looped, ended or reached a marker. Observe it, or read it as a message.
///
/// It dereferences to Sinew's [event](sinew::player::Event), which has the kind, the clip, its weight and its layer.
#[derive(EntityEvent, Message, Clone, Debug, Deref)]
pub struct ClipEvent {
    /// The character.
    pub entity: Entity,
    #[deref]
    event: sinew::player::Event,
}

impl ClipEvent {
    /// The name of the marker that was reached, if that is what happened.
    #[must_use]
    pub fn marker(&self) -> Option<&str> {
        match self.kind() {
            EventKind::Marker(name) => Some(name),
            _ => None,
        }
    }
}

/// A controller has entered or left a state. Observe it, or read it as a message.
#[derive(EntityEvent, Message, Clone)]
pub struct StateEvent {
    /// The character.
    pub entity: Entity,
    machine: Machine,
    state: StateId,
    is_entered: bool,
}

impl StateEvent {
    /// The state's name, if it was entered.
    #[must_use]
    pub fn entered(&self) -> Option<&str> {
        self.is_entered.then(|| self.state())
    }

    /// The state's name, if it was left.
    #[must_use]
    pub fn exited(&self) -> Option<&str> {
        (!self.is_entered).then(|| self.state())
    }

    /// The name of the state's layer.
    #[must_use]
    pub fn layer(&self) -> &str {
        &self.machine.definition()[self.state.layer()].name
    }

    fn state(&self) -> &str {
        &self.machine.definition()[self.state].name
    }
}

impl std::fmt::Debug for StateEvent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verb = if self.is_entered { "entered" } else { "left" };
        write!(f, "{} {verb} {:?} on layer {:?}", self.entity, self.state(), self.layer())
    }
}

pub(crate) fn send_events(
    mut commands: Commands,
    characters: Query<(Entity, &SinewPlayer)>,
    mut clip_events: MessageWriter<ClipEvent>,
    mut state_events: MessageWriter<StateEvent>,
) {
    for (entity, player) in &characters {
        if let Some(controller) = player.as_controller() {
            for &event in controller.state_events() {
                let (state, is_entered) = match event {
                    machine::StateEvent::Enter(state) => (state, true),
                    machine::StateEvent::Exit(state) => (state, false),
                    _ => continue,
                };
                let event =
                    StateEvent { entity, machine: controller.machine().clone(), state, is_entered };
                state_events.write(event.clone());
                commands.trigger(event);
            }
        }
        for event in player.events() {
            let event = ClipEvent { entity, event: event.clone() };
            clip_events.write(event.clone());
            commands.trigger(event);
        }
    }
}
