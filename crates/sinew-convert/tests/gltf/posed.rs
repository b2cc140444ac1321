//! Poses assets with the runtime, and compares the results.

use sinew::math::Mat3x4;
use sinew::mesh::Geometry;
use sinew::pose::{ModelPose, Pose};
use sinew::skin::Vertices;
use sinew::{Asset, Buffers, Play, Player, Skinning};

/// An asset in model space.
pub struct Posed {
    pub joints: Vec<(String, Mat3x4)>,
    pub palette: Vec<Mat3x4>,
    /// A position for each index of each mesh.
    pub corners: Vec<[f32; 3]>,
    /// One for each of `corners`.
    pub normals: Vec<[f32; 3]>,
}

impl Posed {
    pub fn rest(asset: &Asset) -> Self {
        Self::of(asset, &Player::new(asset), Skinning::Linear)
    }

    /// At a time in the first clip.
    pub fn at(asset: &Asset, seconds: f64) -> Self {
        Self::skinned(asset, seconds, Skinning::Linear)
    }

    pub fn skinned(asset: &Asset, seconds: f64, skinning: Skinning) -> Self {
        let mut player = Player::new(asset);
        player.play(&asset.clips()[0], Play::once()).unwrap();
        player.seek(seconds).unwrap();
        Self::of(asset, &player, skinning)
    }

    fn of(asset: &Asset, player: &Player, skinning: Skinning) -> Self {
        let mut buffers = Buffers::new(asset, skinning);
        let (frame, skeleton) = (player.evaluate(&mut buffers), asset.skeleton());
        let joints = skeleton.joints().map(|j| (skeleton.name(j).into(), frame.joint(j))).collect();
        let palette = (0..asset.skin().len()).map(|bone| frame.palette().matrix(bone)).collect();
        let mut posed = Self { joints, palette, corners: Vec::new(), normals: Vec::new() };
        let mut vertices = Vertices::default();
        for mesh in asset.meshes() {
            frame.skin(mesh, &mut vertices).unwrap();
            posed.corners.extend(by_corner(mesh.geometry(), vertices.positions()));
            posed.normals.extend(by_corner(mesh.geometry(), vertices.normals()));
        }
        posed
    }

    pub fn joint(&self, name: &str) -> [f32; 3] {
        self.joints.iter().find(|(other, _)| other == name).unwrap().1.translation().into()
    }
}

/// A joint in model space, with the start of the first clip blended over the rest pose.
pub fn faded(asset: &Asset, joint: &str, weight: f32) -> Mat3x4 {
    let skeleton = asset.skeleton();
    let (mut pose, mut clip) = (Pose::new(skeleton), Pose::new(skeleton));
    asset.clips()[0].sample(0.0, &mut clip).unwrap();
    pose.blend(&clip, weight, None).unwrap();
    let mut model = ModelPose::new(skeleton);
    pose.to_model(&mut model).unwrap();
    model.joint(skeleton.joint(joint).unwrap())
}

/// In alphabetical order.
pub fn joint_names(asset: &Asset) -> Vec<&str> {
    let mut names: Vec<_> = asset.skeleton().joints().map(|j| asset.skeleton().name(j)).collect();
    names.sort_unstable();
    names
}

/// An attribute's value for each index, however the vertices are ordered and shared.
pub fn by_corner<T: Copy>(geometry: &Geometry, values: &[T]) -> Vec<T> {
    geometry.indices.iter().filter_map(|&index| values.get(index as usize).copied()).collect()
}

/// Within twice a clip's default tolerance, since a round trip compresses twice.
#[track_caller]
pub fn assert_near<const N: usize>(found: &[[f32; N]], expected: &[[f32; N]]) {
    assert_within(found, expected, 2e-4);
}

#[track_caller]
pub fn assert_within<const N: usize>(found: &[[f32; N]], expected: &[[f32; N]], tolerance: f32) {
    let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
    let near = found.len() == expected.len() && pairs.all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "\n   found {found:?}\nexpected {expected:?}");
}
