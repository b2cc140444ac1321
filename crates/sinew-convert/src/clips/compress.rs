//! From drafts to clips.

use rayon::prelude::*;
use sinew::clip::Extraction;
use sinew::glam::Vec3;
use sinew::{Asset, Clip, limits};

use super::extent::Extent;
use super::{Draft, Entry, Travel};
use crate::error::{Fault, fault};
use crate::gait::{LEVEL, Walker, traveller};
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
        let finish = |entry: Entry| match entry {
            Entry::Finished(clip) if options.travel.is_none() => Ok((None, clip)),
            entry => {
                let name = entry.name().to_owned();
                let clip = entry.into_draft().and_then(|own| to_clip(own, model, &extent, options));
                clip.map(|clip| (shortfall(&clip), clip)).map_err(|e| fault!("clip {name:?}: {e}"))
            }
        };
        for finished in batch.into_par_iter().map(finish).collect::<Vec<_>>() {
            let (warning, clip) = finished?;
            warnings.extend(warning);
            clips.push(clip);
        }
    }
    Ok(model.to_builder().set_clips(clips).build()?)
}

fn to_clip(draft: Draft, model: &Asset, extent: &Extent, options: &Options) -> sinew::Result<Clip> {
    let travel = draft.travel.or(options.travel);
    let extraction = travel.map(|travel| extraction(&draft, travel, model)).transpose()?.flatten();
    let mut clip = Clip::builder(draft.name, model.skeleton())
        .duration(draft.duration)
        .tolerance(draft.tolerance.unwrap_or(options.tolerance_or_default()))
        .model_size(extent.size);
    clip = extent.reaches.iter().fold(clip, |clip, (&joint, &metres)| clip.reach(joint, metres));
    clip = draft.frame_rate.into_iter().fold(clip, |clip, rate| clip.frame_rate(rate));
    clip = draft.joints.into_iter().fold(clip, |clip, channels| clip.joint(channels));
    clip = draft.curves.into_iter().fold(clip, |clip, (name, keys)| clip.curve(name, keys));
    clip = draft.markers.into_iter().fold(clip, |clip, (name, time)| clip.marker(name, time));
    let clip = extraction.into_iter().fold(clip, |clip, how| clip.root_motion(how)).build()?;
    let clip = if travel.is_some_and(|own| !own.kept) { clip.without_root_motion() } else { clip };
    Ok(clip.with_loop(draft.looping))
}

fn extraction(draft: &Draft, travel: Travel, model: &Asset) -> sinew::Result<Option<Extraction>> {
    let skeleton = model.skeleton();
    let found = || traveller(draft, skeleton, &Walker::new(model).trunk());
    let Some(joint) = travel.joint.map_or_else(found, |joint| Ok(Some(joint)))? else {
        return Ok(None);
    };
    let mut how = Extraction::new(joint);
    how = if travel.yaw { how } else { how.without_yaw() };
    how = if travel.height { how.with_height() } else { how };
    if !travel.kept {
        // Hips that sway beside a straight path keep their sway, or the feet would take it.
        let path = draft.paths(skeleton, &[joint])?.1.concat();
        let way = |place: &Vec3| (place - path[0]) * LEVEL;
        let along = way(&path[path.len() - 1]).normalize_or_zero();
        let aside = path.iter().map(|own| way(own).distance(along * way(own).dot(along)));
        if aside.fold(0.0, f32::max) < skeleton.size() * 0.1 {
            how = how.along(along);
        }
    }
    Ok(Some(how))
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
