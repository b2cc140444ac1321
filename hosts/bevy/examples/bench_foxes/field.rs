//! The workload of Bevy's `many_foxes`: running foxes, two metres apart, in rings that turn.

use std::f32::consts::{PI, TAU};
use std::path::{Path, PathBuf};

use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use bevy_sinew::prelude::*;

use crate::offscreen;

pub const FOXES: usize = 1000;
/// In metres, and in metres a second.
const SPACING: f32 = 2.0;
const SPEED: f32 = 2.0;
/// The index of `Run` in Khronos's file.
const RUN: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Animator {
    Bevy,
    SinewAtFullDetail,
    Sinew,
}

/// Its turn in radians a second.
#[derive(Component)]
pub struct Ring(f32);

pub fn turn_rings(time: Res<Time>, mut rings: Query<(&Ring, &mut Transform)>) {
    for (&Ring(rate), mut transform) in &mut rings {
        transform.rotate_y(rate * time.delta_secs());
    }
}

pub fn spawn(world: &mut World, fox: &Path, animator: Animator) {
    let fox = PathBuf::from(fox);
    let server = world.resource::<AssetServer>().clone();
    let graph = (animator == Animator::Bevy).then(|| {
        let (graph, node) = AnimationGraph::from_clip(
            server.load(GltfAssetLabel::Animation(RUN).from_asset(fox.clone())),
        );
        (world.add_asset(graph), node)
    });
    let mut radius = SPACING;
    let mut count = 0;
    let mut direction = 1.0;
    while count < FOXES {
        let ring = world
            .spawn((Ring(direction * SPEED / radius), Transform::default(), Visibility::default()))
            .id();
        let in_ring = ((TAU * radius / SPACING) as usize).min(FOXES - count);
        for index in 0..in_ring {
            let turn = Quat::from_rotation_y(-TAU * index as f32 / in_ring as f32);
            let rotation = if direction > 0.0 { turn * Quat::from_rotation_y(PI) } else { turn };
            let place = Transform {
                translation: turn * Vec3::X * radius,
                rotation,
                scale: Vec3::splat(0.01),
            };
            let start = (count + index) as f32 / 10.0;
            let mut entity = world.spawn((place, ChildOf(ring)));
            if let Some((graph, node)) = &graph {
                entity.insert(WorldAssetRoot(
                    server.load(GltfAssetLabel::Scene(0).from_asset(fox.clone())),
                ));
                entity.observe(play_in_bevy(graph.clone(), *node, start));
            } else {
                entity.insert((
                    Character(server.load(fox.clone())),
                    Playing::looping("Run").starting_at(start),
                ));
                if animator == Animator::SinewAtFullDetail {
                    entity.insert(FixedDetail::default());
                }
            }
        }
        count += in_ring;
        radius += SPACING;
        direction = -direction;
    }
    spawn_scenery(world, radius);
}

fn play_in_bevy(
    graph: Handle<AnimationGraph>,
    node: AnimationNodeIndex,
    start: f32,
) -> impl Fn(On<WorldInstanceReady>, Commands, Query<&Children>, Query<&mut AnimationPlayer>) {
    move |ready, mut commands, children, mut players| {
        for entity in children.iter_descendants(ready.entity) {
            if let Ok(mut player) = players.get_mut(entity) {
                player.play(node).repeat().seek_to(start);
                commands
                    .entity(entity)
                    .insert((AnimationGraphHandle(graph.clone()), AnimationTransitions::default()));
            }
        }
    }
}

fn spawn_scenery(world: &mut World, radius: f32) {
    let eye = radius * Vec3::new(1.0, 0.4, 1.2);
    let target = offscreen::target(world, 1920, 1080);
    world.spawn((
        Camera3d::default(),
        target,
        Transform::from_translation(eye).looking_at(0.2 * eye.with_y(0.0), Vec3::Y),
    ));
    let floor = world.add_asset::<Mesh>(Plane3d::default().mesh().size(5000.0, 5000.0));
    let grass = world.add_asset::<StandardMaterial>(Color::srgb(0.3, 0.5, 0.3));
    world.spawn((Mesh3d(floor), MeshMaterial3d(grass)));
    let cascades = CascadeShadowConfigBuilder {
        first_cascade_far_bound: 0.9 * radius,
        maximum_distance: 2.8 * radius,
        ..default()
    };
    world.spawn((
        DirectionalLight { shadow_maps_enabled: true, ..default() },
        cascades.build(),
        Transform::from_rotation(Quat::from_rotation_y(1.0) * Quat::from_rotation_x(-PI / 4.0)),
    ));
}
