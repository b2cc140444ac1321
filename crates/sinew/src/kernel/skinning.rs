//! Moving vertices by a palette, with a vertex in each lane.
//!
//! Neighbouring vertices share most bones, so each bone of a block is blended into all lanes at once,
//! with a weight of zero where it has no part. A bone with no part in a whole register is skipped,
//! which changes no bit of a finite result.

use super::lanes::Float;
use super::scalar::{Scalar, out_of_line};
use super::vertex_blocks::{Attributes, Share, Weights};
use super::{BLOCK, Lanes, Plane, dispatch, each, wide};
use crate::math::{DualQuat, Mat3x4};

/// Room for each of the attributes: whole blocks.
pub(crate) struct Streams<'a> {
    pub positions: &'a mut [[f32; 3]],
    pub normals: &'a mut [[f32; 3]],
    pub tangents: &'a mut [[f32; 4]],
}

/// Skins by `matrices` linearly, and then by `rigid` as dual quaternions. Either may be absent.
pub(crate) fn skin(
    matrices: Option<&[Mat3x4]>,
    rigid: Option<&[DualQuat]>,
    (weights, from): (&Weights, &Attributes),
    out: Streams<'_>,
) {
    if !weights.bones.iter().all(|&bone| is_finite(matrices, rigid, bone.into())) {
        // Zero times NaN is NaN. In a register of one vertex, no bone has a weight of zero.
        return out_of_line(|| run(Scalar, matrices, rigid, weights, from, out));
    }
    // Each arm is compiled for its own steps.
    match (matrices, rigid) {
        (Some(own), None) => dispatch!(lanes => run(lanes, Some(own), None, weights, from, out)),
        (None, Some(own)) => dispatch!(lanes => run(lanes, None, Some(own), weights, from, out)),
        _ => dispatch!(lanes => run(lanes, matrices, rigid, weights, from, out)),
    }
}

fn is_finite(matrices: Option<&[Mat3x4]>, rigid: Option<&[DualQuat]>, bone: usize) -> bool {
    // With no early exit, this is a few vector instructions.
    let all_finite = |floats: &[f32]| floats.iter().fold(true, |all, x| all & x.is_finite());
    matrices.is_none_or(|matrices| all_finite(matrices[bone].rows.as_flattened()))
        && rigid.is_none_or(|rigid| all_finite(&rigid[bone].real) && all_finite(&rigid[bone].dual))
}

#[inline(always)]
fn run<L: Lanes>(
    lanes: L,
    matrices: Option<&[Mat3x4]>,
    rigid: Option<&[DualQuat]>,
    weights: &Weights,
    from: &Attributes,
    out: Streams<'_>,
) {
    let mut start = 0;
    for (block, (&end, positions)) in weights.ends.iter().zip(&from.positions).enumerate() {
        let range = std::mem::replace(&mut start, end as usize)..end as usize;
        let shares = &weights.shares[range.clone()];
        let planes = &weights.planes[range];
        let first = block * BLOCK;
        let out_positions = &mut out.positions[first..][..BLOCK];
        let normals = from.normals.get(block);
        // A root and a division take long, so normals are brought to length in a short loop of their own.
        let mut rough = [Plane::default(); 4];
        for at in lanes.steps() {
            let bones = Bones { lanes, shares, planes, at };
            let mut motion = Motion { lanes, linear: None, rigid: None };
            if let Some(matrices) = matrices {
                motion.linear = Some(bones.blend_matrices(matrices));
            }
            if let Some(rigid) = rigid {
                motion.rigid = Some(bones.blend_dual_quats(rigid));
            }
            lanes.write_items(
                motion.position(lanes.load_all(positions, at)),
                &mut out_positions[at..],
            );
            match (normals, motion.linear) {
                (Some(normals), Some(matrix)) if rigid.is_none() => {
                    lanes.store_all(
                        rough_normal(matrix, lanes.load_all(normals, at)),
                        &mut rough,
                        at,
                    );
                }
                (Some(normals), _) => {
                    lanes.write_items(
                        motion.normal(lanes.load_all(normals, at)),
                        &mut out.normals[first + at..],
                    );
                }
                (None, _) => {}
            }
            if let Some(tangents) = from.tangents.get(block) {
                lanes.write_items(
                    motion.tangent(lanes.load_all(tangents, at)),
                    &mut out.tangents[first + at..],
                );
            }
        }
        if let Some(normals) = normals.filter(|_| rigid.is_none()) {
            let out = &mut out.normals[first..][..BLOCK];
            for at in lanes.steps() {
                let normal =
                    finish_normal(lanes, lanes.load_all(&rough, at), lanes.load_all(normals, at));
                lanes.write_items(normal, &mut out[at..]);
            }
        }
    }
}

/// Normals go by the inverse transpose, so that they stay upright on a squashed surface. This gives one at
/// any length, and then the determinant, by whose sign it is still to be multiplied.
#[inline(always)]
fn rough_normal<F: Float>(matrix: wide::Mat3x4<F>, normal: wide::Vec3<F>) -> [F; 4] {
    let [a, b, c] = wide::transpose(wide::linear(matrix));
    let across = wide::cross(b, c);
    let others = wide::cross(a, each!(i in 3 => b[i] * normal[2] - c[i] * normal[1]));
    let [x, y, z] = each!(i in 3 => across[i] * normal[0] + others[i]);
    [x, y, z, wide::dot(a, across)]
}

#[inline(always)]
fn finish_normal<L: Lanes>(lanes: L, rough: [L::F; 4], old: wide::Vec3<L::F>) -> wide::Vec3<L::F> {
    unit(lanes, wide::xyz(rough), wide::sign(lanes, rough[3]), old)
}

/// `v` at a `length` of 1 or -1, or `fallback` where a scale of zero has left no direction.
#[inline(always)]
fn unit<L: Lanes>(
    lanes: L,
    v: wide::Vec3<L::F>,
    length: L::F,
    fallback: wide::Vec3<L::F>,
) -> wide::Vec3<L::F> {
    let squared = wide::dot(v, v);
    let unit = wide::times(v, length / lanes.sqrt(squared));
    let least = lanes.splat(1e-36);
    if lanes.all_less(least, squared) {
        unit
    } else {
        wide::if_less(lanes, (least, squared), unit, fallback)
    }
}

/// A rotation, and then a translation.
type Rigid<F> = (wide::Quat<F>, wide::Vec3<F>);

/// The bones of one register of vertices.
#[derive(Clone, Copy)]
struct Bones<'a, L> {
    lanes: L,
    shares: &'a [Share],
    planes: &'a [Plane],
    at: usize,
}

impl<L: Lanes> Bones<'_, L> {
    #[inline(always)]
    fn blend_matrices(self, palette: &[Mat3x4]) -> wide::Mat3x4<L::F> {
        let lanes = self.lanes;
        let mut sum = [[lanes.splat(0.0); 4]; 3];
        for (share, plane) in self.shares.iter().zip(self.planes) {
            if L::COUNT == BLOCK || lanes.holds(share.moves, self.at) {
                let (weight, bone) =
                    (lanes.abs(lanes.load(plane, self.at)), &palette[usize::from(share.bone)]);
                sum = each!(i in 3 => each!(j in 4 => sum[i][j] + lanes.splat(bone.rows[i][j]) * weight));
            }
        }
        sum
    }

    /// Each bone is taken on the side nearer to the vertex's first.
    #[inline(always)]
    fn blend_dual_quats(self, palette: &[DualQuat]) -> Rigid<L::F> {
        let (lanes, zero) = (self.lanes, self.lanes.splat(0.0));
        let (mut first, mut real, mut dual) = ([zero; 4], [zero; 4], [zero; 4]);
        for (share, plane) in self.shares.iter().zip(self.planes) {
            if lanes.holds(share.leads, self.at) {
                let own = wide::splat(lanes, palette[usize::from(share.bone)].real);
                first = wide::if_less(lanes, (lanes.load(plane, self.at), zero), own, first);
            }
        }
        for (share, plane) in self.shares.iter().zip(self.planes) {
            if L::COUNT == BLOCK || lanes.holds(share.moves, self.at) {
                let (weight, bone) =
                    (lanes.abs(lanes.load(plane, self.at)), &palette[usize::from(share.bone)]);
                let own = wide::splat(lanes, bone.real);
                let weight = lanes.if_less(wide::quat_dot(first, own), zero, -weight, weight);
                real = each!(i in 4 => real[i] + own[i] * weight);
                dual = each!(i in 4 => dual[i] + lanes.splat(bone.dual[i]) * weight);
            }
        }
        let scale = lanes.splat(1.0) / lanes.sqrt(wide::quat_dot(real, real));
        let (real, dual) = (wide::times(real, scale), wide::times(dual, scale + scale));
        (real, wide::xyz(wide::quat_mul(dual, wide::conjugate(real))))
    }
}

/// What moves one register of vertices: a matrix, and then a rotation and a translation.
struct Motion<L: Lanes> {
    lanes: L,
    linear: Option<wide::Mat3x4<L::F>>,
    rigid: Option<Rigid<L::F>>,
}

impl<L: Lanes> Motion<L> {
    #[inline(always)]
    fn position(&self, mut position: wide::Vec3<L::F>) -> wide::Vec3<L::F> {
        if let Some(matrix) = self.linear {
            position = wide::transform_point(matrix, position);
        }
        let Some((rotation, translation)) = self.rigid else { return position };
        let turned = wide::rotate(rotation, position);
        each!(i in 3 => turned[i] + translation[i])
    }

    #[inline(always)]
    fn normal(&self, old: wide::Vec3<L::F>) -> wide::Vec3<L::F> {
        let Some(matrix) = self.linear else { return self.turn(old) };
        self.turn(finish_normal(self.lanes, rough_normal(matrix, old), old))
    }

    #[inline(always)]
    fn tangent(&self, old: [L::F; 4]) -> [L::F; 4] {
        let (mut direction, mut side) = (wide::xyz(old), old[3]);
        if let Some(matrix) = self.linear {
            let linear = wide::linear(matrix);
            direction = unit(
                self.lanes,
                wide::transform_vector(linear, direction),
                self.lanes.splat(1.0),
                direction,
            );
            side = side * wide::sign(self.lanes, wide::cofactors(linear).1);
        }
        let [x, y, z] = self.turn(direction);
        [x, y, z, side]
    }

    #[inline(always)]
    fn turn(&self, direction: wide::Vec3<L::F>) -> wide::Vec3<L::F> {
        match self.rigid {
            Some((rotation, _)) => wide::rotate(rotation, direction),
            None => direction,
        }
    }
}
