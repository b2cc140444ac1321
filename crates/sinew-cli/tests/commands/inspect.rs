use crate::desk::{Desk, arm, named};

#[test]
fn json_describes_the_file() {
    let report = Desk::new().json("inspect arm.gltf");
    assert_eq!(report["height"], 1.0);
    assert_eq!(report["meshes"][0]["primitives"], 1);
    let swing = named(&report["clips"], "Rig|Swing");
    assert_eq!(swing["duration"], 2.0);
    assert!(swing["error"].as_f64().unwrap() <= 1e-4);
}

#[test]
fn without_a_mesh_the_height_is_that_of_the_hierarchy() {
    let (desk, mut arm) = (Desk::new(), arm());
    arm["nodes"] = serde_json::json!([
        {"name": "Shoulder", "children": [1]},
        {"name": "Hand", "translation": [0, 2, 0]},
        {"name": "Camera", "translation": [0, 40, 0]},
    ]);
    arm["scenes"][0]["nodes"] = [0, 2].into();
    desk.write("arm.gltf", arm.to_string());
    assert_eq!(desk.json("inspect arm.gltf")["height"], 2.0);
}

#[test]
fn the_tree_indents_a_child_under_its_parent() {
    let (text, _) = Desk::new().run("inspect arm.gltf", 0);
    assert!(text.contains("\n  Shoulder\n    Hand\n"), "{text}");
}

#[test]
fn a_name_stays_text() {
    let (desk, mut arm, name) = (Desk::new(), arm(), "\"\u{1b}[2J\n\\手");
    arm["nodes"][1]["name"] = name.into();
    arm["animations"][0]["name"] = name.into();
    desk.write("arm.gltf", arm.to_string());
    assert_eq!(desk.json("inspect arm.gltf")["clips"][0]["name"], name);
    for command in ["inspect arm.gltf", "pose arm.gltf"] {
        let (text, _) = desk.run(command, 0);
        assert!(text.contains("\\u{1b}[2J\\n") && !text.contains('\u{1b}'), "{text}");
    }
}
