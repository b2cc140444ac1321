//! Small rigs whose right poses can be worked out on paper.

use proptest::test_runner::{Config, RngSeed};
use sinew::curve::Channel;
use sinew::glam::{Quat, Vec3};
use sinew::skin::Vertices;
use sinew::{Asset, Buffers, Clip, JointId, Player, Skeleton, Skinning, Transform};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, wanted: impl Into<Vec3>, tolerance: f32) {
    let (found, wanted) = (found.into(), wanted.into());
    assert!(found.distance(wanted) <= tolerance, "found {found}, wanted {wanted}");
}

#[track_caller]
pub fn assert_close(found: f32, wanted: f32, tolerance: f32) {
    assert!((found - wanted).abs() <= tolerance, "found {found}, wanted {wanted}");
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: sinew::Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

pub fn rx(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

pub fn ry(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

pub fn rz(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

/// The signed angle of a turn about Z.
pub fn degrees_z(rotation: Quat) -> f32 {
    let x = rotation * Vec3::X;
    x.y.atan2(x.x).to_degrees()
}

/// `J0` at the origin, and each further joint 1 m along X from the one before.
pub fn chain<const N: usize>() -> (Skeleton, [JointId; N]) {
    let (mut builder, mut parent) = (Skeleton::builder(), None);
    let joints = std::array::from_fn(|index| {
        let rest = Transform::from_translation(if index == 0 { Vec3::ZERO } else { Vec3::X });
        *parent.insert(builder.add(format!("J{index}"), parent, rest))
    });
    (builder.build().unwrap(), joints)
}

/// A clip of 1 s in which the first joint goes along X from `from` to `to`.
pub fn slide(name: &str, skeleton: &Skeleton, from: f32, to: f32) -> Clip {
    let path = Channel::linear([(0.0, Vec3::X * from), (1.0, Vec3::X * to)]).unwrap();
    Clip::builder(name, skeleton).translation(skeleton.joint_at(0).unwrap(), path).build().unwrap()
}

/// A clip of 1 s that holds some joints turned.
pub fn turned(name: &str, skeleton: &Skeleton, turns: &[(JointId, Quat)]) -> Clip {
    let turns = turns.iter().map(|&(joint, turn)| (joint, Channel::linear([(1.0, turn)]).unwrap()));
    turns
        .fold(Clip::builder(name, skeleton).duration(1.0), |clip, (joint, turn)| {
            clip.rotation(joint, turn)
        })
        .build()
        .unwrap()
}

pub fn player_of(clips: impl IntoIterator<Item = Clip>) -> Player {
    let clips: Vec<_> = clips.into_iter().collect();
    Player::new(&Asset::builder(clips[0].skeleton()).set_clips(clips).build().unwrap())
}

/// Every joint in parent space.
pub fn pose_of(player: &Player) -> Vec<Transform> {
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    let frame = player.evaluate(&mut buffers);
    player.asset().skeleton().joints().map(|joint| frame.joint_in_parent(joint)).collect()
}

/// The first joint's x.
pub fn x_of(player: &Player) -> f32 {
    pose_of(player)[0].translation.x
}

/// Every joint's position in model space, and then every skinned vertex.
pub fn points_of(player: &Player, skinning: Skinning) -> Vec<Vec3> {
    let (asset, mut vertices) = (player.asset(), Vertices::default());
    let mut buffers = Buffers::new(asset, skinning);
    let frame = player.evaluate(&mut buffers);
    let mut points: Vec<_> =
        asset.skeleton().joints().map(|joint| frame.joint(joint).translation()).collect();
    for mesh in asset.meshes() {
        frame.skin(mesh, &mut vertices).unwrap();
        points.extend(vertices.positions().iter().copied().map(Vec3::from));
    }
    points
}

pub fn farthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).max_by(f32::total_cmp).unwrap()
}
