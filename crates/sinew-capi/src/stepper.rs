//! Running a controller's logic with no character, as on a server.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::Time;
use sinew::machine::Stepper as SinewStepper;

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::machine::{machine_named, state_in};
use crate::status::*;

/// Makes a stepper for one of an asset's controllers; with a null `name`, the first. With `is_timed` it takes the
/// times of the asset's clips, and does as a controller does. Without, `END` is an input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stepper_create(
    asset: Option<&SinewAsset>,
    name: *const c_char,
    is_timed: bool,
    out: Option<&mut MaybeUninit<Box<SinewStepper>>>,
) -> SinewStatus {
    guard(|| {
        let asset = &need!(asset).asset;
        let machine = machine_named(asset, name)?;
        if !is_timed {
            return give(need!(out), SinewStepper::new(machine));
        }
        let range_of = |name: &str| asset.clip(name).map(|clip| clip.loop_start()..clip.end());
        give(
            need!(out),
            SinewStepper::with_loop_ranges(&machine.with_sync_times(asset)?, range_of)?,
        )
    })
}

/// Copies a stepper with all its state, as for a rollback.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_clone(
    stepper: Option<&SinewStepper>,
    out: Option<&mut MaybeUninit<Box<SinewStepper>>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(stepper).clone()))
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_destroy(stepper: Option<Box<SinewStepper>>) {
    drop(stepper);
}

/// Turns a flag on or off. Inputs take effect at the start of the next update.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_set_flag(
    stepper: Option<&mut SinewStepper>,
    flag: u32,
    on: bool,
) -> SinewStatus {
    guard(|| {
        let stepper = need!(stepper);
        let name = pick("flag", &stepper.machine().definition().flags, flag)?;
        stepper.set_flag(stepper.machine().flag(name)?, on);
        Ok(())
    })
}

/// Pulls a trigger.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_trigger(
    stepper: Option<&mut SinewStepper>,
    trigger: u32,
) -> SinewStatus {
    guard(|| {
        let stepper = need!(stepper);
        let name = &pick("trigger", &stepper.machine().definition().triggers, trigger)?.name;
        stepper.trigger(stepper.machine().trigger(name)?);
        Ok(())
    })
}

/// Sets a float.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_set_float(
    stepper: Option<&mut SinewStepper>,
    id: u32,
    value: f32,
) -> SinewStatus {
    guard(|| {
        let stepper = need!(stepper);
        let name = &pick("float", &stepper.machine().definition().floats, id)?.name;
        Ok(stepper.set_float(stepper.machine().float(name)?, value)?)
    })
}

/// Sets `END`, for a stepper that is not timed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_set_end(
    stepper: Option<&mut SinewStepper>,
    on: bool,
) -> SinewStatus {
    guard(|| Ok(need!(stepper).set_end(on)?))
}

/// Enters a state at the start of the next update, whatever the transitions say.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_force(
    stepper: Option<&mut SinewStepper>,
    layer: u32,
    state: u32,
    blend_seconds: f32,
) -> SinewStatus {
    guard(|| {
        let stepper = need!(stepper);
        Ok(stepper.force(state_in(stepper.machine(), layer, state)?, blend_seconds)?)
    })
}

/// Lets time pass, and replaces the transitions and the events.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_update(
    stepper: Option<&mut SinewStepper>,
    seconds: f64,
) -> SinewStatus {
    guard(|| Ok(need!(stepper).update(seconds)?))
}

/// The same by an exact number of ticks.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_stepper_advance(
    stepper: Option<&mut SinewStepper>,
    ticks: i64,
) -> SinewStatus {
    guard(|| Ok(need!(stepper).advance(Time::from_ticks(ticks))?))
}
