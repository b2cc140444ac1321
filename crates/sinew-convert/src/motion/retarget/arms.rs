//! Keeping arms as clear of the trunk as they were.
//!
//! An arm that hangs beside a stout body stands out, and one beside a slim body does not. The difference is taken
//! out in full while the arm hangs, and less the higher it is raised.

use std::f32::consts::FRAC_PI_2;

use sinew::glam::{Quat, Vec3};

use super::rigging::{Motion, Rigging};
use super::shape::Shape;
use super::turning::nearness;
use crate::anatomy::{Limb, Role, Segment, Side};

/// How far a person's hanging arm stands out, which serves for a source that has no mesh.
const PERSON: f32 = 0.2;
/// Bodies that differ by less than this angle are alike.
const ALIKE: f32 = 0.05;

pub(super) fn keep_clear(
    rigging: &Rigging<'_>,
    [source, target]: &[Shape; 2],
    motion: &mut Motion,
) {
    let Some(wanted) = target.hang else { return };
    let acted = source.hang.unwrap_or(wanted.min(PERSON));
    if (wanted - acted).abs() < ALIKE {
        return;
    }
    for (side, upper) in Side::BOTH.into_iter().zip(rigging.figure.humanoid.uppers(Limb::Arm)) {
        let Some(link) = rigging.link_of(Role::Limb(Limb::Arm, side, Segment::Upper)) else {
            continue;
        };
        let outwards = Limb::Arm.along(side);
        for frame in 0..motion.hips.len() {
            let chest = rigging.turn_of(Some(Role::Chest), motion, frame);
            let arm = chest.inverse() * motion.turns[link][frame] * outwards;
            let share = nearness(arm.angle_between(Vec3::NEG_Y), acted, acted + FRAC_PI_2);
            // An arm that the source presses into its own body goes no further into the target's.
            let spread = arm.dot(outwards).atan2(-arm.y).max(0.0);
            let change = (wanted - acted).max((wanted - spread).min(0.0));
            let further =
                Quat::from_axis_angle(chest * Vec3::NEG_Y.cross(outwards), change * share);
            rigging.turn(upper, further, motion, frame);
        }
    }
}
