//! From takes to clips.

use sinew::clip::JointChannels;
use sinew::curve::{Channel, Value};
use sinew::mesh::Morph;
use sinew::{Clip, Skeleton, Time, limits};

use super::extent::Extent;
use super::hierarchy::joint_of;
use crate::error::{Fault, fault};
use crate::scene::{Scene, Take};
use crate::{Options, Progress};

/// Compresses the chosen takes.
pub(super) fn to_clips(
    scene: &mut Scene,
    skeleton: &Skeleton,
    extent: &Extent,
    options: &Options,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Vec<Clip>, Fault> {
    for (index, take) in scene.takes.iter_mut().enumerate().filter(|(_, take)| take.name.is_empty())
    {
        take.name = format!("clip_{index}");
    }
    let takes =
        choose_clips(std::mem::take(&mut scene.takes), |take| &take.name, &options.only_clips)?;
    let slots = takes.len().saturating_mul(skeleton.len());
    limits::check("clips times joints", slots, limits::CLIP_JOINTS)?;
    let (total, mut clips) = (takes.len(), Vec::new());
    for (done, take) in takes.into_iter().enumerate() {
        let name = take.name.clone();
        progress(Progress { stage: "clips", item: &name, done, total });
        let clip = to_clip(take, skeleton, &scene.morphs, extent, options)
            .map_err(|error| fault!("clip {name:?}: {error}"))?;
        scene.warnings.extend(shortfall(&clip));
        clips.push(clip);
    }
    Ok(clips)
}

/// The items that `wanted` names, or all if it is empty, in their own order.
pub(crate) fn choose_clips<T>(
    items: Vec<T>,
    name: fn(&T) -> &str,
    wanted: &[String],
) -> Result<Vec<T>, Fault> {
    let mut chosen = vec![wanted.is_empty(); items.len()];
    for wanted in wanted {
        chosen[find_clip(&items, name, wanted)?] = true;
    }
    Ok(items.into_iter().zip(chosen).filter_map(|(item, chosen)| chosen.then_some(item)).collect())
}

/// A clip is named by its name, or else by its index.
pub(crate) fn find_clip<T>(
    items: &[T],
    name: fn(&T) -> &str,
    wanted: &str,
) -> Result<usize, Fault> {
    let by_index = wanted.parse().ok().filter(|&index| index < items.len());
    Ok(sinew::find_name("clip", wanted, items.iter().map(name))
        .or_else(|error| by_index.ok_or(error))?)
}

fn to_clip(
    mut take: Take,
    skeleton: &Skeleton,
    morphs: &[Morph],
    extent: &Extent,
    options: &Options,
) -> sinew::Result<Clip> {
    if options.trim {
        trim(&mut take)?;
    }
    let mut clip = Clip::builder(take.name, skeleton)
        .duration(take.duration)
        .tolerance(options.tolerance)
        .model_size(extent.size);
    for (&joint, &metres) in &extent.reaches {
        clip = clip.reach(joint, metres);
    }
    if let Some(rate) = take.frame_rate {
        clip = clip.frame_rate(rate);
    }
    for track in take.tracks {
        let mut channels = JointChannels::new(joint_of(skeleton, track.node));
        (channels.translation, channels.rotation, channels.scale) =
            (track.translation, track.rotation, track.scale);
        clip = clip.joint(channels);
    }
    take.morphs
        .into_iter()
        .fold(clip, |clip, (morph, weight)| clip.curve(&morphs[morph].name, weight))
        .build()
}

/// Moves all channels together, so that the earliest key is at 0.
fn trim(take: &mut Take) -> sinew::Result<()> {
    let joints = take.tracks.iter().flat_map(|track| {
        let vectors = track.translation.iter().chain(&track.scale).map(Channel::start);
        vectors.chain(track.rotation.iter().map(Channel::start))
    });
    let start = joints.chain(take.morphs.iter().map(|(_, weight)| weight.start())).min();
    let start = start.unwrap_or_default().max(Time::ZERO).seconds().min(take.duration);
    take.duration = (Time::from_seconds(take.duration)? - Time::from_seconds(start)?).seconds();
    for track in &mut take.tracks {
        track
            .translation
            .iter_mut()
            .chain(&mut track.scale)
            .try_for_each(|channel| advance(channel, start))?;
        track.rotation.iter_mut().try_for_each(|channel| advance(channel, start))?;
    }
    take.morphs.iter_mut().try_for_each(|(_, weight)| advance(weight, start))
}

fn advance<T: Value>(channel: &mut Channel<T>, seconds: f64) -> sinew::Result<()> {
    let keys = channel.keys().iter().zip(channel.times());
    // Starting from the exact time keeps a key on its frame.
    *channel = Channel::new(
        keys.map(|(key, time)| key.clone().delayed(time.seconds() - key.time() - seconds)),
    )?;
    Ok(())
}

/// The warning for a clip that misses a tolerance.
pub(crate) fn shortfall(clip: &Clip) -> Option<String> {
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
