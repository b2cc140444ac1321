//! Units, axes, pivots and inheritance.

use crate::document::{Document, Keys, ROOT};
use crate::model::{Model, assert_near};

const T: &str = "Lcl Translation";
const R: &str = "Lcl Rotation";
const S: &str = "Lcl Scaling";

#[test]
fn a_z_up_centimetre_file_becomes_y_up_metres_with_no_scale_left() {
    let mut file = Document::new().axes([1, 3, -2]).set("UnitScaleFactor", 1.0);
    let joint = file.node("Joint", ROOT, &[(T, &[0., 0., 100.])]);
    let (_, layer) = file.take("Move", 0.0, 1.0);
    file.animate(layer, (joint, T), Keys::Linear, &[(0.0, [0., 0., 100.]), (1.0, [0., 50., 100.])]);
    let model = Model::of(&file);
    assert_near(model.at(0.0).position("Joint"), [0., 1., 0.]);
    assert_near(model.at(1.0).position("Joint"), [0., 1., -0.5]);
    assert_near(model.at(1.0).axis_lengths("Joint"), [1., 1., 1.]);
    assert_eq!(model.joints(), ["Joint"]);
}

#[test]
fn a_left_handed_file_is_mirrored_and_its_faces_still_agree_with_their_normals() {
    let mut file = Document::new().axes([1, 2, -3]);
    let node = file.node("Panel", ROOT, &[(T, &[1., 2., 3.])]);
    file.triangle(
        node,
        [0., 0., 0.],
        &crate::document::layer("Normal", 0, "AllSame", "Normals", &[0., 0., 1.]),
    );
    let model = Model::of(&file);
    assert_near(model.at_rest().position("Panel"), [1., 2., -3.]);
    assert_near(model.at_rest().facing(), [0., 0., -1.]);
    assert_near(model.at_rest().normals[0], [0., 0., -1.]);
}

#[test]
fn pre_rotation_is_part_of_one_joint() {
    let mut file = Document::new();
    let joint = file.node("Joint", ROOT, &[("PreRotation", &[0., 0., 90.])]);
    file.node("Child", joint, &[(T, &[1., 0., 0.])]);
    let (_, layer) = file.take("Turn", 0.0, 1.0);
    file.animate(layer, (joint, R), Keys::Linear, &[(0.0, [0.; 3]), (1.0, [0., 0., 90.])]);
    let model = Model::of(&file);
    assert_eq!(model.joints(), ["Joint", "Child"]);
    assert_near(model.at(0.0).position("Child"), [0., 1., 0.]);
    assert_near(model.at(1.0).position("Child"), [-1., 0., 0.]);
}

#[test]
fn a_node_turns_about_its_pivot() {
    let mut file = Document::new();
    let door = file.node("Door", ROOT, &[("RotationPivot", &[1., 0., 0.])]);
    file.node("Hinge", door, &[(T, &[1., 0., 0.])]);
    let (_, layer) = file.take("Open", 0.0, 1.0);
    file.animate(layer, (door, R), Keys::Linear, &[(0.0, [0.; 3]), (1.0, [0., 0., 180.])]);
    let model = Model::of(&file);
    assert_eq!(model.joints(), ["Door", "Hinge"]);
    assert_near(model.at(0.5).position("Door"), [1., -1., 0.]);
    assert_near(model.at(0.5).position("Hinge"), [1., 0., 0.]);
}

#[test]
fn a_geometric_transform_moves_the_mesh_and_not_the_children() {
    let mut file = Document::new();
    let values: [(&str, &[f64]); 2] =
        [("GeometricTranslation", &[0., 5., 0.]), ("GeometricScaling", &[-1., 1., 1.])];
    let node = file.node("Box", ROOT, &values);
    file.triangle(node, [0.; 3], "");
    file.node("Child", node, &[(T, &[1., 0., 0.])]);
    let pose = Model::of(&file).at_rest();
    pose.assert_vertices(&[[0., 5., 0.], [-1., 5., 0.], [0., 6., 0.]]);
    assert_near(pose.facing(), [0., 0., 1.]);
    assert_near(pose.position("Child"), [1., 0., 0.]);
}

const OWN_AXES: f64 = 0.0;
const WHOLE: f64 = 1.0;
const IGNORED: f64 = 2.0;

/// A parent whose scale goes from `from` to `to`. Its child is at (1, 0, 0) and turned Rz(90), with
/// a tip one unit along its own X; its other child, a triangle, inherits in the usual way.
fn scaled_parent(inheritance: f64, from: [f64; 3], to: [f64; 3]) -> Model {
    let mut file = Document::new();
    let parent = file.node("Parent", ROOT, &[(S, &from)]);
    let values: [(&str, &[f64]); 3] =
        [(T, &[1., 0., 0.]), (R, &[0., 0., 90.]), ("InheritType", &[inheritance])];
    let child = file.node("Child", parent, &values);
    file.node("Tip", child, &[(T, &[1., 0., 0.])]);
    let armour = file.node("Armour", parent, &[]);
    file.triangle(armour, [0.; 3], "");
    let (_, layer) = file.take("Stretch", 0.0, 1.0);
    file.animate(layer, (parent, S), Keys::Linear, &[(0.0, from), (1.0, to)]);
    Model::of(&file)
}

#[test]
fn each_inherit_mode_treats_a_stretched_parent_in_its_own_way() {
    for (inheritance, reach) in [(WHOLE, 3.0), (OWN_AXES, 2.0), (IGNORED, 1.0)] {
        let pose = scaled_parent(inheritance, [1.; 3], [2., 3., 1.]).at(1.0);
        assert_near(pose.position("Child"), [2., 0., 0.]);
        assert_near(pose.position("Tip"), [2., reach, 0.]);
        pose.assert_vertices(&[[0., 0., 0.], [2., 0., 0.], [0., 3., 0.]]);
    }
}

#[test]
fn uniform_and_mirrored_scales_are_undone_without_a_helper() {
    let cases = [
        (IGNORED, [1.; 3], [2.; 3], [2., 1., 0.]),
        (OWN_AXES, [1.; 3], [2.; 3], [2., 2., 0.]),
        (IGNORED, [-1., 1., 1.], [-2., 2., 2.], [-2., 1., 0.]),
        (OWN_AXES, [-1., 1., 1.], [-2., 2., 2.], [-2., -2., 0.]),
    ];
    for (inheritance, from, to, tip) in cases {
        let model = scaled_parent(inheritance, from, to);
        assert_eq!(model.joints().len(), 4);
        assert_near(model.at(1.0).position("Tip"), tip);
    }
}

#[test]
fn a_child_that_ignores_scale_keeps_its_size_when_its_parent_vanishes() {
    let model = scaled_parent(IGNORED, [1.; 3], [0.; 3]);
    assert!(model.joints().contains(&"Parent.scale"));
    assert_near(model.at(1.0).position("Tip"), [0., 1., 0.]);
    model.at(1.0).assert_vertices(&[[0.; 3]]);
}
