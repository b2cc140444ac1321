use sinew::glam::Vec3;

use crate::desk::{Desk, named, point};

#[test]
fn every_level_gives_the_same_pose_at_a_frame() {
    let desk = Desk::new();
    for level in 0..3 {
        let pose = desk.json(&format!("pose arm.gltf --clip Swing --time 2 --level {level}"));
        assert!(point(&named(&pose["joints"], "Hand")["position"]).abs_diff_eq(-Vec3::X, 1e-3));
    }
}

#[test]
fn each_clip_can_have_a_level_of_its_own() {
    let report = Desk::new().json("inspect arm.gltf --level 1 --clip-level Swing=2");
    for clip in report["clips"].as_array().unwrap() {
        assert_eq!(
            clip["level"],
            if clip["name"].as_str().unwrap().ends_with("Swing") { 2 } else { 1 }
        );
    }
}
