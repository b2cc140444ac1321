//! One standing jump, from the idle pose and back to it. The two clips meet at its top.

use sinew::glam::DVec3;

use super::foot::Foot;
use super::pose::{Arm, Pose};
use super::{FRAME_RATE, keyed, stance};
use crate::spline::{hermite, smoothstep};

const DIP: f64 = 7.0;
const TAKE_OFF: f64 = 12.0;
pub const APEX: f64 = 20.0;
const LANDING: f64 = 28.0;
const SQUASH: f64 = 33.0;
pub const END: f64 = 46.0;

/// In metres per frame squared.
const GRAVITY: f64 = 9.81 / (FRAME_RATE * FRAME_RATE);
/// The hips' height, from rest, with the legs stretched and the toes on the ground.
const TIPTOE: f64 = 0.055;

pub fn pose(frame: f64) -> Pose {
    let idle = stance::idle(0.0);
    let through = |rest, [dip, leave, top, land, squash]: [[f64; 3]; 5]| {
        let keys = [(DIP, dip), (TAKE_OFF, leave), (APEX, top), (LANDING, land), (SQUASH, squash)];
        keyed(frame, &[&[(0.0, rest)], &keys[..], &[(END, rest)]].concat())
    };
    let lean =
        |rest: [f64; 3], leans: [f64; 5]| through(rest, leans.map(|lean| [lean, rest[1], rest[2]]));
    let depths = [-0.09, 0.01, 0.0, -0.01, -0.085];
    let [x, _, z] = through(idle.shift, depths.map(|z| [0.0, 0.0, z]));
    let arm = |rest: Arm, [back, up, top, land, squash]: [Arm; 5]| {
        let keys = [(6.0, back), (14.0, up), (APEX + 1.0, top), (LANDING, land), (35.0, squash)];
        keyed(frame, &[&[(0.0, rest)], &keys[..], &[(END, rest)]].concat())
    };
    Pose {
        shift: [x, height(frame, idle.shift[1]), z],
        pelvis: lean(idle.pelvis, [24.0, 3.0, 2.0, 5.0, 21.0]),
        chest: lean(idle.chest, [14.0, -5.0, 6.0, 2.0, 15.0]),
        gaze: lean(idle.gaze, [10.0, -10.0, 0.0, 12.0, 14.0]),
        arms: [arm(idle.arms[0], FREE_ARM), arm(idle.arms[1], SWORD_ARM)],
        feet: [foot(frame, 0, 0.24, 0.08), foot(frame, 1, 0.17, -0.1)],
    }
}

const FREE_ARM: [Arm; 5] = [
    [-38.0, 14.0, -6.0, 22.0, 4.0, 0.0],
    [68.0, 20.0, -10.0, 62.0, -6.0, 0.0],
    [46.0, 48.0, 0.0, 56.0, 0.0, 0.0],
    [18.0, 44.0, 0.0, 34.0, -6.0, 0.0],
    [30.0, 22.0, -16.0, 46.0, 8.0, 0.0],
];

const SWORD_ARM: [Arm; 5] = [
    [-24.0, 18.0, 12.0, 44.0, 6.0, 0.0],
    [38.0, 26.0, 14.0, 52.0, 24.0, 0.0],
    [26.0, 48.0, 16.0, 48.0, 16.0, 0.0],
    [12.0, 44.0, 14.0, 36.0, 8.0, 0.0],
    [20.0, 25.0, 10.0, 42.0, 18.0, 0.0],
];

/// How far free flight has lifted the body.
fn flight(frame: f64) -> f64 {
    (GRAVITY / 2.0 * (frame - TAKE_OFF) * (LANDING - frame)).max(0.0)
}

/// The legs give the body the speed with which it flies, and take it away again.
fn height(frame: f64, standing: f64) -> f64 {
    let speed = GRAVITY * (APEX - TAKE_OFF);
    let knots = [
        (0.0, standing, 0.0),
        (DIP, -0.23, 0.0),
        (TAKE_OFF, TIPTOE, speed),
        (LANDING, TIPTOE, -speed),
        (SQUASH, -0.21, 0.0),
        (END, standing, 0.0),
    ];
    // A cubic between the two knots of the flight is its parabola.
    let next = knots.partition_point(|knot| knot.0 < frame).max(1);
    let (start, span) = (knots[next - 1].0, knots[next].0 - knots[next - 1].0);
    let [from, to] = [knots[next - 1], knots[next]].map(|(_, y, speed)| (y, speed * span));
    hermite(from, to, (frame - start) / span)
}

/// In the air, the foot is drawn `up` and `forward` by so many metres.
fn foot(frame: f64, side: usize, up: f64, forward: f64) -> Foot {
    let (print, splay) = stance::PRINTS[side];
    let [tip] = keyed(
        frame,
        &[
            (TAKE_OFF - 2.0, [0.0]),
            (TAKE_OFF, [42.0]),
            (TAKE_OFF + 2.0, [52.0]),
            (APEX + 1.0, [30.0]),
            (LANDING, [36.0]),
            (LANDING + 2.0, [0.0]),
        ],
    );
    let tuck = smoothstep(TAKE_OFF, APEX, frame) * smoothstep(LANDING, APEX, frame);
    let carried = DVec3::new(0.0, flight(frame) + up * tuck, forward * tuck);
    let foot = Foot::planted(print + carried, splay, tip);
    Foot { toes: foot.toes * smoothstep(0.2, 0.0, flight(frame)), ..foot }
}
