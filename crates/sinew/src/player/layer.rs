//! Layers: each plays clips of its own over those below.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::fade::{Fade, Weight};
use super::playable::Playable;
use super::timeline::Timeline;
use crate::pose::{Mask, Pose, check_weight};
use crate::{Clip, Result, Skeleton, Time, limits};

#[derive(Clone, Debug)]
pub(crate) enum Mode {
    Override,
    Additive(Arc<Pose>),
    ModelSpace,
}

/// How a layer's clips go over what is below. Cloning is cheap, so players can share one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    pub(crate) name: Arc<str>,
    pub(crate) mode: Mode,
    pub(crate) mask: Option<Mask>,
    weight: f32,
}

impl Layer {
    /// A layer that overrides every joint, at weight 1. While it plays nothing, it changes nothing.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), mode: Mode::Override, mask: None, weight: 1.0 }
    }

    /// Limits the layer to some joints.
    pub fn mask(self, mask: Mask) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Sets the weight to start with, from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Makes the layer add how its clips differ from `reference`: often the rest pose, or a clip's
    /// first frame. For breathing, leaning and recoil.
    pub fn additive(self, reference: Pose) -> Self {
        Self { mode: Mode::Additive(Arc::new(reference)), ..self }
    }

    /// Makes the layer override rotations in model space, so that a masked attack points where it was
    /// animated to, however the hips below it turn.
    pub fn model_space(self) -> Self {
        Self { mode: Mode::ModelSpace, ..self }
    }

    /// Whether the layer treats all joints alike and replaces what is below.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.mask.is_none() && matches!(self.mode, Mode::Override)
    }

    pub(crate) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        check_weight(self.weight)?;
        if let Some(mask) = &self.mask {
            mask.planes_for(skeleton)?;
        }
        match &self.mode {
            Mode::Additive(pose) => {
                skeleton.check_same(pose.skeleton(), || "the reference pose".into())
            }
            _ => Ok(()),
        }
    }
}

/// What a layer is doing, from [`Player::layer`](super::Player::layer).
#[derive(Clone, Debug)]
pub struct LayerState {
    pub(crate) timeline: Timeline<Playable>,
    pub(crate) weight: Weight,
    pub(crate) weight_fade: Fade,
    pub(crate) settings: Layer,
}

impl LayerState {
    pub(crate) fn new(settings: Layer, is_base: bool) -> Self {
        let weight = Weight::steady(settings.weight);
        Self { timeline: Timeline::new(is_base), weight, weight_fade: Fade::default(), settings }
    }

    /// The layer's name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.settings.name
    }

    /// The clip last asked for. One that has played to its end stays, holding its last pose. Of a
    /// controller's blend space, it is the heaviest clip.
    #[must_use]
    #[inline]
    pub fn clip(&self) -> Option<&Clip> {
        self.timeline.current().map(|playback| playback.source.clip())
    }

    /// Where that clip is, in seconds from its start; 0 without one.
    #[must_use]
    pub fn time(&self) -> f32 {
        self.exact_time().seconds() as f32
    }

    /// Where that clip is, in ticks.
    #[must_use]
    pub fn exact_time(&self) -> Time {
        self.timeline
            .current()
            .map_or(Time::ZERO, |playback| playback.source.clip_time(playback.clock.time))
    }

    /// Whether there is no clip, or it has played to its end.
    #[must_use]
    pub fn is_finished(&self) -> bool {
        self.timeline.is_finished()
    }

    /// Whether a cross-fade is running.
    #[must_use]
    pub fn is_fading(&self) -> bool {
        self.timeline.fade.is_running()
    }

    /// The layer's own weight.
    #[must_use]
    #[inline]
    pub fn weight(&self) -> f32 {
        self.weight.at(self.weight_fade.progress())
    }

    /// Each clip that shows, with its time in seconds and its weight within the layer.
    pub fn mix(&self) -> impl Iterator<Item = (&Clip, f32, f32)> {
        self.timeline.weighted().flat_map(|(playback, weight)| {
            let mut clips = ArrayVec::<_, { limits::BLEND_CLIPS }>::new();
            let add =
                |clip, time: Time, share| clips.push((clip, time.seconds() as f32, weight * share));
            playback.source.for_each_clip(playback.clock.time, add);
            clips
        })
    }

    /// The clips that wait their turn.
    pub fn queued(&self) -> impl ExactSizeIterator<Item = &Clip> {
        self.timeline.queue.iter().map(|(playable, _)| playable.clip())
    }

    /// How much the layer shows, before its mask.
    #[inline]
    pub(crate) fn strength(&self) -> f32 {
        self.weight() * self.timeline.coverage()
    }

    /// Whether nothing below shows.
    #[inline]
    pub(crate) fn covers(&self) -> bool {
        self.settings.is_plain() && self.strength() == 1.0
    }
}
