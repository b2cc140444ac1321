//! Playing clips on one character.
//!
//! ```
//! # use sinew::{curve::*, glam::*, *};
//! # let mut skeleton = Skeleton::builder();
//! # let hand = skeleton.add("Hand", None, Transform::IDENTITY);
//! # let skeleton = skeleton.build()?;
//! # let at = |name, x| Clip::builder(name, &skeleton).translation(hand, Channel::linear([(1.0, Vec3::X * x)])?).build();
//! # let hero = Asset::builder(&skeleton).clip(at("Idle", 0.0)?).clip(at("Walk", 1.0)?).build()?;
//! let mut player = Player::new(&hero);
//! let mut buffers = Buffers::new(&hero, Skinning::Linear);
//!
//! player.play("Idle", Play::looping())?;
//! player.change("Walk", Play::looping().fade(0.2))?;
//! player.update(0.1)?;
//! let frame = player.evaluate(&mut buffers);
//! assert_eq!(frame.joint(hand).translation().x, 0.5); // half way through the fade
//! # Ok::<(), Error>(())
//! ```

mod adjusting;
mod commands;
mod evaluate;
mod layers;
mod matching;
mod overrides;
mod ragdoll;
mod saving;
mod secondary;
mod to_clip;
mod warping;

pub use commands::LayerMut;
pub use matching::Matching;
pub use to_clip::ToClip;

use crate::adjust::Adjustments;
pub use crate::adjust::IkId;
pub use crate::asset::Socket;
use crate::clip::RootMotion;
use crate::evaluate::Pacing;
pub use crate::evaluate::{Buffers, Detail, Frame};
use crate::logic::Logic;
pub use crate::machine::LayerId;
pub use crate::plan::Layer;
use crate::playback::Playback;
pub use crate::playback::{Animator, Event, EventKind, LayerState, Play};
pub use crate::snapshot::Snapshot;
use crate::{Asset, Clip, Error, Result, Time};

/// One character. It plays clips as it is told, or as its [controller](crate::Controller) decides.
///
/// Each frame, give it commands, [`update`](Self::update) it, and, if the character is to be seen,
/// [`evaluate`](Self::evaluate) it. A command that fails changes nothing, and none moves the pose
/// before time passes unless it says that it is a cut.
///
/// A frame allocates nothing within the character's room. The first time that more is needed, the room
/// grows; [`reserve`](Self::reserve) does that beforehand. The manual's page on playing lists the room.
#[derive(Clone, Debug)]
pub struct Player {
    pub(crate) playback: Playback,
    pub(crate) logic: Option<Box<Logic>>,
    pub(crate) adjustments: Adjustments,
    pub(crate) pacing: Pacing,
}

impl Player {
    /// A player with one layer, showing the rest pose.
    #[must_use]
    pub fn new(asset: &Asset) -> Self {
        let base = layers::game_layer(Layer::new("Base"), true);
        Self {
            playback: Playback::new(asset, vec![base], 12),
            logic: None,
            adjustments: Adjustments::new(asset, 1),
            pacing: Pacing::new(),
        }
    }

    pub(crate) fn driven_by(logic: Logic, playback: Playback) -> Self {
        let adjustments = Adjustments::new(&playback.asset, 0);
        Self { playback, logic: Some(Box::new(logic)), adjustments, pacing: Pacing::new() }
    }

    /// Sets aside the room that a busy character needs, for the layers that it has by now, so that even
    /// the first frame to need it allocates nothing. Clones keep the room.
    pub fn reserve(&mut self) {
        let Playback { asset, layers, events, guides, .. } = &mut self.playback;
        guides.get_or_insert_default();
        events.make_room(32);
        for layer in layers {
            layer.timeline.queue.to_mut().make_room(4);
            layer.held_mut(asset);
        }
        // Whether it can be mirrored is told when that is asked for.
        _ = asset.mirror();
        self.adjustments.overrides.0.to_mut().make_room(8);
        self.logic.iter_mut().for_each(|logic| logic.stepper.reserve());
    }

    /// Lets `seconds` pass, and replaces the [events](Self::events) and the
    /// [root motion](Self::root_motion) with those of this step. A controller's transition that comes due
    /// on the way fires at its own instant, and the time left over goes to the new state.
    ///
    /// # Errors
    /// The step is negative, not finite, more than a million loops of a clip, or over an hour of a
    /// controller's. To run backwards, [set the speed](Self::set_speed). Or, once, a controller was given
    /// the id of another machine's input.
    #[inline]
    pub fn update(&mut self, seconds: impl Into<f64>) -> Result<()> {
        self.advance(Time::step(seconds.into())?)
    }

    /// As [`update`](Self::update), by an exact time.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    #[inline(always)]
    pub fn advance(&mut self, step: Time) -> Result<()> {
        let Self { playback, logic, .. } = self;
        let scaled = playback.begin_update(step, |step| {
            logic.as_mut().map_or(Ok(()), |logic| logic.stepper.begin_update(step))
        })?;
        match logic {
            Some(logic) => logic.advance(playback, scaled),
            None => playback.advance(scaled),
        }
        self.adjustments.advance(scaled);
        self.pacing.count_update(step);
        Ok(())
    }

    /// The asset that is played.
    #[must_use]
    #[inline]
    pub fn asset(&self) -> &Asset {
        &self.playback.asset
    }

    /// Fades the base layer to a clip from its start. See [`LayerMut::play`].
    ///
    /// # Errors
    /// The clip is unknown or does not fit, or a number in `how` is out of range.
    pub fn play(&mut self, clip: impl ToClip, how: Play) -> Result<()> {
        self.layer_mut(LayerId::BASE).play(clip, how)
    }

    /// Fades the base layer to a clip, unless it is playing already. See [`LayerMut::change`].
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    #[inline]
    pub fn change(&mut self, clip: impl ToClip, how: Play) -> Result<()> {
        self.layer_mut(LayerId::BASE).change(clip, how)
    }

    /// Plays a clip on the base layer after those before it. See [`LayerMut::queue`].
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    pub fn queue(&mut self, clip: impl ToClip, how: Play) -> Result<()> {
        self.layer_mut(LayerId::BASE).queue(clip, how)
    }

    /// Cuts to a time in the base layer's clip. See [`LayerMut::seek`].
    ///
    /// # Errors
    /// The time is not finite.
    pub fn seek(&mut self, seconds: impl Into<f64>) -> Result<()> {
        self.layer_mut(LayerId::BASE).seek(seconds)
    }

    /// The base layer's clip.
    #[must_use]
    pub fn clip(&self) -> Option<&Clip> {
        self.layer(LayerId::BASE).clip()
    }

    /// Where the base layer's clip is, in seconds.
    #[must_use]
    pub fn time(&self) -> f32 {
        self.layer(LayerId::BASE).time()
    }

    /// Whether the base layer has no clip, or has played it to its end.
    #[must_use]
    pub fn is_finished(&self) -> bool {
        self.layer(LayerId::BASE).is_finished()
    }

    /// What happened in the last update, in order.
    #[must_use]
    pub fn events(&self) -> &[Event] {
        &self.playback.events
    }

    /// How far the last update moved the character, by clips that
    /// [have root motion](Clip::with_root_motion).
    #[must_use]
    pub fn root_motion(&self) -> RootMotion {
        self.playback.root_motion
    }

    /// Sets the speed of all clips and fades; 1 at first. At a negative one, clips run backwards
    /// while fades still go forwards.
    ///
    /// # Errors
    /// The speed is not from -1,000 to 1,000, or is negative in a controller, whose logic cannot run
    /// backwards.
    pub fn set_speed(&mut self, speed: f32) -> Result<()> {
        if speed < 0.0 && self.logic.is_some() {
            return Err(Error::number("a controller's speed", speed, "at least 0"));
        }
        self.playback.forget_caches();
        self.playback.speed.set(speed)
    }

    /// The speed of all clips and fades.
    #[must_use]
    pub fn speed(&self) -> f32 {
        self.playback.speed.value
    }

    /// Stops or restarts the flow of time. Commands and a controller's inputs still work while paused.
    pub fn set_paused(&mut self, paused: bool) {
        self.playback.paused = paused;
    }

    /// Whether time stands still.
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.playback.paused
    }

    /// Sets how often and how finely the pose is computed. Clocks, events and root motion never skip.
    ///
    /// A pose is kept between updates by a [crowd](crate::crowd), and by buffers that only this player uses.
    #[inline]
    pub fn set_detail(&mut self, detail: Detail) {
        self.pacing.set(detail);
    }

    /// How often and how finely the pose is computed.
    pub fn detail(&self) -> Detail {
        self.pacing.detail
    }

    /// Whether the [detail](Self::set_detail) asks for a new pose. With [`evaluate_into`](Self::evaluate_into),
    /// ask after every update, and leave the palette as it is while this is false.
    #[must_use]
    pub fn is_pose_due(&self) -> bool {
        self.pacing.is_due
    }
}

impl AsMut<Self> for Player {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}
