//! Between parent space and model space.
//!
//! Model space is a list of slots. Slot 0 holds the identity and stands as the parent of the roots;
//! lane `i` is in slot `i + 1`. `parents` has each lane's parent slot. Lanes are in breadth-first
//! order, so neighbours seldom wait for each other.

use super::lanes::{Rows, unrolled};
use super::{BLOCK, Lanes, Padded, Planes, dispatch, each, wide};

/// Multiplies each joint by its parent.
pub(crate) fn to_model(pose: &Planes, parents: &[u16], model: &mut [Padded]) {
    dispatch!(lanes => {
        let mut rows = [Rows::default(); 3];
        for (block, parents) in parents.chunks(BLOCK).enumerate() {
            matrices(lanes, pose, block, parents.len(), &mut rows);
            unrolled!(lane below parents.len() => {
                let parent = lanes.load_padded(&model[usize::from(parents[lane])]);
                let joint = lanes.multiply(parent, each!(i in 3 => rows[i].lane(lane)));
                lanes.store_padded(joint, &mut model[1 + block * BLOCK + lane]);
            });
        }
    });
}

/// Turns transforms that are in model space already into matrices.
pub(crate) fn to_matrices(pose: &Planes, model: &mut [Padded]) {
    dispatch!(lanes => {
        for (block, model) in model[1..].chunks_mut(BLOCK).enumerate() {
            for (step, model) in model.chunks_mut(lanes.count()).enumerate() {
                store_matrices(lanes, matrix(lanes, pose, block, step * lanes.count()), model);
            }
        }
    });
}

#[inline(always)]
fn store_matrices<L: Lanes>(lanes: L, matrix: wide::Mat3x4<L::F>, out: &mut [Padded]) {
    for first in (0..12).step_by(L::COUNT) {
        lanes.transpose(
            #[inline(always)]
            |i| matrix.as_flattened()[(first + i) % 12],
            #[inline(always)]
            |lane, floats| {
                if let Some(slot) = out.get_mut(lane) {
                    lanes.write(floats, &mut slot.0.as_flattened_mut()[first..]);
                }
            },
        );
    }
}

/// The matrices of the first `count` lanes of a block.
#[inline(always)]
fn matrices<L: Lanes>(lanes: L, pose: &Planes, block: usize, count: usize, rows: &mut [Rows; 3]) {
    for at in lanes.steps() {
        if at >= count {
            break;
        }
        let matrix = matrix(lanes, pose, block, at);
        each!(i in 3 => lanes.store_rows(matrix[i], &mut rows[i], at));
    }
}

#[inline(always)]
fn matrix<L: Lanes>(lanes: L, pose: &Planes, block: usize, at: usize) -> wide::Mat3x4<L::F> {
    let m = wide::rotation_matrix(lanes, lanes.load_all(&pose.rotation[block], at));
    let (t, s) =
        (lanes.load_all(&pose.translation[block], at), lanes.load_all(&pose.scale[block], at));
    each!(i in 3 => [m[i][0] * s[0], m[i][1] * s[1], m[i][2] * s[2], t[i]])
}

/// Divides each joint by its parent. Where a scale of zero has erased the answer, it is the rest pose's.
pub(crate) fn to_parent(model: &[Padded], parents: &[u16], rest: &Planes, pose: &mut Planes) {
    (pose.moved, pose.scaled) = (pose.translation.len(), pose.scale.len());
    dispatch!(lanes => {
        for (block, parents) in parents.chunks(BLOCK).enumerate() {
            // The lanes left over stay zero, and so come out at rest.
            let (mut own, mut above) = ([Rows::default(); 3], [Rows::default(); 3]);
            for (lane, &parent) in parents.iter().enumerate() {
                for i in 0..3 {
                    *own[i].lane_mut(lane) = model[1 + block * BLOCK + lane].0[i];
                    *above[i].lane_mut(lane) = model[usize::from(parent)].0[i];
                }
            }
            for at in lanes.steps() {
                let own = each!(i in 3 => lanes.load_rows(&own[i], at));
                let above = each!(i in 3 => lanes.load_rows(&above[i], at));
                let at_rest = Parts {
                    translation: lanes.load_all(&rest.translation[block], at),
                    rotation: lanes.load_all(&rest.rotation[block], at),
                    scale: lanes.load_all(&rest.scale[block], at),
                };
                let local = divide(lanes, own, above, &at_rest);
                lanes.store_all(local.translation, &mut pose.translation[block], at);
                lanes.store_all(local.rotation, &mut pose.rotation[block], at);
                lanes.store_all(local.scale, &mut pose.scale[block], at);
            }
        }
    });
}

struct Parts<F> {
    translation: wide::Vec3<F>,
    rotation: wide::Quat<F>,
    scale: wide::Vec3<F>,
}

#[inline(always)]
fn divide<L: Lanes>(
    lanes: L,
    own: wide::Mat3x4<L::F>,
    above: wide::Mat3x4<L::F>,
    rest: &Parts<L::F>,
) -> Parts<L::F> {
    let (one, tiny) = (lanes.splat(1.0), lanes.splat(1e-30));
    let (cofactors, determinant) = wide::cofactors(wide::linear(above));
    let (adjugate, reciprocal) = (wide::transpose(cofactors), one / determinant);
    let inverse = each!(i in 3 => wide::times(adjugate[i], reciprocal));
    let translation = wide::transform_vector(inverse, each!(i in 3 => own[i][3] - above[i][3]));
    let columns = wide::transpose(wide::linear(own));
    let axes = each!(i in 3 => wide::transform_vector(inverse, columns[i]));

    // Mirror the axes that the rest pose mirrors, so that blends with other poses do not flatten.
    let volume = wide::dot(axes[0], wide::cross(axes[1], axes[2]));
    let (y, z) = (wide::sign(lanes, rest.scale[1]), wide::sign(lanes, rest.scale[2]));
    let signs = [wide::sign(lanes, volume) * y * z, y, z];
    let scale = each!(i in 3 => lanes.sqrt(wide::dot(axes[i], axes[i])) * signs[i]);
    let unit_axes = each!(i in 3 => wide::times(axes[i], one / scale[i]));
    let rotation = wide::matrix_rotation(lanes, wide::transpose(unit_axes));

    let rotation = wide::if_less(lanes, (tiny, lanes.abs(volume)), rotation, rest.rotation);
    let solid = (tiny, lanes.abs(determinant));
    Parts {
        translation: wide::if_less(lanes, solid, translation, rest.translation),
        rotation: wide::if_less(lanes, solid, rotation, rest.rotation),
        scale: wide::if_less(lanes, solid, scale, rest.scale),
    }
}
