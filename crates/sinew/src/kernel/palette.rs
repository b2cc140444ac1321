//! From model space to skinning space.

use std::ops::Range;

use super::lanes::unrolled;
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

/// A slot of model space times an offset, and the bone that this gives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Product {
    pub offset: Mat3x4,
    pub slot: u16,
    pub bone: u16,
    /// If other bones are the same, the number of runs that they and it make; else 0.
    pub runs: u16,
}

impl Product {
    /// An exporter's 1e-30 in an offset would make subnormal products in skinning, which are slow.
    pub(super) fn new(slot: u16, offset: Mat3x4, bone: u16) -> Self {
        let noise = largest_factor(offset) * 1e-12;
        let rows = offset.rows.map(|row| row.map(|x| if x.abs() < noise { 0.0 } else { x }));
        Self { offset: Mat3x4 { rows }, slot, bone, runs: 0 }
    }
}

/// The largest entry of a matrix, its translation aside.
pub(super) fn largest_factor(matrix: Mat3x4) -> f32 {
    matrix.rows.iter().flat_map(|row| &row[..3]).fold(0.0, |most, x| x.abs().max(most))
}

/// All that makes a palette, in order of bone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Products {
    pub list: Vec<Product>,
    /// The runs of bones of each product in turn.
    pub runs: Vec<Range<u16>>,
}

impl Products {
    /// One for each bone.
    pub fn of(bones: &Bones) -> Self {
        let pairs = bones.slots.iter().zip(&bones.offsets).enumerate();
        let list = pairs.map(|(bone, (&slot, &offset))| Product::new(slot, offset, bone as u16));
        Self { list: list.collect(), runs: Vec::new() }
    }

    /// Each product with its runs.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (&Product, &[Range<u16>])> {
        let mut left = &self.runs[..];
        self.list.iter().map(move |product| {
            let runs;
            (runs, left) = left.split_at(product.runs.into());
            (product, runs)
        })
    }
}

/// Fills a palette of 3×4 matrices by rows, if `N` is 12, or of 4×4 matrices by columns, if it is 16.
pub(crate) fn matrices<const N: usize>(
    model: &[Padded],
    products: &Products,
    out: &mut [[f32; N]],
) {
    dispatch!(lanes => {
        for (product, runs) in products.iter() {
            let joint = lanes.load_padded(&model[usize::from(product.slot)]);
            let bone = lanes.multiply(joint, product.offset.rows.each_ref());
            if runs.is_empty() {
                store(lanes, bone, &mut out[usize::from(product.bone)]);
            } else {
                let mut floats = [0.0; N];
                store(lanes, bone, &mut floats);
                fill(lanes, out, runs, &floats);
            }
        }
    });
}

#[inline(always)]
pub(super) fn fill<L: Lanes, const N: usize>(
    lanes: L,
    palette: &mut [[f32; N]],
    runs: &[Range<u16>],
    bone: &[f32; N],
) {
    for run in runs {
        lanes.fill(&mut palette[run.start.into()..run.end.into()], bone);
    }
}

#[inline(always)]
fn store<L: Lanes, const N: usize>(lanes: L, matrix: L::Matrix, out: &mut [f32; N]) {
    if N == 12 {
        return lanes.store_matrix(matrix, &mut bytemuck::cast_slice_mut(out)[0]);
    }
    let mut rows = Mat3x4::IDENTITY;
    lanes.store_matrix(matrix, &mut rows);
    out.copy_from_slice(columns(&rows).as_flattened());
}

/// With the row that a 4×4 matrix has more.
#[inline(always)]
pub(crate) fn columns(Mat3x4 { rows: [x, y, z] }: &Mat3x4) -> [[f32; 4]; 4] {
    each!(i in 4 => [x[i], y[i], z[i], f32::from(i == 3)])
}

/// Splits each bone's matrix into a stretch and then a rigid motion. Returns whether any bone
/// stretches; if one does, each matrix has been replaced with its stretch.
pub(crate) fn dual_quats(
    matrices: &mut [Mat3x4],
    pivots: &[[Plane; 3]],
    rigid: &mut [DualQuat],
) -> bool {
    dispatch!(lanes => {
        let mut any_stretched = false;
        let count = matrices.len();
        for first in (0..count).step_by(lanes.count()) {
            // The lanes left over repeat the last bone.
            let bone = |lane: usize| usize::min(first + lane, count - 1);
            let matrix = each!(i in 3 => lanes.gather_rows(#[inline(always)] |lane| &matrices[bone(lane)].rows[i]));
            let split = split(lanes, matrix, lanes.load_all(&pivots[first / BLOCK], first % BLOCK));
            let real = lanes.to_rows(split.real);
            let dual = lanes.to_rows(split.dual);
            let used = usize::min(lanes.count(), count - first);
            unrolled!(lane below used => {
                lanes.write_row(&real, lane % lanes.count(), &mut rigid[first + lane].real);
                lanes.write_row(&dual, lane % lanes.count(), &mut rigid[first + lane].dual);
            });
            if split.stretch.is_some() && !std::mem::replace(&mut any_stretched, true) {
                matrices[..first].fill(Mat3x4::IDENTITY);
            }
            if any_stretched {
                let stretch = split.stretch.unwrap_or(identity(lanes));
                let rows = each!(i in 3 => lanes.to_rows(stretch[i]));
                unrolled!(lane below used => {
                    each!(i in 3 => lanes.write_row(&rows[i], lane % lanes.count(), &mut matrices[first + lane].rows[i]));
                });
            }
        }
        any_stretched
    })
}

pub(super) struct Split<F> {
    pub real: wide::Quat<F>,
    pub dual: wide::Quat<F>,
    /// `None` if every lane is rigid.
    pub stretch: Option<wide::Mat3x4<F>>,
    /// 0 in each lane that is rigid, and else 1.
    pub stretches: F,
}

/// A matrix this near to rigid counts as rigid. It moves a vertex 1 m from its joint by under 0.05 mm.
const RIGID: f32 = 1e-4;

#[inline(always)]
pub(super) fn split<L: Lanes>(
    lanes: L,
    matrix: wide::Mat3x4<L::F>,
    pivot: wide::Vec3<L::F>,
) -> Split<L::F> {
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
    let stretches = lanes.if_less(is_rigid.0, is_rigid.1, lanes.splat(0.0), lanes.splat(1.0));
    Split { real, dual: dual_part(lanes, matrix, pivot, real), stretch, stretches }
}

/// The dual part of the rigid motion that turns by `real`, and takes `pivot` where `matrix` does.
#[inline(always)]
fn dual_part<L: Lanes>(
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
fn distortion<L: Lanes>(lanes: L, m: wide::Mat3<L::F>) -> L::F {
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
