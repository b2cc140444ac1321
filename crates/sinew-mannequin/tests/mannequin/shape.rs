use sinew::glam::Vec3;
use sinew::pose::Pose;
use sinew_mannequin::{asset, unarmed};

use crate::figure::Figure;

#[test]
fn it_stands_on_the_ground_180_cm_tall_facing_z() {
    let asset = unarmed();
    let rest = Figure::new(&asset, &Pose::new(asset.skeleton()));
    let top = rest.vertices.iter().map(|vertex| vertex.y).fold(0.0, f32::max);
    assert!(rest.lowest().y.abs() < 1e-4 && (top - 1.8).abs() < 1e-3);
    assert!(rest.place("Toe.L").z > rest.place("Foot.L").z + 0.1);
    let eyes = asset.material_index("Eyes").ok();
    let eyes = asset.meshes().iter().find(|mesh| mesh.material() == eyes).unwrap();
    assert!(eyes.geometry().positions.iter().all(|&[_, y, z]| y > 1.6 && z > 0.05));
}

#[test]
fn the_right_limbs_mirror_the_left_which_are_at_positive_x() {
    let asset = asset();
    let rest = Figure::new(&asset, &Pose::new(asset.skeleton()));
    for limb in ["Shoulder", "UpperArm", "Forearm", "Hand", "Thigh", "Shin", "Foot", "Toe"] {
        let [left, right] = ["L", "R"].map(|side| rest.place(&format!("{limb}.{side}")));
        assert!(left.x > 0.0 && right.abs_diff_eq(left.with_x(-left.x), 1e-6), "{limb}");
    }
}

#[test]
fn every_joint_that_bends_shares_vertices_with_its_parent() {
    let asset = unarmed();
    let skeleton = asset.skeleton();
    let bending = |&joint: &_| !["Root", "Hips", "Socket.R"].contains(&skeleton.name(joint));
    for joint in skeleton.joints().filter(bending) {
        let pair = [joint, skeleton.parent(joint).unwrap()].map(|joint| joint.index() as u16);
        let shared = asset.meshes().iter().flat_map(|mesh| {
            (0..mesh.geometry().positions.len()).filter(|&vertex| {
                let influences = mesh.binding().influences(vertex);
                influences.filter(|(bone, weight)| pair.contains(bone) && *weight > 0.1).count()
                    == 2
            })
        });
        assert!(shared.count() >= 10, "{}", skeleton.name(joint));
    }
}

#[test]
fn every_mesh_faces_outward() {
    for mesh in asset().meshes() {
        let geometry = mesh.geometry();
        let (triangles, _) = geometry.indices.as_chunks::<3>();
        let points =
            |corners: &[u32; 3]| corners.map(|c| Vec3::from(geometry.positions[c as usize]));
        let centre =
            triangles.iter().flat_map(points).sum::<Vec3>() / geometry.indices.len() as f32;
        let (mut volume, mut agreement) = (0.0, 0.0);
        for corners in triangles {
            let [a, b, c] = points(corners);
            let normal = (b - a).cross(c - a);
            volume += normal.dot(a - centre);
            agreement += normal.normalize().dot(geometry.normals[corners[0] as usize].into());
        }
        assert!(volume > 0.0 && agreement > 0.7 * triangles.len() as f32, "{}", mesh.name());
    }
}
