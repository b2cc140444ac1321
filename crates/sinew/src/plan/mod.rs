//! What to show: which clips, at what times and weights, on which layers.
//!
//! A [`Player`](crate::Player) writes a plan for each pose, and evaluation reads nothing else of what
//! plays. A game with a blend tree of its own can write one too:
//!
//! ```
//! # use sinew::{curve::*, glam::*, plan::*, *};
//! # let mut skeleton = Skeleton::builder();
//! # let hand = skeleton.add("Hand", None, Transform::IDENTITY);
//! # let skeleton = skeleton.build()?;
//! # let at = |name, x| Clip::builder(name, &skeleton).translation(hand, Channel::linear([(1.0, Vec3::X * x)])?).build();
//! # let (walk, run) = (at("Walk", 0.0)?, at("Run", 1.0)?);
//! # let hero = Asset::builder(&skeleton).build()?;
//! # let (player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
//! let mut plan = Plan::new();
//! plan.add(Sample::clip(&walk, Time::ZERO).weight(0.75))?;
//! plan.add(Sample::clip(&run, Time::ZERO).weight(0.25))?;
//! let frame = player.evaluate_plan(&plan, &mut buffers)?;
//! assert_eq!(frame.joint(hand).translation().x, 0.25);
//! # Ok::<(), Error>(())
//! ```

mod curves;
mod layer;
mod mixer;
mod momentum;
mod sample;

pub(crate) use curves::{CurveBlend, HeldCurve};
pub use layer::Layer;
pub(crate) use layer::Mode;
pub(crate) use mixer::{Mixer, MixerScratch};
pub(crate) use momentum::Momentum;
pub use sample::Sample;
pub(crate) use sample::SampleSource;

use crate::pose::check_weight;
use crate::reserved::Reserved;
use crate::{Asset, Result};

/// How one layer's samples go over what is below.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LayerStep<'a> {
    /// `None` for a layer that overrides every joint.
    pub layer: Option<&'a Layer>,
    pub weight: f32,
    /// The sum of its samples' weights, or 1 if that is more.
    pub coverage: f32,
}

impl LayerStep<'_> {
    /// How much the layer shows, before its mask.
    #[inline]
    pub fn strength(&self) -> f32 {
        self.weight * self.coverage
    }

    /// Whether nothing below shows.
    #[inline]
    pub fn covers(&self) -> bool {
        self.layer.is_none() && self.strength() == 1.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step<'a> {
    /// The samples up to the next layer are this one's.
    Layer(LayerStep<'a>),
    /// Its weight is above 0.
    Sample(Sample<'a>),
}

/// Layers from the bottom up, each with weighted samples. With none, it is the rest pose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan<'a> {
    steps: Reserved<Step<'a>>,
    /// Whether any sample has curves.
    has_curves: bool,
    /// Whether a game has added to it, so that its parts may be of any skeleton.
    is_unchecked: bool,
}

impl<'a> Plan<'a> {
    /// An empty plan.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn with_room(steps: usize) -> Self {
        Self { steps: Reserved::new(steps), ..Self::default() }
    }

    /// An empty plan in this one's memory, which can borrow anew. Keep one from frame to frame, and
    /// writing it allocates nothing.
    #[must_use]
    #[inline]
    pub fn recycle<'b>(self) -> Plan<'b> {
        Plan { steps: self.steps.recycle(), has_curves: false, is_unchecked: false }
    }

    /// Starts a layer over all that came before, at this weight in place of the layer's own.
    ///
    /// # Errors
    /// The weight is not from 0 to 1.
    pub fn add_layer(&mut self, layer: &'a Layer, weight: f32) -> Result<()> {
        let weight = check_weight(weight)?;
        self.is_unchecked = true;
        self.push(Step::Layer(LayerStep { layer: layer.unless_plain(), weight, coverage: 0.0 }));
        Ok(())
    }

    /// Adds a sample to the last layer, or else to a plain one. Where a layer's weights sum to less
    /// than 1, what is below shows; where to more, they are scaled down.
    ///
    /// # Errors
    /// The sample's weight is not from 0 to 1.
    pub fn add(&mut self, sample: Sample<'a>) -> Result<()> {
        if check_weight(sample.weight)? == 0.0 {
            return Ok(());
        }
        if self.steps.is_empty() {
            self.push(Step::Layer(LayerStep { layer: None, weight: 1.0, coverage: 0.0 }));
        }
        self.is_unchecked = true;
        self.push(Step::Sample(sample));
        let mut total = 0.0;
        for step in self.steps.iter_mut().rev() {
            match step {
                Step::Sample(sample) => total += sample.weight,
                Step::Layer(layer) => {
                    layer.coverage = total.min(1.0);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Every sample, from the bottom layer up.
    pub fn samples(&self) -> impl Iterator<Item = &Sample<'a>> {
        samples(&self.steps)
    }

    /// Adds another plan's layers.
    pub(crate) fn append(&mut self, other: &Plan<'a>) {
        self.steps.extend_from_slice(&other.steps);
        self.has_curves |= other.has_curves;
        self.is_unchecked |= other.is_unchecked;
    }

    #[inline]
    pub(crate) fn steps(&self) -> &[Step<'a>] {
        &self.steps
    }

    #[inline]
    pub(crate) fn has_curves(&self) -> bool {
        self.has_curves
    }

    /// Refuses what a game has added that does not fit the asset.
    #[inline]
    pub(crate) fn check(&self, asset: &Asset) -> Result<()> {
        if self.is_unchecked { self.check_steps(asset) } else { Ok(()) }
    }

    fn check_steps(&self, asset: &Asset) -> Result<()> {
        self.steps.iter().try_for_each(|step| match step {
            Step::Layer(step) => step.layer.map_or(Ok(()), |layer| layer.check(asset.skeleton())),
            Step::Sample(sample) => sample.check(asset),
        })
    }
}

/// What a plan's steps are written to.
pub(crate) trait Steps<'a> {
    fn push(&mut self, step: Step<'a>);
}

impl<'a> Steps<'a> for Plan<'a> {
    #[inline(always)]
    fn push(&mut self, step: Step<'a>) {
        self.has_curves |= matches!(&step, Step::Sample(sample) if sample.has_curves());
        self.steps.push(step);
    }
}

/// Each layer of `steps`, with the steps of its samples.
#[inline]
pub(crate) fn layers<'s, 'a>(
    steps: &'s [Step<'a>],
) -> impl Iterator<Item = (&'s LayerStep<'a>, &'s [Step<'a>])> {
    let runs = steps.chunk_by(|_, next| matches!(next, Step::Sample(_)));
    runs.filter_map(|run| match run {
        [Step::Layer(layer), samples @ ..] => Some((layer, samples)),
        _ => None,
    })
}

#[inline]
pub(crate) fn samples<'s, 'a>(steps: &'s [Step<'a>]) -> impl Iterator<Item = &'s Sample<'a>> {
    steps.iter().filter_map(|step| match step {
        Step::Sample(sample) => Some(sample),
        Step::Layer(_) => None,
    })
}
