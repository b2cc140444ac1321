//! The geometry that the steps of retargeting share.

use sinew::glam::{Quat, Vec3};

/// The least turn from one direction to another, or none if either has no length.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else {
        return Quat::IDENTITY;
    };
    let half = Quat::from_vec4(from.cross(to).extend(1.0 + from.dot(to)));
    if half.length() > 1e-4 { half.normalize() } else { Quat::from_rotation_arc(from, to) }
}

/// A share of the part of a turn that is about a unit axis.
pub(super) fn twist(turn: Quat, axis: Vec3, share: f32) -> Quat {
    let angle = 2.0 * (turn.xyz().dot(axis) * turn.w.signum()).atan2(turn.w.abs());
    Quat::from_axis_angle(axis, angle * share)
}

/// 1 up to `near` and 0 from `far` on, and smooth between.
pub(super) fn nearness(value: f32, near: f32, far: f32) -> f32 {
    let share = ((far - value) / (far - near)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The further turns of a limb's two halves that make it span `way`, by bending about a `hinge`.
pub(super) fn reach([upper, lower]: [Vec3; 2], hinge: Vec3, way: Vec3) -> [Quat; 2] {
    let [a, b] = [upper.length(), lower.length()];
    if way.distance(upper + lower) < (a + b) * 1e-5 || a * b == 0.0 {
        return [Quat::IDENTITY; 2];
    }
    let axis = hinge.reject_from(upper).normalize_or(upper.normalize().any_orthonormal_vector());
    let bend = ((way.length_squared() - a * a - b * b) / (2.0 * a * b)).clamp(-1.0, 1.0).acos();
    let bent = Quat::from_axis_angle(axis, bend) * upper * (b / a);
    let aim = arc(upper + bent, way);
    [aim, aim * arc(lower, bent)]
}
