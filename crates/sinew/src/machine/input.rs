//! What gameplay code sets.

use std::ops::{BitAnd, BitOr, Not};

use super::{Condition, Definition, Tag};
use crate::Time;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) index: u16,
            pub(crate) tag: Tag,
        }

        impl $name {
            pub(crate) fn new(index: usize, name: &str) -> Self {
                Self { index: index as u16, tag: Tag::of(name) }
            }

            /// Its place among the definition's inputs of its kind.
            #[must_use]
            #[inline]
            pub fn index(self) -> usize {
                self.index.into()
            }
        }
    };
}

id!(
    /// An input that is on or off until it is set again. Its bit in a mask is `1 << index`.
    FlagId
);
id!(
    /// An input that is on from when it is pulled until a transition uses it or it expires. Its bit in
    /// a mask is `1 << index`.
    TriggerId
);
id!(
    /// An input that is a number.
    FloatId
);
id!(
    /// A [marker range](crate::clip::MarkerRange) that conditions test. It is on while the state's
    /// clip is inside a range of its name. Its bit in a mask is `1 << index`.
    RangeId
);

/// `!`, `&` and `|` make conditions from ids.
macro_rules! operators {
    ($($name:ident),+) => {$(
        impl Not for $name {
            type Output = Condition;
            fn not(self) -> Condition {
                !Condition::from(self)
            }
        }

        impl<T: Into<Condition>> BitAnd<T> for $name {
            type Output = Condition;
            fn bitand(self, other: T) -> Condition {
                Condition::from(self) & other
            }
        }

        impl<T: Into<Condition>> BitOr<T> for $name {
            type Output = Condition;
            fn bitor(self, other: T) -> Condition {
                Condition::from(self) | other
            }
        }
    )+};
}
operators!(FlagId, TriggerId, RangeId);

impl FloatId {
    /// Holds while the float is more than `value`.
    pub fn above(self, value: f32) -> Condition {
        self.at_least(value.next_up())
    }

    /// Holds while the float is less than `value`.
    pub fn below(self, value: f32) -> Condition {
        self.at_most(value.next_down())
    }

    /// Holds while the float is `value` or more.
    pub fn at_least(self, value: f32) -> Condition {
        Condition::within(self, value, f32::INFINITY)
    }

    /// Holds while the float is `value` or less.
    pub fn at_most(self, value: f32) -> Condition {
        Condition::within(self, f32::NEG_INFINITY, value)
    }

    /// Holds while the float is exactly `value`.
    pub fn equals(self, value: f32) -> Condition {
        Condition::within(self, value, value)
    }
}

/// The definition of a trigger.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trigger {
    /// Unique among the inputs.
    pub name: String,
    /// Seconds after which it expires unused. At 0, only the start of the next update sees it.
    pub lifetime: f32,
}

/// The definition of a float.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Float {
    /// Unique among the inputs.
    pub name: String,
    /// Its value at the start.
    pub initial: f32,
}

impl Float {
    /// The largest size of a float, either way.
    pub const LIMIT: f32 = 1e9;
}

/// The inputs' values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inputs {
    pub flags: u64,
    pub triggers: u64,
    /// How long each trigger that is on has left.
    pub lifetimes: Box<[Time]>,
    pub floats: Box<[f32]>,
}

impl Inputs {
    pub fn new(definition: &Definition) -> Self {
        Self {
            flags: 0,
            triggers: 0,
            lifetimes: vec![Time::ZERO; definition.triggers.len()].into(),
            floats: definition.floats.iter().map(|float| float.initial).collect(),
        }
    }

    /// The triggers that are on, with the time that each has left.
    pub fn pulled(&self) -> impl Iterator<Item = (usize, Time)> + Clone + '_ {
        self.lifetimes
            .iter()
            .copied()
            .enumerate()
            .filter(|(index, _)| self.triggers >> index & 1 == 1)
    }

    /// Lets `step` pass, which is at least a tick.
    #[inline]
    pub fn age(&mut self, step: Time) {
        let mut waiting = self.triggers;
        while waiting != 0 {
            let index = waiting.trailing_zeros() as usize;
            self.lifetimes[index] -= step;
            self.triggers &= !(u64::from(self.lifetimes[index] <= Time::ZERO) << index);
            waiting &= waiting - 1;
        }
    }
}
