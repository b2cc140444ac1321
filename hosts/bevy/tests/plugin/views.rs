//! Level of detail, bounds and visibility.

use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::skin::Vertices;
use bevy_sinew::sinew::{Buffers, Skinning};

use crate::game::Game;
use crate::offscreen;

/// At the origin, looking along -Z.
fn spawn_camera(game: &mut Game) -> Entity {
    let target = offscreen::target(game.world_mut(), 640, 360);
    game.world_mut().spawn((Camera3d::default(), target)).id()
}

fn poses_in_eight_frames(game: &mut Game, character: Entity) -> usize {
    game.frames(4);
    (0..8)
        .filter(|_| {
            game.frames(1);
            game.player(character).is_pose_due()
        })
        .count()
}

#[test]
fn detail_falls_with_the_size_on_screen_and_clocks_never_skip() {
    let mut game = Game::client();
    spawn_camera(&mut game);
    let walker = |game: &mut Game, z, scale| {
        let place = Transform::from_xyz(0.0, 0.0, z).with_scale(Vec3::splat(scale));
        game.spawn(&sinew_mannequin::unarmed(), (Playing::looping("Walk"), place))
    };
    let all = [
        (-5.0, 1.0),
        (-60.0, 1.0),
        (-200.0, 1.0),
        (-200.0, 20.0),
        (20.0, 1.0),
        (20.0, 1.0),
        (20.0, 1.0),
    ]
    .map(|(z, scale)| walker(&mut game, z, scale));
    game.attach(all[5], Socket::joint("Hand.R"));
    game.insert(all[6], FixedDetail::default());
    assert_eq!(
        all.map(|character| poses_in_eight_frames(&mut game, character)),
        [8, 4, 2, 8, 0, 2, 8]
    );
    assert!(
        all.iter().all(|&character| game.player(character).time() == game.player(all[0]).time())
    );
}

#[test]
fn a_character_that_changes_its_clips_by_hand_is_still_skipped_when_unseen() {
    let mut game = Game::client();
    let character = game.spawn(&sinew_mannequin::unarmed(), Transform::from_xyz(0.0, 0.0, 20.0));
    assert_eq!(poses_in_eight_frames(&mut game, character), 8, "there is no camera yet");
    spawn_camera(&mut game);
    game.edit::<SinewPlayer>(character).play("Run", Play::looping()).unwrap();
    assert_eq!(poses_in_eight_frames(&mut game, character), 0);
}

#[track_caller]
fn assert_bounds_hold_the_skin(game: &Game, character: Entity) {
    let player = game.player(character);
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    let frame = player.evaluate(&mut buffers);
    let mut vertices = Vertices::default();
    for child in game.get::<Children>(character).iter() {
        frame
            .skin(&player.asset().meshes()[game.get::<CharacterMesh>(child).index], &mut vertices)
            .unwrap();
        let bounds = game.get::<Aabb>(child);
        let is_inside = |&point: &[f32; 3]| {
            (Vec3A::from(point) - bounds.center).abs().cmple(bounds.half_extents + 1e-5).all()
        };
        assert!(vertices.positions().iter().all(is_inside));
    }
}

#[test]
fn bounds_hold_blends_and_a_pose_that_the_game_has_moved_into_view() {
    let asset = sinew_mannequin::asset();
    let mut game = Game::client();
    spawn_camera(&mut game);
    let character = game.spawn(&asset, Transform::from_xyz(0.0, 0.0, 20.0));
    for clip in ["Attack", "JumpUp", "Crouch", "Run"] {
        game.insert(character, Playing::looping(clip).with_fade(0.5));
        for _ in 0..5 {
            game.frames(6);
            assert_bounds_hold_the_skin(&game, character);
        }
    }
    let mesh = game.get::<Children>(character)[0];
    assert!(!game.get::<ViewVisibility>(mesh).get());
    let root = asset.skeleton().joint("Root").unwrap();
    game.edit::<SinewPlayer>(character).override_translation(root, Vec3::NEG_Z * 25.0).unwrap();
    game.frames(4);
    assert!(game.get::<ViewVisibility>(mesh).get());
    assert_bounds_hold_the_skin(&game, character);
}

#[test]
fn a_clip_hides_and_shows_a_mesh_and_one_that_the_game_hid_stays_hidden() {
    use bevy_sinew::sinew::curve::Channel;
    use bevy_sinew::sinew::{Clip, mesh};

    let asset = sinew_mannequin::asset();
    let curve = mesh::visibility_curve(asset.meshes()[0].name());
    let blink = Clip::builder("Blink", asset.skeleton())
        .curve(curve, Channel::linear([(0.0, 0.0), (1.0, 1.0)]).unwrap());
    let asset = asset.to_builder().clip(blink.build().unwrap()).build().unwrap();
    let mut game = Game::client();
    spawn_camera(&mut game);
    let character =
        game.spawn(&asset, (Playing::once("Blink"), Transform::from_xyz(0.0, 0.0, -5.0)));
    game.frames(1);
    let children = game.get::<Children>(character).to_vec();
    children[1..].iter().for_each(|&child| game.insert(child, Visibility::Hidden));
    let seen = |game: &Game| {
        children.iter().filter(|&&child| game.get::<ViewVisibility>(child).get()).count()
    };
    game.frames(20);
    assert_eq!(seen(&game), 0);
    game.frames(20);
    assert_eq!(seen(&game), 1);
}
