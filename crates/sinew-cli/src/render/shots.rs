//! The character in each frame of a picture.

use anyhow::{Result, ensure};
use sinew::machine::Machine;
use sinew::{Asset, Clip, Controller, Time, Transform};
use sinew_preview::Film;

use super::{Args, LONGEST};
use crate::console::Console;
use crate::playback;
use crate::route::{RATE, Route, Runner};
use crate::timeline::Timeline;

/// How long springs swing before the first frame, in seconds.
const SETTLING: f32 = 2.0;

pub fn of_clip(
    args: &Args,
    is_gif: bool,
    asset: &Asset,
    clip: Option<&Clip>,
) -> Result<(Film, Vec<Runner>)> {
    let moving = clip.filter(|_| is_gif);
    // A GIF repeats, so it plays what a loop would.
    let loop_start = moving.map_or(0.0, |clip| clip.loop_start().seconds() as f32);
    let start = args.playback.time.unwrap_or(loop_start);
    let film = args.look.film(moving.map_or(0.0, |clip| clip.duration() - start));
    let mut buffers = args.playback.buffers(asset);
    let mut shot = Runner::new(playback::player_at(asset, clip, 0.0)?);
    let mut shots = Vec::new();
    // Before the clip's start, its first pose holds while the springs come to hang.
    let mut from = start - SETTLING;
    for time in (0..film.frame_count()).map(|frame| start + film.time(frame)) {
        let swings = !asset.rig().springs.is_empty();
        let steps = if swings {
            ((time - from) * RATE as f32).ceil().clamp(1.0, LONGEST * RATE as f32)
        } else {
            1.0
        };
        for step in (0..steps as usize).rev() {
            shot.player.update((time - from).max(0.0) / steps)?;
            seek(&mut shot, clip, time - (time - from) * step as f32 / steps)?;
            if swings {
                shot.sense(&mut buffers)?;
            }
        }
        from = time;
        shots.push(shot.clone());
    }
    Ok((film, shots))
}

fn seek(shot: &mut Runner, clip: Option<&Clip>, seconds: f32) -> Result<()> {
    let Some(clip) = clip else { return Ok(()) };
    let seconds = f64::from(seconds).clamp(0.0, clip.end().seconds());
    shot.player.seek(seconds)?;
    shot.place = Transform::IDENTITY;
    clip.root_motion_at(Time::from_seconds(seconds)?).apply(&mut shot.place);
    Ok(())
}

/// Of a controller, of steering along a route, or of both.
pub fn of_run(
    args: &Args,
    is_gif: bool,
    asset: &Asset,
    machine: Option<&Machine>,
    route: Option<&Route>,
    console: Console,
) -> Result<(Film, Vec<Runner>)> {
    let until = args.until.or(route.map(|route| route.end().seconds() as f32));
    let start = args.playback.time.or(until.filter(|_| !is_gif)).unwrap_or(0.0);
    let end = until.filter(|_| is_gif).unwrap_or(start);
    ensure!(start <= LONGEST, "a controller is drawn for at most {LONGEST} s; lower --time");
    ensure!(end <= LONGEST, "a path is drawn for at most {LONGEST} s; give an earlier --until");
    ensure!(!is_gif || end > start, "a GIF of a controller needs an --until beyond {start} s");
    let film = args.look.film(end - start);
    let controller = machine.map(|machine| Controller::new(asset, machine)).transpose()?;
    let mut shot = match (controller, route) {
        (Some(controller), Some(route)) => Runner::steered(controller.into(), route)?,
        (Some(controller), None) => Runner::new(controller.into()),
        (None, route) => Runner::matched(asset, None, route.unwrap_or(&Route::default()))?,
    };
    let mut timeline = machine.map(|machine| Timeline::new(&args.set, machine)).transpose()?;
    let mut buffers = args.playback.buffers(asset);
    let mut shots = Vec::new();
    for frame in 0..film.frame_count() {
        for time in shot.times_to(Time::from_seconds(start + film.time(frame))?) {
            route.into_iter().try_for_each(|route| shot.steer(route))?;
            match &mut timeline {
                Some(timeline) => timeline.play_to(time, &mut shot)?,
                None => shot.advance(time - shot.now)?,
            }
            shot.sense(&mut buffers)?;
        }
        shots.push(shot.clone());
    }
    let warnings = timeline.map_or(Vec::new(), |timeline| timeline.warnings);
    console.warn(args.controller.sources.first().unwrap_or(&args.source.file), &warnings)?;
    Ok((film, shots))
}
