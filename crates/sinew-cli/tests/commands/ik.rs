use serde_json::json;
use sinew::glam::Vec3;

use crate::desk::{Desk, arm, named, point};

/// Writes `named.gltf`: the arm, with other names for its shoulder and hand.
fn rename(desk: &Desk, root: &str, tip: &str) {
    let mut arm = arm();
    (arm["nodes"][0]["name"], arm["nodes"][1]["name"]) = (json!(root), json!(tip));
    desk.write("named.gltf", arm.to_string());
}

#[test]
fn each_tip_reaches_its_target_on_top_of_a_clip() {
    let pose = Desk::new().json(
        "pose mannequin.glb --clip Walk --time 0.3 \
        --ik UpperArm.L:Hand.L=0.3,1.6,0.3 --ik Thigh.R:Foot.R=-0.2,0.4,0.3",
    );
    let wanted =
        [("UpperArm.L", "Hand.L", [0.3, 1.6, 0.3]), ("Thigh.R", "Foot.R", [-0.2, 0.4, 0.3])];
    for (index, (root, tip, target)) in wanted.into_iter().enumerate() {
        assert!(point(&named(&pose["joints"], tip)["position"]).distance(target.into()) < 1e-3);
        let report = &pose["ik"][index];
        assert!(report["root"] == root && report["tip"] == tip && report["reached"] == true);
    }
}

#[test]
fn a_target_out_of_reach_is_pointed_at_and_reported() {
    let (desk, line) = (Desk::new(), "pose arm.gltf --ik Shoulder:Hand=-3,0,4");
    let pose = desk.json(line);
    let hand = point(&named(&pose["joints"], "Hand")["position"]);
    assert!(hand.abs_diff_eq(Vec3::new(-0.6, 0.0, 0.8), 1e-4));
    assert_eq!(pose["ik"][0]["reached"], false);
    assert!((pose["ik"][0]["distance"].as_f64().unwrap() - 4.0).abs() < 1e-4);
    let (text, _) = desk.run(line, 0);
    let row: Vec<_> = text.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(row, ["Shoulder", "Hand", "no", "4.0000"]);
}

#[test]
fn joint_names_may_hold_colons_and_equals_signs() {
    let desk = Desk::new();
    for (root, tip) in [("rig:Arm", "rig:Hand"), ("a:b:Arm", "Hand"), ("Arm", "a:b=c:")] {
        rename(&desk, root, tip);
        let report = &desk.json(&format!("pose named.gltf --ik {root}:{tip}=1,0,0"))["ik"][0];
        assert!(report["root"] == root && report["tip"] == tip && report["reached"] == true);
    }
    rename(&desk, "rig:Arm", "rig:Hand");
    assert!(desk.failure("pose named.gltf --ik rig:Arm:rig:Hond=1,0,0").contains("\"rig:Hond\""));
    rename(&desk, "a", "a:a");
    assert!(desk.failure("pose named.gltf --ik a:a:a=1,0,0").contains("can mean"));
}

#[test]
fn a_wrong_chain_target_or_level_is_refused_and_nothing_is_written() {
    let desk = Desk::new();
    for command in ["pose arm.gltf", "render arm.gltf -o out.png"] {
        let failure = |options: &str| desk.failure(&format!("{command} {options}"));
        assert!(failure("--ik Hand:Shoulder=1,0,0").contains("not below"));
        assert!(failure("--ik Hand:Hand=1,0,0").contains("not below"));
        assert!(failure("--ik Shoulder:Hand=1e30,0,0").contains("within 1e9 m"));
        for level in [1, 2] {
            let message =
                failure(&format!("--clip Swing --level {level} --ik Shoulder:Hand=1,0,0"));
            assert!(message.contains("Swing") && message.contains("level"), "{message}");
        }
        let misuse = |value: &str| desk.run(&format!("{command} --ik {value}"), 2).1;
        for target in ["nan,0,0", "0,inf,0", "1,2", "1,2,3,4", ""] {
            assert!(misuse(&format!("Shoulder:Hand={target}")).contains("three finite numbers"));
        }
        for value in ["Hand=1,0,0", ":Hand=1,0,0", "Shoulder:Hand"] {
            assert!(misuse(value).contains("two joints and a point"));
        }
    }
    assert!(!desk.path("out.png").exists());
}

#[test]
fn a_picture_shows_the_bent_chain_under_a_clip_and_under_a_controller() {
    let desk = Desk::new();
    sinew_mannequin::CONTROLLER.iter().for_each(|(name, text)| desk.write(name, text));
    for motion in ["--clip Walk", "--controller mannequin.toml --until 0.2"] {
        // The target is the same, so that only the pose can differ.
        let [left, right] = ["UpperArm.L:Hand.L", "UpperArm.R:Hand.R"].map(|chain| {
            desk.run(
                &format!(
                    "render mannequin.glb {motion} --ik {chain}=0,1.5,0.4 --size 48 -o out.png"
                ),
                0,
            );
            desk.read("out.png")
        });
        assert_ne!(left, right, "{motion}");
    }
}

#[test]
fn a_picture_marks_a_target_far_from_the_model() {
    let desk = Desk::new();
    let has_green = |options: &str| {
        desk.run(&format!("render arm.gltf --size 160 -o out.gif {options}"), 0);
        let (file, mut decoder) = (desk.read("out.gif"), gif::DecodeOptions::new());
        decoder.set_color_output(gif::ColorOutput::RGBA);
        let frame = decoder.read_info(&file[..]).unwrap().into_iter().next().unwrap().unwrap();
        frame.buffer.chunks(4).any(|pixel| pixel[1] / 3 > pixel[0].max(pixel[2]) / 2)
    };
    assert!(has_green("--ik Shoulder:Hand=9,-4,0") && !has_green("--quiet"));
}
