//! A player's snapshots.

use super::{Player, Snapshot};
use crate::snapshot::{self, Restored, Saved};
use crate::{Clip, Result};

impl Player {
    /// Records all that the character is doing.
    #[must_use]
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// As [`snapshot`](Self::snapshot), in the memory of an old one.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        let Self { playback, adjustments, .. } = self;
        snapshot::save(&Saved { playback, logic: self.logic.as_deref(), adjustments }, snapshot);
    }

    /// Goes back to a snapshot, with no events or root motion. It allocates nothing, within the
    /// character's room.
    ///
    /// Clips, joints, inputs and states are found by name, so a save game outlives a new export of the
    /// asset.
    ///
    /// # Errors
    /// The snapshot is damaged, has other layers, solvers or stages, or names something that is gone.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.restore_with(snapshot, &[])
    }

    /// As [`restore`](Self::restore), for a player that plays clips which are not the asset's: built,
    /// baked or given markers at run time. They are told apart by name, level, markers and root motion.
    ///
    /// # Errors
    /// As for [`restore`](Self::restore).
    pub fn restore_with(&mut self, snapshot: &Snapshot, clips: &[Clip]) -> Result<()> {
        let Self { playback, logic, adjustments, .. } = self;
        let logic = logic.as_deref_mut();
        snapshot::restore(&mut Restored { playback, logic, adjustments }, snapshot, clips)?;
        self.pacing.cut();
        Ok(())
    }
}
