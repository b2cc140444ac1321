//! Resting a body on the floor where its source rests on it, and keeping it out of the floor.

use sinew::JointId;
use sinew::glam::{Quat, Vec3};
use sinew::math::Mat3x4;

use super::figure::Figure;
use super::rigging::{Motion, Rigging};
use super::shape::{Region, Shape};
use super::smoothing::{Stride, softened};
use super::turning::nearness;
use crate::anatomy::{Limb, Role};
use crate::motion::gait::LEVEL;

/// A source touches the floor up to the first of these heights, in legs, and is clear of it from the second.
const TOUCH: [f32; 2] = [0.04, 0.2];
/// A source that is this deep under the floor, in legs, is meant to be there, as a swimmer is.
const UNDER: [f32; 2] = [-0.5, -0.3];
/// The most that the back, and then the neck, bend to keep the head out of the floor.
const BENDS: [f32; 2] = [0.5, 0.6];
/// Flesh gives by this much, in legs.
const GIVE: f32 = 0.01;

pub(super) struct Contacts<'a> {
    pub rigging: &'a Rigging<'a>,
    pub source: &'a Figure<'a>,
    /// The source's and the target's.
    pub shapes: &'a [Shape; 2],
    /// A joint of the source in a frame, in the common space.
    pub acted: &'a dyn Fn(JointId, usize) -> Mat3x4,
    pub stride: &'a Stride<'a>,
}

fn bears_weight(region: Region) -> bool {
    matches!(region, Region::Trunk | Region::Head | Region::Limb(Limb::Leg, _))
}

impl Contacts<'_> {
    /// Moves the hips up or down, and bends the back and the neck. Gives the room that is left under the trunk.
    pub fn rest_trunk(&self, motion: &mut Motion) -> Vec<f32> {
        let Figure { body, humanoid, .. } = self.rigging.figure;
        self.rest(|region| region == Region::Trunk, motion);
        let spine = body.path(humanoid.hips(), humanoid.chest());
        let back =
            spine.into_iter().find(|&joint| !body.is_within(humanoid.uppers(Limb::Leg)[0], joint));
        for (pivot, most) in [back, humanoid.get(Role::Head)].into_iter().zip(BENDS) {
            pivot
                .into_iter()
                .for_each(|pivot| self.raise(pivot, |region| region == Region::Head, most, motion));
        }
        self.rest(bears_weight, motion);
        let room = |frame| self.clearance(|region| region == Region::Trunk, motion, frame).max(0.0);
        (0..motion.hips.len()).map(room).collect()
    }

    /// Moves the whole body until some regions touch the floor as the source's do, or else are out of it.
    fn rest(&self, wanted: impl Fn(Region) -> bool + Copy, motion: &mut Motion) {
        for frame in 0..motion.hips.len() {
            let found = self.clearance(wanted, motion, frame);
            motion.hips[frame].y +=
                self.to_touch(wanted, found, frame).max(-found * self.is_above(frame));
        }
    }

    /// Lifts the whole body by as much as any of it that bears weight is still in the floor.
    pub fn lift_out(&self, motion: &mut Motion) {
        let give = self.rigging.figure.leg_length() * GIVE;
        let wanted = |region| bears_weight(region) || matches!(region, Region::End(Limb::Leg, _));
        for frame in 0..motion.hips.len() {
            let depth = -self.clearance(wanted, motion, frame);
            motion.hips[frame].y += (depth - give).max(0.0) * self.is_above(frame);
        }
    }

    /// How far some regions that are `found` above the floor must rise to touch it, if the source's do.
    pub fn to_touch(&self, wanted: impl Fn(Region) -> bool, found: f32, frame: usize) -> f32 {
        let acted = self.shapes[0].clearance(wanted, |joint| (self.acted)(joint, frame));
        let touches =
            nearness(acted / self.source.leg_length(), TOUCH[0], TOUCH[1]) * self.is_above(frame);
        if touches > 0.0 && found < f32::MAX {
            (acted.max(0.0) * self.stride.scale - found) * touches
        } else {
            0.0
        }
    }

    /// Turns a joint upwards, by at most an angle, to get some regions that it carries out of the floor.
    pub fn raise(
        &self,
        pivot: JointId,
        wanted: impl Fn(Region) -> bool + Copy,
        most: f32,
        motion: &mut Motion,
    ) {
        // The angle is found as if the lever went straight up, so a second round takes up what is left.
        for _ in 0..2 {
            let need = |frame| {
                let pose = self.rigging.pose(motion, frame);
                let depth = -self.shapes[1].clearance(wanted, |joint| pose[joint.index()]);
                let middle = self.shapes[1].middle(wanted, |joint| pose[joint.index()]);
                let lever = middle - pose[pivot.index()].translation();
                let rise = (lever * LEVEL).length_squared().max(lever.length_squared() * 0.1)
                    / lever.length();
                let angle =
                    if depth > 0.0 && rise > 0.0 { (depth / rise).min(most / 2.0) } else { 0.0 };
                // What hangs straight down has no side to rise on, and so no axis.
                (lever.normalize_or_zero().cross(Vec3::Y), angle * self.is_above(frame))
            };
            let (axes, angles): (Vec<_>, Vec<_>) = (0..motion.hips.len()).map(need).unzip();
            if angles.iter().all(|&angle| angle == 0.0) {
                return;
            }
            for (frame, (axis, angle)) in
                axes.into_iter().zip(softened(&angles, self.stride)).enumerate()
            {
                self.rigging.turn(pivot, Quat::from_scaled_axis(axis * angle), motion, frame);
            }
        }
    }

    /// 1 while the source is above the floor, and 0 while it is meant to be under it.
    pub fn is_above(&self, frame: usize) -> f32 {
        let heights = self
            .source
            .humanoid
            .roles()
            .map(|(_, joint)| (self.acted)(joint, frame).translation().y);
        let lowest = heights.fold(f32::MAX, f32::min) - self.shapes[0].floor;
        1.0 - nearness(lowest / self.source.leg_length(), UNDER[0], UNDER[1])
    }

    pub fn clearance(&self, wanted: impl Fn(Region) -> bool, motion: &Motion, frame: usize) -> f32 {
        let pose = self.rigging.pose(motion, frame);
        self.shapes[1].clearance(wanted, |joint| pose[joint.index()])
    }
}
