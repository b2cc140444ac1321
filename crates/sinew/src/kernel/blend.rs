//! Mixing poses in parent space. `mask`, where given, scales the weight for each joint.

use super::{BLOCK, Block, Lanes, Plane, Planes, dispatch, each, wide};

/// Moves `pose` towards `other`.
pub(crate) fn blend(pose: &mut Planes, other: &Planes, weight: f32, mask: Option<&[Plane]>) {
    let marks = pose.marks.max(other.marks);
    pose.marks = marks;
    // Each arm is compiled for its own weights.
    dispatch!(lanes => match mask {
        Some(mask) => blend_blocks(lanes, pose, other, weight, Some(mask)),
        None => blend_blocks(lanes, pose, other, weight, None),
    });
}

#[inline(always)]
fn blend_blocks<L: Lanes>(
    lanes: L,
    pose: &mut Planes,
    other: &Planes,
    weight: f32,
    mask: Option<&[Plane]>,
) {
    let Planes { blocks, marks } = pose;
    for (index, (block, other)) in blocks[..marks.turned].iter_mut().zip(&other.blocks).enumerate()
    {
        for at in lanes.steps() {
            let t = weights(lanes, weight, mask, index, at);
            let from = lanes.load_all(&block.rotation, at);
            let mixed = wide::chord(lanes, from, lanes.load_all(&other.rotation, at), t);
            lanes.store_all(normalize_now(lanes, mixed), &mut block.rotation, at);
        }
    }
    normalize_later(lanes, &mut blocks[..marks.turned]);
    for (index, (block, other)) in blocks[..marks.moved].iter_mut().zip(&other.blocks).enumerate() {
        for at in lanes.steps() {
            let t = weights(lanes, weight, mask, index, at);
            lerp(lanes, &mut block.translation, &other.translation, t, at);
        }
    }
    for (index, (block, other)) in blocks[..marks.scaled].iter_mut().zip(&other.blocks).enumerate()
    {
        for at in lanes.steps() {
            lerp(
                lanes,
                &mut block.scale,
                &other.scale,
                weights(lanes, weight, mask, index, at),
                at,
            );
        }
    }
}

/// A root and a division take long. With several registers a block, it pays to do them in a short loop of
/// their own, where they overlap. So rotations go through both this and [`normalize_later`], and one acts.
#[inline(always)]
pub(super) fn normalize_now<L: Lanes>(lanes: L, rotation: wide::Quat<L::F>) -> wide::Quat<L::F> {
    if L::COUNT == BLOCK { wide::normalize(lanes, rotation) } else { rotation }
}

#[inline(always)]
pub(super) fn normalize_later<L: Lanes>(lanes: L, blocks: &mut [Block]) {
    if L::COUNT == BLOCK {
        return;
    }
    for Block { rotation, .. } in blocks {
        for at in lanes.steps() {
            lanes.store_all(wide::normalize(lanes, lanes.load_all(rotation, at)), rotation, at);
        }
    }
}

#[inline(always)]
fn lerp<L: Lanes>(lanes: L, from: &mut [Plane; 3], to: &[Plane; 3], t: L::F, at: usize) {
    lanes.store_all(wide::lerp(lanes.load_all(from, at), lanes.load_all(to, at), t), from, at);
}

#[inline(always)]
fn weights<L: Lanes>(
    lanes: L,
    weight: f32,
    mask: Option<&[Plane]>,
    block: usize,
    at: usize,
) -> L::F {
    match mask {
        Some(mask) => lanes.splat(weight) * lanes.load(&mask[block], at),
        None => lanes.splat(weight),
    }
}

/// Adds to `pose` what takes `reference` to `other`: a turn about the joint's own axes, a step and a
/// factor of scale.
pub(crate) fn add(
    pose: &mut Planes,
    [other, reference]: [&Planes; 2],
    weight: f32,
    mask: Option<&[Plane]>,
) {
    let marks = other.marks.max(reference.marks);
    pose.marks = pose.marks.max(marks);
    dispatch!(lanes => {
        let zero = lanes.splat(0.0);
        let one = lanes.splat(1.0);
        let blocks = pose.blocks[..marks.end()].iter_mut().zip(&reference.blocks).zip(&other.blocks);
        for (index, ((block, from), to)) in blocks.enumerate() {
            for at in lanes.steps() {
                let t = weights(lanes, weight, mask, index, at);
                if index < marks.turned {
                    let undo = wide::conjugate(lanes.load_all(&from.rotation, at));
                    let turn = wide::quat_mul(undo, lanes.load_all(&to.rotation, at));
                    let turn = wide::nlerp(lanes, [zero, zero, zero, one], turn, t);
                    let turned = wide::quat_mul(lanes.load_all(&block.rotation, at), turn);
                    lanes.store_all(turned, &mut block.rotation, at);
                }
                for i in 0..if index < marks.moved { 3 } else { 0 } {
                    let step = lanes.load(&to.translation[i], at) - lanes.load(&from.translation[i], at);
                    let plane = &mut block.translation[i];
                    lanes.store(lanes.load(plane, at) + step * t, plane, at);
                }
                if index < marks.scaled {
                    let from = lanes.load_all(&from.scale, at);
                    let to = lanes.load_all(&to.scale, at);
                    let ratio = each!(i in 3 => lanes.if_less(lanes.splat(1e-12), lanes.abs(from[i]), to[i] / from[i], one));
                    let factor = wide::lerp([one; 3], ratio, t);
                    let scale = lanes.load_all(&block.scale, at);
                    lanes.store_all(each!(i in 3 => scale[i] * factor[i]), &mut block.scale, at);
                }
            }
        }
    });
}
