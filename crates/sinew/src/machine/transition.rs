use super::{Condition, StateId};
use crate::curve::Ease;

/// A way from one state to another in the same layer. There may be several between one pair.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Transition {
    /// The state that it leaves, or `None` for any but its target.
    pub from: Option<StateId>,
    /// The state that it enters, from the start of its clip.
    pub to: StateId,
    /// When it may fire. Always, by default.
    pub condition: Condition,
    /// The condition as its author wrote it, if there is such text.
    pub text: Option<String>,
    /// The cross-fade, in seconds. [`BLEND`](Self::BLEND) by default.
    pub blend: f32,
    /// The pace of the cross-fade. Linear by default.
    pub ease: Ease,
    /// Higher ones are tried first, and equal ones as defined. 0 by default.
    pub priority: i32,
    /// The share of its clip, from 0 to 1, that the state must have played in this pass. 0 by default.
    pub exit: f32,
    /// The seconds that the state must have lasted. 0 by default.
    pub after: f32,
    /// Whether no other transition may fire until the cross-fade is over. Off by default.
    pub locks: bool,
    /// Whether it is [inertial](crate::Play::inertial), and no cross-fade. Off by default.
    pub inertial: bool,
}

impl Transition {
    /// The default cross-fade, in seconds.
    pub const BLEND: f32 = 0.2;
    /// The priority of a transition that is tried after all others.
    pub const FALLBACK: i32 = i32::MIN;

    /// A transition that fires at once.
    pub fn new(from: StateId, to: StateId) -> Self {
        Self { from: Some(from), ..Self::from_any(to) }
    }

    /// A transition from every other state of the target's layer.
    pub fn from_any(to: StateId) -> Self {
        Self {
            from: None,
            to,
            condition: Condition::always(),
            text: None,
            blend: Self::BLEND,
            ease: Ease::LINEAR,
            priority: 0,
            exit: 0.0,
            after: 0.0,
            locks: false,
            inertial: false,
        }
    }

    /// Sets the condition.
    pub fn when(self, condition: impl Into<Condition>) -> Self {
        Self { condition: condition.into(), text: None, ..self }
    }

    /// Sets the cross-fade's time in seconds. 0 is a cut.
    pub fn blend(self, seconds: f32) -> Self {
        Self { blend: seconds, ..self }
    }

    /// Sets the pace of the cross-fade.
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// Sets the priority.
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Waits until the state has played this share of its clip, in each pass.
    pub fn exit(self, share: f32) -> Self {
        Self { exit: share, ..self }
    }

    /// Waits until the state has lasted this many seconds.
    pub fn after(self, seconds: f32) -> Self {
        Self { after: seconds, ..self }
    }

    /// Makes it an [inertial](crate::Play::inertial) transition of so many seconds, which has no easing.
    pub fn inertial(self, seconds: f32) -> Self {
        Self { inertial: true, blend: seconds, ..self }
    }

    /// Keeps other transitions from interrupting the cross-fade.
    pub fn locking(self) -> Self {
        Self { locks: true, ..self }
    }
}
