//! The figure: a soft suit with a helmet, breastplate, bracers and boots.

use sinew::glam::{DAffine3, dvec2, dvec3};

use super::hand;
use super::loft::{Loft, Plate, Section};
use super::paint::Paint::{self, *};
use super::weights::{SkinnedSurface, Weights};
use crate::angle::pitch;
use crate::rig::Joint::*;
use crate::rig::{ANKLE_HEIGHT, ANKLE_TO_BALL, Side};
use crate::spline::smoothstep;

pub fn parts() -> Vec<SkinnedSurface> {
    let limbs = Side::BOTH.map(|side| [arm(side), hand::part(side), leg(side), foot(side)]);
    [head(), torso()].into_iter().chain(limbs.into_iter().flatten()).collect()
}

/// From the ground.
const HEAD: &[(Paint, Section)] = &[
    (Shell, [1800, 0, 0, 0, 0, 0, 0]),
    (Shell, [1779, 0, 0, 54, 63, 66, 0]),
    (Shell, [1740, 0, 0, 79, 94, 97, 0]),
    (Shell, [1695, 0, 2, 85, 103, 103, 0]),
    (Shell, [1645, 0, 6, 82, 101, 94, -8]),
    (Shell, [1605, 0, 10, 69, 92, 78, -16]),
    (Shell, [1580, 0, 20, 46, 66, 54, -16]),
    (Shell, [1571, 0, 30, 0, 0, 0, 0]),
];

fn head() -> SkinnedSurface {
    let helmet = Loft { sections: HEAD, sides: 24, spacing: 0.03, squareness: 2.15 };
    let plate = |paint, centre, reach, squareness, thickness, sides| {
        helmet.plate(&Plate { paint, centre, reach, squareness, thickness, sides })
    };
    let visor = plate(Visor, dvec2(0.0, 1.683), dvec2(0.175, 0.038), 3.0, 0.005, 32);
    let eye = plate(Eyes, dvec2(0.052, 1.686), dvec2(0.024, 0.009), 2.6, 0.008, 10);
    let ear = plate(Trim, dvec2(0.262, 1.675), dvec2(0.045, 0.029), 2.0, 0.01, 14);
    let pair = eye.with(ear);
    let surface = helmet.surface().with(visor).with(pair.clone().on(Side::Right)).with(pair);
    SkinnedSurface::new(surface, Root, Side::Left, |_| Weights::of(Head))
}

/// From the ground.
const TORSO: &[(Paint, Section)] = &[
    (Suit, [1640, 0, 0, 0, 0, 0, 0]),
    (Suit, [1615, 0, -2, 47, 46, 48, 0]),
    (Suit, [1550, 0, -10, 51, 49, 52, -6]),
    (Trim, [1521, 0, -12, 60, 55, 57, -14]),
    (Trim, [1526, 0, -12, 68, 63, 64, -15]),
    (Shell, [1508, 0, -12, 86, 72, 72, -16]),
    (Shell, [1472, 0, -10, 156, 92, 88, -10]),
    (Shell, [1425, 0, -8, 184, 114, 100, -4]),
    (Shell, [1355, 0, -4, 168, 128, 106, -4]),
    (Shell, [1300, 0, -2, 153, 122, 100, -18]),
    (Shell, [1250, 0, 0, 142, 107, 92, -38]),
    (Suit, [1244, 0, 0, 134, 99, 85, -38]),
    (Suit, [1150, 0, 2, 124, 92, 77, -12]),
    (Trim, [1075, 0, 0, 133, 94, 82, -10]),
    (Trim, [1072, 0, 0, 142, 102, 90, -10]),
    (Trim, [1036, 0, 0, 150, 104, 99, -12]),
    (Suit, [1032, 0, 0, 144, 97, 94, -12]),
    (Suit, [970, 0, -4, 138, 92, 104, -4]),
    (Suit, [910, 0, -6, 118, 74, 88, 0]),
    (Suit, [872, 0, -6, 66, 50, 56, 0]),
    (Suit, [858, 0, -4, 0, 0, 0, 0]),
];

fn torso() -> SkinnedSurface {
    let trunk = Loft { sections: TORSO, sides: 24, spacing: 0.045, squareness: 2.35 };
    let plate = |paint, centre, reach, squareness, thickness, sides| {
        trunk.plate(&Plate { paint, centre, reach, squareness, thickness, sides })
    };
    let badge = plate(Trim, dvec2(0.0, 1.37), dvec2(0.028, 0.036), 1.2, 0.005, 12);
    let buckle = plate(Shell, dvec2(0.0, 1.042), dvec2(0.032, 0.017), 4.0, 0.006, 16);
    let pack = plate(Suit, dvec2(0.5, 1.375), dvec2(0.075, 0.068), 3.5, 0.012, 24);
    SkinnedSurface::new(
        trunk.surface().with(badge).with(buckle).with(pack),
        Root,
        Side::Left,
        |point| {
            let (side, out) = (if point.x < 0.0 { Side::Right } else { Side::Left }, point.x.abs());
            let up = |from, to| smoothstep(from, to, point.y);
            Weights::of(Hips)
                .then(Thigh(side), 0.6 * up(1.0, 0.86) * smoothstep(0.0, 0.11, out))
                .then(Spine, up(1.03, 1.16))
                .then(Chest, up(1.14, 1.31))
                .then(Neck, up(1.49, 1.56))
                .then(Head, up(1.55, 1.63))
                .then(Shoulder(side), 0.8 * up(1.31, 1.43) * smoothstep(0.07, 0.18, out))
        },
    )
}

/// From the shoulder joint.
const ARM: &[(Paint, Section)] = &[
    (Shell, [52, -6, 0, 0, 0, 0, 0]),
    (Shell, [36, -2, 0, 44, 46, 46, 0]),
    (Shell, [-10, 3, 0, 60, 63, 63, 0]),
    (Trim, [-72, 4, 0, 55, 58, 58, 0]),
    (Trim, [-90, 4, 0, 52, 55, 55, 0]),
    (Suit, [-94, 3, 0, 45, 48, 48, 0]),
    (Suit, [-165, 0, 0, 44, 52, 48, 0]),
    (Suit, [-255, 0, -6, 37, 38, 39, 0]),
    (Suit, [-290, 0, -8, 37, 36, 39, 0]),
    (Shell, [-335, 0, -6, 39, 41, 41, -14]),
    (Shell, [-340, 0, -6, 45, 47, 47, -14]),
    (Shell, [-385, 0, -4, 44, 47, 46, -6]),
    (Shell, [-505, 0, 0, 30, 35, 35, 0]),
    (Suit, [-518, 0, 0, 29, 34, 34, 0]),
    (Suit, [-521, 0, 0, 22, 28, 28, 0]),
    (Shell, [-540, 0, 0, 21, 29, 29, 0]),
    (Shell, [-570, 0, 0, 0, 0, 0, 0]),
];

fn arm(side: Side) -> SkinnedSurface {
    let arm = Loft { sections: ARM, sides: 14, spacing: 0.04, squareness: 2.0 };
    SkinnedSurface::new(arm.surface(), UpperArm(side), side, |point| {
        let down = |from, to| smoothstep(from, to, point.y);
        Weights::of(Shoulder(side))
            .then(UpperArm(side), down(0.16, -0.04))
            .then(Forearm(side), down(-0.24, -0.335))
            .then(Hand(side), down(-0.515, -0.565))
    })
}

/// From the ground, under the hip joint.
const LEG: &[(Paint, Section)] = &[
    (Suit, [1062, -24, 0, 0, 0, 0, 0]),
    (Suit, [1035, -16, -2, 66, 58, 62, 0]),
    (Suit, [930, -4, -2, 84, 86, 104, 0]),
    (Suit, [820, 0, 2, 82, 92, 90, 0]),
    (Suit, [690, 2, 8, 71, 81, 73, 0]),
    (Suit, [570, 0, 12, 54, 59, 54, 0]),
    (Suit, [510, 0, 12, 51, 55, 50, 0]),
    (Trim, [425, 0, 4, 51, 50, 59, 18]),
    (Trim, [421, 0, 4, 58, 57, 66, 18]),
    (Shell, [402, 1, 2, 59, 57, 70, 17]),
    (Shell, [335, 2, -2, 59, 56, 73, 6]),
    (Shell, [200, 0, -2, 42, 44, 48, 0]),
    (Shell, [125, 0, -2, 36, 42, 41, 0]),
    (Shell, [75, 0, -4, 41, 56, 53, 0]),
    (Shell, [40, 0, -6, 40, 54, 55, 0]),
    (Shell, [24, 0, -6, 0, 0, 0, 0]),
];

fn leg(side: Side) -> SkinnedSurface {
    let leg = Loft { sections: LEG, sides: 16, spacing: 0.046, squareness: 2.0 };
    let kneecap = leg.plate(&Plate {
        paint: Shell,
        centre: dvec2(0.0, 0.512),
        reach: dvec2(0.125, 0.05),
        squareness: 2.5,
        thickness: 0.009,
        sides: 16,
    });
    let hip = Thigh(side).rest_in_model().translation.y;
    let surface = leg.surface().with(kneecap).warped(|point| point.with_y(point.y - hip));
    SkinnedSurface::new(surface, Thigh(side), side, |point| {
        let down = |from, to| smoothstep(from, to, point.y + hip);
        Weights::of(Hips)
            // The seat stays with the hips further down than the lap does.
            .then(Thigh(side), smoothstep(1.04, 0.85, point.y + hip - 0.6 * point.z.min(0.0)))
            .then(Shin(side), down(0.58, 0.44))
            .then(Foot(side), down(0.14, 0.06))
    })
}

/// From the toe to the heel, with the sole as the front.
const FOOT: &[(Paint, Section)] = &[
    (Shell, [212, -4, 0, 0, 0, 0, 0]),
    (Shell, [192, -3, 0, 32, 19, 20, 0]),
    (Shell, [160, 0, 0, 45, 20, 29, 0]),
    (Shell, [135, 1, 0, 49, 20, 33, 0]),
    (Shell, [100, 1, 0, 48, 20, 44, 0]),
    (Shell, [35, 0, 0, 43, 20, 74, 0]),
    (Shell, [-35, 0, 0, 40, 20, 50, 0]),
    (Shell, [-58, 0, 0, 29, 17, 24, 0]),
    (Shell, [-68, 0, 0, 0, 0, 0, 0]),
];

fn foot(side: Side) -> SkinnedSurface {
    let boot = Loft { sections: FOOT, sides: 16, spacing: 0.045, squareness: 2.8 };
    let sole = dvec3(0.0, 0.02 - ANKLE_HEIGHT, 0.0);
    let surface = (boot.surface().painted(Trim, |point| point.z > -1e-6))
        .placed(DAffine3::from_rotation_translation(pitch(90.0), sole));
    SkinnedSurface::new(surface, Foot(side), side, |point| {
        // The sole bends behind the ball, so that it cannot dip into the ground.
        let ahead = point.z - ANKLE_TO_BALL.z - 0.8 * (point.y + ANKLE_HEIGHT);
        Weights::of(Foot(side)).then(Toe(side), smoothstep(-0.05, 0.005, ahead))
    })
}
