//! VRM's extensions.

use serde_json::{Value, json};
use sinew::glam::Vec3;
use sinew::rig::{ConstraintKind, Shape, Suppression};
use sinew::{Asset, Buffers, Play, Player, Skinning};
use sinew_convert::Options;

use crate::fixture::{Gltf, TRIANGLE, convert, turn};

const FACE: usize = 0;
const HAIR: usize = 1;
const HEAD: usize = 2;
const TIP: usize = 3;
const EYE: usize = 4;

/// A face with two morphs, and a head in centimetres with hair and an eye. The hair comes before its parent.
fn avatar(extensions: Value) -> Gltf {
    let mut file = Gltf::triangle();
    let target = json!({ "POSITION": file.floats(&TRIANGLE) });
    file.primitive()["targets"] = json!([target, target]);
    file.add("nodes", json!({ "name": "Hair", "translation": [0, 10, 0], "children": [TIP] }));
    file.add(
        "nodes",
        json!({ "name": "Head", "scale": [0.01, 0.01, 0.01], "children": [HAIR, EYE] }),
    );
    file.add("nodes", json!({ "name": "Tip", "translation": [0, 0, 20] }));
    file.add("nodes", json!({ "name": "Eye" }));
    file.json["extensionsUsed"] = extensions.as_object().unwrap().keys().cloned().collect();
    file.json["extensions"] = extensions;
    file
}

fn version_1() -> Gltf {
    let happy = json!({ "morphTargetBinds": [{ "node": FACE, "index": 1, "weight": 0.5 }], "overrideBlink": "block" });
    let range = json!({ "inputMaxValue": 60, "outputScale": 30 });
    avatar(json!({
        "VRMC_vrm": {
            "humanoid": { "humanBones": { "head": { "node": HEAD }, "leftEye": { "node": EYE } } },
            "expressions": { "preset": { "happy": happy } },
            "lookAt": { "type": "bone", "rangeMapHorizontalOuter": range },
        },
        "VRMC_springBone": {
            "colliders": [{ "node": HEAD, "shape": { "capsule": { "tail": [0, 5, 0], "radius": 0.1 } } }],
            "colliderGroups": [{ "colliders": [0] }],
            "springs": [{ "joints": [{ "node": HAIR, "gravityPower": 2 }, { "node": TIP }], "colliderGroups": [0] }],
        },
    }))
}

fn springs(asset: &Asset) -> Vec<(&str, [f32; 3])> {
    let rounded = |tail: Vec3| ((tail * 1e4).round() / 1e4).into();
    asset
        .rig()
        .springs
        .iter()
        .map(|spring| (asset.skeleton().name(spring.joint), rounded(spring.tail)))
        .collect()
}

#[test]
fn version_1_gives_its_springs_face_and_constraints_in_metres_and_in_order() {
    let mut file = version_1();
    let constraint = |kind: Value| json!({ "VRMC_node_constraint": { "constraint": kind } });
    file.json["nodes"][TIP]["extensions"] =
        constraint(json!({ "roll": { "source": EYE, "rollAxis": "Y", "weight": 0.5 } }));
    file.json["nodes"][EYE]["extensions"] =
        constraint(json!({ "aim": { "source": FACE, "aimAxis": "NegativeZ" } }));
    let asset = file.asset();
    let rig = asset.rig();
    assert_eq!(springs(&asset), [("Hair", [0.0, 0.0, 0.2])]);
    assert_eq!(
        (rig.forward, rig.springs[0].gravity, &rig.springs[0].colliders[..]),
        (Vec3::Z, Vec3::NEG_Y * 2.0, &[0][..])
    );
    assert!(
        matches!(rig.colliders[0].shape, Shape::Capsule { ends, radius: 0.1, .. } if (ends[1].y - 0.05).abs() < 1e-6)
    );
    let kinds = rig.constraints.iter().map(|constraint| (constraint.kind, constraint.weight));
    assert_eq!(
        Vec::from_iter(kinds),
        [(ConstraintKind::Aim(Vec3::NEG_Z), 1.0), (ConstraintKind::Roll(Vec3::Y), 0.5)]
    );
    assert_eq!(
        (&rig.expressions[0].morphs[..], rig.expressions[0].suppresses[1]),
        (&[(1, 0.5)][..], Suppression::Block)
    );
    assert_eq!(asset.role("head").unwrap(), asset.skeleton().joint("Head").unwrap());
}

#[test]
fn version_0_faces_backwards_swings_whole_trees_and_has_its_own_names() {
    let asset = avatar(json!({ "VRM": {
        "secondaryAnimation": {
            "boneGroups": [{ "stiffiness": 0.25, "center": -1, "bones": [HAIR], "colliderGroups": [0] }],
            "colliderGroups": [{ "node": FACE, "colliders": [{ "offset": { "x": 1, "y": 2, "z": 3 }, "radius": 0.5 }] }],
        },
        "blendShapeMaster": { "blendShapeGroups": [
            { "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 0, "index": 0, "weight": 80 }] },
            { "name": "Wink", "presetName": "unknown" },
        ] },
    } }))
    .asset();
    let rig = asset.rig();
    assert_eq!(springs(&asset), [("Hair", [0.0, 0.0, 0.2]), ("Tip", [0.0, 0.0, 0.0007])]);
    assert_eq!((rig.forward, rig.springs[1].stiffness), (Vec3::NEG_Z, 0.25));
    assert_eq!(
        rig.colliders[0].shape,
        Shape::Sphere { center: Vec3::new(1.0, 2.0, -3.0), radius: 0.5, inside: false }
    );
    let expressions = rig
        .expressions
        .iter()
        .map(|expression| (expression.name.as_str(), expression.morphs.clone()));
    assert_eq!(Vec::from_iter(expressions), [("happy", vec![(0, 0.8)]), ("Wink", vec![])]);
}

#[test]
fn a_vrma_drives_expressions_and_the_gaze() {
    let mut clip = Gltf::new();
    let [happy, sad, look] = ["a", "b", "c"].map(|name| clip.joint(name, None, [0.0; 3]));
    clip.tween(happy, "translation", [0.0; 3], [0.8, 0.0, 0.0]);
    clip.tween(sad, "translation", [0.0; 3], [0.8, 0.0, 0.0]);
    clip.tween(look, "rotation", turn(Vec3::Y, 0.0), turn(Vec3::Y, 40.0));
    let expressions = json!({ "preset": { "happy": { "node": happy }, "sad": { "node": sad } } });
    clip.json["extensions"] =
        json!({ "VRMC_vrm_animation": { "expressions": expressions, "lookAt": { "node": look } } });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("smile.vrma"), clip.glb()).unwrap();
    let options = Options::default().clip_file(folder.path().join("smile.vrma"));
    let converted = convert(&[("avatar.vrm", &version_1().glb())], &options).unwrap();
    assert!(
        converted.warnings.contains("none of the expressions \"sad\""),
        "{}",
        converted.warnings
    );
    let asset = converted.asset;
    let mut player = Player::new(&asset);
    player.play(&asset.clips()[0], Play::once().start_at(1.0)).unwrap();
    let mut buffers = Buffers::new(&asset, Skinning::Linear);
    let frame = player.evaluate(&mut buffers);
    assert!((frame.morph_weights()[1] - 0.4).abs() < 1e-5);
    let sight = frame.joint(asset.skeleton().joint("Eye").unwrap()).transform_vector(Vec3::Z);
    assert!((sight.x.atan2(sight.z).to_degrees() - 20.0).abs() < 0.01);
}

#[test]
fn a_damaged_part_is_left_out_with_its_cause_and_the_rest_stays() {
    let damages = [
        ("/VRMC_springBone/springs/0/joints/1/node", json!(77), "there is no node 77"),
        ("/VRMC_springBone/springs/0/joints/1/node", json!(EYE), "\"Eye\" is not below \"Hair\""),
        ("/VRMC_springBone/colliders/0/shape", json!({}), "has no shape"),
        ("/VRMC_springBone/springs", json!("many"), "springs: invalid type"),
    ];
    for (path, value, words) in damages {
        let mut file = version_1();
        *file.json["extensions"].pointer_mut(path).unwrap() = value;
        let converted = file.convert();
        assert!(converted.warnings.contains(words), "{}", converted.warnings);
        assert_eq!(
            (converted.asset.rig().springs.len(), converted.asset.rig().expressions.len()),
            (0, 1)
        );
    }
}

#[test]
fn a_format_without_a_place_for_the_rig_says_so() {
    for name in ["avatar.glb", "avatar.bbmod"] {
        let encoded = sinew_convert::encode(&version_1().asset(), name).unwrap();
        let warnings: String = encoded.warnings().iter().map(ToString::to_string).collect();
        assert!(warnings.contains("no place for its springs or expressions or gaze"), "{warnings}");
    }
}
