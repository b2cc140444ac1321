//! A factor on time that never drifts.

use crate::{Error, Result, Time};

/// It acts with 32 bits of fraction, and carries what each step leaves over, so the sum of scaled
/// steps depends only on their total.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speed {
    pub value: f32,
    /// In 2⁻³² ticks.
    pub remainder: u32,
}

impl Speed {
    pub const LIMIT: f32 = 1000.0;
    pub const ONE: Self = Self { value: 1.0, remainder: 0 };
    pub const STILL: Self = Self { value: 0.0, remainder: 0 };

    #[inline]
    pub fn new(value: f32) -> Result<Self> {
        if value.abs() <= Self::LIMIT {
            Ok(Self { value, remainder: 0 })
        } else {
            Err(Error::number("a speed", value, "from -1,000 to 1,000"))
        }
    }

    pub fn set(&mut self, value: f32) -> Result<()> {
        self.value = Self::new(value)?.value;
        Ok(())
    }

    #[inline]
    pub fn is_backwards(self) -> bool {
        self.value < 0.0
    }

    #[inline]
    pub fn is_still(self) -> bool {
        self.factor() == 0
    }

    /// Its size, times 2³².
    #[inline]
    fn factor(self) -> u64 {
        (self.value.abs() * (1_u64 << 32) as f32) as i64 as u64
    }

    /// How far `step`, which is not negative, takes a clock at this speed, in either direction.
    #[inline]
    pub fn scale(&mut self, step: Time) -> Time {
        if self.value == 1.0 {
            return step;
        }
        let exact = u128::from(step.ticks() as u64) * u128::from(self.factor());
        let exact = exact + u128::from(self.remainder);
        self.remainder = exact as u32;
        Time::from_ticks(i64::try_from(exact >> 32).unwrap_or(i64::MAX))
    }

    /// The shortest step, of at least a tick, that covers `distance`. The speed is not still.
    pub fn step_for(self, distance: Time) -> Time {
        if self.value == 1.0 {
            return distance.max(Time::TICK);
        }
        let needed = ((distance.ticks() as u128) << 32).saturating_sub(self.remainder.into());
        let ticks = needed.div_ceil(self.factor().into()).max(1);
        Time::from_ticks(i64::try_from(ticks).unwrap_or(i64::MAX))
    }
}
