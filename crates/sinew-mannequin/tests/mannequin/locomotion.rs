//! Stairs, warped strides and aiming.

use sinew::adjust::StrideWarp;
use sinew::clip::Stride;
use sinew::glam::{Quat, Vec3, vec3};
use sinew::ik::{Aim, Feet, Goal, Ground, TwoBone};
use sinew::machine::LayerId;
use sinew::{Buffers, JointId, Play, Player, Skinning, Transform};
use sinew_mannequin::{WALK_SPEED, asset};

const STEP: f32 = 1.0 / 60.0;

fn joint(name: &str) -> JointId {
    asset().skeleton().joint(name).unwrap()
}

/// The hips, the ankles and the toes in the world, in each frame of 4 s but the first half of one.
fn trace(
    player: &mut Player,
    place: impl Fn(f32) -> Vec3,
    height: impl Fn(Vec3) -> f32,
) -> Vec<[Vec3; 5]> {
    let joints = ["Hips", "Foot.L", "Foot.R", "Toe.L", "Toe.R"].map(joint);
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    let frame = |index: usize| {
        let place = place(index as f32 * STEP);
        player
            .update(STEP)
            .and_then(|()| player.set_place(Transform::from_translation(place)))
            .unwrap();
        let frame = player
            .evaluate_on(&mut buffers, |above| {
                Some(Ground::new(above.with_y(height(above)), Vec3::Y))
            })
            .unwrap();
        joints.map(|joint| place + frame.joint(joint).translation())
    };
    (0..240).map(frame).collect::<Vec<_>>().split_off(30)
}

#[test]
fn on_stairs_the_hips_glide_and_no_foot_enters_a_step() {
    let rest = ["Foot.L", "Toe.L"]
        .map(|name| asset().skeleton().rest_in_model(joint(name)).translation().y);
    for (rise, snaps) in [(0.17, false), (0.17, true), (-0.17, false), (-0.17, true)] {
        let height = |at: Vec3| (at.z / 0.3).floor() * rise;
        let place = |time: f32| {
            let at = Vec3::Z * WALK_SPEED * time;
            at.with_y(if snaps { height(at) } else { (at.z / 0.3 - 0.5) * rise })
        };
        let mut player = Player::new(&asset());
        player.play("Walk", Play::looping()).unwrap();
        player.add_stage(Feet::humanoid(asset().skeleton()).unwrap()).unwrap();
        let frames = trace(&mut player, place, height);
        let jump =
            frames.windows(2).map(|pair| (pair[1][0].y - pair[0][0].y).abs()).fold(0.0, f32::max);
        // The stairs themselves rise 13 mm in a frame.
        assert!(jump < 0.04, "the hips jump {jump} m on steps of {rise}");
        for [_, feet @ ..] in frames {
            for (index, foot) in feet.into_iter().enumerate() {
                assert!(
                    foot.y > height(foot) + rest[index / 2] - 0.005,
                    "{foot} on steps of {rise}"
                );
            }
        }
    }
}

/// The mean speed of a toe that is on the floor.
fn slide(frames: &[[Vec3; 5]]) -> f32 {
    let floor = asset().skeleton().rest_in_model(joint("Toe.L")).translation().y + 0.003;
    let steps = frames.windows(2).flat_map(|pair| [3, 4].map(|toe| [pair[0][toe], pair[1][toe]]));
    let speeds: Vec<_> = steps
        .filter(|[from, to]| from.y.max(to.y) < floor)
        .map(|[from, to]| from.distance(to) / STEP)
        .collect();
    assert!(speeds.len() > frames.len() / 2);
    speeds.iter().sum::<f32>() / speeds.len() as f32
}

#[test]
fn one_forward_cycle_steps_at_any_velocity_without_sliding() {
    let walk = asset()
        .clip("Walk")
        .unwrap()
        .with_stride(Stride { velocity: Vec3::Z * WALK_SPEED, stances: None })
        .unwrap();
    for (degrees, speed) in
        (0..8).flat_map(|way| [0.6, 2.0].map(|speed| (way as f32 * 45.0, speed)))
    {
        let velocity = Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z * speed;
        let mut player = Player::new(&asset());
        player.play(&walk, Play::looping()).unwrap();
        let plain = slide(&trace(&mut player.clone(), |time| velocity * time, |_| 0.0));
        player.layer_mut(LayerId::BASE).set_clip_speed(StrideWarp::pace(&walk, speed)).unwrap();
        let warp = player.add_stage(StrideWarp::humanoid(walk.skeleton()).unwrap()).unwrap();
        player.stage_mut(warp).unwrap().set_velocity(velocity).unwrap();
        let warped = slide(&trace(&mut player, |time| velocity * time, |_| 0.0));
        assert!(plain > 0.5 && warped < 0.1, "{warped} m/s for {plain} at {velocity}");
    }
}

#[test]
fn a_barrel_points_at_its_target_and_the_hands_stay_as_they_were_to_each_other() {
    let hero = asset();
    let [left, right] = ["Hand.L", "Hand.R"].map(joint);
    let mut buffers = Buffers::new(&hero, Skinning::Linear);
    let mut player = Player::new(&hero);
    player.play("Crouch", Play::looping()).unwrap();
    let frame = player.evaluate(&mut buffers);
    let into_hand = frame.joint(right).inverse().unwrap();
    let barrel = into_hand
        * Transform::from_translation(frame.joint(right).translation() + Vec3::Y * 0.1).to_matrix();
    let animated = into_hand.transform_point(frame.joint(left).translation());
    let aim = Aim::new(hero.skeleton(), ["Spine", "Chest"].map(joint), right, barrel).unwrap();
    let arm = TwoBone::new(hero.skeleton(), joint("UpperArm.L"), joint("Forearm.L"), left).unwrap();
    let grip = vec3(0.2, 0.0, -0.1);
    for (aim, wanted) in [
        (aim.clone(), animated),
        (aim.with_support(arm, grip).unwrap(), barrel.transform_point(grip)),
    ] {
        let mut player = player.clone();
        let aim = player.add_ik(aim).unwrap();
        for target in
            [vec3(5.0, 1.0, 1.0), vec3(-2.0, 4.0, 3.0), vec3(0.0, 0.0, 1.5), vec3(30.0, 0.0, 90.0)]
        {
            player.set_goal(aim, Goal::at(target)).unwrap();
            let frame = player.evaluate(&mut buffers);
            let seen = (frame.joint(right) * barrel).inverse().unwrap().transform_point(target);
            assert!(
                seen.normalize().distance(Vec3::Z) < 0.1_f32.to_radians(),
                "{target} is at {seen}"
            );
            let held = frame
                .joint(right)
                .inverse()
                .unwrap()
                .transform_point(frame.joint(left).translation());
            assert!(held.distance(wanted) < 1e-3);
        }
    }
}
