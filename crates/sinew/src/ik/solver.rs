use super::{Aim, Body, Chain, Goal, LookAt, Outcome, Tree, TwoBone};
use crate::error::ensure;
use crate::{JointId, Result, Skeleton};

/// Any of the solvers that a [player](crate::Player::add_ik) can hold. Each converts into it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Solver {
    /// A chain.
    Chain(Chain),
    /// A limb.
    TwoBone(TwoBone),
    /// A gaze.
    LookAt(LookAt),
    /// Several tips.
    Tree(Tree),
    /// A weapon.
    Aim(Aim),
}

impl Solver {
    /// The number of goals that it takes: one, but for a tree.
    #[must_use]
    pub fn goals(&self) -> usize {
        if let Self::Tree(tree) = self { tree.tips() } else { 1 }
    }

    /// Solves for one goal, or for one for each of a tree's tips.
    ///
    /// # Errors
    /// The number of goals is wrong, one is not finite, or the pose is of another skeleton.
    pub fn solve(&self, body: &mut Body<'_>, goals: &[Goal]) -> Result<Outcome> {
        self.check_count(goals.len())?;
        match self {
            Self::Chain(chain) => chain.solve(body, &goals[0]),
            Self::TwoBone(limb) => limb.solve(body, &goals[0]),
            Self::LookAt(gaze) => gaze.solve(body, &goals[0]),
            Self::Tree(tree) => tree.solve(body, goals),
            Self::Aim(aim) => aim.solve(body, &goals[0]),
        }
    }

    pub(crate) fn check_count(&self, goals: usize) -> Result<()> {
        ensure!(
            goals == self.goals(),
            "the IK solver takes {} goals, but got {goals}",
            self.goals()
        );
        Ok(())
    }

    /// Visits its tips. It reads only those, and the joints above them.
    #[inline]
    pub(crate) fn for_each_tip(&self, mut visit: impl FnMut(JointId)) {
        match self {
            Self::Chain(Chain { links, .. })
            | Self::TwoBone(TwoBone { links, .. })
            | Self::LookAt(LookAt { links, .. }) => visit(links.tip().joint),
            Self::Tree(tree) => tree.tip_joints().for_each(visit),
            Self::Aim(aim) => aim
                .support
                .iter()
                .map(|(arm, _)| arm.links.tip().joint)
                .chain([aim.weapon])
                .for_each(visit),
        }
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        match self {
            Self::Chain(Chain { links, .. })
            | Self::TwoBone(TwoBone { links, .. })
            | Self::LookAt(LookAt { links, .. }) => &links.skeleton,
            Self::Tree(tree) => tree.skeleton(),
            Self::Aim(aim) => &aim.spine.skeleton,
        }
    }
}

macro_rules! from {
    ($($kind:ident),+) => {$(
        impl From<$kind> for Solver {
            fn from(solver: $kind) -> Self {
                Self::$kind(solver)
            }
        }
    )+};
}
from!(Chain, TwoBone, LookAt, Tree, Aim);
