//! What a controller's logic has done, and why it has not done more.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::machine::Stepper as SinewStepper;

use crate::arguments::*;
use crate::machine::{SinewState, SinewStateEvent, layer_in, state_in};
use crate::plain::*;
use crate::status::*;

/// A change of state in the last update.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewTransition {
    /// The state that was left.
    pub from: SinewState,
    /// The state that was entered.
    pub to: SinewState,
    /// The transition's index in its layer, or `SINEW_NONE` for a forced state.
    pub index: u32,
    /// The seconds of its fade.
    pub blend: f32,
    /// How long after the update's start it happened.
    pub seconds: f64,
}

/// Whether a layer's state is in the nested machine of this name, however deep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_is_within(
    stepper: Option<&SinewStepper>,
    layer: u32,
    machine: *const c_char,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| {
        let stepper = need!(stepper);
        let wanted = text("machine", machine)?;
        let state = stepper.state(layer_in(stepper.machine(), layer)?);
        let nesting = &stepper.machine().definition()[state].nesting;
        give(need!(out), nesting.iter().any(|name| name == wanted))
    })
}

/// Writes what keeps each transition to a state from firing, a line for each and no zero at the end. `size`
/// gets the bytes needed, also with `SINEW_ERROR_SHORT_BUFFER`. It is for debugging, and allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_why_not(
    stepper: Option<&SinewStepper>,
    layer: u32,
    state: u32,
    buffer: *mut c_char,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> SinewStatus {
    guard(|| {
        let stepper = need!(stepper);
        let reasons = stepper.why_not(state_in(stepper.machine(), layer, state)?);
        let lines = reasons.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        need!(size).write(lines.len());
        copy_out("buffer", lines.as_bytes(), buffer.cast(), capacity)
    })
}

/// The number of changes of state in the last update.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_transition_count(
    stepper: Option<&SinewStepper>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), need!(stepper).transitions().len()))
}

/// One of them, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_transition(
    stepper: Option<&SinewStepper>,
    transition: u32,
    out: *mut SinewTransition,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let stepper = need!(stepper);
        let taken = pick("transition", stepper.transitions(), transition)?;
        let info = SinewTransition {
            from: SinewState::new(stepper.machine(), taken.from),
            to: SinewState::new(stepper.machine(), taken.to),
            index: taken.transition.unwrap_or(SINEW_NONE),
            blend: taken.blend,
            seconds: taken.offset.seconds(),
        };
        fill(out, size, info)
    })
}

/// The number of events of states in the last update.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_event_count(
    stepper: Option<&SinewStepper>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), need!(stepper).events().len()))
}

/// One of them, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_event(
    stepper: Option<&SinewStepper>,
    event: u32,
    out: *mut SinewStateEvent,
    size: usize,
) -> SinewStatus {
    guard(|| fill(out, size, SinewStateEvent::of(need!(stepper), event)?))
}
