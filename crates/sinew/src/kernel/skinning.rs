//! Moving vertices by a palette, in place.
//!
//! Each vertex's bones are blended row by row; the rest is done with a vertex in each lane.

use super::lanes::Rows;
use super::{BLOCK, Lanes, dispatch, each, wide};
use crate::math::{DualQuat, Mat3x4, quat};

/// Attributes that are empty, or as long as `positions`.
pub(crate) struct Streams<'a> {
    pub positions: &'a mut [[f32; 3]],
    pub normals: &'a mut [[f32; 3]],
    pub tangents: &'a mut [[f32; 4]],
}

/// Linear blend skinning. `influences` gives a vertex's bones and weights.
pub(crate) fn linear<const N: usize>(
    palette: &[Mat3x4],
    influences: impl Fn(usize) -> ([u16; N], [f32; N]),
    streams: &mut Streams<'_>,
) {
    dispatch!(lanes => {
        let (mut blended, mut block) = ([Rows::default(); 3], Block::default());
        for first in (0..streams.positions.len()).step_by(BLOCK) {
            for lane in 0..BLOCK.min(streams.positions.len() - first) {
                let (bones, weights) = influences(first + lane);
                let matrices = each!(i in N, &Mat3x4::IDENTITY => &palette[usize::from(bones[i])]);
                for row in 0..3 {
                    let rows = each!(i in N, &[0.0; 4] => &matrices[i].rows[row]);
                    *blended[row].lane_mut(lane) = lanes.weighted_sum(rows, weights);
                }
            }
            block.read(streams, first);
            for at in lanes.steps() {
                let matrix = each!(i in 3 => lanes.load_rows(&blended[i], at));
                let position = wide::transform_point(matrix, wide::xyz(lanes.load_rows(&block.positions, at)));
                lanes.store_rows(padded(position), &mut block.positions, at);
                // Normals go by the inverse transpose, so that they stay upright on a squashed surface.
                let (cofactors, determinant) = wide::cofactors(wide::linear(matrix));
                let side = wide::sign(lanes, determinant);
                if !streams.normals.is_empty() {
                    let old = wide::xyz(lanes.load_rows(&block.normals, at));
                    let new = wide::times(wide::transform_vector(cofactors, old), side);
                    lanes.store_rows(padded(unit(lanes, new, old)), &mut block.normals, at);
                }
                if !streams.tangents.is_empty() {
                    let old = lanes.load_rows(&block.tangents, at);
                    let new = wide::transform_vector(wide::linear(matrix), wide::xyz(old));
                    let [x, y, z] = unit(lanes, new, wide::xyz(old));
                    lanes.store_rows([x, y, z, old[3] * side], &mut block.tangents, at);
                }
            }
            block.write(streams, first);
        }
    });
}

/// Dual-quaternion skinning. Each bone is taken on the side nearer to the vertex's first.
pub(crate) fn dual_quat<const N: usize>(
    palette: &[DualQuat],
    influences: impl Fn(usize) -> ([u16; N], [f32; N]),
    streams: &mut Streams<'_>,
) {
    dispatch!(lanes => {
        let (mut real, mut dual, mut block) = (Rows::default(), Rows::default(), Block::default());
        for first in (0..streams.positions.len()).step_by(BLOCK) {
            for lane in 0..BLOCK.min(streams.positions.len() - first) {
                let (bones, mut weights) = influences(first + lane);
                let bones = each!(i in N, &DualQuat::IDENTITY => &palette[usize::from(bones[i])]);
                for i in 1..N {
                    weights[i] = weights[i].copysign(quat::dot(bones[0].rotation(), bones[i].rotation()));
                }
                *real.lane_mut(lane) = lanes.weighted_sum(each!(i in N, &[0.0; 4] => &bones[i].real), weights);
                *dual.lane_mut(lane) = lanes.weighted_sum(each!(i in N, &[0.0; 4] => &bones[i].dual), weights);
            }
            block.read(streams, first);
            for at in lanes.steps() {
                let (real, dual) = (lanes.load_rows(&real, at), lanes.load_rows(&dual, at));
                let scale = lanes.splat(1.0) / lanes.sqrt(wide::quat_dot(real, real));
                let (real, dual) = (wide::times(real, scale), wide::times(dual, scale + scale));
                let moved = wide::quat_mul(dual, wide::conjugate(real));
                let turned = wide::rotate(real, wide::xyz(lanes.load_rows(&block.positions, at)));
                lanes.store_rows(padded(each!(i in 3 => turned[i] + moved[i])), &mut block.positions, at);
                if !streams.normals.is_empty() {
                    rotate(lanes, real, &mut block.normals, at);
                }
                if !streams.tangents.is_empty() {
                    rotate(lanes, real, &mut block.tangents, at);
                }
            }
            block.write(streams, first);
        }
    });
}

#[inline(always)]
fn rotate<L: Lanes>(lanes: L, rotation: wide::Quat<L::F>, directions: &mut Rows, at: usize) {
    let old = lanes.load_rows(directions, at);
    let [x, y, z] = wide::rotate(rotation, wide::xyz(old));
    lanes.store_rows([x, y, z, old[3]], directions, at);
}

/// `v` at unit length, or `fallback` where a scale of zero has left no direction.
#[inline(always)]
fn unit<L: Lanes>(lanes: L, v: wide::Vec3<L::F>, fallback: wide::Vec3<L::F>) -> wide::Vec3<L::F> {
    let squared = wide::dot(v, v);
    let unit = wide::times(v, lanes.splat(1.0) / lanes.sqrt(squared));
    wide::if_less(lanes, (lanes.splat(1e-36), squared), unit, fallback)
}

#[inline(always)]
fn padded<F: Copy>([x, y, z]: [F; 3]) -> [F; 4] {
    [x, y, z, z]
}

/// A block's worth of vertices.
#[derive(Default)]
struct Block {
    positions: Rows,
    normals: Rows,
    tangents: Rows,
}

impl Block {
    #[inline(always)]
    fn read(&mut self, streams: &Streams<'_>, first: usize) {
        read(streams.positions, first, &mut self.positions);
        read(streams.normals, first, &mut self.normals);
        read(streams.tangents, first, &mut self.tangents);
    }

    #[inline(always)]
    fn write(&self, streams: &mut Streams<'_>, first: usize) {
        write(&self.positions, streams.positions, first);
        write(&self.normals, streams.normals, first);
        write(&self.tangents, streams.tangents, first);
    }
}

#[inline(always)]
fn read<const N: usize>(stream: &[[f32; N]], first: usize, rows: &mut Rows) {
    for (lane, vertex) in stream.iter().skip(first).take(BLOCK).enumerate() {
        rows.lane_mut(lane)[..N].copy_from_slice(vertex);
    }
}

#[inline(always)]
fn write<const N: usize>(rows: &Rows, stream: &mut [[f32; N]], first: usize) {
    for (lane, vertex) in stream.iter_mut().skip(first).take(BLOCK).enumerate() {
        vertex.copy_from_slice(&rows.lane(lane)[..N]);
    }
}
