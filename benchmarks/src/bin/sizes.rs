//! Compresses each clip from frames at 30 Hz, as the peers are given it, and prints its size and time.

use std::time::{Duration, Instant};

use sinew::clip::Ending;
use sinew::{Clip, Result};
use sinew_benchmarks::{RATE, asset, frames};

fn main() -> Result<()> {
    for source in asset()?.clips() {
        let (skeleton, frames) = (source.skeleton(), frames(source)?);
        let (mut best, mut clip) = (Duration::MAX, source.clone());
        for _ in 0..5 {
            let start = Instant::now();
            let joints = skeleton.joints().zip(&frames);
            let builder = joints
                .fold(Clip::builder(source.name(), skeleton), |builder, (joint, own)| {
                    builder.frames(joint, own, RATE, Ending::Closed)
                });
            clip = builder.build()?;
            best = best.min(start.elapsed());
        }
        let (name, error) = (clip.name(), clip.accuracy().at_frames * 1e3);
        println!(
            "{name}: {} frames, {} bytes, {error:.3} mm, {best:.1?}",
            clip.frame_count(),
            clip.size_in_bytes()
        );
    }
    Ok(())
}
