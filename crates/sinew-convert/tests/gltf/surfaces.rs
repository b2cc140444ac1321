//! Generated normals and tangents, and which way triangles face.

use serde_json::json;
use sinew::glam::{Mat4, Vec3};

use crate::fixture::{Gltf, TRIANGLE, U16};
use crate::posed::{Posed, assert_near, by_corner};

/// [`TRIANGLE`] seen from +Z with the image upright: u grows along +X and v along -Y.
const UPRIGHT: [[f32; 2]; 3] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]];

fn textured(uvs: [[f32; 2]; 3]) -> Gltf {
    let mut file = Gltf::triangle();
    file.primitive()["attributes"]["TEXCOORD_0"] = json!(file.floats(&uvs));
    file
}

fn tangents(file: &Gltf) -> Vec<[f32; 4]> {
    let asset = file.asset();
    let geometry = asset.meshes()[0].geometry();
    by_corner(geometry, &geometry.tangents)
}

#[test]
fn missing_normals_are_flat_and_a_morph_moves_every_copy_of_a_split_vertex() {
    let mut file = Gltf::new();
    let positions = file.floats(&[TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [0.0, 0.0, 1.0]]);
    let indices = file.accessor(U16, &[0_u16, 1, 2, 0, 2, 3].map(|index| [index]));
    let offsets = file.floats(&[[0.0; 3], [0.0; 3], [0.0, 1.0, 0.0], [0.0; 3]]);
    file.shape(json!({
        "attributes": { "POSITION": positions }, "indices": indices,
        "targets": [{ "POSITION": offsets }],
    }));
    file.json["meshes"][0]["weights"] = json!([1]);
    let rest = Posed::rest(&file.asset());
    assert_near(&rest.normals, &[[[0.0, 0.0, 1.0]; 3], [[1.0, 0.0, 0.0]; 3]].concat());
    assert_near(&[rest.corners[2], rest.corners[4]], &[[0.0, 2.0, 0.0]; 2]);
}

#[test]
fn only_the_normals_with_no_length_are_replaced() {
    let mut file = Gltf::triangle();
    let given = [[0.6, 0.0, 0.8], [0.0; 3], [0.0, 0.0, 2.0]];
    file.primitive()["attributes"]["NORMAL"] = json!(file.floats(&given));
    let expected = [given[0], [0.0, 0.0, 1.0], [0.0, 0.0, 1.0]];
    assert_near(&Posed::rest(&file.asset()).normals, &expected);
}

#[test]
fn a_tangent_follows_u_and_its_bitangent_points_up_the_image() {
    assert_near(&tangents(&textured(UPRIGHT)), &[[1.0, 0.0, 0.0, 1.0]; 3]);
    let mirrored = UPRIGHT.map(|[u, v]| [1.0 - u, v]);
    assert_near(&tangents(&textured(mirrored)), &[[-1.0, 0.0, 0.0, -1.0]; 3]);
}

#[test]
fn tangents_go_by_the_normal_maps_own_coordinates() {
    let mut file = textured(UPRIGHT);
    let turned = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]];
    file.primitive()["attributes"]["TEXCOORD_1"] = json!(file.floats(&turned));
    file.primitive()["material"] = json!(0);
    let image = file.view(crate::fixture::PNG);
    file.add("images", json!({ "bufferView": image, "mimeType": "image/png" }));
    file.add("textures", json!({ "source": 0 }));
    file.add("materials", json!({ "normalTexture": { "index": 0, "texCoord": 1 } }));
    assert_near(&tangents(&file), &[[0.0, 1.0, 0.0, 1.0]; 3]);
}

#[test]
fn coordinates_with_no_area_still_give_unit_tangents_in_the_surface() {
    let tangents = tangents(&textured([[0.5; 2]; 3]));
    let found: Vec<_> = tangents.iter().map(|&[x, y, z, w]| [x.hypot(y), z, w.abs()]).collect();
    assert_near(&found, &[[1.0, 0.0, 1.0]; 3]);
}

#[test]
fn a_mirrored_instance_faces_outwards_with_given_or_generated_normals_and_tangents() {
    let mut given = textured(UPRIGHT);
    given.primitive()["attributes"]["NORMAL"] = json!(given.floats(&[[0.0, 0.0, 1.0]; 3]));
    given.primitive()["attributes"]["TANGENT"] = json!(given.floats(&[[1.0, 0.0, 0.0, 1.0]; 3]));
    for mut file in [given, textured(UPRIGHT)] {
        file.add("nodes", json!({ "mesh": 0, "scale": [-2, 1, 1] }));
        let asset = file.asset();
        let rest = Posed::rest(&asset);
        for corners in rest.corners.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(Vec3::from);
            assert!((b - a).cross(c - a).z > 0.0, "{corners:?}");
        }
        assert_near(&rest.normals, &[[0.0, 0.0, 1.0]; 6]);
        assert_near(&asset.meshes()[1].geometry().tangents, &[[-1.0, 0.0, 0.0, -1.0]; 3]);
    }
}

/// [`TRIANGLE`], skinned to a bone. The mesh's node, the bone and its inverse bind matrix each have
/// one of these scales along X, the first two from a parent.
pub fn skinned_under([node, bone, bind]: [f32; 3]) -> Gltf {
    let mut file = Gltf::new();
    let rig = file.add("nodes", json!({ "name": "Rig", "scale": [bone, 1, 1] }));
    let joint = file.joint("Bone", Some(rig), [0.0; 3]);
    let body = file.skinned(TRIANGLE, &[(joint, [0.0; 3], 1.0)]);
    file.add("nodes", json!({ "name": "Holder", "scale": [node, 1, 1], "children": [body] }));
    let bind = Mat4::from_scale(Vec3::new(bind, 1.0, 1.0)).to_cols_array();
    file.json["skins"][0]["inverseBindMatrices"] = json!(file.floats(&[bind]));
    file
}

/// The Z of the side from which the first triangle is counter-clockwise, and of its normal.
pub fn facing(asset: &sinew::Asset) -> [f32; 2] {
    let rest = Posed::rest(asset);
    let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(rest.corners[corner]));
    [(b - a).cross(c - a).z, rest.normals[0][2]]
}

#[test]
fn a_skinned_meshs_front_is_clockwise_under_a_mirrored_node() {
    for signs in 0..8 {
        let [node, bone, bind] = [1, 2, 4].map(|bit| if signs & bit == 0 { 1.0 } else { -1.0 });
        // Once skinned, the triangle is counter-clockwise from the Z of `bone * bind`.
        let front = node * bone * bind;
        let mut file = skinned_under([node, bone, bind]);
        assert_near(&[facing(&file.asset())], &[[front; 2]]);
        file.primitive()["attributes"]["NORMAL"] = json!(file.floats(&[[0.0, 0.0, front]; 3]));
        assert_near(&[facing(&file.asset())], &[[front; 2]]);
    }
}

#[test]
fn normals_that_agree_with_a_skinned_meshs_triangles_overrule_its_node() {
    for scales in [[-1.0, 1.0, 1.0], [1.0, -1.0, 1.0]] {
        let mut file = skinned_under(scales);
        file.primitive()["attributes"]["NORMAL"] = json!(file.floats(&[[0.0, 0.0, 1.0]; 3]));
        assert_near(&[facing(&file.asset())], &[[1.0; 2]]);
    }
}
