//! Standing and crouching on the spot: a breath, a shift of weight and a glance.

use sinew::glam::{DVec3, dvec3};

use super::foot::Foot;
use super::pose::Pose;
use crate::angle::wave;

pub const FRAMES: f64 = 90.0;

/// Each foot's print and splay when standing.
pub const PRINTS: [(DVec3, f64); 2] =
    [(dvec3(0.125, 0.0, 0.035), 8.0), (dvec3(0.125, 0.0, -0.06), 16.0)];

pub fn idle(frame: f64) -> Pose {
    let wave = |peak| wave(frame / FRAMES, peak);
    let (weight, breath) = (wave(0.25), wave(0.45));
    let (elbow, wrist) = (2.0 * wave(0.68), wave(0.8));
    Pose {
        shift: [0.016 * weight, -0.009 + 0.001 * breath, -0.008 + 0.004 * wave(0.1)],
        pelvis: [1.0, -5.0 + wave(0.3), 1.2 * weight],
        chest: [0.5 - 1.6 * breath, 3.0 + wave(0.4), -2.6 * wave(0.3)],
        gaze: [1.0 - wave(0.55), 6.0 * wave(0.25), 0.0],
        arms: [
            [-2.0 + 1.5 * wave(0.6), 9.5 + wave(0.4), -12.0, 17.0 + elbow, 2.0 + wrist, 0.0],
            [-3.0 + 1.5 * wave(0.65), 10.5 - wave(0.3), 10.0, 17.0 + elbow, 18.0 + wrist, 0.0],
        ],
        feet: PRINTS.map(|(print, splay)| Foot::planted(print, splay, 0.0)),
    }
}

pub fn crouch(frame: f64) -> Pose {
    let wave = |peak| wave(frame / FRAMES, peak);
    let breath = wave(0.45);
    let (elbow, wrist) = (2.0 * wave(0.68), wave(0.8));
    Pose {
        shift: [0.01 * wave(0.25), -0.4 + 0.006 * breath, -0.13],
        pelvis: [24.0, -10.0 + wave(0.3), wave(0.25)],
        chest: [15.0 - 2.0 * breath, 8.0 + 2.0 * wave(0.35), -3.0 - wave(0.3)],
        gaze: [6.0 - wave(0.55), 12.0 * wave(0.25), 0.0],
        arms: [
            [44.0 + 2.0 * wave(0.55), 26.0, -30.0, 74.0 + elbow, 4.0 + wrist, 0.0],
            [16.0 + 2.0 * wave(0.55), 27.0, 2.0, 78.0 + elbow, 18.0 + wrist, 0.0],
        ],
        feet: [
            Foot::planted(dvec3(0.14, 0.0, 0.09), 10.0, 0.0),
            Foot::planted(dvec3(0.13, 0.0, -0.25), 14.0, 36.0 + 1.5 * breath),
        ],
    }
}
