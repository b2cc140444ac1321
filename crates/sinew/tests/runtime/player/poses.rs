use sinew::glam::Vec3;
use sinew::player::LayerId;
use sinew::pose::Pose;
use sinew::{Buffers, Play, Player, Skinning};

use crate::fixtures::*;

fn standing() -> Player {
    let mut player = player_of([slide("Stand", &chain::<2>().0, 10.0, 10.0)]);
    player.play("Stand", Play::looping()).unwrap();
    player
}

fn pose_at(player: &Player, x: f32) -> Pose {
    let mut pose = Pose::new(player.asset().skeleton());
    pose.set_translation(pose.skeleton().joint("J0").unwrap(), Vec3::X * x);
    pose
}

#[test]
fn a_pose_fades_in_and_out_like_a_clip() {
    let mut player = standing();
    let pose = pose_at(&player, 2.0);
    player.layer_mut(LayerId::BASE).play_pose(&pose, Play::once().fade(1.0)).unwrap();
    player.update(0.25).unwrap();
    assert_close(x_of(&player), 8.0, 1e-5);
    player.update(5.0).unwrap();
    assert!(x_of(&player) == 2.0 && !player.is_finished());
    player.play("Stand", Play::looping().fade(1.0)).and_then(|()| player.update(0.25)).unwrap();
    assert_close(x_of(&player), 4.0, 1e-5);
}

#[test]
fn a_pose_that_changes_every_frame_keeps_its_fade() {
    let mut player = standing();
    for x in [100.0, 2.0] {
        let pose = pose_at(&player, x);
        player.layer_mut(LayerId::BASE).change_pose(&pose, Play::once().fade(1.0)).unwrap();
        player.update(0.25).unwrap();
    }
    assert_close(x_of(&player), 6.0, 1e-5);
}

#[test]
fn a_second_pose_starts_from_the_first() {
    let mut player = standing();
    let [first, second] = [2.0, 4.0].map(|x| pose_at(&player, x));
    player.layer_mut(LayerId::BASE).play_pose(&first, Play::once().cut()).unwrap();
    player.layer_mut(LayerId::BASE).play_pose(&second, Play::once().fade(1.0)).unwrap();
    assert_eq!(x_of(&player), 2.0);
    player.update(0.5).unwrap();
    assert_close(x_of(&player), 3.0, 1e-5);
}

#[test]
fn a_frames_pose_can_be_played_and_survives_a_snapshot() {
    let mut player = standing();
    let elbow = player.asset().skeleton().joint("J1").unwrap();
    player.override_rotation(elbow, rz(30.0)).unwrap();
    let mut pose = Pose::new(player.asset().skeleton());
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    player.evaluate(&mut buffers).copy_pose(&mut pose).unwrap();
    player.clear_overrides();
    player.layer_mut(LayerId::BASE).play_pose(&pose, Play::once().cut()).unwrap();

    let mut restored = Player::new(player.asset());
    restored.restore(&player.snapshot()).unwrap();
    assert_close(degrees_z(pose_of(&restored)[1].rotation), 30.0, 1e-4);
    assert_eq!(pose_of(&restored), pose_of(&player));
}

#[test]
fn a_pose_that_does_not_fit_is_refused() {
    let mut player = standing();
    let broken = pose_at(&player, f32::NAN);
    let mut layer = player.layer_mut(LayerId::BASE);
    assert_refused(layer.play_pose(&broken, Play::once()), "not finite");
    assert_refused(layer.play_pose(&Pose::new(&chain::<3>().0), Play::once()), "skeleton");
    assert_eq!(x_of(&player), 10.0);
}

/// It has gone along X at 2 m/s, in steps of 0.1 s, up to 0.4 m.
fn ragdoll() -> Player {
    let mut player = standing();
    for x in [0.0, 0.2, 0.4] {
        player.update(0.1).unwrap();
        let pose = pose_at(&player, x);
        player.layer_mut(LayerId::BASE).change_pose(&pose, Play::once().cut()).unwrap();
    }
    player
}

fn speed_on_getting_up(mut player: Player) -> f32 {
    player.play("Stand", Play::looping().inertial(10.0)).unwrap();
    player.update(0.001).unwrap();
    (x_of(&player) - 0.4) / 0.001
}

#[test]
fn a_pose_that_moves_keeps_its_velocity_also_through_a_snapshot() {
    assert_close(speed_on_getting_up(ragdoll()), 2.0, 0.01);
    let mut restored = standing();
    restored.restore(&ragdoll().snapshot()).unwrap();
    assert_eq!(speed_on_getting_up(restored), speed_on_getting_up(ragdoll()));
}

#[test]
fn a_pose_that_is_no_longer_changed_stands_still() {
    let mut player = ragdoll();
    player.update(1.0).unwrap();
    assert_close(speed_on_getting_up(player), 0.0, 0.01);
}
