//! Hands: the left hangs half open, the right is closed around a grip.
//!
//! Both are drawn as a left hand, from the wrist: fingers down, thumb forward, palm to -X.

use sinew::glam::{DAffine3, DVec3, dvec3};

use super::loft::{Loft, Section};
use super::paint::Paint::{self, Shell};
use super::surface::Surface;
use super::weights::{SkinnedSurface, Weights};
use crate::angle::{pitch, roll, yaw};
use crate::rig::{GRIP, GRIP_SLANT, Joint, Side};
use crate::spline::smoothstep;

const PALM: &[(Paint, Section)] = &[
    (Shell, [18, 0, 0, 0, 0, 0, 0]),
    (Shell, [0, 0, 0, 19, 27, 27, 0]),
    (Shell, [-40, -1, 0, 20, 41, 39, -4]),
    (Shell, [-80, 1, 0, 15, 44, 43, -13]),
    (Shell, [-97, 1, 0, 0, 0, 0, 0]),
];

/// Each finger's place across the palm and its length, from the forefinger.
const FINGERS: [(f64, i16); 4] = [(0.031, 98), (0.0105, 104), (-0.0105, 99), (-0.031, 85)];

pub fn part(side: Side) -> SkinnedSurface {
    let closed = side == Side::Right;
    let mut hand = Loft { sections: PALM, sides: 12, spacing: 0.03, squareness: 2.6 }.surface();
    let across_palm = pitch(GRIP_SLANT) * DVec3::Z;
    for (across, length) in FINGERS {
        let knuckle = GRIP.with_x(0.0) + across_palm * (across / across_palm.z);
        let (length, curl) =
            if closed { (length + 12, -GRIP.x) } else { (length - 12, 0.048 + 0.35 * across) };
        hand = hand.with(digit(length, 11, curl).placed(DAffine3::from_translation(knuckle)));
    }
    let (aim, curl) = match side {
        Side::Left => (pitch(-38.0) * roll(-16.0) * yaw(-60.0), 0.09),
        Side::Right => (pitch(-24.0) * roll(-52.0) * yaw(-150.0), 0.06),
    };
    let thumb = DAffine3::from_rotation_translation(aim, dvec3(-0.008, -0.026, 0.022));
    SkinnedSurface::new(
        hand.with(digit(85, 13, curl).placed(thumb)),
        Joint::Hand(side),
        side,
        |point| {
            Weights::of(Joint::Forearm(side))
                .then(Joint::Hand(side), smoothstep(0.03, -0.02, point.y))
        },
    )
}

/// A finger that starts down from the origin and bends to -X, on a circle of `curl` metres.
fn digit(millimetres: i16, radius: i16, curl: f64) -> Surface {
    let ring = |y, radius| (Shell, [y, 0, 0, radius, radius, radius, 0]);
    let sections = [
        ring(12, 0),
        ring(0, radius + 1),
        ring(9 - millimetres, radius - 2),
        ring(-millimetres, 0),
    ];
    let straight = Loft { sections: &sections, sides: 6, spacing: 0.017, squareness: 2.0 };
    straight.surface().warped(|point| {
        roll((point.y / curl).to_degrees()) * dvec3(point.x + curl, 0.0, point.z) - DVec3::X * curl
    })
}
