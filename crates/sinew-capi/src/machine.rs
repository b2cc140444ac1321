//! Listing and watching a controller's logic, through its stepper.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::Asset;
use sinew::machine::{
    LayerId, Machine, Plays, Repeat, StateEvent, StateId, Stepper as SinewStepper,
};

use crate::animation::{SINEW_REPEAT_LOOP, SINEW_REPEAT_ONCE, SINEW_REPEAT_PING_PONG};
use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::plain::*;
use crate::status::*;

/// A state was entered.
pub const SINEW_STATE_ENTER: u32 = 0;
/// A state was left.
pub const SINEW_STATE_EXIT: u32 = 1;
/// Transitions went round in a circle, and were stopped at this state.
pub const SINEW_STATE_CYCLE: u32 = 2;

/// One of a controller's states.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewState {
    /// The layer's index.
    pub layer: u32,
    /// The state's index in its layer.
    pub state: u32,
    /// The state's name. One in a nested machine is named `Machine/State`.
    pub name: SinewText,
}

impl SinewState {
    pub(crate) fn new(machine: &Machine, id: StateId) -> Self {
        let name = machine.definition()[id].name.as_str().into();
        Self { layer: id.layer().index() as u32, state: id.index() as u32, name }
    }
}

/// Something that happened to a state in the last update.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewStateEvent {
    /// `SINEW_STATE_*`. Ignore kinds that you do not know.
    pub kind: u32,
    /// The state.
    pub state: SinewState,
}

impl SinewStateEvent {
    pub(crate) fn of(stepper: &SinewStepper, event: u32) -> Result<Self> {
        let (kind, state) = match *pick("event", stepper.events(), event)? {
            StateEvent::Enter(state) => (SINEW_STATE_ENTER, state),
            StateEvent::Exit(state) => (SINEW_STATE_EXIT, state),
            StateEvent::Cycle(state) => (SINEW_STATE_CYCLE, state),
            _ => (SINEW_NONE, stepper.state(LayerId::BASE)),
        };
        Ok(Self { kind, state: SinewState::new(stepper.machine(), state) })
    }
}

/// How many of each thing a controller has. Their ids go from 0.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewMachineInfo {
    pub name: SinewText,
    pub flags: u32,
    pub triggers: u32,
    pub floats: u32,
    pub layers: u32,
}

impl From<&Machine> for SinewMachineInfo {
    fn from(machine: &Machine) -> Self {
        let definition = machine.definition();
        Self {
            name: machine.name().into(),
            flags: definition.flags.len() as u32,
            triggers: definition.triggers.len() as u32,
            floats: definition.floats.len() as u32,
            layers: definition.layers.len() as u32,
        }
    }
}

/// An input that is on or off until it is set again.
pub const SINEW_INPUT_FLAG: u32 = 0;
/// One that is on from when it is pulled until it is used.
pub const SINEW_INPUT_TRIGGER: u32 = 1;
/// A number.
pub const SINEW_INPUT_FLOAT: u32 = 2;

/// One of a controller's inputs.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewInput {
    /// Its name.
    pub name: SinewText,
    /// A float's present value. For a flag or a trigger, 1 while it is on, and else 0.
    pub value: f32,
    /// The seconds that a trigger stays on unless it is used; 0 for other inputs.
    pub lifetime: f32,
}

/// One of a controller's layers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewMachineLayer {
    /// Its name.
    pub name: SinewText,
    /// The number of its states.
    pub states: u32,
    /// The index of the state that it starts in.
    pub start: u32,
    /// The state that it is in.
    pub state: SinewState,
    /// How long it has been in that.
    pub seconds_in_state: f64,
}

/// A state plays nothing, so that the layers below show.
pub const SINEW_PLAYS_NOTHING: u32 = 0;
/// It plays a clip.
pub const SINEW_PLAYS_CLIP: u32 = 1;
/// It plays a blend space.
pub const SINEW_PLAYS_SPACE: u32 = 2;
/// It plays matched motion.
pub const SINEW_PLAYS_MATCHING: u32 = 3;

/// How a state is defined.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewStateInfo {
    /// One in a nested machine is named `Machine/State`.
    pub name: SinewText,
    /// `SINEW_PLAYS_*`. Ignore kinds that you do not know.
    pub plays: u32,
    /// `SINEW_REPEAT_*`.
    pub repeat: u32,
    /// Of its clips.
    pub speed: f32,
    /// 1 if left and right are swapped, and else 0.
    pub mirror: u32,
    /// The number of its clips.
    pub clips: u32,
    /// The number of transitions that lead out of it.
    pub exits: u32,
}

/// With a null name, the first.
pub(crate) unsafe fn machine_named(asset: &Asset, name: *const c_char) -> Result<&Machine> {
    if name.is_null() {
        return pick("controller", asset.machines(), 0);
    }
    Ok(asset.machine(text("name", name)?)?)
}

pub(crate) fn layer_in(machine: &Machine, layer: u32) -> Result<LayerId> {
    pick("layer", machine.definition().layer_ids(), layer)
}

pub(crate) fn state_in(machine: &Machine, layer: u32, state: u32) -> Result<StateId> {
    pick("state", machine.definition().state_ids(layer_in(machine, layer)?), state)
}

/// Describes one of the controllers that are stored in an asset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_controller(
    asset: Option<&SinewAsset>,
    controller: u32,
    out: *mut SinewMachineInfo,
    size: usize,
) -> SinewStatus {
    guard(|| fill(out, size, pick("controller", need!(asset).asset.machines(), controller)?.into()))
}

/// Counts a stepper's inputs and layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_machine(
    stepper: Option<&SinewStepper>,
    out: *mut SinewMachineInfo,
    size: usize,
) -> SinewStatus {
    guard(|| fill(out, size, need!(stepper).machine().into()))
}

/// The id of the input of a `SINEW_INPUT_*` kind and this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_find_input(
    stepper: Option<&SinewStepper>,
    kind: u32,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let machine = need!(stepper).machine();
        let name = text("name", name)?;
        let index = match pick("kind of input", 0..3, kind)? {
            SINEW_INPUT_FLAG => machine.flag(name)?.index(),
            SINEW_INPUT_TRIGGER => machine.trigger(name)?.index(),
            _ => machine.float(name)?.index(),
        };
        give_index(need!(out), index)
    })
}

/// Names an input of a `SINEW_INPUT_*` kind, and reads it back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_input(
    stepper: Option<&SinewStepper>,
    kind: u32,
    id: u32,
    out: *mut SinewInput,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let stepper = need!(stepper);
        let machine = stepper.machine();
        let (name, value, lifetime) = match pick("kind of input", 0..3, kind)? {
            SINEW_INPUT_FLAG => {
                let name = pick("flag", &machine.definition().flags, id)?;
                (name, stepper.flag(machine.flag(name)?).into(), 0.0)
            }
            SINEW_INPUT_TRIGGER => {
                let trigger = pick("trigger", &machine.definition().triggers, id)?;
                let is_on = stepper.is_triggered(machine.trigger(&trigger.name)?);
                (&trigger.name, is_on.into(), trigger.lifetime)
            }
            _ => {
                let name = &pick("float", &machine.definition().floats, id)?.name;
                (name, stepper.float(machine.float(name)?), 0.0)
            }
        };
        fill(out, size, SinewInput { name: name.as_str().into(), value, lifetime })
    })
}

/// The index of the layer of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_find_layer(
    stepper: Option<&SinewStepper>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), need!(stepper).machine().layer(text("name", name)?)?.index()))
}

/// Describes a layer, and tells where it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_layer(
    stepper: Option<&SinewStepper>,
    layer: u32,
    out: *mut SinewMachineLayer,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let stepper = need!(stepper);
        let id = layer_in(stepper.machine(), layer)?;
        let layer = &stepper.machine().definition()[id];
        let info = SinewMachineLayer {
            name: layer.name.as_str().into(),
            states: layer.states.len() as u32,
            start: layer.start as u32,
            state: SinewState::new(stepper.machine(), stepper.state(id)),
            seconds_in_state: stepper.time_in_state(id).seconds(),
        };
        fill(out, size, info)
    })
}

/// The index of a layer's state of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_find_state(
    stepper: Option<&SinewStepper>,
    layer: u32,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let machine = need!(stepper).machine();
        let layer = &machine.definition()[layer_in(machine, layer)?].name;
        give_index(need!(out), machine.state(layer, text("name", name)?)?.index())
    })
}

/// Describes one of a layer's states.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_state_info(
    stepper: Option<&SinewStepper>,
    layer: u32,
    state: u32,
    out: *mut SinewStateInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let machine = need!(stepper).machine();
        let id = state_in(machine, layer, state)?;
        let state = &machine.definition()[id];
        let plays = match state.plays {
            Plays::Nothing => SINEW_PLAYS_NOTHING,
            Plays::Clip(_) => SINEW_PLAYS_CLIP,
            Plays::Space(_) => SINEW_PLAYS_SPACE,
            Plays::Matching(_) => SINEW_PLAYS_MATCHING,
            _ => SINEW_NONE,
        };
        let repeat = match state.repeat {
            Repeat::Once => SINEW_REPEAT_ONCE,
            Repeat::PingPong => SINEW_REPEAT_PING_PONG,
            _ => SINEW_REPEAT_LOOP,
        };
        let info = SinewStateInfo {
            name: state.name.as_str().into(),
            plays,
            repeat,
            speed: state.speed,
            mirror: state.mirrored.into(),
            clips: state.plays.clips().count() as u32,
            exits: machine.exits(id).len() as u32,
        };
        fill(out, size, info)
    })
}

/// The name of one of a state's clips.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_state_clip(
    stepper: Option<&SinewStepper>,
    layer: u32,
    state: u32,
    clip: u32,
    out: Option<&mut MaybeUninit<SinewText>>,
) -> SinewStatus {
    guard(|| {
        let machine = need!(stepper).machine();
        let state = &machine.definition()[state_in(machine, layer, state)?];
        give(need!(out), pick_counted("clip", || state.plays.clips(), clip)?)
    })
}

/// Where one of the transitions out of a state leads, in the order in which they are tried.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_state_exit(
    stepper: Option<&SinewStepper>,
    layer: u32,
    state: u32,
    index: u32,
    out: Option<&mut MaybeUninit<SinewState>>,
) -> SinewStatus {
    guard(|| {
        let machine = need!(stepper).machine();
        let (_, exit) = pick("exit", machine.exits(state_in(machine, layer, state)?), index)?;
        give(need!(out), SinewState::new(machine, exit.to))
    })
}
