//! Vectors, quaternions and matrices with one in each lane.

use super::lanes::Float;
use super::{Lanes, each};

pub(super) type Vec3<F> = [F; 3];
pub(super) type Quat<F> = [F; 4];
/// Three rows.
pub(super) type Mat3<F> = [Vec3<F>; 3];
/// Three rows, with the translation last in each.
pub(super) type Mat3x4<F> = [[F; 4]; 3];

#[inline(always)]
pub(super) fn splat<L: Lanes, const N: usize>(lanes: L, a: [f32; N]) -> [L::F; N] {
    each!(i in N, lanes.splat(0.0) => lanes.splat(a[i]))
}

#[inline(always)]
pub(super) fn lerp<F: Float, const N: usize>(a: [F; N], b: [F; N], t: F) -> [F; N] {
    each!(i in N, t => a[i] + (b[i] - a[i]) * t)
}

#[inline(always)]
pub(super) fn times<F: Float, const N: usize>(a: [F; N], factor: F) -> [F; N] {
    each!(i in N, factor => a[i] * factor)
}

/// `then` where `a < b`, else `otherwise`.
#[inline(always)]
pub(super) fn if_less<L: Lanes, const N: usize>(
    lanes: L,
    (a, b): (L::F, L::F),
    then: [L::F; N],
    otherwise: [L::F; N],
) -> [L::F; N] {
    each!(i in N, a => lanes.if_less(a, b, then[i], otherwise[i]))
}

/// -1 where `value` is negative, else 1.
#[inline(always)]
pub(super) fn sign<L: Lanes>(lanes: L, value: L::F) -> L::F {
    lanes.if_less(value, lanes.splat(0.0), lanes.splat(-1.0), lanes.splat(1.0))
}

#[inline(always)]
pub(super) fn dot<F: Float>(a: Vec3<F>, b: Vec3<F>) -> F {
    (a[0] * b[0] + a[1] * b[1]) + a[2] * b[2]
}

#[inline(always)]
pub(super) fn cross<F: Float>(a: Vec3<F>, b: Vec3<F>) -> Vec3<F> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
pub(super) fn xyz<F: Float>([x, y, z, _]: [F; 4]) -> Vec3<F> {
    [x, y, z]
}

#[inline(always)]
pub(super) fn quat_dot<F: Float>(a: Quat<F>, b: Quat<F>) -> F {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

#[inline(always)]
pub(super) fn conjugate<F: Float>([x, y, z, w]: Quat<F>) -> Quat<F> {
    [-x, -y, -z, w]
}

/// The rotation `b`, then `a`.
#[inline(always)]
pub(super) fn quat_mul<F: Float>([ax, ay, az, aw]: Quat<F>, [bx, by, bz, bw]: Quat<F>) -> Quat<F> {
    [
        (aw * bx + ax * bw) + (ay * bz - az * by),
        (aw * by + ay * bw) + (az * bx - ax * bz),
        (aw * bz + az * bw) + (ax * by - ay * bx),
        (aw * bw - ax * bx) - (ay * by + az * bz),
    ]
}

#[inline(always)]
pub(super) fn normalize<L: Lanes>(lanes: L, q: Quat<L::F>) -> Quat<L::F> {
    times(q, lanes.splat(1.0) / lanes.sqrt(quat_dot(q, q)))
}

/// From `a` towards `b` the short way round, along the chord.
#[inline(always)]
pub(super) fn chord<L: Lanes>(lanes: L, a: Quat<L::F>, b: Quat<L::F>, t: L::F) -> Quat<L::F> {
    let from = lanes.splat(1.0) - t;
    let to = lanes.if_less(quat_dot(a, b), lanes.splat(0.0), -t, t);
    each!(i in 4 => a[i] * from + b[i] * to)
}

/// The same at unit length.
#[inline(always)]
pub(super) fn nlerp<L: Lanes>(lanes: L, a: Quat<L::F>, b: Quat<L::F>, t: L::F) -> Quat<L::F> {
    normalize(lanes, chord(lanes, a, b, t))
}

#[inline(always)]
pub(super) fn rotate<F: Float>(q: Quat<F>, v: Vec3<F>) -> Vec3<F> {
    let half = cross(xyz(q), v);
    let turn = each!(i in 3 => half[i] + half[i]);
    let bend = cross(xyz(q), turn);
    each!(i in 3 => (v[i] + turn[i] * q[3]) + bend[i])
}

#[inline(always)]
pub(super) fn rotation_matrix<L: Lanes>(lanes: L, [x, y, z, w]: Quat<L::F>) -> Mat3<L::F> {
    let one = lanes.splat(1.0);
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (xx, yy, zz) = (x * x2, y * y2, z * z2);
    let (xy, xz, yz) = (x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        [one - (yy + zz), xy - wz, xz + wy],
        [xy + wz, one - (xx + zz), yz - wx],
        [xz - wy, yz + wx, one - (xx + yy)],
    ]
}

/// The rotation whose matrix is `m`.
#[inline(always)]
pub(super) fn matrix_rotation<L: Lanes>(lanes: L, m: Mat3<L::F>) -> Quat<L::F> {
    let (one, zero) = (lanes.splat(1.0), lanes.splat(0.0));
    let (xy, xz, yz) = (m[1][0] + m[0][1], m[2][0] + m[0][2], m[2][1] + m[1][2]);
    let (wx, wy, wz) = (m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]);
    let (sum, difference) = (m[0][0] + m[1][1], m[0][0] - m[1][1]);
    // Each candidate is the rotation times one of its components; the largest is the most exact.
    let by_x = [(one - m[2][2]) + difference, xy, xz, wx];
    let by_y = [xy, (one - m[2][2]) - difference, yz, wy];
    let by_z = [xz, yz, (one + m[2][2]) - sum, wz];
    let by_w = [wx, wy, wz, (one + m[2][2]) + sum];
    let by_x_or_y = if_less(lanes, (difference, zero), by_y, by_x);
    let by_z_or_w = if_less(lanes, (sum, zero), by_z, by_w);
    normalize(lanes, if_less(lanes, (m[2][2], zero), by_x_or_y, by_z_or_w))
}

#[inline(always)]
pub(super) fn linear<F: Float>(m: Mat3x4<F>) -> Mat3<F> {
    each!(i in 3 => xyz(m[i]))
}

#[inline(always)]
pub(super) fn transpose<F: Float>(m: Mat3<F>) -> Mat3<F> {
    each!(i in 3 => each!(j in 3 => m[j][i]))
}

/// The inverse transpose times the determinant, and the determinant.
#[inline(always)]
pub(super) fn cofactors<F: Float>(m: Mat3<F>) -> (Mat3<F>, F) {
    let cofactors = [cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])];
    (cofactors, dot(m[0], cofactors[0]))
}

#[inline(always)]
pub(super) fn transform_vector<F: Float>(m: Mat3<F>, v: Vec3<F>) -> Vec3<F> {
    each!(i in 3 => dot(m[i], v))
}

#[inline(always)]
pub(super) fn transform_point<F: Float>(m: Mat3x4<F>, p: Vec3<F>) -> Vec3<F> {
    each!(i in 3 => (m[i][0] * p[0] + m[i][1] * p[1]) + (m[i][2] * p[2] + m[i][3]))
}

/// A row of a matrix times another matrix, as [`crate::math::Mat3x4`] multiplies.
#[inline(always)]
pub(super) fn row_times<F: Float>(row: [F; 4], m: Mat3x4<F>) -> [F; 4] {
    let [x, y, z] = each!(i in 3 => (row[0] * m[0][i] + row[1] * m[1][i]) + row[2] * m[2][i]);
    [x, y, z, (row[0] * m[0][3] + row[1] * m[1][3]) + (row[2] * m[2][3] + row[3])]
}

#[inline(always)]
pub(super) fn product<F: Float>(left: Mat3x4<F>, right: Mat3x4<F>) -> Mat3x4<F> {
    each!(i in 3 => row_times(left[i], right))
}
