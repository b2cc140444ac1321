use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::turn;
use crate::Result;
use crate::error::ensure;
use crate::math::quat;

/// How far a joint may turn from its rest pose. Angles are in radians. The numbers are checked by the
/// solver that takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Limit(pub(super) Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Free,
    Fixed,
    Hinge { axis: Vec3, range: [f32; 2] },
    Ball { cone: f32, twist: [f32; 2] },
}

impl Limit {
    /// The joint turns as it likes. This is the default.
    pub const FREE: Self = Self(Kind::Free);
    /// The joint stays as it was animated: a twist bone or another helper inside a limb.
    pub const FIXED: Self = Self(Kind::Fixed);

    /// The joint turns only about `axis`, in its own space, from `min` to `max`: a knee or an elbow.
    pub fn hinge(axis: Vec3, min: f32, max: f32) -> Self {
        Self(Kind::Hinge { axis: axis.normalize_or_zero(), range: [min, max] })
    }

    /// The joint's bone stays within `angle` of where it points at rest, and twists as it likes.
    pub fn cone(angle: f32) -> Self {
        Self::ball(angle, -PI, PI)
    }

    /// The joint's bone points anywhere, and twists about itself from `min` to `max`.
    pub fn twist(min: f32, max: f32) -> Self {
        Self::ball(PI, min, max)
    }

    /// A [`cone`](Self::cone) and a [`twist`](Self::twist) at once: a shoulder or a hip.
    pub fn ball(cone: f32, min_twist: f32, max_twist: f32) -> Self {
        Self(Kind::Ball { cone, twist: [min_twist, max_twist] })
    }

    pub(super) fn check(self) -> Result<Self> {
        let range = match self.0 {
            Kind::Free | Kind::Fixed => return Ok(self),
            Kind::Hinge { axis, range } => {
                ensure!(axis != Vec3::ZERO, "a hinge's axis must be finite and have a length");
                range
            }
            Kind::Ball { cone, twist } => {
                ensure!(
                    (0.0..=PI).contains(&cone),
                    "a cone's angle is {cone}, but must be from 0 to π radians"
                );
                twist
            }
        };
        let [min, max] = range;
        ensure!(
            -PI <= min && min <= max && max <= PI,
            "a limit from {min} to {max} must rise, within -π to π radians"
        );
        Ok(self)
    }

    /// The allowed rotation nearest to `rotation`. `bone` is the unit axis of twist, in the joint's space.
    pub(super) fn clamp(self, rotation: Quat, rest: Quat, bone: Vec3) -> Quat {
        let own = quat::mul(rest.conjugate(), rotation);
        let own = match self.0 {
            Kind::Free | Kind::Fixed => return rotation,
            Kind::Hinge { axis, range } => {
                turn::about(axis, clamp_angle(turn::angle_about(own, axis), range))
            }
            Kind::Ball { cone, twist } => {
                let angle = turn::angle_about(own, bone);
                let swing = quat::toward(quat::mul(own, turn::about(bone, -angle)), Quat::IDENTITY);
                let axis = turn::across(swing.xyz(), bone).normalize_or_zero();
                quat::mul(
                    turn::about(axis, turn::angle_about(swing, axis).min(cone)),
                    turn::about(bone, clamp_angle(angle, twist)),
                )
            }
        };
        quat::normalize(quat::mul(rest, own))
    }
}

/// An angle beyond the range goes to the end that is nearer round the circle.
fn clamp_angle(angle: f32, [min, max]: [f32; 2]) -> f32 {
    let from_middle = angle - min.midpoint(max);
    (angle - TAU * libm::roundf(from_middle / TAU)).clamp(min, max)
}
