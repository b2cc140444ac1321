//! Setting a controller's inputs, and reading its states.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use sinew::Controller;
use sinew::machine::Stepper as SinewStepper;

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::character::{SinewCharacter, layer_of};
use crate::clip::SinewClip;
use crate::inputs::Inputs;
use crate::machine::{SinewState, SinewStateEvent, layer_in, machine_named, state_in};
use crate::player::{SinewPlay, play};
use crate::status::*;

fn not_a_controller() -> Failure {
    invalid("this character is a player, not a controller")
}

fn read(controller: Option<&SinewCharacter>) -> Result<&Controller> {
    need!(controller).player.as_controller().ok_or_else(not_a_controller)
}

fn change(controller: Option<&mut SinewCharacter>) -> Result<(&mut Controller, &Inputs)> {
    let SinewCharacter { player, inputs, .. } = need!(controller);
    player.as_controller_mut().zip(inputs.as_deref()).ok_or_else(not_a_controller)
}

/// Makes a controller that is stored in the asset, by `sinew convert --controller`. With a null `name`, it is
/// the first. Make one, and clone it for each character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_controller_create(
    asset: Option<&SinewAsset>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<Box<SinewCharacter>>>,
) -> SinewStatus {
    guard(|| {
        let asset = &need!(asset).asset;
        let machine = machine_named(asset, name)?;
        let player = Controller::new(asset, machine)?.into();
        let inputs = Some(Arc::new(Inputs::of(machine)?));
        give(need!(out), SinewCharacter { inputs, ..SinewCharacter::new(player) })
    })
}

/// The id of the flag of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_controller_find_flag(
    controller: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), read(controller)?.machine().flag(text("name", name)?)?.index()))
}

/// The id of the trigger of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_controller_find_trigger(
    controller: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        give_index(need!(out), read(controller)?.machine().trigger(text("name", name)?)?.index())
    })
}

/// The id of the float of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_controller_find_float(
    controller: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        give_index(need!(out), read(controller)?.machine().float(text("name", name)?)?.index())
    })
}

/// The index of a layer's state of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_controller_find_state(
    controller: Option<&SinewCharacter>,
    layer: u32,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let controller = read(controller)?;
        let layer = &controller.machine().definition()[layer_in(controller.machine(), layer)?].name;
        give_index(need!(out), controller.machine().state(layer, text("name", name)?)?.index())
    })
}

/// Turns a flag on or off. Inputs take effect at the start of the next update.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_controller_set_flag(
    controller: Option<&mut SinewCharacter>,
    flag: u32,
    on: bool,
) -> SinewStatus {
    guard(|| {
        let (controller, inputs) = change(controller)?;
        controller.set_flag(*pick("flag", &inputs.flags, flag)?, on);
        Ok(())
    })
}

/// Pulls a trigger. It stays on until a transition uses it or its lifetime is over.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_controller_trigger(
    controller: Option<&mut SinewCharacter>,
    trigger: u32,
) -> SinewStatus {
    guard(|| {
        let (controller, inputs) = change(controller)?;
        controller.trigger(*pick("trigger", &inputs.triggers, trigger)?);
        Ok(())
    })
}

/// Sets a float.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_controller_set_float(
    controller: Option<&mut SinewCharacter>,
    id: u32,
    value: f32,
) -> SinewStatus {
    guard(|| {
        let (controller, inputs) = change(controller)?;
        Ok(controller.set_float(*pick("float", &inputs.floats, id)?, value)?)
    })
}

/// Enters a state at the start of the next update, whatever the transitions say.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_controller_force(
    controller: Option<&mut SinewCharacter>,
    layer: u32,
    state: u32,
    blend_seconds: f32,
) -> SinewStatus {
    guard(|| {
        let (controller, _) = change(controller)?;
        Ok(controller.force(state_in(controller.machine(), layer, state)?, blend_seconds)?)
    })
}

/// Plays a clip on a layer in place of its state, until it ends or is ended. With null options it plays
/// once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_controller_play_one_off(
    controller: Option<&mut SinewCharacter>,
    layer: u32,
    clip: Option<&SinewClip>,
    how: *const SinewPlay,
) -> SinewStatus {
    guard(|| {
        let (controller, _) = change(controller)?;
        let how = if how.is_null() { sinew::Play::once() } else { play(how)? };
        Ok(controller.play_one_off(layer_of(controller, layer)?, &need!(clip).0, how)?)
    })
}

/// Fades from a layer's one-off clip, if it has one, back to its state.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_controller_end_one_off(
    controller: Option<&mut SinewCharacter>,
    layer: u32,
) -> SinewStatus {
    guard(|| {
        let (controller, _) = change(controller)?;
        controller.end_one_off(layer_of(controller, layer)?);
        Ok(())
    })
}

/// The state that a layer is in.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_controller_state(
    controller: Option<&SinewCharacter>,
    layer: u32,
    out: Option<&mut MaybeUninit<SinewState>>,
) -> SinewStatus {
    guard(|| {
        let controller = read(controller)?;
        give(
            need!(out),
            SinewState::new(
                controller.machine(),
                controller.state(layer_in(controller.machine(), layer)?),
            ),
        )
    })
}

/// The number of events of states in the last update. Those of clips are the character's.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_controller_state_event_count(
    controller: Option<&SinewCharacter>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), read(controller)?.state_events().len()))
}

/// One of them, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_controller_state_event(
    controller: Option<&SinewCharacter>,
    event: u32,
    out: *mut SinewStateEvent,
    size: usize,
) -> SinewStatus {
    guard(|| fill(out, size, SinewStateEvent::of(read(controller)?.stepper(), event)?))
}

/// Whether a one-off clip shows on a layer in place of its state.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_controller_is_playing_one_off(
    controller: Option<&SinewCharacter>,
    layer: u32,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| {
        let controller = read(controller)?;
        give(need!(out), controller.is_playing_one_off(layer_of(controller, layer)?))
    })
}

/// Lends a controller's logic. The `sinew_stepper_*` functions that take it as `const` list its inputs, layers
/// and states, and tell what it is doing. Do not destroy it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_controller_stepper(
    controller: Option<&SinewCharacter>,
    out: Option<&mut MaybeUninit<*const SinewStepper>>,
) -> SinewStatus {
    guard(|| give(need!(out), std::ptr::from_ref(read(controller)?.stepper())))
}
