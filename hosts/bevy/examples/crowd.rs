//! A thousand characters that change their clips now and then, and a camera that goes round among them.
//!
//! `cargo run --release --features convert --example crowd [FILE]`

#[path = "support/argument.rs"]
mod argument;

use bevy::diagnostic::{FrameTimeDiagnosticsPlugin, LogDiagnosticsPlugin};
use bevy::prelude::*;
use bevy_sinew::prelude::*;

const COLUMNS: usize = 40;
const ROWS: usize = 25;
/// In metres.
const SPACING: f32 = 2.0;
const SECONDS_FOR_A_CLIP: f32 = 6.0;

/// A number from 0 to 1 that keeps a character out of step with its neighbours.
#[derive(Component)]
struct Phase(f32);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins.set(argument::asset_plugin()), SinewPlugin::default()))
        .add_plugins((FrameTimeDiagnosticsPlugin::default(), LogDiagnosticsPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, (change_clips, circle))
        .run()
}

fn spawn(
    mut commands: Commands,
    server: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let hero =
        argument::load(&server).unwrap_or_else(|| server.add(sinew_mannequin::asset().into()));
    for index in 0..COLUMNS * ROWS {
        let x = (index % COLUMNS) as f32 - COLUMNS as f32 / 2.0;
        let z = (index / COLUMNS) as f32 - ROWS as f32 / 2.0;
        let phase = Phase((index as f32 * 0.618).fract());
        commands.spawn((
            Character(hero.clone()),
            phase,
            Transform::from_xyz(x * SPACING, 0.0, z * SPACING),
        ));
    }
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::default().mesh().size(300.0, 300.0))),
        MeshMaterial3d(materials.add(Color::srgb(0.3, 0.4, 0.3))),
    ));
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::default().looking_to(Vec3::NEG_ONE, Vec3::Y)));
    commands.spawn(Camera3d::default());
}

fn change_clips(time: Res<Time>, mut characters: Query<(&Phase, &mut SinewPlayer)>) -> Result {
    for (&Phase(phase), mut player) in &mut characters {
        let clips = player.asset().clips();
        let turn = time.elapsed_secs() / SECONDS_FOR_A_CLIP + phase * clips.len() as f32;
        if let Some(clip) = clips.get(turn as usize % clips.len().max(1)).cloned() {
            player.change(
                &clip,
                Play::as_marked(&clip).inertial(0.3).start_at(phase * clip.duration()),
            )?;
        }
    }
    Ok(())
}

fn circle(time: Res<Time>, mut camera: Single<&mut Transform, With<Camera>>) {
    let position = Quat::from_rotation_y(time.elapsed_secs() * 0.1) * Vec3::new(0.0, 7.0, 32.0);
    **camera =
        Transform::from_translation(position).looking_at(position.with_y(0.0) / 2.0, Vec3::Y);
}
