//! Level of detail: how often and how finely a pose is computed. Clocks, events and root motion know
//! nothing of it.

use crate::level::Level;

/// How much pose work a character is worth. Give it to [`Player::set_detail`](crate::Player::set_detail)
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
    pub(super) interval: u32,
    pub(super) turn: u32,
    pub(super) ik: bool,
    pub(super) small_joints: bool,
    pub(crate) level: Level,
}

impl Detail {
    /// A new pose for each update, with IK and all joints, from each clip as it is.
    pub const FULL: Self =
        Self { interval: 1, turn: 0, ik: true, small_joints: true, level: Level::ParentSpace };
    /// The last pose stays, until the detail is raised again.
    pub const HIDDEN: Self = Self { interval: 0, ..Self::FULL };

    /// Computes one pose for so many `updates`; 0 counts as 1. Give each character a `turn` of its own,
    /// such as its index, and their work is spread evenly over the frames.
    pub fn every(self, updates: u32, turn: usize) -> Self {
        let interval = updates.max(1);
        // Each round starts one later, so that characters made one a frame do not cancel their turns.
        let round = turn / interval as usize;
        let place = turn % interval as usize;
        Self { interval, turn: (round.wrapping_add(place) % interval as usize) as u32, ..self }
    }

    /// Fades IK and stages out over 0.2 s, and then skips them. Goals are kept, and all fades in again with the detail.
    pub fn without_ik(self) -> Self {
        Self { ik: false, ..self }
    }

    /// Leaves fingers, toes and the face at rest, so that their bones follow their parents. They are found by
    /// their size, unless the asset has a [mask](crate::Asset::mask) named `small` that lists them. A clip
    /// that plays alone at level 1 or 2 keeps them.
    pub fn without_small_joints(self) -> Self {
        Self { small_joints: false, ..self }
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
