//! Weights on their way from one value to another.

use crate::Time;
use crate::curve::Ease;

/// A span of time that is running out. One of no length is over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Timer {
    pub elapsed: Time,
    pub length: Time,
}

impl Timer {
    pub fn new(length: Time) -> Self {
        Self { elapsed: Time::ZERO, length }
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.elapsed < self.length
    }

    pub fn left(&self) -> Time {
        self.length - self.elapsed
    }

    /// The time until it ends, if that is sooner than `limit`.
    #[inline]
    pub fn time_to_next_event(&self, limit: Time) -> Time {
        if self.is_running() { limit.min(self.left()) } else { limit }
    }

    /// Returns whether it ended in this step.
    #[inline]
    pub fn advance(&mut self, step: Time) -> bool {
        if !self.is_running() {
            return false;
        }
        self.elapsed = (self.elapsed + step).min(self.length);
        !self.is_running()
    }

    /// The share of the way gone at this pace, after a further `step`.
    #[inline]
    pub fn progress(&self, ease: Ease, step: Time) -> f32 {
        let elapsed = self.elapsed + step;
        if elapsed < self.length {
            ease.apply(elapsed.fraction_of(self.length)).clamp(0.0, 1.0)
        } else {
            1.0
        }
    }
}

/// A [`Timer`] of at most a second, in half the bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BriefTimer([u32; 2]);

impl BriefTimer {
    #[inline]
    pub fn get(self) -> Timer {
        let [elapsed, length] = self.0.map(|ticks| Time::from_ticks(ticks.into()));
        Timer { elapsed, length }
    }

    pub fn set(&mut self, timer: Timer) {
        self.0 = [timer.elapsed, timer.length].map(|time| time.ticks() as u32);
    }
}

/// Exactly `from` at 0, and exactly `to` at 1.
#[inline]
pub(super) fn between(from: f32, to: f32, progress: f32) -> f32 {
    (from * (1.0 - progress) + to * progress).min(1.0)
}

/// A layer's own weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FadingWeight {
    pub from: f32,
    pub to: f32,
    pub timer: Timer,
}

impl FadingWeight {
    pub fn steady(weight: f32) -> Self {
        Self { from: weight, to: weight, timer: Timer::default() }
    }

    #[inline]
    pub fn get(&self) -> f32 {
        if !self.timer.is_running() {
            return self.to;
        }
        between(self.from, self.to, self.timer.progress(Ease::LINEAR, Time::ZERO))
    }

    /// Whether a fade to `weight` would change anything: one that will be done as soon goes on.
    #[inline]
    pub fn needs_fade(&self, weight: f32, length: Time) -> bool {
        weight != self.to || length < self.timer.left()
    }

    pub fn fade(&mut self, to: f32, length: Time) {
        *self = Self { from: self.get(), to, timer: Timer::new(length) };
    }
}
