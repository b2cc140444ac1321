//! Nodes, their transforms, units and axes.

use sinew::glam::Vec3;

use crate::fbx;
use crate::fixture::*;
use crate::posed::{Posed, assert_near, joint_names};

/// Where a stack takes (1, 2, 3).
fn through(stack: &str) -> [f32; 3] {
    let nodes = node("Node", &(stack.to_owned() + &point("Tip", "1 2 3")));
    Posed::rest(&asset(&file("", &nodes))).joint("Tip")
}

#[test]
fn the_last_transform_of_a_stack_applies_first() {
    let stack = "<translate>10 0 0</translate><rotate>0 0 2 90</rotate><scale>2 -1 1</scale>";
    assert_near(&[through(stack)], &[[12., 2., 3.]]);
}

#[test]
fn a_matrix_goes_row_by_row() {
    assert_near(&[through("<matrix>0 -1 0 5 1 0 0 6 0 0 1 7 0 0 0 1</matrix>")], &[[3., 7., 10.]]);
}

#[test]
fn lookat_points_minus_z_at_the_interest() {
    assert_near(&[through("<lookat>5 0 0 0 0 0 0 1 0</lookat>")], &[[8., 2., -1.]]);
}

#[test]
fn shear_is_kept_on_a_still_node_and_reported_on_a_joint() {
    let skew = "<skew>45 0 1 0 1 0 0</skew>";
    assert_near(&[through(skew)], &[[3., 2., 3.]]);
    let mirrored = "<matrix>1 2 0 1 0 -1 1 0 1 0 3 0 0 0 0 1</matrix>";
    assert_near(&[through(mirrored)], &[[6., 1., 10.]]);
    warned(&file("", &format!(r#"<node id="Hip" type="JOINT">{skew}</node>"#)), &["shear", "Hip"]);
}

#[test]
fn each_up_axis_becomes_y() {
    for (up, expected) in [("X", [-1., 0.5, 1.5]), ("Y", [0.5, 1., 1.5]), ("Z", [0.5, 1.5, -1.])] {
        let space = format!(r#"<asset><unit meter="0,5"/><up_axis>{up}_UP</up_axis></asset>"#);
        let posed = Posed::rest(&asset(&file(&space, &point("Tip", "1 2 3"))));
        assert_near(&[posed.joint("Tip")], &[expected]);
    }
}

#[test]
fn z_up_centimetres_give_the_same_as_collada_and_as_fbx() {
    let libraries = r#"<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>"#.to_owned()
        + &channel("a", "Joint/t", "0 1", "0 0 100 0 50 100", &[]);
    let collada = file(&libraries, &node("Joint", r#"<translate sid="t">0 0 100</translate>"#));

    let mut twin = fbx::Document::new().axes([1, 3, -2]).set("UnitScaleFactor", 1.0);
    let joint = twin.node("Joint", fbx::ROOT, &[("Lcl Translation", &[0., 0., 100.])]);
    let (_, layer) = twin.take("Move", 0.0, 1.0);
    let keys = [(0.0, [0., 0., 100.]), (1.0, [0., 50., 100.])];
    twin.animate(layer, (joint, "Lcl Translation"), fbx::Keys::Linear, &keys);

    // The signature, not the extension, tells that the second is FBX.
    for asset in [asset(&collada), asset(&twin.text())] {
        assert_joint(&asset, 0.0, "Joint", [0., 1., 0.]);
        assert_joint(&asset, 1.0, "Joint", [0., 1., -0.5]);
        for (_, joint) in Posed::at(&asset, 0.5).joints {
            assert_near(&[joint.transform_vector(Vec3::ONE).into()], &[[1.0; 3]]);
        }
    }
}

#[test]
fn each_instance_of_a_library_node_is_a_copy_that_moves() {
    let part = node("Part", &format!(r#"<translate sid="t">0 0 0</translate>{SHOW}"#));
    let libraries = triangle()
        + &format!("<library_nodes>{part}</library_nodes>")
        + &channel("a", "Part/t.Z", "0 1", "0 2", &[]);
    let copy = r##"<instance_node url="#Part"/>"##;
    let nodes = node("A", copy) + &node("B", &format!("<translate>5 0 0</translate>{copy}"));
    let corners = Posed::at(&asset(&file(&libraries, &nodes)), 1.0).corners;
    assert_near(&[corners[0], corners[3]], &[[0., 0., 2.], [5., 0., 2.]]);
}

#[test]
fn encodings_line_ends_decimal_commas_and_a_doctype_change_nothing() {
    let doctype = r#"<!DOCTYPE COLLADA SYSTEM "absent.dtd" [<!ENTITY half "0,5">]><COLLADA"#;
    let nodes = r#"<node id="n" name="Бедро 左"><translate>&half;
        1,5e1 <!-- z -->	-2</translate></node>"#;
    let text = file("", nodes).replacen("<COLLADA", doctype, 1);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ends =
        ["\r\n", "\r"].map(|end| format!("\u{feff}{}", text.replace('\n', end)).into_bytes());
    for bytes in ends.into_iter().chain([utf16]) {
        let conversion = read(&bytes, &[]).unwrap();
        assert_eq!(joint_names(conversion.asset()), ["Бедро 左"]);
        assert_near(&[Posed::rest(conversion.asset()).joint("Бедро 左")], &[[0.5, 15., -2.]]);
    }
}

#[test]
fn cameras_and_what_is_not_in_the_file_are_reported() {
    let body = r##"<instance_camera url="#c"/><instance_node url="other.dae#Arm"/>"##;
    warned(&file(&triangle(), &node("A", body)), &["cameras", "other.dae#Arm", "no node shows"]);
}
