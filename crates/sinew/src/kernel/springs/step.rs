//! What a step does to one spring. An `item` is its [state](super::Item), and `joint` is where the pose and the
//! springs above put it, in model space. With a `center`, the item's tails are in that space.

use super::Spring;
use crate::kernel::lanes::Float;
use crate::kernel::wide::{self, Mat3, Mat3x4, Quat, Vec3};
use crate::kernel::{Lanes, each};

/// Added to a squared length, so that none is zero.
pub(super) const TINY: f32 = 1e-24;

/// From a joint to its animated tail, in model space.
pub(super) struct Bone<F> {
    pub head: Vec3<F>,
    vector: Vec3<F>,
    length: F,
}

impl<F: Float> Bone<F> {
    #[inline(always)]
    pub fn new<L: Lanes<F = F>>(lanes: L, spring: &Spring, joint: Mat3x4<F>) -> Self {
        let vector =
            wide::transform_vector(wide::linear(joint), wide::splat(lanes, spring.tail.into()));
        Self { head: column(joint, 3), vector, length: length(lanes, vector) }
    }

    /// The nearest point that the tail can reach.
    #[inline(always)]
    pub fn reach<L: Lanes<F = F>>(&self, lanes: L, point: Vec3<F>) -> Vec3<F> {
        let way = each!(i in 3 => point[i] - self.head[i]);
        let factor = self.length / length(lanes, way);
        each!(i in 3 => self.head[i] + way[i] * factor)
    }
}

/// Where inertia, stiffness and gravity take the tail.
#[inline(always)]
pub(super) fn pulled<L: Lanes>(
    lanes: L,
    spring: &Spring,
    item: Mat3x4<L::F>,
    bone: &Bone<L::F>,
    center: Option<Mat3x4<L::F>>,
    from_world: Mat3<L::F>,
) -> Vec3<L::F> {
    let inertia = lanes.splat(spring.inertia);
    let mut tail = each!(i in 3 => item[i][0] + (item[i][0] - item[i][1]) * inertia);
    if let Some(center) = center {
        tail = wide::transform_point(center, tail);
    }
    let stiffness = lanes.splat(spring.stiffness) / bone.length;
    let gravity = wide::transform_vector(from_world, wide::splat(lanes, spring.gravity.into()));
    bone.reach(lanes, each!(i in 3 => tail[i] + (bone.vector[i] * stiffness + gravity[i])))
}

/// The item once its tail has gone to a point in model space.
#[inline(always)]
pub(super) fn advanced<L: Lanes>(
    lanes: L,
    item: Mat3x4<L::F>,
    tail: Vec3<L::F>,
    joint: Mat3x4<L::F>,
    center: Option<Mat3x4<L::F>>,
) -> Mat3x4<L::F> {
    // What dies away would end in subnormal numbers, which are slow.
    let floor = lanes.splat(1e-9);
    let tail = each!(i in 3 => (tail[i] + floor) - floor);
    let way = into_center(lanes, tail, Some(joint));
    let direction = wide::times(way, lanes.splat(1.0) / length(lanes, way));
    let tail = into_center(lanes, tail, center);
    each!(i in 3 => [tail[i], item[i][0], direction[i], item[i][2]])
}

/// The item at a standstill, with the direction that it has.
#[inline(always)]
pub(super) fn settled<L: Lanes>(
    lanes: L,
    spring: &Spring,
    item: Mat3x4<L::F>,
    joint: Mat3x4<L::F>,
    center: Option<Mat3x4<L::F>>,
) -> Mat3x4<L::F> {
    let direction = column(item, 2);
    let tail =
        wide::transform_point(joint, wide::times(direction, lanes.splat(spring.tail.length())));
    let tail = into_center(lanes, tail, center);
    each!(i in 3 => [tail[i], tail[i], direction[i], direction[i]])
}

/// The item with its tails in another space.
#[inline(always)]
pub(super) fn carried<F: Float>(item: Mat3x4<F>, carry: Mat3x4<F>) -> Mat3x4<F> {
    let now = wide::transform_point(carry, column(item, 0));
    let before = wide::transform_point(carry, column(item, 1));
    each!(i in 3 => [now[i], before[i], item[i][2], item[i][3]])
}

/// The joint, turned towards its tail.
#[inline(always)]
pub(super) fn swung<L: Lanes>(
    lanes: L,
    spring: &Spring,
    item: Mat3x4<L::F>,
    joint: Mat3x4<L::F>,
) -> Mat3x4<L::F> {
    let turn = arc(lanes, spring, column(item, 2), lanes.splat(1.0));
    let turn = wide::transpose(wide::rotation_matrix(lanes, turn));
    each!(i in 3 => {
        let [x, y, z] = wide::transform_vector(turn, wide::xyz(joint[i]));
        [x, y, z, joint[i][3]]
    })
}

/// The rotation to show in place of the `animated` one. Between steps, the direction goes on as it went.
#[inline(always)]
pub(super) fn shown<L: Lanes>(
    lanes: L,
    spring: &Spring,
    item: Mat3x4<L::F>,
    [ahead, weight]: [L::F; 2],
    animated: Quat<L::F>,
) -> Quat<L::F> {
    let direction = each!(i in 3 => item[i][2] + (item[i][2] - item[i][3]) * ahead);
    let direction = wide::lerp(wide::splat(lanes, spring.axis.into()), direction, weight);
    wide::quat_mul(animated, arc(lanes, spring, direction, length(lanes, direction)))
}

/// From the spring's axis to a direction of this length.
#[inline(always)]
fn arc<L: Lanes>(lanes: L, spring: &Spring, direction: Vec3<L::F>, length: L::F) -> Quat<L::F> {
    let axis = wide::splat(lanes, spring.axis.into());
    let [x, y, z] = wide::cross(axis, direction);
    let w = lanes.abs(length + wide::dot(axis, direction)) + lanes.splat(1e-12);
    wide::normalize(lanes, [x, y, z, w])
}

#[inline(always)]
fn into_center<L: Lanes>(lanes: L, point: Vec3<L::F>, center: Option<Mat3x4<L::F>>) -> Vec3<L::F> {
    let Some(center) = center else { return point };
    let (cofactors, volume) = wide::cofactors(wide::linear(center));
    let way = wide::transform_vector(
        wide::transpose(cofactors),
        each!(i in 3 => point[i] - center[i][3]),
    );
    wide::times(way, volume / (volume * volume + lanes.splat(TINY)))
}

#[inline(always)]
pub(super) fn length<L: Lanes>(lanes: L, vector: Vec3<L::F>) -> L::F {
    lanes.sqrt(wide::dot(vector, vector) + lanes.splat(TINY))
}

#[inline(always)]
pub(super) fn column<F: Float>(matrix: Mat3x4<F>, index: usize) -> Vec3<F> {
    each!(i in 3 => matrix[i][index])
}
