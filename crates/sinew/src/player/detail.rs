//! Level of detail: how often and how finely a pose is computed. Clocks, events and root motion know
//! nothing of it.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering};

use crate::Time;
use crate::clip::Level;

/// How long IK takes to fade out or in.
const IK_FADE: Time = Time::from_ticks(Time::SECOND.ticks() / 5);

/// How much pose work a character is worth. Give it to [`Player::set_detail`](super::Player::set_detail)
/// whenever you like, also every frame.
///
/// ```
/// # use sinew::{clip::Level, player::Detail};
/// # let index = 7;
/// let middle = Detail::FULL.every(2, index).without_ik();
/// let far = middle.every(4, index).level(Level::ShaderReady);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[doc(alias = "lod", alias = "frame skip")]
pub struct Detail {
    /// Updates from one pose to the next; 0 for never.
    interval: u32,
    turn: u32,
    ik: bool,
    pub(crate) level: Level,
}

impl Detail {
    /// A new pose for each update, with IK, from each clip as it is.
    pub const FULL: Self = Self { interval: 1, turn: 0, ik: true, level: Level::ParentSpace };
    /// The last pose stays, until the detail is raised again.
    pub const HIDDEN: Self = Self { interval: 0, ..Self::FULL };

    /// Computes one pose for so many `updates`; 0 counts as 1. Give each character a `turn` of its own,
    /// such as its index, and their work is spread evenly over the frames.
    pub fn every(self, updates: u32, turn: usize) -> Self {
        let interval = updates.max(1);
        // Each round starts one later, so that characters made one a frame do not cancel their turns.
        let (round, place) = (turn / interval as usize, turn % interval as usize);
        Self { interval, turn: (round.wrapping_add(place) % interval as usize) as u32, ..self }
    }

    /// Fades IK out over 0.2 s, and then skips it. Goals are kept, and it fades in again with the detail.
    pub fn without_ik(self) -> Self {
        Self { ik: false, ..self }
    }

    /// Plays clips at this level, or the nearest below it, if they were [given it](crate::Clip::with_added_level).
    /// While a fade, a second layer, an override or IK shows, level 0 is used.
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }
}

impl Default for Detail {
    fn default() -> Self {
        Self::FULL
    }
}

/// Names one pose of one player. Memory that holds it need not compute it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    player: u64,
    pose: u64,
    /// Whether it has had a step of the game's own.
    adjusted: bool,
}

impl Stamp {
    pub fn adjusted(self, adjusted: bool) -> Self {
        Self { adjusted, ..self }
    }
}

/// How a player follows its [`Detail`].
#[derive(Debug)]
pub(crate) struct Pacing {
    pub detail: Detail,
    pub due: bool,
    updates: u64,
    /// Updates since the last one that was due.
    waited: u32,
    /// The ticks since a step of the game's own last ran. Taking them is all that evaluating changes.
    unadjusted: AtomicI64,
    /// How far IK has faded out.
    ik_gone: Time,
    stamp: Stamp,
}

impl Pacing {
    pub fn new() -> Self {
        static PLAYERS: AtomicU64 = AtomicU64::new(0);
        let stamp =
            Stamp { player: PLAYERS.fetch_add(1, Ordering::Relaxed), pose: 0, adjusted: false };
        Self {
            detail: Detail::FULL,
            due: true,
            updates: 0,
            waited: u32::MAX,
            unadjusted: AtomicI64::new(0),
            ik_gone: Time::ZERO,
            stamp,
        }
    }

    #[inline]
    pub fn set(&mut self, detail: Detail) {
        // What has not been seen needs no fade.
        if (self.detail.interval == 0 && detail.interval > 0)
            || (self.updates == 0 && detail != self.detail)
        {
            self.ik_gone = if detail.ik { Time::ZERO } else { IK_FADE };
            self.cut();
        }
        self.detail = detail;
    }

    /// Asks for a new pose now, and after the next update.
    pub fn cut(&mut self) {
        self.waited = u32::MAX;
        self.renew();
    }

    /// `step` is not negative.
    #[inline]
    pub fn count_update(&mut self, step: Time) {
        let Detail { interval, turn, ik, .. } = self.detail;
        if !ik || self.ik_gone > Time::ZERO {
            let step = step.min(IK_FADE);
            self.ik_gone = if ik {
                (self.ik_gone - step).max(Time::ZERO)
            } else {
                (self.ik_gone + step).min(IK_FADE)
            };
        }
        (self.updates, self.waited) = (self.updates + 1, self.waited.saturating_add(1));
        // Waiting is cut short, so that a change of rate never holds a pose for longer than either rate.
        self.due = interval > 0
            && (self.waited >= interval
                || (self.updates + u64::from(turn)).is_multiple_of(interval.into()));
        let unadjusted = self.unadjusted.get_mut();
        *unadjusted = unadjusted.saturating_add(step.ticks());
        if self.due {
            self.waited = 0;
            self.renew();
        }
    }

    #[inline]
    fn renew(&mut self) {
        (self.due, self.stamp.pose) = (true, self.stamp.pose + 1);
    }

    /// The time of all updates since the last call.
    pub fn take_elapsed(&self) -> Time {
        Time::from_ticks(self.unadjusted.swap(0, Ordering::Relaxed))
    }

    /// How much of IK's effect shows.
    #[inline]
    pub fn ik_weight(&self) -> f32 {
        if self.ik_gone == Time::ZERO { 1.0 } else { (IK_FADE - self.ik_gone).fraction_of(IK_FADE) }
    }

    /// `None` while every pose is computed.
    #[inline]
    pub fn stamp(&self) -> Option<Stamp> {
        (self.detail.interval != 1).then_some(self.stamp)
    }
}

impl Clone for Pacing {
    /// A clone goes its own way, so it must not pass for the original.
    fn clone(&self) -> Self {
        let Self { detail, updates, ik_gone, .. } = *self;
        let unadjusted = self.unadjusted.load(Ordering::Relaxed).into();
        Self { detail, updates, unadjusted, ik_gone, ..Self::new() }
    }
}
