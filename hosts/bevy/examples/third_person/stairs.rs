//! A floor with a stepped mound, which stands in for a game's physics.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_sinew::prelude::*;

/// Of one step, in metres.
const DEPTH: f32 = 0.35;
const RISE: f32 = 0.15;
const STEPS: u8 = 5;
const CENTRE: Vec3 = Vec3::new(0.0, 0.0, -6.0);

/// A box on the floor.
#[derive(Component)]
pub struct Block {
    footprint: Rect,
    top: f32,
}

#[derive(SystemParam)]
pub struct Terrain<'w, 's> {
    blocks: Query<'w, 's, &'static Block>,
}

impl Terrain<'_, '_> {
    pub fn height(&self, point: Vec3) -> f32 {
        let under = self.blocks.iter().filter(|block| block.footprint.contains(point.xz()));
        under.map(|block| block.top).fold(0.0, f32::max)
    }
}

impl GroundQuery for Terrain<'_, '_> {
    fn below(&self, _character: Entity, point: Vec3) -> Option<Ground> {
        Some(Ground::new(point.with_y(self.height(point)), Vec3::Y))
    }
}

pub fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::default().mesh().size(200.0, 200.0))),
        MeshMaterial3d(materials.add(Color::srgb(0.3, 0.4, 0.3))),
    ));
    let stone = materials.add(Color::srgb(0.5, 0.48, 0.45));
    for step in 1..=STEPS {
        let width = 2.0 + 2.0 * DEPTH * f32::from(STEPS - step);
        let top = RISE * f32::from(step);
        commands.spawn((
            Block { footprint: Rect::from_center_size(CENTRE.xz(), Vec2::splat(width)), top },
            Mesh3d(meshes.add(Cuboid::new(width, top, width))),
            MeshMaterial3d(stone.clone()),
            Transform::from_translation(CENTRE.with_y(top / 2.0)),
        ));
    }
}
