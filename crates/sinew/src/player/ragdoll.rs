//! Getting up from a ragdoll.

use super::Player;
use crate::adjust::{Ragdoll, StageId};
use crate::{Clip, Error, Play, Result, Time, Transform};

/// The seconds in which the animation goes over to the clip, unseen behind the bodies.
const UNSEEN: f32 = 0.15;

impl Player {
    /// Plays the one of `clips` whose first pose is most like the fallen bodies, and returns its index. The
    /// `character` is moved and turned to lie as they do, but keeps its height, so put it on the ground first. The
    /// bodies stay where they were last set, and fade out over `seconds`; so stop setting them.
    ///
    /// # Errors
    /// There is no clip, one does not fit, or a number is not finite. Nothing changes.
    pub fn get_up(
        &mut self,
        ragdoll: StageId<Ragdoll>,
        clips: &[Clip],
        character: &mut Transform,
        seconds: f32,
    ) -> Result<usize> {
        let fade = Time::fade(seconds)?;
        let stage = self.stage_mut(ragdoll)?;
        stage.target(0)?;
        let mut best: Option<(usize, Transform, f32)> = None;
        for (index, clip) in clips.iter().enumerate() {
            let (place, miss) = stage.fit(clip, *character)?;
            best = best.filter(|&(.., least)| least <= miss).or(Some((index, place, miss)));
        }
        let (index, place, _) =
            best.ok_or_else(|| Error::Invalid("there is no clip to get up by".into()))?;
        super::matching::into_model(place.into())?;
        self.play(&clips[index], Play::once().inertial(UNSEEN))?;
        self.set_place(place)?;
        let stage = self.stage_mut(ragdoll)?;
        stage.move_to(place.into());
        stage.release_after(Time::fade(UNSEEN)?, fade);
        *character = place;
        Ok(index)
    }
}
