//! Playing one clip by name.

use std::borrow::Cow;

use bevy::prelude::*;
use sinew::Play;
use sinew::player::LayerId;

use crate::SinewPlayer;

/// The clip that a character plays. Change or replace it, and the character fades to the new clip.
///
/// A clip that is playing goes on, and one that has ended stays so, unless it [restarts](Self::restarting). So this can
/// be set in every frame.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone)]
#[non_exhaustive]
pub struct Playing {
    /// The clip's name.
    pub clip: Cow<'static, str>,
    /// Whether it starts over at its end. If not, it holds its last pose.
    pub looping: bool,
    /// 1 by default. A negative one plays backwards.
    pub speed: f32,
    /// The seconds of the fade to it; 0.2 by default. A character's first clip starts at once.
    pub fade: f32,
    /// How many seconds into the clip it starts.
    pub start: Option<f32>,
    /// Whether the clip starts over each time that this component is set. Off by default.
    pub restarts: bool,
}

impl Playing {
    /// Plays a clip over and over.
    pub fn looping(clip: impl Into<Cow<'static, str>>) -> Self {
        Self {
            clip: clip.into(),
            looping: true,
            speed: 1.0,
            fade: 0.2,
            start: None,
            restarts: false,
        }
    }

    /// Plays a clip to its end.
    pub fn once(clip: impl Into<Cow<'static, str>>) -> Self {
        Self { looping: false, ..Self::looping(clip) }
    }

    /// Sets the [speed](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets the [fade](Self::fade).
    #[must_use]
    pub fn with_fade(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }

    /// Sets the [start](Self::start), so that a crowd is not in step.
    #[must_use]
    pub fn starting_at(self, seconds: f32) -> Self {
        Self { start: Some(seconds), ..self }
    }

    /// Has the clip [start over](Self::restarts), for one attack after another.
    #[must_use]
    pub fn restarting(self) -> Self {
        Self { restarts: true, ..self }
    }

    fn apply(&self, character: &mut SinewPlayer) -> sinew::Result<()> {
        let SinewPlayer { player, attached, .. } = character;
        let clip = player.asset().clip(&self.clip)?;
        let how = if self.looping { Play::looping() } else { Play::once() };
        let how = how.speed(self.speed).fade(self.fade);
        let how = self.start.map_or(how, |start| how.start_at(start));
        if self.restarts {
            player.play(&clip, how)?;
        } else if player.clip() == Some(&clip) && attached.looping == Some(!self.looping) {
            player.play(&clip, how.start_at(player.time()))?;
        } else {
            player.change(&clip, how)?;
        }
        attached.looping = Some(self.looping);
        // A controller's state that shows this very clip keeps its own speed.
        if player
            .as_controller()
            .is_some_and(|controller| !controller.is_playing_one_off(LayerId::BASE))
        {
            return Ok(());
        }
        player.layer_mut(LayerId::BASE).set_clip_speed(self.speed)
    }
}

pub(crate) fn play_clips(
    mut characters: Query<(Entity, &Playing, &mut SinewPlayer), Changed<Playing>>,
) {
    for (entity, playing, mut player) in &mut characters {
        player.attached.clip_failed =
            !player.attempt(entity, "play its clip", |player| playing.apply(player));
    }
}
