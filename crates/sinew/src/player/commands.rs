//! Telling a layer what to play.

use super::{LayerId, Play, Player, ToClip};
use crate::curve::Ease;
use crate::error::ensure;
use crate::plan::Sample;
use crate::playback::{CheckedPlay, Context, Driver, LayerState, Source};
use crate::pose::{Pose, check_weight};
use crate::{Clip, Error, Result, Time};

/// Commands to one layer, from [`Player::layer_mut`]. A command that fails changes nothing, and each
/// fails for a layer of another player.
///
/// On a layer of a controller, what is played is a [one-off](crate::Controller::play_one_off). While such
/// a layer shows its state, it refuses `queue`, `stop`, `seek` and `set_clip_speed`.
#[derive(Debug)]
pub struct LayerMut<'a> {
    pub(super) player: &'a mut Player,
    pub(super) id: LayerId,
}

impl LayerMut<'_> {
    /// Fades to a clip from its start, even if it is playing already, and clears the queue. The
    /// base layer's very first clip starts with a cut, so that the rest pose never flashes.
    ///
    /// # Errors
    /// The clip is unknown or for another skeleton, a number in `how` is out of range, the skeleton
    /// cannot be mirrored, or the clip's level cannot go with an override, a mask or a mode that is in use.
    pub fn play(&mut self, clip: impl ToClip, how: Play) -> Result<()> {
        let (source, how) = self.admit(&clip, how)?;
        let (layer, context) = self.take_over();
        layer.play(source, how, context);
        Ok(())
    }

    /// As [`play`](Self::play), unless this is the layer's clip already, on the same side: then it does
    /// nothing, whatever else `how` says, so it can be called every frame. A loop that is still fading
    /// out comes back from where it is.
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    #[inline]
    pub fn change(&mut self, clip: impl ToClip, how: Play) -> Result<()> {
        let wanted = clip.to_clip(self.player.asset())?;
        let layer = self.layer()?;
        let is_playing = !layer.is_matched
            && layer.timeline.current().is_some_and(|track| {
                track.source.clip() == Some(wanted)
                    && track.source.mirror().is_some() == how.is_mirrored()
            });
        if is_playing {
            return how.checked().map(drop);
        }
        let (source, how) = self.admit(&clip, how)?;
        let (layer, context) = self.take_over();
        layer.resume(source, how, context);
        Ok(())
    }

    /// Plays a clip when the one before it next ends, loops or turns round; at once if that one has
    /// ended or there is none. No time is lost in between.
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    pub fn queue(&mut self, clip: impl ToClip, how: Play) -> Result<()> {
        let (source, how) = self.admit(&clip, how)?;
        let (layer, context) = self.unless_in_state()?;
        layer.enqueue(source, how, context);
        Ok(())
    }

    /// Goes over to [motion matching](crate::matching) in one of the asset's databases, until something else is
    /// played. It does nothing if the layer is at that already, so it can be called every frame.
    ///
    /// # Errors
    /// There is no such database, or another layer is matching.
    pub fn play_matching(&mut self, database: &str) -> Result<()> {
        let index = self.player.asset().database_index(database)?;
        let is_matched = self.layer()?.is_matched;
        match self.player.playback.matching() {
            Some(matcher) if is_matched && matcher.database == index => return Ok(()),
            matcher => {
                ensure!(is_matched || matcher.is_none(), "another layer is matching already")
            }
        }
        self.take_over();
        self.player.playback.start_matching(self.id, index, None);
        Ok(())
    }

    /// Fades to a copy of a whole pose, from physics or from [a frame](crate::Frame::copy_pose), and
    /// clears the queue. It blends as a clip does, and never ends. Of `how`, only the fade counts; while
    /// an earlier pose still shows, that is [inertial](Play::inertial).
    ///
    /// # Errors
    /// The pose is for another skeleton or not finite, or `how` is mirrored or has a number out of range.
    pub fn play_pose(&mut self, pose: &Pose, how: Play) -> Result<()> {
        let how = self.admit_pose(pose, how)?;
        let (layer, context) = self.take_over();
        layer.play_pose(pose, how, context);
        Ok(())
    }

    /// As [`play_pose`](Self::play_pose), unless the layer plays a pose already: then this one takes
    /// its place, and a fade goes on. Call it every frame for a pose that moves.
    ///
    /// # Errors
    /// As for [`play_pose`](Self::play_pose).
    pub fn change_pose(&mut self, pose: &Pose, how: Play) -> Result<()> {
        if !self.layer()?.timeline.is_playing(&Source::Pose) {
            return self.play_pose(pose, how);
        }
        self.admit_pose(pose, how)?;
        let (layer, context) = self.player.playback.layer_mut(self.id);
        layer.held_mut(context.asset).given.move_to(pose);
        Ok(())
    }

    /// Fades to nothing over `seconds`, so that what is below shows, and clears the queue. It can be
    /// called every frame.
    ///
    /// # Errors
    /// The time is negative or not finite.
    pub fn stop(&mut self, seconds: f32) -> Result<()> {
        let length = Time::fade(seconds)?;
        let (layer, context) = self.unless_in_state()?;
        layer.stop(length, Ease::LINEAR, false, context);
        Ok(())
    }

    /// Cuts to a time in the layer's clip, with no markers or root motion on the way there. Beyond its
    /// ends, a loop wraps and a clip played once stops. From 0 to a repeating clip's
    /// [loop start](Clip::loop_start), it goes to that start.
    ///
    /// # Errors
    /// The time is not finite.
    pub fn seek(&mut self, seconds: impl Into<f64>) -> Result<()> {
        let time = Time::from_seconds(seconds)?;
        self.unless_in_state()?.0.timeline.seek(time);
        self.player.pacing.cut();
        Ok(())
    }

    /// Changes the [speed](Play::speed) of the layer's clip. Fades are not affected.
    ///
    /// # Errors
    /// The speed is not from -1,000 to 1,000.
    pub fn set_clip_speed(&mut self, speed: f32) -> Result<()> {
        let (layer, _) = self.unless_in_state()?;
        match layer.clip() {
            Some(_) => layer.timeline.set_speed(speed),
            None => Play::once().speed(speed).checked().map(drop),
        }
    }

    /// Cuts to a weight. At 0 the layer costs no pose work, but its clock and events go on.
    ///
    /// # Errors
    /// The weight is not from 0 to 1.
    pub fn set_weight(&mut self, weight: f32) -> Result<()> {
        self.fade_weight(weight, 0.0)
    }

    /// Moves to a weight over `seconds`. It can be called every frame: a fade to the same weight that
    /// will be done as soon goes on.
    ///
    /// # Errors
    /// The weight is not from 0 to 1, or the time is negative or not finite.
    pub fn fade_weight(&mut self, weight: f32, seconds: f32) -> Result<()> {
        let weight = check_weight(weight)?;
        let length = Time::fade(seconds)?;
        if self.layer()?.weight.needs_fade(weight, length) {
            self.player.playback.layer_mut(self.id).0.weight.fade(weight, length);
        }
        Ok(())
    }

    #[inline]
    fn layer(&self) -> Result<&LayerState> {
        let layer = self.player.playback.layers.get(self.id.index());
        layer.ok_or_else(|| Error::Invalid("the layer is another player's".into()))
    }

    /// The layer, which is the player's, to play something of the game's on it.
    fn take_over(&mut self) -> (&mut LayerState, Context<'_>) {
        if let Some(logic) = &self.player.logic {
            logic.end_first_cut(&mut self.player.playback);
        }
        let (layer, context) = self.player.playback.layer_mut(self.id);
        if layer.driver == Driver::State {
            layer.driver = Driver::OneOff;
        }
        (layer, context)
    }

    fn unless_in_state(&mut self) -> Result<(&mut LayerState, Context<'_>)> {
        let layer = self.layer()?;
        ensure!(
            layer.driver != Driver::State,
            "layer {:?} shows a controller's state; force another state, or play a one-off clip first",
            layer.name()
        );
        Ok(self.player.playback.layer_mut(self.id))
    }

    fn admit(&self, clip: &impl ToClip, how: Play) -> Result<(Source, CheckedPlay)> {
        let asset = self.player.asset();
        let clip = clip.to_clip(asset)?;
        clip.check_skin(asset.skin())?;
        self.check_level(clip)?;
        let mirror = if how.is_mirrored() { Some(asset.mirror()?.axis) } else { None };
        let source =
            Source::Clip { clip: clip.clone(), mirror, interpolated: how.is_interpolated() };
        Ok((source, how.checked()?))
    }

    fn admit_pose(&self, pose: &Pose, how: Play) -> Result<CheckedPlay> {
        self.layer()?;
        ensure!(!how.is_mirrored(), "a pose cannot be played mirrored");
        Sample::pose(pose).check(self.player.asset())?;
        how.checked()
    }

    /// Refuses a clip that would mix level 1 or 2 with what needs level 0.
    fn check_level(&self, clip: &Clip) -> Result<()> {
        const LAYER: &str = "a masked, additive or model-space layer";
        let Player { playback, adjustments, .. } = &*self.player;
        if !self.layer()?.is_plain {
            self.player.require_parent_space(LAYER)?;
            return clip.require_parent_space(LAYER);
        }
        if playback.layers.iter().any(|layer| !layer.is_plain && layer.clip().is_some()) {
            clip.require_parent_space(LAYER)?;
        }
        if adjustments.has_goals() {
            clip.require_parent_space("IK")?;
        }
        if adjustments.overrides.is_empty() {
            Ok(())
        } else {
            clip.require_parent_space("an override")
        }
    }
}
