//! The marker ranges that a layer is in.
//!
//! At every instant the ranges that have begun are compared with those that the current clip is in.
//! So each begin gets its end, whatever stopped the clip.

use super::LayerState;
use super::clock::Status;
use super::event::{Cause, Event};
use super::source::Source;
use super::timeline::Track;
use crate::Clip;
use crate::machine::LayerId;

/// Which ranges of a layer's [`range_clip`](LayerState::range_clip) have begun and not ended. It is
/// packed to fill the layer's padding.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed)]
pub(crate) struct OpenRanges {
    pub bits: u32,
    pub mirrored: bool,
}

/// The ranges that a layer's current track is in.
#[derive(Clone, Copy)]
struct Inside<'a> {
    clip: &'a Clip,
    bits: u32,
    mirrored: bool,
}

impl<'a> Inside<'a> {
    /// A clock that was just placed is in none, so a clip that starts anew opens its ranges anew.
    #[inline]
    fn of(track: &'a Track<Source>, reversed: bool) -> Option<Self> {
        let (clip, offset) = track.source.timekeeper()?;
        if clip.ranges().is_empty() || track.clock.status == Status::Placed {
            return None;
        }
        let time = track.clock.time() + offset;
        let forward = track.clock.is_forward(reversed);
        let bits = clip.ranges().iter().enumerate().fold(0, |bits, (index, range)| {
            let is_inside = match forward {
                true => range.start() <= time && time < range.end(),
                false => range.start() < time && time <= range.end(),
            };
            bits | u32::from(is_inside) << index
        });
        Some(Self { clip, bits, mirrored: track.source.mirror().is_some() })
    }
}

impl LayerState {
    /// Ends the ranges that the layer is no longer in.
    #[inline]
    pub(super) fn end_ranges(&mut self, reversed: bool, layer: LayerId, events: &mut Vec<Event>) {
        let Some(clip) = &self.range_clip else { return };
        let OpenRanges { bits, mirrored } = self.ranges;
        let inside = self.timeline.current().and_then(|track| Inside::of(track, reversed));
        let same = inside.filter(|inside| inside.clip == clip && inside.mirrored == mirrored);
        let kept = bits & same.map_or(0, |inside| inside.bits);
        for index in indices(bits & !kept) {
            events.push(Event::new(clip, mirrored, Cause::RangeEnd(index), layer, 1.0));
        }
        self.ranges.bits = kept;
        if kept == 0 {
            self.range_clip = None;
        }
    }

    /// Begins those that it has entered, once the others have ended.
    #[inline]
    pub(super) fn begin_ranges(&mut self, reversed: bool, layer: LayerId, events: &mut Vec<Event>) {
        let inside = self.timeline.current().and_then(|track| Inside::of(track, reversed));
        if let Some(Inside { clip, bits, mirrored }) = inside
            && bits != self.ranges.bits
        {
            for index in indices(bits & !self.ranges.bits) {
                events.push(Event::new(clip, mirrored, Cause::RangeBegin(index), layer, 1.0));
            }
            self.range_clip = Some(clip.clone());
            self.ranges = OpenRanges { bits, mirrored };
        }
    }
}

fn indices(bits: u32) -> impl Iterator<Item = u32> {
    (0..u32::BITS - bits.leading_zeros()).filter(move |index| bits >> index & 1 == 1)
}
