//! Draco and meshopt, on data from those libraries' encoders.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute,
    PointIndex,
};
use serde_json::{Value, json};
use sinew::glam::Vec3;

use crate::fixture::{F32, Gltf, I16, TRIANGLE, U8, U16, turn};
use crate::posed::{Posed, assert_near};

/// Adds an accessor whose view has no bytes but the compressed ones.
fn packed(file: &mut Gltf, name: &str, bytes: &[u8], mut how: Value, mut accessor: Value) -> usize {
    let view = file.view(bytes);
    for key in ["buffer", "byteOffset", "byteLength"] {
        how[key] = file.json["bufferViews"][view][key].clone();
    }
    how["count"] = accessor["count"].clone();
    let length = how["count"].as_u64().unwrap() * how["byteStride"].as_u64().unwrap();
    file.json["bufferViews"][view] =
        json!({ "buffer": 1, "byteLength": length, "extensions": { name: how } });
    file.json["buffers"] = json!([{ "byteLength": file.buffer.len() }, { "byteLength": 1024 }]);
    file.json["extensionsRequired"] = json!([name]);
    accessor["bufferView"] = json!(view);
    file.add("accessors", accessor)
}

/// [`TRIANGLE`], turning about Z from 0 to 90 degrees.
pub fn meshopt_triangle(name: &str, index_mode: &str) -> Gltf {
    let mut file = Gltf::new();
    file.tween(0, "rotation", [0.0; 4], [0.0; 4]);
    // The exponential filter's words are an exponent of 8 bits and a mantissa of 24: 4 × 2⁻² is 1.
    let words = TRIANGLE.map(|point| point.map(|x| 0xfe00_0000 | (4.0 * x) as u32));
    let positions = packed(
        &mut file,
        name,
        &meshopt::encode_vertex_buffer(&words).unwrap(),
        json!({ "mode": "ATTRIBUTES", "byteStride": 12, "filter": "EXPONENTIAL" }),
        json!({ "componentType": F32, "count": 3, "type": "VEC3" }),
    );
    let indices = match index_mode {
        "TRIANGLES" => meshopt::encode_index_buffer(&[0, 1, 2], 3),
        _ => meshopt::encode_index_sequence(&[0, 1, 2], 3),
    };
    let indices = packed(
        &mut file,
        name,
        &indices.unwrap(),
        json!({ "mode": index_mode, "byteStride": 2 }),
        json!({ "componentType": U16, "count": 3, "type": "SCALAR" }),
    );
    let turns = meshopt::encode_filter_quat(&[turn(Vec3::Z, 0.0), turn(Vec3::Z, 90.0)], 16);
    let turns = packed(
        &mut file,
        name,
        &meshopt::encode_vertex_buffer(&turns).unwrap(),
        json!({ "mode": "ATTRIBUTES", "byteStride": 8, "filter": "QUATERNION" }),
        json!({ "componentType": I16, "normalized": true, "count": 2, "type": "VEC4" }),
    );
    file.json["animations"][0]["samplers"][0]["output"] = json!(turns);
    file.shape(json!({ "attributes": { "POSITION": positions }, "indices": indices }));
    file
}

/// [`TRIANGLE`], bound 20 % to a joint at the origin and 80 % to one moved by (0, 0, 1).
pub fn draco_triangle() -> Gltf {
    let mut mesh = draco_core::Mesh::new();
    let attributes: [(_, _, _, &[u8]); 3] = [
        (GeometryAttributeType::Position, 3, DataType::Float32, bytemuck::cast_slice(&TRIANGLE)),
        (GeometryAttributeType::Generic, 4, DataType::Uint8, &[0, 1, 0, 0].repeat(3)),
        (GeometryAttributeType::Generic, 4, DataType::Uint8, &[51, 204, 0, 0].repeat(3)),
    ];
    for (kind, width, component, bytes) in attributes {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, width, component, false, 3);
        attribute.buffer_mut().write(0, bytes);
        mesh.add_attribute(attribute);
    }
    mesh.add_face([0, 1, 2].map(PointIndex));
    let (mut encoder, mut encoded) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut encoded).unwrap();

    let mut file = Gltf::new();
    let view = file.view(encoded.data());
    file.json["accessors"] = json!([
        { "componentType": F32, "count": 3, "type": "VEC3" },
        { "componentType": U8, "count": 3, "type": "VEC4" },
        { "componentType": U8, "count": 3, "type": "VEC4", "normalized": true },
    ]);
    let attributes = json!({ "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 });
    let draco = json!({ "bufferView": view, "attributes": attributes });
    let node = file.shape(
        json!({ "attributes": attributes, "extensions": { "KHR_draco_mesh_compression": draco } }),
    );
    let joints = [file.joint("A", None, [0.0; 3]), file.joint("B", None, [0.0, 0.0, 1.0])];
    file.json["nodes"][node]["skin"] = json!(file.add("skins", json!({ "joints": joints })));
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file
}

#[test]
fn meshopt_vertices_indices_and_keys_are_decoded_under_either_name() {
    for (name, mode) in
        [("KHR_meshopt_compression", "TRIANGLES"), ("EXT_meshopt_compression", "INDICES")]
    {
        let asset = meshopt_triangle(name, mode).asset();
        assert_near(&Posed::rest(&asset).corners, &TRIANGLE);
        assert_near(&Posed::at(&asset, 1.0).corners, &TRIANGLE.map(|[x, y, z]| [-y, x, z]));
    }
}

#[test]
fn draco_positions_joints_and_normalised_weights_are_decoded() {
    let mut corners = Posed::rest(&draco_triangle().asset()).corners;
    // Draco may start a triangle at any corner.
    let first = corners.iter().position(|[x, y, _]| x + y < 0.5).unwrap();
    corners.rotate_left(first);
    assert_near(&corners, &TRIANGLE.map(|[x, y, _]| [x, y, 0.8]));
}
