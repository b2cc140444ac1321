//! One thread's share of a crowd.

use std::cell::Cell;

use glam::Vec3;

use super::Character;
use super::kind::Kind;
use super::member::{Closure, GroundQuery, Hooks, Member, Nothing};
use super::result_slice::ResultSlice;
use super::worker::Worker;
use crate::error::ensure;
use crate::evaluate;
use crate::ik::{Body, Ground};
use crate::{Error, Player, Result, Time};

/// The characters whose clocks run before any of them is posed. In so short a loop, their waits for memory
/// overlap.
const CHUNK: usize = 16;

/// Some of a crowd's characters with their share of its memory, from [`Crowd::parts`](super::Crowd::parts).
/// Each method does for them what the crowd's of that name does, with the same errors.
#[must_use = "its characters are not updated until it is run"]
pub struct CrowdSlice<'a, C> {
    pub(super) kinds: &'a [Kind],
    /// One for each kind.
    pub(super) workers: &'a mut [Worker],
    pub(super) characters: &'a mut [C],
    pub(super) results: ResultSlice<'a>,
    /// Its first character's index in the crowd.
    pub(super) first: usize,
}

impl<C: Character> CrowdSlice<'_, C> {
    /// See [`Crowd::update`](super::Crowd::update).
    pub fn update(self, seconds: impl Into<f64>) -> Result<()> {
        self.run(Some(Time::step(seconds.into())?), &mut Nothing)
    }

    /// See [`Crowd::update_on`](super::Crowd::update_on).
    pub fn update_on(
        self,
        seconds: impl Into<f64>,
        ground: impl FnMut(usize, Vec3) -> Option<Ground>,
    ) -> Result<()>
    where
        C: AsMut<Player>,
    {
        self.run(Some(Time::step(seconds.into())?), &mut GroundQuery(ground))
    }

    /// See [`Crowd::update_with`](super::Crowd::update_with).
    pub fn update_with(
        self,
        seconds: impl Into<f64>,
        adjust: impl FnMut(&mut C, &mut Body<'_>) -> Result<()>,
    ) -> Result<()> {
        self.run(Some(Time::step(seconds.into())?), &mut Closure(adjust))
    }

    /// See [`Crowd::evaluate`](super::Crowd::evaluate).
    pub fn evaluate(self) -> Result<()> {
        self.run(None, &mut Nothing)
    }

    /// See [`Crowd::evaluate_on`](super::Crowd::evaluate_on).
    pub fn evaluate_on(self, ground: impl FnMut(usize, Vec3) -> Option<Ground>) -> Result<()>
    where
        C: AsMut<Player>,
    {
        self.run(None, &mut GroundQuery(ground))
    }

    /// See [`Crowd::evaluate_with`](super::Crowd::evaluate_with).
    pub fn evaluate_with(
        self,
        adjust: impl FnMut(&mut C, &mut Body<'_>) -> Result<()>,
    ) -> Result<()> {
        self.run(None, &mut Closure(adjust))
    }

    pub(super) fn run(mut self, step: Option<Time>, hooks: &mut impl Hooks<C>) -> Result<()> {
        let mut result = Ok(());
        // A character's own code may have panicked in the last run, and left others unfinished.
        if self.workers.iter_mut().fold(false, |any, worker| any | worker.forget()) {
            self.results.slots.iter_mut().for_each(|slot| slot.stamp = None);
        }
        let mut fail = |index: usize, cause: Error| {
            let is_first =
                !matches!(&result, Err(Error::Character { index: known, .. }) if *known < index);
            if is_first {
                result = Err(Error::Character { index, cause: cause.into() });
            }
        };
        for start in (0..self.characters.len()).step_by(CHUNK) {
            let chunk = start..self.characters.len().min(start + CHUNK);
            let mut failed = 0_u32;
            for index in chunk.clone() {
                if let Err(cause) = step.map_or(Ok(()), |step| self.characters[index].advance(step))
                {
                    failed |= 1 << (index - start);
                    fail(self.first + index, cause);
                }
            }
            for index in chunk.filter(|index| failed >> (index - start) & 1 == 0) {
                if let Err(cause) = self.visit(index, hooks) {
                    fail(self.first + index, cause);
                }
            }
        }
        for (worker, kind) in self.workers.iter_mut().zip(self.kinds) {
            worker.swing(self.characters, kind, &mut self.results);
            worker.batches.flush(&mut worker.work, kind, &mut self.results);
        }
        result
    }

    #[inline(always)]
    fn visit(&mut self, index: usize, hooks: &mut impl Hooks<C>) -> Result<()> {
        let results = &mut self.results;
        let character = &mut self.characters[index];
        let slot = &results.slots[index];
        ensure!(
            character.player().asset().address() == slot.asset,
            "it took another asset as it was updated"
        );
        let kind = &self.kinds[slot.kind as usize];
        let worker = &mut self.workers[slot.kind as usize];
        let Worker { work, batches, swinging } = worker;
        let has_closure = hooks.has_closure(character);
        let stamp = character.player().pacing.stamp(has_closure || hooks.senses());
        if stamp.is_some() && results.slots[index].stamp == stamp {
            return Ok(());
        }
        let last_adjusted =
            if has_closure { results.last_adjusted[index] } else { Default::default() };
        let is_swinging = &Cell::new(false);
        let member =
            &mut Member { character, index: self.first + index, hooks, last_adjusted, is_swinging };
        evaluate::run(
            member,
            work,
            #[inline(always)]
            |progress, _, work| {
                results.slots[index].stamp = stamp;
                results.begin(index, kind, work);
                if is_swinging.get() {
                    swinging.push(index, &mut work.pose.planes);
                } else {
                    batches.take(progress, index, work, kind, results);
                }
            },
        )?;
        if has_closure {
            results.last_adjusted[index] = member.last_adjusted;
        }
        if is_swinging.get() && swinging.is_full() {
            worker.swing(self.characters, kind, results);
        }
        Ok(())
    }
}

impl<C> std::fmt::Debug for CrowdSlice<'_, C> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "CrowdSlice({:?})", self.first..self.first + self.characters.len())
    }
}
