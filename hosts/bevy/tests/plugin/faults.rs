//! What goes wrong is logged once, and the game goes on.

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::game::{Game, hero};
use crate::log::{assert_one_error, lines_about};

fn fails_to_load(game: &mut Game, name: &'static str) {
    let characters =
        [(); 3].map(|()| game.spawn_file(name, (Playing::looping("Walk"), Feet::default())));
    game.attach(characters[0], Socket::joint("head"));
    let id = game.get::<Character>(characters[0]).id();
    game.until(|game| {
        matches!(game.assets().load_state(id), LoadState::Failed(_))
            && !lines_about(name).is_empty()
    });
    game.frames(5);
    assert!(game.world().get::<SinewPlayer>(characters[0]).is_none());
}

#[test]
fn a_missing_or_damaged_asset_is_one_error() {
    let mut game = Game::client();
    let whole = sinew_mannequin::asset().to_bytes().unwrap();
    game.write("cut-short.sinew", &whole[..whole.len() / 2]);
    game.write("empty.sinew", "");
    game.write("broken.glb", &sinew_mannequin::GLB[..500]);
    game.write("lonely.toml", "model = 'gone.fbx'");
    game.write("escaping.toml", "model = '../hero.fbx'");
    for (name, words) in [
        ("missing.sinew", "not found"),
        ("cut-short.sinew", "cut short"),
        ("empty.sinew", "is empty"),
        ("broken.glb", "cut short"),
        ("lonely.toml", "gone.fbx"),
        ("escaping.toml", "outside the assets folder"),
    ] {
        fails_to_load(&mut game, name);
        assert_one_error(name, words);
    }
}

#[test]
fn a_damaged_reload_leaves_the_character_as_it_was() {
    let mut game = Game::client();
    game.write("spoilt.sinew", sinew_mannequin::asset().to_bytes().unwrap());
    let character = game.load("spoilt.sinew", Playing::looping("Walk"));
    game.write("spoilt.sinew", "SINEW");
    game.assets().reload("spoilt.sinew");
    game.until(|_| !lines_about("spoilt.sinew").is_empty());
    let before = game.player(character).time();
    game.frames(1);
    assert_ne!(game.player(character).time(), before);
}

#[test]
fn an_unknown_name_is_one_error_for_all_characters_and_frames() {
    let mut game = Game::server();
    game.write("misspelt.sinew", hero().to_bytes().unwrap());
    let all =
        [(); 3].map(|()| game.load("misspelt.sinew", (Controller::default(), Steering::default())));
    game.load("misspelt.sinew", Controller::named("Manekin"));
    for character in all {
        game.attach(character, Socket::joint("Hnad.R"));
        game.world_mut()
            .spawn(IkTarget::new(character, IkSolver::Chain(["Hips".into(), "Tial".into()])));
    }
    for frame in 0..5 {
        for character in all {
            game.insert(character, Playing::looping("Wlak"));
            game.edit::<Inputs>(character).set_flag("CRUOCH", true);
            game.edit::<Steering>(character).velocity = Vec3::new(f32::NAN, 0.0, frame as f32);
        }
        game.frames(1);
    }
    assert_one_error("Wlak", r#"did you mean "Walk"?"#);
    for name in ["Manekin", "Hnad.R", "Tial", "CRUOCH"] {
        assert_one_error(name, "misspelt.sinew");
    }
    assert_eq!(lines_about("misspelt.sinew").len(), 6);
}

#[test]
fn a_despawn_at_any_moment_logs_nothing_and_leaves_nothing() {
    let mut game = Game::client();
    game.write("doomed.sinew", hero().to_bytes().unwrap());
    let survivor = game.load("doomed.sinew", Playing::looping("Walk"));
    let count = |game: &mut Game| game.world_mut().query::<&Transform>().iter(game.world()).len();
    let before = count(&mut game);
    let spawn = |game: &mut Game| {
        let character =
            game.spawn_file("doomed.sinew", (Playing::looping("Walk"), Feet::default()));
        game.attach(character, Socket::grip(Side::Right));
        game.world_mut().spawn(IkTarget::look(character));
        character
    };
    let [in_a_fade, when_ready, at_an_event] = [(); 3].map(|()| spawn(&mut game));
    let despawn = |entity, commands: &mut Commands| commands.entity(entity).try_despawn();
    game.world_mut().entity_mut(when_ready).observe(
        move |it: On<CharacterReady>, mut commands: Commands| despawn(it.entity, &mut commands),
    );
    game.world_mut().entity_mut(at_an_event).observe(
        move |it: On<ClipEvent>, mut commands: Commands| despawn(it.entity, &mut commands),
    );
    game.frames(2);
    game.insert(in_a_fade, Playing::looping("Run"));
    game.frames(3);
    game.world_mut().despawn(in_a_fade);
    game.frames(3);
    assert_eq!(count(&mut game), before + 3, "only the IK targets are left");

    game.world_mut().entity_mut(survivor).remove::<Character>();
    game.frames(1);
    assert!(
        game.world().get::<SinewPlayer>(survivor).is_none()
            && game.world().get::<Children>(survivor).is_none()
    );
    assert_eq!(lines_about("doomed.sinew"), [""; 0]);
}

#[test]
fn a_character_that_grows_from_nothing_logs_nothing() {
    let mut game = Game::server();
    game.write("growing.sinew", hero().to_bytes().unwrap());
    let character = game.load(
        "growing.sinew",
        (Matching::default(), Feet::default(), Transform::from_scale(Vec3::ZERO)),
    );
    game.world_mut().spawn((IkTarget::look(character), Transform::from_xyz(0.0, 1.0, 3.0)));
    let head = game.attach(character, Socket::joint("head"));
    for frame in 0..=20 {
        game.edit::<Transform>(character).scale = Vec3::splat(frame as f32 / 20.0);
        game.frames(1);
    }
    assert!(game.position(head).y > 1.3);
    assert_eq!(lines_about("growing.sinew"), [""; 0]);
}
