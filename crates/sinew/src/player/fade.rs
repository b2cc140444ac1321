//! Weights on their way from one value to another.

use crate::Time;
use crate::curve::Ease;

/// The progress of a fade. One of no length is over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fade {
    pub elapsed: Time,
    pub length: Time,
    pub ease: Ease,
}

impl Fade {
    pub fn new(length: Time, ease: Ease) -> Self {
        Self { elapsed: Time::ZERO, length, ease }
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.elapsed < self.length
    }

    pub fn left(&self) -> Time {
        self.length - self.elapsed
    }

    /// The time until the fade ends, if that is sooner than `limit`.
    #[inline]
    pub fn quiet(&self, limit: Time) -> Time {
        if self.is_running() { limit.min(self.left()) } else { limit }
    }

    /// Returns whether the fade ended in this step.
    #[inline]
    pub fn advance(&mut self, step: Time) -> bool {
        if !self.is_running() {
            return false;
        }
        self.elapsed = (self.elapsed + step).min(self.length);
        !self.is_running()
    }

    /// The share of the way gone.
    #[inline]
    pub fn progress(&self) -> f32 {
        if self.is_running() {
            self.ease.apply(self.elapsed.fraction_of(self.length)).clamp(0.0, 1.0)
        } else {
            1.0
        }
    }
}

/// A weight at the start and at the end of a [`Fade`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Weight {
    pub from: f32,
    pub to: f32,
}

impl Weight {
    pub const fn steady(weight: f32) -> Self {
        Self { from: weight, to: weight }
    }

    /// Exactly `from` at 0, and exactly `to` at 1.
    #[inline]
    pub fn at(self, progress: f32) -> f32 {
        (self.from * (1.0 - progress) + self.to * progress).min(1.0)
    }
}
