//! The state of one character.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy::prelude::*;
use sinew::Player;
use sinew::adjust::StageId;
use sinew::ik::Footing;
use sinew::player::IkId;

use crate::IkSolver;
use crate::asset::Loaded;

/// A character's [`sinew::Player`], to which it dereferences: for layers, queues, overrides, warps, ragdolls and
/// snapshots. The plugin inserts it once the asset has loaded, and updates it.
///
/// A reload puts a new one in its place. Add layers and stages in an observer of
/// [`CharacterReady`](crate::CharacterReady), and their state is carried over.
#[derive(Component)]
pub struct SinewPlayer {
    pub(crate) player: Player,
    pub(crate) loaded: Arc<Loaded>,
    /// The components that it was made for.
    pub(crate) controller: Option<ControllerName>,
    pub(crate) drives_joints: bool,
    /// Whether the character has a new handle, which is still loading. What fails meanwhile is tried again then.
    pub(crate) awaits_asset: bool,
    pub(crate) attached: Box<Attached>,
    pub(crate) slot: Option<Slot>,
    /// Whether anything but its asset's clips has ever shaped its pose.
    pub(crate) is_adjusted: bool,
    /// Whether it may have become adjusted since its last pose.
    pub(crate) was_touched: bool,
    /// Whether entities follow its joints.
    pub(crate) has_followers: bool,
    pub(crate) swings: bool,
}

/// `None` for the asset's first.
type ControllerName = Option<Cow<'static, str>>;

/// Where a character's last pose is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub round: Round,
    pub index: u32,
}

/// Each has a crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Round {
    /// All characters.
    Main,
    /// Those that were skipped as unseen, and then turned out to be seen in this frame.
    #[cfg(feature = "render")]
    Late,
}

/// What components have done to a player.
#[derive(Default)]
pub(crate) struct Attached {
    pub feet: Option<(StageId<sinew::ik::Feet>, Footing)>,
    /// A player keeps its solvers, so they serve one target after another.
    pub solvers: Vec<AttachedSolver>,
    /// Whether the last [`Playing`](crate::Playing) looped.
    pub looping: Option<bool>,
    /// What failed may work with the next asset.
    pub clip_failed: bool,
    pub matching_failed: bool,
}

pub(crate) struct AttachedSolver {
    pub solver: IkSolver,
    pub id: IkId,
    pub has_target: bool,
}

impl SinewPlayer {
    pub(crate) fn new(
        player: Player,
        loaded: Arc<Loaded>,
        controller: Option<ControllerName>,
        drives_joints: bool,
    ) -> Self {
        Self {
            player,
            loaded,
            controller,
            drives_joints,
            awaits_asset: false,
            attached: default(),
            slot: None,
            is_adjusted: false,
            was_touched: true,
            has_followers: drives_joints,
            swings: true,
        }
    }

    /// Runs `action`, and logs its failure once. Tells whether it worked.
    #[inline]
    pub(crate) fn attempt(
        &mut self,
        entity: Entity,
        name: &'static str,
        action: impl FnOnce(&mut Self) -> sinew::Result<()>,
    ) -> bool {
        let Err(cause) = action(self) else { return true };
        if !self.awaits_asset {
            self.loaded.log_failure(entity, name, &cause);
        }
        false
    }
}

impl Deref for SinewPlayer {
    type Target = Player;

    fn deref(&self) -> &Player {
        &self.player
    }
}

impl DerefMut for SinewPlayer {
    fn deref_mut(&mut self) -> &mut Player {
        self.was_touched = true;
        &mut self.player
    }
}

impl std::fmt::Debug for SinewPlayer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.player.fmt(f)
    }
}
