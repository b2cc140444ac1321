//! From model space to skinning space.

use super::lanes::Rows;
use super::{BLOCK, Lanes, Padded, Plane, dispatch, each, wide};
use crate::math::{DualQuat, Mat3x4};

/// A skin's bones, as the kernels take them.
#[derive(Clone, Debug)]
pub(crate) struct Bones {
    /// Each bone's joint, as a slot of model space.
    pub slots: Vec<u16>,
    pub offsets: Vec<Mat3x4>,
    /// Each bone's joint in the bind pose, in blocks: the point that stretch leaves in place.
    pub pivots: Vec<[Plane; 3]>,
}

/// Multiplies each bone's joint by its offset.
pub(crate) fn matrices(model: &[Padded], bones: &Bones, out: &mut [Mat3x4]) {
    dispatch!(lanes => apply_offsets(lanes, model, &bones.slots, &bones.offsets, out));
}

#[inline(always)]
fn apply_offsets<L: Lanes>(
    lanes: L,
    model: &[Padded],
    slots: &[u16],
    offsets: &[Mat3x4],
    out: &mut [Mat3x4],
) {
    for ((&slot, offset), out) in slots.iter().zip(offsets).zip(out) {
        let joint = lanes.load_padded(&model[usize::from(slot)]);
        lanes.store_matrix(lanes.multiply(joint, offset.rows.each_ref()), out);
    }
}

/// Splits each bone's matrix into a stretch and then a rigid motion. Returns whether any bone
/// stretches; if none does, `stretch` is left as it was.
pub(crate) fn dual_quats(
    model: &[Padded],
    bones: &Bones,
    rigid: &mut [DualQuat],
    stretch: &mut [Mat3x4],
) -> bool {
    dispatch!(lanes => {
        let mut any_stretched = false;
        let (mut real, mut dual) = (Rows::default(), Rows::default());
        let mut rows = [Rows::default(); 3];
        for (block, rigid) in rigid.chunks_mut(BLOCK).enumerate() {
            let first = block * BLOCK;
            let mut matrices = [Mat3x4::IDENTITY; BLOCK];
            apply_offsets(lanes, model, &bones.slots[first..], &bones.offsets[first..], &mut matrices);
            for (lane, matrix) in matrices.iter().enumerate() {
                for i in 0..3 {
                    *rows[i].lane_mut(lane) = matrix.rows[i];
                }
            }
            let mut stretched = false;
            for at in lanes.steps() {
                let matrix = each!(i in 3 => lanes.load_rows(&rows[i], at));
                let split = split(lanes, matrix, lanes.load_all(&bones.pivots[block], at));
                lanes.store_rows(split.real, &mut real, at);
                lanes.store_rows(split.dual, &mut dual, at);
                stretched |= split.stretch.is_some();
                for i in 0..3 {
                    lanes.store_rows(split.stretch.unwrap_or(identity(lanes))[i], &mut rows[i], at);
                }
            }
            for (lane, rigid) in rigid.iter_mut().enumerate() {
                *rigid = DualQuat { real: *real.lane(lane), dual: *dual.lane(lane) };
            }
            if stretched && !any_stretched {
                stretch[..first].fill(Mat3x4::IDENTITY);
                any_stretched = true;
            }
            if any_stretched {
                for (lane, stretch) in stretch[first..].iter_mut().take(BLOCK).enumerate() {
                    stretch.rows = each!(i in 3 => *rows[i].lane(lane));
                }
            }
        }
        any_stretched
    })
}

struct Split<F> {
    real: wide::Quat<F>,
    dual: wide::Quat<F>,
    /// `None` if every lane is rigid.
    stretch: Option<wide::Mat3x4<F>>,
}

/// A matrix this near to rigid counts as rigid. It moves a vertex 1 m from its joint by under 0.05 mm.
pub(super) const RIGID: f32 = 1e-4;

#[inline(always)]
fn split<L: Lanes>(lanes: L, matrix: wide::Mat3x4<L::F>, pivot: wide::Vec3<L::F>) -> Split<L::F> {
    let linear = wide::linear(matrix);
    let is_rigid = (distortion(lanes, linear), lanes.splat(RIGID));
    let mut real = wide::matrix_rotation(lanes, linear);
    let mut stretch = None;
    if !lanes.all_less(is_rigid.0, is_rigid.1) {
        real = wide::if_less(lanes, is_rigid, real, nearest_rotation(lanes, linear));
        let (undo, columns) =
            (wide::transpose(wide::rotation_matrix(lanes, real)), wide::transpose(linear));
        stretch = Some(each!(i in 3 => {
            let row = wide::transform_vector(columns, undo[i]);
            let row = [row[0], row[1], row[2], pivot[i] - wide::dot(row, pivot)];
            wide::if_less(lanes, is_rigid, identity(lanes)[i], row)
        }));
    }
    Split { real, dual: dual_part(lanes, matrix, pivot, real), stretch }
}

/// The dual part of the rigid motion that turns by `real`, and takes `pivot` where `matrix` does.
#[inline(always)]
pub(super) fn dual_part<L: Lanes>(
    lanes: L,
    matrix: wide::Mat3x4<L::F>,
    pivot: wide::Vec3<L::F>,
    real: wide::Quat<L::F>,
) -> wide::Quat<L::F> {
    let (moved, turned) = (wide::transform_point(matrix, pivot), wide::rotate(real, pivot));
    let [x, y, z] = each!(i in 3 => (moved[i] - turned[i]) * lanes.splat(0.5));
    wide::quat_mul([x, y, z, lanes.splat(0.0)], real)
}

#[inline(always)]
fn identity<L: Lanes>(lanes: L) -> wide::Mat3x4<L::F> {
    each!(i in 3 => each!(j in 4 => lanes.splat(Mat3x4::IDENTITY.rows[i][j])))
}

/// How far `m` is from a rotation: zero for one, and large for a mirror.
#[inline(always)]
pub(super) fn distortion<L: Lanes>(lanes: L, m: wide::Mat3<L::F>) -> L::F {
    let (one, third) = (lanes.splat(1.0), wide::cross(m[0], m[1]));
    let misses = [
        wide::dot(m[0], m[0]) - one,
        wide::dot(m[1], m[1]) - one,
        wide::dot(m[0], m[1]),
        third[0] - m[2][0],
        third[1] - m[2][1],
        third[2] - m[2][2],
    ];
    let mut total = lanes.splat(0.0);
    for miss in misses {
        total = total + lanes.abs(miss);
    }
    total
}

/// The rotation of the polar decomposition, by Higham's scaled Newton iteration. A mirror is negated
/// first, and a matrix that flattens gives no rotation: either way the stretch takes what is left.
#[inline(always)]
fn nearest_rotation<L: Lanes>(lanes: L, m: wide::Mat3<L::F>) -> wide::Quat<L::F> {
    let (zero, half, one) = (lanes.splat(0.0), lanes.splat(0.5), lanes.splat(1.0));
    let scale = wide::sign(lanes, wide::cofactors(m).1) / lanes.sqrt(norm_squared(m));
    let mut m = each!(i in 3 => wide::times(m[i], scale));
    let volume = wide::cofactors(m).1;
    for _ in 0..6 {
        let (cofactors, determinant) = wide::cofactors(m);
        let gain = lanes.sqrt(lanes.sqrt(norm_squared(cofactors) / norm_squared(m)) / determinant);
        let (own, inverse) = (half * gain, half / (gain * determinant));
        m = each!(i in 3 => each!(j in 3 => m[i][j] * own + cofactors[i][j] * inverse));
    }
    let solid = (lanes.splat(1e-6), volume);
    wide::if_less(lanes, solid, wide::matrix_rotation(lanes, m), [zero, zero, zero, one])
}

#[inline(always)]
fn norm_squared<F: super::lanes::Float>(m: wide::Mat3<F>) -> F {
    (wide::dot(m[0], m[0]) + wide::dot(m[1], m[1])) + wide::dot(m[2], m[2])
}
