//! One of a crowd's characters in the pipeline, with what the game gives for its pose.

use std::cell::Cell;

use glam::Vec3;

use super::Character;
use crate::evaluate::{self, LastAdjusted, Subject, Work};
use crate::ik::{Body, Ground};
use crate::plan::Plan;
use crate::{Player, Result};

/// What the game gives for all characters of one call.
pub(super) trait Hooks<C> {
    fn has_closure(&self, _character: &C) -> bool {
        false
    }

    fn run_closure(&mut self, _character: &mut C, _body: &mut Body<'_>) -> Result<()> {
        Ok(())
    }

    fn senses(&self) -> bool {
        false
    }

    fn sense(&mut self, _: &mut C, _index: usize, _stage: usize, _body: &Body<'_>) -> Result<()> {
        Ok(())
    }
}

pub(super) struct Nothing;

impl<C> Hooks<C> for Nothing {}

pub(super) struct Closure<F>(pub F);

impl<C: Character, F: FnMut(&mut C, &mut Body<'_>) -> Result<()>> Hooks<C> for Closure<F> {
    fn has_closure(&self, character: &C) -> bool {
        character.needs_adjusting()
    }

    fn run_closure(&mut self, character: &mut C, body: &mut Body<'_>) -> Result<()> {
        (self.0)(character, body)
    }
}

pub(super) struct GroundQuery<G>(pub G);

impl<C: AsMut<Player>, G: FnMut(usize, Vec3) -> Option<Ground>> Hooks<C> for GroundQuery<G> {
    fn senses(&self) -> bool {
        true
    }

    fn sense(
        &mut self,
        character: &mut C,
        index: usize,
        stage: usize,
        body: &Body<'_>,
    ) -> Result<()> {
        character.as_mut().sense(stage, body, &mut |point| (self.0)(index, point))
    }
}

pub(super) struct Member<'a, C, H> {
    pub character: &'a mut C,
    /// In the crowd.
    pub index: usize,
    pub hooks: &'a mut H,
    pub last_adjusted: LastAdjusted,
    /// Set if its pose must wait for others, so that their springs are stepped together.
    pub is_swinging: &'a Cell<bool>,
}

impl<C: Character, H: Hooks<C>> Subject for Member<'_, C, H> {
    #[inline]
    fn character(&self) -> evaluate::Character<'_> {
        self.character.player().character()
    }

    #[inline(always)]
    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> Result<()> {
        self.character.write_plan(plan)
    }

    #[inline]
    fn has_closure(&self) -> bool {
        self.hooks.has_closure(self.character)
    }

    fn run_closure(&mut self, body: &mut Body<'_>) -> Result<()> {
        if !self.has_closure() {
            return Ok(());
        }
        let player = self.character.player();
        player.require_parent_space("IK")?;
        body.elapsed = self.last_adjusted.take_elapsed(&player.pacing);
        self.hooks.run_closure(self.character, body)
    }

    fn sense(&mut self, stage: usize, body: &Body<'_>) -> Result<()> {
        self.hooks.sense(self.character, self.index, stage, body)
    }

    fn swing(&mut self, work: &mut Work) -> bool {
        self.is_swinging.set(self.character.player_mut().is_some());
        if !self.is_swinging.get() {
            evaluate::show_springs(self.character(), work);
        }
        !self.is_swinging.get()
    }
}
