//! Paths that must work alike on every system.

use assert_cmd::prelude::*;
use sinew_convert::{Encoded, Outputs};

use crate::desk::Desk;

#[test]
fn a_long_path_with_spaces_and_any_letters_is_written_replaced_and_read() {
    let desk = Desk::new();
    let folder = "Jürgen's 模型 [v2] & more, 100%/".repeat(10);
    for extension in ["sinew", "glb", "bbmod"] {
        let file = format!("{folder}герой 🙂.{extension}");
        for _ in 0..2 {
            let written = desk.command("convert arm.gltf -o").arg(&file).assert().success();
            assert!(str::from_utf8(&written.get_output().stdout).unwrap().contains("герой 🙂"));
        }
        desk.command("pose --clip 0").arg(&file).assert().success();
    }
}

#[test]
fn a_name_that_is_too_long_stops_the_run_before_anything_is_replaced() {
    let desk = Desk::new();
    let before = desk.listing();
    let files = ["short", &"long".repeat(70)].map(|name| Encoded::new(desk.path(name), vec![1]));
    let message = Outputs::default().plan(&files).unwrap().write().unwrap_err().to_string();
    assert!(message.contains("cannot be written"), "{message}");
    assert_eq!(desk.listing(), before);
}

#[test]
fn a_first_recipe_has_forward_slashes_and_the_disks_spelling() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("Art")).unwrap();
    desk.write("Art/Hero.glb", desk.read("mannequin.glb"));
    let typed = if cfg!(windows) { r"art\hero.glb" } else { "Art/Hero.glb" };
    desk.run(&format!("recipe {typed} --search . -o game/heroes/hero.toml"), 0);
    let recipe = String::from_utf8(desk.read("game/heroes/hero.toml")).unwrap();
    let paths = Vec::from_iter(recipe.lines().take(2));
    assert_eq!(paths, [r#"model = "../../Art/Hero.glb""#, r#"search = ["../.."]"#]);
}

#[test]
fn a_recipe_takes_backslashes_and_points_out_one_that_became_an_escape() {
    let desk = Desk::new();
    desk.run("convert arm.gltf -o takes/run.glb", 0);
    desk.write("hero.toml", r"model = 'takes\run.glb'");
    desk.run("convert hero.toml", 0);
    desk.write("hero.toml", r#"model = "takes\run.glb""#);
    assert!(desk.failure("convert hero.toml").contains("single quotes"));
}

#[test]
fn a_folder_run_knows_an_earlier_output_in_any_case() {
    let desk = Desk::new();
    std::fs::remove_file(desk.path("mannequin.fbx")).unwrap();
    desk.run("convert arm.gltf -o ARM.sinew", 0);
    assert_eq!(desk.run("convert . -o out", 0).0.lines().count(), 2);
}

#[test]
fn a_texture_with_a_devices_name_is_missing() {
    let desk = Desk::new();
    desk.paint_arm();
    let model = String::from_utf8(desk.read("painted.gltf")).unwrap();
    for name in ["CON", "NUL.png", "CONIN$", "C:paint.png"] {
        desk.write("painted.gltf", model.replace("paint.png", name));
        let warnings = desk.run("convert painted.gltf", 0).1;
        assert!(warnings.contains("it is missing"), "{name}: {warnings}");
    }
}
