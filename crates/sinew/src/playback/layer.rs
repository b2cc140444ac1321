//! One layer: its timeline, and the samples that it shows.

use arrayvec::ArrayVec;

use super::fade::FadingWeight;
use super::held::HeldPoses;
use super::ranges::OpenRanges;
use super::source::Source;
use super::timeline::{Timeline, Track};
use crate::plan::{Layer, LayerStep, Momentum, Sample, SampleSource, Step, Steps};
use crate::{Clip, Time, limits};

/// Who decides what a layer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    Game,
    /// A controller. The current track, if there is one, shows its state.
    State,
    /// The game, in place of a controller's state, until what it plays has ended.
    OneOff,
}

/// What a layer is doing, from [`Player::layer`](crate::Player::layer).
#[derive(Clone, Debug)]
#[repr(C)]
pub struct LayerState {
    pub(crate) weight: FadingWeight,
    pub(crate) driver: Driver,
    /// Whether its settings treat all joints alike and replace what is below.
    pub(crate) is_plain: bool,
    /// Whether the matcher chooses its clips.
    pub(crate) is_matched: bool,
    pub(crate) ranges: OpenRanges,
    pub(crate) timeline: Timeline<Source>,
    pub(crate) settings: Layer,
    /// `None` while no range is open.
    pub(crate) range_clip: Option<Clip>,
    /// There, whenever a track plays one of them.
    pub(crate) held: Option<Box<HeldPoses>>,
}

impl LayerState {
    pub(crate) fn new(settings: Layer, is_base: bool, driver: Driver) -> Self {
        Self {
            weight: FadingWeight::steady(settings.first_weight()),
            driver,
            is_plain: settings.is_plain(),
            is_matched: false,
            timeline: Timeline::new(is_base),
            settings,
            ranges: OpenRanges::default(),
            range_clip: None,
            held: None,
        }
    }

    /// The layer's name.
    #[must_use]
    pub fn name(&self) -> &str {
        self.settings.name()
    }

    /// The clip last asked for, unless that was a pose. One that has played to its end stays, holding
    /// its last pose. Of a controller's blend space, it is the heaviest clip.
    #[must_use]
    #[inline]
    pub fn clip(&self) -> Option<&Clip> {
        self.timeline.current()?.source.clip()
    }

    /// Where that clip is, in seconds from its start; 0 without one.
    #[must_use]
    pub fn time(&self) -> f32 {
        self.exact_time().seconds() as f32
    }

    /// Where that clip is, in ticks.
    #[must_use]
    pub fn exact_time(&self) -> Time {
        self.timeline.current().map_or(Time::ZERO, |track| track.source.clip_time(track.clock.time))
    }

    /// Whether nothing plays, or the clip has played to its end. A pose never ends.
    #[must_use]
    pub fn is_finished(&self) -> bool {
        self.timeline.is_finished()
    }

    /// Whether a cross-fade or an inertial transition is running.
    #[must_use]
    #[inline]
    pub fn is_fading(&self) -> bool {
        self.timeline.is_fading()
    }

    /// The layer's own weight.
    #[must_use]
    #[inline]
    pub fn weight(&self) -> f32 {
        self.weight.get()
    }

    /// Each clip that shows, with its time in seconds and its weight within the layer.
    pub fn mix(&self) -> impl Iterator<Item = (&Clip, f32, f32)> {
        self.timeline.weighted().flat_map(|(track, weight)| {
            let mut clips = ArrayVec::<_, { limits::BLEND_CLIPS }>::new();
            self.for_each_sample(track, |sample| {
                let scaled = |(clip, time, share): (_, Time, f32)| {
                    (clip, time.seconds() as f32, weight * share)
                };
                clips.extend(sample.as_clip().map(scaled));
            });
            clips
        })
    }

    /// The weight within the layer of what showed before its last [inertial](crate::Play::inertial)
    /// transition: 1 at the switch, and 0 once it is over.
    #[must_use]
    pub fn inertia(&self) -> f32 {
        let progress = self.timeline.progress(Time::ZERO);
        self.momentum().map_or(0.0, |_| self.timeline.weight(0, progress))
    }

    /// The clips that wait their turn.
    pub fn queued(&self) -> impl ExactSizeIterator<Item = &Clip> {
        let queue = self.timeline.queue.iter();
        queue.map(|(source, _)| source.clip().expect("only clips are queued"))
    }

    /// The momentum that the first track plays, if it does, with its age.
    #[inline]
    pub(super) fn momentum(&self) -> Option<(&Momentum, Time)> {
        match self.timeline.tracks.first()?.source {
            Source::Momentum { age } => Some((&self.held.as_ref()?.momentum, age)),
            _ => None,
        }
    }

    /// How much of the layer shows anything after a further `step`, at which the fade has this `progress`.
    #[inline(always)]
    pub(super) fn coverage(&self, progress: f32, step: Time) -> f32 {
        let hollow = self.momentum().map_or(0.0, |(momentum, age)| {
            self.timeline.weight(0, progress) * (1.0 - momentum.coverage_at(age + step))
        });
        (self.timeline.coverage(progress) - hollow).max(0.0)
    }

    /// Writes the layer's part of a plan: nothing, if it does not show.
    #[inline(always)]
    pub(super) fn write_steps<'a>(&'a self, steps: &mut impl Steps<'a>) {
        let weight = self.weight();
        if self.timeline.tracks.is_empty() || weight == 0.0 {
            return;
        }
        let progress = self.timeline.progress(Time::ZERO);
        let layer = (!self.is_plain).then_some(&self.settings);
        steps.push(Step::Layer(LayerStep {
            layer,
            weight,
            coverage: self.coverage(progress, Time::ZERO),
        }));
        for (slot, track) in self.timeline.tracks.iter().enumerate() {
            let weight = self.timeline.weight(slot, progress);
            self.for_each_sample(
                track,
                #[inline(always)]
                |sample| {
                    if sample.weight * weight > 0.0 {
                        steps.push(Step::Sample(sample.weight(sample.weight * weight)));
                    }
                },
            );
        }
    }

    /// Visits what a track shows, each with its share of the track.
    #[inline(always)]
    fn for_each_sample<'a>(&'a self, track: &'a Track<Source>, mut visit: impl FnMut(Sample<'a>)) {
        match (&track.source, &self.held) {
            (Source::Momentum { age }, Some(held)) => {
                let sample = Sample::new(SampleSource::Momentum(&held.momentum), *age);
                visit(sample.weight(held.momentum.coverage_at(*age)));
            }
            (Source::Pose, Some(held)) => visit(Sample::pose(&held.given.pose)),
            _ => track.for_each_clip(visit),
        }
    }
}

impl Track<Source> {
    /// What it shows, if that is one clip.
    #[inline(always)]
    pub(super) fn clip_sample(&self) -> Option<Sample<'_>> {
        let &Source::Clip { ref clip, interpolated, mirror } = &self.source else { return None };
        let mirrored = mirror.is_some();
        Some(Sample { mirrored, interpolated, ..Sample::clip(clip, self.clock.time) })
    }

    /// Visits each clip that shows, with its share of the track.
    #[inline(always)]
    pub(super) fn for_each_clip<'a>(&'a self, mut visit: impl FnMut(Sample<'a>)) {
        if let Some(sample) = self.clip_sample() {
            visit(sample);
        } else if let Source::Blend { space, position, mirror, .. } = &self.source {
            for (member, weight) in space.weighted(*position) {
                let sample = Sample::clip(&member.clip, space.time_of(member, self.clock.time));
                visit(Sample { mirrored: mirror.is_some(), weight, ..sample });
            }
        }
    }
}
