//! How a player follows its [`Detail`]: which updates get a new pose, and how much IK shows.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Detail;
use crate::Time;

/// How long IK takes to fade out or in, in ticks.
const IK_FADE: u32 = (Time::SECOND.ticks() / 5) as u32;

/// Names one pose of one player. Memory that holds it need not compute it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    player: NonZeroU64,
    pose: u32,
    /// Whether a closure has run on it, or its stages have sensed it.
    is_adjusted: bool,
}

/// When a closure last adjusted the pose that some memory holds: the player, and its clock.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LastAdjusted(Option<(NonZeroU64, Time)>);

impl LastAdjusted {
    /// The player's time since then. Now becomes then.
    pub fn take_elapsed(&mut self, pacing: &Pacing) -> Time {
        match self.0.replace((pacing.player, pacing.clock)) {
            None => pacing.clock,
            Some((player, clock)) if player == pacing.player => pacing.clock - clock,
            Some(_) => pacing.since_last_due,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Pacing {
    pub detail: Detail,
    pub is_due: bool,
    updates: u32,
    /// Updates since the last one that was due.
    waited: u32,
    /// How far IK has faded out, in ticks.
    ik_gone: u32,
    /// The number of the pose that is due, or was last.
    pose: u32,
    player: NonZeroU64,
    /// The time of all updates, whatever the player's speed.
    clock: Time,
    /// From the pose that was due before this one.
    since_last_due: Time,
}

impl Pacing {
    pub fn new() -> Self {
        static PLAYERS: AtomicU64 = AtomicU64::new(0);
        Self {
            detail: Detail::FULL,
            is_due: true,
            updates: 0,
            waited: u32::MAX,
            ik_gone: 0,
            pose: 0,
            player: NonZeroU64::MIN.saturating_add(PLAYERS.fetch_add(1, Ordering::Relaxed)),
            clock: Time::ZERO,
            since_last_due: Time::ZERO,
        }
    }

    #[inline]
    pub fn set(&mut self, detail: Detail) {
        // What has not been seen needs no fade.
        let reappears = self.detail.interval == 0 && detail.interval > 0;
        if reappears || (self.updates == 0 && detail != self.detail) {
            self.ik_gone = if detail.ik { 0 } else { IK_FADE };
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
        if !ik || self.ik_gone > 0 {
            let ticks = step.ticks().min(IK_FADE.into()) as u32;
            self.ik_gone = if ik {
                self.ik_gone.saturating_sub(ticks)
            } else {
                (self.ik_gone + ticks).min(IK_FADE)
            };
        }
        self.clock += step;
        self.since_last_due = if self.waited == 0 { step } else { self.since_last_due + step };
        self.updates = self.updates.wrapping_add(1);
        self.waited = self.waited.saturating_add(1);
        // Waiting is cut short, so that a change of rate never holds a pose for longer than either rate.
        self.is_due = interval > 0
            && (self.waited >= interval
                || self.updates.wrapping_add(turn).is_multiple_of(interval));
        if self.is_due {
            self.waited = 0;
            self.renew();
        }
    }

    #[inline]
    fn renew(&mut self) {
        self.is_due = true;
        self.pose = self.pose.wrapping_add(1);
    }

    /// Whether anything shows of IK, of stages and of a closure.
    #[inline]
    pub fn shows_ik(&self) -> bool {
        self.ik_gone < IK_FADE
    }

    /// How much.
    pub fn ik_weight(&self) -> f32 {
        (f64::from(IK_FADE - self.ik_gone) / f64::from(IK_FADE)) as f32
    }

    /// `None` while every pose is computed.
    #[inline]
    pub fn stamp(&self, is_adjusted: bool) -> Option<Stamp> {
        let is_adjusted = is_adjusted && self.shows_ik();
        (self.detail.interval != 1).then_some(Stamp {
            player: self.player,
            pose: self.pose,
            is_adjusted,
        })
    }
}

impl Clone for Pacing {
    /// A clone goes its own way, so it must not pass for the original.
    fn clone(&self) -> Self {
        let Self { detail, updates, ik_gone, clock, since_last_due, .. } = *self;
        Self { detail, updates, ik_gone, clock, since_last_due, ..Self::new() }
    }
}
