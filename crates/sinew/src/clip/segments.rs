//! Cutting a long clip into segments, each with ranges of its own.
//!
//! A component covers less ground in a few seconds than in the whole clip, so it needs fewer bits there.

use std::collections::BTreeSet;

use crate::kernel::rows::{ROW_BYTES, row_of};
use crate::kernel::track::{SEGMENT_UNIT, Track};

/// The longest segment that is tried, in units, beside the whole clip.
const LONGEST: usize = 48;

/// The lowest and the highest count of each track.
type Ranges = Vec<[u32; 2]>;

/// The intervals of the segments in which tracks that have one would take the least memory.
pub(super) fn best_lengths(tracks: &[Track], intervals: usize) -> Vec<usize> {
    let rows: BTreeSet<_> = tracks.iter().map(|track| row_of(track.target)).collect();
    let frame_at = |unit: usize| (unit * SEGMENT_UNIT).min(intervals);
    let ranges_in = |frames: std::ops::RangeInclusive<usize>| -> Ranges {
        tracks.iter().map(|track| range_of(&track.spans[0].counts[frames.clone()])).collect()
    };
    let bytes = |ranges: &Ranges, intervals: usize| {
        let bits: usize = ranges.iter().map(|&range| usize::from(bits_for(range))).sum();
        bits.div_ceil(8) * (intervals + 1) + rows.len() * ROW_BYTES
    };
    let units: Vec<_> = (0..intervals.div_ceil(SEGMENT_UNIT))
        .map(|unit| ranges_in(frame_at(unit)..=frame_at(unit + 1)))
        .collect();

    // For each number of units, the fewest bytes that hold them, and where their last segment starts.
    let mut best = vec![(0, 0)];
    for end in 1..=units.len() {
        let mut ranges = units[end - 1].clone();
        let choices = (end.saturating_sub(LONGEST)..end).rev().map(|start| {
            for (range, unit) in ranges.iter_mut().zip(&units[start]) {
                *range = [range[0].min(unit[0]), range[1].max(unit[1])];
            }
            (best[start].0 + bytes(&ranges, frame_at(end) - frame_at(start)), start)
        });
        let choice = choices.min().unwrap_or_default();
        best.push(choice);
    }
    if bytes(&ranges_in(0..=intervals), intervals) <= best[units.len()].0 {
        return vec![intervals];
    }
    let ends = std::iter::successors(Some(units.len()), |&end| {
        Some(best[end].1).filter(|&start| start > 0)
    });
    let mut lengths: Vec<_> = ends.map(|end| frame_at(end) - frame_at(best[end].1)).collect();
    lengths.reverse();
    lengths
}

fn range_of(counts: &[u32]) -> [u32; 2] {
    counts.iter().fold([u32::MAX, 0], |[low, high], &count| [low.min(count), high.max(count)])
}

fn bits_for([low, high]: [u32; 2]) -> u8 {
    (u32::BITS - (high - low).leading_zeros()) as u8
}
