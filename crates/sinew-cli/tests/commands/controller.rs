use serde_json::{Value, json};
use sinew::Asset;

use crate::desk::Desk;

/// A QFSM layer. A state is a name and its settings; an arrow is from, to, condition and blend time.
fn fsm(name: &str, states: &[(&str, &str)], arrows: &[(usize, usize, &str, f32)]) -> String {
    let states = states.iter().enumerate().map(|(code, (name, settings))| {
        format!(r#"<state code="{code}" entry_actions="{settings}">{name}</state>"#)
    });
    let arrows = arrows.iter().map(|(from, to, when, blend)| {
        let ends = format!("<from>{from}</from><to>{to}</to>");
        format!(r#"<transition type="2">{ends}<inputs>{when}</inputs><outputs>{blend}</outputs></transition>"#)
    });
    let items = states.chain(arrows).collect::<Vec<_>>().join("\n");
    format!(
        r#"<qfsmproject><machine name="{name}" type="2" initialstate="0">{items}</machine></qfsmproject>"#
    )
}

/// With `wave.fsm`, which plays the arm's clip of 2 s once on `GO`, and `lamp.fsm`, which follows `ON`.
fn desk() -> Desk {
    let desk = Desk::new();
    let states = [("REST", "clip=none"), ("WAVE", "clip=Swing once")];
    desk.write("wave.fsm", fsm("Wave", &states, &[(0, 1, "GO", 0.0), (1, 0, "END", 0.5)]));
    let states = [("DARK", "clip=none"), ("LIT", "clip=none")];
    desk.write("lamp.fsm", fsm("Lamp", &states, &[(0, 1, "ON", 0.25), (1, 0, "!ON", 0.25)]));
    desk
}

fn times(report: &Value) -> Vec<f64> {
    let transitions = report["transitions"].as_array().unwrap();
    transitions.iter().map(|transition| transition["time"].as_f64().unwrap()).collect()
}

#[test]
fn inputs_apply_at_their_own_times_whatever_the_step() {
    let desk = desk();
    let line = "controller run wave.fsm lamp.fsm --asset arm.gltf --until 3 \
        --set 3:ON=0 --set 0.31:GO=1 --set 0.32:GO=0 --set 0:ON=true";
    let expected = json!({"transitions": [
        {"time": 0.0, "layer": "Lamp", "from": "DARK", "to": "LIT", "blend": 0.25},
        {"time": 0.31, "layer": "Wave", "from": "REST", "to": "WAVE", "blend": 0.0},
        {"time": 2.31, "layer": "Wave", "from": "WAVE", "to": "REST", "blend": 0.5},
        {"time": 3.0, "layer": "Lamp", "from": "LIT", "to": "DARK", "blend": 0.25},
    ]});
    for step in ["", " --step 0.016", " --step 0.31", " --step 7"] {
        assert_eq!(desk.json(&format!("{line}{step}")), expected, "{step}");
    }
    assert!(desk.run(line, 0).0.contains("2.310 s  Wave   WAVE  REST  0.5 s"));
}

#[test]
fn end_is_an_input_only_without_an_asset() {
    let desk = desk();
    let line = "controller run wave.fsm --set 1:GO=1 --set 2:GO=0 --set 5000:END=1 --until 9000";
    assert_eq!(times(&desk.json(line)), [1.0, 5000.0]);
    assert!(desk.failure(&format!("{line} --asset arm.gltf")).contains("END cannot be set"));
}

#[test]
fn a_wrong_setting_names_its_fault() {
    let desk = desk();
    let line = |rest: &str| format!("controller run wave.fsm --until 1 {rest}");
    let message = desk.failure(&line("--set 5:G0=1"));
    assert!(message.contains(r#"no input named "G0""#) && message.contains(r#""GO""#), "{message}");
    assert!(desk.failure(&line("--set 0:GO=2")).contains("1 or 0"));
    for wrong in ["--set GO=1", "--set 1:GO", "--set nan:GO=1", "--step 0", "--map Swing"] {
        desk.run(&line(wrong), 2);
    }
}

#[test]
fn a_cycle_is_a_warning() {
    let desk = desk();
    let states = [("A", "clip=none"), ("B", "clip=none")];
    desk.write("spin.fsm", fsm("Spin", &states, &[(0, 1, "GO", 0.0), (1, 0, "GO", 0.0)]));
    let (_, warnings) = desk.run("controller run spin.fsm --set 0.5:GO=1 --until 1 --step 0.1", 0);
    assert_eq!(warnings.matches("stopped in").count(), 1, "{warnings}");
}

#[test]
fn check_fails_on_errors_and_under_strict_on_warnings() {
    let desk = desk();
    let (summary, _) = desk.run("controller check wave.fsm lamp.fsm --asset arm.gltf --strict", 0);
    assert!(summary.contains("2 layers, 4 states, 4 transitions, 2 inputs"), "{summary}");
    let (_, error) = desk.run("controller check wave.fsm --asset mannequin.glb", 1);
    assert!(error.contains("Swing") && error.contains("wave.fsm:2"), "{error}");
    desk.write("lost.fsm", fsm("Lost", &[("HERE", "tempo=3")], &[]));
    assert!(desk.run("controller check lost.fsm", 0).1.contains("tempo"));
    assert_eq!(desk.run("controller check lost.fsm --quiet", 0).1, "");
    desk.run("controller graph lost.fsm --strict -o lost.svg", 1);
    assert!(!desk.path("lost.svg").exists());
}

#[test]
fn map_fits_a_controller_to_another_character() {
    let desk = desk();
    let line = "controller run wave.fsm --asset mannequin.glb --set 0:GO=1 --set 1:GO=0 --until 2";
    let times = times(&desk.json(&format!("{line} --map Swing=Attack")));
    // The mannequin's attack has 36 frames at 30 Hz.
    assert!(times.len() == 2 && (times[1] - 1.2).abs() < 1e-6, "{times:?}");
    assert!(desk.run("controller check wave.fsm --map Swong=Attack", 1).1.contains("Swong"));
}

#[test]
fn the_extension_or_the_language_picks_what_is_written() {
    let desk = desk();
    assert!(desk.run("controller graph wave.fsm", 0).0.starts_with("digraph"));
    for (command, output, content) in [
        ("graph", "out/wave.svg", "<svg"),
        ("graph", "wave.dot", "digraph"),
        ("codegen", "wave.hpp", "namespace"),
        ("codegen", "wave.rs", "pub enum"),
        ("codegen --lang rust", "wave.txt", "pub enum"),
    ] {
        desk.run(&format!("controller {command} wave.fsm -o {output}"), 0);
        assert!(String::from_utf8(desk.read(output)).unwrap().contains(content), "{output}");
    }
}

#[test]
fn no_source_is_overwritten() {
    let desk = desk();
    desk.write("mannequin.toml", sinew_mannequin::CONTROLLER[0].1);
    desk.write("arms.fsm", sinew_mannequin::CONTROLLER[1].1);
    for output in ["mannequin.toml", "arms.fsm", "mannequin.glb"] {
        let line = format!("controller codegen mannequin.toml --asset mannequin.glb -o {output}");
        assert!(desk.failure(&line).contains("never overwritten"), "{output}");
    }
}

#[test]
fn a_stored_controller_is_listed_and_runs_as_its_source_does() {
    let desk = desk();
    desk.run("convert arm.gltf --controller wave.fsm -o first.sinew", 0);
    desk.run("convert first.sinew --controller wave.fsm -o arm.sinew", 0);
    assert_eq!(Asset::load(desk.path("arm.sinew")).unwrap().machines().len(), 1);
    let listed = &desk.json("inspect arm.sinew")["controllers"][0];
    assert_eq!((&listed["layers"], &listed["flags"]), (&json!(["Wave"]), &json!(["GO"])));
    let line = "controller run arm.sinew --asset arm.sinew --set 1:GO=1 --set 2:GO=0 --until 4";
    assert_eq!(times(&desk.json(line)), [1.0, 3.0]);
    let (_, error) = desk.run("controller check arm.sinew --asset mannequin.glb", 1);
    assert!(error.contains(r#"arm.sinew: layer "Wave", state "WAVE": "#), "{error}");
    desk.run("controller check arm.sinew --asset mannequin.glb --map Swing=Attack", 0);
    assert!(desk.run("convert arm.sinew -o arm.glb", 0).1.contains("is left out"));

    desk.run("convert arm.gltf -o bare.sinew", 0);
    assert!(desk.failure("controller check bare.sinew").contains("no controller"));
    assert!(desk.failure("controller check lamp.fsm arm.sinew").contains("only SOURCE"));
}

#[test]
fn render_draws_what_the_controller_plays() {
    let desk = desk();
    let draw = |options: &str, output: &str| {
        desk.run(&format!("render arm.gltf --size 48 -o {output} {options}"), 0);
        desk.read(output)
    };
    let driven = "--controller wave.fsm --set 1:GO=1";
    assert_eq!(
        draw(&format!("{driven} --time 2.5"), "driven.png"),
        draw("--clip Swing --time 1.5", "played.png")
    );
    assert_ne!(desk.read("driven.png"), draw(driven, "start.png"));
    let gif = draw(&format!("{driven} --time 1 --until 3 --fps 5"), "driven.gif");
    assert_eq!(gif::Decoder::new(&gif[..]).unwrap().into_iter().count(), 10);
    assert!(desk.failure(&format!("render arm.gltf -o a.gif {driven}")).contains("--until"));
    desk.run(&format!("render arm.gltf -o a.png --clip Swing {driven}"), 2);
}

#[test]
fn a_stored_controllers_warnings_name_states_and_no_lines() {
    let desk = desk();
    let states = [("A", "clip=Swing"), ("B", "clip=Swing"), ("C", "clip=Swing")];
    desk.write("fork.fsm", fsm("Fork", &states, &[(0, 1, "X", 0.0), (0, 2, "Y", 0.0)]));
    let (_, written) = desk.run("convert arm.gltf --controller fork.fsm", 0);
    let (_, stored) = desk.run("controller check arm.sinew", 0);
    assert!(written.contains(r#""A" -> "B" (line 4)"#), "{written}");
    assert!(stored.contains(r#""A" -> "B""#) && !stored.contains("line"), "{stored}");
}

#[test]
fn a_character_brings_its_own_controller_and_its_clips_lengths() {
    let desk = Desk::new();
    desk.write("arms.fsm", sinew_mannequin::CONTROLLER[1].1);
    desk.write("hero.toml", "model = 'mannequin.glb'\ncontroller = 'arms.fsm'");
    desk.run("convert hero.toml", 0);
    for file in ["hero.toml", "hero.sinew"] {
        let run = desk
            .json(&format!("controller run {file} --set 0:ATTACK=1 --set 0.1:ATTACK=0 --until 9"));
        let left = run["transitions"][1]["time"].as_f64().unwrap();
        let length = sinew_mannequin::asset().clip("Attack").unwrap().duration();
        assert!((left - f64::from(length) * 0.8).abs() < 1e-4, "{file}");
        desk.run(&format!("render {file} --size 32 --until 0.4 -o free.png"), 0);
        desk.run(&format!("render {file} --size 32 --until 0.4 --set 0:ATTACK=1 -o strike.png"), 0);
        assert_ne!(desk.read("free.png"), desk.read("strike.png"));
    }
    assert!(desk.failure("render mannequin.glb --until 1 -o a.gif").contains("no controller"));
}

#[test]
fn a_recipe_as_the_source_keeps_its_files_and_can_be_renamed_for_another_character() {
    let desk = Desk::new();
    desk.write("logic.toml", "[[layers]]\nname = 'Body'\n[layers.states]\nmodel = 'Idle'");
    desk.write("hero.toml", "model = 'mannequin.glb'\ncontroller = 'logic.toml'");
    for line in [
        "controller codegen hero.toml -o logic.toml",
        "controller codegen hero.toml --asset mannequin.fbx -o logic.toml",
        "convert mannequin.fbx --controller hero.toml -o mannequin.glb",
    ] {
        assert!(desk.failure(&format!("{line} -q")).contains("never overwritten"), "{line}");
    }
    for source in ["hero.toml", "logic.toml"] {
        assert!(
            desk.run(&format!("controller codegen {source} --map Idle=Rest"), 0)
                .0
                .contains("\"Rest\"")
        );
    }
}
