//! Handing palettes to Bevy's renderer.

use bevy::pbr::SkinUniforms;
use bevy::prelude::*;
use bevy::render::Extract;
use sinew::math::Mat3x4;

use super::entities::MeshEntities;
use crate::SinewPlayer;
use crate::poses::Poses;

type Drawn = (Entity, &'static SinewPlayer, &'static GlobalTransform, &'static MeshEntities);

/// Bevy has set room aside for each mesh that is seen, and keeps the last frame's matrices for motion vectors.
pub(super) fn extract_palettes(
    skins: Option<ResMut<SkinUniforms>>,
    poses: Extract<Res<Poses>>,
    characters: Extract<Query<Drawn>>,
) {
    let Some(skins) = skins.map(ResMut::into_inner) else { return };
    for (entity, player, place, MeshEntities(entities)) in &characters {
        let Some(model) = player.loaded.model.get() else { continue };
        let Some(palette) =
            poses.find(entity, player).and_then(|(crowd, index)| crowd.palette(index).matrices())
        else {
            continue;
        };
        let to_world = place.to_matrix();
        for (&mesh, surface) in entities.iter().zip(&model.surfaces) {
            let Some(first) = skins.skin_index(mesh.into()) else { continue };
            let matrices = skins.current_staging_buffer.iter_mut().skip(first as usize);
            for (matrix, &bone) in matrices.zip(&surface.bones) {
                if let Some(bone) = palette.get(usize::from(bone)) {
                    *matrix = in_world(&to_world, bone);
                }
            }
        }
    }
}

/// `to_world × bone`, without the products of the bone's last row.
#[inline]
fn in_world(to_world: &Mat4, bone: &Mat3x4) -> Mat4 {
    let [x, y, z] = &bone.rows;
    let column =
        |n: usize| to_world.x_axis * x[n] + to_world.y_axis * y[n] + to_world.z_axis * z[n];
    Mat4::from_cols(column(0), column(1), column(2), column(3) + to_world.w_axis)
}
