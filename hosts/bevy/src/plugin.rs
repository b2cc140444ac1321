//! The plugin, and the order of its systems.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::ecs::system::ReadOnlySystemParam;
use bevy::prelude::*;

use crate::steps::{Posing, SinewSystems};
use crate::{
    CharacterAsset, CharacterLoader, ClipEvent, GroundQuery, Matching, Playing, StateEvent,
    advance, controller, detail, events, feet, ik, joints, matching, playing, poses, reapply,
    socket, springs, start,
};

/// Loads, animates and draws [characters](crate::Character). Add it after `DefaultPlugins`, or on a server after
/// `MinimalPlugins` and `AssetPlugin`.
#[derive(Clone, Debug)]
pub struct SinewPlugin {
    schedule: InternedScheduleLabel,
    /// Adds the system that poses, for one kind of ground.
    add_posing: fn(&mut App, InternedScheduleLabel),
}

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
        let before_posing = (
            feet::apply_feet,
            ik::set_goals,
            springs::apply_springs,
            socket::bind_sockets,
            joints::bind_joints,
        );
        let after_posing = (socket::move_sockets, joints::drive_joints);
        app.init_asset::<CharacterAsset>()
            .init_asset_loader::<CharacterLoader>()
            .init_resource::<poses::Poses>()
            .add_message::<ClipEvent>()
            .add_message::<StateEvent>()
            .add_observer(start::stop_character)
            .add_observer(reapply::when_enabled)
            .add_observer(reapply::when_removed::<Playing, Matching>)
            .add_observer(reapply::when_removed::<Matching, Playing>)
            .add_observer(matching::halt)
            .add_observer(feet::release_feet)
            .add_observer(springs::release_springs)
            .add_observer(detail::release_detail)
            .configure_sets(self.schedule, steps.chain().before(TransformSystems::Propagate))
            .configure_sets(self.schedule, Posing.in_set(SinewSystems::Pose))
            .add_systems(
                self.schedule,
                (
                    start::start_characters.in_set(SinewSystems::Start),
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
