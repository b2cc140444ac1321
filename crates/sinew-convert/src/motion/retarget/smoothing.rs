//! Spreading a correction over the frames around it, and round the ends of a loop.

use sinew::Time;

/// The seconds over which a correction fades, and the hips dip.
const EASE: f64 = 0.2;

pub(super) struct Stride<'a> {
    pub times: &'a [Time],
    /// From the source's lengths to the target's.
    pub scale: f32,
    pub loops: bool,
}

/// A loop's frames three times over, so that the middle run has its neighbours; and where that starts.
pub(super) fn unrolled<T: Copy>(frames: &[T], loops: bool) -> (Vec<T>, usize) {
    match frames {
        [_, rest @ ..] if loops && !rest.is_empty() => {
            ([rest, rest, rest].concat(), rest.len() - 1)
        }
        _ => (frames.to_vec(), 0),
    }
}

pub(super) fn ease_frames(stride: &Stride<'_>) -> usize {
    stride.times.get(1).map_or(1, |step| (EASE / step.seconds()).clamp(1.0, 256.0) as usize)
}

/// A smooth curve that is nowhere below `values`, which are not negative.
pub(super) fn softened(values: &[f32], stride: &Stride<'_>) -> Vec<f32> {
    smoothed(&around(values, stride, |near| near.iter().copied().fold(0.0, f32::max)), stride)
}

/// The mean of the values around each.
pub(super) fn smoothed(values: &[f32], stride: &Stride<'_>) -> Vec<f32> {
    around(values, stride, |near| near.iter().sum::<f32>() / near.len() as f32)
}

fn around(values: &[f32], stride: &Stride<'_>, combine: impl Fn(&[f32]) -> f32) -> Vec<f32> {
    let (all, start) = unrolled(values, stride.loops);
    let reach = ease_frames(stride).div_ceil(2);
    let near = |frame: usize| &all[frame.saturating_sub(reach)..(frame + reach + 1).min(all.len())];
    (start..start + values.len()).map(|frame| combine(near(frame))).collect()
}
