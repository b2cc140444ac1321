//! What happens to every format alike: scale, shared bones, and the choice and accuracy of clips.

use serde_json::json;
use sinew::glam::{Quat, Vec3};
use sinew_convert::Options;

use crate::fixture::{Gltf, TRIANGLE, convert, turn};
use crate::posed::{Posed, assert_near, assert_within};

fn rest_scale(asset: &sinew::Asset, joint: &str) -> Vec3 {
    asset.skeleton().rest(asset.skeleton().joint(joint).unwrap()).scale
}

#[test]
fn constant_uniform_scale_is_baked_into_all_below_it() {
    let mut file = Gltf::triangle();
    let root = file.add("nodes", json!({ "name": "Root", "scale": [3, 3, 3], "children": [0] }));
    file.tween(root, "scale", [3.0; 3], [3.0; 3]);
    file.tween(0, "translation", [0.0; 3], [0.0, 0.0, 1.0]);
    let asset = file.asset();
    assert_eq!(rest_scale(&asset, "Root"), Vec3::ONE);
    assert_near(
        &Posed::at(&asset, 1.0).corners,
        &TRIANGLE.map(|[x, y, _]| [3.0 * x, 3.0 * y, 3.0]),
    );
}

#[test]
fn an_uneven_scale_loses_only_its_power_of_ten() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["scale"] = json!([200, -100, 50]);
    let asset = file.asset();
    assert_eq!(rest_scale(&asset, "Thing"), Vec3::new(2.0, -1.0, 0.5));
    assert_near(&Posed::rest(&asset).corners, &[[0.0; 3], [0.0, -100.0, 0.0], [200.0, 0.0, 0.0]]);
}

#[test]
fn meshes_on_the_same_joints_share_their_bones_whatever_space_each_was_bound_in() {
    let mut file = Gltf::new();
    let a = file.joint("A", None, [0.0; 3]);
    let b = file.joint("B", Some(a), [0.0, 1.0, 0.0]);
    for x in [0.0, 5.0] {
        file.skinned(TRIANGLE, &[(a, [x, 0.0, 0.0], 0.5), (b, [x, 1.0, 0.0], 0.5)]);
    }
    let positions = file.floats(&TRIANGLE);
    let hat = file.shape(json!({ "attributes": { "POSITION": positions } }));
    file.json["nodes"][b]["children"] = json!([hat]);
    file.tween(b, "translation", [0.0, 1.0, 0.0], [0.0, 1.0, 2.0]);
    let asset = file.asset();
    let names: Vec<_> =
        asset.skin().bones().map(|bone| asset.skeleton().name(bone.joint)).collect();
    assert_eq!(names, ["A", "B", "Thing"]);
    let corners = Posed::at(&asset, 1.0).corners;
    let expected = [[0.0, 0.0, 1.0], [-5.0, 0.0, 1.0], [0.0, 1.0, 2.0]];
    assert_near(&[corners[0], corners[3], corners[6]], &expected);
}

#[test]
fn chosen_clips_keep_their_order_and_the_whole_files_skeleton() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    for (name, scale) in [("Rig|Walk", 2.0), ("Grow", 3.0), ("", 2.0)] {
        file.add("animations", json!({ "name": name }));
        file.tween(0, "scale", [2.0; 3], [scale; 3]);
    }
    let asset = file.convert_with(&Options::default().only_clip("2").only_clip("Walk")).asset;
    let names: Vec<_> = asset.clips().iter().map(sinew::Clip::name).collect();
    assert_eq!(names, ["Rig|Walk", "clip_2"]);
    assert_eq!(asset.skeleton(), file.asset().skeleton());
    let refusal = convert(&[("model.glb", &file.glb())], &Options::default().only_clip("Grwo"));
    assert!(refusal.unwrap_err().contains("Grow"));
}

#[test]
fn more_clips_than_a_file_can_hold_are_refused() {
    let mut file = Gltf::new();
    file.json["nodes"] = json!(vec![json!({}); 60_000]);
    for _ in 0..=sinew::limits::CLIP_JOINTS / 60_000 {
        file.add("animations", json!({}));
        file.animate((0, "translation"), "LINEAR", &[0.0], &[[0.0; 3]]);
    }
    file.assert_refused("clips times joints");
}

#[test]
fn vertices_far_from_their_joint_follow_a_curve_within_a_thousandth_of_the_size() {
    let mut file = Gltf::triangle();
    let [shut, open] = [0.0, 90.0].map(|degrees| turn(Vec3::Z, degrees));
    let keys = [[0.0; 4], shut, [0.0; 4], [0.0; 4], open, [0.0; 4]];
    file.animate((0, "rotation"), "CUBICSPLINE", &[0.0, 0.2], &keys);
    let asset = file.asset();
    for t in (0..50_u8).map(|step| f32::from(step) / 50.0) {
        let eased = Quat::from_array(shut).lerp(Quat::from_array(open), t * t * (3.0 - 2.0 * t));
        let expected = TRIANGLE.map(|corner| (eased * Vec3::from(corner)).to_array());
        let found = Posed::at(&asset, f64::from(t) * 0.2).corners;
        assert_within(&found, &expected, 2_f32.sqrt() * 1e-3);
    }
}

#[test]
fn a_model_that_is_hidden_at_rest_is_held_to_its_shown_size() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["scale"] = json!([1e-5, 1e-5, 1e-5]);
    file.tween(0, "scale", [1e-5; 3], [1.0; 3]);
    let converted = file.convert();
    assert_eq!(converted.warnings, "");
    assert_near(&[[converted.asset.clips()[0].accuracy().model_size]], &[[2_f32.sqrt()]]);
    assert_near(&Posed::at(&converted.asset, 1.0).corners, &TRIANGLE);
}

#[cfg(unix)]
#[test]
fn a_replaced_output_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.sinew");
    std::fs::write(&path, "old").unwrap();
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
    sinew_convert::write(&Gltf::triangle().asset(), &path).unwrap();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
