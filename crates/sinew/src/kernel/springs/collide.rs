//! Pushing a tail out of a collider.

use super::step::{Bone, TINY, length};
use super::{Collider, Form};
use crate::kernel::wide::{self, Mat3x4, Vec3};
use crate::kernel::{Lanes, each};

/// A collider on its joint. The columns are its point; a plane's normal or a capsule's axis; and that axis over
/// its squared length.
#[inline(always)]
pub(super) fn place<L: Lanes>(lanes: L, collider: &Collider, joint: Mat3x4<L::F>) -> Mat3x4<L::F> {
    let zero = lanes.splat(0.0);
    let point = wide::transform_point(joint, wide::splat(lanes, collider.point.into()));
    let (Form::Capsule(vector) | Form::Plane(vector)) = collider.form else {
        return each!(i in 3 => [point[i], zero, zero, zero]);
    };
    let mut vector = wide::transform_vector(wide::linear(joint), wide::splat(lanes, vector.into()));
    if let Form::Plane(_) = collider.form {
        vector = wide::times(vector, lanes.splat(1.0) / length(lanes, vector));
    }
    let inverse = lanes.splat(1.0) / (wide::dot(vector, vector) + lanes.splat(TINY));
    each!(i in 3 => [point[i], vector[i], vector[i] * inverse, zero])
}

/// `margin` is the tail's own radius.
#[inline(always)]
pub(super) fn push<L: Lanes>(
    lanes: L,
    collider: &Collider,
    [point, vector, measure]: [Vec3<L::F>; 3],
    margin: f32,
    bone: &Bone<L::F>,
    tail: Vec3<L::F>,
) -> Vec3<L::F> {
    let [zero, one] = [lanes.splat(0.0), lanes.splat(1.0)];
    let mut away = each!(i in 3 => tail[i] - point[i]);
    match collider.form {
        Form::Sphere => {}
        Form::Capsule(_) => {
            let share = wide::dot(away, measure);
            let share = lanes.if_less(share, zero, zero, lanes.if_less(one, share, one, share));
            away = each!(i in 3 => away[i] - vector[i] * share);
        }
        Form::Plane(_) => {
            let gap = wide::dot(away, vector) - lanes.splat(margin);
            let pushed = bone.reach(lanes, each!(i in 3 => tail[i] - vector[i] * gap));
            return wide::if_less(lanes, (gap, zero), pushed, tail);
        }
    }
    let squared = wide::dot(away, away);
    let limit = if collider.is_inside {
        (collider.radius - margin).max(0.0)
    } else {
        collider.radius + margin
    };
    let limit = lanes.splat(limit);
    let (less, more) =
        if collider.is_inside { (limit * limit, squared) } else { (squared, limit * limit) };
    if lanes.all_less(more, less) {
        return tail;
    }
    let excess = limit / length(lanes, away) - one;
    let pushed = bone.reach(lanes, each!(i in 3 => tail[i] + away[i] * excess));
    wide::if_less(lanes, (less, more), pushed, tail)
}
