//! A character to steer: motion matching, feet on stairs, an attack layer and a sword.
//!
//! `cargo run --release --features convert --example third_person [ANY_HUMANOID]`
//!
//! WASD walks, Shift runs, and Space strikes.

mod hero;
mod stairs;

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::player::Layer;
use bevy_sinew::sinew::pose::Mask;
use stairs::Terrain;

/// In metres a second.
const WALK: f32 = 1.3;
const RUN: f32 = 3.2;

#[derive(Component)]
struct Hero;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, SinewPlugin::default().with_ground::<Terrain>()))
        .add_systems(Startup, (stairs::spawn, spawn))
        .add_systems(Update, (steer, strike))
        .add_systems(
            PostUpdate,
            (climb, follow).chain().after(SinewSystems::Advance).before(SinewSystems::Pose),
        )
        .run()
}

fn spawn(mut commands: Commands, mut assets: ResMut<Assets<CharacterAsset>>) -> Result {
    let hero = assets.add(hero::convert(std::env::args_os().nth(1).map(Into::into))?);
    let sword = assets.add(sinew_mannequin::sword());
    commands
        .spawn((Hero, Character(hero), Matching::default(), Feet::default()))
        .with_child((Socket::grip(Side::Right), Character(sword)))
        .observe(add_attack_layer)
        .observe(end_strike);
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::default().looking_to(Vec3::new(-2.0, -3.0, -1.0), Vec3::Y)));
    commands.spawn(Camera3d::default());
    Ok(())
}

fn add_attack_layer(ready: On<CharacterReady>, mut players: Query<&mut SinewPlayer>) -> Result {
    let mut player = players.get_mut(ready.entity)?;
    let upper_body =
        Mask::none(player.asset().skeleton()).with_subtree(player.asset().role("chest")?, 1.0)?;
    player.add_layer(Layer::new("Attack").mask(upper_body))?;
    Ok(())
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut steering: Single<&mut Steering, With<Hero>>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let stick =
        Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    steering.velocity =
        stick.normalize_or_zero() * if keys.pressed(KeyCode::ShiftLeft) { RUN } else { WALK };
}

fn strike(
    keys: Res<ButtonInput<KeyCode>>,
    mut player: Single<&mut SinewPlayer, With<Hero>>,
) -> Result {
    if keys.just_pressed(KeyCode::Space) {
        let layer = player.layer_id("Attack")?;
        player.layer_mut(layer).play("Strike", Play::once().fade(0.15))?;
    }
    Ok(())
}

fn end_strike(event: On<ClipEvent>, mut players: Query<&mut SinewPlayer>) -> Result {
    if event.kind() == EventKind::End && event.clip().name() == "Strike" {
        players.get_mut(event.entity)?.layer_mut(event.layer()).stop(0.25)?;
    }
    Ok(())
}

/// As a capsule would, the character rides up the steps. The feet find each one.
fn climb(time: Res<Time>, terrain: Terrain, mut hero: Single<&mut Transform, With<Hero>>) {
    let ground = terrain.height(hero.translation);
    hero.translation.y.smooth_nudge(&ground, 12.0, time.delta_secs());
}

fn follow(
    hero: Single<&Transform, With<Hero>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Hero>)>,
) {
    let target = hero.translation + Vec3::Y;
    **camera =
        Transform::from_translation(target + Vec3::new(1.5, 1.0, 4.0)).looking_at(target, Vec3::Y);
}
