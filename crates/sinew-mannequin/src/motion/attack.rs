//! A cut from over the right shoulder to the left hip, with a step into it.
//!
//! The hips lead, the chest follows and the blade comes last. Most of the turn is above the hips, so
//! the cut also works on the upper body alone.

use sinew::glam::DVec3;

use super::foot::Foot;
use super::pose::{Arm, Pose, Turn};
use super::{keyed, stance};

pub const END: f64 = 36.0;

const SHIFT: &[(f64, [f64; 3])] = &[
    (8.0, [-0.055, -0.04, -0.055]),
    (15.0, [0.02, -0.105, 0.24]),
    (19.0, [0.025, -0.12, 0.27]),
    (25.0, [-0.015, -0.085, 0.14]),
    (30.0, [-0.045, -0.03, -0.02]),
];

const PELVIS: &[(f64, Turn)] =
    &[(9.0, [-2.0, -20.0, 0.0]), (15.0, [8.0, 8.0, 0.0]), (20.0, [10.0, 10.0, 0.0])];

const CHEST: &[(f64, Turn)] = &[
    (10.0, [-9.0, -34.0, -3.0]),
    (14.0, [7.0, 6.0, -2.0]),
    (17.0, [17.0, 33.0, 3.0]),
    (21.0, [16.0, 36.0, 4.0]),
];

const GAZE: &[(f64, Turn)] = &[(10.0, [0.0, -9.0, 0.0]), (18.0, [10.0, 8.0, 0.0])];

const FREE_ARM: &[(f64, Arm)] = &[
    (10.0, [52.0, 38.0, -14.0, 44.0, -8.0, 0.0]),
    (17.0, [-30.0, 26.0, -10.0, 68.0, 4.0, 0.0]),
    (22.0, [-34.0, 24.0, -8.0, 58.0, 6.0, 0.0]),
];

const SWORD_ARM: &[(f64, Arm)] = &[
    (4.0, [42.0, 24.0, 12.0, 66.0, 6.0, 4.0]),
    (9.0, [124.0, 24.0, 9.0, 80.0, -8.0, 24.0]),
    (11.0, [132.0, 21.0, 8.0, 84.0, -12.0, 28.0]),
    (13.0, [122.0, 10.0, 0.0, 54.0, 0.0, 30.0]),
    (15.0, [78.0, 2.0, 0.0, 12.0, 32.0, 30.0]),
    (17.0, [56.0, 3.0, -6.0, 8.0, 38.0, 26.0]),
    (21.0, [50.0, 3.0, -10.0, 12.0, 38.0, 23.0]),
    (28.0, [18.0, 10.0, 2.0, 26.0, 22.0, 6.0]),
];

/// How far the left foot is lifted and moved forward, and its pitch.
const STEP: &[(f64, [f64; 3])] = &[
    (6.0, [0.0, 0.0, 0.0]),
    (10.0, [0.07, 0.2, 4.0]),
    (13.0, [0.0, 0.46, -14.0]),
    (15.0, [0.0, 0.46, 0.0]),
    (22.0, [0.0, 0.46, 0.0]),
    (27.0, [0.055, 0.21, 5.0]),
    (32.0, [0.0, 0.0, 8.0]),
];

/// The right foot's pitch.
const PUSH: &[(f64, [f64; 1])] = &[(10.0, [0.0]), (16.0, [14.0]), (21.0, [17.0]), (27.0, [0.0])];

pub fn pose(frame: f64) -> Pose {
    let idle = stance::idle(0.0);
    let [(left, left_splay), (right, right_splay)] = stance::PRINTS;
    let [lift, forward, tip] = from_and_to([0.0; 3], STEP, frame);
    let [push] = keyed(frame, PUSH);
    Pose {
        shift: from_and_to(idle.shift, SHIFT, frame),
        pelvis: from_and_to(idle.pelvis, PELVIS, frame),
        chest: from_and_to(idle.chest, CHEST, frame),
        gaze: from_and_to(idle.gaze, GAZE, frame),
        arms: [
            from_and_to(idle.arms[0], FREE_ARM, frame),
            from_and_to(idle.arms[1], SWORD_ARM, frame),
        ],
        feet: [
            Foot::planted(left + DVec3::new(0.0, lift, forward), left_splay, tip),
            Foot::planted(right, right_splay, push),
        ],
    }
}

fn from_and_to<const N: usize>(rest: [f64; N], keys: &[(f64, [f64; N])], frame: f64) -> [f64; N] {
    keyed(frame, &[&[(0.0, rest)], keys, &[(END, rest)]].concat())
}
