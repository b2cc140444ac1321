//! Time as a whole number of ticks.

use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use crate::{Error, Result};

/// A moment or an interval, in ticks of 1/705,600,000 s.
///
/// Every common frame rate divides a second into whole ticks, so sums of frames are exact and
/// clocks never drift. Arithmetic saturates, at about 414 years.
///
/// ```
/// # use sinew::Time;
/// let frame = Time::from_seconds(1.0_f32 / 60.0)?;
/// assert_eq!(frame.ticks() * 60, Time::SECOND.ticks());
/// # Ok::<(), sinew::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// No time.
    pub const ZERO: Self = Self(0);
    /// One second.
    pub const SECOND: Self = Self(705_600_000);

    pub(crate) const TICK: Self = Self(1);

    /// Rounds seconds to ticks.
    ///
    /// A float cannot hold 1/60 or 0.1. So a number within `f32` rounding of a multiple of
    /// 1/360,000 s, as whole frames and milliseconds are, is taken to mean that multiple.
    ///
    /// # Errors
    /// The number is NaN, infinite or beyond a billion seconds.
    #[inline]
    pub fn from_seconds(seconds: impl Into<f64>) -> Result<Self> {
        const GRID: i64 = 360_000;
        const F32_ROUNDING: f64 = 1.0 / (1 << 24) as f64;
        let seconds = seconds.into();
        if seconds.abs() <= 1e9 {
            // Adding this leaves a float no bits of fraction, and its low bits are the whole number.
            const ROUNDER: f64 = (3_u64 << 51) as f64;
            let exact = seconds * GRID as f64;
            let nearest = exact + ROUNDER;
            Ok(Self(if (exact - (nearest - ROUNDER)).abs() <= exact.abs() * F32_ROUNDING {
                (nearest.to_bits() as i64 - ROUNDER.to_bits() as i64) * (Self::SECOND.0 / GRID)
            } else {
                (seconds * Self::SECOND.0 as f64 + 0.5_f64.copysign(seconds)) as i64
            }))
        } else {
            Err(Error::number("a time in seconds", seconds, "finite and under a billion"))
        }
    }

    /// A time of exactly this many ticks.
    #[must_use]
    pub const fn from_ticks(ticks: i64) -> Self {
        Self(ticks)
    }

    /// The number of ticks.
    #[must_use]
    pub const fn ticks(self) -> i64 {
        self.0
    }

    /// The time in seconds.
    #[must_use]
    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::SECOND.0 as f64
    }

    /// The time that an update of this many seconds lets pass.
    ///
    /// # Errors
    /// It is negative, not finite, or over a billion.
    #[inline]
    pub fn step(seconds: f64) -> Result<Self> {
        if (0.0..=1e9).contains(&seconds) {
            Self::from_seconds(seconds)
        } else {
            Err(Error::number("a time step", seconds, "finite and at least 0"))
        }
    }

    /// The length of a fade.
    #[inline]
    pub(crate) fn fade(seconds: f32) -> Result<Self> {
        if (0.0..=crate::limits::SECONDS as f32).contains(&seconds) {
            Self::from_seconds(seconds)
        } else {
            Err(Error::number("a fade's time", seconds, "from 0 s to a day"))
        }
    }

    /// The time `part / whole` of the way from zero to this one, rounded towards zero.
    pub(crate) fn share(self, part: i64, whole: i64) -> Self {
        Self((i128::from(self.0) * i128::from(part) / i128::from(whole.max(1))) as i64)
    }

    /// This time as a fraction of `whole`, which is not zero.
    pub(crate) fn fraction_of(self, whole: Self) -> f32 {
        (self.0 as f64 / whole.0 as f64) as f32
    }
}

impl From<Time> for f64 {
    /// In seconds, so that a `Time` can be given wherever those are taken.
    fn from(time: Time) -> Self {
        time.seconds()
    }
}

impl Add for Time {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Time {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl AddAssign for Time {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Time {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_at_common_rates_are_exact_even_as_f32() {
        for rate in [24, 25, 30, 48, 50, 60, 90, 100, 120, 144, 240] {
            for frame in [-7, 1, 7, 100] {
                let time = Time::from_seconds(frame as f32 / rate as f32).unwrap();
                assert_eq!(time.ticks() * rate, frame * 705_600_000, "{frame}/{rate}");
            }
        }
    }

    #[test]
    fn other_times_round_to_the_nearest_tick() {
        assert_eq!(Time::from_seconds(1e-6).unwrap().ticks(), 706);
    }

    #[test]
    fn non_finite_and_huge_times_are_refused() {
        for seconds in [f64::NAN, f64::INFINITY, -1e30] {
            assert!(matches!(Time::from_seconds(seconds), Err(Error::BadNumber { .. })));
        }
    }
}
