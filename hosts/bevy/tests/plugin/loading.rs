//! Files through the asset server and the asset processor, and their reloads.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::player::{Layer, LayerId};
use bevy_sinew::sinew::{self, Time};

use crate::game::{Game, STEP, glb, hero};
use crate::log;

fn watching(mode: AssetMode) -> impl FnOnce(&mut App, &std::path::Path) {
    move |app, folder| {
        let [file_path, processed_file_path] =
            ["assets", "imported"].map(|name| folder.join(name).to_str().unwrap().to_owned());
        let assets = AssetPlugin {
            file_path,
            processed_file_path,
            mode,
            watch_for_changes_override: Some(true),
            ..default()
        };
        app.add_plugins((MinimalPlugins, TransformPlugin, assets, SinewPlugin::default()));
    }
}

/// A recipe in a folder, whose clip and controller are files of their own.
fn write_recipe(assets: &std::path::Path) {
    std::fs::create_dir_all(assets.join("hero")).unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(assets.join(name), bytes).unwrap();
    write(
        "hero/hero.sinew.toml",
        b"model = 'body.fbx'\nsources = ['../extra.glb']\ncontroller = 'mannequin.toml'",
    );
    write("hero/body.fbx", sinew_mannequin::FBX);
    write("extra.glb", &clip_file("Walk"));
    for (name, text) in sinew_mannequin::CONTROLLER {
        write(&format!("hero/{name}"), text.as_bytes());
    }
}

fn clip_file(clip: &str) -> Vec<u8> {
    let mannequin = sinew_mannequin::asset();
    glb(&sinew::Asset::builder(mannequin.skeleton())
        .clip(mannequin.clip(clip).unwrap().with_name("Extra"))
        .build()
        .unwrap())
}

fn state(game: &Game, character: Entity) -> (String, Time) {
    let controller = game.player(character).as_controller().unwrap();
    (controller.state_name(LayerId::BASE).into(), controller.time_in_state(LayerId::BASE))
}

#[test]
fn each_format_loads_by_the_type_that_is_asked_for() {
    let mut game = Game::client();
    game.write("a.sinew", sinew_mannequin::asset().to_bytes().unwrap());
    game.write("b.glb", sinew_mannequin::GLB);
    game.write("C.FBX", sinew_mannequin::FBX);
    game.write("d.toml", "model = 'b.glb'");
    for name in ["a.sinew", "b.glb", "C.FBX", "d.toml"] {
        let character = game.load(name, Playing::looping("Walk"));
        assert!(game.player(character).clip().unwrap().name().ends_with("Walk"));
        assert_eq!(
            game.get::<Children>(character).len(),
            game.player(character).asset().meshes().len()
        );
    }
}

fn edits_reach_the_running_game(mode: AssetMode) -> Game {
    let mut game = Game::new(|app, folder| {
        write_recipe(&folder.join("assets"));
        watching(mode)(app, folder);
    });
    let character = game.load(
        "hero/hero.sinew.toml",
        (Controller::default(), Inputs::default().with_flag("CROUCH", true)),
    );
    game.frames(64);
    let length = |game: &Game| game.player(character).asset().clip("Extra").unwrap().duration();
    let (old_length, mut last) = (length(&game), state(&game, character));
    let mut goes_on = |game: &Game| {
        let now = state(game, character);
        assert!(now.0 == "CROUCH" && now.1 >= last.1, "{last:?} became {now:?}");
        last = now;
    };

    game.write("assets/extra.glb", clip_file("Run"));
    game.until(|game| {
        goes_on(game);
        length(game) != old_length
    });
    game.write(
        "assets/hero/mannequin.toml",
        sinew_mannequin::CONTROLLER[0].1.replace(
            r#"CROUCH = "Crouch""#,
            r#"CROUCH = "Crouch"
        SPARE = "Extra""#,
        ),
    );
    game.until(|game| {
        goes_on(game);
        game.player(character).asset().machines()[0].state("Body", "SPARE").is_ok()
    });
    game
}

#[test]
fn an_edited_clip_or_controller_reloads_and_the_character_goes_on() {
    edits_reach_the_running_game(AssetMode::Unprocessed);
}

#[test]
fn the_asset_processor_writes_sinew_files_and_follows_their_sources() {
    let game = edits_reach_the_running_game(AssetMode::Processed);
    let recipe =
        sinew::Asset::load(game.folder.path().join("imported/hero/hero.sinew.toml")).unwrap();
    assert!(recipe.machines()[0].state("Body", "SPARE").is_ok());
    assert!(
        !sinew::Asset::load(game.folder.path().join("imported/hero/body.fbx"))
            .unwrap()
            .meshes()
            .is_empty()
    );
}

#[test]
fn a_reload_keeps_layers_feet_targets_and_sockets() {
    let mut game = Game::client();
    game.add_observer(|ready: On<CharacterReady>, mut players: Query<&mut SinewPlayer>| {
        players.get_mut(ready.entity).unwrap().add_layer(Layer::new("Top").weight(0.5)).unwrap();
    });
    let [(reloaded, foot), (twin, twins_foot)] = [(); 2].map(|()| {
        let character = game.spawn(&hero(), (Playing::looping("Idle"), Feet::default()));
        game.world_mut().spawn((IkTarget::look(character), Transform::from_xyz(1.0, 1.0, 2.0)));
        (character, game.attach(character, Socket::joint("left-foot")))
    });
    game.frames(1);
    for character in [reloaded, twin] {
        let mut player = game.edit::<SinewPlayer>(character);
        let top = player.layer_id("Top").unwrap();
        player.play("Walk", Play::looping().fade(1.0)).unwrap();
        player.layer_mut(top).play("Attack", Play::once()).unwrap();
    }
    game.frames(10);
    let id = game.get::<Character>(reloaded).id();
    let again = sinew::Asset::from_bytes(&hero().to_bytes().unwrap()).unwrap();
    game.world_mut()
        .resource_mut::<Assets<CharacterAsset>>()
        .insert(id, again.clone().into())
        .unwrap();
    game.frames(10);
    assert_eq!(game.player(reloaded).clip(), Some(&again.clip("Walk").unwrap()));
    assert!(game.player(reloaded).snapshot() == game.player(twin).snapshot());
    assert_eq!(game.position(foot), game.position(twins_foot));
    assert_eq!(game.get::<Children>(reloaded).len(), game.get::<Children>(twin).len());
}

#[test]
fn a_reload_without_the_clip_that_played_goes_back_to_the_component() {
    let mannequin = sinew_mannequin::asset();
    let mut game = Game::server();
    game.write("shrinking.sinew", mannequin.to_bytes().unwrap());
    let character = game.load("shrinking.sinew", Playing::looping("Idle"));
    game.edit::<SinewPlayer>(character).play("Run", Play::looping().cut()).unwrap();
    game.write(
        "shrinking.sinew",
        mannequin
            .to_builder()
            .set_clips([mannequin.clip("Idle").unwrap()])
            .build()
            .unwrap()
            .to_bytes()
            .unwrap(),
    );
    game.assets().reload("shrinking.sinew");
    game.until(|game| game.player(character).asset().clips().len() == 1);
    assert_eq!(game.player(character).time(), STEP.as_secs_f32());
    let lines = log::lines_about("shrinking.sinew");
    assert!(lines.len() == 1 && lines[0].contains("Run"), "{lines:#?}");
}

#[test]
fn a_controller_that_has_lost_a_layer_stays_in_its_state() {
    let mut game = Game::server();
    write_recipe(game.folder.path());
    let character = game.load("hero/hero.sinew.toml", Controller::default());
    game.edit::<Inputs>(character).trigger("JUMP");
    game.frames(2);
    game.edit::<SinewPlayer>(character).set_speed(0.0).unwrap();
    let (text, _) = sinew_mannequin::CONTROLLER[0].1.rsplit_once("[[layers]]").unwrap();
    game.write("hero/mannequin.toml", text);
    game.assets().reload("hero/hero.sinew.toml");
    game.until(|game| game.player(character).layer_ids().len() == 1);
    assert_eq!(state(&game, character).0, "RISE");
}

#[test]
fn a_texture_is_found_where_the_model_says_in_the_assets_folder() {
    let png = |shade| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::GrayImage::from_pixel(1, 1, image::Luma([shade]))
            .write_to(&mut bytes, image::ImageFormat::Png)
            .unwrap();
        bytes.into_inner()
    };
    let mut game = Game::server();
    game.write(
        "cast/models/a.obj",
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl Skin\nf 1/1 2/1 3/1\n",
    );
    game.write("cast/models/a.mtl", "newmtl Skin\nmap_Kd ../skins/skin.png\n");
    game.write("cast/skins/skin.png", png(1));
    game.write("cast/models/skin.png", png(2));
    let character = game.load("cast/models/a.obj", ());
    assert_eq!(game.player(character).asset().textures()[0].bytes, png(1));
}
