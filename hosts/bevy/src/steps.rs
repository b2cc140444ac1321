//! The system sets.

use bevy::prelude::*;

/// The steps of a frame, in their order. They are in `PostUpdate` before transforms are propagated, so all that the
/// game does in `Update` comes before them, unless the plugin has [another schedule](crate::SinewPlugin::in_schedule).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SinewSystems {
    /// Characters whose assets have loaded or changed get their players.
    Start,
    /// Clips, inputs and steering are read, time passes, root motion moves the `Transform`s, and events are sent.
    Advance,
    /// Feet, IK targets and places are read, poses are computed, and sockets and driven joints move. Put the
    /// character on its ground before this.
    Pose,
}

/// The crowd's run, within [`SinewSystems::Pose`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Posing;
