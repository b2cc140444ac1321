//! What the logic must know of a state's clips: their lengths, and where their marker ranges are.

use std::ops::Range;

use super::cursor::{FOREVER, SHORTEST};
use super::{Cursor, Plays, Repeat, State, Window};
use crate::{Result, Time};

#[derive(Debug)]
pub(super) struct StateTiming {
    /// How much of each clip a pass plays.
    lengths: Vec<Time>,
    /// Each with its range's bit, counted from where a pass starts in the first clip.
    windows: Vec<(u64, [Time; 2])>,
    is_reversed: bool,
}

impl StateTiming {
    /// `loop_of` gives a clip's loop start and end.
    pub fn new(
        state: &State,
        windows: &[Window],
        loop_of: impl FnMut(&str) -> Result<Range<Time>>,
    ) -> Result<Self> {
        let mut played: Vec<_> = state.plays.clips().map(loop_of).collect::<Result<_>>()?;
        if state.repeat == Repeat::Once {
            played.iter_mut().for_each(|span| span.start = Time::ZERO);
        }
        let first = played.first().cloned().unwrap_or_default();
        let offset = |seconds: f32| {
            let time = Time::from_seconds(seconds).unwrap_or_default();
            time.min(first.end).max(first.start) - first.start
        };
        let window =
            |window: &Window| (1 << window.range.index(), [window.start, window.end].map(offset));
        Ok(Self {
            lengths: played.iter().map(|span| span.end - span.start).collect(),
            windows: windows.iter().map(window).collect(),
            is_reversed: state.speed < 0.0,
        })
    }

    /// The time of one pass.
    pub fn pass(&self, state: &State, floats: &[f32]) -> Time {
        // A single pose has no pace of its own, so it goes at the first clip's.
        let paced = |&length: &Time| if length < SHORTEST { self.lengths[0] } else { length };
        let ticks = self.lengths.iter().map(|length| paced(length).ticks() as f64);
        let length: f64 = match &state.plays {
            Plays::Space(space) => space.cycle(ticks, floats),
            _ => ticks.sum(),
        };
        let ticks = (length / f64::from(state.speed.abs())).ceil();
        let pass = Time::from_ticks(ticks as i64).min(FOREVER);
        if pass < SHORTEST { Time::ZERO } else { pass }
    }

    /// Each window's bit, with the progress of this pass for which it is open.
    pub fn windows(&self, cursor: Cursor) -> impl Iterator<Item = (u64, Range<Time>)> {
        self.windows.iter().map(move |&(bit, [start, end])| {
            let length = self.lengths.first().copied().unwrap_or_default();
            let progress = |offset: Time| {
                let ratio = cursor.pass.ticks() as f64 / length.ticks() as f64;
                let ticks = (offset.ticks() as f64 * ratio).ceil();
                if offset < length { Time::from_ticks(ticks as i64) } else { cursor.pass }
            };
            if self.is_reversed == cursor.returning {
                (bit, progress(start)..progress(end))
            } else {
                (bit, progress(length - end)..progress(length - start))
            }
        })
    }
}
