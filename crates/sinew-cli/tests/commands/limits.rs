//! Files beyond the limits, and a disk that fills up. The shell's `ulimit` caps the program.

#![cfg(target_os = "linux")]

use std::process::{Command, Output};

use serde_json::json;

use crate::desk::{Desk, arm};

const MILLION: usize = 1_000_000;

fn capped(desk: &Desk, caps: &str, line: &str) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{caps}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_sinew")]);
    // Each thread would reserve addresses of its own.
    shell.env("RAYON_NUM_THREADS", "1").current_dir(desk.path("")).output().unwrap()
}

/// With 2 GB of addresses, and the 1 MiB of stack that Windows gives. The minute of processor time only ends a run that would not.
fn assert_refused(name: &str, text: String, cause: &str) {
    let desk = Desk::new();
    desk.write(name, text);
    let command = if name.starts_with("logic") { "controller check" } else { "inspect" };
    let caps = "ulimit -v 2000000; ulimit -s 1024; ulimit -t 60";
    let output = capped(&desk, caps, &format!("{command} {name}"));
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{name}: {message:.300}");
    assert!(message.contains(name) && message.contains(cause), "{name}: {message:.300}");
}

fn collada(content: &str) -> String {
    format!(
        "<COLLADA version='1.4.1'><library_visual_scenes><visual_scene id='s'>{content}</visual_scene>\
         </library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>"
    )
}

fn bvh(joints: &str, frames: &str, step: &str) -> String {
    format!(
        "HIERARCHY\nROOT a {{ OFFSET 0 0 0 CHANNELS 1 Xposition {joints} }}\n\
         MOTION\nFrames: {frames}\nFrame Time: {step}\n0\n1\n"
    )
}

#[test]
fn a_hierarchy_a_million_deep_is_refused() {
    let joints = "JOINT b { OFFSET 0 1 0\n".repeat(MILLION) + &"}\n".repeat(MILLION);
    assert_refused("deep.bvh", bvh(&joints, "2", "0.1"), "limit of 65535");
    let nodes = "<node>".repeat(MILLION) + &"</node>".repeat(MILLION);
    assert_refused("deep.dae", collada(&nodes), "20000 deep");
    let nodes: String = (1..MILLION).map(|child| format!("{{\"children\":[{child}]}},")).collect();
    let text = format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{nodes}{{}}]}}"#);
    assert_refused("deep.gltf", text, "limit of 65535");
}

#[test]
fn a_hierarchy_19_000_deep_converts_in_the_stack_that_windows_gives() {
    const DEPTH: usize = 19_000;
    let joints = "JOINT b { OFFSET 0 1 0\n".repeat(DEPTH) + &"}\n".repeat(DEPTH);
    let nodes = "<node>".repeat(DEPTH) + &"</node>".repeat(DEPTH);
    let desk = Desk::new();
    desk.write("deep.bvh", bvh(&joints, "2", "0.1"));
    desk.write("deep.dae", collada(&nodes));
    for line in
        ["convert deep.bvh", "convert deep.dae -o deep.glb", "convert deep.glb -o deep.bbmod"]
    {
        let output = capped(&desk, "ulimit -s 1024", line);
        assert!(
            output.status.success(),
            "{line}: {:.300}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn a_condition_or_a_table_a_million_deep_is_refused() {
    let when = "(".repeat(MILLION) + "A" + &")".repeat(MILLION);
    let text = format!(
        "flags = ['A']\n[[layers]]\nname = 'L'\nstates = {{ a = 'a', b = 'b' }}\n\
         transitions = [{{ from = 'a', to = 'b', when = '{when}' }}]"
    );
    assert_refused("logic.toml", text, "deep");
    assert_refused("deep.toml", format!("model = {}", "[".repeat(MILLION)), "recurs");
}

#[test]
fn a_cycle_of_parents_is_refused() {
    let mut model = arm();
    model["nodes"][1]["children"] = json!([0]);
    assert_refused("cycle.gltf", model.to_string(), "form a circle");
    assert_refused("cycle.dae", collada("<node id='a'><instance_node url='#a'/></node>"), "itself");
}

#[test]
fn a_huge_count_is_refused() {
    let mut model = arm();
    model["accessors"][0]["count"] = json!(4_000_000_000_u64);
    assert_refused("count.gltf", model.to_string(), "4000000000");
}

#[test]
fn a_key_at_1e30_seconds_is_refused() {
    assert_refused("late.bvh", bvh("", "2", "1e30"), "over a day");
    let mut model = arm();
    // The floats 0 and 1e30.
    let times =
        json!({"uri": "data:application/octet-stream;base64,AAAAAMrySXE=", "byteLength": 8});
    model["buffers"].as_array_mut().unwrap().push(times);
    model["bufferViews"].as_array_mut().unwrap().push(json!({"buffer": 1, "byteLength": 8}));
    model["accessors"][1] =
        json!({"bufferView": 1, "componentType": 5126, "count": 2, "type": "SCALAR"});
    assert_refused("late.gltf", model.to_string(), "a day");
}

#[test]
fn an_entity_bomb_is_refused() {
    let entity = |own| format!("<!ENTITY e{own} '{}'>", format!("&e{};", own - 1).repeat(10));
    let bomb =
        format!("<!DOCTYPE a [<!ENTITY e0 'ha'>{}]>", String::from_iter((1..=12).map(entity)));
    assert_refused("bomb.dae", bomb.clone() + &collada("<node name='&e12;'/>"), "entit");
    assert_refused(
        "logic.fsm",
        bomb + "<qfsmproject><machine name='&e12;'/></qfsmproject>",
        "entit",
    );
}

#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_output_whole() {
    for output in ["old.sinew", "old.glb", "old.bbmod"] {
        let desk = Desk::new();
        desk.write(output, "old");
        let (before, line) = (desk.listing(), format!("convert -q mannequin.glb -o {output}"));
        // Past the cap a write fails, as on a full disk, if its signal is ignored; or else that kills.
        let full = capped(&desk, "trap '' XFSZ; ulimit -f 200", &line);
        assert_eq!(full.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&full.stderr).contains("old"));
        assert_eq!((desk.read(output), desk.listing()), (b"old".to_vec(), before));
        assert_eq!(capped(&desk, "ulimit -c 0; ulimit -f 200", &line).status.code(), None);
        assert_eq!(desk.read(output), b"old");
        let strays = || {
            desk.listing().iter().filter(|name| name.to_string_lossy().ends_with(".tmp")).count()
        };
        assert!(strays() > 0);
        desk.run(&line, 0);
        assert_eq!(strays(), 0);
    }
}
