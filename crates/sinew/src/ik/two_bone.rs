use std::sync::Arc;

use glam::{Quat, Vec3};

use super::body::Place;
use super::links::Links;
use super::{Body, Effort, Goal, Limit, Outcome, chain, turn};
use crate::error::ensure;
use crate::math::quat;
use crate::{Error, JointId, Result, Skeleton};

/// An arm or a leg, solved exactly. Cloning is cheap.
///
/// The middle joint turns about the axis that the limb is bent about, as a hinge does. Joints between
/// the three, such as twist bones, stay as they were animated.
#[derive(Clone, Debug)]
pub struct TwoBone {
    pub(super) links: Arc<Links>,
    /// The root, the middle and the tip.
    pub(super) places: [Place; 3],
    softness: f32,
}

impl TwoBone {
    /// A limb: shoulder, elbow and wrist, or hip, knee and ankle.
    ///
    /// # Errors
    /// Each is not below the one before.
    pub fn new(skeleton: &Skeleton, root: JointId, middle: JointId, tip: JointId) -> Result<Self> {
        let mut links = Links::with_a_bone(skeleton, root, tip)?;
        let (bend, last) = (links.index_of(middle)?, links.links.len() - 1);
        ensure!(
            bend > 0 && bend < last,
            "the middle joint {:?} must lie between the root and the tip",
            skeleton.name(middle)
        );
        (1..last)
            .filter(|&index| index != bend)
            .for_each(|helper| links.links[helper].limit = Limit::FIXED);
        Ok(Self {
            places: [0, bend, last].map(|index| links.places[index]),
            links: Arc::new(links),
            softness: 0.0,
        })
    }

    /// Slows the limb over this last share of its length, so that it never snaps straight. It then falls
    /// a little short of targets there. 0 by default; 0.03 suits a leg.
    ///
    /// # Errors
    /// The share is not from 0 to 1.
    pub fn with_softness(self, softness: f32) -> Result<Self> {
        if (0.0..=1.0).contains(&softness) {
            Ok(Self { softness, ..self })
        } else {
            Err(Error::number("a limb's softness", softness, "from 0 to 1"))
        }
    }

    /// Brings the tip to the goal.
    ///
    /// # Errors
    /// The goal is not finite, or the pose is of another skeleton. The pose stays as it was.
    pub fn solve(&self, body: &mut Body<'_>, goal: &Goal) -> Result<Outcome> {
        body.check(&self.links.skeleton)?;
        goal.check()?;
        let ([root, middle, tip], plan) = (self.places, self.plan(body, goal));
        body.remember(&self.links.places, goal.weight);
        body.set_rotation(root, plan.rotations[0]);
        body.set_rotation(middle, plan.rotations[1]);
        body.refresh_all(&self.links.places);
        // Under an uneven scale, bones change length as they turn.
        let (effort, planned) = (Effort::default(), body.position(root) + plan.span);
        if body.position(tip).distance(planned) > effort.tolerance * plan.length {
            chain::reach(&self.links.links, body, &Goal { position: planned, ..*goal }, effort);
        }
        self.links.orient_tip(body, goal.rotation);
        self.links.finish(body, goal.weight);
        Ok(Outcome::new(body.position(tip).distance(goal.position), effort.tolerance * plan.length))
    }

    /// The root's and the middle joint's new rotations in parent space, for the goal's position and pole,
    /// with the pose left as it is. Under an uneven scale they are only near.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    #[inline]
    pub fn rotations(&self, body: &Body<'_>, goal: &Goal) -> Result<[Quat; 2]> {
        body.check(&self.links.skeleton)?;
        goal.check()?;
        Ok(self.plan(body, goal).rotations)
    }

    fn plan(&self, body: &Body<'_>, goal: &Goal) -> Plan {
        let [root, middle, tip] = [
            body.position(self.places[0]),
            body.position(self.places[1]),
            body.position(self.places[2]),
        ];
        let (upper, lower, target, pole) =
            (middle - root, tip - middle, goal.position - root, goal.pole.map(|pole| pole - root));
        let (a, b) = (upper.length(), lower.length());
        let distance = self.soften(target.length(), a + b).clamp((a - b).abs(), a + b);

        let chord = (upper + lower)
            .try_normalize()
            .unwrap_or_else(|| turn::any_side(upper.normalize_or(Vec3::X)));
        let side = turn::side(upper, chord, a + b, || pole.unwrap_or_default());
        let hinge = side.cross(chord);
        // In the limb's plane, with the chord along x and the side along y, by the law of cosines.
        let flat = |v: Vec3| glam::Vec2::new(v.dot(chord), v.dot(side));
        let along = if distance > 0.0 {
            (distance * distance + (a - b) * (a + b)) / (2.0 * distance)
        } else {
            0.0
        };
        let new_upper = glam::Vec2::new(along, ((a - along) * (a + along)).max(0.0).sqrt());
        let new_lower = glam::Vec2::new(distance, 0.0) - new_upper;
        let unit = 1.0 / ((a + b) * (a + b));
        let turn = |from: glam::Vec2, to: glam::Vec2, length: f32| {
            turn::by_ratio(
                hinge,
                from.dot(to) * unit,
                to.perp_dot(from) * unit,
                length * length * unit,
            )
        };
        let (upper_turn, lower_turn) =
            (turn(flat(upper), new_upper, a), turn(flat(lower), new_lower, b));

        let aim = target.try_normalize().unwrap_or(chord);
        let root_turn = quat::mul(turn::aim(chord, side, aim, pole), upper_turn);
        let middle_turn = quat::mul(upper_turn.conjugate(), lower_turn);
        let rotations =
            [body.turned(self.places[0], root_turn), body.turned(self.places[1], middle_turn)];
        Plan { rotations, span: aim * distance, length: a + b }
    }

    fn soften(&self, distance: f32, length: f32) -> f32 {
        let zone = self.softness * length;
        let beyond = distance - (length - zone);
        if beyond > 0.0 && zone > 0.0 {
            length - zone * libm::expf(-beyond / zone)
        } else {
            distance
        }
    }
}

struct Plan {
    rotations: [Quat; 2],
    /// From the root to where the tip will be.
    span: Vec3,
    length: f32,
}
