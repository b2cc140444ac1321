//! The library's functions, and the table from which the extension's manifest is written.
//!
//! One that gives a number gives -1 for a failure, and one that gives a text gives an empty one. Either way `sinew_native_error`
//! then has the message, until any other call.

use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use sinew::Result;

use crate::arguments::{Address, Text, invalid};
use crate::state::State;

static STATE: Mutex<State> = Mutex::new(State::new());

/// A type of GameMaker's extensions, with its number in a manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A text, or a buffer's address.
    String = 1,
    /// A number.
    Double = 2,
}

/// One of the library's exports.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// In the library, and in GML.
    pub name: &'static str,
    /// In order.
    pub arguments: &'static [Kind],
    /// What it returns.
    pub result: Kind,
}

/// A text that lasts until the next is given. GameMaker copies it.
type Chars = *const c_char;

trait Passed {
    const KIND: Kind = Kind::String;
}

impl Passed for f64 {
    const KIND: Kind = Kind::Double;
}

impl Passed for Text {}
impl Passed for Address {}
impl Passed for Chars {}

trait Answer: Sized {
    type Given;
    fn give(answer: Option<Self>) -> Self::Given;
}

impl Answer for f64 {
    type Given = Self;
    fn give(answer: Option<Self>) -> Self {
        answer.unwrap_or(-1.0)
    }
}

impl Answer for () {
    type Given = f64;
    fn give(answer: Option<Self>) -> f64 {
        f64::give(answer.map(|()| 0.0))
    }
}

impl Answer for String {
    type Given = Chars;
    fn give(answer: Option<Self>) -> Chars {
        static TEXT: Mutex<Option<CString>> = Mutex::new(None);
        let text = CString::new(answer.unwrap_or_default().replace('\0', " ")).unwrap_or_default();
        TEXT.lock().unwrap_or_else(PoisonError::into_inner).insert(text).as_ptr()
    }
}

/// No panic leaves the library.
fn call<T: Answer>(work: impl FnOnce(&mut State) -> Result<T>) -> T::Given {
    let mut state = STATE.lock().unwrap_or_else(PoisonError::into_inner);
    let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut state)));
    let outcome = outcome.unwrap_or_else(|_| Err(invalid("a fault in Sinew")));
    state.error.clear();
    T::give(outcome.map_err(|error| state.error = error.to_string()).ok())
}

/// Exports methods of `State`.
macro_rules! exports {
    ($($name:ident = $method:ident($($argument:ident: $type:ty),*) -> $result:ty;)+) => {
        $(
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($argument: $type),*) -> $result {
                call(|state| state.$method($($argument),*))
            }
        )+

        /// All that the library exports.
        pub const FUNCTIONS: &[Function] = &[$(Function {
            name: stringify!($name),
            arguments: &[$(<$type>::KIND),*],
            result: <$result>::KIND,
        }),+];
    };
}

exports! {
    sinew_native_error = last_error() -> Chars;
    sinew_native_result = result(index: f64) -> f64;
    sinew_native_destroy = destroy(handle: f64) -> f64;
    sinew_native_model_load = load_model(address: Address, size: f64) -> f64;
    sinew_native_model_bind_pose = write_bind_pose(model: f64, address: Address, size: f64) -> f64;
    sinew_native_clip_load = load_clip(model: f64, address: Address, size: f64) -> f64;
    sinew_native_clip_add_event = add_event(clip: f64, frame: f64, name: Text) -> f64;
    sinew_native_player_create = create_player(model: f64) -> f64;
    sinew_native_player_play = play(player: f64, clip: f64, loops: f64, transition: f64, is_cross_fade: f64) -> f64;
    sinew_native_player_set_interpolation = set_interpolation(player: f64, interpolates: f64) -> f64;
    sinew_native_player_seek = seek(player: f64, seconds: f64) -> f64;
    sinew_native_player_update = update(player: f64, seconds: f64) -> f64;
    sinew_native_player_time = time(player: f64) -> f64;
    sinew_native_player_event_name = event_name(player: f64, index: f64) -> Chars;
    sinew_native_player_event_subject = event_subject(player: f64, index: f64) -> Chars;
    sinew_native_player_pose = write_pose(player: f64, address: Address, size: f64) -> f64;
    sinew_native_player_clear_overrides = clear_overrides(player: f64) -> f64;
    sinew_native_player_set_position = set_position(player: f64, node: f64, x: f64, y: f64, z: f64) -> f64;
    sinew_native_player_set_rotation = set_rotation(player: f64, node: f64, is_post: f64, x: f64, y: f64, z: f64, w: f64) -> f64;
    sinew_native_player_animated_node = animated_node(player: f64, node: f64) -> f64;
    sinew_native_player_add_chain = add_chain(player: f64, root: f64, tip: f64) -> f64;
    sinew_native_player_add_look_at = add_look_at(player: f64, root: f64, head: f64, x: f64, y: f64, z: f64) -> f64;
    sinew_native_player_set_goal = set_goal(player: f64, solver: f64, weight: f64, x: f64, y: f64, z: f64, has_pole: f64, pole_x: f64, pole_y: f64, pole_z: f64) -> f64;
    sinew_native_machine_create = create_machine(model: f64) -> f64;
    sinew_native_machine_add_clip = add_machine_clip(machine: f64, clip: f64, name: Text) -> f64;
    sinew_native_machine_add_file = add_machine_file(machine: f64, address: Address, size: f64) -> f64;
    sinew_native_machine_build = build_machine(machine: f64) -> Chars;
    sinew_native_controller_create = create_controller(machine: f64) -> f64;
    sinew_native_controller_set_flag = set_flag(controller: f64, name: Text, is_on: f64) -> f64;
    sinew_native_controller_trigger = trigger(controller: f64, name: Text) -> f64;
    sinew_native_controller_set_float = set_float(controller: f64, name: Text, value: f64) -> f64;
    sinew_native_controller_state = state_name(controller: f64, layer: Text) -> Chars;
    sinew_native_crowd_update = update_crowd(count: f64, address: Address, size: f64) -> f64;
}
