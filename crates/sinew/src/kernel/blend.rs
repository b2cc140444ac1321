//! Mixing poses in parent space. `mask`, where given, scales the weight for each joint.

use super::{BLOCK, Lanes, Plane, Planes, dispatch, each, wide};

/// Moves `pose` towards `other`.
pub(crate) fn blend(pose: &mut Planes, other: &Planes, weight: f32, mask: Option<&[Plane]>) {
    pose.moved = pose.moved.max(other.moved);
    pose.scaled = pose.scaled.max(other.scaled);
    dispatch!(lanes => {
        for (block, (own, other)) in pose.rotation.iter_mut().zip(&other.rotation).enumerate() {
            for at in lanes.steps() {
                let t = weights(lanes, weight, mask, block, at);
                let mixed = wide::chord(lanes, lanes.load_all(own, at), lanes.load_all(other, at), t);
                lanes.store_all(normalize_now(lanes, mixed), own, at);
            }
        }
        lerp(lanes, &mut pose.translation[..pose.moved], &other.translation, weight, mask);
        lerp(lanes, &mut pose.scale[..pose.scaled], &other.scale, weight, mask);
        for block in &mut pose.rotation {
            normalize_later(lanes, block);
        }
    });
}

/// A root and a division take long. With several registers a block, it pays to do them in a short loop of
/// their own, where they overlap. So rotations go through both this and [`normalize_later`], and one acts.
#[inline(always)]
pub(super) fn normalize_now<L: Lanes>(lanes: L, rotation: wide::Quat<L::F>) -> wide::Quat<L::F> {
    if L::COUNT == BLOCK { wide::normalize(lanes, rotation) } else { rotation }
}

#[inline(always)]
pub(super) fn normalize_later<L: Lanes>(lanes: L, block: &mut [Plane; 4]) {
    if L::COUNT == BLOCK {
        return;
    }
    for at in lanes.steps() {
        lanes.store_all(wide::normalize(lanes, lanes.load_all(block, at)), block, at);
    }
}

#[inline(always)]
fn lerp<L: Lanes>(
    lanes: L,
    own: &mut [[Plane; 3]],
    other: &[[Plane; 3]],
    weight: f32,
    mask: Option<&[Plane]>,
) {
    for (block, (own, other)) in own.iter_mut().zip(other).enumerate() {
        for at in lanes.steps() {
            let t = weights(lanes, weight, mask, block, at);
            lanes.store_all(
                wide::lerp(lanes.load_all(own, at), lanes.load_all(other, at), t),
                own,
                at,
            );
        }
    }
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
    let (moved, scaled) = (other.moved.max(reference.moved), other.scaled.max(reference.scaled));
    pose.moved = pose.moved.max(moved);
    pose.scaled = pose.scaled.max(scaled);
    dispatch!(lanes => {
        let (zero, one) = (lanes.splat(0.0), lanes.splat(1.0));
        for block in 0..pose.rotation.len() {
            for at in lanes.steps() {
                let t = weights(lanes, weight, mask, block, at);
                let from = lanes.load_all(&reference.rotation[block], at);
                let to = lanes.load_all(&other.rotation[block], at);
                let turn = wide::quat_mul(wide::conjugate(from), to);
                let turn = wide::nlerp(lanes, [zero, zero, zero, one], turn, t);
                let own = &mut pose.rotation[block];
                lanes.store_all(wide::quat_mul(lanes.load_all(own, at), turn), own, at);
                for i in 0..if block < moved { 3 } else { 0 } {
                    let from = lanes.load(&reference.translation[block][i], at);
                    let step = lanes.load(&other.translation[block][i], at) - from;
                    let own = &mut pose.translation[block][i];
                    lanes.store(lanes.load(own, at) + step * t, own, at);
                }
                if block < scaled {
                    let from = lanes.load_all(&reference.scale[block], at);
                    let to = lanes.load_all(&other.scale[block], at);
                    let ratio = each!(i in 3 => lanes.if_less(lanes.splat(1e-12), lanes.abs(from[i]), to[i] / from[i], one));
                    let factor = wide::lerp([one; 3], ratio, t);
                    let own = lanes.load_all(&pose.scale[block], at);
                    lanes.store_all(each!(i in 3 => own[i] * factor[i]), &mut pose.scale[block], at);
                }
            }
        }
    });
}
