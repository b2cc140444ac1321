//! A random humanoid with everything that a rig can have, and a library for it.

use sinew::glam::{Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::mesh::Morph;
use sinew::rig::*;
use sinew::skin::Skin;
use sinew::{Asset, JointId, Skeleton, Transform};

use super::random::Random;

/// The standard skeleton at twice its size and with random axes, and three chains of hair. Its left forearm hangs
/// on the root. The clips `A` and `B` are a library's.
pub fn avatar(random: &mut Random) -> Asset {
    let standard = standard_skeleton();
    let forearm = standard.joint("left-lower-arm").unwrap();
    let mut builder = Skeleton::builder();
    let mut placed: Vec<Mat3x4> = Vec::new();
    for joint in standard.joints() {
        let parent = standard.parent(joint).filter(|_| joint != forearm);
        let translation = standard.rest_in_model(joint).translation() * 2.0;
        placed.push(
            Transform { translation, ..Transform::from_rotation(random.rotation()) }.to_matrix(),
        );
        let into_parent =
            parent.and_then(|parent| placed[parent.index()].inverse()).unwrap_or_default();
        let rest = Transform {
            scale: Vec3::ONE,
            ..Transform::from_matrix(into_parent * placed[joint.index()])
        };
        builder.add(standard.name(joint), parent, rest);
    }
    let [hips, head] = ["hips", "head"].map(|name| standard.joint(name).unwrap());
    let mut rig = Rig::default();
    for chain in 0..3 {
        let mut parent = head;
        for link in 0..4 {
            parent = builder.add(
                format!("hair-{chain}-{link}"),
                Some(parent),
                Transform::from_translation(random.vector() * 0.2),
            );
            let mut spring = Spring::new(parent, random.vector() * 0.2 + Vec3::Y * 0.3);
            spring.gravity = Vec3::NEG_Y * random.float();
            spring.center = (chain == 1).then_some(hips);
            spring.colliders = vec![0, 1, 2, 3];
            rig.springs.extend((link != 1).then_some(spring));
        }
    }
    let extras = ["eye", "sleeve", "strap", "shadow"]
        .map(|name| builder.add(name, Some(head), Transform::from_rotation(random.rotation())));
    let skeleton = builder.build().unwrap();
    add_colliders(&mut rig, hips, head);
    add_face(&mut rig, head, extras[0]);
    let kinds =
        [ConstraintKind::Roll(Vec3::X), ConstraintKind::Aim(Vec3::Y), ConstraintKind::Rotation];
    let constraint = |(&joint, kind)| Constraint { joint, source: forearm, kind, weight: 0.6 };
    rig.constraints.extend(extras[1..].iter().zip(kinds).map(constraint));
    rig.roles =
        Role::all().map(|role| (role, standard.joint(&role.to_string()).unwrap())).collect();
    rig.humanoid = Some(humanoid(&skeleton, &rig.roles));
    let asset =
        Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton)).morph(Morph::new("Smile", 0.0));
    let clips = ["A", "B"].map(|name| random.clip(name, standard, false, name == "B"));
    let library = Asset::builder(standard).set_clips(clips).build().unwrap();
    asset.rig(rig).build().and_then(|asset| asset.with_pack(&library)).unwrap()
}

fn add_colliders(rig: &mut Rig, hips: JointId, head: JointId) {
    rig.colliders = vec![
        Collider {
            joint: head,
            shape: Shape::Sphere { center: Vec3::ZERO, radius: 0.3, inside: false },
        },
        Collider {
            joint: hips,
            shape: Shape::Capsule { ends: [Vec3::ZERO, Vec3::Y], radius: 0.4, inside: false },
        },
        Collider { joint: head, shape: Shape::Plane { point: Vec3::Z * -0.2, normal: Vec3::Z } },
        Collider {
            joint: head,
            shape: Shape::Sphere { center: Vec3::ZERO, radius: 0.7, inside: true },
        },
    ];
}

fn add_face(rig: &mut Rig, head: JointId, eye: JointId) {
    let range = GazeRange { input: 1.5, output: 0.5 };
    rig.expressions.push(Expression::new("happy", vec![(0, 0.5)]));
    rig.gaze = Some(Gaze {
        head,
        origin: Vec3::ZERO,
        eyes: [Some(eye), None],
        inward: range,
        outward: range,
        down: range,
        up: range,
    });
}

fn humanoid(skeleton: &Skeleton, roles: &[(Role, JointId)]) -> Humanoid {
    let joint = |name| skeleton.joint(name).unwrap();
    let mut drives: Vec<_> =
        roles.iter().map(|&(role, joint)| (joint, Drive::Role(role))).collect();
    drives.extend([
        (joint("spine-1"), Drive::Spine(0.2)),
        (joint("spine-2"), Drive::Spine(0.8)),
        (joint("neck"), Drive::Neck(0.4)),
        (joint("sleeve"), Drive::LowerTwist(Limb::Arm, Side::Right, 0.5)),
    ]);
    Humanoid {
        upright: Quat::IDENTITY,
        t_pose: skeleton.joints().map(|joint| skeleton.rest(joint)).collect(),
        drives,
        carriers: vec![(joint("left-lower-arm"), joint("left-upper-arm"))],
        leg: 1.68,
        ankle_height: 0.16,
        grips: [Mat3x4::IDENTITY; 2],
    }
}
