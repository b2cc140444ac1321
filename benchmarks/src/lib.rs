//! What the benchmarks share.

use sinew::pose::Pose;
use sinew::skin::Skin;
use sinew::{Asset, Clip, Result, Transform};

/// Frames a second, at which peers are given their keys.
pub const RATE: f32 = 30.0;

/// The `.sinew` file that `SINEW_BENCH_FILE` names, or else the demo character. Without a skin, every
/// joint counts as a bone.
///
/// # Errors
/// The file cannot be loaded, or has no clip.
pub fn asset() -> Result<Asset> {
    let asset = std::env::var_os("SINEW_BENCH_FILE")
        .map_or_else(|| Ok(sinew_mannequin::asset()), Asset::load)?;
    if asset.clips().is_empty() {
        return Err(sinew::Error::Invalid("the file has no clip".into()));
    }
    match asset.skin().is_empty() {
        true => asset.to_builder().skin(Skin::at_rest(asset.skeleton())).build(),
        false => Ok(asset),
    }
}

/// For each joint, its transform in parent space at each frame of [`RATE`].
///
/// # Errors
/// The clip is not at level 0.
pub fn frames(clip: &Clip) -> Result<Vec<Vec<Transform>>> {
    let skeleton = clip.skeleton();
    let (mut pose, mut frames) = (Pose::new(skeleton), vec![Vec::new(); skeleton.len()]);
    for frame in 0..=(clip.duration() * RATE).round() as u32 {
        clip.sample(f64::from(frame) / f64::from(RATE), &mut pose)?;
        skeleton.joints().for_each(|joint| frames[joint.index()].push(pose.joint(joint)));
    }
    Ok(frames)
}
