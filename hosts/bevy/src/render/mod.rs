//! Drawing characters with Bevy's PBR.
//!
//! Each mesh is an ordinary skinned mesh, so materials, shadows and motion vectors are Bevy's. Only its joint
//! matrices come from the crowd, straight into Bevy's skin buffer.

mod detail;
mod entities;
mod extract;
mod show;

use bevy::camera::visibility::VisibilitySystems;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use bevy::render::RenderApp;
pub use entities::CharacterMesh;
pub(crate) use entities::replace_meshes;

use crate::model::draws;
use crate::steps::{Posing, SinewSystems};

pub(crate) fn build(app: &mut App, schedule: InternedScheduleLabel) {
    if !draws(app.world()) {
        return;
    }
    let after_posing = (show::fit_meshes_to_poses, crate::joints::drive_morphs);
    app.add_systems(schedule, after_posing.after(Posing).in_set(SinewSystems::Pose));
    app.add_systems(
        PostUpdate,
        (detail::choose_detail, show::set_morph_weights)
            .chain()
            .after(SinewSystems::Pose)
            .after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible),
    );
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(
            ExtractSchedule,
            extract::extract_palettes.after(bevy::pbr::extract_skins),
        );
    }
}
