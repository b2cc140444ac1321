//! What matching and warping remember.

use super::Pass;
use crate::error::ensure;
use crate::file::wire::{Reader, Result, Wire, Writer, put_each, put_str, wire_as, wire_struct};
use crate::matching::{Steering, Tags, Waypoint};
use crate::playback::Playback;
use crate::playback::matcher::{Matcher, SEARCH_TICKS, TICK};
use crate::playback::pilot::{Assist, Pilot};
use crate::playback::warp::Warp;
use crate::{Time, limits};

wire_as!(Tags as u64, |tags| tags.0, |bits| Tags(bits));
wire_struct!(Waypoint { position, facing });
wire_struct!(Steering { velocity, facing, path, capsule, tags });
wire_struct!(Assist { pace, nudge });
wire_struct!(Pilot { steering, moved, spring, since_tick, last_wanted, curve, assist });
wire_struct!(Matcher { pilot, layer, span, wait, rests, is_staggered; database });
wire_struct!(Warp { range, position, facing, turned, had_clip, has_begun });

pub(super) fn is_needed(playback: &Playback) -> bool {
    matcher_of(playback).is_some() || playback.is_warping()
}

fn matcher_of(playback: &Playback) -> Option<&Matcher> {
    playback
        .guides
        .as_ref()
        .filter(|_| !playback.asset.databases().is_empty())
        .map(|guides| &guides.matcher)
}

pub(super) fn put(playback: &Playback, out: &mut Writer) {
    matcher_of(playback).is_some().put(out);
    if let Some(matcher) = matcher_of(playback) {
        put_str(matcher.takes(&playback.asset).name(), out);
        playback.matching().is_some().put(out);
        matcher.put(out);
    }
    put_each(
        out,
        playback.guides.as_ref().map_or(&[][..], |guides| &guides.warps.0).iter(),
        Warp::put,
    );
}

/// Without an `input`, nothing is matched or warped.
pub(super) fn get(
    input: Option<&mut Reader<'_>>,
    playback: &mut Playback,
    pass: Pass,
) -> Result<()> {
    if pass == Pass::Apply {
        playback.layers.iter_mut().for_each(|layer| layer.is_matched = false);
        playback.guides.iter_mut().for_each(|guides| **guides = Default::default());
    }
    let Some(input) = input else { return Ok(()) };
    if input.get()? {
        get_matcher(input, playback, pass)?;
    }
    let count = input.get()?;
    limits::check("targets to warp to", count, limits::WARPS)?;
    for _ in 0..count {
        let warp: Warp = input.get()?;
        let is_sound =
            warp.facing.iter().chain([&warp.position]).all(|it| it.length_squared() <= 1e20)
                && warp.turned.abs() < 1e9;
        ensure!(is_sound, "the snapshot has a warp that cannot be");
        if pass == Pass::Apply {
            playback.guides.get_or_insert_default().warps.0.push(warp);
        }
    }
    Ok(())
}

fn get_matcher(input: &mut Reader<'_>, playback: &mut Playback, pass: Pass) -> Result<()> {
    let database = playback.asset.database_index(input.str()?)?;
    let (is_matched, matcher): (bool, Matcher) = input.get()?;
    let Pilot { steering, moved, spring, since_tick, last_wanted, curve, assist } = &matcher.pilot;
    steering.check()?;
    let vectors = [moved.translation, assist.nudge.translation, spring[0], spring[1], *last_wanted];
    let is_sound = usize::from(matcher.layer) < playback.layers.len()
        && (Time::ZERO..=TICK).contains(&matcher.wait)
        && (Time::ZERO..=Time::SECOND).contains(&since_tick.1)
        && matcher.rests < SEARCH_TICKS
        && vectors.iter().all(|vector| vector.length_squared() <= 1e24)
        && [moved.yaw, *curve, since_tick.0, assist.nudge.yaw, assist.pace]
            .iter()
            .all(|number| number.abs() < 1e12);
    ensure!(is_sound, "the snapshot has matching that cannot be");
    if pass == Pass::Apply {
        playback.layers[usize::from(matcher.layer)].is_matched = is_matched;
        playback.guides.get_or_insert_default().matcher = Matcher { database, ..matcher };
    }
    Ok(())
}
