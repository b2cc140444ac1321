//! Between parent space and model space.
//!
//! Model space is a list of slots. Slot 0 holds the identity and stands as the parent of the roots;
//! lane `i` is in slot `i + 1`. `parents` has each lane's parent slot. Lanes are in breadth-first
//! order, so neighbours seldom wait for each other.

use super::lanes::{Rows, unrolled};
use super::{BLOCK, Lanes, Marks, Padded, Planes, dispatch, each, wide};

/// Multiplies each joint by its parent.
pub(crate) fn to_model(pose: &Planes, parents: &[u16], model: &mut [Padded]) {
    let all = parents.chunks(BLOCK).map(|block| u16::MAX >> (BLOCK - block.len()));
    dispatch!(lanes => multiply(lanes, pose, parents, all, model));
}

/// The same for only the lanes whose bits are set, block by block. Their parents are among them.
pub(crate) fn some_to_model(pose: &Planes, parents: &[u16], chosen: &[u16], model: &mut [Padded]) {
    dispatch!(lanes => multiply(lanes, pose, parents, chosen.iter().copied(), model));
}

#[inline(always)]
fn multiply<L: Lanes>(
    lanes: L,
    pose: &Planes,
    parents: &[u16],
    chosen: impl Iterator<Item = u16>,
    model: &mut [Padded],
) {
    let mut rows = [Rows::default(); 3];
    let model = &mut model[..=parents.len()];
    for (block, chosen) in chosen.enumerate().filter(|&(_, chosen)| chosen != 0) {
        for at in lanes.steps().filter(|&at| lanes.holds(chosen, at)) {
            let matrix = matrix(lanes, pose, block, at);
            each!(i in 3 => lanes.store_rows(matrix[i], &mut rows[i], at));
        }
        unrolled!(lane below BLOCK => {
            if chosen >> lane & 1 == 1 {
                let parent = lanes.load_padded(&model[usize::from(parents[block * BLOCK + lane])]);
                let joint = lanes.multiply(parent, each!(i in 3 => rows[i].lane(lane)));
                lanes.store_padded(joint, &mut model[1 + block * BLOCK + lane]);
            }
        });
    }
}

/// Turns each transform into a matrix, up to so many lanes.
pub(crate) fn to_matrices(pose: &Planes, count: usize, model: &mut [Padded]) {
    dispatch!(lanes => {
        for (block, model) in model[1..][..count].chunks_mut(BLOCK).enumerate() {
            for (step, model) in model.chunks_mut(lanes.count()).enumerate() {
                store_matrices(lanes, matrix(lanes, pose, block, step * lanes.count()), model);
            }
        }
    });
}

/// The number of lanes up to the last whose bit is set, block by block.
#[inline]
pub(crate) fn lanes_up_to_last(chosen: &[u16]) -> usize {
    let last = chosen.iter().rposition(|&bits| bits != 0);
    last.map_or(0, |block| (block + 1) * BLOCK - chosen[block].leading_zeros() as usize)
}

/// Multiplies the matrices of these lanes, which are in rising order, by their parents.
pub(crate) fn carry(carried: &[u16], parents: &[u16], model: &mut [Padded]) {
    dispatch!(lanes => {
        for lane in carried.iter().map(|&lane| usize::from(lane)) {
            let parent = lanes.load_padded(&model[usize::from(parents[lane])]);
            let [x, y, z, _] = &model[lane + 1].0;
            let joint = lanes.multiply(parent, [x, y, z]);
            lanes.store_padded(joint, &mut model[lane + 1]);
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

#[inline(always)]
fn matrix<L: Lanes>(lanes: L, pose: &Planes, block: usize, at: usize) -> wide::Mat3x4<L::F> {
    let block = &pose.blocks[block];
    let m = wide::rotation_matrix(lanes, lanes.load_all(&block.rotation, at));
    let t = lanes.load_all(&block.translation, at);
    let s = lanes.load_all(&block.scale, at);
    each!(i in 3 => [m[i][0] * s[0], m[i][1] * s[1], m[i][2] * s[2], t[i]])
}

/// Divides each joint by its parent. Where a scale of zero has erased the answer, it is the rest pose's.
pub(crate) fn to_parent(model: &[Padded], parents: &[u16], rest: &Planes, pose: &mut Planes) {
    pose.marks = Marks::all(pose.blocks.len());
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
                    translation: lanes.load_all(&rest.blocks[block].translation, at),
                    rotation: lanes.load_all(&rest.blocks[block].rotation, at),
                    scale: lanes.load_all(&rest.blocks[block].scale, at),
                };
                let local = divide(lanes, own, above, &at_rest);
                lanes.store_all(local.translation, &mut pose.blocks[block].translation, at);
                lanes.store_all(local.rotation, &mut pose.blocks[block].rotation, at);
                lanes.store_all(local.scale, &mut pose.blocks[block].scale, at);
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
