//! Clocks, fades, layers, queues, events and root motion. What comes out is a [`Plan`].

mod animator;
pub(crate) mod clock;
mod demand;
mod event;
pub(crate) mod fade;
pub(crate) mod given_pose;
mod held;
mod layer;
pub(crate) mod matcher;
pub(crate) mod pilot;
mod play;
mod ranges;
pub(crate) mod source;
pub(crate) mod space;
pub(crate) mod speed;
mod stride;
mod switch;
pub(crate) mod timeline;
mod travel;
mod update;
pub(crate) mod warp;

pub use animator::Animator;
pub use event::{Event, EventKind};
pub(crate) use layer::Driver;
pub use layer::LayerState;
use matcher::Matcher;
pub(crate) use play::CheckedPlay;
pub use play::Play;
pub(crate) use ranges::OpenRanges;
pub(crate) use source::Source;
use speed::Speed;
pub(crate) use switch::Context;
use warp::Warps;

use crate::clip::{CurveId, RootMotion};
use crate::machine::LayerId;
use crate::plan::{CurveBlend, LayerStep, Plan, Step, Steps};
use crate::reserved::Reserved;
use crate::{Asset, Time};

/// All that plays on one character.
#[derive(Clone, Debug)]
pub(crate) struct Playback {
    pub asset: Asset,
    pub layers: Box<[LayerState]>,
    pub speed: Speed,
    pub paused: bool,
    /// How long nothing will happen but clocks and fades running. It is a cache, which a command empties.
    uneventful: Time,
    /// Whether the base layer plays one clip of the game's at full weight, and that is all. Also a cache.
    is_solo: bool,
    /// Whether a step has root motion to work out, and if that is blended. Also caches.
    travels: bool,
    blends_travel: bool,
    pub events: Reserved<Event>,
    pub root_motion: RootMotion,
    /// There if the asset has a matching database, and once a warp has been asked for, or room for one.
    pub guides: Option<Box<Guides>>,
}

/// What bends a character's way. Most have neither.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guides {
    pub matcher: Matcher,
    pub warps: Warps,
}

impl Playback {
    /// With room for so many `events` in an update.
    pub fn new(asset: &Asset, layers: Vec<LayerState>, events: usize) -> Self {
        Self {
            asset: asset.clone(),
            layers: layers.into(),
            speed: Speed::ONE,
            paused: false,
            uneventful: Time::ZERO,
            is_solo: false,
            travels: false,
            blends_travel: false,
            events: Reserved::new(events),
            root_motion: RootMotion::NONE,
            guides: (!asset.databases().is_empty()).then(Box::default),
        }
    }

    pub fn add_layer(&mut self, layer: LayerState) {
        let layers = std::mem::take(&mut self.layers);
        self.layers = layers.into_iter().chain([layer]).collect();
    }

    /// A layer, to change it.
    pub fn layer_mut(&mut self, id: LayerId) -> (&mut LayerState, Context<'_>) {
        self.forget_caches();
        let context = Context { asset: &self.asset, reversed: self.speed.is_backwards() };
        (&mut self.layers[id.index()], context)
    }

    pub fn forget_caches(&mut self) {
        self.uneventful = Time::ZERO;
        self.is_solo = false;
    }

    /// Adds what plays to a plan.
    #[inline(always)]
    pub fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) {
        if self.is_solo
            && let Some(sample) = self.layers[0].timeline.tracks[0].clip_sample()
        {
            plan.push(Step::Layer(LayerStep { layer: None, weight: 1.0, coverage: 1.0 }));
            plan.push(Step::Sample(sample));
        } else {
            self.write_layers(plan);
        }
    }

    fn write_layers<'a>(&'a self, plan: &mut Plan<'a>) {
        self.layers.iter().for_each(|layer| layer.write_steps(plan));
    }

    /// A curve's value, as the plan would give it.
    pub fn curve(&self, id: CurveId) -> f32 {
        let mut blend = CurveBlend::new(id, 0.0);
        self.layers.iter().for_each(|layer| layer.write_steps(&mut blend));
        blend.value()
    }
}
