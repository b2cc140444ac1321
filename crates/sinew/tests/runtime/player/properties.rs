//! What holds for any sequence of commands.

use std::sync::LazyLock;

use proptest::prelude::*;
use sinew::curve::Ease;
use sinew::player::{Event, EventKind, Layer, LayerId};
use sinew::pose::{Mask, Pose};
use sinew::{Asset, Clip, Play, Player, Skinning, Time, Transform};

use crate::fixtures::*;
use crate::random::Random;

static ASSET: LazyLock<Asset> = LazyLock::new(|| {
    let asset = Random(5).asset(9, true, false);
    let with_ranges = |clip: &Clip| {
        let clip = clip.with_range("early", 0.0..0.3).unwrap();
        clip.with_range("late", 0.2..clip.duration()).unwrap()
    };
    asset.to_builder().set_clips(asset.clips().iter().map(with_ranges)).build().unwrap()
});

fn layered() -> Player {
    let (skeleton, mut player) = (ASSET.skeleton(), Player::new(&ASSET));
    let mask = Mask::none(skeleton).with_feathered(skeleton.joint("J0").unwrap(), 1.0, 2).unwrap();
    player.add_layer(Layer::new("Upper").mask(mask).model_space()).unwrap();
    player.add_layer(Layer::new("Lean").additive(Pose::new(skeleton)).weight(0.5)).unwrap();
    player.play("A", Play::looping()).unwrap();
    player
}

/// Gives a random command. Only with `cuts` may it be one that asks for a cut.
fn command(player: &mut Player, random: &mut Random, cuts: bool) {
    let layer = player.layer_ids().nth(random.below(5).saturating_sub(2)).unwrap();
    let (clip, speed) = (["A", "B", "C"][random.below(3)], random.float() * 3.0);
    let fade = if cuts && random.below(5) == 0 { 0.0 } else { 0.01 + random.float().abs() * 3.0 };
    let how = [Play::once(), Play::looping(), Play::ping_pong()][random.below(3)].fade(fade);
    let how = how
        .speed([1.0, speed][random.below(2)])
        .ease([Ease::LINEAR, Ease::IN_OUT][random.below(2)]);
    let how = if random.below(4) == 0 { how.inertial(fade) } else { how };
    let joint = ASSET.skeleton().joint_at(random.below(9)).unwrap();
    match random.below(if cuts { 15 } else { 12 }) {
        0..4 => player.layer_mut(layer).play(clip, how),
        4 | 5 => player.layer_mut(layer).change(clip, how),
        6 => player.layer_mut(layer).queue(clip, how),
        7 => player.layer_mut(layer).stop(fade),
        8 => player.layer_mut(layer).fade_weight(random.float().abs(), fade),
        9 => player.layer_mut(layer).set_clip_speed(speed),
        10 => player.set_speed(speed),
        11 => return player.set_paused(random.below(4) == 0),
        12 => player.layer_mut(layer).seek(speed),
        13 => {
            let mut pose = Pose::new(ASSET.skeleton());
            pose.set_rotation(joint, random.rotation());
            player.layer_mut(layer).change_pose(&pose, how)
        }
        _ => player.add_rotation(joint, random.rotation()),
    }
    .unwrap();
}

/// Lets `total` pass in random steps of at most `longest`.
fn run(
    player: &mut Player,
    total: Time,
    longest: i64,
    random: &mut Random,
    character: &mut Transform,
) -> Vec<Event> {
    let (mut left, mut events) = (total, Vec::new());
    loop {
        let step = Time::from_ticks(random.below(longest as usize + 1) as i64).min(left);
        player.advance(step).unwrap();
        player.root_motion().apply(character);
        events.extend_from_slice(player.events());
        left -= step;
        if left == Time::ZERO {
            return events;
        }
    }
}

/// Half are whole tenths of a second, which land exactly on markers and ends.
fn some_time(random: &mut Random) -> Time {
    Time::from_ticks(if random.below(2) == 0 {
        random.below(300_000_000)
    } else {
        random.below(12) * 70_560_000
    } as i64)
}

const SECOND: i64 = Time::SECOND.ticks();

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn splitting_a_step_changes_neither_events_nor_state(seed: u64) {
        let (random, splits) = (&mut Random(seed), &mut Random(!seed));
        let (mut whole, mut split, mut character) = (layered(), layered(), Transform::IDENTITY);
        for _ in 0..40 {
            command(&mut whole, &mut Random(random.0), true);
            command(&mut split, random, true);
            let total = some_time(random);
            whole.advance(total).unwrap();
            prop_assert_eq!(run(&mut split, total, SECOND / 7, splits, &mut character), whole.events());
            prop_assert_eq!(split.snapshot(), whole.snapshot());
        }
    }

    #[test]
    fn splitting_a_step_keeps_one_clips_root_motion_to_1e_5(seed: u64, speed in -2.0_f32..2.0, way in 0_usize..3) {
        let [whole, split] = [SECOND * 3, SECOND / 20].map(|longest| {
            let (mut player, mut character) = (Player::new(&ASSET), Transform::IDENTITY);
            player.play("B", [Play::once(), Play::looping(), Play::ping_pong()][way].speed(speed)).unwrap();
            run(&mut player, Time::from_ticks(SECOND * 2), longest, &mut Random(seed), &mut character);
            character
        });
        prop_assert!(whole.to_matrix().abs_diff_eq(&split.to_matrix(), 1e-5));
    }

    #[test]
    fn blended_root_motion_agrees_to_1_percent_at_30_hz_or_faster(seed: u64) {
        let (random, splits) = (&mut Random(seed), &mut Random(!seed));
        let (mut coarse, mut fine, mut path) = (layered(), layered(), 0.0);
        let (mut by_coarse, mut by_fine) = (Transform::IDENTITY, Transform::IDENTITY);
        for _ in 0..6 {
            command(&mut coarse, &mut Random(random.0), false);
            command(&mut fine, random, false);
            for _ in 0..10 {
                let (step, before) = (Time::from_ticks(SECOND / 30), by_fine.translation);
                coarse.advance(step).unwrap();
                coarse.root_motion().apply(&mut by_coarse);
                run(&mut fine, step, SECOND / 200, splits, &mut by_fine);
                path += before.distance(by_fine.translation);
            }
        }
        prop_assert!(by_coarse.translation.distance(by_fine.translation) <= path * 0.01);
    }

    #[test]
    fn every_range_that_begins_ends_once(seed: u64) {
        let random = &mut Random(seed);
        let mut player = layered();
        let mut open = std::collections::HashSet::new();
        for round in 0..=60 {
            command(&mut player, random, true);
            for layer in player.layer_ids().filter(|_| round == 60) {
                player.layer_mut(layer).stop(1.0).unwrap();
            }
            player.advance(some_time(random)).unwrap();
            for event in player.events() {
                let key = |name: &str| (event.layer(), event.clip().name().to_owned(), name.to_owned());
                match event.kind() {
                    EventKind::RangeBegin(name) => prop_assert!(open.insert(key(name))),
                    EventKind::RangeEnd(name) => prop_assert!(open.remove(&key(name))),
                    _ => {}
                }
            }
        }
        prop_assert!(open.is_empty());
    }

    #[test]
    fn no_command_moves_the_pose_until_time_passes(seed: u64) {
        let (random, mut player) = (&mut Random(seed), layered());
        for _ in 0..60 {
            let before = points_of(&player, Skinning::Linear);
            command(&mut player, random, false);
            player.update(0.0).unwrap();
            prop_assert!(farthest(&before, &points_of(&player, Skinning::Linear)) < 1e-5);
            player.advance(Time::from_ticks(some_time(random).ticks() / 10)).unwrap();
            prop_assert!(player.layer(LayerId::BASE).mix().count() <= 5);
        }
    }

    #[test]
    fn a_restored_player_goes_on_bit_for_bit(seed: u64) {
        let (random, mut player, mut restored) = (&mut Random(seed), layered(), layered());
        for round in 0..40 {
            command(&mut player, random, true);
            if round % 4 == 0 {
                restored.restore(&player.snapshot()).unwrap();
                let step = some_time(random);
                player.advance(step).and_then(|()| restored.advance(step)).unwrap();
                let [a, b] = [&player, &restored].map(|p| (points_of(p, Skinning::DualQuat), p.root_motion(), p.events(), p.snapshot()));
                prop_assert_eq!(a, b);
            }
            player.advance(Time::from_ticks(some_time(random).ticks() / 20)).unwrap();
        }
    }
}
