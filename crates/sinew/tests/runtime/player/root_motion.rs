use sinew::clip::{Extraction, RootMotion};
use sinew::curve::{Channel, Key};
use sinew::glam::Vec3;
use sinew::player::Layer;
use sinew::pose::Mask;
use sinew::{Clip, Play, Player, Skeleton, Skinning, Transform};

use crate::fixtures::*;

fn walk(name: &str, skeleton: &Skeleton, metres: f32) -> Clip {
    slide(name, skeleton, 0.0, metres).with_root_motion(skeleton.joint_at(0).unwrap()).unwrap()
}

fn travel(player: &mut Player, seconds: f64, steps: u32) -> Transform {
    let mut character = Transform::IDENTITY;
    for _ in 0..steps {
        player.update(seconds / f64::from(steps)).unwrap();
        player.root_motion().apply(&mut character);
    }
    character
}

#[test]
fn each_way_of_playing_travels_its_own_distance() {
    let clip = walk("Walk", &chain::<1>().0, 1.0);
    let ways = [
        (Play::looping(), 2.5),
        (Play::looping().speed(-1.0), -2.5),
        (Play::ping_pong(), 0.5),
        (Play::once(), 1.0),
    ];
    for (how, metres) in ways {
        for steps in [1, 10, 150] {
            let mut player = player_of([clip.clone()]);
            player.play("Walk", how).unwrap();
            assert_near(travel(&mut player, 2.5, steps).translation, Vec3::X * metres, 1e-4);
            assert_close(x_of(&player), 0.0, 1e-4);
        }
    }
}

#[test]
fn a_finished_clip_and_a_seek_move_nothing() {
    let mut player = player_of([walk("Walk", &chain::<1>().0, 1.0)]);
    player
        .play("Walk", Play::once())
        .and_then(|()| player.seek(1.0))
        .and_then(|()| player.update(0.5))
        .unwrap();
    assert_eq!(player.root_motion(), RootMotion::NONE);
}

#[test]
fn a_turning_loop_stays_on_course_at_any_step() {
    let (skeleton, [root]) = chain();
    let clip = Clip::builder("Turn", &skeleton)
        .translation(root, Channel::linear([(0.0, Vec3::ZERO), (1.0, Vec3::Z)]).unwrap())
        .rotation(root, Channel::linear([(0.0, ry(0.0)), (1.0, ry(90.0))]).unwrap());
    let clip = clip.root_motion(root).build().unwrap();
    for steps in [1, 3, 7, 120] {
        for (loops, end) in [(2.0, [1.0, 0.0, 1.0]), (4.0, [0.0; 3])] {
            let mut player = player_of([clip.clone()]);
            player.play("Turn", Play::looping()).unwrap();
            let character = travel(&mut player, loops, steps);
            assert_near(character.translation, end, 1e-5);
            assert_near(character.rotation * Vec3::Z, ry(90.0 * loops as f32) * Vec3::Z, 1e-5);
        }
    }
}

#[test]
fn a_fade_blends_the_speeds_with_no_drift() {
    let (skeleton, _) = chain::<1>();
    for steps in [1, 60] {
        let mut player = player_of([
            walk("Walk", &skeleton, 1.0),
            walk("Run", &skeleton, 3.0),
            turned("Idle", &skeleton, &[]),
        ]);
        player
            .play("Walk", Play::looping())
            .and_then(|()| player.play("Run", Play::looping().fade(1.0)))
            .unwrap();
        assert_near(travel(&mut player, 2.0, steps).translation, Vec3::X * 5.0, 1e-4);
        player.play("Idle", Play::looping().fade(1.0)).unwrap();
        assert_near(travel(&mut player, 2.0, steps).translation, Vec3::X * 1.5, 1e-4);
    }
}

#[test]
fn a_layer_moves_the_root_only_as_far_as_its_mask_holds_it() {
    let (skeleton, [_, arm]) = chain();
    let upper = Layer::new("Top").mask(Mask::none(&skeleton).with_subtree(arm, 1.0).unwrap());
    for (layer, clip, metres) in [
        (upper.clone(), "Run", 1.0),
        (upper, "Idle", 1.0),
        (Layer::new("Top").weight(0.5), "Run", 2.0),
        (Layer::new("Top"), "Idle", 0.0),
    ] {
        let mut player = player_of([
            walk("Walk", &skeleton, 1.0),
            walk("Run", &skeleton, 3.0),
            turned("Idle", &skeleton, &[]),
        ]);
        let top = player.add_layer(layer).unwrap();
        player
            .play("Walk", Play::looping())
            .and_then(|()| player.layer_mut(top).play(clip, Play::looping().cut()))
            .unwrap();
        assert_near(travel(&mut player, 1.0, 10).translation, Vec3::X * metres, 1e-4);
    }
}

#[test]
fn the_root_times_the_remaining_pose_is_the_original() {
    let mut builder = Skeleton::builder();
    let armature = builder.add("Armature", None, Transform::from_rotation(rx(-90.0)));
    let hips = builder.add("Hips", Some(armature), Transform::IDENTITY);
    builder.add("Leg", Some(hips), Transform::from_translation(Vec3::new(0.2, 0.1, -0.5)));
    let skeleton = builder.build().unwrap();
    let path = [(0.0, Vec3::new(0.3, 0.0, 1.0)), (1.0, Vec3::new(0.3, -1.0, 1.05))];
    let turn = [(0.0, rz(0.0)), (0.5, rz(140.0) * ry(5.0)), (1.0, rz(280.0))];
    let clip = Clip::builder("Spin", &skeleton).translation(hips, Channel::linear(path).unwrap());
    let clip = clip.rotation(hips, Channel::linear(turn).unwrap()).build().unwrap();
    let ways = [
        (Extraction::new(hips), 280.0, 0.0),
        (Extraction::new(hips).with_height().without_yaw(), 0.0, 0.05),
    ];
    for (how, degrees, rise) in ways {
        let [mut whole, mut split] =
            [clip.clone(), clip.with_root_motion(how).unwrap()].map(|clip| player_of([clip]));
        [&mut whole, &mut split]
            .into_iter()
            .for_each(|player| player.play("Spin", Play::once()).unwrap());
        let mut character = Transform::IDENTITY;
        for _ in 0..10 {
            whole.update(0.1).and_then(|()| split.update(0.1)).unwrap();
            split.root_motion().apply(&mut character);
            assert_near(
                character.transform_point(points_of(&split, Skinning::Linear)[2]),
                points_of(&whole, Skinning::Linear)[2],
                2e-4,
            );
        }
        let total = split.clip().unwrap().root_motion_at(sinew::Time::SECOND);
        assert_close(total.yaw.to_degrees(), degrees, 0.01);
        assert_close(total.translation.y, rise, 1e-4);
    }
}

#[test]
fn a_prop_that_travels_beside_the_hips_does_not_go_twice_as_far() {
    let mut builder = Skeleton::builder();
    let root = builder.add("Root", None, Transform::IDENTITY);
    let [hips, props] = ["Hips", "Props"].map(|n| builder.add(n, Some(root), Transform::IDENTITY));
    let staff = builder.add("Staff", Some(props), Transform::IDENTITY);
    let skeleton = builder.build().unwrap();
    let forwards = |from| Channel::linear([(0.0, from), (1.0, from + Vec3::Z)]).unwrap();
    let clip = Clip::builder("Walk", &skeleton)
        .translation(hips, forwards(Vec3::ZERO))
        .rotation(hips, Channel::linear([(0.0, ry(0.0)), (1.0, ry(90.0))]).unwrap())
        .translation(staff, forwards(Vec3::X));
    let mut player = player_of([clip.root_motion(hips).build().unwrap()]);
    player.play("Walk", Play::once()).unwrap();
    let character = travel(&mut player, 1.0, 10);
    let points = points_of(&player, Skinning::Linear);
    assert_near(character.transform_point(points[staff.index()]), [1.0, 0.0, 1.0], 1e-4);
    assert_near(points[props.index()], Vec3::ZERO, 1e-4);
}

#[test]
fn a_root_that_jumps_does_so_at_its_exact_time() {
    let (skeleton, [root]) = chain();
    let keys = [Key::new(0.0, Vec3::ZERO).step(), Key::new(0.51, Vec3::ONE)];
    let clip = Clip::builder("Blink", &skeleton).translation(root, Channel::new(keys).unwrap());
    let mut player = player_of([clip.duration(1.0).root_motion(root).build().unwrap()]);
    player.play("Blink", Play::once()).unwrap();
    for (seconds, moved, height) in [(0.509, [0.0; 3], 0.0), (0.001, [1.0, 0.0, 1.0], 1.0)] {
        assert_near(travel(&mut player, seconds, 1).translation, moved, 1e-5);
        assert_near(pose_of(&player)[0].translation, Vec3::Y * height, 1e-4);
    }
}

#[test]
fn extraction_follows_smooth_keys_between_the_frames() {
    let (skeleton, [hips]) = chain();
    let key = |i: u8| Key::new(f64::from(i) / 10.0, Vec3::ONE * 0.3 * f32::from(i % 2)).smooth();
    let hop = Channel::new((0..11).map(key)).unwrap();
    let clip = Clip::builder("Hop", &skeleton).translation(hips, hop.clone()).root_motion(hips);
    let mut player = player_of([clip.build().unwrap()]);
    player.play("Hop", Play::once()).unwrap();
    let mut character = Transform::IDENTITY;
    for _ in 0..100 {
        player.update(0.007).unwrap();
        player.root_motion().apply(&mut character);
        let found = character.transform_point(pose_of(&player)[0].translation);
        assert_near(found, hop.sample(player.time()), 1e-3);
    }
}

#[test]
fn a_vast_step_in_a_blend_ends() {
    let mut player = player_of([walk("Walk", &chain::<1>().0, 1.0)]);
    player.add_layer(Layer::new("Top").weight(0.5)).unwrap();
    player.play("Walk", Play::once()).unwrap();
    assert_near(travel(&mut player, 1e9, 1).translation, Vec3::X, 1e-4);
}
