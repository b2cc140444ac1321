//! Walking and running on the spot, as on a treadmill.
//!
//! A phase goes from 0 to 1 over two steps, starting as the left heel lands.

use sinew::glam::{DVec3, DVec4, dvec3};

use super::FRAME_RATE;
use super::foot::Foot;
use super::pose::{Arm, Pose};
use crate::angle::wave;
use crate::spline::{hermite, smoothstep};
use crate::{CROUCH_WALK_SPEED, RUN_SPEED, WALK_SPEED};

/// Lengths are in metres and angles in degrees.
pub struct Gait {
    pub frames: f64,
    speed: f32,
    /// The left foot's print as it lands.
    landing: DVec3,
    splay: f64,
    /// The phases at which the foot lies flat, lifts its heel, and leaves the ground.
    contact: [f64; 3],
    /// The foot's pitch as it lands and as it leaves.
    roll: [f64; 2],
    /// The heel rises with this power of time.
    push: f64,
    /// The foot's way through the air: the phase, then the ankle's y and z, and the pitch.
    swing: &'static [(f64, [f64; 3])],
    /// The hips' mean height and depth, from rest.
    hips: [f64; 2],
    /// How far the hips rise and fall, and the phase at which they are highest.
    bob: [f64; 2],
    /// How far the hips move over the planted foot.
    sway: f64,
    /// The lean, and the amplitudes of the turn and of the roll.
    pelvis: [f64; 3],
    /// The lean from the pelvis, and the amplitude of the turn against it.
    chest: [f64; 2],
    /// Each arm at its furthest back and its furthest forward. The sword arm swings less.
    arms: [[Arm; 2]; 2],
    /// The phase at which the left arm is furthest forward.
    arm_peak: f64,
}

pub const WALK: Gait = Gait {
    frames: 32.0,
    speed: WALK_SPEED,
    landing: dvec3(0.075, 0.0, 0.338),
    splay: 6.0,
    contact: [0.125, 0.25, 19.0 / 32.0],
    roll: [-20.0, 64.0],
    push: 3.0,
    swing: &[
        (0.69, [0.25, -0.3, 68.0]),
        (0.82, [0.145, 0.05, 11.0]),
        (0.93, [0.114, 0.303, -16.0]),
    ],
    hips: [-0.029, 0.0],
    bob: [0.02, 0.25],
    sway: 0.02,
    pelvis: [2.0, 6.0, 3.0],
    chest: [1.5, 12.0],
    arms: [
        [[-22.0, 10.5, -6.0, 12.0, 4.0, 0.0], [17.0, 9.0, -12.0, 36.0, -4.0, 0.0]],
        [[-15.0, 11.0, 9.0, 18.0, 14.0, 0.0], [9.0, 10.0, 7.0, 28.0, 20.0, 0.0]],
    ],
    arm_peak: 0.5,
};

pub const RUN: Gait = Gait {
    frames: 22.0,
    speed: RUN_SPEED,
    landing: dvec3(0.06, 0.0, 0.28),
    splay: 4.0,
    contact: [1.0 / 22.0, 0.11, 7.0 / 22.0],
    roll: [-9.0, 58.0],
    push: 2.0,
    swing: &[
        (0.44, [0.36, -0.56, 96.0]),
        (0.6, [0.46, -0.31, 92.0]),
        (0.76, [0.32, 0.1, 32.0]),
        (0.9, [0.19, 0.31, -4.0]),
    ],
    hips: [-0.062, 0.0],
    bob: [0.034, 0.39],
    sway: 0.01,
    pelvis: [9.0, 7.0, 3.5],
    chest: [4.0, 21.0],
    arms: [
        [[-48.0, 17.0, -4.0, 72.0, 0.0, 0.0], [30.0, 12.0, -12.0, 102.0, -4.0, 0.0]],
        [[-36.0, 19.0, 8.0, 60.0, 16.0, 0.0], [16.0, 16.0, 8.0, 76.0, 22.0, 0.0]],
    ],
    arm_peak: 0.39,
};

pub const CROUCH_WALK: Gait = Gait {
    frames: 40.0,
    speed: CROUCH_WALK_SPEED,
    landing: dvec3(0.11, 0.0, 0.3),
    splay: 10.0,
    contact: [0.1, 0.22, 0.625],
    roll: [-16.0, 54.0],
    push: 1.6,
    swing: &[(0.74, [0.225, -0.2, 56.0]), (0.87, [0.16, 0.14, 10.0])],
    hips: [-0.285, -0.08],
    bob: [0.012, 0.32],
    sway: 0.026,
    pelvis: [22.0, 6.0, 2.0],
    chest: [14.0, 11.0],
    arms: [
        [[10.0, 24.0, -8.0, 74.0, 4.0, 0.0], [36.0, 20.0, -20.0, 82.0, 0.0, 0.0]],
        [[6.0, 25.0, 4.0, 72.0, 16.0, 0.0], [22.0, 23.0, 2.0, 76.0, 20.0, 0.0]],
    ],
    arm_peak: 0.5,
};

impl Gait {
    /// Cycles in a second.
    pub fn cadence(&self) -> f64 {
        FRAME_RATE / self.frames
    }

    /// Metres in a cycle.
    pub fn stride(&self) -> f64 {
        f64::from(self.speed) / self.cadence()
    }

    pub fn pose(&self, frame: f64) -> Pose {
        let phase = (frame / self.frames).fract();
        let phases = [phase, (phase + 0.5).fract()];
        let bounce = |delay: f64| wave(2.0 * phase, 2.0 * (self.bob[1] + delay));
        let (stride, drop) = (wave(phase, self.arm_peak), wave(phase, 0.15));
        let over_left = wave(phase, self.contact[2] / 2.0);
        let [lean, turn, roll] = self.pelvis;
        Pose {
            shift: [self.sway * over_left, self.hips[0] + self.bob[0] * bounce(0.0), self.hips[1]],
            pelvis: [lean, turn * stride, roll * drop],
            chest: [
                self.chest[0] - 45.0 * self.bob[0] * bounce(0.04),
                -self.chest[1] * stride,
                -1.3 * roll * drop,
            ],
            gaze: [2.0 + 0.2 * lean - 0.8 * bounce(0.08), -stride, 0.0],
            arms: [0, 1].map(|side| self.arm(self.arms[side], phases[side])),
            feet: phases.map(|phase| self.foot(phase)),
        }
    }

    fn arm(&self, [back, forward]: [Arm; 2], phase: f64) -> Arm {
        // The elbow trails the shoulder, and the wrist trails the elbow.
        const DELAYS: Arm = [0.0, 0.0, 0.0, 0.05, 0.1, 0.0];
        std::array::from_fn(|part| {
            let share = 0.5 + 0.5 * wave(phase, self.arm_peak + DELAYS[part]);
            back[part] + (forward[part] - back[part]) * share
        })
    }

    fn foot(&self, phase: f64) -> Foot {
        if phase <= self.contact[2] { self.planted(phase) } else { self.swinging(phase) }
    }

    fn planted(&self, phase: f64) -> Foot {
        let [flat, lift, leave] = self.contact;
        let landing = (1.0 - phase / flat).max(0.0);
        let leaving = ((phase - lift) / (leave - lift)).max(0.0);
        let tip = self.roll[0] * landing * landing + self.roll[1] * libm::pow(leaving, self.push);
        let travelled = f64::from(self.speed) * phase * self.frames / FRAME_RATE;
        Foot::planted(self.landing - DVec3::Z * travelled, self.splay, tip)
    }

    /// A spline of the ankle and the pitch that leaves and meets the ground at the ground's speed.
    fn swinging(&self, phase: f64) -> Foot {
        const STEP: f64 = 1e-4;
        let leave = self.contact[2];
        let on_ground = |phase| {
            let foot = self.planted(phase);
            foot.ankle.extend(foot.pitch)
        };
        let speed_at = |phase| (on_ground(phase + STEP) - on_ground(phase)) / STEP;
        let through = (self.swing.iter())
            .map(|&(phase, [y, z, tip])| (phase, DVec4::new(self.landing.x + 0.012, y, z, tip)));
        let knots: Vec<_> = std::iter::once((leave, on_ground(leave)))
            .chain(through)
            .chain([(1.0, on_ground(0.0))])
            .collect();
        let speed = |knot: usize| match knot {
            0 => speed_at(leave),
            // The heel comes in slower than the ground, or the leg would have to overreach.
            _ if knot + 1 == knots.len() => speed_at(0.0) * DVec4::new(0.0, 1.0, 0.5, 0.2),
            _ => (knots[knot + 1].1 - knots[knot - 1].1) / (knots[knot + 1].0 - knots[knot - 1].0),
        };
        let next = knots.partition_point(|&(start, _)| start <= phase);
        let (start, span) = (knots[next - 1].0, knots[next].0 - knots[next - 1].0);
        let [from, to] = [next - 1, next].map(|knot| (knots[knot].1, speed(knot) * span));
        let now = hermite(from, to, (phase - start) / span);
        let toes = self.roll[1] * smoothstep(leave + 0.2, leave, phase);
        Foot { ankle: now.truncate(), pitch: now.w, splay: self.splay, toes }
    }
}
