//! Clips, controllers, matching, events and root motion, on a server.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::Player;
use bevy_sinew::sinew::player::LayerId;

use crate::game::{Game, STEP, assert_near, hero, joint};

#[derive(Resource, Default)]
struct Heard(Vec<String>);

#[test]
fn a_socket_is_where_a_lone_player_has_the_joint_in_the_very_frame() {
    let asset = sinew_mannequin::asset();
    let mut game = Game::server();
    let place = Transform::from_xyz(1.0, 2.0, 3.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0));
    let character = game.spawn(&asset, (Playing::looping("Walk"), place));
    let socket = game
        .attach(character, Socket::joint("Hand.R").with_offset(Transform::from_xyz(0.0, 0.1, 0.0)));
    let mut twin = Player::new(&asset);
    twin.play("Walk", Play::looping()).unwrap();
    for frame in 0..40 {
        if frame == 20 {
            game.insert(character, Playing::looping("Run"));
            twin.play("Run", Play::looping().fade(0.2)).unwrap();
        }
        game.frames(1);
        twin.update(STEP.as_secs_f64()).unwrap();
        assert_near(
            game.position(socket),
            place * joint(&twin, "Hand.R").transform_point(Vec3::Y * 0.1),
            1e-5,
        );
    }
}

#[test]
fn each_of_many_characters_keeps_its_own_pose_as_others_come_and_go() {
    let assets = [sinew_mannequin::asset(), sinew_mannequin::unarmed()];
    let mut game = Game::server();
    let mut all = Vec::new();
    for round in 0..4 {
        for index in 0..100 {
            let character = game.spawn(
                &assets[index % 2],
                Playing::looping("Run").starting_at(index as f32 / 100.0),
            );
            let name = ["Foot.L", "Hand.R", "Head", "Toe.R"][round];
            all.push((character, game.attach(character, Socket::joint(name)), name));
        }
        for index in (0..30).rev() {
            game.world_mut().despawn(all.remove(index * 3).0);
        }
        game.frames(1);
        for &(character, socket, name) in &all {
            assert_near(
                game.position(socket),
                joint(game.player(character), name).translation(),
                1e-6,
            );
        }
    }
}

#[test]
fn a_clip_that_is_set_in_every_frame_goes_on_at_the_speed_last_given() {
    let mut game = Game::server();
    let character = game.spawn(&sinew_mannequin::asset(), ());
    for speed in [1.0, 1.0, 3.0, 3.0] {
        game.insert(character, Playing::looping("Walk").with_speed(speed));
        game.frames(1);
    }
    assert_eq!(game.player(character).time(), 8.0 * STEP.as_secs_f32());
}

#[test]
fn a_loop_that_is_told_to_play_once_ends_from_where_it_is() {
    let mut game = Game::server();
    let character = game.spawn(&sinew_mannequin::asset(), Playing::looping("Walk"));
    game.frames(10);
    game.edit::<Playing>(character).looping = false;
    game.frames(1);
    assert_eq!(game.player(character).time(), 11.0 * STEP.as_secs_f32());
    game.frames(128);
    assert!(game.player(character).is_finished());
}

#[test]
fn a_marker_reaches_the_characters_observer_and_a_reader_once_each() {
    let mut game = Game::server();
    game.init_resource::<Heard>().add_systems(
        Last,
        |mut events: MessageReader<ClipEvent>, mut heard: ResMut<Heard>| {
            heard.0.extend(
                events.read().filter_map(|event| Some(format!("read {}", event.marker()?))),
            );
        },
    );
    let walker = game.spawn(&hero(), Playing::looping("Walk"));
    game.world_mut().entity_mut(walker).observe(
        |event: On<ClipEvent>, mut heard: ResMut<Heard>| {
            heard.0.extend(
                event.marker().map(|name| format!("observed {name} of {}", event.clip().name())),
            );
        },
    );
    game.frames(15);
    assert!(game.world().resource::<Heard>().0.is_empty());
    game.frames(10);
    assert_eq!(game.world().resource::<Heard>().0, ["observed step of Walk", "read step"]);
}

#[test]
fn inputs_drive_a_controller_and_a_trigger_is_pulled_once() {
    let mut game = Game::server();
    game.init_resource::<Heard>().add_observer(
        |event: On<StateEvent>, mut heard: ResMut<Heard>| {
            heard.0.extend(event.entered().filter(|_| event.layer() == "Body").map(Into::into));
        },
    );
    let character =
        game.spawn(&hero(), (Controller::default(), Inputs::default().with_float("speed", 1.4)));
    game.frames(30);
    game.edit::<Inputs>(character).trigger("JUMP");
    for _ in 0..200 {
        game.edit::<Inputs>(character).set_flag("CROUCH", false);
        game.frames(1);
    }
    assert_eq!(
        game.world().resource::<Heard>().0,
        ["STAND", "MOVE", "RISE", "FALL", "STAND", "MOVE"]
    );
}

#[test]
fn root_motion_moves_the_transform_unless_it_is_manual() {
    let mut game = Game::server();
    let place =
        Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2)).with_scale(Vec3::splat(2.0));
    let moved = game.spawn(&hero(), (Playing::looping("March"), place));
    let manual = game.spawn(&hero(), (Playing::looping("March"), ManualRootMotion));
    game.frames(64);
    assert_near(game.position(moved), Vec3::X * 2.0 * sinew_mannequin::WALK_SPEED, 0.1);
    assert_eq!(game.position(manual), Vec3::ZERO);
    assert!(game.player(manual).root_motion().translation.z > 0.01);
}

#[test]
fn a_matched_character_goes_where_it_is_steered_in_the_world() {
    let mut game = Game::server();
    let parent = game.world_mut().spawn(Transform::from_rotation(Quat::from_rotation_y(2.0))).id();
    let velocity = Vec3::new(-1.2, 0.0, 0.0);
    let character = game
        .spawn(&hero(), (Matching::default(), Steering { velocity, ..default() }, ChildOf(parent)));
    game.frames(128);
    let before = game.position(character);
    game.frames(128);
    assert_near((game.position(character) - before) / 2.0, velocity, 0.3);
}

#[test]
fn in_fixed_update_the_frame_rate_changes_no_bit() {
    let run = |frames: u32| {
        let mut game = Game::server_with(SinewPlugin::default().in_schedule(FixedUpdate));
        let steer = |time: Res<Time>, mut steering: Single<&mut Steering>| {
            steering.velocity = if time.elapsed_secs() < 1.0 { Vec3::Z } else { Vec3::X };
        };
        game.add_systems(FixedUpdate, steer.before(SinewSystems::Advance));
        game.insert_resource(TimeUpdateStrategy::ManualDuration(STEP * 128 / frames));
        let character = game.spawn(&hero(), (Matching::default(), Feet::default()));
        let foot = game.attach(character, Socket::joint("left-foot"));
        game.frames(frames as usize);
        assert!(game.position(character).x > 0.3);
        (game.position(foot), game.player(character).snapshot())
    };
    let wanted = run(128);
    assert!(run(25) == wanted && run(400) == wanted);
}

#[test]
fn a_snapshot_rolls_a_character_back() {
    let mut game = Game::server();
    let character = game.spawn(
        &hero(),
        (Controller::default(), Feet::default(), Inputs::default().with_float("speed", 2.0)),
    );
    let foot = game.attach(character, Socket::joint("left-foot"));
    game.frames(9);
    let snapshot = game.player(character).snapshot();
    game.frames(20);
    let wanted = game.position(foot);
    game.edit::<SinewPlayer>(character).restore(&snapshot).unwrap();
    game.frames(20);
    assert_eq!(game.position(foot), wanted);
    assert_eq!(game.player(character).as_controller().unwrap().state_name(LayerId::BASE), "MOVE");
}
