use super::LayerId;
use crate::Clip;

/// What an [`Event`] tells.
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Change,
    Loop,
    End,
    Marker(u32),
}

/// Something that happened during an update.
#[derive(Clone, PartialEq)]
pub struct Event {
    pub(crate) clip: Clip,
    pub(crate) cause: Cause,
    pub(crate) weight: f32,
    pub(crate) layer: LayerId,
}

impl Event {
    /// What happened.
    #[must_use]
    pub fn kind(&self) -> EventKind<'_> {
        match self.cause {
            Cause::Change => EventKind::Change,
            Cause::Loop => EventKind::Loop,
            Cause::End => EventKind::End,
            Cause::Marker(index) => EventKind::Marker(self.clip.markers()[index as usize].name()),
        }
    }

    /// The clip that it happened to.
    #[must_use]
    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// The clip's weight in its layer at that instant, times the layer's. A clip that is fading in or
    /// out has less than 1: skip footsteps below 0.5 to hear only the heavier clip's.
    #[must_use]
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// The layer that plays the clip.
    #[must_use]
    pub fn layer(&self) -> LayerId {
        self.layer
    }
}

impl std::fmt::Debug for Event {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { clip, weight, layer, .. } = self;
        write!(
            f,
            "{:?} of {:?} at weight {weight} on layer {}",
            self.kind(),
            clip.name(),
            layer.index()
        )
    }
}
