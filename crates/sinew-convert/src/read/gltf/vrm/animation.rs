//! A `.vrma`'s expressions and gaze, which it stores as the motion of nodes.

use std::collections::BTreeMap;

use sinew::curve::Channel;
use sinew::glam::{EulerRot, Quat};
use sinew::rig::{GAZE_CURVES, expression_curve};

use super::File;
use crate::error::Fault;
use crate::read::gltf::schema::{Link, objects};
use crate::scene::{Take, Track};

/// Samples of the gaze from one key to the next, since its angles do not change evenly.
const PER_KEY: usize = 4;

objects! {
    Animation {
        expressions: Expressions,
        look_at: Holder,
    }
    Expressions {
        preset: BTreeMap<String, Holder>,
        custom: BTreeMap<String, Holder>,
    }
    Holder {
        node: Link,
    }
}

/// Makes curves of those nodes' tracks.
pub(super) fn read(file: &File<'_>, takes: &mut [Take]) -> Result<(), Fault> {
    let Some(Animation { expressions, look_at }) = file.get("VRMC_vrm_animation")? else {
        return Ok(());
    };
    let take_track = |take: &mut Take, holder: &Holder| -> Result<Option<Track>, Fault> {
        let node = file.joint(holder.node)?.map(|joint| joint.index());
        Ok(take
            .tracks
            .iter()
            .position(|track| Some(track.node) == node)
            .map(|index| take.tracks.remove(index)))
    };
    for take in takes {
        for (name, holder) in expressions.preset.iter().chain(&expressions.custom) {
            if let Some(keys) = take_track(take, holder)?.and_then(|track| track.translation) {
                take.curves.push((expression_curve(name), keys.map(|place| place.x)?));
            }
        }
        if let Some(keys) = take_track(take, &look_at)?.and_then(|track| track.rotation) {
            take.curves.extend(gaze_curves(&keys)?);
        }
    }
    Ok(())
}

fn gaze_curves(keys: &Channel<Quat>) -> sinew::Result<Vec<(String, Channel<f32>)>> {
    let mut times = Vec::new();
    for pair in keys.keys().windows(2) {
        let [start, end] = [pair[0].time(), pair[1].time()];
        times.extend((0..PER_KEY).map(|step| start + (end - start) * step as f64 / PER_KEY as f64));
    }
    times.extend(keys.keys().last().map(|key| key.time()));
    times.dedup();
    let mut angles = Vec::new();
    for &time in &times {
        let (yaw, pitch, _) =
            keys.sample_at(sinew::Time::from_seconds(time)?).to_euler(EulerRot::YXZ);
        angles.push([yaw.max(0.0), (-yaw).max(0.0), pitch]);
    }
    let curve = |(index, name): (usize, &str)| {
        Ok((
            name.into(),
            Channel::linear(
                times.iter().zip(&angles).map(|(&time, angles)| (time, angles[index])),
            )?,
        ))
    };
    GAZE_CURVES.into_iter().enumerate().map(curve).collect()
}
