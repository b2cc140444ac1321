use std::sync::Arc;

use glam::{Quat, Vec3};

use super::bend::Bone;
use super::limit::Kind;
use super::links::{Link, Links};
use super::{Body, Effort, Goal, Limit, Outcome, collarbone, points, turn};
use crate::math::quat;
use crate::{JointId, Result, Skeleton, Transform};

/// FABRIK on the joints from a root down to a tip. Cloning is cheap.
///
/// It only turns joints, each by as little as it can, so bones keep their lengths and their twist. A
/// target out of reach gets the nearest pose. A collarbone, known by its name, stays as it was animated
/// unless it is given a [limit](Self::with_limit); as the root, it turns up to 20° for what the arm lacks.
#[derive(Clone, Debug)]
#[doc(alias = "fabrik")]
pub struct Chain {
    pub(super) links: Arc<Links>,
    effort: Effort,
    /// Whether the root is a collarbone that has no limit of its own.
    shrugs: bool,
}

impl Chain {
    /// The chain from `root` to `tip`.
    ///
    /// # Errors
    /// The tip is not below the root.
    pub fn new(skeleton: &Skeleton, root: JointId, tip: JointId) -> Result<Self> {
        let mut links = Links::with_a_bone(skeleton, root, tip)?;
        let shrugs = collarbone::fix(&mut links) == Some(0);
        Ok(Self { links: Arc::new(links), effort: Effort::default(), shrugs })
    }

    /// Limits a joint. The tip's limit applies to a goal's rotation.
    ///
    /// # Errors
    /// The joint is not in the chain, or the limit's numbers are out of range.
    pub fn with_limit(mut self, joint: JointId, limit: Limit) -> Result<Self> {
        self.shrugs &= joint != self.links.links[0].joint;
        Arc::make_mut(&mut self.links).set_limit(joint, limit).map(|()| self)
    }

    /// Sets the tolerance and the cap on iterations.
    #[must_use]
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Brings the tip to the goal.
    ///
    /// # Errors
    /// The goal is not finite, or the pose is of another skeleton. The pose stays as it was.
    pub fn solve(&self, body: &mut Body<'_>, goal: &Goal) -> Result<Outcome> {
        body.check(&self.links.skeleton)?;
        goal.check()?;
        body.remember(&self.links.places, goal.weight);
        if self.shrugs {
            collarbone::shrug(&self.links.links, body, goal.position);
        }
        let length = reach(&self.links.links, body, goal, self.effort);
        self.links.orient_tip(body, goal.rotation);
        self.links.finish(body, goal.weight);
        Ok(Outcome::new(
            body.position(self.links.tip().place).distance(goal.position),
            self.effort.tolerance * length,
        ))
    }
}

/// Turns all links but the last, and refreshes them. Returns the chain's length.
pub(super) fn reach(links: &[Link], body: &mut Body<'_>, goal: &Goal, effort: Effort) -> f32 {
    let last = links.len() - 1;
    let Some(first) = links[..last].iter().position(|link| !link.is_fixed()) else { return 0.0 };
    let tip = links[last].place;
    let links = &links[first..];
    let (length, planned) = fabrik(links, body, goal, effort);
    let mut miss = body.position(tip).distance(goal.position);
    // Limits, and uneven scale above a bone, keep the joints from where FABRIK put them.
    let tolerance = effort.tolerance * length;
    if miss > tolerance && (miss - planned).abs() > 1e-5 * length
        || links.iter().any(Link::is_limited)
    {
        let mut lead = Vec3::ZERO;
        for _ in 0..effort.iterations {
            if miss <= tolerance {
                break;
            }
            descend(links, body, goal.position + lead);
            // Leading the target by what is still missing saves most of the crawl near a limit.
            let left = goal.position - body.position(tip);
            miss = left.length();
            lead = if planned <= tolerance { (lead + left) * LEAD } else { Vec3::ZERO };
        }
    }
    length
}

/// How much of its lead the target keeps from one sweep to the next.
const LEAD: f32 = 0.8;

/// Solves on points, and turns the joints to match, from the root down. Returns the chain's length, and
/// the distance that the points were left at.
fn fabrik(links: &[Link], body: &mut Body<'_>, goal: &Goal, effort: Effort) -> (f32, f32) {
    let root = body.position(links[0].place);
    let mut bones = std::mem::take(&mut body.scratch.bones);
    bones.clear();
    for links in segments(links) {
        bones.push(Bone::new(offset(links, body)));
    }
    let pole = goal.pole.map(|pole| pole - root);
    let solution =
        points::solve(&mut bones, goal.position - root, pole, || hinge_side(links, body), effort);

    // Each joint's turn is found in model space as it was, which is only refreshed at the end. `carried`
    // is how the joints above have turned the bone already.
    let mut carried = solution.turn;
    let mut wanted = root;
    for (index, (links, bone)) in segments(links).zip(&bones).enumerate() {
        let link = &links[0];
        let old = offset(links, body);
        let swing = match bone.length > 1e-6 * solution.length {
            true => turn::rough_arc(
                old * (1.0 / bone.length),
                quat::rotate(carried.conjugate(), bone.direction),
                1.0,
            ),
            false => Quat::IDENTITY,
        };
        carried = quat::normalize(quat::mul(carried, swing));
        wanted += bone.offset();
        body.set_rotation(
            link.place,
            link.clamp(body.turned(link.place, if index == 0 { carried } else { swing })),
        );
    }
    links.iter().for_each(|link| body.refresh(link.place));
    body.scratch.bones = bones;
    (solution.length, wanted.distance(goal.position))
}

/// From the first link to the last, in model space.
#[inline]
fn offset(links: &[Link], body: &Body<'_>) -> Vec3 {
    body.position(links[links.len() - 1].place) - body.position(links[0].place)
}

/// Each joint that may turn, with the fixed ones after it and the next that may, or the tip.
fn segments(mut links: &[Link]) -> impl Iterator<Item = &[Link]> {
    std::iter::from_fn(move || {
        let inner = links.get(1..links.len() - 1)?;
        let end = 1 + inner.iter().take_while(|link| link.is_fixed()).count();
        let segment = &links[..=end];
        links = &links[end..];
        Some(segment)
    })
}

/// The side that the first inner hinge bends out to, as it turns towards the middle of its range.
fn hinge_side(links: &[Link], body: &Body<'_>) -> Option<Vec3> {
    links[1..links.len() - 1].iter().find_map(|link| {
        let Kind::Hinge { axis, range: [min, max] } = link.limit.0 else { return None };
        let angle = turn::angle_about(
            quat::toward(
                quat::mul(link.rest.conjugate(), body.rotation(link.place)),
                Quat::IDENTITY,
            ),
            axis,
        );
        let swing = quat::rotate(body.rotation(link.place), axis.cross(link.bone));
        Some(
            body.parent_matrix(link.place).transform_vector(swing)
                * (angle - min.midpoint(max)).signum(),
        )
    })
}

/// One sweep of cyclic coordinate descent: from the tip up, each joint aims the tip at the target as
/// well as its limit allows. It works in each parent's own space, so any scale is exact.
fn descend(links: &[Link], body: &mut Body<'_>, target: Vec3) {
    let inner = &links[..links.len() - 1];
    let mut tip = body.local(links[links.len() - 1].place).translation;
    for link in inner.iter().rev() {
        let local = body.local(link.place);
        let above = body.parent_matrix(link.place);
        let to = turn::direction_in(above.linear(), target - body.position(link.place));
        let rotation =
            link.swing(local.rotation, quat::rotate(local.rotation, tip * local.scale), to);
        body.set_rotation(link.place, rotation);
        tip = Transform { rotation, ..local }.transform_point(tip);
    }
    links.iter().for_each(|link| body.refresh(link.place));
}
