//! IK solvers and stages on a player.

use std::any::Any;

use super::Player;
use crate::adjust::{AttachedSolver, AttachedStage, IkId, Stage, StageId};
use crate::error::ensure;
use crate::ik::{Goal, Solver};
use crate::math::Mat3x4;
use crate::playback::{LayerState, Source};
use crate::{Error, Result, limits};

impl Player {
    /// Adds a solver, which does nothing until it has a goal. Solvers run in the order added, after the
    /// layers and overrides, and before the palette and attachments.
    ///
    /// # Errors
    /// It is for another skeleton, or there are too many.
    pub fn add_ik(&mut self, solver: impl Into<Solver>) -> Result<IkId> {
        let solver = solver.into();
        self.asset().skeleton().check_same(solver.skeleton(), || "the IK solver".into())?;
        let index = self.adjustments.solvers().len();
        limits::check("IK solvers", index + 1, limits::SOLVERS)?;
        self.adjustments.in_model_space_mut().solvers.push(AttachedSolver::new(solver));
        Ok(IkId(index as u8))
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
        let solvers = self.adjustments.solvers();
        ensure!(id.index() < solvers.len(), "the IK solver is another player's");
        if !goals.is_empty() {
            solvers[id.index()].solver.check_count(goals.len())?;
            goals.iter().try_for_each(Goal::check)?;
            self.require_parent_space("IK")?;
        }
        let stored = &mut self.adjustments.solvers_mut()[id.index()].goals;
        stored.clear();
        stored.extend_from_slice(goals);
        Ok(())
    }

    /// Adds a stage, such as [`Feet`](crate::ik::Feet). Stages run in the order added, after the
    /// overrides, and before the solvers unless they [follow them](Stage::follows_ik).
    ///
    /// # Errors
    /// The stage refuses the skeleton, or there are too many.
    pub fn add_stage<S: Stage + Clone>(&mut self, stage: S) -> Result<StageId<S>> {
        stage.check(self.asset().skeleton())?;
        let index = self.adjustments.stages().len();
        limits::check("stages", index + 1, limits::SOLVERS)?;
        self.adjustments.in_model_space_mut().stages.push(AttachedStage::new(stage));
        Ok(StageId::new(index))
    }

    /// One of the stages.
    ///
    /// # Errors
    /// The id is another player's.
    pub fn stage<S: Stage>(&self, id: StageId<S>) -> Result<&S> {
        let attached = self.adjustments.stages().get(usize::from(id.index));
        let stage = attached.map(|attached| &**attached.stage as &dyn Any);
        stage.and_then(<dyn Any>::downcast_ref).ok_or_else(foreign_stage)
    }

    /// One of the stages, to tell it something.
    ///
    /// # Errors
    /// The id is another player's.
    pub fn stage_mut<S: Stage>(&mut self, id: StageId<S>) -> Result<&mut S> {
        let attached = self.adjustments.stages_mut().get_mut(usize::from(id.index));
        let stage = attached.map(|attached| &mut **attached.stage as &mut dyn Any);
        stage.and_then(<dyn Any>::downcast_mut).ok_or_else(foreign_stage)
    }

    /// Removes every stage.
    pub fn clear_stages(&mut self) {
        self.adjustments.in_model_space_mut().stages.clear();
    }

    /// Says where the character is, from model space to the world, for springs and for stages that
    /// [sense](Stage::sense) it. It is at the origin at first.
    ///
    /// # Errors
    /// The matrix is flat or not finite.
    pub fn set_place(&mut self, to_world: impl Into<Mat3x4>) -> Result<()> {
        let to_world = to_world.into();
        ensure!(to_world.inverse().is_some(), "the character's matrix is flat or not finite");
        self.adjustments.in_model_space_mut().place = to_world;
        Ok(())
    }

    /// Whether the asset's own clips make the whole pose, so that their [bounds](crate::crowd::Bounds::of) hold
    /// it. They do not with overrides, goals, stages, springs, or a pose or clip from elsewhere, also a queued one.
    #[must_use]
    pub fn shows_only_its_clips(&self) -> bool {
        let is_own = |source: &Source| match source {
            Source::Clip { clip, .. } => self.asset().clips().contains(clip),
            Source::Blend { .. } | Source::Momentum { .. } => true,
            Source::Pose => false,
        };
        let plays_own = |layer: &LayerState| {
            let queued = layer.timeline.queue.iter().map(|(source, _)| source);
            layer.timeline.tracks.iter().map(|track| &track.source).chain(queued).all(is_own)
        };
        self.adjustments.overrides.is_empty()
            && !self.adjustments.needs_body()
            && self.asset().secondary().is_none()
            && self.playback.layers.iter().all(plays_own)
    }
}

fn foreign_stage() -> Error {
    Error::Invalid("the stage is another player's".into())
}
