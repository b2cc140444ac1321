//! The tracks of format version 1. They are one segment with no bends, so their numbers stay as they are.

use super::wire::{Reader, Result};
use crate::clip::grid::Grid;
use crate::error::ensure;
use crate::kernel::track::{MOST_BITS, Span, Target, Track, Tracks, get_bits};
use crate::kernel::{ROTATION, SCALE, TRANSLATION};
use crate::{JointId, Skeleton};

pub(super) fn get_tracks(
    input: &mut Reader<'_>,
    skeleton: &Skeleton,
    grid: Grid,
) -> Result<Tracks> {
    let mut tracks = Tracks::new(grid.len() - 1);
    get_part::<4>(input, skeleton, ROTATION.start, &mut tracks)?;
    get_part::<3>(input, skeleton, TRANSLATION.start, &mut tracks)?;
    get_part::<3>(input, skeleton, SCALE.start, &mut tracks)?;
    Ok(tracks)
}

/// Reads the rotations, the translations or the scales, whose components start at `first`.
fn get_part<const N: usize>(
    input: &mut Reader<'_>,
    skeleton: &Skeleton,
    first: usize,
    tracks: &mut Tracks,
) -> Result<()> {
    let frames = tracks.intervals() + 1;
    for _ in 0..input.get::<u32>()? {
        let (joint, bits, bases): (JointId, [u8; N], [f32; N]) = input.get()?;
        skeleton.check_joint(joint)?;
        ensure!(
            bits.iter().all(|&bits| bits <= MOST_BITS),
            "a track has more than {MOST_BITS} bits"
        );
        let stride: usize = bits.into_iter().map(usize::from).sum();
        let steps: [f32; N] = if stride > 0 { input.get()? } else { [0.0; N] };
        let bytes = input.take((frames * stride).div_ceil(8))?;
        let mut bit = 0;
        for (i, bits) in bits.into_iter().enumerate() {
            let counts = (0..if bits > 0 { frames } else { 0 })
                .map(|frame| get_bits(bytes, frame * stride + bit, bits));
            let span = Span { bits, base: bases[i], step: steps[i], counts: counts.collect() };
            let target = Target { lane: skeleton.layout().lane(joint), component: first + i };
            tracks.push(Track { target, spans: vec![span] });
            bit += usize::from(bits);
        }
    }
    Ok(())
}
