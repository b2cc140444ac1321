//! What happened during an update.

use crate::Clip;
use crate::machine::LayerId;

/// What an [`Event`] tells. The names of a [mirrored](crate::Play::mirrored) clip have their sides swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind<'a> {
    /// The layer has gone over to this clip, from another or from none.
    Change,
    /// The clip has started over, or turned round in a ping-pong.
    Loop,
    /// The clip, played once, has reached its end. It holds its last pose.
    End,
    /// The clip has reached the [marker](Clip::with_marker) of this name.
    Marker(&'a str),
    /// The layer's current clip has entered the [range](Clip::with_range) of this name.
    RangeBegin(&'a str),
    /// A range that began is over: the clip has left it, or has been cut short, replaced or sought in.
    RangeEnd(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Change,
    Loop,
    End,
    /// These have an index into the clip's markers or ranges.
    Marker(u32),
    RangeBegin(u32),
    RangeEnd(u32),
}

/// Something that happened during an update.
#[derive(Clone, PartialEq)]
pub struct Event {
    clip: Clip,
    weight: f32,
    /// From the lowest: 6 bits of layer, 1 for a mirrored clip, 3 of cause, and the cause's index.
    /// Every character keeps room for its events, so they are small.
    bits: u32,
}

impl Event {
    pub(crate) fn new(
        clip: &Clip,
        mirrored: bool,
        cause: Cause,
        layer: LayerId,
        weight: f32,
    ) -> Self {
        let (code, index) = match cause {
            Cause::Change => (0, 0),
            Cause::Loop => (1, 0),
            Cause::End => (2, 0),
            Cause::Marker(index) => (3, index),
            Cause::RangeBegin(index) => (4, index),
            Cause::RangeEnd(index) => (5, index),
        };
        let bits = u32::from(layer.0) | u32::from(mirrored) << 6 | code << 7 | index << 10;
        Self { clip: clip.clone(), weight, bits }
    }

    /// What happened.
    #[must_use]
    pub fn kind(&self) -> EventKind<'_> {
        let index = (self.bits >> 10) as usize;
        let mirrored = self.bits >> 6 & 1 == 1;
        match self.bits >> 7 & 7 {
            0 => EventKind::Change,
            1 => EventKind::Loop,
            2 => EventKind::End,
            3 => EventKind::Marker(self.clip.markers()[index].name_when(mirrored)),
            4 => EventKind::RangeBegin(self.clip.ranges()[index].name_when(mirrored)),
            _ => EventKind::RangeEnd(self.clip.ranges()[index].name_when(mirrored)),
        }
    }

    /// The clip that it happened to.
    #[must_use]
    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// The clip's weight in its layer at that instant, times the layer's. A clip that is fading in or
    /// out has less than 1: skip footsteps below 0.5 to hear only the heavier clip's. A range's events
    /// have 1, so that no such filter parts them.
    #[must_use]
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// The layer that plays the clip.
    #[must_use]
    pub fn layer(&self) -> LayerId {
        LayerId((self.bits & 63) as u8)
    }
}

impl std::fmt::Debug for Event {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{:?} of {:?} at weight {} on layer {}",
            self.kind(),
            self.clip.name(),
            self.weight,
            self.layer().index()
        )
    }
}
