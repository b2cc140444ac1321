//! IK solvers with their goals.

use crate::ik::{Body, Goal, Outcome, Solver};
use crate::reserved::Reserved;

/// One of a player's IK solvers, from [`Player::add_ik`](crate::Player::add_ik).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IkId(pub(crate) u8);

impl IkId {
    /// Its place in the order of solving.
    #[must_use]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct AttachedSolver {
    pub solver: Solver,
    /// As many as the solver takes, or none while it is off. They were checked when they were set.
    pub goals: Reserved<Goal>,
}

impl AttachedSolver {
    pub fn new(solver: Solver) -> Self {
        Self { goals: Reserved::new(solver.goals()), solver }
    }

    /// `None` while it is off.
    pub fn apply(&self, body: &mut Body<'_>) -> Option<Outcome> {
        (!self.goals.is_empty()).then(|| self.solver.solve(body, &self.goals).ok())?
    }
}
