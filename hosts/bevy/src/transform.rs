//! Between Bevy's transforms and Sinew's.

use bevy::math::Affine3A;
use bevy::prelude::*;

pub(crate) fn to_bevy(transform: sinew::Transform) -> Transform {
    let sinew::Transform { translation, rotation, scale } = transform;
    Transform { translation, rotation, scale }
}

pub(crate) fn to_sinew(transform: Transform) -> sinew::Transform {
    let Transform { translation, rotation, scale } = transform;
    sinew::Transform { translation, rotation, scale }
}

/// From an entity's space to the world, as of now: its `GlobalTransform` is a frame old. `None` while it is scaled
/// to nothing, as games do to have it grow or vanish.
pub(crate) fn place(places: &TransformHelper, entity: Entity) -> Option<Affine3A> {
    let place = places.compute_global_transform(entity).ok()?.affine();
    (place.matrix3.determinant() != 0.0).then_some(place)
}
