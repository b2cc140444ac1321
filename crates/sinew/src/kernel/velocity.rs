//! Poses that move. A velocity is laid out as a pose, with the same marks: each component holds how
//! much the pose's changes in a second.

use super::blend::{normalize_later, normalize_now};
use super::{Block, Lanes, Marks, Plane, Planes, dispatch, each, wide};

/// Fills `out` with the pose after so many `seconds` at its velocity.
pub(crate) fn extrapolate(motion: [&Planes; 2], seconds: f32, rest: &Planes, out: &mut Planes) {
    out.mark(motion[0].marks, rest);
    dispatch!(lanes => {
        let seconds = lanes.splat(seconds);
        advance(lanes, motion, seconds, out, Turn);
        advance(lanes, motion, seconds, out, Move);
        advance(lanes, motion, seconds, out, Grow);
    });
}

/// Moves `out` towards the pose after so many `seconds` at its velocity, in one pass.
pub(crate) fn blend_in(motion: [&Planes; 2], seconds: f32, weight: f32, out: &mut Planes) {
    out.marks = out.marks.max(motion[0].marks);
    dispatch!(lanes => {
        let seconds = lanes.splat(seconds);
        let weight = lanes.splat(weight);
        approach(lanes, motion, [seconds, weight], out, Turn);
        approach(lanes, motion, [seconds, weight], out, Move);
        approach(lanes, motion, [seconds, weight], out, Grow);
        normalize_later(lanes, &mut out.blocks[..out.marks.turned]);
    });
}

/// Turns a pose and its velocity into the poses after each of two times.
pub(crate) fn spread([pose, velocity]: [&mut Planes; 2], seconds: [f32; 2]) {
    dispatch!(lanes => {
        let seconds = wide::splat(lanes, seconds);
        split(lanes, [pose, velocity], seconds, Turn);
        split(lanes, [pose, velocity], seconds, Move);
        split(lanes, [pose, velocity], seconds, Grow);
    });
}

/// Turns `later`, which is `seconds` after `pose`, into the velocity between them.
pub(crate) fn differentiate([pose, later]: [&mut Planes; 2], seconds: f32) {
    pose.marks = pose.marks.max(later.marks);
    later.marks = pose.marks;
    dispatch!(lanes => {
        let rate = lanes.splat(1.0 / seconds);
        subtract(lanes, pose, later, rate, Turn);
        subtract(lanes, pose, later, rate, Move);
        subtract(lanes, pose, later, rate, Grow);
    });
}

/// What sets rotations, translations and scales apart.
trait Kind<const N: usize>: Copy {
    fn mark(self, marks: Marks) -> usize;
    fn of(self, block: &Block) -> &[Plane; N];
    fn of_mut(self, block: &mut Block) -> &mut [Plane; N];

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

    /// From `below` towards a `value` that has moved on from `start`.
    #[inline(always)]
    fn mix<L: Lanes>(
        self,
        lanes: L,
        [below, value, start]: [[L::F; N]; 3],
        weight: L::F,
    ) -> [L::F; N] {
        wide::lerp(below, self.settle(lanes, value, start), weight)
    }
}

#[derive(Clone, Copy)]
struct Turn;
#[derive(Clone, Copy)]
struct Move;
#[derive(Clone, Copy)]
struct Grow;

macro_rules! part {
    ($mark:ident, $part:ident, $n:literal) => {
        #[inline(always)]
        fn mark(self, marks: Marks) -> usize {
            marks.$mark
        }

        #[inline(always)]
        fn of(self, block: &Block) -> &[Plane; $n] {
            &block.$part
        }

        #[inline(always)]
        fn of_mut(self, block: &mut Block) -> &mut [Plane; $n] {
            &mut block.$part
        }
    };
}

impl Kind<4> for Turn {
    part!(turned, rotation, 4);

    #[inline(always)]
    fn settle<L: Lanes>(self, lanes: L, value: [L::F; 4], _: [L::F; 4]) -> [L::F; 4] {
        wide::normalize(lanes, value)
    }

    #[inline(always)]
    fn near<L: Lanes>(self, lanes: L, value: [L::F; 4], start: [L::F; 4]) -> [L::F; 4] {
        wide::times(value, wide::sign(lanes, wide::quat_dot(start, value)))
    }

    /// Lengthening the one does what normalising the other would, with no division.
    #[inline(always)]
    fn mix<L: Lanes>(self, lanes: L, [below, value, _]: [[L::F; 4]; 3], weight: L::F) -> [L::F; 4] {
        let share = (lanes.splat(1.0) - weight) * lanes.sqrt(wide::quat_dot(value, value));
        let weight = lanes.if_less(wide::quat_dot(value, below), lanes.splat(0.0), -weight, weight);
        normalize_now(lanes, each!(i in 4 => below[i] * share + value[i] * weight))
    }
}

impl Kind<3> for Move {
    part!(moved, translation, 3);
}

impl Kind<3> for Grow {
    part!(scaled, scale, 3);

    /// What shrinks stops at nothing, and does not turn inside out.
    #[inline(always)]
    fn settle<L: Lanes>(self, lanes: L, value: [L::F; 3], start: [L::F; 3]) -> [L::F; 3] {
        let zero = lanes.splat(0.0);
        each!(i in 3 => lanes.if_less(value[i] * start[i], zero, zero, value[i]))
    }
}

#[inline(always)]
fn after<F: super::lanes::Float, const N: usize>(
    [start, velocity]: [[F; N]; 2],
    seconds: F,
) -> [F; N] {
    each!(i in N, seconds => start[i] + velocity[i] * seconds)
}

#[inline(always)]
fn advance<L: Lanes, const N: usize>(
    lanes: L,
    [pose, velocity]: [&Planes; 2],
    seconds: L::F,
    out: &mut Planes,
    kind: impl Kind<N>,
) {
    let blocks = out.blocks[..kind.mark(pose.marks)].iter_mut();
    for ((out, pose), velocity) in blocks.zip(&pose.blocks).zip(&velocity.blocks) {
        for at in lanes.steps() {
            let start = lanes.load_all(kind.of(pose), at);
            let value = after([start, lanes.load_all(kind.of(velocity), at)], seconds);
            lanes.store_all(kind.settle(lanes, value, start), kind.of_mut(out), at);
        }
    }
}

/// Blocks beyond the velocity's mark stand still.
#[inline(always)]
fn approach<L: Lanes, const N: usize>(
    lanes: L,
    [pose, velocity]: [&Planes; 2],
    [seconds, weight]: [L::F; 2],
    out: &mut Planes,
    kind: impl Kind<N>,
) {
    let velocity = &velocity.blocks[..kind.mark(pose.marks)];
    let blocks = out.blocks[..kind.mark(out.marks)].iter_mut().zip(&pose.blocks);
    for (index, (out, pose)) in blocks.enumerate() {
        for at in lanes.steps() {
            let start = lanes.load_all(kind.of(pose), at);
            let value = match velocity.get(index) {
                Some(velocity) => after([start, lanes.load_all(kind.of(velocity), at)], seconds),
                None => start,
            };
            let below = lanes.load_all(kind.of(out), at);
            lanes.store_all(kind.mix(lanes, [below, value, start], weight), kind.of_mut(out), at);
        }
    }
}

#[inline(always)]
fn split<L: Lanes, const N: usize>(
    lanes: L,
    [pose, velocity]: [&mut Planes; 2],
    seconds: [L::F; 2],
    kind: impl Kind<N>,
) {
    let blocks = pose.blocks[..kind.mark(pose.marks)].iter_mut();
    for (pose, velocity) in blocks.zip(&mut velocity.blocks) {
        for at in lanes.steps() {
            let start = lanes.load_all(kind.of(pose), at);
            let motion = [start, lanes.load_all(kind.of(velocity), at)];
            let first = kind.settle(lanes, after(motion, seconds[0]), start);
            let second = kind.settle(lanes, after(motion, seconds[1]), start);
            lanes.store_all(first, kind.of_mut(pose), at);
            lanes.store_all(second, kind.of_mut(velocity), at);
        }
    }
}

#[inline(always)]
fn subtract<L: Lanes, const N: usize>(
    lanes: L,
    pose: &Planes,
    later: &mut Planes,
    rate: L::F,
    kind: impl Kind<N>,
) {
    for (pose, later) in pose.blocks[..kind.mark(pose.marks)].iter().zip(&mut later.blocks) {
        for at in lanes.steps() {
            let start = lanes.load_all(kind.of(pose), at);
            let end = kind.near(lanes, lanes.load_all(kind.of(later), at), start);
            lanes.store_all(
                each!(i in N, rate => (end[i] - start[i]) * rate),
                kind.of_mut(later),
                at,
            );
        }
    }
}
