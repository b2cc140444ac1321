//! The skeleton that a library's clips are made for. Stored libraries rely on every number here.

use std::sync::LazyLock;

use glam::{Vec3, vec3};

use super::{Limb, Role, Segment, Side};
use crate::{JointId, Skeleton, Transform};

/// From the hip to the ankle.
pub(crate) const LEG: f32 = 0.84;
pub(crate) const ANKLE_HEIGHT: f32 = 0.08;
/// From the hips to the chest.
pub(crate) const SPINE: [&str; 4] = ["hips", "spine-1", "spine-2", "chest"];
/// From the chest to the head.
pub(crate) const NECK: [&str; 3] = ["chest", "neck", "head"];

/// The humanoid that a [library](crate::Asset::with_pack) is made for. It stands in a T-pose, faces +Z, and has
/// no joint turned. Its joints are named as their [roles](Role), beside `spine-1`, `spine-2` and `neck`.
#[must_use]
pub fn standard_skeleton() -> &'static Skeleton {
    static SKELETON: LazyLock<Skeleton> = LazyLock::new(build);
    &SKELETON
}

/// `name` is one of its joints'.
pub(crate) fn joint(name: &str) -> JointId {
    standard_skeleton().joint(name).expect("the standard skeleton has every role")
}

fn build() -> Skeleton {
    let mut builder = Skeleton::builder();
    let mut added: Vec<(String, JointId)> = Vec::new();
    let mut add = |name: String, parent: Option<String>, offset: Vec3| {
        let parent =
            added.iter().find(|(name, _)| Some(name) == parent.as_ref()).map(|found| found.1);
        added.push((name.clone(), builder.add(name, parent, Transform::from_translation(offset))));
    };
    let trunk =
        SPINE.iter().chain(&NECK[1..]).zip([LEG + ANKLE_HEIGHT, 0.06, 0.24, 0.06, 0.22, 0.1]);
    let mut parent = None;
    for (name, rise) in trunk {
        add(name.to_string(), parent.replace(name.to_string()), Vec3::Y * rise);
    }
    for (role, side) in Role::all().filter_map(|role| Some((role, role.side()?))) {
        let mirror = vec3(if side == Side::Left { 1.0 } else { -1.0 }, 1.0, 1.0);
        add(
            role.to_string(),
            role.carrier().map(|role| role.to_string()),
            left_offset(role) * mirror,
        );
    }
    builder.build().expect("its joints are sound")
}

/// From the joint that carries a role on the left side.
fn left_offset(role: Role) -> Vec3 {
    match role {
        Role::Limb(Limb::Arm, _, Segment::Base) => vec3(0.04, 0.16, 0.0),
        Role::Limb(Limb::Arm, _, Segment::Upper) => Vec3::X * 0.14,
        Role::Limb(Limb::Arm, _, Segment::Lower) => Vec3::X * 0.28,
        Role::Limb(Limb::Arm, ..) => Vec3::X * 0.26,
        Role::Limb(Limb::Leg, _, Segment::Upper) => Vec3::X * 0.09,
        Role::Limb(Limb::Leg, _, Segment::Toes) => vec3(0.0, -0.06, 0.13),
        Role::Limb(Limb::Leg, ..) => Vec3::NEG_Y * (LEG / 2.0),
        Role::Finger(_, 0, 0) => vec3(0.025, -0.01, 0.025),
        Role::Finger(_, 0, _) => vec3(0.025, 0.0, 0.025),
        Role::Finger(_, finger, 0) => vec3(0.09, 0.0, (2.5 - f32::from(finger)) * 0.02),
        _ => Vec3::X * 0.03,
    }
}
