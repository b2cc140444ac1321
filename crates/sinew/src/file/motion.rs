//! A clip's joints over time. A file holds them track by track, whatever their layout in memory.

use glam::Quat;

use super::version1;
use super::wire::{Reader, Result, Wire, Writer, put_each, wire_struct};
use crate::clip::JointChannels;
use crate::clip::grid::Grid;
use crate::clip::motion::Motion;
use crate::error::ensure;
use crate::kernel::frames::Packed;
use crate::kernel::track::{
    Decoded, LEAST_STEP, MOST_BEND, MOST_BITS, SEGMENT_UNIT, Span, Target, Track, Tracks, get_bits,
    largest, put_bits,
};
use crate::kernel::{COMPONENTS, ROTATION};
use crate::math::quat;
use crate::{JointId, Skeleton, sort};

/// The one encoding that there is. Another needs only a tag of its own.
const SEGMENTED: u8 = 1;

wire_struct!(JointChannels { joint, translation, rotation, scale });

pub(super) fn put(motion: &Motion, skeleton: &Skeleton, out: &mut Writer) {
    let tracks = motion.packed.unpack(&skeleton.layout().rest);
    let put_target = |target: Target, out: &mut Writer| {
        (skeleton.layout().joints[target.lane], target.component as u8).put(out);
    };
    SEGMENTED.put(out);
    tracks.segments.put(out);
    put_each(out, tracks.constants.iter(), |&(target, value), out| {
        put_target(target, out);
        value.put(out);
    });
    for list in [&tracks.moving, &tracks.bends] {
        put_each(out, list.iter(), |track, out| {
            put_target(track.target, out);
            track.spans.iter().for_each(|span| put_span(span, out));
        });
    }
    motion.stepped.put(out);
}

pub(super) fn get(
    input: &mut Reader<'_>,
    skeleton: &Skeleton,
    grid: Grid,
    version: u32,
) -> Result<Motion> {
    let mut tracks = match version {
        1 => version1::get_tracks(input, skeleton, grid)?,
        _ => get_tracks(input, skeleton, grid)?,
    };
    tracks.sort();
    check(&tracks, skeleton)?;
    let stepped: Vec<JointChannels> = input.get()?;
    stepped.iter().try_for_each(|channels| skeleton.check_joint(channels.joint))?;
    Ok(Motion { grid, packed: Packed::new(&tracks, &skeleton.layout().rest), stepped })
}

fn get_tracks(input: &mut Reader<'_>, skeleton: &Skeleton, grid: Grid) -> Result<Tracks> {
    let encoding: u8 = input.get()?;
    ensure!(encoding == SEGMENTED, "the clip has encoding {encoding}, which needs a newer Sinew");
    let intervals = grid.len() - 1;
    let segments: Vec<usize> = input.get()?;
    let fits = segments.iter().all(|length| (1..=intervals).contains(length))
        && segments.iter().try_fold(intervals, |left, &length| left.checked_sub(length)) == Some(0)
        && segments.iter().rev().skip(1).all(|length| length % SEGMENT_UNIT == 0);
    ensure!(fits, "the clip's segments do not fit its frames");
    let constants = input.list(|input| Ok((get_target(input, skeleton)?, input.get()?)))?;
    let mut get_list = |lengths: &[usize]| {
        input.list(|input| {
            let target = get_target(input, skeleton)?;
            let spans = lengths.iter().map(|&length| get_span(input, length));
            Ok(Track { target, spans: spans.collect::<Result<_>>()? })
        })
    };
    let moving = get_list(&segments.iter().map(|length| length + 1).collect::<Vec<_>>())?;
    let bends = get_list(&[intervals])?;
    Ok(Tracks { segments, constants, moving, bends })
}

fn get_target(input: &mut Reader<'_>, skeleton: &Skeleton) -> Result<Target> {
    let (joint, component): (JointId, u8) = input.get()?;
    skeleton.check_joint(joint)?;
    ensure!(usize::from(component) < COMPONENTS, "a joint has no component {component}");
    Ok(Target { lane: skeleton.layout().lane(joint), component: component.into() })
}

fn put_span(span: &Span, out: &mut Writer) {
    (span.bits, span.base).put(out);
    if span.bits > 0 {
        span.step.put(out);
        let bits = usize::from(span.bits);
        let start = out.len();
        let end = start + (span.counts.len() * bits).div_ceil(8);
        out.resize(end + 4, 0);
        for (index, &count) in span.counts.iter().enumerate() {
            put_bits(&mut out[start..], index * bits, count);
        }
        out.truncate(end);
    }
}

fn get_span(input: &mut Reader<'_>, length: usize) -> Result<Span> {
    let (bits, base): (u8, f32) = input.get()?;
    ensure!(bits <= MOST_BITS, "a track has more than {MOST_BITS} bits");
    if bits == 0 {
        return Ok(Span::constant(base));
    }
    let step = input.get()?;
    let bytes = input.take((length * usize::from(bits)).div_ceil(8))?;
    let counts = (0..length).map(|index| get_bits(bytes, index * usize::from(bits), bits));
    Ok(Span { bits, base, step, counts: counts.collect() })
}

fn check(tracks: &Tracks, skeleton: &Skeleton) -> Result<()> {
    let moving = tracks.moving.iter().map(|track| track.target);
    let mut targets: Vec<_> =
        tracks.constants.iter().map(|&(target, _)| target).chain(moving).collect();
    sort::ascending(&mut targets);
    let bends_differ = tracks.bends.is_sorted_by(|a, b| a.target < b.target);
    ensure!(targets.is_sorted_by(|a, b| a < b) && bends_differ, "a component has two tracks");

    let name = |target: Target| skeleton.name(skeleton.layout().joints[target.lane]);
    for &(target, value) in &tracks.constants {
        ensure!(value.is_finite(), "a track of joint {:?} is not finite", name(target));
    }
    for Track { target, spans } in tracks.moving.iter().chain(&tracks.bends) {
        for span in spans {
            ensure!(
                span.bits == 0 || span.step >= LEAST_STEP,
                "a track has a step that does not fit its bits"
            );
            let highest = span.base + span.step * largest(span.bits) as f32;
            ensure!(highest.is_finite(), "a track of joint {:?} is not finite", name(*target));
        }
    }
    let mut rotations = tracks.parts(ROTATION, &skeleton.layout().rest);
    ensure!(rotations.all(|part| holds_rotations(&part)), "a rotation track holds no rotations");
    Ok(())
}

/// Whether each frame is near unit length and not opposite to the next, and the way between them is not
/// bent far, so that every pose can be normalised.
fn holds_rotations(part: &Decoded<4>) -> bool {
    let dot = |a: [f32; 4], b: [f32; 4]| quat::dot(Quat::from_array(a), Quat::from_array(b));
    let is_sound = |frames: &Vec<[f32; 4]>| {
        frames.iter().all(|&frame| (0.9..1.1).contains(&dot(frame, frame)))
            && frames.windows(2).all(|pair| dot(pair[0], pair[1]) > -0.1)
    };
    part.segments.iter().all(is_sound)
        && part.bends.as_flattened().iter().all(|bend| bend.abs() <= MOST_BEND)
}
