//! From drafts to clips, at the levels that were asked for.

mod extent;
mod levels;
mod root_motion;

use extent::Extent;
use rayon::prelude::*;
use sinew::matching::Database;
use sinew::{Asset, Clip, Time, limits};

use crate::error::{Fault, fault};
use crate::motion::{Character, Draft, Entry, Walker, find_clip};
use crate::options::{Options, Progress};
use crate::warning::{Cause, Item, Warning};

/// Gives the character's model with those of its clips that the options keep.
pub(crate) fn run(
    Character { model, clips }: Character,
    options: &Options,
    warnings: &mut Vec<Warning>,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Asset, Fault> {
    let entries = choose(clips, &options.only_clips)?;
    let slots = entries.len().saturating_mul(model.skeleton().len());
    limits::check("clips times joints", slots, limits::CLIP_JOINTS)?;
    let wanted = levels::wanted(&entries, options)?;
    let extent = if entries.is_empty() { Extent::default() } else { Extent::of(&model)? };
    let walker = Walker::new(&model);
    let finish = |(entry, level): (Entry, _)| {
        let name = entry.name().to_owned();
        let mut causes = Vec::new();
        let clip = match entry {
            Entry::Finished(clip) if options.travel.is_none() => Ok(clip),
            entry => entry
                .into_draft()
                .and_then(|it| to_clip(it, &walker, &extent, options, &mut causes)),
        };
        let clip = clip.and_then(|clip| levels::bake(clip, level, &model, options));
        let clip = clip.map_err(|error| fault!("clip {name:?}: {error}"))?;
        causes.extend(shortfall(&clip));
        Ok::<_, Fault>((clip, causes))
    };
    let total = entries.len();
    let mut clips = Vec::new();
    let mut pending = entries.into_iter().zip(wanted).peekable();
    while let Some((next, _)) = pending.peek() {
        progress(Progress { stage: "clips", item: next.name(), done: clips.len(), total });
        let batch: Vec<_> = pending.by_ref().take(rayon::current_num_threads() * 4).collect();
        for finished in batch.into_par_iter().map(finish).collect::<Vec<_>>() {
            let (clip, causes) = finished?;
            warnings.extend(causes.into_iter().map(|cause| cause.about(Item::Clip, clip.name())));
            clips.push(clip);
        }
    }
    let has_its_takes = |database: &&Database| {
        database.spans().all(|(take, ..)| clips.iter().any(|clip| clip.name() == take.name()))
    };
    let (kept, lost): (Vec<_>, Vec<_>) = model.databases().iter().partition(has_its_takes);
    warnings.extend(lost.iter().map(|database| Cause::LostTakes(database.name().into()).into()));
    Ok(model.to_builder().set_databases(kept.into_iter().cloned()).set_clips(clips).build()?)
}

/// The entries that `wanted` names, or all if it is empty, in their own order.
fn choose(entries: Vec<Entry>, wanted: &[String]) -> Result<Vec<Entry>, Fault> {
    let mut chosen = vec![wanted.is_empty(); entries.len()];
    for wanted in wanted {
        chosen[find_clip(entries.iter().map(Entry::name), wanted)?] = true;
    }
    Ok(entries.into_iter().zip(chosen).filter_map(|(entry, is)| is.then_some(entry)).collect())
}

fn to_clip(
    mut draft: Draft,
    walker: &Walker,
    extent: &Extent,
    options: &Options,
    causes: &mut Vec<Cause>,
) -> sinew::Result<Clip> {
    let stride = walker.stride(&draft)?;
    let travel = draft.travel.or(options.travel);
    let extraction =
        travel.map(|it| root_motion::prepare(&mut draft, it, walker, causes)).transpose()?;
    let Draft { name, duration, frame_rate, joints, curves, marks, tolerance, .. } = draft;
    let mut clip = Clip::builder(name, &walker.body.skeleton)
        .duration(duration)
        .tolerance(tolerance.unwrap_or(options.tolerance_or_default()))
        .model_size(extent.size);
    clip = extent.reaches.iter().fold(clip, |clip, (&joint, &metres)| clip.reach(joint, metres));
    clip = frame_rate.into_iter().fold(clip, |clip, rate| clip.frame_rate(rate));
    clip = joints.into_iter().fold(clip, |clip, channels| clip.joint(channels));
    clip = curves.into_iter().fold(clip, |clip, (name, keys)| clip.curve(name, keys));
    // A `.glb` rounds its clips' lengths.
    clip = marks
        .markers
        .into_iter()
        .fold(clip, |clip, (name, at)| clip.marker(name, at.min(duration)));
    let clip =
        extraction.into_iter().flatten().fold(clip, |clip, how| clip.root_motion(how)).build()?;
    let clip = if travel.is_some_and(|it| !it.kept) { clip.without_root_motion() } else { clip };
    let clip =
        marks.fades.into_iter().try_fold(clip, |clip, [up, down]| clip.with_fades(up, down))?;
    let clip = marks.ranges.into_iter().try_fold(clip, |clip, (name, start, end)| {
        clip.with_range(name, start..end.min(duration))
    })?;
    let clip = stride.into_iter().try_fold(clip, |clip, stride| clip.with_stride(stride))?;
    let loop_start = Some(marks.loop_start).filter(|&start| start < duration).unwrap_or(0.0);
    clip.with_loop(marks.looping).with_loop_start(Time::from_seconds(loop_start)?)
}

/// For a clip that misses a tolerance.
fn shortfall(clip: &Clip) -> Option<Cause> {
    let accuracy = clip.accuracy();
    let cause = if accuracy.at_frames > accuracy.tolerance {
        let place = "at its frames, even at full precision";
        Cause::Inaccurate(accuracy.at_frames * 1e3, accuracy.tolerance * 1e3, place)
    } else {
        let place = "between its frames, even at the highest frame rate";
        Cause::Inaccurate(accuracy.between_frames * 1e3, accuracy.between_tolerance * 1e3, place)
    };
    (!accuracy.holds()).then_some(cause)
}
