//! A crowd's parts on rayon's threads.

use super::{Character, Crowd, Part};
use crate::ik::Body;
use crate::{Result, Time};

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
        run_all(self.parts(characters, rayon::current_num_threads()), &|part| part.run(step, None))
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
        run_all(parts, &|part| part.run(step, Some(&mut &adjust)))
    }
}

fn run_all<'a, C: Character + Send + 'a>(
    mut parts: impl Iterator<Item = Part<'a, C>> + Send,
    run: &(impl Fn(Part<'a, C>) -> Result<()> + Sync),
) -> Result<()> {
    let Some(part) = parts.next() else { return Ok(()) };
    let (own, others) = rayon::join(|| run(part), || run_all(parts, run));
    own.and(others)
}
