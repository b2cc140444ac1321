//! Clips whose loops start after 0.

use proptest::prelude::*;
use sinew::clip::{Ending, Extraction, RootMotion};
use sinew::curve::Channel;
use sinew::glam::Vec3;
use sinew::machine::{Machine, Plays, Repeat};
use sinew::player::{EventKind, LayerId};
use sinew::skin::Skin;
use sinew::{Asset, Clip, Controller, Play, Player, Skeleton, Skinning, Time, Transform};

use crate::fixtures::*;
use crate::random::Random;

/// A clip of 1.25 s that holds x at 0 for 0.25 s, where its loop starts, and then takes it to 1.
fn late_slide() -> Clip {
    let (skeleton, [joint]) = chain();
    let path = Channel::linear([(0.25, Vec3::ZERO), (1.25, Vec3::X)]).unwrap();
    let clip = Clip::builder("Late", &skeleton).translation(joint, path).marker("early", 0.125);
    clip.build().unwrap().with_loop_start(Time::from_seconds(0.25).unwrap()).unwrap()
}

fn playing(how: Play) -> Player {
    let mut player = player_of([late_slide()]);
    player.play("Late", how).unwrap();
    player
}

#[test]
fn only_a_clip_played_once_plays_its_lead_in() {
    for (how, x) in [
        (Play::once(), [0.15, 0.55, 0.95, 1.0]),
        (Play::looping(), [0.4, 0.8, 0.2, 0.6]),
        (Play::ping_pong(), [0.4, 0.8, 0.8, 0.4]),
        (Play::looping().speed(-1.0), [0.6, 0.2, 0.8, 0.4]),
        (Play::ping_pong().speed(-1.0), [0.6, 0.2, 0.2, 0.6]),
    ] {
        let mut player = playing(how);
        for x in x {
            player.update(0.4).unwrap();
            assert_close(x_of(&player), x, 2e-4);
        }
    }
}

#[test]
fn a_marker_in_the_lead_in_fires_in_every_pass() {
    let mut player = playing(Play::looping());
    player.update(2.5).unwrap();
    let kinds: Vec<_> = player.events().iter().map(|event| event.kind()).collect();
    let early = EventKind::Marker("early");
    assert_eq!(kinds, [EventKind::Change, early, EventKind::Loop, early, EventKind::Loop, early]);
}

#[test]
fn seeking_into_the_lead_in_of_a_loop_goes_to_its_start() {
    let mut player = playing(Play::looping());
    for (seconds, time) in [(0.0, 0.25), (0.125, 0.25), (0.5, 0.5), (1.5, 0.5), (-0.25, 1.0)] {
        player.seek(seconds).unwrap();
        assert_eq!(player.time(), time);
    }
}

#[test]
fn a_snapshot_from_before_the_clip_had_a_loop_start_is_restored_into_the_loop() {
    let mut old = player_of([late_slide().with_loop_start(Time::ZERO).unwrap()]);
    old.play("Late", Play::looping().speed(-1.0).start_at(0.125)).unwrap();
    let mut player = player_of([late_slide()]);
    player.restore(&old.snapshot()).unwrap();
    player.update(0.5).unwrap();
    assert_eq!(player.time(), 0.75);
}

#[test]
fn a_start_that_leaves_nothing_to_repeat_counts_as_none() {
    let clip = late_slide();
    let last_tick = clip.end() - Time::from_ticks(1);
    assert_eq!(clip.with_loop_start(last_tick).unwrap().loop_start(), Time::ZERO);
}

const RATE: f64 = 30.0;
/// The clip that is played once. It has its lead-in in both assets.
const WHOLE: &str = "Whole";

/// The `frames` of each joint after `held` more of its first, with markers among both.
fn held_clip(name: &str, skeleton: &Skeleton, frames: &[Vec<Transform>], held: usize) -> Clip {
    let mut clip = Clip::builder(name, skeleton);
    for (joint, frames) in skeleton.joints().zip(frames) {
        let frames = [&vec![frames[0]; held], &frames[..]].concat();
        clip = clip.frames(joint, &frames, RATE, Ending::Closed);
    }
    let start = held as f64 / RATE;
    let end = (held + frames[0].len() - 1) as f64 / RATE;
    let clip = clip.marker("zero", 0.0).marker("early", start / 2.0).marker("start", start);
    let clip = clip.marker("step", start + 0.3).marker("end", end);
    clip.root_motion(Extraction::new(skeleton.joint_at(0).unwrap())).build().unwrap()
}

/// An asset whose clips `A`, `B` and `C` have lead-ins and loop starts, and one in which they are trimmed.
fn late_and_trimmed(random: &mut Random, bakes: bool) -> [Asset; 2] {
    let (skeleton, joints) = chain::<2>();
    let skin = Skin::at_rest(&skeleton);
    let mut late = Vec::new();
    let mut trimmed = Vec::new();
    for name in ["A", "B", "C", WHOLE] {
        let count = 12 + random.below(20);
        let held = 1 + random.below(9);
        let mut frame = |_| Transform {
            translation: random.vector() * 0.3,
            rotation: ry(random.float() * 30.0),
            scale: Vec3::ONE,
        };
        let frames = joints.map(|_| (0..count).map(&mut frame).collect::<Vec<_>>());
        let start = Time::from_seconds(held as f64 / RATE).unwrap();
        let pair = [
            held_clip(name, &skeleton, &frames, held).with_loop_start(start).unwrap(),
            held_clip(name, &skeleton, &frames, if name == WHOLE { held } else { 0 }),
        ];
        let is_baked = bakes && random.below(3) == 0;
        let [late_clip, trimmed_clip] = pair.map(|clip| match is_baked {
            true => clip.bake_palettes(&skin, Skinning::Linear).unwrap(),
            false => clip,
        });
        late.push(late_clip);
        trimmed.push(trimmed_clip);
    }
    let travels = random.below(2) == 0;
    [late, trimmed].map(|clips| {
        // Without root motion, most updates take the fast path.
        let clips = clips.into_iter();
        let clips = clips.map(|clip| if travels { clip } else { clip.without_root_motion() });
        Asset::builder(&skeleton).skin(skin.clone()).set_clips(clips).build().unwrap()
    })
}

/// The time in `clip` that is `offset` into a repeating pass, or before it.
fn in_pass(clip: &Clip, offset: f64) -> f64 {
    if offset < 0.0 || clip.name() == WHOLE { offset } else { clip.loop_start().seconds() + offset }
}

fn command_player(player: &mut Player, random: &mut Random) {
    let clip = player.asset().clip(["A", "B", "C", WHOLE][random.below(4)]).unwrap();
    let repeating = [Play::looping(), Play::ping_pong()][random.below(2)];
    let speed = [1.0, -1.0, random.float() * 3.0][random.below(3)];
    let offset = (random.below(150) as f64 - 60.0) / RATE;
    let how = if clip.name() == WHOLE { Play::once() } else { repeating };
    let how = how.speed(speed).fade([0.0, 0.4][random.below(2)]);
    match random.below(8) {
        0 => player.play(clip, how),
        1 => player.play(&clip, how.start_at(in_pass(&clip, offset) as f32).interpolated()),
        2 => player.change(clip, how),
        3 => player.queue(clip, how),
        4 => player.seek(player.clip().map_or(0.0, |clip| in_pass(clip, offset))),
        5 => player.layer_mut(LayerId::BASE).set_clip_speed(speed),
        6 => player.set_speed(speed),
        _ => player.restore(&player.snapshot()),
    }
    .unwrap();
}

/// A random machine with every way to repeat, and with spaces that sync and match speed or do not.
fn machine(random: &mut Random) -> Machine {
    let mut definition = random.machine().definition().clone();
    for state in definition.layers.iter_mut().flat_map(|layer| &mut layer.states) {
        state.speed *= [1.0, -1.0][random.below(2)];
        match &mut state.plays {
            Plays::Clip(name) if state.repeat == Repeat::Once => *name = WHOLE.into(),
            Plays::Space(space) => {
                let markers = [&[][..], &["step"], &["early", "step"]][random.below(3)];
                space.sync = markers.iter().map(|&name| name.into()).collect();
                space.matches_speed = random.below(2) == 0;
                if markers.is_empty() {
                    state.repeat = [Repeat::Loop, Repeat::PingPong][random.below(2)];
                }
            }
            _ => {}
        }
    }
    Machine::new(definition).unwrap()
}

fn command_controller(controller: &mut Controller, random: &mut Random) {
    let state = controller.machine().state("L0", &format!("S{}", random.below(4))).unwrap();
    match random.below(8) {
        0 => controller.force(state, 0.3).unwrap(),
        1 => controller.play_one_off(state.layer(), WHOLE, Play::once()).unwrap(),
        2 => {
            let snapshot = controller.snapshot();
            controller.restore(&snapshot).unwrap();
        }
        _ => random.input(controller),
    }
}

/// Half are whole frames, which land exactly on markers and ends.
fn some_step(random: &mut Random) -> Time {
    let frame = Time::SECOND.ticks() as usize / 30;
    Time::from_ticks([random.below(10 * frame), random.below(40) * frame][random.below(2)] as i64)
}

#[track_caller]
fn assert_alike(late: &Player, trimmed: &Player) {
    let events = |player: &Player| format!("{:?}", player.events());
    assert_eq!(events(late), events(trimmed));

    let RootMotion { translation, yaw, .. } = trimmed.root_motion();
    assert_near(late.root_motion().translation, translation, 1e-4);
    assert_close(late.root_motion().yaw, yaw, 1e-4);

    // The two are compressed apart, each to 0.1 mm.
    let distance =
        farthest(&points_of(late, Skinning::Linear), &points_of(trimmed, Skinning::Linear));
    assert!(distance <= 2e-4, "the poses are {distance} m apart");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_player_repeats_a_clip_as_if_it_were_trimmed_to_its_loop(seed: u64) {
        let random = &mut Random(seed);
        let [mut late, mut trimmed] = late_and_trimmed(random, true).each_ref().map(Player::new);
        for _ in 0..60 {
            command_player(&mut late, &mut Random(random.0));
            command_player(&mut trimmed, random);
            for _ in 0..3 {
                let step = some_step(random);
                late.advance(step).unwrap();
                trimmed.advance(step).unwrap();
                assert_alike(&late, &trimmed);
            }
        }
    }

    #[test]
    fn a_controller_repeats_a_clip_as_if_it_were_trimmed_to_its_loop(seed: u64) {
        let random = &mut Random(seed);
        let machine = machine(random);
        let assets = late_and_trimmed(random, false);
        let [mut late, mut trimmed] = assets.map(|asset| Controller::new(&asset, &machine).unwrap());
        for _ in 0..60 {
            command_controller(&mut late, &mut Random(random.0));
            command_controller(&mut trimmed, random);
            let step = some_step(random);
            late.advance(step).unwrap();
            trimmed.advance(step).unwrap();
            prop_assert_eq!(late.stepper().transitions(), trimmed.stepper().transitions());
            assert_alike(late.player(), trimmed.player());
        }
    }
}
