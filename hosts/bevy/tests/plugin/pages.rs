//! The Rust of `docs/bevy.md`, word for word.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, SinewPlugin::default())).add_systems(Startup, spawn).run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Character(assets.load("hero.glb")), Playing::looping("Walk")));
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 1.0, 4.0)));
    commands.spawn(DirectionalLight::default());
}

fn spawn_knight(mut commands: Commands, assets: Res<AssetServer>) {
    let knight = commands
        .spawn((Character(assets.load("knight.sinew")), Controller::default(), Feet::default()))
        .with_child((Socket::grip(Side::Right), PointLight::default()))
        .observe(|event: On<ClipEvent>| {
            if let Some(marker) = event.marker() {
                info!("{} has reached {marker}", event.entity);
            }
        })
        .id();
    commands.spawn((IkTarget::look(knight).with_weight(0.8), Transform::from_xyz(1.0, 1.5, 3.0)));
}

fn control(keys: Res<ButtonInput<KeyCode>>, mut inputs: Single<&mut Inputs>) {
    inputs.set_float("speed", if keys.pressed(KeyCode::KeyW) { 1.4 } else { 0.0 });
    if keys.just_pressed(KeyCode::Space) {
        inputs.trigger("JUMP");
    }
}

use bevy_sinew::sinew::{player::Layer, pose::Mask};

fn add_layer(ready: On<CharacterReady>, mut players: Query<&mut SinewPlayer>) -> Result {
    let mut player = players.get_mut(ready.entity)?;
    let upper_body = Mask::none(player.asset().skeleton()).with_subtree(player.asset().role("chest")?, 1.0)?;
    let layer = player.add_layer(Layer::new("Arms").mask(upper_body))?;
    player.layer_mut(layer).play("Attack", Play::looping())?;
    Ok(())
}

use bevy::ecs::system::SystemParam;

#[derive(Resource)]
struct Slope(f32);

#[derive(SystemParam)]
struct Hill<'w>(Res<'w, Slope>);

impl GroundQuery for Hill<'_> {
    fn below(&self, _character: Entity, point: Vec3) -> Option<Ground> {
        let Slope(slope) = *self.0;
        Some(Ground::new(point.with_y(point.x * slope), Vec3::new(-slope, 1.0, 0.0).normalize()))
    }
}

fn add_sinew(app: &mut App) {
    app.insert_resource(Slope(0.2)).add_plugins(SinewPlugin::default().with_ground::<Hill>());
}

fn spawn_scene(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        WorldAssetRoot(assets.load("hero.glb#Scene0")),
        Character(assets.load("hero.glb")),
        DriveJoints,
        Playing::looping("Walk"),
    ));
}
