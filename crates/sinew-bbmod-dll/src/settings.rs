//! The settings, which hold for the whole process.

use std::sync::{Mutex, MutexGuard, PoisonError};

use sinew_convert::bbmod::Switches;

static SWITCHES: Mutex<Switches> = Mutex::new(Switches::DEFAULT);

pub fn switches() -> MutexGuard<'static, Switches> {
    SWITCHES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Exports a getter and a setter for each of these fields. `$read` makes a field's value of a double.
macro_rules! settings {
    (|$value:ident| $read:expr; $($name:ident)+) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("bbmod_dll_get_", stringify!($name)))]
            extern "C" fn get() -> f64 {
                switches().$name.into()
            }

            #[unsafe(export_name = concat!("bbmod_dll_set_", stringify!($name)))]
            extern "C" fn set($value: f64) -> f64 {
                switches().$name = $read;
                0.0
            }
        };
    )+};
}

settings! {
    |value| value != 0.0;
    apply_scale disable_bone disable_color disable_normal disable_tangent disable_uv disable_uv2 enable_prefix
    export_materials flip_normal flip_uv_horizontally flip_uv_vertically invert_winding left_handed
    optimize_materials optimize_meshes optimize_nodes pre_transform zup
}
settings! { |value| value as u32; gen_normal optimize_animations }
settings! { |value| (value as u32).max(1); sampling_rate }
