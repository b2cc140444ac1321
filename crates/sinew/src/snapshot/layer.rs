//! One layer: its weight, its tracks, its queue and its open ranges.

use arrayvec::ArrayVec;

use super::source::{Library, put_clip, put_source};
use super::{Pass, poses};
use crate::curve::Ease;
use crate::error::ensure;
use crate::file::wire::{
    Reader, Result, Wire, Writer, put_each, put_str, wire_as, wire_enum, wire_struct,
};
use crate::machine::Repeat;
use crate::playback::clock::{Clock, Status};
use crate::playback::fade::{FadingWeight, Timer};
use crate::playback::speed::Speed;
use crate::playback::timeline::{SLOTS, Timeline, Track};
use crate::playback::{CheckedPlay, Driver, LayerState, OpenRanges, Source};
use crate::{Asset, Clip, Time};

wire_struct!(Timer { elapsed, length });
wire_struct!(FadingWeight { from, to, timer });
wire_struct!(CheckedPlay { repeat, speed, start, fade, ease, inertial });
wire_enum!(Status, "status of a clock", { Placed = 0, Running = 1, Ended = 2, Arriving = 3 });
wire_as!(
    Clock as ((Time, Speed), (Repeat, bool, Status)),
    |clock| ((clock.time, clock.speed), (clock.repeat, clock.returning, clock.status)),
    |((time, speed), (repeat, returning, status))| Clock { time, speed, repeat, returning, status }
);

/// All of a layer that is a plain number.
pub(super) struct Header {
    pub is_one_off: bool,
    pub weight: FadingWeight,
    pub fade: Timer,
    pub ease: Ease,
    pub making_room: Timer,
    pub empty: f32,
    pub current: Option<u8>,
    pub changed: bool,
    pub cuts_in: bool,
}

wire_struct!(Header {
    is_one_off,
    weight,
    fade,
    ease,
    making_room,
    empty,
    current,
    changed,
    cuts_in
});

pub(super) fn put(layer: &LayerState, asset: &Asset, out: &mut Writer) {
    let Timeline { fade, ease, making_room, empty, current, changed, cuts_in, .. } = layer.timeline;
    let making_room = making_room.get();
    let is_one_off = layer.driver == Driver::OneOff;
    let weight = layer.weight;
    put_str(layer.name(), out);
    Header { is_one_off, weight, fade, ease, making_room, empty, current, changed, cuts_in }
        .put(out);
    put_each(out, layer.timeline.tracks.iter(), |track, out| {
        put_source(&track.source, asset, out);
        (track.clock, track.weight).put(out);
        poses::put(&track.source, layer, out);
    });
    put_each(out, layer.timeline.queue.iter(), |(source, how), out| {
        put_source(source, asset, out);
        how.put(out);
    });
    layer.range_clip.is_some().put(out);
    if let Some(clip) = &layer.range_clip {
        put_clip(clip, asset, out);
        (layer.ranges.bits, layer.ranges.mirrored).put(out);
    }
}

pub(super) fn get(
    input: &mut Reader<'_>,
    layer: &mut LayerState,
    library: &Library<'_>,
    pass: Pass,
) -> Result<()> {
    let name = input.str()?;
    ensure!(
        name == layer.name(),
        "the snapshot has layer {name:?} where this character has {:?}",
        layer.name()
    );
    let header: Header = input.get()?;
    let mut tracks = ArrayVec::<_, SLOTS>::new();
    for _ in 0..input.get::<u32>()? {
        let track = get_track(input, library)?;
        poses::get(input, &track.source, layer, library.asset, pass)?;
        ensure!(tracks.try_push(track).is_ok(), "the snapshot fades too many clips at once");
    }
    ensure!(header.is_sound(&tracks), "the snapshot has a fade that cannot be");
    if pass == Pass::Apply {
        header.apply(layer);
        layer.timeline.tracks = tracks;
        layer.timeline.queue.clear();
    }
    for _ in 0..input.get::<u32>()? {
        let queued = get_queued(input, library)?;
        if pass == Pass::Apply {
            layer.timeline.queue.to_mut().push(queued);
        }
    }
    let ranges = get_ranges(input, library)?;
    if pass == Pass::Apply {
        (layer.range_clip, layer.ranges) = ranges;
    }
    Ok(())
}

impl Header {
    fn is_sound(&self, tracks: &ArrayVec<Track<Source>, SLOTS>) -> bool {
        let is_in_time = |timer: Timer| (Time::ZERO..=timer.length).contains(&timer.elapsed);
        let weights = tracks.iter().map(|track| track.weight).chain([self.empty]);
        let is_momentum = |track: &Track<Source>| matches!(track.source, Source::Momentum { .. });
        let current = self.current.map(|slot| tracks.get(usize::from(slot)));
        let weights_fit = match self.fade.is_running() {
            true => (weights.clone().sum::<f32>() - 1.0).abs() < 0.01,
            // A fade that is over has dropped the tracks that it started from.
            false => tracks.len() == usize::from(current.is_some()),
        };
        let makes_room = current.flatten().is_some_and(|track| track.weight == 0.0)
            && self.making_room.is_running();
        [self.fade, self.making_room, self.weight.timer].into_iter().all(is_in_time)
            && weights.chain([self.weight.from, self.weight.to]).all(|x| (0.0..=1.0).contains(&x))
            && weights_fit
            && self.making_room.length <= Time::SECOND
            && current.is_none_or(|track| track.is_some_and(|track| !is_momentum(track)))
            && !tracks.iter().skip(1).any(is_momentum)
            && tracks.is_full() == makes_room
    }

    fn apply(&self, layer: &mut LayerState) {
        if layer.driver != Driver::Game {
            layer.driver = if self.is_one_off { Driver::OneOff } else { Driver::State };
        }
        layer.weight = self.weight;
        let timeline = &mut layer.timeline;
        timeline.fade = self.fade;
        timeline.ease = self.ease;
        timeline.making_room.set(self.making_room);
        timeline.empty = self.empty;
        timeline.current = self.current;
        timeline.changed = self.changed;
        timeline.cuts_in = self.cuts_in;
    }
}

fn get_track(input: &mut Reader<'_>, library: &Library<'_>) -> Result<Track<Source>> {
    let source = library.source(input)?;
    let (mut clock, weight): (Clock, f32) = input.get()?;
    Speed::new(clock.speed.value)?;
    clock.fit(&source);
    Ok(Track { source, clock, weight })
}

fn get_queued(input: &mut Reader<'_>, library: &Library<'_>) -> Result<(Source, CheckedPlay)> {
    let source = library.source(input)?;
    let how: CheckedPlay = input.get()?;
    Speed::new(how.speed)?;
    let is_sound = source.clip().is_some() && how.fade.is_none_or(|fade| fade >= Time::ZERO);
    ensure!(is_sound, "the snapshot has a queue that cannot be");
    Ok((source, how))
}

fn get_ranges(input: &mut Reader<'_>, library: &Library<'_>) -> Result<(Option<Clip>, OpenRanges)> {
    if !input.get::<bool>()? {
        return Ok((None, OpenRanges::default()));
    }
    let clip = library.clip(input)?;
    let (bits, mirrored): (u32, bool) = input.get()?;
    // A new export may have fewer.
    let bits = bits & !u32::MAX.unbounded_shl(clip.ranges().len() as u32);
    Ok((Some(clip), OpenRanges { bits, mirrored }))
}
