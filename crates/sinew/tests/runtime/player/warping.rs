use proptest::prelude::*;
use sinew::glam::{Vec3, vec3};
use sinew::{Play, Player, Transform};

use crate::fixtures::*;
use crate::performer::performer;
use crate::random::Random;

/// It stands anywhere, and its `Vault` stops as the range `Leap` ends.
fn vaulter() -> (Player, Transform) {
    let asset = performer(&mut Random(1));
    let mut player = Player::new(&asset);
    player
        .play(
            asset.clip("Cycle").and_then(|clip| clip.with_range("Leap", 0.2..1.0)).unwrap(),
            Play::once(),
        )
        .unwrap();
    (
        player,
        Transform {
            translation: vec3(10.0, 2.0, -4.0),
            rotation: ry(70.0),
            scale: Vec3::splat(1.5),
        },
    )
}

fn step(player: &mut Player, place: &mut Transform, seconds: f32) {
    player.update(seconds).unwrap();
    player.root_motion().apply(place);
}

#[test]
fn a_warp_lands_within_a_millimetre_and_a_tenth_of_a_degree_at_any_frame_rate() {
    let start = vaulter();
    let vector = || prop::array::uniform3(-3.0_f32..3.0).prop_map(Vec3::from);
    proptest!(seeded(200), |(rate in 0.3_f32..500.0, offset in vector(), drift in vector(), degrees in -180_f32..180.0, moves: bool)| {
        let (mut player, mut place) = start.clone();
        let mut target = place.translation + offset;
        let facing = ry(degrees) * Vec3::Z;
        player.warp_to("Leap", place, target, facing).unwrap();
        while !player.is_finished() {
            if moves {
                target += drift / rate.max(1.0);
                player.warp_to("Leap", place, target, facing).unwrap();
            }
            step(&mut player, &mut place, 1.0 / rate);
        }
        assert_near(place.translation, target, 1e-3);
        assert_near(place.rotation * Vec3::Z, facing, 0.1_f32.to_radians());
        prop_assert!(!player.is_warping());
    });
}

#[test]
fn a_warp_is_spread_over_its_range_and_leaves_the_rest_alone() {
    let mut player = Player::new(vaulter().0.asset());
    player.play("Vault", Play::once()).unwrap();
    let mut plain = player.clone();
    let mut place = Transform::IDENTITY;
    let target = vec3(1.0, 0.5, 3.0);
    player.warp_to("Leap", place, target, None).unwrap();
    for frame in 0..60 {
        step(&mut player, &mut place, 1.0 / 60.0);
        plain.update(1.0 / 60.0).unwrap();
        let bent = player.root_motion().translation.distance(plain.root_motion().translation);
        assert!(
            if (12..48).contains(&frame) { (0.03..0.06).contains(&bent) } else { bent < 1e-5 },
            "{bent} in frame {frame}"
        );
        if frame == 47 {
            assert_near(place.translation, target, 1e-3);
        }
    }
}

#[test]
fn a_warp_is_in_a_snapshot() {
    let (mut player, mut place) = vaulter();
    let mut copy = player.clone();
    let clip = player.clip().unwrap().clone();
    player.warp_to("Leap", place, Vec3::ONE, Vec3::X).unwrap();
    step(&mut player, &mut place, 0.5);
    copy.restore_with(&player.snapshot(), &[clip]).unwrap();
    step(&mut copy, &mut place, 0.5);
    assert_near(place.translation, Vec3::ONE, 1e-3);
}

#[test]
fn a_warp_that_is_cut_short_is_forgotten() {
    let (mut player, mut place) = vaulter();
    player.warp_to("Leap", place, Vec3::ONE, None).unwrap();
    step(&mut player, &mut place, 0.5);
    player.play("Walk", Play::once()).unwrap();
    step(&mut player, &mut place, 0.1);
    assert!(!player.is_warping());
}

#[test]
fn a_target_that_is_not_finite_or_of_no_range_is_refused() {
    let (mut player, place) = vaulter();
    assert_refused(player.warp_to("Leap", place, Vec3::NAN, None), "must be finite");
    assert_refused(player.warp_to("Leap", place, Vec3::ONE, Vec3::Y), "facing");
    assert_refused(player.warp_to("Laep", place, Vec3::ONE, None), "did you mean \"Leap\"");
    assert!(!player.is_warping());
}

#[test]
fn a_target_is_forgotten_with_a_clip_that_never_reached_its_range() {
    for seconds in [None, Some(0.1)] {
        let (mut player, mut place) = vaulter();
        player.warp_to("Leap", place, Vec3::ZERO, None).unwrap();
        seconds.into_iter().for_each(|seconds| step(&mut player, &mut place, seconds));
        player.play("Cycle", Play::looping()).unwrap();
        step(&mut player, &mut place, 0.01);
        assert!(!player.is_warping());
        // One that is given ahead of its clip waits for it.
        player.warp_to("Leap", place, Vec3::ZERO, None).unwrap();
        step(&mut player, &mut place, 1.0);
        assert!(player.is_warping());
    }
}

#[test]
fn ranges_that_overlap_both_land_in_whatever_order_they_were_given() {
    let targets = [("Up", vec3(1.0, 1.0, 1.0)), ("Over", vec3(-1.0, 0.0, 3.0))];
    for order in [[0, 1], [1, 0]] {
        let mut player = Player::new(vaulter().0.asset());
        let clip = player.asset().clip("Cycle").unwrap();
        let clip = clip.with_range("Up", 0.1..0.5).unwrap().with_range("Over", 0.3..1.0).unwrap();
        player.play(clip, Play::once()).unwrap();
        let mut place = Transform::IDENTITY;
        for (range, target) in order.map(|index| targets[index]) {
            player.warp_to(range, place, target, None).unwrap();
        }
        for (_, target) in targets {
            (0..32).for_each(|_| step(&mut player, &mut place, 1.0 / 64.0));
            assert_near(place.translation, target, 1e-3);
        }
    }
}
