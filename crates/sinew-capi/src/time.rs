//! Exact time.

use std::mem::MaybeUninit;

use sinew::Time;

use crate::arguments::*;
use crate::status::*;

/// Clocks count in ticks, of which every usual frame time is a whole number. Seconds in a `double` go to the
/// nearest tick, so `ticks / (double)SINEW_TICKS_PER_SECOND` loses nothing.
pub const SINEW_TICKS_PER_SECOND: i64 = 705600000;
const _: () = assert!(SINEW_TICKS_PER_SECOND == Time::SECOND.ticks());

/// The nearest tick.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_ticks_from_seconds(
    seconds: f64,
    out: Option<&mut MaybeUninit<i64>>,
) -> SinewStatus {
    guard(|| give(need!(out), Time::from_seconds(seconds)?.ticks()))
}
