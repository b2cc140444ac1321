//! The clips. Each is a function from a frame to a pose, sampled at every frame.

mod attack;
mod foot;
mod gait;
mod get_up;
mod jump;
mod pose;
mod stance;
mod takes;

use sinew::curve::{Channel, Key};
use sinew::glam::{DQuat, DVec3};
use sinew::{Clip, Result, Skeleton};

use crate::rig::Joint;
pub use get_up::clips as get_up_clips;
use pose::Pose;
pub use takes::takes;

const FRAME_RATE: f64 = 30.0;

pub fn clips(skeleton: &Skeleton) -> Result<Vec<Clip>> {
    let gait = |name, gait: &gait::Gait| bake(skeleton, name, gait.frames, |at| gait.pose(at));
    Ok(vec![
        bake(skeleton, "Idle", stance::FRAMES, stance::idle)?,
        gait("Walk", &gait::WALK)?,
        gait("Run", &gait::RUN)?,
        bake(skeleton, "Crouch", stance::FRAMES, stance::crouch)?,
        gait("CrouchWalk", &gait::CROUCH_WALK)?,
        bake(skeleton, "JumpUp", jump::APEX, jump::pose)?,
        bake(skeleton, "JumpDown", jump::END - jump::APEX, |at| jump::pose(jump::APEX + at))?,
        bake(skeleton, "Attack", attack::END, attack::pose)?,
    ])
}

fn bake(skeleton: &Skeleton, name: &str, frames: f64, pose: impl Fn(f64) -> Pose) -> Result<Clip> {
    let poses: Vec<Pose> = (0..=frames as u32).map(|frame| pose(frame.into())).collect();
    bake_placed(skeleton, name, &poses, |_| (DVec3::ZERO, DQuat::IDENTITY))
}

/// `place` gives where the character stands in each frame, and how it is turned.
fn bake_placed(
    skeleton: &Skeleton,
    name: &str,
    poses: &[Pose],
    place: impl Fn(usize) -> (DVec3, DQuat),
) -> Result<Clip> {
    let times = || (0..).map(|frame| f64::from(frame) / FRAME_RATE);
    let hips = poses
        .iter()
        .enumerate()
        .map(|(frame, pose)| (place(frame).0 + place(frame).1 * pose.hips()).as_vec3());
    let hips = Channel::linear(times().zip(hips))?;
    let mut clip = Clip::builder(name, skeleton)
        .frame_rate(FRAME_RATE)
        .translation(Joint::Hips.id(skeleton)?, hips);
    let mut rotations: Vec<_> = poses.iter().map(Pose::rotations).collect();
    // The hips come first.
    rotations.iter_mut().enumerate().for_each(|(frame, all)| all[0].1 = place(frame).1 * all[0].1);
    for (track, (joint, _)) in rotations[0].iter().enumerate() {
        let keys = times().zip(rotations.iter().map(|frame| frame[track].1.as_quat()));
        clip = clip.rotation(joint.id(skeleton)?, Channel::linear(keys)?);
    }
    clip.build()
}

/// The values at `time` on smooth curves through `keys`, which start and end at a standstill and
/// never overshoot.
fn keyed<const N: usize>(time: f64, keys: &[(f64, [f64; N])]) -> [f64; N] {
    std::array::from_fn(|part| {
        let keys = keys.iter().map(|(time, values)| Key::new(*time, values[part] as f32).smooth());
        Channel::new(keys).expect("there are keys, all finite").sample(time).into()
    })
}
