//! The ways to store vertices and indices.

use serde_json::json;
use sinew::mesh::Topology;

use crate::fixture::{F32, Gltf, I8, I16, TRIANGLE, U8, U16, U32};
use crate::posed::{Posed, assert_near, by_corner};

fn positions_from(mut file: Gltf, accessor: usize) -> Vec<[f32; 3]> {
    file.shape(json!({ "attributes": { "POSITION": accessor } }));
    Posed::rest(&file.asset()).corners
}

#[test]
fn interleaved_attributes_are_told_apart() {
    let mut file = Gltf::new();
    let view = file.view(&TRIANGLE.map(|[x, y, z]| [x / 2.0, y / 4.0, x, y, z]));
    file.json["bufferViews"][view]["byteStride"] = json!(20);
    let [uvs, positions] = [(0, "VEC2"), (8, "VEC3")].map(|(offset, shape)| {
        file.add("accessors", json!({
            "bufferView": view, "byteOffset": offset, "componentType": F32, "count": 3, "type": shape,
        }))
    });
    file.shape(json!({ "attributes": { "POSITION": positions, "TEXCOORD_0": uvs } }));
    let asset = file.asset();
    let geometry = asset.meshes()[0].geometry();
    assert_near(&Posed::rest(&asset).corners, &TRIANGLE);
    assert_eq!(by_corner(geometry, &geometry.uvs[0]), [[0.0, 0.0], [0.5, 0.0], [0.0, 0.25]]);
}

#[test]
fn a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros() {
    for (has_view, second) in [(true, [1.0, 0.0, 0.0]), (false, [0.0; 3])] {
        let mut file = Gltf::new();
        let accessor = file.floats(&TRIANGLE);
        let (indices, values) = (file.view(&[9_u16, 0, 2]), file.view(&[[5.0_f32; 3], [7.0; 3]]));
        file.json["accessors"][accessor]["sparse"] = json!({
            "count": 2,
            "indices": { "bufferView": indices, "byteOffset": 2, "componentType": U16 },
            "values": { "bufferView": values },
        });
        if !has_view {
            file.json["accessors"][accessor].as_object_mut().unwrap().remove("bufferView");
        }
        assert_near(&positions_from(file, accessor), &[[5.0; 3], second, [7.0; 3]]);
    }
}

#[test]
fn quantised_positions_count_as_whole_numbers() {
    let mut file = Gltf::new();
    let accessor = file.accessor(I16, &[[-300_i16, 0, 0], [2, 0, 0], [0, 3, 0]]);
    let expected = [[-300.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0]];
    assert_near(&positions_from(file, accessor), &expected);
}

#[test]
fn normalised_numbers_span_the_unit_range() {
    let signed = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]];
    let unsigned = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.2, 0.0]];
    let mut file = Gltf::new();
    let cases = [
        (file.normalized(I8, &[[-128_i8, 0, 0], [127, 0, 0], [0, -127, 0]]), signed),
        (file.normalized(I16, &[[-32768_i16, 0, 0], [32767, 0, 0], [0, -32767, 0]]), signed),
        (file.normalized(U8, &[[0_u8; 3], [255, 0, 0], [0, 51, 0]]), unsigned),
        (file.normalized(U16, &[[0_u16; 3], [65535, 0, 0], [0, 13107, 0]]), unsigned),
    ];
    for (accessor, expected) in cases {
        assert_near(&positions_from(file.clone(), accessor), &expected);
    }
}

#[test]
fn quantised_normals_come_out_at_unit_length() {
    let mut file = Gltf::triangle();
    file.primitive()["attributes"]["NORMAL"] = json!(file.normalized(I8, &[[73_i8; 3]; 3]));
    assert_near(&file.asset().meshes()[0].geometry().normals, &[[3.0_f32.sqrt().recip(); 3]; 3]);
}

#[test]
fn indices_may_have_any_unsigned_width() {
    let mut file = Gltf::triangle();
    let accessors = [
        file.accessor(U8, &[[2_u8], [0], [1]]),
        file.accessor(U16, &[[2_u16], [0], [1]]),
        file.accessor(U32, &[[2_u32], [0], [1]]),
    ];
    for accessor in accessors {
        file.primitive()["indices"] = json!(accessor);
        assert_near(&Posed::rest(&file.asset()).corners, &[2, 0, 1].map(|i| TRIANGLE[i]));
    }
}

#[test]
fn colours_without_alpha_are_opaque() {
    let mut file = Gltf::triangle();
    file.primitive()["attributes"]["COLOR_0"] = json!(file.normalized(U8, &[[255_u8, 51, 0]; 3]));
    assert_near(&file.asset().meshes()[0].geometry().colors, &[[1.0, 0.2, 0.0, 1.0]; 3]);
}

#[test]
fn every_primitive_mode_becomes_the_list_that_the_specification_gives() {
    let square = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let modes: [(Topology, &[usize]); 7] = [
        (Topology::Points, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, (topology, corners)) in modes.into_iter().enumerate() {
        let mut file = Gltf::new();
        let positions = file.floats(&square);
        file.shape(json!({ "attributes": { "POSITION": positions }, "mode": mode }));
        let asset = file.asset();
        assert_eq!(asset.meshes()[0].geometry().topology, topology);
        let expected: Vec<_> = corners.iter().map(|&corner| square[corner]).collect();
        assert_near(&Posed::rest(&asset).corners, &expected);
    }
}

#[test]
fn an_attribute_that_cannot_be_kept_is_named_in_a_warning() {
    let mut file = Gltf::triangle();
    file.primitive()["attributes"]["_HEAT"] = json!(0);
    assert!(file.convert().warnings.contains("\"_HEAT\" is left out"));
}
