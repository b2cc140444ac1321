//! Conditions, kept as alternatives that are each a mask and a value.

use std::ops::{BitAnd, BitOr, Not};

use super::{Definition, FlagId, FloatId, RangeId, TriggerId};
use crate::limits;

/// A test of some bits of a word: `word & mask == value`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits {
    /// The bits that matter.
    pub mask: u64,
    /// What they must be.
    pub value: u64,
}

impl Bits {
    /// Whether `word` passes.
    #[must_use]
    #[inline]
    pub fn holds(self, word: u64) -> bool {
        word & self.mask == self.value
    }

    fn one(index: usize, on: bool) -> Self {
        // An index beyond the limit is refused with its definition.
        let mask = 1_u64.wrapping_shl(index as u32);
        Self { mask, value: if on { mask } else { 0 } }
    }

    fn and(self, other: Self) -> Option<Self> {
        let agree = (self.value ^ other.value) & self.mask & other.mask == 0;
        agree.then_some(Self { mask: self.mask | other.mask, value: self.value | other.value })
    }

    fn implies(self, other: Self) -> bool {
        self.mask & other.mask == other.mask && other.holds(self.value)
    }

    /// Each bit that matters, and what it must be.
    pub fn each(self) -> impl Iterator<Item = (usize, bool)> {
        (0..64)
            .filter(move |index| self.mask >> index & 1 == 1)
            .map(move |index| (index, self.value >> index & 1 == 1))
    }
}

/// A test of a float: `min <= value <= max`. "More than 1" starts at the next float above 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The float.
    pub float: FloatId,
    /// The least value that passes, or minus infinity.
    pub min: f32,
    /// The greatest, or infinity.
    pub max: f32,
}

impl Range {
    /// Whether `value` passes.
    #[must_use]
    #[inline]
    pub fn holds(self, value: f32) -> bool {
        self.min <= value && value <= self.max
    }
}

/// One alternative of a [`Condition`]. It holds when all its tests do.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Term {
    /// The test of the flags.
    pub flags: Bits,
    /// The test of the triggers. A transition uses up those that must be on.
    pub triggers: Bits,
    /// Whether the state's clip must have finished, or must not.
    pub end: Option<bool>,
    /// At most one for each float, in order.
    pub ranges: Vec<Range>,
    /// The test of the marker ranges that the state's clip is in.
    pub marker_ranges: Bits,
}

impl Term {
    /// The term that holds when both do, unless they exclude each other.
    #[must_use]
    pub fn and(&self, other: &Self) -> Option<Self> {
        let flags = self.flags.and(other.flags)?;
        let triggers = self.triggers.and(other.triggers)?;
        let marker_ranges = self.marker_ranges.and(other.marker_ranges)?;
        if self.end.zip(other.end).is_some_and(|(a, b)| a != b) {
            return None;
        }
        let mut ranges = self.ranges.clone();
        for &range in &other.ranges {
            match ranges.binary_search_by_key(&range.float, |known| known.float) {
                Err(index) => ranges.insert(index, range),
                Ok(index) => {
                    let known = &mut ranges[index];
                    known.min = known.min.max(range.min);
                    known.max = known.max.min(range.max);
                }
            }
        }
        let possible = ranges.iter().all(|range| range.min <= range.max);
        possible.then_some(Self {
            flags,
            triggers,
            end: self.end.or(other.end),
            ranges,
            marker_ranges,
        })
    }

    /// Whether `other` holds whenever this does.
    #[must_use]
    pub fn implies(&self, other: &Self) -> bool {
        let narrower = |wide: &Range| {
            self.ranges.iter().any(|range| {
                range.float == wide.float && wide.holds(range.min) && wide.holds(range.max)
            })
        };
        self.flags.implies(other.flags)
            && self.triggers.implies(other.triggers)
            && self.marker_ranges.implies(other.marker_ranges)
            && other.end.is_none_or(|end| self.end == Some(end))
            && other.ranges.iter().all(narrower)
    }

    /// The term as an expression, such as `WALK & !CROUCH & speed > 2`.
    ///
    /// # Panics
    /// It is of another definition.
    #[must_use]
    pub fn describe(&self, definition: &Definition) -> String {
        let literal = |name: &str, on: bool| format!("{}{name}", if on { "" } else { "!" });
        let flags = self.flags.each().map(|(index, on)| literal(&definition.flags[index], on));
        let triggers =
            self.triggers.each().map(|(index, on)| literal(&definition.triggers[index].name, on));
        let ranges = self
            .ranges
            .iter()
            .flat_map(|range| describe_range(*range, &definition.floats[range.float.index()].name));
        let marker_ranges = self.marker_ranges.each();
        let marker_ranges =
            marker_ranges.map(|(index, on)| literal(&definition.marker_ranges[index], on));
        let parts: Vec<_> = flags
            .chain(triggers)
            .chain(marker_ranges)
            .chain(ranges)
            .chain(self.end.map(|on| literal("END", on)))
            .collect();
        parts.join(" & ")
    }

    /// Single tests, of which one holds exactly when this term does not.
    fn opposites(&self) -> impl Iterator<Item = Self> + '_ {
        let flags = self
            .flags
            .each()
            .map(|(index, on)| Self { flags: Bits::one(index, !on), ..Self::default() });
        let triggers = self
            .triggers
            .each()
            .map(|(index, on)| Self { triggers: Bits::one(index, !on), ..Self::default() });
        let marker_ranges = self
            .marker_ranges
            .each()
            .map(|(index, on)| Self { marker_ranges: Bits::one(index, !on), ..Self::default() });
        let end = self.end.map(|on| Self { end: Some(!on), ..Self::default() });
        let ranges = self.ranges.iter().flat_map(|&Range { float, min, max }| {
            let below = min.is_finite().then(|| Range {
                float,
                min: f32::NEG_INFINITY,
                max: min.next_down(),
            });
            let above =
                max.is_finite().then(|| Range { float, min: max.next_up(), max: f32::INFINITY });
            below
                .into_iter()
                .chain(above)
                .map(|range| Self { ranges: vec![range], ..Self::default() })
        });
        flags.chain(triggers).chain(marker_ranges).chain(end).chain(ranges)
    }
}

/// Each bound in whichever of its two spellings is shorter: `> 1` and not `>= 1.0000001`.
fn describe_range(Range { min, max, .. }: Range, name: &str) -> Vec<String> {
    if min == max {
        return vec![format!("{name} == {min}")];
    }
    let bounds = [(min, min.next_down(), '>'), (max, max.next_up(), '<')].into_iter();
    let spellings = bounds.filter(|(bound, ..)| bound.is_finite()).map(|(bound, beyond, sign)| {
        [format!("{name} {sign}= {bound}"), format!("{name} {sign} {}", beyond + 0.0)]
    });
    spellings
        .map(
            |[inclusive, strict]| {
                if strict.len() + 1 < inclusive.len() { strict } else { inclusive }
            },
        )
        .collect()
}

/// When a transition may fire. Make one from ids with `!`, `&` and `|`: `walk & !crouch | speed.above(2.0)`.
///
/// One that would need more than [`limits::TERMS`] alternatives stops growing, and
/// [`Machine::new`](super::Machine::new) refuses it.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Condition {
    /// `None` once there are too many.
    terms: Option<Vec<Term>>,
}

impl Condition {
    /// Always holds.
    pub fn always() -> Self {
        Term::default().into()
    }

    /// Never holds.
    pub fn never() -> Self {
        Self { terms: Some(Vec::new()) }
    }

    /// `END`: holds once a clip played once has finished, at the instant at which a repeating one
    /// completes a pass, and always in a state that plays nothing.
    pub fn end() -> Self {
        Term { end: Some(true), ..Term::default() }.into()
    }

    pub(super) fn within(float: FloatId, min: f32, max: f32) -> Self {
        Term { ranges: vec![Range { float, min, max }], ..Term::default() }.into()
    }

    /// The alternatives, of which none implies another. Empty if it never holds, or is too large.
    #[must_use]
    #[inline]
    pub fn terms(&self) -> &[Term] {
        self.terms.as_deref().unwrap_or_default()
    }

    /// Whether it has outgrown the limit.
    #[must_use]
    pub fn is_too_large(&self) -> bool {
        self.terms.is_none()
    }

    /// The condition as an expression. It is empty for one that always holds, or never.
    ///
    /// # Panics
    /// It is of another definition.
    #[must_use]
    pub fn describe(&self, definition: &Definition) -> String {
        self.terms().iter().map(|term| term.describe(definition)).collect::<Vec<_>>().join(" | ")
    }

    pub(crate) fn any_of(mut terms: impl Iterator<Item = Term>) -> Self {
        let terms = terms.try_fold(Vec::<Term>::new(), |mut kept, term| {
            if !kept.iter().any(|other| term.implies(other)) {
                kept.retain(|other| !other.implies(&term));
                kept.push(term);
            }
            (kept.len() <= limits::TERMS).then_some(kept)
        });
        Self { terms }
    }
}

impl From<Term> for Condition {
    fn from(term: Term) -> Self {
        Self { terms: Some(vec![term]) }
    }
}

impl From<FlagId> for Condition {
    fn from(flag: FlagId) -> Self {
        Term { flags: Bits::one(flag.index(), true), ..Term::default() }.into()
    }
}

impl From<TriggerId> for Condition {
    fn from(trigger: TriggerId) -> Self {
        Term { triggers: Bits::one(trigger.index(), true), ..Term::default() }.into()
    }
}

impl From<RangeId> for Condition {
    fn from(range: RangeId) -> Self {
        Term { marker_ranges: Bits::one(range.index(), true), ..Term::default() }.into()
    }
}

impl<T: Into<Condition>> BitAnd<T> for Condition {
    type Output = Self;
    fn bitand(self, other: T) -> Self {
        let Some((terms, others)) = self.terms.zip(other.into().terms) else {
            return Self { terms: None };
        };
        Self::any_of(
            terms.iter().flat_map(|term| others.iter().filter_map(|other| term.and(other))),
        )
    }
}

impl<T: Into<Condition>> BitOr<T> for Condition {
    type Output = Self;
    fn bitor(self, other: T) -> Self {
        let Some((terms, others)) = self.terms.zip(other.into().terms) else {
            return Self { terms: None };
        };
        Self::any_of(terms.into_iter().chain(others))
    }
}

impl Not for Condition {
    type Output = Self;
    fn not(self) -> Self {
        let Some(terms) = &self.terms else { return self };
        terms.iter().fold(Self::always(), |so_far, term| so_far & Self::any_of(term.opposites()))
    }
}
