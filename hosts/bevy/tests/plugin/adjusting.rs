//! IK targets, feet and springs.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::rig::Spring;

use crate::game::{Game, assert_near, hero, joint};

#[test]
fn a_hand_follows_its_target_in_the_world_until_that_is_despawned() {
    let mut game = Game::server();
    let place = Transform::from_xyz(5.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
    let character = game.spawn(&hero(), place);
    let hand = game.attach(character, Socket::joint("left-hand"));
    game.frames(1);
    let rest = game.position(hand);
    // More targets than a player has room for solvers.
    for turn in 0..70 {
        let point = place * Vec3::new(0.3, 1.2 + turn as f32 * 0.002, 0.3);
        let target = game
            .world_mut()
            .spawn((IkTarget::hand(character, Side::Left), Transform::from_translation(point)))
            .id();
        game.frames(1);
        assert_near(game.position(hand), point, 1e-3);
        game.world_mut().despawn(target);
        game.frames(1);
        assert_near(game.position(hand), rest, 1e-6);
    }
}

#[test]
fn a_head_looks_at_its_target_and_a_grip_aims_at_it() {
    let mut game = Game::server();
    let point = Vec3::new(2.0, 1.6, 5.0);
    let looker = game.spawn(&hero(), ());
    let head = game.attach(looker, Socket::joint("head"));
    game.frames(1);
    let forward = game.get::<GlobalTransform>(head).rotation().inverse() * Vec3::Z;
    game.world_mut().spawn((IkTarget::look(looker), Transform::from_translation(point)));

    let aimer = game.spawn(&hero(), ());
    let grip = game.attach(aimer, Socket::grip(Side::Right));
    game.frames(1);
    let mark = game.get::<GlobalTransform>(grip).transform_point(Vec3::new(1.0, 1.0, 5.0));
    game.world_mut().spawn((
        IkTarget::new(aimer, IkSolver::Aim(Side::Right)),
        Transform::from_translation(mark),
    ));
    game.frames(1);
    for (socket, axis, point) in [(head, forward, point), (grip, Vec3::Z, mark)] {
        let place = game.get::<GlobalTransform>(socket);
        assert_near(place.rotation() * axis, (point - place.translation()).normalize(), 0.01);
    }
}

#[derive(Resource)]
struct StepHeight(f32);

/// A step under all that is at +X.
#[derive(SystemParam)]
struct Kerb<'w>(Res<'w, StepHeight>);

impl GroundQuery for Kerb<'_> {
    fn below(&self, _: Entity, point: Vec3) -> Option<Ground> {
        Some(Ground::new(point.with_y(if point.x > 10.0 { self.0.0 } else { 0.0 }), Vec3::Y))
    }
}

#[test]
fn feet_stand_on_the_games_ground_until_they_are_removed() {
    let mut game = Game::new(|app, _| {
        let plugin = SinewPlugin::default().with_ground::<Kerb>();
        app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), plugin))
            .insert_resource(StepHeight(0.15));
    });
    let character = game.spawn(&hero(), Transform::from_xyz(10.0, 0.0, 0.0));
    let feet = ["left-foot", "right-foot"].map(|name| game.attach(character, Socket::joint(name)));
    game.frames(1);
    let [left, right] = feet.map(|foot| game.position(foot));
    game.insert(character, Feet::default());
    game.frames(64);
    assert_near(game.position(feet[0]), left + Vec3::Y * 0.15, 0.005);
    assert_near(game.position(feet[1]), right, 0.005);
    game.world_mut().entity_mut(character).remove::<Feet>();
    game.frames(64);
    assert_near(game.position(feet[0]), left, 0.001);
}

#[test]
fn by_default_the_ground_is_level_at_the_characters_own_height() {
    let mut game = Game::server();
    let character = game.spawn(&hero(), (Feet::default(), Transform::from_xyz(0.0, 0.2, 0.0)));
    let foot = game.attach(character, Socket::joint("left-foot"));
    game.frames(64);
    let rest = hero().skeleton().rest_in_model(hero().role("left-foot").unwrap()).translation();
    assert_near(game.position(foot), rest + Vec3::Y * 0.2, 0.002);
}

#[test]
fn springs_trail_behind_a_moving_transform_unless_they_are_stiff() {
    let asset = sinew_mannequin::unarmed();
    let mut rig = asset.rig().clone();
    rig.springs.push(Spring::new(asset.skeleton().joint("Head").unwrap(), Vec3::Y * 0.3));
    let asset = asset.to_builder().rig(rig).build().unwrap();
    let mut game = Game::server();
    let character = game.spawn(&asset, ());
    let tip = game
        .attach(character, Socket::joint("Head").with_offset(Transform::from_xyz(0.0, 0.3, 0.0)));
    let rest =
        joint(&bevy_sinew::sinew::Player::new(&asset), "Head").transform_point(Vec3::Y * 0.3);
    let lag = |game: &mut Game| {
        for _ in 0..10 {
            game.edit::<Transform>(character).translation.x += 0.02;
            game.frames(1);
        }
        rest.x - game.get::<Transform>(tip).translation.x
    };
    assert!(lag(&mut game) > 0.02);
    game.insert(character, Springs::Stiff);
    assert!(lag(&mut game).abs() < 1e-5);
    game.world_mut().entity_mut(character).remove::<Springs>();
    assert!(lag(&mut game) > 0.02);
}
