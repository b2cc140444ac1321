//! A named Bezier animation drives a hand's target, while the head watches it.

use sinew::curve::{Animation, Channel, Key};
use sinew::glam::Vec3;
use sinew::ik::{Goal, Limit, LookAt, TwoBone};
use sinew::player::Animator;
use sinew::{Buffers, Play, Player, Skinning};

fn main() -> sinew::Result<()> {
    let key = |time: f32, x, y| Key::new(time, Vec3::new(x, y, 0.3)).smooth();
    let path =
        Channel::new([key(0.0, 0.2, 1.7), key(0.3, 0.4, 1.65), key(0.6, 0.5, 1.5)])?.ping_pong();
    let mut targets = Animator::new([Animation::new("Wave").with("hand", path)])?;
    targets.play("Wave", Play::looping())?;

    let hero = sinew_mannequin::asset();
    let (skeleton, joint) = (hero.skeleton(), |name| hero.skeleton().joint(name));
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::DualQuat));
    let arm = player.add_ik(TwoBone::new(
        skeleton,
        joint("UpperArm.L")?,
        joint("Forearm.L")?,
        joint("Hand.L")?,
    )?)?;
    let gaze = LookAt::new(skeleton, joint("Neck")?, joint("Head")?, Vec3::Z)?;
    let gaze = player.add_ik(gaze.with_limit(joint("Head")?, Limit::cone(0.6))?)?;
    player.play("Idle", Play::looping())?;

    for _ in 0..6 {
        targets.update(0.2)?;
        let target: Vec3 = targets.value("hand")?;
        player.set_goal(arm, Goal::at(target).pole(Vec3::new(1.0, 0.5, -0.3)))?;
        player.set_goal(gaze, Goal::at(target).weight(0.8))?;
        player.update(0.2)?;
        let frame = player.evaluate(&mut buffers);
        println!("target {target:.2}, hand {:.2}", frame.joint(joint("Hand.L")?).translation());
    }
    Ok(())
}
