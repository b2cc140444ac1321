use std::sync::Arc;

use glam::Vec3;

use super::body::Place;
use super::links::{Link, Links};
use super::{Body, Effort, Goal, Limit, Outcome, chain, collarbone, turn};
use crate::error::ensure;
use crate::math::quat;
use crate::{JointId, Result, Skeleton, sort};

/// Several tips below one root, such as two hands on a spine. Cloning is cheap.
///
/// Each branch reaches with its own joints first. Then, as in FABRIK, each tells where its base would
/// have to be, and the shared joints turn to serve them all. So a spine bends only when an arm is too
/// short, and goals that conflict get a compromise. Collarbones, known by their names, stay as they were
/// animated unless they are given a [limit](Self::with_limit).
#[derive(Clone, Debug)]
pub struct Tree {
    shared: Arc<Shared>,
    effort: Effort,
}

#[derive(Clone, Debug)]
struct Shared {
    branches: Vec<Branch>,
    /// Every branch's joints, parents first.
    places: Vec<Place>,
    /// The root and all below it.
    subtree: Vec<Place>,
}

#[derive(Clone, Debug)]
struct Branch {
    links: Links,
    /// The first link that is this branch's alone, or the tip.
    first_unshared: usize,
}

/// Going a little further than asked ends the approach to a branch's full reach in a few rounds.
const OVERSHOOT: f32 = 1.2;

impl Tree {
    pub(super) fn tip_joints(&self) -> impl Iterator<Item = JointId> {
        self.shared.branches.iter().map(|branch| branch.links.tip().joint)
    }

    /// The joints from `root` to each of the `tips`.
    ///
    /// # Errors
    /// There is no tip, a tip is not below the root, or one is another or above it.
    pub fn new(skeleton: &Skeleton, root: JointId, tips: &[JointId]) -> Result<Self> {
        ensure!(!tips.is_empty(), "a tree needs at least one tip");
        let mut all = tips
            .iter()
            .map(|&tip| Links::with_a_bone(skeleton, root, tip))
            .collect::<Result<Vec<_>>>()?;
        all.iter_mut().for_each(|links| _ = collarbone::fix(links));
        let users = |place: &Place| all.iter().filter(|links| links.places.contains(place)).count();
        let branch = |links: &Links| {
            let unshared = links.places.iter().position(|place| users(place) == 1);
            ensure!(
                unshared.is_some(),
                "the tip {:?} is on the way to another",
                skeleton.name(links.tip().joint)
            );
            Ok(Branch { links: links.clone(), first_unshared: unshared.unwrap_or_default() })
        };
        let branches = all.iter().map(branch).collect::<Result<_>>()?;
        let mut places: Vec<_> = all.iter().flat_map(|links| links.places.clone()).collect();
        sort::ascending(&mut places);
        places.dedup();
        Ok(Self {
            shared: Arc::new(Shared { branches, places, subtree: Place::subtree(skeleton, root) }),
            effort: Effort::default(),
        })
    }

    /// Limits a joint.
    ///
    /// # Errors
    /// The joint is on no branch, or the limit's numbers are out of range.
    pub fn with_limit(mut self, joint: JointId, limit: Limit) -> Result<Self> {
        let skeleton = self.skeleton().clone();
        skeleton.check_joint(joint)?;
        let branches = Arc::make_mut(&mut self.shared).branches.iter_mut();
        let mut holders = branches.filter(|branch| branch.links.index_of(joint).is_ok()).peekable();
        ensure!(
            holders.peek().is_some(),
            "joint {:?} is on no branch of the tree",
            skeleton.name(joint)
        );
        holders.try_for_each(|branch| branch.links.set_limit(joint, limit)).map(|()| self)
    }

    /// Sets the tolerance and the cap on iterations.
    #[must_use]
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// The number of tips.
    #[must_use]
    pub fn tips(&self) -> usize {
        self.shared.branches.len()
    }

    /// Brings each tip to its goal, in the order of the tips. The outcome is that of the tip that is
    /// left farthest off. A goal's weight moves its target and its pole from where the branch was animated.
    ///
    /// # Errors
    /// The number of goals is wrong, one is not finite, or the pose is of another skeleton. The pose
    /// stays as it was.
    pub fn solve(&self, body: &mut Body<'_>, goals: &[Goal]) -> Result<Outcome> {
        body.check(self.skeleton())?;
        ensure!(
            goals.len() == self.tips(),
            "the tree has {} tips, but got {} goals",
            self.tips(),
            goals.len()
        );
        goals.iter().try_for_each(Goal::check)?;
        let Shared { branches, places, subtree } = &*self.shared;
        // The strongest goal's weight blends the whole solution in; the others' are relative to it.
        let weight = goals.iter().map(|goal| goal.weight).fold(0.0, f32::max);
        let mut points = std::mem::take(&mut body.scratch.targets);
        let share = |goal: &Goal| if weight > 0.0 { goal.weight / weight } else { 0.0 };
        let each = || branches.iter().zip(goals);
        points.clear();
        points
            .extend(each().map(|(branch, goal)| branch.tip(body).lerp(goal.position, share(goal))));
        points.extend(each().map(|(branch, goal)| {
            branch.middle(body).lerp(goal.pole.unwrap_or_default(), share(goal))
        }));
        body.remember(places, weight);
        branches.iter().for_each(|branch| branch.links.clamp(body));
        body.refresh_all(places);
        let (targets, poles) = points.split_at(goals.len());
        self.iterate(body, goals, targets, poles);
        body.scratch.targets = points;
        branches.iter().zip(goals).for_each(|(branch, goal)| branch.orient(body, goal, weight));
        body.weaken(places, weight);
        body.refresh_below(subtree);
        let outcomes = branches.iter().zip(goals).map(|(branch, goal)| {
            Outcome::new(branch.tip(body).distance(goal.position), self.tolerance(branch, body))
        });
        Ok(outcomes.fold(Outcome::new(0.0, 0.0), |worst, next| Outcome {
            reached: worst.reached && next.reached,
            distance: worst.distance.max(next.distance),
        }))
    }

    pub(super) fn skeleton(&self) -> &Skeleton {
        &self.shared.branches[0].links.skeleton
    }

    fn tolerance(&self, branch: &Branch, body: &Body<'_>) -> f32 {
        let bones = branch
            .links
            .places
            .windows(2)
            .map(|pair| body.position(pair[0]).distance(body.position(pair[1])));
        self.effort.tolerance * bones.sum::<f32>()
    }

    fn iterate(&self, body: &mut Body<'_>, goals: &[Goal], targets: &[Vec3], poles: &[Vec3]) {
        let branches = &self.shared.branches;
        for round in 0..=self.effort.iterations {
            let shared =
                branches.iter().flat_map(|branch| &branch.links.links[..branch.first_unshared]);
            shared
                .filter(|link| round > 0 && !link.is_fixed())
                .for_each(|link| self.serve(link, body, targets));
            for (((branch, goal), &position), &pole) in
                branches.iter().zip(goals).zip(targets).zip(poles)
            {
                // The rounds are many, so each does little by itself.
                let effort = Effort { iterations: self.effort.iterations.min(4), ..self.effort };
                let pole = goal.pole.and(Some(pole));
                chain::reach(
                    &branch.links.links[branch.first_unshared..],
                    body,
                    &Goal { position, pole, ..*goal },
                    effort,
                );
            }
            if branches.iter().zip(targets).all(|(branch, target)| {
                branch.tip(body).distance(*target) <= self.tolerance(branch, body)
            }) {
                return;
            }
        }
    }

    /// Turns a shared joint by its part of what moves each base below it by what its tip lacks.
    fn serve(&self, link: &Link, body: &mut Body<'_>, targets: &[Vec3]) {
        let (pivot, mut torque, mut inertia, mut joints) =
            (body.position(link.place), Vec3::ZERO, 0.0, 0);
        for (branch, &target) in self.shared.branches.iter().zip(targets) {
            if branch.links.places.contains(&link.place) {
                let arm = body.position(branch.links.places[branch.first_unshared]) - pivot;
                torque += arm.cross((target - branch.tip(body)).clamp_length_max(arm.length()));
                inertia += arm.length_squared();
                joints += branch.first_unshared;
            }
        }
        let turn = torque * (OVERSHOOT / (inertia * joints as f32).max(1e-30) * 2.0);
        let turned =
            body.turned(link.place, turn::about(turn.normalize_or_zero(), turn.length().min(0.3)));
        body.set_rotation(link.place, link.clamp(turned));
        body.refresh_all(&self.shared.places);
    }
}

impl Branch {
    fn tip(&self, body: &Body<'_>) -> Vec3 {
        body.position(self.links.tip().place)
    }

    /// The mean of the branch's own joints: a pole here keeps it bent as it is.
    fn middle(&self, body: &Body<'_>) -> Vec3 {
        let places = &self.links.places[self.first_unshared..];
        places.iter().map(|&place| body.position(place)).sum::<Vec3>() / places.len() as f32
    }

    fn orient(&self, body: &mut Body<'_>, goal: &Goal, strongest: f32) {
        let (tip, before) = (self.links.tip().place, body.rotation(self.links.tip().place));
        self.links.orient_tip(body, goal.rotation);
        if goal.weight < strongest {
            body.set_rotation(
                tip,
                quat::slerp(before, body.rotation(tip), goal.weight / strongest),
            );
        }
    }
}
