//! A controller's inputs and states. JavaScript calls these on no other character.

use std::mem::MaybeUninit;

use sinew::machine::{StateEvent, StateId};
use sinew::{Controller, Result};

use crate::character::Character;
use crate::names::Name;
use crate::reply::list;
use crate::status::{Status, answer};

impl Character {
    fn controller(&self) -> &Controller {
        self.player.as_controller().expect("it is a controller")
    }

    fn controller_mut(&mut self) -> &mut Controller {
        self.player.as_controller_mut().expect("it is a controller")
    }

    /// Without a layer, the first.
    fn state(&self, layer: Option<Name>, state: Name) -> Result<StateId> {
        let machine = self.controller().machine();
        let layer = layer.map(Name::text);
        machine
            .state(layer.as_deref().unwrap_or(&machine.definition().layers[0].name), &state.text())
    }
}

#[unsafe(no_mangle)]
extern "C" fn controller_set_flag(character: &mut Character, flag: Name, is_on: bool) -> Status {
    let controller = character.controller_mut();
    answer(|| controller.machine().flag(&flag.text()).map(|flag| controller.set_flag(flag, is_on)))
}

#[unsafe(no_mangle)]
extern "C" fn controller_flag(character: &Character, flag: Name) -> Status {
    let controller = character.controller();
    answer(|| Ok(controller.stepper().flag(controller.machine().flag(&flag.text())?)))
}

#[unsafe(no_mangle)]
extern "C" fn controller_trigger(character: &mut Character, trigger: Name) -> Status {
    let controller = character.controller_mut();
    answer(|| {
        controller.machine().trigger(&trigger.text()).map(|trigger| controller.trigger(trigger))
    })
}

#[unsafe(no_mangle)]
extern "C" fn controller_set_float(character: &mut Character, float: Name, value: f32) -> Status {
    let controller = character.controller_mut();
    answer(|| controller.set_float(controller.machine().float(&float.text())?, value))
}

#[unsafe(no_mangle)]
extern "C" fn controller_float(character: &Character, float: Name, out: &mut f32) -> Status {
    let controller = character.controller();
    answer(|| {
        controller.machine().float(&float.text()).map(|id| *out = controller.stepper().float(id))
    })
}

/// Answers with the state's name.
#[unsafe(no_mangle)]
extern "C" fn controller_state(character: &Character, layer: Option<Name>) -> Status {
    let controller = character.controller();
    answer(|| {
        let layer = layer.map(|name| controller.machine().layer(&name.text())).transpose()?;
        Ok(Name::of(controller.state_name(layer.unwrap_or(sinew::player::LayerId::BASE))).number())
    })
}

#[unsafe(no_mangle)]
extern "C" fn controller_force(
    character: &mut Character,
    layer: Option<Name>,
    state: Name,
    blend: f32,
) -> Status {
    answer(|| {
        let state = character.state(layer, state)?;
        character.controller_mut().force(state, blend)
    })
}

#[unsafe(no_mangle)]
extern "C" fn controller_why_not(
    character: &Character,
    layer: Option<Name>,
    state: Name,
) -> Status {
    answer(|| {
        let reasons = character.controller().why_not(character.state(layer, state)?);
        let reasons = Vec::from_iter(reasons.iter().map(ToString::to_string));
        list(reasons.iter().map(String::as_str));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn controller_end_one_off(character: &mut Character, layer: Option<Name>) -> Status {
    let controller = character.controller_mut();
    answer(|| {
        let layer = layer.map(|name| controller.machine().layer(&name.text())).transpose()?;
        controller.end_one_off(layer.unwrap_or(sinew::player::LayerId::BASE));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn controller_event_count(character: &Character) -> usize {
    character.controller().state_events().len()
}

/// Gives the kind, the layer and the state.
#[unsafe(no_mangle)]
extern "C" fn controller_event(
    character: &Character,
    index: usize,
    out: &mut MaybeUninit<[Name; 3]>,
) {
    let controller = character.controller();
    let (kind, state) = match controller.state_events()[index] {
        StateEvent::Enter(state) => ("enter", state),
        StateEvent::Exit(state) => ("exit", state),
        StateEvent::Cycle(state) => ("cycle", state),
        _ => unreachable!("this crate is built with the runtime of its own version"),
    };
    let definition = controller.machine().definition();
    out.write([kind, &definition[state.layer()].name, &definition[state].name].map(Name::of));
}
