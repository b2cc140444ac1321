//! Level of detail, from what the cameras see.

use bevy::prelude::*;
use sinew::player::Detail;

use super::entities::MeshEntities;
use crate::player::Round;
use crate::poses::Poses;
use crate::{FixedDetail, SinewPlayer};

/// Shares of a view's height. A character that is smaller loses its small joints, then every other pose, and then
/// three in four.
const SMALL: f32 = 0.1;
const SMALLER: f32 = 0.05;
const SMALLEST: f32 = 0.025;

pub(super) struct View {
    position: Vec3A,
    /// The share of the view's height that a metre takes, at a distance of one metre.
    zoom: f32,
    is_perspective: bool,
}

impl View {
    fn new(camera: &Camera, place: &GlobalTransform) -> Self {
        let projection = camera.clip_from_view();
        let zoom = projection.y_axis.y.abs() / 2.0;
        Self {
            position: place.translation_vec3a(),
            zoom,
            is_perspective: projection.w_axis.w == 0.0,
        }
    }

    fn share_of_a_metre(&self, position: Vec3A) -> f32 {
        if self.is_perspective { self.zoom / self.position.distance(position) } else { self.zoom }
    }
}

type Judged<'a> = (Entity, &'a mut SinewPlayer, &'a GlobalTransform, Option<&'a MeshEntities>);

/// Sets the detail for the next frame. A character that has just come into view was not posed, and is now.
pub(super) fn choose_detail(
    mut poses: ResMut<Poses>,
    cameras: Query<(&Camera, &GlobalTransform), With<Camera3d>>,
    mut characters: Query<Judged, Without<FixedDetail>>,
    meshes: Query<&ViewVisibility>,
    mut views: Local<Vec<View>>,
) {
    views.clear();
    views.extend(
        cameras
            .iter()
            .filter(|(camera, _)| camera.is_active)
            .map(|(camera, place)| View::new(camera, place)),
    );
    let latecomers = characters.iter_mut().filter_map(|(entity, character, place, entities)| {
        let character = character.into_inner();
        let is_seen = entities.is_none_or(|MeshEntities(entities)| {
            entities.is_empty() || meshes.iter_many(entities).any(|visibility| visibility.get())
        });
        let was_posed = character.detail() != Detail::HIDDEN
            && character.slot.is_some_and(|slot| slot.round == Round::Main);
        let detail = detail_for(entity, character, place, is_seen, &views);
        character.player.set_detail(detail);
        (detail != Detail::HIDDEN && !was_posed).then_some((entity, character))
    });
    poses.run(Round::Late, latecomers, |part, _| part.evaluate());
}

fn detail_for(
    entity: Entity,
    character: &SinewPlayer,
    place: &GlobalTransform,
    is_seen: bool,
    views: &[View],
) -> Detail {
    let model = character.loaded.model.get();
    // Without a pose, these could not tell when they come into view, or would leave their followers behind.
    let needs_pose = character.is_adjusted
        || character.has_followers
        || model.is_some_and(|model| model.switches_meshes);
    let Some(share_of_a_metre) =
        views.iter().map(|view| view.share_of_a_metre(place.translation_vec3a())).reduce(f32::max)
    else {
        return Detail::FULL;
    };
    if !is_seen && !needs_pose {
        return Detail::HIDDEN;
    }
    let size = match model {
        Some(model) if model.size > 0.0 => model.size,
        _ => character.asset().skeleton().size(),
    };
    let share = share_of_a_metre * size * place.affine().matrix3.y_axis.length();
    let turn = entity.index_u32() as usize;
    match if is_seen { share } else { 0.0 } {
        ..SMALLEST => Detail::FULL.without_small_joints().every(4, turn),
        ..SMALLER => Detail::FULL.without_small_joints().every(2, turn),
        ..SMALL => Detail::FULL.without_small_joints(),
        _ => Detail::FULL,
    }
}
