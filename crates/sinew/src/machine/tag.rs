//! Telling one machine's ids from another's.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use crate::names;

/// A short hash of the name that an id was made for. An id fits a machine that has the same name in
/// the same place, so it outlives saving and loading.
///
/// Ids are equal if their places are: all tags compare as equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tag(u16);

impl Tag {
    pub fn of(name: &str) -> Self {
        Self((names::hash(name.bytes()) % 0xffff) as u16 + 1)
    }

    /// Whether it is the tag at `index`. The ids inside a stored definition have none, and fit any.
    #[inline]
    pub fn fits(self, tags: &[Self], index: usize) -> bool {
        tags.get(index).is_some_and(|tag| tag.0 == self.0 || self.0 == 0)
    }
}

impl PartialEq for Tag {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Tag {}

impl PartialOrd for Tag {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Tag {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for Tag {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
