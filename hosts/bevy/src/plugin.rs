//! The plugin, and the order of its systems.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::ecs::system::ReadOnlySystemParam;
use bevy::prelude::*;

use crate::{
    CharacterAsset, CharacterLoader, ClipEvent, GroundQuery, StateEvent, advance, character, controller, detail,
    events, feet, ik, joints, matching, playing, poses, socket, springs,
};

/// Loads, animates and draws [characters](crate::Character). Add it after `DefaultPlugins`, or on a server after
/// `MinimalPlugins` and `AssetPlugin`.
#[derive(Clone, Debug)]
pub struct SinewPlugin {
    schedule: InternedScheduleLabel,
    /// Adds the system that poses, for one kind of ground.
    add_posing: fn(&mut App, InternedScheduleLabel),
}

/// The steps of a frame, in their order. They are in `PostUpdate` before transforms are propagated, so all that the
/// game does in `Update` comes before them, unless the plugin has [another schedule](SinewPlugin::in_schedule).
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

impl Default for SinewPlugin {
    fn default() -> Self {
        Self { schedule: PostUpdate.intern(), add_posing: add_posing::<feet::Level> }
    }
}

impl SinewPlugin {
    /// Runs the [steps](SinewSystems) in another schedule, such as `FixedUpdate`, by that schedule's `Time`.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Has [`Feet`](crate::Feet) find the ground with a system parameter of the game's. By default the ground is
    /// level, at each character's origin.
    #[must_use]
    pub fn with_ground<G>(self) -> Self
    where
        G: ReadOnlySystemParam + 'static,
        for<'w, 's> G::Item<'w, 's>: GroundQuery,
    {
        Self { add_posing: add_posing::<G>, ..self }
    }
}

fn add_posing<G>(app: &mut App, schedule: InternedScheduleLabel)
where
    G: ReadOnlySystemParam + 'static,
    for<'w, 's> G::Item<'w, 's>: GroundQuery,
{
    app.add_systems(schedule, poses::pose::<G>.in_set(Posing));
}

impl Plugin for SinewPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<AssetServer>(),
            "add `SinewPlugin` after `DefaultPlugins`, or after `AssetPlugin`"
        );
        let steps = (SinewSystems::Start, SinewSystems::Advance, SinewSystems::Pose);
        let advancing = (
            detail::apply_fixed_detail,
            playing::play_clips,
            matching::start_matching,
            controller::set_inputs,
            matching::steer,
            advance::advance,
            events::send_events,
        );
        let before_posing = (feet::apply_feet, ik::set_goals, springs::apply_springs, socket::bind_sockets, joints::bind_joints);
        let after_posing = (socket::move_sockets, joints::drive_joints);
        app.init_asset::<CharacterAsset>()
            .init_asset_loader::<CharacterLoader>()
            .init_resource::<poses::Poses>()
            .add_message::<ClipEvent>()
            .add_message::<StateEvent>()
            .add_observer(feet::release_feet)
            .add_observer(springs::release_springs)
            .add_observer(detail::release_detail)
            .configure_sets(self.schedule, steps.chain().before(TransformSystems::Propagate))
            .configure_sets(self.schedule, Posing.in_set(SinewSystems::Pose))
            .add_systems(
                self.schedule,
                (
                    character::start_characters.in_set(SinewSystems::Start),
                    advancing.chain().in_set(SinewSystems::Advance),
                    before_posing.chain().before(Posing).in_set(SinewSystems::Pose),
                    after_posing.chain().after(Posing).in_set(SinewSystems::Pose),
                ),
            );
        (self.add_posing)(app, self.schedule);
        #[cfg(feature = "render")]
        crate::render::build(app, self.schedule);
    }

    #[cfg(feature = "convert")]
    fn finish(&self, app: &mut App) {
        crate::processor::register(app);
    }
}
