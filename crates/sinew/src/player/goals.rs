//! Inverse kinematics on a player.

use super::Player;
use crate::error::ensure;
use crate::ik::{Goal, Solver};
use crate::reserved::Reserved;
use crate::{Result, limits};

/// One of a player's IK solvers, from [`Player::add_ik`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IkId(u8);

impl IkId {
    /// Its place in the order of solving.
    #[must_use]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Attached {
    pub solver: Solver,
    /// As many as the solver takes, or none while it is off.
    pub goals: Reserved<Goal>,
}

impl Player {
    /// Adds a solver, which does nothing until it has a goal. Solvers run in the order added, after the
    /// layers and overrides, and before the palette and attachments.
    ///
    /// # Errors
    /// It is for another skeleton, or there are too many.
    pub fn add_ik(&mut self, solver: impl Into<Solver>) -> Result<IkId> {
        let solver = solver.into();
        self.asset.skeleton().check_same(solver.skeleton(), || "the IK solver".into())?;
        limits::check("IK solvers", self.solvers.len() + 1, limits::SOLVERS)?;
        self.solvers.push(Attached { goals: Reserved::new(solver.goals()), solver });
        Ok(IkId(self.solvers.len() as u8 - 1))
    }

    /// Sets a solver's goal until it is set again; `None` turns the solver off. It is a cut: fade with
    /// the goal's [weight](Goal::weight).
    ///
    /// # Errors
    /// The goal is not finite, the solver is a tree of several tips, or a clip of level 1 or 2 is
    /// playing or queued.
    pub fn set_goal(&mut self, id: IkId, goal: impl Into<Option<Goal>>) -> Result<()> {
        self.set_goals(id, goal.into().as_slice())
    }

    /// Sets a goal for each of a tree's tips. None at all turns it off.
    ///
    /// # Errors
    /// As for [`set_goal`](Self::set_goal), or the number of goals is wrong.
    pub fn set_goals(&mut self, id: IkId, goals: &[Goal]) -> Result<()> {
        ensure!(id.index() < self.solvers.len(), "the IK solver is another player's");
        if !goals.is_empty() {
            self.solvers[id.index()].solver.check_count(goals.len())?;
            goals.iter().try_for_each(Goal::check)?;
            self.require_parent_space("IK")?;
        }
        let own = &mut self.solvers[id.index()].goals;
        own.clear();
        own.extend_from_slice(goals);
        Ok(())
    }

    #[inline]
    pub(super) fn has_goals(&self) -> bool {
        self.solvers.iter().any(|attached| !attached.goals.is_empty())
    }

    /// Refuses a `feature` while a clip of level 1 or 2 is current or queued.
    pub(super) fn require_parent_space(&self, feature: &'static str) -> Result<()> {
        self.wanted_clips().try_for_each(|clip| clip.require_parent_space(feature))
    }
}
