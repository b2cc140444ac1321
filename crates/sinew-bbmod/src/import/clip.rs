//! From baked frames, in any spaces, to a clip.

use sinew::clip::{Ending, Level};
use sinew::math::DualQuat;
use sinew::{Clip, Error, Result, Skinning, Transform, limits};

use super::Model;
use super::rig::{Rig, not_rigid, unit};
use crate::document::{ClipFile, Frame};

/// A loop's seam may be this many times the clip's largest step.
const SEAM: f32 = 2.0;

pub(super) fn read(name: &str, file: &ClipFile, model: &Model) -> Result<Clip> {
    let rig = &model.rig;
    check(file, rig)?;
    let mut tracks = vec![Vec::new(); rig.indices.len()];
    for (number, frame) in file.frames().enumerate() {
        let pose = in_parent_space(frame, rig)
            .map_err(|node| not_rigid(&format!("node {node:?} in frame {number}")))?;
        tracks.iter_mut().zip(pose).for_each(|(track, local)| track.push(local.into()));
    }
    close(&mut tracks, model.size);
    let mut clip = Clip::builder(name, &rig.skeleton)
        .tolerance(model.tolerance)
        .model_size(model.size)
        .duration(f64::from(file.frame_count) / file.rate);
    for (joint, track) in rig.skeleton.joints().zip(&tracks) {
        clip = clip.frames(joint, track, file.rate, Ending::Closed);
    }
    for event in &file.events {
        let frame = event.frame.clamp(0.0, file.frame_count.into());
        clip = clip.marker(event.name.to_string(), frame / file.rate);
    }
    let clip = clip.build()?;
    match file.spaces.level() {
        _ if !model.keeps_levels => Ok(clip),
        Level::ParentSpace => Ok(clip),
        Level::ModelSpace => clip.bake_model_space(),
        Level::ShaderReady => clip.bake_palettes(model.asset.skin(), Skinning::DualQuat),
    }
}

fn check(file: &ClipFile, rig: &Rig) -> Result<()> {
    file.check()?;
    let (nodes, bones, rate) = (file.node_count, file.bone_count as usize, file.rate);
    let fault = if (nodes, bones) != (rig.node_count, rig.bones.len()) {
        format!(
            "the clip is for a model with {nodes} nodes and {bones} bones, but this one has {} and {}; \
             convert the model and the clip together",
            rig.node_count,
            rig.bones.len()
        )
    } else if file.transforms.is_empty() {
        "the clip holds no frames; convert it again at level 0, 1 or 2".into()
    } else if !(rate > 0.0 && rate.is_finite()) {
        format!("the clip has {rate} frames a second")
    } else {
        let slots = file.frames().len().saturating_mul(rig.skeleton.len());
        return limits::check("joint frames", slots, limits::JOINT_FRAMES);
    };
    Err(Error::Invalid(fault))
}

/// Each node relative to its parent, or the name of one that is damaged. In bone space alone, a node
/// that is no bone stays at rest.
fn in_parent_space<'a>(frame: Frame<'_>, rig: &'a Rig) -> Result<Vec<DualQuat>, &'a str> {
    let (skeleton, mut worlds) = (&rig.skeleton, Vec::<DualQuat>::new());
    let locals = skeleton.joints().zip(&rig.indices).map(|(joint, &index)| {
        let stored = |space: &[DualQuat]| {
            let found = space.get(index).map(|&found| unit(found).ok_or(skeleton.name(joint)));
            found.transpose().map(|found| found.map(|found| rig.axes.rigid(found)))
        };
        if let Some(local) = stored(frame.parent)? {
            return Ok(local);
        }
        let above = skeleton.parent(joint).map_or(DualQuat::IDENTITY, |up| worlds[up.index()]);
        let world = match (stored(frame.world)?, stored(frame.bone)?) {
            (Some(world), _) => world,
            (None, Some(skinning)) => skinning * rig.bones[index].1.inverse(),
            (None, None) => {
                above
                    * DualQuat::new(skeleton.rest(joint).rotation, skeleton.rest(joint).translation)
            }
        };
        worlds.push(world);
        Ok(above.inverse() * world)
    });
    locals.collect()
}

/// Adds the frame at the clip's end, which files lack: the first if the clip loops, or else the last.
fn close(tracks: &mut [Vec<Transform>], size: f32) {
    let step = |from: usize, to: usize| {
        let moves = tracks.iter().map(|track| {
            let (a, b) = (track[from], track[to]);
            let turn = (a.rotation - b.rotation).length().min((a.rotation + b.rotation).length());
            turn + a.translation.distance(b.translation) / size.max(f32::MIN_POSITIVE)
        });
        moves.sum::<f32>()
    };
    let last = tracks[0].len() - 1;
    let largest = (0..last).map(|frame| step(frame, frame + 1)).fold(0.0, f32::max);
    let end = if step(last, 0) <= largest * SEAM { 0 } else { last };
    tracks.iter_mut().for_each(|track| track.push(track[end]));
}
