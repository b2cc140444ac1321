//! Frame skipping: keeping a computed pose for several updates.

use std::sync::atomic::{AtomicU64, Ordering};

/// Names one pose of one player. Buffers that hold it need not compute it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    player: u64,
    pose: u64,
}

#[derive(Debug)]
pub(crate) struct Skipping {
    /// Updates to skip after each one that is due.
    pub skip: u32,
    /// Updates since the last one that was due.
    pub skipped: u32,
    counted: bool,
    stamp: Stamp,
}

impl Skipping {
    pub fn new(skip: u32, skipped: u32) -> Self {
        static PLAYERS: AtomicU64 = AtomicU64::new(0);
        Self {
            skip,
            skipped,
            counted: false,
            stamp: Stamp { player: PLAYERS.fetch_add(1, Ordering::Relaxed), pose: 0 },
        }
    }

    #[inline]
    pub fn count_update(&mut self) {
        self.counted = true;
        if self.skipped < self.skip {
            self.skipped += 1;
        } else {
            self.skipped = 0;
            self.stamp.pose += 1;
        }
    }

    /// A new player's pose is due, as is that of a clone or a restored one.
    pub fn is_due(&self) -> bool {
        self.skipped == 0 || !self.counted
    }

    /// `None` while every pose is computed.
    #[inline]
    pub fn stamp(&self) -> Option<Stamp> {
        (self.skip > 0).then_some(self.stamp)
    }
}

impl Clone for Skipping {
    /// A clone goes its own way, so it must not pass for the original.
    fn clone(&self) -> Self {
        Self::new(self.skip, self.skipped)
    }
}
