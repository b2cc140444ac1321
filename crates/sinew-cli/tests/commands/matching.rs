use serde_json::Value;
use sinew::glam::Vec3;

use crate::desk::{Desk, point};

const PATH: &str = r#"[{"time": 0, "velocity": [0, 1.3]}, {"time": 2, "velocity": [3, 0]}, {"time": 4, "velocity": [-2, 0]},
    {"time": 6, "velocity": [0, 0]}, {"time": 8, "velocity": [0, 0]}]"#;

fn desk() -> Desk {
    let desk = Desk::new();
    sinew_convert::write(&sinew_mannequin::takes(), desk.path("takes.glb")).unwrap();
    desk.write("path.json", PATH);
    desk
}

fn frames(desk: &Desk, asset: &str) -> Vec<Value> {
    desk.json(&format!("match run {asset} --path path.json"))["frames"].as_array().unwrap().clone()
}

#[test]
fn takes_become_a_character_that_follows_a_path_on_planted_feet() {
    let desk = desk();
    for model in ["mannequin.fbx", "takes.glb"] {
        desk.run(&format!("convert {model} takes.glb --match -o runner.sinew"), 0);
        let frames = frames(&desk, "runner.sinew");
        assert_eq!((frames.len(), frames[480]["time"].as_f64()), (481, Some(8.0)));
        for (order, wanted) in
            [Vec3::Z * 1.3, Vec3::X * 3.0, Vec3::NEG_X * 2.0, Vec3::ZERO].into_iter().enumerate()
        {
            let misses = frames[order * 120 + 30..][..91].windows(2).map(|pair| {
                ((point(&pair[1]["position"]) - point(&pair[0]["position"])) * 60.0)
                    .distance(wanted)
            });
            let miss = misses.sum::<f32>() / 90.0;
            assert!(miss < 0.3, "{miss} m/s from {wanted}");
        }
        let toe = |frame: &Value| point(&frame["joints"]["Toe.L"]);
        let down = frames
            .windows(2)
            .map(|pair| [toe(&pair[0]), toe(&pair[1])])
            .filter(|[from, to]| from.y.max(to.y) < toe(&frames[480]).y + 0.005);
        let speeds: Vec<_> =
            down.map(|[from, to]| (to - from).with_y(0.0).length() * 60.0).collect();
        let slide = speeds.iter().sum::<f32>() / speeds.len() as f32;
        assert!(speeds.len() > 120 && slide < 0.1, "{slide} m/s in {} frames", speeds.len());
    }
}

#[test]
fn a_path_however_it_was_saved_gives_the_same_run_and_a_wrong_one_says_why() {
    let desk = desk();
    desk.run("convert takes.glb --match -o runner.sinew", 0);
    let plain = frames(&desk, "runner.sinew");
    desk.write("path.json", format!("\u{feff}{}", PATH.replace('\n', "\r\n")));
    assert_eq!(frames(&desk, "runner.sinew"), plain);
    for (text, words) in [
        ("[]", "it is empty"),
        (r#"[{"time": 0, "velocity": [0, 1]}]"#, "add a later one"),
        (r#"[{"time": 0, "velocity": [0, 1, 2]}]"#, "[x, z]"),
        (r#"[{"time": 0, "velocity": [NaN, 0]}]"#, "line 1"),
        (r#"[{"time": 2, "velocity": [0, 0]}, {"time": 1, "velocity": [0, 0]}]"#, "entry 1"),
        (r#"[{"time": 0, "velocity": [0, 0], "tags": ["low"]}]"#, "\"low\""),
        (r#"[{"time": 0, "velocity": [1e30, 0]}]"#, "beyond"),
    ] {
        desk.write("wrong.json", text);
        let message = desk.failure("match run runner.sinew --path wrong.json");
        assert!(message.contains("wrong.json") && message.contains(words), "{message}");
    }
    assert!(desk.failure("match run mannequin.glb --path path.json").contains("--match"));
}

#[test]
fn a_picture_follows_root_motion_also_under_a_controller() {
    let desk = desk();
    desk.write("walk.toml", "[[layers]]\nname = 'Body'\nstates.Walk = { final = true }");
    for motion in ["--clip Walk --time 0.3", "--controller walk.toml --until 0.3"] {
        let [on_the_spot, going] = ["", " --root-motion"].map(|option| {
            desk.run(&format!("render mannequin.glb --size 64 -o out.png {motion}{option}"), 0);
            desk.read("out.png")
        });
        assert_ne!(on_the_spot, going, "{motion}");
    }
}

#[test]
fn the_bench_times_matching_and_its_search() {
    let desk = desk();
    desk.run("convert takes.glb --match -o runner.sinew", 0);
    let report =
        desk.json("bench runner.sinew --characters 3 --seconds 0 --only match,play_takes,search");
    assert!(
        report["ns_per_character"]["match"].is_f64() && report["ns_per_search"]["search"].is_f64(),
        "{report}"
    );
}
