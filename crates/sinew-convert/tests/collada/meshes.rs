//! Primitives and their attributes.

use sinew::Asset;
use sinew::glam::Vec3;
use sinew::mesh::Topology;

use crate::fixture::*;
use crate::posed::{Posed, assert_near, by_corner};

const SQUARE: &str = "0 0 0 1 0 0 1 1 0 0 1 0";

fn shown(points: &str, body: &str) -> String {
    file(&geometry("Mesh", points, body), &node("Node", SHOW))
}

fn primitive(points: &str, tag: &str, lists: &str) -> Asset {
    asset(&shown(points, &format!("<{tag}>{VERTEX}{lists}</{tag}>")))
}

/// Asserts that the triangles all face this way, and together have this area.
#[track_caller]
fn assert_covers(asset: &Asset, facing: Vec3, area: f32) {
    let corners: Vec<_> = Posed::rest(asset).corners.into_iter().map(Vec3::from).collect();
    let areas =
        corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).dot(facing) / 2.);
    assert!(areas.clone().all(|area| area > 0.0), "{corners:?}");
    assert_near(&[[areas.sum()]], &[[area]]);
}

#[test]
fn every_kind_of_face_keeps_its_area_and_its_front() {
    for (tag, lists) in [
        ("triangles", "<p>0 1 2 0 2 3</p>"),
        ("polylist", "<vcount>4</vcount><p>0 1 2 3</p>"),
        ("polygons", "<p>0 1 2</p><p>2 3 0</p>"),
        ("trifans", "<p>0 1 2 3</p>"),
        ("tristrips", "<p>0 1 3 2</p>"),
    ] {
        assert_covers(&primitive(SQUARE, tag, lists), Vec3::Z, 1.0);
    }
}

#[test]
fn concave_polygons_and_holes_stay_open() {
    let dart = "0 0 0 0 2 1 0 4 0 0 2 3";
    assert_covers(&primitive(dart, "polygons", "<p>0 1 2 3</p>"), Vec3::X, 4.0);
    assert_covers(&primitive(dart, "polygons", "<p>2 1 0 3</p>"), Vec3::NEG_X, 4.0);
    let frame = format!("{SQUARE} -1 -2 0 2 -2 0 2 2 0 -1 2 0");
    let lists = "<ph><p>4 5 6 7</p><h>0 1 2 3</h></ph>";
    assert_covers(&primitive(&frame, "polygons", lists), Vec3::Z, 11.0);
}

#[test]
fn lines_and_line_strips_become_lists() {
    for (tag, lists) in [("lines", "<p>0 1 1 2</p>"), ("linestrips", "<p>0 1 2</p>")] {
        let asset = primitive(SQUARE, tag, lists);
        assert_eq!(asset.meshes()[0].geometry().topology, Topology::Lines);
        let expected = [[0., 0., 0.], [1., 0., 0.], [1., 0., 0.], [1., 1., 0.]];
        assert_near(&Posed::rest(&asset).corners, &expected);
    }
}

#[test]
fn each_attribute_has_its_own_indices_and_v_runs_down() {
    let set = |id, set: u8| input("TEXCOORD", id, 2).replace("/>", &format!(" set=\"{set}\"/>"));
    let body = source("normals", "float", 3, "0 0 2 0 3 4")
        + &source("first", "float", 3, "0.25 0.25 9 1 0 9")
        + &source("second", "float", 2, "0 1 -1.#IND 0")
        + &source("colors", "float", 3, "1 0.5 0")
        + &format!("<triangles>{VERTEX}")
        + &(input("NORMAL", "normals", 1)
            + &set("second", 2)
            + &set("first", 1)
            + &set("first", 3))
        + &input("COLOR", "colors", 3)
        + "<p>0 0 1 0  1 1 0 0  2 0 0 0</p></triangles>";
    let asset = warned(&shown(SQUARE, &body), &["further TEXCOORD", "not finite"]);
    let mesh = asset.meshes()[0].geometry();
    assert_near(&by_corner(mesh, &mesh.normals), &[[0., 0., 1.], [0., 0.6, 0.8], [0., 0., 1.]]);
    assert_near(&by_corner(mesh, &mesh.uvs[0]), &[[1., 1.], [0.25, 0.75], [0.25, 0.75]]);
    assert_near(&by_corner(mesh, &mesh.uvs[1])[1..], &[[0., 0.]; 2]);
    assert_near(&by_corner(mesh, &mesh.colors), &[[1., 0.5, 0., 1.]; 3]);
}

#[test]
fn an_accessor_skips_its_offset_and_its_unnamed_parameters() {
    let params = r#"<param name="X"/><param/><param name="Y"/><param name="Z"/>"#;
    let text = file(&triangle(), &node("Node", SHOW))
        .replace("0 0 0 1 0 0 0 1 0", "8  0 9 0 0  1 9 0 0  0 9 1 0")
        .replace(r#"stride="3"/>"#, &format!(r#"stride="4" offset="1">{params}</accessor>"#));
    assert_near(&Posed::rest(&asset(&text)).corners, &CORNERS);
}

#[test]
fn geometries_that_repeat_an_id_keep_their_own_sources() {
    let other = triangle().replace("id=\"Mesh\"", "id=\"Far\"").replace(">0 0 0 ", ">0 0 5 ");
    let nodes = node("A", SHOW) + &node("B", &SHOW.replace("Mesh", "Far"));
    let corners = Posed::rest(&asset(&file(&(triangle() + &other), &nodes))).corners;
    assert_near(&[corners[0], corners[3]], &[[0., 0., 0.], [0., 0., 5.]]);
}

#[test]
fn a_parameter_is_as_wide_as_its_type_and_values_after_the_last_are_unread() {
    for (params, values) in [
        (r#"<param type="float2"/><param name="RGB" type="float3"/>"#, "0 0 1 0.5 0.25"),
        (r#"<param name="R"/><param name="G"/><param name="B"/>"#, "1 0.5 0.25 0 0"),
    ] {
        let colors = source("colors", "float", 5, values)
            .replace(r#"stride="5"/>"#, &format!(r#"stride="5">{params}</accessor>"#));
        let input = input("COLOR", "colors", 1);
        let body = format!("{colors}<triangles>{VERTEX}{input}<p>0 0 1 0 2 0</p></triangles>");
        let asset = asset(&shown(SQUARE, &body));
        assert_near(&asset.meshes()[0].geometry().colors[..1], &[[1., 0.5, 0.25, 1.]]);
    }
}
