//! A crowd's parts on rayon's threads.

use glam::Vec3;

use super::member::{Closure, GroundQuery, Nothing};
use super::{Character, Crowd, CrowdSlice};
use crate::ik::{Body, Ground};
use crate::{Player, Result, Time};

impl Crowd {
    /// As [`update`](Self::update), on all of rayon's threads. It needs the cargo feature `rayon`.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn par_update<C: Character + Send>(
        &mut self,
        characters: &mut [C],
        seconds: impl Into<f64>,
    ) -> Result<()> {
        let step = Some(Time::step(seconds.into())?);
        run_all(self.parts(characters, rayon::current_num_threads()), &|part| {
            part.run(step, &mut Nothing)
        })
    }

    /// As [`update_on`](Self::update_on), on all of rayon's threads. It needs the cargo feature `rayon`.
    ///
    /// # Errors
    /// As for [`update_on`](Self::update_on).
    pub fn par_update_on<C: Character + AsMut<Player> + Send>(
        &mut self,
        characters: &mut [C],
        seconds: impl Into<f64>,
        ground: impl Fn(usize, Vec3) -> Option<Ground> + Sync,
    ) -> Result<()> {
        let step = Some(Time::step(seconds.into())?);
        let parts = self.parts(characters, rayon::current_num_threads());
        run_all(parts, &|part| part.run(step, &mut GroundQuery(&ground)))
    }

    /// As [`update_with`](Self::update_with), on all of rayon's threads. It needs the cargo feature `rayon`.
    ///
    /// # Errors
    /// As for [`update_with`](Self::update_with).
    pub fn par_update_with<C: Character + Send>(
        &mut self,
        characters: &mut [C],
        seconds: impl Into<f64>,
        adjust: impl Fn(&mut C, &mut Body<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let step = Some(Time::step(seconds.into())?);
        let parts = self.parts(characters, rayon::current_num_threads());
        run_all(parts, &|part| part.run(step, &mut Closure(&adjust)))
    }
}

fn run_all<'a, C: Character + Send + 'a>(
    mut parts: impl Iterator<Item = CrowdSlice<'a, C>> + Send,
    run: &(impl Fn(CrowdSlice<'a, C>) -> Result<()> + Sync),
) -> Result<()> {
    let Some(part) = parts.next() else { return Ok(()) };
    let (first, others) = rayon::join(|| run(part), || run_all(parts, run));
    first.and(others)
}
