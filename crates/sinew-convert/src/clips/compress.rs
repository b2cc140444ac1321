//! From drafts to clips.

use rayon::prelude::*;
use sinew::{Asset, Clip, limits};

use super::extent::Extent;
use super::{Draft, Entry};
use crate::error::{Fault, fault};
use crate::{Options, Progress};

/// Gives `model` with these clips.
pub(crate) fn add_clips(
    model: &Asset,
    entries: Vec<Entry>,
    options: &Options,
    warnings: &mut Vec<String>,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Asset, Fault> {
    let slots = entries.len().saturating_mul(model.skeleton().len());
    limits::check("clips times joints", slots, limits::CLIP_JOINTS)?;
    let (extent, total, mut clips) = (Extent::of(model)?, entries.len(), Vec::new());
    let mut entries = entries.into_iter().peekable();
    while let Some(next) = entries.peek() {
        progress(Progress { stage: "clips", item: next.name(), done: clips.len(), total });
        let batch: Vec<_> = entries.by_ref().take(rayon::current_num_threads() * 4).collect();
        let finish = |entry| match entry {
            Entry::Finished(clip) => Ok((None, clip)),
            Entry::Draft(draft) => {
                let name = draft.name.clone();
                let clip = to_clip(draft, model, &extent, options);
                clip.map(|clip| (shortfall(&clip), clip)).map_err(|e| fault!("clip {name:?}: {e}"))
            }
        };
        for finished in batch.into_par_iter().map(finish).collect::<Vec<_>>() {
            let (warning, clip) = finished?;
            warnings.extend(warning);
            clips.push(clip);
        }
    }
    Ok(model.to_builder().clips(clips).build()?)
}

fn to_clip(draft: Draft, model: &Asset, extent: &Extent, options: &Options) -> sinew::Result<Clip> {
    let mut clip = Clip::builder(draft.name, model.skeleton())
        .duration(draft.duration)
        .tolerance(options.tolerance)
        .model_size(extent.size);
    clip = extent.reaches.iter().fold(clip, |clip, (&joint, &metres)| clip.reach(joint, metres));
    clip = draft.frame_rate.into_iter().fold(clip, |clip, rate| clip.frame_rate(rate));
    clip = draft.joints.into_iter().fold(clip, |clip, channels| clip.joint(channels));
    clip = draft.curves.into_iter().fold(clip, |clip, (name, keys)| clip.curve(name, keys));
    draft.markers.into_iter().fold(clip, |clip, (name, time)| clip.marker(name, time)).build()
}

/// The warning for a clip that misses a tolerance.
pub(super) fn shortfall(clip: &Clip) -> Option<String> {
    let accuracy = clip.accuracy();
    let (error, tolerance, place) = if accuracy.at_frames > accuracy.tolerance {
        (accuracy.at_frames, accuracy.tolerance, "at its frames, even at full precision")
    } else {
        (
            accuracy.between_frames,
            accuracy.between_tolerance,
            "between its frames, even at the highest frame rate",
        )
    };
    (!accuracy.holds()).then(|| {
        let (name, error, tolerance) = (clip.name(), error * 1e3, tolerance * 1e3);
        format!("clip {name:?} is off by {error:.3} mm {place}; the tolerance is {tolerance:.3} mm")
    })
}
