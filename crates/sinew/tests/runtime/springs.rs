//! Spring bones. `.ci/check-springs.mjs` holds their arithmetic to three-vrm's.

use proptest::prelude::*;
use sinew::crowd::Crowd;
use sinew::glam::{Vec3, vec3};
use sinew::player::Detail;
use sinew::rig::{Collider, Rig, Shape, Spring};
use sinew::{Asset, Buffers, Play, Player, Skinning, Transform};

use crate::avatar::avatar;
use crate::crowd::bits;
use crate::fixtures::*;
use crate::random::Random;

const STEP: f64 = 1.0 / 60.0;

/// `J1` is 1 m along X from the root, and its tail 0.2 m beyond that.
fn whisker(change: impl FnOnce(&mut Spring, &mut Vec<Collider>)) -> Player {
    let (skeleton, [_, joint]) = chain();
    let mut rig = Rig::default();
    let mut spring = Spring::new(joint, Vec3::X * 0.2);
    change(&mut spring, &mut rig.colliders);
    spring.colliders = (0..rig.colliders.len() as u16).collect();
    rig.springs.push(spring);
    Player::new(&Asset::builder(&skeleton).rig(rig).build().unwrap())
}

/// From the joint to its tail, in model space, after some seconds at a place.
fn swing(player: &mut Player, seconds: f64, place: impl Into<sinew::math::Mat3x4>) -> Vec3 {
    player.set_place(place).and_then(|()| player.update(seconds)).unwrap();
    let joint = player.asset().rig().springs[0].joint;
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    player.simulate(&mut buffers).joint(joint).transform_vector(Vec3::X * 0.2)
}

fn settled(player: &mut Player, place: Transform) -> Vec3 {
    (0..300).map(|_| swing(player, STEP, place)).last().unwrap()
}

fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_translation(vec3(x, y, z))
}

#[test]
fn a_tail_comes_to_rest_between_its_stiffness_and_the_worlds_gravity() {
    let mut player = whisker(|spring, _| spring.gravity = Vec3::NEG_Y);
    let slope = 0.2 / 2_f32.sqrt();
    assert_near(settled(&mut player, Transform::IDENTITY), [slope, -slope, 0.0], 1e-4);
    assert_near(
        settled(&mut player, Transform::from_rotation(rx(180.0))),
        [slope, slope, 0.0],
        1e-4,
    );
}

#[test]
fn a_tail_rests_on_each_kind_of_collider() {
    let shapes = [
        Shape::Plane { point: Vec3::Y * -0.12, normal: Vec3::Y },
        Shape::Sphere { center: vec3(1.17, -50.12, 0.0), radius: 50.0, inside: false },
        Shape::Capsule {
            ends: [vec3(0.0, -1.12, 0.0), vec3(3.0, -1.12, 0.0)],
            radius: 1.0,
            inside: false,
        },
        Shape::Sphere { center: vec3(1.17, 49.88, 0.0), radius: 50.0, inside: true },
    ];
    for shape in shapes {
        let mut player = whisker(|spring, colliders| {
            spring.stiffness = 0.0;
            spring.gravity = Vec3::NEG_Y * 0.1;
            spring.radius = 0.02;
            colliders.push(Collider { joint: chain::<1>().1[0], shape });
        });
        assert_close(settled(&mut player, Transform::IDENTITY).y, -0.1, 1e-3);
    }
}

#[test]
fn a_tail_trails_the_character_unless_it_is_centred_on_it() {
    for is_centred in [false, true] {
        let mut player =
            whisker(|spring, _| spring.center = is_centred.then_some(chain::<1>().1[0]));
        let tail = (0..120)
            .map(|frame| swing(&mut player, STEP, at(0.0, 0.0, frame as f32 / 60.0)))
            .last()
            .unwrap();
        // At 1 m/s, the drag of 0.4 balances the stiffness of 1.
        assert_close(tail.z / tail.x, if is_centred { 0.0 } else { -0.4 }, 1e-3);
    }
}

#[test]
fn thirty_and_144_frames_a_second_swing_as_sixty_do() {
    let tails = |rate: usize| {
        let mut player = whisker(|_, _| {});
        let tails = (0..=rate * 2).map(|frame| {
            let place = at(0.0, 0.0, 0.3 * (frame as f32 / rate as f32 * 5.0).sin());
            swing(&mut player, if frame == 0 { 0.0 } else { 1.0 / rate as f64 }, place)
        });
        tails.collect::<Vec<_>>()
    };
    let wanted = tails(60);
    assert!(wanted.iter().any(|tail| tail.z > 0.08));
    for rate in [30, 144] {
        for (found, wanted) in tails(rate).iter().step_by(rate / 6).zip(wanted.iter().step_by(10)) {
            assert!(
                found.angle_between(*wanted).to_degrees() < 1.0,
                "{found} is not {wanted} at {rate}"
            );
        }
    }
    let fast = tails(144);
    let still = fast.windows(2).skip(10).filter(|pair| pair[0] == pair[1]).count();
    assert_eq!(still, 0, "it moves between steps too");
}

#[test]
fn a_teleport_and_a_long_frame_leave_a_tail_as_it_hung() {
    let mut player = whisker(|spring, _| spring.gravity = Vec3::NEG_Y);
    let hanging = settled(&mut player, Transform::IDENTITY);
    let far = Transform { rotation: ry(120.0), ..at(9000.0, 0.0, 40.0) };
    for (seconds, place) in
        [(STEP, far), (STEP, far), (30.0, at(9003.0, 0.0, 40.0)), (STEP, at(0.0, 0.0, 0.0))]
    {
        assert_near(swing(&mut player, seconds, place), hanging, 1e-4);
    }
}

#[test]
fn evaluating_changes_nothing_and_a_low_detail_fades_the_springs_out() {
    let mut player = whisker(|spring, _| spring.gravity = Vec3::NEG_Y);
    let hanging = settled(&mut player, Transform::IDENTITY);
    let before = player.snapshot();
    assert_eq!(swing(&mut player, 0.0, Transform::IDENTITY), hanging);
    assert_close(degrees_z(pose_of(&player)[1].rotation), -45.0, 0.1);
    assert_eq!(player.snapshot(), before);
    player.set_detail(Detail::FULL.without_ik());
    assert_close(
        swing(&mut player, 0.1, Transform::IDENTITY).y,
        -0.2 * 22.5_f32.to_radians().sin(),
        1e-3,
    );
    assert_eq!(swing(&mut player, 0.1, Transform::IDENTITY), Vec3::X * 0.2);
}

#[test]
fn a_rig_that_cannot_be_is_refused() {
    let (skeleton, [root, joint]) = chain();
    let refused = |change: fn(&mut Spring), words| {
        let mut rig = Rig::default();
        rig.springs = vec![Spring::new(root, Vec3::X), Spring::new(joint, Vec3::X)];
        change(&mut rig.springs[1]);
        assert_refused(Asset::builder(&skeleton).rig(rig).build(), words);
    };
    refused(|spring| spring.tail = Vec3::ZERO, "has its tail at");
    refused(|spring| spring.drag = f32::NAN, "out of range");
    refused(|spring| spring.colliders.push(0), "a collider that the rig lacks");
    refused(|spring| spring.joint = chain::<1>().1[0], "two springs");
}

fn stir(player: &mut Player, random: &mut Random) {
    let how = [Play::looping().fade(0.2), Play::looping().inertial(0.2)][random.below(2)];
    player.change(["A", "A", "B"][random.below(3)], how).unwrap();
    player
        .set_place(Transform::from_translation(random.vector() * [0.1, 0.1, 30.0][random.below(3)]))
        .unwrap();
    player.set_gaze(random.vector()).and_then(|()| player.set_expression("happy", 0.5)).unwrap();
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_crowd_gives_the_bits_of_one_at_a_time(seed: u64, count in 1_usize..40) {
        let random = &mut Random(seed);
        let asset = avatar(random);
        let mut players = vec![Player::new(&asset); count];
        let mut crowd = Crowd::new(&asset, Skinning::Linear);
        let mut buffers = Buffers::new(&asset, Skinning::Linear);
        for _ in 0..8 {
            for player in &mut players {
                stir(player, random);
                player.update([0.0, 0.004, 0.02, 0.05, 0.5][random.below(5)]).unwrap();
            }
            let mut alone = players.clone();
            crowd.evaluate(&mut players).unwrap();
            for (index, player) in alone.iter_mut().enumerate() {
                let frame = player.simulate(&mut buffers);
                prop_assert_eq!(bits(frame.palette()), bits(crowd.palette(index)));
                prop_assert_eq!(frame.morph_weights(), crowd.morph_weights(index));
                prop_assert_eq!(player.snapshot(), players[index].snapshot());
            }
        }
    }

    #[test]
    fn a_snapshot_goes_on_bit_for_bit_and_a_file_keeps_the_rig(seed: u64) {
        let asset = avatar(&mut Random(seed));
        let mut buffers = Buffers::new(&asset, Skinning::Linear);
        let mut run = |player: &mut Player, seed| {
            let random = &mut Random(seed);
            let frame = |_| {
                stir(player, random);
                player.update(0.011).unwrap();
                bits(player.simulate(&mut buffers).palette())
            };
            (0..9).map(frame).collect::<Vec<_>>()
        };
        let mut player = Player::new(&asset);
        run(&mut player, 1);
        let mut restored = Player::new(&asset);
        restored.restore(&player.snapshot()).unwrap();
        prop_assert_eq!(run(&mut restored, 2), run(&mut player, 2));
        let loaded = Asset::from_bytes(&asset.to_bytes().unwrap()).unwrap();
        prop_assert_eq!(loaded.rig(), asset.rig());
    }
}

#[test]
fn a_snapshot_from_before_an_asset_had_springs_starts_them_afresh() {
    let mut player = whisker(|spring, _| spring.gravity = Vec3::NEG_Y);
    let mut stiff = Player::new(&Asset::builder(player.asset().skeleton()).build().unwrap());
    settled(&mut player, Transform::IDENTITY);
    assert_refused(stiff.restore(&player.snapshot()), "has springs or a face");
    player.restore(&stiff.snapshot()).unwrap();
    assert_near(swing(&mut player, 0.0, Transform::IDENTITY), Vec3::X * 0.2, 1e-6);
}

#[test]
fn a_spring_at_rest_stays_so_under_an_uneven_or_a_mirroring_scale() {
    for scale in [vec3(1.0, 1.0, 2.0), vec3(-1.0, 3.0, 0.5)] {
        let mut player = whisker(|spring, _| spring.tail = vec3(0.2, 0.0, 0.2));
        let root = player.asset().skeleton().joint("J0").unwrap();
        player.override_scale(root, scale).unwrap();
        assert_near(settled(&mut player, Transform::IDENTITY), scale * Vec3::X * 0.2, 1e-4);
    }
}
