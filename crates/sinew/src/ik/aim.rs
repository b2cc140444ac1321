use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::body::Place;
use super::links::Links;
use super::{Body, Goal, Outcome, TwoBone, turn};
use crate::error::ensure;
use crate::math::{Mat3x4, quat, yaw_between};
use crate::{JointId, Result, Skeleton};

/// Points a weapon's barrel at a target by turning the spine. The arms stay as they were animated, so a hand
/// that is on the weapon stays on it. Cloning is cheap.
///
/// It lets go of a target that passes behind the character.
#[derive(Clone, Debug)]
pub struct Aim {
    pub(super) spine: Arc<Links>,
    pub(super) weapon: JointId,
    barrel: Mat3x4,
    pub(super) support: Option<(TwoBone, Vec3)>,
}

/// A barrel this near, in radians, is on target.
const TOLERANCE: f32 = 2e-3;
/// Between these angles from the animated barrel, a target is let go of.
const BEHIND: [f32; 2] = [PI * 0.6, PI * 0.9];

impl Aim {
    /// The joints from `root` to `chest` turn in equal shares. `barrel` is in the space of the `weapon` joint, and
    /// shoots along its +Z.
    ///
    /// # Errors
    /// The chest is not below the root, the weapon is not below the chest, or the barrel is flat or not finite.
    pub fn new(
        skeleton: &Skeleton,
        [root, chest]: [JointId; 2],
        weapon: JointId,
        barrel: impl Into<Mat3x4>,
    ) -> Result<Self> {
        let barrel = barrel.into();
        ensure!(barrel.inverse().is_some(), "the barrel's matrix is flat or not finite");
        Links::new(skeleton, chest, weapon)?;
        Ok(Self {
            spine: Arc::new(Links::new(skeleton, root, chest)?),
            weapon,
            barrel,
            support: None,
        })
    }

    /// Also brings the other arm's wrist to a point in the barrel's space, for a weapon that the clip was not made for.
    ///
    /// # Errors
    /// The arm is of another skeleton, or the point is not finite.
    pub fn with_support(self, arm: TwoBone, wrist: Vec3) -> Result<Self> {
        self.spine.skeleton.check_same(&arm.links.skeleton, || "the arm".into())?;
        Goal::at(wrist).check()?;
        Ok(Self { support: Some((arm, wrist)), ..self })
    }

    /// Aims at the goal's position. Its pole and rotation are not used. The outcome's distance is in radians.
    ///
    /// # Errors
    /// The goal is not finite, or the pose is of another skeleton. The pose stays as it was.
    pub fn solve(&self, body: &mut Body<'_>, goal: &Goal) -> Result<Outcome> {
        let Links { skeleton, places, .. } = &*self.spine;
        body.check(skeleton)?;
        goal.check()?;
        let chest = self.spine.tip().place;
        let barrel_in =
            |body: &Body<'_>| body.matrix(Place::of(skeleton, self.weapon)) * self.barrel;
        let held = body.matrix(chest).inverse().unwrap_or_default() * barrel_in(body);
        let behind = turn::angle_between(
            barrel_in(body).linear().z_axis,
            goal.position - body.position(chest),
        );
        let hold = ((BEHIND[1] - behind) / (BEHIND[1] - BEHIND[0])).clamp(0.0, 1.0);
        let weight = goal.weight * hold * hold * (3.0 - 2.0 * hold);
        body.remember(places, weight);
        for (index, &place) in places.iter().enumerate() {
            let whole = turn_onto(body.matrix(chest) * held, body.position(place), goal.position);
            let part = quat::slerp(Quat::IDENTITY, whole, 1.0 / (places.len() - index) as f32);
            body.set_rotation(place, body.turned(place, part));
            body.refresh_all(&places[index..]);
        }
        self.spine.finish(body, weight);
        let barrel = barrel_in(body);
        if let Some((arm, wrist)) = &self.support {
            let rotation = turn::rotation_of(body.matrix(arm.places[2]));
            arm.solve(
                body,
                &Goal::at(barrel.transform_point(*wrist)).rotation(rotation).weight(goal.weight),
            )?;
        }
        Ok(Outcome::new(
            turn::angle_between(barrel.linear().z_axis, goal.position - barrel.translation()),
            TOLERANCE,
        ))
    }
}

/// The turn about `pivot` that puts the target on the barrel's line: round first and then up, so that the trunk does not roll.
fn turn_onto(barrel: Mat3x4, pivot: Vec3, target: Vec3) -> Quat {
    let along = barrel.linear().z_axis.normalize_or(Vec3::Z);
    let beside = turn::across(barrel.translation() - pivot, along);
    let wanted = target - pivot;
    // The point of the line that is as far from the pivot as the target.
    let point =
        beside + along * (wanted.length_squared() - beside.length_squared()).max(0.0).sqrt();
    // Straight up, no way is the one to turn to.
    let level = |vector: Vec3| (vector.normalize_or_zero().with_y(0.0).length() * 4.0).min(1.0);
    let round = turn::about(Vec3::Y, yaw_between(point, wanted) * level(point) * level(wanted));
    quat::mul(turn::arc(quat::rotate(round, point), wanted), round)
}
