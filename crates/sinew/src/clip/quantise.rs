//! From exact frames to quantised tracks.

use std::array::from_fn;
use std::ops::RangeInclusive;

use super::quantiser::{Quantiser, Range};
use super::raw::{Components, RawTrack};
use super::rounding::{Rounding, Tolerance};
use super::segments;
use crate::kernel::Planes;
use crate::kernel::track::{Span, Track, Tracks};

/// A motion of fewer values than this takes less room than its ranges, so it keeps [`AMPLE_BITS`].
const FEW_VALUES: usize = 1024;
const AMPLE_BITS: u8 = 16;
/// The most that a quaternion's component may err, whatever the tolerance, to stay near unit length.
const ROTATION_ERROR: f32 = 0.015;
/// The share of the tolerance by which a part is judged to be constant.
const CONSTANT_SHARE: f32 = 0.35;
/// The share that a component ends up with, more or less. Segments are chosen for it.
const USUAL_SHARE: f32 = 0.5;

/// The share of the tolerance that each component may use up at first, the factor by which that falls for
/// a part that causes a miss, and the share below which it has all the bits that there are.
const FIRST_SHARE: f32 = 1.3;
const REFINEMENT: f32 = 0.8;
const LEAST_SHARE: f32 = 0.02;
/// Once misses times parts come to this, all parts are refined at once, so that a vast rig is done in time.
const PATIENCE: usize = 200_000;

/// The coarsest tracks that hold the tolerance at their frames, or else the finest, as far as these `parts`
/// tell. `parents` has each lane's parent as a slot of model space.
pub(super) fn quantise(
    parts: &[RawTrack],
    intervals: usize,
    rest: &Planes,
    parents: &[u16],
    tolerance: Tolerance,
) -> Tracks {
    let usual = tolerance.metres * USUAL_SHARE;
    let mut tracks = Tracks::default();
    let mut rounding = Rounding::new(rest, parents, tolerance);
    let mut moving = Vec::new();
    for part in parts {
        match part.constant(tolerance.metres * CONSTANT_SHARE) {
            Some(value) => {
                tracks.constants.extend(part.targets().zip(value));
                rounding.set_constant(part, value);
            }
            None => moving.push(part),
        }
    }
    let values: usize = moving.iter().map(|part| part.values.len() * part.components.len()).sum();
    let least = if values < FEW_VALUES { AMPLE_BITS } else { 0 };
    let whole =
        moving.iter().flat_map(|part| Run::new(part, 0..=intervals, None, usual, least).tracks());
    tracks.segments = segments::best_lengths(
        &whole.filter(|track| track.spans[0].bits > 0).collect::<Vec<_>>(),
        intervals,
    );

    let targets = moving.iter().flat_map(|part| part.targets());
    let mut all: Vec<_> = targets.map(|target| Track { target, spans: Vec::new() }).collect();
    let mut starts = vec![None; moving.len()];
    let mut first = 0;
    for &length in &tracks.segments {
        let run = |index: usize, share: f32| {
            Run::new(
                moving[index],
                first..=first + length,
                starts[index],
                tolerance.metres * share,
                least,
            )
        };
        let runs = (tolerance.metres > 0.0)
            .then(|| refine(moving.len(), run, first..=first + length, &mut rounding));
        let runs = runs
            .flatten()
            .unwrap_or_else(|| (0..moving.len()).map(|index| run(index, 0.0)).collect());
        all.iter_mut()
            .zip(runs.iter().flat_map(Run::spans))
            .for_each(|(track, span)| track.spans.push(span));
        starts = runs.iter().map(|run| Some(run.value(length))).collect();
        first += length;
    }
    all.into_iter().for_each(|track| tracks.push(track));
    tracks.sort();
    tracks
}

/// Makes so many runs at a share of the tolerance, and refines those that cause a miss until all `frames` hold.
/// Gives `None` if they never do.
fn refine<'a>(
    count: usize,
    run: impl Fn(usize, f32) -> Run<'a>,
    frames: RangeInclusive<usize>,
    rounding: &mut Rounding<'_>,
) -> Option<Vec<Run<'a>>> {
    let mut shares = vec![FIRST_SHARE; count];
    let mut runs: Vec<_> = (0..count).map(|index| run(index, shares[index])).collect();
    let first = *frames.start();
    // A later segment's first frame is the last of the one before, and must stay so.
    let frames = usize::from(first > 0)..=frames.end() - first;
    let mut holding = 0;
    let mut misses = 0_usize;
    for frame in frames.clone().cycle() {
        while let Err(causes) = rounding.settle(&mut runs, first, frame) {
            misses += 1;
            let is_impatient = misses.is_multiple_of(PATIENCE.div_ceil(count.max(1)));
            let mut causes = if is_impatient { (0..count).collect() } else { causes };
            causes.retain(|&index| shares[index] > 0.0);
            if causes.is_empty() {
                return None;
            }
            for index in causes {
                shares[index] = Some(shares[index] * REFINEMENT)
                    .filter(|&share| share > LEAST_SHARE)
                    .unwrap_or(0.0);
                runs[index] = run(index, shares[index]);
            }
            holding = 0;
        }
        holding += 1;
        if holding == frames.clone().count() {
            break;
        }
    }
    Some(runs)
}

/// One part in one segment.
pub(super) struct Run<'a> {
    pub part: &'a RawTrack,
    pub quantisers: [Quantiser; 4],
    /// The component that has coarse steps, if one has.
    pub coarse: Option<usize>,
    /// For each frame, the value to round, and its counts.
    pub wanted: Vec<Components>,
    pub counts: Vec<[u32; 4]>,
}

impl<'a> Run<'a> {
    /// Gives each component the fewest bits that keep its own error within `budget`, in metres; but at
    /// least `least`, if it moves. If the value at the `start` is given, that comes out as it is.
    fn new(
        part: &'a RawTrack,
        frames: RangeInclusive<usize>,
        start: Option<Components>,
        budget: f32,
        least: u8,
    ) -> Self {
        let allowed = budget / part.lever;
        let allowed = if part.is_rotation() { allowed.min(ROTATION_ERROR) } else { allowed };
        let mut wanted = part.values[frames.clone()].to_vec();
        wanted[0] = start.unwrap_or(wanted[0]);
        let quantiser = |range, i: usize, allowed, least| {
            Quantiser::new(range, allowed, least, start.map(|start| start[i]))
        };
        let coarse = coarse_component(part, frames, allowed).filter(|_| least == 0);
        let coarse =
            coarse.map(|(i, allowed)| (i, quantiser(Range::of(&wanted)[i], i, allowed, 0)));
        if let Some((i, quantiser)) = coarse {
            for value in &mut wanted {
                let stretch = quantiser.value(quantiser.count(value[i])) / value[i];
                *value = value.map(|component| component * stretch);
            }
        }
        let ranges = Range::of(&wanted);
        let mut quantisers = from_fn(|i| quantiser(ranges[i], i, allowed, least));
        coarse.inspect(|&(i, quantiser)| quantisers[i] = quantiser);
        let counts =
            wanted.iter().map(|value| from_fn(|i| quantisers[i].count(value[i]))).collect();
        Self { part, quantisers, coarse: coarse.map(|(i, _)| i), wanted, counts }
    }

    pub fn value(&self, frame: usize) -> Components {
        from_fn(|i| self.quantisers[i].value(self.counts[frame][i]))
    }

    fn spans(&self) -> impl Iterator<Item = Span> {
        (0..self.part.components.len())
            .map(|i| self.quantisers[i].span(self.counts.iter().map(|counts| counts[i])))
    }

    fn tracks(&self) -> Vec<Track> {
        self.part
            .targets()
            .zip(self.spans())
            .map(|(target, span)| Track { target, spans: vec![span] })
            .collect()
    }
}

/// A quaternion's length means nothing. So the component that stays farthest from zero can be coarse, if
/// each frame is stretched until that component is exact. Frames of unequal length skew the way between
/// them, in proportion to how far apart they are. Gives that component, and how far it may be off.
fn coarse_component(
    part: &RawTrack,
    frames: RangeInclusive<usize>,
    allowed: f32,
) -> Option<(usize, f32)> {
    // The last frame also starts the next segment.
    let values = &part.values[*frames.start()..part.values.len().min(frames.end() + 2)];
    let (i, clearance) = Range::clearest(&Range::of(values)).filter(|_| part.is_rotation())?;
    let changes =
        values.windows(2).flat_map(|pair| (0..4).map(|i| (pair[1][i] - pair[0][i]).abs()));
    let coarse = clearance * (4.0 * allowed / changes.fold(1e-9, f32::max)).min(0.02);
    (coarse > allowed).then_some((i, coarse))
}
