//! Even steps over a range of values.

use crate::kernel::track::{LEAST_STEP, MOST_BITS, Span, largest};

#[derive(Clone, Copy)]
pub(super) struct Range {
    pub min: f32,
    pub max: f32,
}

impl Range {
    pub fn of<const N: usize>(values: &[[f32; N]]) -> [Self; N] {
        // `f32::min` may give either zero; these comparisons do not.
        let widen = |Self { min, max }, value: f32| Self {
            min: if value < min { value } else { min },
            max: if value > max { value } else { max },
        };
        std::array::from_fn(|i| {
            values
                .iter()
                .map(|value| value[i])
                .fold(Self { min: values[0][i], max: values[0][i] }, widen)
        })
    }

    /// The component that stays farthest from zero, and how far; if that is well away.
    pub fn clearest(ranges: &[Self]) -> Option<(usize, f32)> {
        let clearances = ranges.iter().map(|range| range.min.max(-range.max));
        clearances
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|&(_, clearance)| clearance > 0.3)
    }
}

/// Even steps over one component's range.
#[derive(Clone, Copy)]
pub(super) struct Quantiser {
    pub bits: u8,
    base: f32,
    step: f32,
}

impl Quantiser {
    /// The coarsest with at least `least` bits that errs by no more than `allowed`, or else the finest. If a
    /// value `through` is given, one of its marks is there.
    pub fn new(Range { min, max }: Range, allowed: f32, least: u8, through: Option<f32>) -> Self {
        let step = |bits| (max - min) / largest(bits) as f32;
        let middle = through.unwrap_or(min + (max - min) / 2.0);
        if (least == 0 && (max - middle).max(middle - min) <= allowed / 2.0)
            || step(MOST_BITS) < LEAST_STEP
        {
            return Self { bits: 0, base: middle, step: 0.0 };
        }
        let bits = (least.max(1)..MOST_BITS)
            .find(|&bits| step(bits) <= 2.0 * allowed)
            .unwrap_or(MOST_BITS);
        let quantiser = Self { bits, base: min, step: step(bits) };
        through.map_or(quantiser, |mark| Self {
            base: mark - quantiser.step * quantiser.count(mark) as f32,
            ..quantiser
        })
    }

    /// That of the nearest mark.
    pub fn count(self, value: f32) -> u32 {
        let steps = (f64::from(value) - f64::from(self.base)) / f64::from(self.step);
        ((steps + 0.5) as u32).min(largest(self.bits))
    }

    /// That of the mark on the other side of `value` from `count`, if there is one.
    pub fn across(self, count: u32, value: f32) -> Option<u32> {
        let other = if self.value(count) < value { count + 1 } else { count.checked_sub(1)? };
        (other <= largest(self.bits)).then_some(other)
    }

    pub fn value(self, count: u32) -> f32 {
        self.base + self.step * count as f32
    }

    pub fn span(self, counts: impl Iterator<Item = u32>) -> Span {
        let counts = counts.take(if self.bits > 0 { usize::MAX } else { 0 }).collect();
        Span { bits: self.bits, base: self.base, step: self.step, counts }
    }
}
