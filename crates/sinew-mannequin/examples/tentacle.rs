//! A tentacle of twelve bones follows a point round a circle, with no player and no clips.

use sinew::glam::Vec3;
use sinew::ik::{Body, Chain, Goal, Limit, Scratch};
use sinew::pose::{ModelPose, Pose};
use sinew::{Skeleton, Transform};

fn main() -> sinew::Result<()> {
    let mut skeleton = Skeleton::builder();
    let mut joints = vec![skeleton.add("Base", None, Transform::IDENTITY)];
    for index in 0..12 {
        joints.push(skeleton.add(
            format!("Ring{index}"),
            Some(joints[index]),
            Transform::from_translation(Vec3::Y * 0.1),
        ));
    }
    let skeleton = skeleton.build()?;
    let tentacle = Chain::new(&skeleton, joints[0], joints[12])?;
    let tentacle = joints
        .iter()
        .try_fold(tentacle, |chain, &joint| chain.with_limit(joint, Limit::cone(0.6)))?;

    let (mut pose, mut model, mut scratch) =
        (Pose::new(&skeleton), ModelPose::new(&skeleton), Scratch::new(&skeleton));
    for step in 0..8 {
        let (sine, cosine) = (step as f32 * 0.8).sin_cos();
        // Starting from the last frame's pose makes it trail after the target.
        let outcome = tentacle.solve(
            &mut Body::new(&mut pose, &mut model, &mut scratch)?,
            &Goal::at(Vec3::new(cosine, 1.0, sine) * 0.6),
        )?;
        println!(
            "tip {:.2}, middle {:.2}, reached: {}",
            model.joint(joints[12]).translation(),
            model.joint(joints[6]).translation(),
            outcome.reached
        );
    }
    Ok(())
}
