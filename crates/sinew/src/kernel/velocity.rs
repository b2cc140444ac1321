//! Poses that move. A velocity is laid out as a pose, with the same marks: each component holds how
//! much the pose's changes in a second.

use super::blend::{normalize_later, normalize_now};
use super::{Lanes, Plane, Planes, dispatch, each, wide};

/// Fills `out` with the pose after so many `seconds` at its velocity.
pub(crate) fn extrapolate(
    [pose, velocity]: [&Planes; 2],
    seconds: f32,
    rest: &Planes,
    out: &mut Planes,
) {
    out.mark(pose.moved, pose.scaled, rest);
    dispatch!(lanes => {
        let seconds = lanes.splat(seconds);
        let moved = &mut out.translation[..pose.moved];
        let scaled = &mut out.scale[..pose.scaled];
        advance(lanes, [&pose.rotation, &velocity.rotation], seconds, &mut out.rotation, Turn);
        advance(lanes, [&pose.translation, &velocity.translation], seconds, moved, Move);
        advance(lanes, [&pose.scale, &velocity.scale], seconds, scaled, Grow);
    });
}

/// Moves `out` towards the pose after so many `seconds` at its velocity, in one pass.
pub(crate) fn blend_in(
    [pose, velocity]: [&Planes; 2],
    seconds: f32,
    weight: f32,
    out: &mut Planes,
) {
    out.moved = out.moved.max(pose.moved);
    out.scaled = out.scaled.max(pose.scaled);
    dispatch!(lanes => {
        let seconds = lanes.splat(seconds);
        let weight = lanes.splat(weight);
        let rest = lanes.splat(1.0) - weight;
        for ((out, pose), velocity) in out.rotation.iter_mut().zip(&pose.rotation).zip(&velocity.rotation) {
            for at in lanes.steps() {
                let ahead = each!(i in 4 => lanes.load(&pose[i], at) + lanes.load(&velocity[i], at) * seconds);
                let below = lanes.load_all(out, at);
                // Lengthening the one does what normalising the other would, with no division.
                let share = rest * lanes.sqrt(wide::quat_dot(ahead, ahead));
                let weight = lanes.if_less(wide::quat_dot(ahead, below), lanes.splat(0.0), -weight, weight);
                lanes.store_all(normalize_now(lanes, each!(i in 4 => below[i] * share + ahead[i] * weight)), out, at);
            }
        }
        let motion = [&pose.translation[..], &velocity.translation[..pose.moved]];
        approach(lanes, motion, [seconds, weight], &mut out.translation[..out.moved], Move);
        let motion = [&pose.scale[..], &velocity.scale[..pose.scaled]];
        approach(lanes, motion, [seconds, weight], &mut out.scale[..out.scaled], Grow);
        for block in &mut out.rotation {
            normalize_later(lanes, block);
        }
    });
}

/// Turns a pose and its velocity into the poses after each of two times.
pub(crate) fn spread([pose, velocity]: [&mut Planes; 2], seconds: [f32; 2]) {
    dispatch!(lanes => {
        let seconds = wide::splat(lanes, seconds);
        let moved = &mut pose.translation[..pose.moved];
        let scaled = &mut pose.scale[..pose.scaled];
        split(lanes, [&mut pose.rotation, &mut velocity.rotation], seconds, Turn);
        split(lanes, [moved, &mut velocity.translation], seconds, Move);
        split(lanes, [scaled, &mut velocity.scale], seconds, Grow);
    });
}

/// Turns `later`, which is `seconds` after `pose`, into the velocity between them.
pub(crate) fn differentiate([pose, later]: [&mut Planes; 2], seconds: f32) {
    pose.moved = pose.moved.max(later.moved);
    pose.scaled = pose.scaled.max(later.scaled);
    later.moved = pose.moved;
    later.scaled = pose.scaled;
    dispatch!(lanes => {
        let rate = lanes.splat(1.0 / seconds);
        subtract(lanes, &pose.rotation, &mut later.rotation, rate, Turn);
        subtract(lanes, &pose.translation[..pose.moved], &mut later.translation, rate, Move);
        subtract(lanes, &pose.scale[..pose.scaled], &mut later.scale, rate, Grow);
    });
}

/// What sets rotations, translations and scales apart.
trait Kind<const N: usize>: Copy {
    /// Makes sound a `value` that has moved on from `start`.
    #[inline(always)]
    fn settle<L: Lanes>(self, _lanes: L, value: [L::F; N], _start: [L::F; N]) -> [L::F; N] {
        value
    }

    /// The spelling of `value` that is nearest to `start`.
    #[inline(always)]
    fn near<L: Lanes>(self, _lanes: L, value: [L::F; N], _start: [L::F; N]) -> [L::F; N] {
        value
    }
}

#[derive(Clone, Copy)]
struct Turn;
#[derive(Clone, Copy)]
struct Move;
#[derive(Clone, Copy)]
struct Grow;

impl Kind<4> for Turn {
    #[inline(always)]
    fn settle<L: Lanes>(self, lanes: L, value: [L::F; 4], _: [L::F; 4]) -> [L::F; 4] {
        wide::normalize(lanes, value)
    }

    #[inline(always)]
    fn near<L: Lanes>(self, lanes: L, value: [L::F; 4], start: [L::F; 4]) -> [L::F; 4] {
        wide::times(value, wide::sign(lanes, wide::quat_dot(start, value)))
    }
}

impl Kind<3> for Move {}

impl Kind<3> for Grow {
    /// What shrinks stops at nothing, and does not turn inside out.
    #[inline(always)]
    fn settle<L: Lanes>(self, lanes: L, value: [L::F; 3], start: [L::F; 3]) -> [L::F; 3] {
        let zero = lanes.splat(0.0);
        each!(i in 3 => lanes.if_less(value[i] * start[i], zero, zero, value[i]))
    }
}

#[inline(always)]
fn after<L: Lanes, const N: usize>(
    lanes: L,
    [start, velocity]: [[L::F; N]; 2],
    seconds: L::F,
    kind: impl Kind<N>,
) -> [L::F; N] {
    kind.settle(lanes, each!(i in N, seconds => start[i] + velocity[i] * seconds), start)
}

#[inline(always)]
fn advance<L: Lanes, const N: usize>(
    lanes: L,
    [pose, velocity]: [&[[Plane; N]]; 2],
    seconds: L::F,
    out: &mut [[Plane; N]],
    kind: impl Kind<N>,
) {
    for ((out, pose), velocity) in out.iter_mut().zip(pose).zip(velocity) {
        for at in lanes.steps() {
            let motion = [lanes.load_all(pose, at), lanes.load_all(velocity, at)];
            lanes.store_all(after(lanes, motion, seconds, kind), out, at);
        }
    }
}

/// Blocks beyond those of the velocity stand still.
#[inline(always)]
fn approach<L: Lanes>(
    lanes: L,
    [pose, velocity]: [&[[Plane; 3]]; 2],
    [seconds, weight]: [L::F; 2],
    out: &mut [[Plane; 3]],
    kind: impl Kind<3>,
) {
    for (block, (out, pose)) in out.iter_mut().zip(pose).enumerate() {
        for at in lanes.steps() {
            let mut ahead = lanes.load_all(pose, at);
            if let Some(velocity) = velocity.get(block) {
                ahead = after(lanes, [ahead, lanes.load_all(velocity, at)], seconds, kind);
            }
            lanes.store_all(wide::lerp(lanes.load_all(out, at), ahead, weight), out, at);
        }
    }
}

#[inline(always)]
fn split<L: Lanes, const N: usize>(
    lanes: L,
    [pose, velocity]: [&mut [[Plane; N]]; 2],
    seconds: [L::F; 2],
    kind: impl Kind<N>,
) {
    for (pose, velocity) in pose.iter_mut().zip(velocity) {
        for at in lanes.steps() {
            let motion = [lanes.load_all(pose, at), lanes.load_all(velocity, at)];
            lanes.store_all(after(lanes, motion, seconds[0], kind), pose, at);
            lanes.store_all(after(lanes, motion, seconds[1], kind), velocity, at);
        }
    }
}

#[inline(always)]
fn subtract<L: Lanes, const N: usize>(
    lanes: L,
    pose: &[[Plane; N]],
    later: &mut [[Plane; N]],
    rate: L::F,
    kind: impl Kind<N>,
) {
    for (pose, later) in pose.iter().zip(later) {
        for at in lanes.steps() {
            let start = lanes.load_all(pose, at);
            let end = kind.near(lanes, lanes.load_all(later, at), start);
            lanes.store_all(each!(i in N, rate => (end[i] - start[i]) * rate), later, at);
        }
    }
}
