use sinew::glam::Vec3;
use sinew::ik::{Chain, Goal, LookAt, TwoBone};
use sinew::skin::Skin;
use sinew::{Asset, Buffers, Error, Play, Player, Skinning};

use crate::fixtures::*;

fn arm() -> (Player, [sinew::JointId; 4]) {
    let (skeleton, joints) = chain();
    let clip = turned("A", &skeleton, &[(joints[1], rz(90.0))]);
    let mut player = Player::new(
        &Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton)).clip(clip).build().unwrap(),
    );
    player.play("A", Play::looping()).unwrap();
    (player, joints)
}

#[test]
fn goals_are_solved_in_order_before_the_palette_and_the_animated_pose_stays_readable() {
    let (mut player, [shoulder, elbow, hand, finger]) = arm();
    let skeleton = player.asset().skeleton().clone();
    let reach = player.add_ik(TwoBone::new(&skeleton, shoulder, elbow, hand).unwrap()).unwrap();
    let point = player.add_ik(LookAt::new(&skeleton, hand, hand, Vec3::X).unwrap()).unwrap();
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    assert_eq!(player.evaluate(&mut buffers).outcome(reach), None);

    player
        .set_goal(point, Goal::at(Vec3::new(0.0, 5.0, 1.5)))
        .and_then(|()| player.set_goal(reach, Goal::at(Vec3::Z * 1.5)))
        .unwrap();
    let frame = player.evaluate(&mut buffers);
    assert!(frame.outcome(reach).unwrap().reached && frame.outcome(point).unwrap().reached);
    assert_near(frame.joint(finger).translation(), [0.0, 1.0, 1.5], 1e-4);
    assert_near(frame.palette().matrix(3).transform_point(Vec3::X * 3.0), [0.0, 1.0, 1.5], 1e-4);
    assert_near(frame.animated_in_model(finger).translation(), [1.0, 2.0, 0.0], 1e-4);

    let (snapshot, solved) = (player.snapshot(), points_of(&player, Skinning::Linear));
    player.set_goal(reach, None).and_then(|()| player.set_goal(point, None)).unwrap();
    assert_near(points_of(&player, Skinning::Linear)[3], [1.0, 2.0, 0.0], 1e-4);
    player.restore(&snapshot).unwrap();
    assert_eq!(points_of(&player, Skinning::Linear), solved);
}

#[test]
fn a_bad_goal_is_refused_and_ik_needs_level_0() {
    let (mut player, [shoulder, _, hand, _]) = arm();
    let reach =
        player.add_ik(Chain::new(player.asset().skeleton(), shoulder, hand).unwrap()).unwrap();
    let (baked, mut buffers) = (
        player.clip().unwrap().bake_model_space().unwrap(),
        Buffers::new(player.asset(), Skinning::Linear),
    );
    player.set_goal(reach, Goal::at(Vec3::Y)).unwrap();
    let before = player.snapshot();
    assert_refused(player.set_goal(reach, Goal::at(Vec3::NAN)), "the IK target");
    assert!(matches!(player.play(&baked, Play::once()), Err(Error::Level { feature: "IK", .. })));
    assert_eq!(player.snapshot(), before);
    player.set_goal(reach, None).and_then(|()| player.play(&baked, Play::once())).unwrap();
    assert!(matches!(player.set_goal(reach, Goal::at(Vec3::Y)), Err(Error::Level { .. })));
    assert!(matches!(player.evaluate_with(&mut buffers, |_| Ok(())), Err(Error::Level { .. })));
}

#[test]
fn a_step_of_the_games_own_can_set_and_turn_joints() {
    use sinew::glam::{Quat, Vec3};
    use sinew::{Asset, Buffers, Player, Skeleton, Skinning, Transform};
    let (mut skeleton, quarter) = (Skeleton::builder(), std::f32::consts::FRAC_PI_2);
    let root = skeleton.add("Root", None, Transform::from_rotation(Quat::from_rotation_y(quarter)));
    let arm = skeleton.add("Arm", Some(root), Transform::IDENTITY);
    let hand = skeleton.add("Hand", Some(arm), Transform::from_translation(Vec3::Y));
    let asset = Asset::builder(&skeleton.build().unwrap()).build().unwrap();
    let (player, mut buffers) = (Player::new(&asset), Buffers::new(&asset, Skinning::Linear));
    let frame = player.evaluate_with(&mut buffers, |body| {
        assert!(body.turn(arm, Quat::NAN).is_err());
        assert!(body.set_joint(arm, Transform::from_translation(Vec3::INFINITY)).is_err());
        body.set_joint(hand, Transform::from_translation(Vec3::Y * 2.0))?;
        body.turn(arm, Quat::from_rotation_z(quarter))
    });
    assert!(frame.unwrap().joint(hand).translation().abs_diff_eq(Vec3::NEG_X * 2.0, 1e-5));
}
