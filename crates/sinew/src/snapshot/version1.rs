//! Rewrites a snapshot of version 1 as one of the present version.

use super::layer::Header;
use super::logic::check_due;
use super::source::{BLEND, CLIP};
use crate::Time;
use crate::curve::Ease;
use crate::file::wire::{Reader, Result, Wire, Writer, put_str, unknown, wire_struct};
use crate::machine::Repeat;
use crate::playback::CheckedPlay;
use crate::playback::clock::{Clock, Status};
use crate::playback::fade::{FadingWeight, Timer};
use crate::playback::speed::Speed;

/// A timer with its easing.
type Fade = (Timer, Ease);

/// At a fade's start and at its end, which now follows from the rest.
type Weight = [f32; 2];

struct OldSpeed {
    /// With 32 bits of fraction.
    factor: i64,
    remainder: u32,
}

wire_struct!(OldSpeed { factor, remainder });

impl From<OldSpeed> for Speed {
    fn from(OldSpeed { factor, remainder }: OldSpeed) -> Self {
        Self { value: (factor as f64 / (1_u64 << 32) as f64) as f32, remainder }
    }
}

pub(super) fn migrate(state: &[u8], is_controller: bool) -> Result<Writer> {
    let input = &mut Reader::new(state);
    let mut out = Writer::new();
    let one_offs = if is_controller { logic(input, &mut out)? } else { 0 };
    let (speed, paused): (OldSpeed, bool) = input.get()?;
    let layers: u32 = input.get()?;
    (Speed::from(speed), paused, layers).put(&mut out);
    for index in 0..layers {
        layer(input, one_offs.unbounded_shr(index) & 1 == 1, &mut out)?;
    }
    // Overrides and goals are as they were, and there are no stages.
    out.extend_from_slice(input.remaining());
    0_u32.put(&mut out);
    Ok(out)
}

/// Returns a bit for each layer that plays a one-off clip.
fn logic(input: &mut Reader<'_>, out: &mut Writer) -> Result<u64> {
    input.get::<(Vec<String>, Vec<(String, Time)>, Vec<(String, f32)>)>()?.put(out);
    let layers: u32 = input.get()?;
    layers.put(out);
    for _ in 0..layers {
        let (state, clocks, lapped): (String, [Time; 4], bool) = input.get()?;
        let forced: Option<(String, f32)> = input.get()?;
        let [time_in_state, pass, ..] = clocks.map(Time::ticks);
        // A ping-pong is on its way back in every other pass.
        let returning = time_in_state.checked_div(pass).is_some_and(|passes| passes % 2 == 1);
        ((state, clocks), (returning, lapped), forced).put(out);
    }
    let ((next_check, started), one_offs, _): ((Time, bool), u64, bool) = input.get()?;
    (check_due(next_check), started).put(out);
    Ok(one_offs)
}

fn layer(input: &mut Reader<'_>, is_one_off: bool, out: &mut Writer) -> Result<()> {
    put_str(input.str()?, out);
    let ([from, to], (timer, _)): (Weight, Fade) = input.get()?;
    let (running, waiting): (Fade, Option<Fade>) = input.get()?;
    let ([empty, _], changed, cuts_in): (Weight, bool, bool) = input.get()?;
    let count: u32 = input.get()?;
    let mut tracks = Writer::new();
    let mut current = None;
    for slot in 0..count {
        if track(input, &mut tracks)? {
            current = Some(slot as u8);
        }
    }
    let (fade, ease) = waiting.unwrap_or(running);
    let making_room = waiting.map_or(Timer::default(), |_| running.0);
    let weight = FadingWeight { from, to, timer };
    Header { is_one_off, weight, fade, ease, making_room, empty, current, changed, cuts_in }
        .put(out);
    count.put(out);
    out.extend(tracks);
    let queued: u32 = input.get()?;
    queued.put(out);
    (0..queued).try_for_each(|_| queued_clip(input, out))?;
    // No range is open.
    false.put(out);
    Ok(())
}

/// Returns whether it is the current one.
fn track(input: &mut Reader<'_>, out: &mut Writer) -> Result<bool> {
    let is_clip = source(input, out)?;
    let (time, speed, repeat): (Time, OldSpeed, Repeat) = input.get()?;
    let [returning, is_placed, has_ended]: [bool; 3] = input.get()?;
    let ([weight, _], is_current, interpolated): (Weight, bool, bool) = input.get()?;
    let status = match (is_placed, has_ended) {
        (true, _) => Status::Placed,
        (false, false) => Status::Running,
        (false, true) => Status::Ended,
    };
    is_clip.then(|| interpolated.put(out));
    (Clock { time, speed: speed.into(), repeat, returning, status }, weight).put(out);
    Ok(is_current)
}

fn queued_clip(input: &mut Reader<'_>, out: &mut Writer) -> Result<()> {
    let is_clip = source(input, out)?;
    let (repeat, speed): (Repeat, OldSpeed) = input.get()?;
    let (start, fade, ease) = input.get()?;
    let interpolated: bool = input.get()?;
    is_clip.then(|| interpolated.put(out));
    let speed = Speed::from(speed).value;
    CheckedPlay { repeat, speed, start, fade, ease, inertial: false }.put(out);
    Ok(())
}

/// Returns whether it is a clip, which still needs to say if it is interpolated.
fn source(input: &mut Reader<'_>, out: &mut Writer) -> Result<bool> {
    let (name, kind): (String, u8) = input.get()?;
    match kind {
        0 => (CLIP, (name, kind), input.get::<u32>()?).put(out),
        1 => (CLIP, (name, kind), input.get::<(u8, u32, bool)>()?).put(out),
        2 => (BLEND, name, input.get::<[f32; 2]>()?).put(out),
        _ => return Err(unknown("kind of source", kind)),
    }
    // It is not mirrored.
    false.put(out);
    Ok(kind != 2)
}
