//! Components that are removed, replaced or changed at awkward times.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::game::{Game, STEP, hero};
use crate::log::lines_about;

fn clip(game: &Game, character: Entity) -> &str {
    game.player(character).clip().unwrap().name()
}

#[test]
fn without_matching_a_character_stops_or_goes_back_to_its_clip() {
    let mut game = Game::server();
    let steered = || (Matching::default(), Steering { velocity: Vec3::Z, ..default() });
    let alone = game.spawn(&hero(), steered());
    let crouching = game.spawn(&hero(), (steered(), Playing::looping("Crouch")));
    game.frames(100);
    assert!(game.position(alone).z > 0.5 && game.position(crouching).z > 0.5);
    for character in [alone, crouching] {
        game.world_mut().entity_mut(character).remove::<Matching>();
    }
    game.frames(128);
    let stopped = game.position(alone);
    game.frames(64);
    assert!(game.position(alone).distance(stopped) < 0.05);
    assert_eq!(clip(&game, crouching), "Crouch");
}

#[test]
fn a_clip_shows_over_a_controller_until_it_is_removed() {
    let mut game = Game::server();
    let character = game.spawn(&hero(), (Controller::default(), Playing::looping("Run")));
    game.frames(2);
    assert_eq!(clip(&game, character), "Run");
    game.world_mut().entity_mut(character).remove::<Playing>();
    game.frames(2);
    assert_eq!(clip(&game, character), "Idle");
}

#[test]
fn a_finished_clip_starts_over_only_if_it_is_told_to() {
    let mut game = Game::server();
    let character = game.spawn(&sinew_mannequin::asset(), Playing::once("Attack"));
    game.frames(128);
    game.insert(character, Playing::once("Attack"));
    game.frames(1);
    assert!(game.player(character).is_finished());
    game.insert(character, Playing::once("Attack").restarting());
    game.frames(2);
    assert_eq!(game.player(character).time(), 2.0 * STEP.as_secs_f32());
}

#[test]
fn a_new_handle_and_a_clip_that_only_it_has_may_come_together() {
    let mut game = Game::server();
    game.write("first-model.sinew", sinew_mannequin::asset().to_bytes().unwrap());
    let character = game.load("first-model.sinew", Playing::looping("Idle"));
    let next = game.world().resource::<Assets<CharacterAsset>>().reserve_handle();
    game.insert(character, (Character(next.clone()), Playing::looping("March")));
    game.frames(3);
    assert_eq!(clip(&game, character), "Idle");
    game.world_mut().resource_mut::<Assets<CharacterAsset>>().insert(&next, hero().into()).unwrap();
    game.frames(1);
    assert_eq!(clip(&game, character), "March");
    assert_eq!(lines_about("first-model.sinew"), [""; 0]);
}

#[test]
fn what_changes_while_a_character_is_disabled_counts_and_nothing_else() {
    let mut game = Game::server();
    let [changed, left] =
        [(); 2].map(|()| game.spawn(&sinew_mannequin::asset(), Playing::looping("Idle")));
    game.frames(1);
    game.edit::<SinewPlayer>(left).play("Walk", Play::looping()).unwrap();
    game.insert(changed, (Disabled, Playing::looping("Run")));
    game.insert(left, Disabled);
    game.frames(3);
    for character in [changed, left] {
        game.world_mut().entity_mut(character).remove::<Disabled>();
    }
    game.frames(1);
    assert_eq!([clip(&game, changed), clip(&game, left)], ["Run", "Walk"]);
}

#[test]
fn a_clone_with_its_children_has_each_mesh_once() {
    let mut game = Game::client();
    let original = game.spawn(&sinew_mannequin::asset(), Playing::looping("Idle"));
    game.frames(1);
    let clone = game
        .world_mut()
        .entity_mut(original)
        .clone_and_spawn_with_opt_out(|how| _ = how.linked_cloning(true));
    game.frames(1);
    for character in [original, clone] {
        assert_eq!(game.get::<Children>(character).len(), sinew_mannequin::asset().meshes().len());
    }
}
