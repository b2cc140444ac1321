//! From a clip to baked frames.

use sinew::clip::Level;
use sinew::math::DualQuat;
use sinew::pose::{ModelPose, Pose};
use sinew::{Result, Time, limits};

use super::losses::Losses;
use super::tree::Tree;
use super::{Job, Motion};
use crate::document::{ClipFile, Event, Spaces};

/// Gives the file, and a bound on what changing scale does, with the time when that is largest.
pub(super) fn write(
    clip: &dyn Motion,
    level: Level,
    job: &Job<'_>,
    tree: &Tree,
    losses: &Losses<'_>,
) -> Result<(Vec<u8>, (f32, Time))> {
    let (mut file, skeleton) = (heading(clip, level, job, tree)?, job.asset.skeleton());
    let (mut scratch, mut pose) = (Pose::new(skeleton), ModelPose::new(skeleton));
    let (bones, mut by_index) = (tree.bones(job), Vec::from_iter(0..tree.nodes.len()));
    by_index.sort_by_key(|&node| tree.nodes[node].index);
    let mut worst = (0.0, Time::ZERO);
    for frame in 0..file.frame_count {
        let ticks =
            i128::from(clip.end().ticks()) * i128::from(frame) / i128::from(file.frame_count);
        let time = Time::from_ticks(ticks as i64);
        clip.sample(time, &mut scratch, &mut pose)?;
        let worlds = tree.pose(job, |joint| {
            let (rigid, lost) = job.rigid.posed(&pose, joint);
            let lost = lost * losses.reach(joint);
            worst = if lost > worst.0 { (lost, time) } else { worst };
            rigid
        });
        let (Spaces { parent, world, bone }, out) = (file.spaces, &mut file.transforms);
        out.extend(by_index.iter().filter(|_| parent).map(|&node| tree.local(&worlds, node)));
        out.extend(by_index.iter().filter(|_| world).map(|&node| worlds[node]));
        let bones = bones.iter().zip(&by_index).filter(|_| bone);
        out.extend(bones.map(|(bone, &node)| worlds[node] * bone.offset));
    }
    Ok((file.to_bytes()?, worst))
}

/// All but the transforms.
fn heading(clip: &dyn Motion, level: Level, job: &Job<'_>, tree: &Tree) -> Result<ClipFile> {
    let (rate, nodes) = (job.settings.rate, tree.nodes.len());
    let ticks = clip.end().ticks() as u128 * u128::from(rate);
    let frames = usize::try_from(ticks.div_ceil(Time::SECOND.ticks() as u128).max(1));
    let frames = frames.unwrap_or(usize::MAX);
    limits::check("frames", frames, limits::FRAMES)?;
    let spaces = Spaces::of(job.settings.level.unwrap_or(level));
    let size = nodes + if spaces.bone { tree.bone_count as usize } else { 0 };
    let bytes = frames.saturating_mul(size * size_of::<DualQuat>());
    limits::check("bytes", bytes, limits::FILE_BYTES)?;
    let markers = clip.markers().into_iter().map(|(name, time)| (name.to_owned(), time));
    let edges = clip.ranges().into_iter().flat_map(|(name, [start, end])| {
        [(format!("{name}.begin"), start), (format!("{name}.end"), end)]
    });
    let events = markers.chain(edges).map(|(name, time)| {
        let frame = time.seconds() / clip.end().seconds() * frames as f64;
        // BBMOD plays whole frames, and never fires an event after the last.
        Event { frame: frame.round().min(frames as f64 - 1.0), name: name.as_str().into() }
    });
    Ok(ClipFile {
        spaces,
        frame_count: frames as u32,
        rate: rate.into(),
        node_count: nodes as u32,
        bone_count: tree.bone_count,
        transforms: Vec::with_capacity(frames * size),
        events: events.collect(),
        trailing: Vec::new(),
    })
}
