use sinew::glam::{Quat, Vec3};
use sinew::player::Socket;
use sinew::{Buffers, Play, Skinning, Transform};

use crate::fixtures::*;

#[test]
fn overrides_carry_children_and_sockets_in_the_same_frame_until_cleared() {
    let (skeleton, [shoulder, hand]) = chain();
    let mut player = player_of([turned("A", &skeleton, &[(shoulder, rx(90.0))])]);
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    let tip = Socket::new(hand, Transform::from_translation(Vec3::Y));
    player.play("A", Play::looping()).unwrap();
    let mut assert_tip = |player: &sinew::Player, wanted: [f32; 3]| {
        let frame = player.evaluate(&mut buffers);
        assert_near(frame.socket(&tip).translation(), wanted, 1e-5);
        assert!(frame.animated(shoulder).rotation.abs_diff_eq(rx(90.0), 1e-6));
    };
    assert_tip(&player, [1.0, 0.0, 1.0]);
    player
        .add_rotation(shoulder, rz(90.0))
        .and_then(|()| player.add_rotation(shoulder, rz(90.0)))
        .unwrap();
    assert_tip(&player, [0.0, 1.0, 1.0]);
    player.override_rotation(shoulder, Quat::IDENTITY).and_then(|()| player.update(3.3)).unwrap();
    assert_tip(&player, [-1.0, 1.0, 0.0]);
    player
        .override_scale(shoulder, Vec3::splat(2.0))
        .and_then(|()| player.override_translation(hand, Vec3::Z))
        .unwrap();
    assert_tip(&player, [-2.0, 0.0, 2.0]);
    player.add_rotation(shoulder, None).unwrap();
    player.clear_override(hand);
    assert_tip(&player, [2.0, 2.0, 0.0]);
    player.clear_overrides();
    assert_tip(&player, [1.0, 0.0, 1.0]);
}

#[test]
fn a_bad_override_is_refused() {
    let (skeleton, [joint]) = chain();
    let mut player = player_of([turned("A", &skeleton, &[])]);
    assert_refused(player.override_translation(joint, Vec3::NAN), "\"J0\" is not finite");
    assert_refused(player.add_rotation(joint, Quat::from_array([0.0; 4])), "no length");
    assert_refused(player.override_scale(chain::<2>().1[1], Vec3::ONE), "another skeleton");
    assert_eq!(pose_of(&player), [Transform::IDENTITY]);
}
