//! One character that plays one clip.
//!
//! `cargo run --release --features convert --example minimal [FILE CLIP]`

#[path = "support/argument.rs"]
mod argument;

use bevy::prelude::*;
use bevy_sinew::prelude::*;

fn main() -> AppExit {
    let plugins = (DefaultPlugins.set(argument::asset_plugin()), SinewPlugin::default());
    App::new().add_plugins(plugins).add_systems(Startup, spawn).run()
}

fn spawn(mut commands: Commands, server: Res<AssetServer>) {
    let hero =
        argument::load(&server).unwrap_or_else(|| server.add(sinew_mannequin::asset().into()));
    let clip = std::env::args().nth(2).unwrap_or("Walk".into());
    commands.spawn((Character(hero), Playing::looping(clip)));
    commands.spawn((
        Camera3d::default(),
        Transform::from_xyz(2.0, 1.5, 3.0).looking_at(Vec3::Y, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight::default(),
        Transform::default().looking_to(Vec3::NEG_ONE, Vec3::Y),
    ));
}
