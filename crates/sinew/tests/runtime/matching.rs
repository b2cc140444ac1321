use std::sync::LazyLock;

use sinew::crowd::Crowd;
use sinew::glam::{Vec3, vec3};
use sinew::ik::{Feet, Ground};
use sinew::machine::{Definition, Layer, Machine, State, Transition};
use sinew::matching::{Database, Features, PATH_SECONDS, Steering, Tags, Take, Waypoint};
use sinew::skin::Palette;
use sinew::{Asset, Buffers, Controller, Play, Player, Skinning, Time, Transform};

use crate::fixtures::*;
use crate::performer::{perform, performer};
use crate::random::Random;

/// As it comes back from a file.
static HERO: LazyLock<Asset> =
    LazyLock::new(|| Asset::from_bytes(&performer(&mut Random(1)).to_bytes().unwrap()).unwrap());

#[derive(Clone)]
struct Runner {
    player: Player,
    place: Transform,
}

impl Runner {
    fn at(place: Vec3) -> Self {
        let mut player = Player::new(&HERO);
        player.play_matching("Moves").unwrap();
        Self { player, place: Transform::from_translation(place) }
    }

    /// Gives its velocity.
    fn step(&mut self, steering: Steering, rate: i64) -> Vec3 {
        let before = self.place.translation;
        self.player.steer(self.place, steering).unwrap();
        self.player.advance(Time::from_ticks(Time::SECOND.ticks() / rate)).unwrap();
        self.player.root_motion().apply(&mut self.place);
        (self.place.translation - before) * rate as f32
    }

    /// Gives its mean velocity.
    fn run(&mut self, steering: Steering, seconds: i64) -> Vec3 {
        (0..seconds * 60).map(|_| self.step(steering, 60)).sum::<Vec3>() / (seconds * 60) as f32
    }

    fn clip(&self) -> &str {
        self.player.clip().unwrap().name()
    }
}

/// A new order in each second.
fn order(second: i64) -> Steering {
    Steering::velocity([Vec3::Z * 1.4, Vec3::X * 2.8, Vec3::ZERO, Vec3::NEG_X][second as usize % 4])
}

#[test]
fn a_search_finds_what_brute_force_finds() {
    let database = HERO.database("Moves").unwrap();
    let random = &mut Random(2);
    for tags in [Tags::NONE, HERO.tags(["crouch"]).unwrap()] {
        let frames: Vec<_> = database.frames(tags).map(|frame| frame.features).collect();
        let points: Vec<_> = frames.iter().map(|features| database.normalized(features)).collect();
        for round in 0..200 {
            let [pose, way] = [(); 2].map(|()| frames[random.below(frames.len())]);
            let noise = random.vector() * [0.0, 0.1, 10.0][round % 3];
            let query =
                Features { path: way.path, hips_velocity: pose.hips_velocity + noise, ..pose };
            let wanted = database.normalized(&query);
            let cost = |point: &[f32; 27]| {
                point.iter().zip(&wanted).map(|(a, b)| (a - b) * (a - b)).sum::<f32>()
            };
            let least = points.iter().map(cost).fold(f32::MAX, f32::min);
            let (found, told) = database.search(&query, tags, f32::MAX).unwrap();
            assert_close(cost(&database.normalized(&found.features)), least, least * 1e-5);
            assert_close(told, least, least * 1e-5);
            assert!(database.search(&query, tags, least * 0.99).is_none());
        }
    }
}

#[test]
fn a_character_takes_the_wanted_velocity_and_faces_that_way() {
    let mut runner = Runner::at(Vec3::ZERO);
    for wanted in
        [Vec3::Z * 1.4, Vec3::X * 2.8, Vec3::NEG_X * 2.8, Vec3::ZERO, vec3(-0.7, 0.0, -0.7)]
    {
        runner.run(Steering::velocity(wanted), 1);
        assert_near(runner.run(Steering::velocity(wanted), 2), wanted, 0.2);
        let facing = runner.place.rotation * Vec3::Z;
        assert_near(facing, wanted.normalize_or(facing), 0.3);
    }
}

#[test]
fn a_character_follows_the_games_own_path() {
    let mut runner = Runner::at(Vec3::ZERO);
    let wanted = Vec3::X * 1.5;
    let mut velocity = Vec3::ZERO;
    for _ in 0..180 {
        let path = PATH_SECONDS.map(|ahead| Waypoint {
            position: runner.place.translation + wanted * ahead,
            facing: wanted,
        });
        velocity = runner.step(Steering::path(path), 60);
    }
    assert_near(velocity, wanted, 0.2);
}

#[test]
fn a_capsule_that_leads_is_never_farther_than_the_leash() {
    let mut runner = Runner::at(Vec3::ZERO);
    let mut capsule = Vec3::ZERO;
    // The hips are 0.09 m beside an ankle and 0.84 m above it.
    let leash = 0.2 * 0.09_f32.hypot(0.84);
    for frame in 0..480 {
        let velocity = [Vec3::Z * 2.5, Vec3::NEG_Z * 8.0, Vec3::X, Vec3::ZERO][frame / 120];
        capsule += velocity / 60.0;
        runner.step(Steering::velocity(velocity).following(capsule, velocity), 60);
        assert_near(runner.place.translation, capsule, leash + 1e-3);
    }
}

#[test]
fn tags_choose_the_takes() {
    let mut runner = Runner::at(Vec3::ZERO);
    let crouch = HERO.tags(["crouch"]).unwrap();
    for (tags, is_sneaking) in [(Tags::NONE, false), (crouch, true), (Tags::NONE, false)] {
        for frame in 0..200 {
            runner.step(Steering::velocity(Vec3::X * 0.8).tags(tags), 60);
            assert!(frame < 6 || (runner.clip() == "Sneak") == is_sneaking);
        }
    }
    assert_refused(HERO.tags(["crouhc"]), "did you mean \"crouch\"");
}

#[test]
fn the_frame_rate_hardly_changes_the_takes_and_the_way() {
    let [slow, usual, fast] = [20, 60, 240].map(|rate| {
        let mut runner = Runner::at(Vec3::ZERO);
        let second = |second| {
            (0..rate).for_each(|_| _ = runner.step(order(second), rate));
            (runner.clip().to_owned(), runner.player.time(), runner.place.translation)
        };
        (0..4).map(second).collect::<Vec<_>>()
    });
    [&slow, &fast].iter().for_each(|other| assert_near(other[0].2, usual[0].2, 1e-3));
    // Later, a near tie may go to the next frame of a take, which is 1/30 s and up to 0.13 m on.
    for (found, wanted) in slow.iter().zip(&usual).chain(fast.iter().zip(&usual)) {
        assert_eq!(found.0, wanted.0);
        assert_close(found.1, wanted.1, 1.0 / 30.0);
        assert_near(found.2, wanted.2, 0.13);
    }
}

#[test]
fn a_switch_keeps_every_joints_velocity() {
    let mut runner = Runner::at(Vec3::ZERO);
    let mut last = [(); 2].map(|()| points_of(&runner.player, Skinning::Linear));
    let mut switches = 0;
    for frame in 0..720 {
        let time = runner.player.time();
        runner.step(order(frame / 60), 60);
        switches += usize::from((runner.player.time() - time).abs() > 0.1);
        let expected: Vec<_> = last[0].iter().zip(&last[1]).map(|(a, b)| *b * 2.0 - *a).collect();
        last = [last[1].clone(), points_of(&runner.player, Skinning::Linear)];
        // Easing a foot over its whole swing of 1.1 m in 0.22 s takes 6 * 1.1 / (0.22 * 60)² m in a frame squared.
        assert!(
            frame == 0 || farthest(&expected, &last[1]) < 0.038,
            "{} m in frame {frame}",
            farthest(&expected, &last[1])
        );
    }
    assert!(switches > 10);
}

#[test]
fn a_snapshot_goes_on_bit_for_bit_in_another_player() {
    let with_feet = || {
        let mut runner = Runner::at(Vec3::ZERO);
        runner.player.add_stage(Feet::humanoid(HERO.skeleton()).unwrap()).unwrap();
        runner
    };
    let mut buffers = Buffers::new(&HERO, Skinning::Linear);
    let mut frame = |runner: &mut Runner, index: i64| {
        runner.step(order(index / 60), 60);
        runner.player.set_place(runner.place).unwrap();
        runner.player.evaluate_on(&mut buffers, Ground::level(0.0)).unwrap();
    };
    let mut original = with_feet();
    for start in (0..400).step_by(23) {
        let mut copy = Runner { place: original.place, ..with_feet() };
        copy.player.play("Vault", Play::once()).unwrap();
        copy.player.restore(&original.player.snapshot()).unwrap();
        for index in start..start + 23 {
            [&mut original, &mut copy].into_iter().for_each(|runner| frame(runner, index));
            assert_eq!(
                (pose_of(&copy.player), copy.place),
                (pose_of(&original.player), original.place)
            );
        }
    }
}

#[test]
fn a_crowd_gives_what_each_gives_alone_and_spreads_its_switches() {
    let mut alone: Vec<_> = (0..60).map(|index| Runner::at(Vec3::X * index as f32)).collect();
    let mut players: Vec<_> = alone.iter().map(|runner| runner.player.clone()).collect();
    let mut crowd = Crowd::new(&HERO, Skinning::Linear);
    let mut buffers = Buffers::new(&HERO, Skinning::Linear);
    let mut most_switches = 0;
    for frame in 0..150 {
        let times: Vec<_> = players.iter().map(Player::time).collect();
        for (player, runner) in players.iter_mut().zip(&mut alone) {
            player.steer(runner.place, order(frame / 60)).unwrap();
            runner.step(order(frame / 60), 60);
        }
        crowd.update(&mut players, 1.0 / 60.0).unwrap();
        for (index, runner) in alone.iter().enumerate() {
            let (Palette::Matrices(found), Palette::Matrices(wanted)) =
                (crowd.palette(index), runner.player.evaluate(&mut buffers).palette())
            else {
                unreachable!()
            };
            assert_eq!(found, wanted);
            assert_eq!(players[index].root_motion(), runner.player.root_motion());
        }
        let switches =
            players.iter().zip(times).filter(|(player, time)| (player.time() - time).abs() > 0.1);
        most_switches = most_switches.max(switches.count());
    }
    assert!((1..=30).contains(&most_switches), "{most_switches} of 60 in one frame");
}

#[test]
fn matching_is_a_state_like_any_other_with_layers_above_it() {
    let mut definition = Definition::new("Logic");
    let vault = definition.trigger("VAULT", 0.1);
    let [legs, arms] = [Layer::new("Legs"), Layer::new("Arms").mask("chest", 1.0, 0)]
        .map(|layer| definition.layer(layer));
    let moving = definition.state(legs, State::matching("MOVE", "Moves"));
    let vaulting = definition.state(legs, State::clip("OVER", "Vault").once());
    definition.state(arms, State::clip("WAVE", "Wave"));
    definition.transition(Transition::new(moving, vaulting).when(vault));
    definition.transition(Transition::new(vaulting, moving).when(sinew::machine::Condition::end()));
    let arm = HERO.role("left-upper-arm").unwrap();
    let asset = HERO
        .to_builder()
        .clip(turned("Wave", HERO.skeleton(), &[(arm, rz(80.0))]))
        .machine(Machine::new(definition).unwrap());
    let asset = Asset::from_bytes(&asset.build().unwrap().to_bytes().unwrap()).unwrap();
    let controller = Controller::new(&asset, &asset.machines()[0]).unwrap();
    let mut runner = Runner { player: controller.into(), place: Transform::IDENTITY };
    let steering = Steering::velocity(Vec3::X * 1.4);
    for _ in 0..2 {
        runner.run(steering, 2);
        assert_near(runner.run(steering, 1), Vec3::X * 1.4, 0.2);
        assert_close(degrees_z(pose_of(&runner.player)[arm.index()].rotation), 80.0, 0.1);
        runner.player.as_controller_mut().unwrap().trigger(vault);
        (0..50).for_each(|_| _ = runner.step(steering, 60));
        assert!(runner.clip() == "Vault" && runner.player.matching().is_none());
    }
}

#[test]
fn a_clip_that_is_played_ends_the_matching() {
    let mut runner = Runner::at(Vec3::ZERO);
    runner.run(order(0), 1);
    runner.player.play("Cycle", Play::looping()).unwrap();
    runner.run(order(1), 2);
    assert_eq!(runner.clip(), "Cycle");
}

#[test]
fn a_speed_that_no_take_has_gives_the_fastest_that_there_is() {
    let mut runner = Runner::at(Vec3::ZERO);
    runner.run(Steering::velocity(Vec3::X * 1e6), 2);
    let velocity = runner.run(Steering::velocity(Vec3::X * 1e6), 3);
    assert!((3.0..4.5).contains(&velocity.x) && velocity.z.abs() < 0.3, "{velocity}");
}

#[test]
fn steering_that_is_not_finite_is_refused_and_changes_nothing() {
    let mut runner = Runner::at(Vec3::ZERO);
    runner.run(order(0), 1);
    let before = runner.player.snapshot();
    let plain = Steering::velocity(Vec3::X);
    let lost = Waypoint { position: Vec3::INFINITY, facing: Vec3::X };
    for (steering, word) in [
        (Steering::velocity(vec3(0.0, f32::NAN, 0.0)), "velocity"),
        (plain.facing(Vec3::NAN), "facing"),
        (plain.following(Vec3::NAN, Vec3::X), "capsule"),
        (Steering::path([lost; 3]), "path"),
    ] {
        assert_refused(runner.player.steer(runner.place, steering), word);
    }
    assert_refused(runner.player.steer(Transform::from_scale(Vec3::ZERO), plain), "flat");
    assert_eq!(runner.player.snapshot(), before);
}

#[test]
fn what_cannot_be_matched_says_why() {
    let walk = HERO.clip("Walk").unwrap();
    let of = |take| Database::builder("Few", HERO.rig()).take(take).build();
    assert_refused(Database::builder("Few", HERO.rig()).build(), "no take");
    assert_refused(of(Take::new(&walk.without_root_motion())), "no root motion");
    assert_refused(
        of(Take::new(&walk).span(Time::ZERO..Time::from_seconds(0.4).unwrap())),
        "too short",
    );
    assert_refused(
        Database::builder("Few", &Default::default()).take(Take::new(&walk)).build(),
        "no hips and two feet",
    );
    assert_refused(Player::new(&HERO).play_matching("Move"), "did you mean \"Moves\"");
    let mut plain = player_of([walk]);
    assert_refused(plain.steer(Transform::IDENTITY, order(0)), "--match");
}

#[test]
fn a_character_turns_round_even_if_a_take_runs_backwards_just_as_wanted() {
    let skeleton = HERO.skeleton();
    let hips = HERO.role("hips").unwrap();
    let rest = skeleton.rest(hips).translation;
    let way = sinew::curve::Channel::linear([(0.0, rest), (4.0, rest - Vec3::Z * 12.0)]).unwrap();
    let backwards = sinew::Clip::builder("Backwards", skeleton)
        .translation(hips, way)
        .root_motion(hips)
        .build()
        .unwrap();
    let takes =
        [HERO.clip("Walk").unwrap(), backwards.clone()].map(|clip| Take::new(&clip).mirrored(true));
    let database = takes
        .into_iter()
        .fold(Database::builder("Moves", HERO.rig()), |database, take| database.take(take));
    let asset = HERO
        .to_builder()
        .clip(backwards)
        .set_databases([database.build().unwrap()])
        .build()
        .unwrap();
    let back = Steering::velocity(Vec3::NEG_Z * 3.0);
    for (steering, facing) in [(back, Vec3::NEG_Z), (back.facing(Vec3::Z), Vec3::Z)] {
        let mut runner = Runner { player: Player::new(&asset), place: Transform::IDENTITY };
        runner.player.play_matching("Moves").unwrap();
        runner.run(steering, 3);
        assert_near(runner.place.rotation * Vec3::Z, facing, 0.3);
    }
}

/// An idle, a walk at 1 m/s and a sprint at 8, with no take that goes from one to another.
fn runner_of_loops() -> Runner {
    let loops = [("Stand", 0.0), ("Stroll", 1.0), ("Sprint", 8.0)]
        .map(|(name, speed)| perform(name, 1.0, |_| [speed, 0.0]).build().unwrap().with_loop(true));
    let database = loops.iter().map(Take::new);
    let database =
        database.fold(Database::builder("Moves", HERO.rig()), |all, take| all.take(take));
    let asset = HERO.to_builder().set_clips(loops).set_databases([database.build().unwrap()]);
    let mut player = Player::new(&asset.build().unwrap());
    player.play_matching("Moves").unwrap();
    Runner { player, place: Transform::IDENTITY }
}

#[test]
fn a_character_of_loops_starts_and_stops_however_fast_its_sprint_is() {
    let mut runner = runner_of_loops();
    for speed in [0.0, 0.7, 0.0, 1.1, 8.0, 1.0, 6.0, 0.0] {
        let steering = Steering::velocity(Vec3::Z * speed);
        runner.run(steering, 1);
        assert_near(runner.run(steering, 1), Vec3::Z * speed, 0.05);
    }
}

#[test]
fn a_character_of_straight_loops_sets_off_in_any_direction() {
    for velocity in [Vec3::X, Vec3::NEG_X, Vec3::NEG_Z] {
        let mut runner = runner_of_loops();
        runner.run(Steering::velocity(Vec3::ZERO), 1);
        runner.run(Steering::velocity(velocity), 6);
        assert_near(runner.run(Steering::velocity(velocity), 1), velocity, 0.05);
    }
}

#[test]
fn below_the_slowest_take_a_character_stands_or_steps() {
    // The walk can be slowed to 0.7 m/s.
    for (wanted, speed) in [(0.1, 0.0), (0.3, 0.0), (0.4, 0.7), (0.6, 0.7)] {
        let mut runner = runner_of_loops();
        let steering = Steering::velocity(Vec3::Z * wanted);
        runner.run(steering, 1);
        assert_near(runner.run(steering, 2), Vec3::Z * speed, 0.02);
    }
}

#[test]
fn a_path_that_jumps_is_searched_for_within_half_a_tick() {
    for frames in 60..72 {
        let mut runner = runner_of_loops();
        let mut steer = |speed: f32| {
            let path = PATH_SECONDS.map(|ahead| Waypoint {
                position: runner.place.translation + Vec3::Z * speed * ahead,
                facing: Vec3::Z,
            });
            runner.step(Steering::path(path), 60);
        };
        (0..frames).for_each(|_| steer(0.0));
        (0..4).for_each(|_| steer(8.0));
        assert_eq!(runner.clip(), "Sprint");
    }
}
