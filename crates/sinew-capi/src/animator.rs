//! Playing animations that have no skeleton.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::player::Animator;

use crate::animation::{Floats, SinewAnimation, with_type};
use crate::arguments::*;
use crate::plain::SinewText;
use crate::player::{SinewPlay, play};
use crate::status::*;

/// Plays animations by name, with fades: for doors, lights and menus.
pub struct SinewAnimator(Animator);

/// Makes an animator with copies of these animations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animator_create(
    animations: *const Option<&SinewAnimation>,
    count: usize,
    out: Option<&mut MaybeUninit<Box<SinewAnimator>>>,
) -> SinewStatus {
    guard(|| {
        let all = list("animations", animations, count)?
            .iter()
            .map(|&animation| Ok(need!(animation).0.clone()));
        give(need!(out), SinewAnimator(Animator::new(all.collect::<Result<Vec<_>>>()?)?))
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_destroy(animator: Option<Box<SinewAnimator>>) {
    drop(animator);
}

/// Fades to an animation from its start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animator_play(
    animator: Option<&mut SinewAnimator>,
    name: *const c_char,
    how: *const SinewPlay,
) -> SinewStatus {
    guard(|| Ok(need!(animator).0.play(text("name", name)?, play(how)?)?))
}

/// The same, unless it is playing already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animator_change(
    animator: Option<&mut SinewAnimator>,
    name: *const c_char,
    how: *const SinewPlay,
) -> SinewStatus {
    guard(|| Ok(need!(animator).0.change(text("name", name)?, play(how)?)?))
}

/// Lets time pass.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_update(
    animator: Option<&mut SinewAnimator>,
    seconds: f64,
) -> SinewStatus {
    guard(|| Ok(need!(animator).0.update(seconds)?))
}

/// Whether nothing plays, or what played once has ended.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_is_finished(
    animator: Option<&SinewAnimator>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(animator).0.is_finished()))
}

/// Writes a channel's present value to `out`, which has room for `capacity` floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animator_value(
    animator: Option<&SinewAnimator>,
    channel: *const c_char,
    value_type: u32,
    out: *mut f32,
    capacity: usize,
) -> SinewStatus {
    guard(|| {
        let (own, channel) = (&need!(animator).0, text("channel", channel)?);
        with_type!(value_type, T => copy_out("out", &own.value::<T>(channel)?.to_floats()[..T::COUNT], out, capacity))
    })
}

/// Plays an animation when the one before it next ends or loops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animator_queue(
    animator: Option<&mut SinewAnimator>,
    name: *const c_char,
    how: *const SinewPlay,
) -> SinewStatus {
    guard(|| Ok(need!(animator).0.queue(text("name", name)?, play(how)?)?))
}

/// Cuts to a time in its animation.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_seek(
    animator: Option<&mut SinewAnimator>,
    seconds: f64,
) -> SinewStatus {
    guard(|| Ok(need!(animator).0.seek(seconds)?))
}

/// Changes the speed of the animation that plays. 0 pauses it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_set_speed(
    animator: Option<&mut SinewAnimator>,
    speed: f32,
) -> SinewStatus {
    guard(|| Ok(need!(animator).0.set_speed(speed)?))
}

/// The name of the animation that plays; empty without one.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_animation(
    animator: Option<&SinewAnimator>,
    out: Option<&mut MaybeUninit<SinewText>>,
) -> SinewStatus {
    guard(|| {
        give(need!(out), need!(animator).0.animation().map_or("", |animation| animation.name()))
    })
}

/// Where that animation is, in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animator_time(
    animator: Option<&SinewAnimator>,
    out: Option<&mut MaybeUninit<f32>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(animator).0.time()))
}
