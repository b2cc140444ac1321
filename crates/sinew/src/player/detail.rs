//! Level of detail: how often and how finely a pose is computed. Clocks, events and root motion know
//! nothing of it.

use std::sync::atomic::{AtomicU64, Ordering};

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
    pub(crate) interval: u32,
    pub(crate) turn: u32,
    pub(crate) ik: bool,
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
        Self { interval, turn: (turn % interval as usize) as u32, ..self }
    }

    /// Fades IK out over 0.2 s, and then skips it. Goals are kept, and it fades in again with the detail.
    pub fn without_ik(self) -> Self {
        Self { ik: false, ..self }
    }

    /// Plays clips at this level, or the nearest below it, if they were [given it](crate::Clip::with_level).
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
}

/// Where a player is in following its [`Detail`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    pub detail: Detail,
    /// Updates since it began to skip some. It wraps.
    pub updates: u32,
    /// Updates since the last one that was due.
    pub waited: u32,
    /// How far IK has faded out.
    pub ik_gone: Time,
}

impl Progress {
    pub const START: Self =
        Self { detail: Detail::FULL, updates: 0, waited: u32::MAX, ik_gone: Time::ZERO };

    pub fn is_sound(&self) -> bool {
        (Time::ZERO..=IK_FADE).contains(&self.ik_gone)
    }
}

#[derive(Debug)]
pub(crate) struct Pacing {
    pub progress: Progress,
    /// A new player's pose is due, as is that of a clone or a restored one.
    pub due: bool,
    stamp: Stamp,
}

impl Pacing {
    pub fn new(progress: Progress) -> Self {
        static PLAYERS: AtomicU64 = AtomicU64::new(0);
        Self {
            progress,
            due: true,
            stamp: Stamp { player: PLAYERS.fetch_add(1, Ordering::Relaxed), pose: 0 },
        }
    }

    #[inline]
    pub fn set(&mut self, detail: Detail) {
        if self.progress.detail.interval == 0 && detail.interval > 0 {
            self.renew();
            self.progress.waited = u32::MAX;
        }
        self.progress.detail = detail;
    }

    /// `step` is not negative.
    #[inline]
    pub fn count_update(&mut self, step: Time) {
        let Progress { detail: Detail { interval, turn, ik, .. }, updates, waited, ik_gone } =
            &mut self.progress;
        if !*ik || *ik_gone > Time::ZERO {
            let step = step.min(IK_FADE);
            *ik_gone = if *ik {
                (*ik_gone - step).max(Time::ZERO)
            } else {
                (*ik_gone + step).min(IK_FADE)
            };
        }
        *updates = if *interval > 1 { updates.wrapping_add(1) } else { 0 };
        *waited = waited.saturating_add(1);
        // Waiting is cut short, so that a change of rate never holds a pose for longer than either rate.
        self.due =
            *interval > 0 && (*waited >= *interval || updates.wrapping_add(*turn) % *interval == 0);
        if self.due {
            *waited = 0;
            self.renew();
        }
    }

    #[inline]
    fn renew(&mut self) {
        (self.due, self.stamp.pose) = (true, self.stamp.pose + 1);
    }

    /// How much of IK's effect shows.
    #[inline]
    pub fn ik_weight(&self) -> f32 {
        if self.progress.ik_gone == Time::ZERO {
            1.0
        } else {
            (IK_FADE - self.progress.ik_gone).fraction_of(IK_FADE)
        }
    }

    /// `None` while every pose is computed.
    #[inline]
    pub fn stamp(&self) -> Option<Stamp> {
        (self.progress.detail.interval != 1).then_some(self.stamp)
    }
}

impl Clone for Pacing {
    /// A clone goes its own way, so it must not pass for the original.
    fn clone(&self) -> Self {
        Self::new(self.progress)
    }
}
