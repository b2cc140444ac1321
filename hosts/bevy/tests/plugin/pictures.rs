//! Pictures of Sinew's characters beside those of Bevy's own animation. They are left in `target/tmp/pictures`.
//!
//! `SINEW_MODELS` may list further glTF files, as a search path.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::post_process::motion_blur::MotionBlur;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::crowd::Bounds;
use bevy_sinew::sinew::curve::Channel;
use bevy_sinew::sinew::mesh::{Morph, MorphTarget};
use bevy_sinew::sinew::{self, Clip};
use image::RgbaImage;

use crate::game::{Game, glb};
use crate::offscreen;

const SIDE: u32 = 320;
/// A pixel differs if a channel is further off than this, of 255.
const TOLERANCE: u8 = 8;
/// The share of a character's pixels that may differ: those where an edge has just crossed a sample.
const MOST_DIFFERING: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Animator {
    Bevy,
    Sinew,
    SinewOnJoints,
}

/// One model on a floor, under a sun that casts its shadow.
struct Studio {
    game: Game,
    camera: Entity,
    name: PathBuf,
    clip: usize,
    asset: Handle<CharacterAsset>,
    gltf: Handle<Gltf>,
    /// It brings the model to two metres, off the origin and turned.
    place: Transform,
    character: Option<Entity>,
}

impl Studio {
    fn new(model: &Path) -> Self {
        let mut game = Game::new(|app, _| {
            app.add_plugins((offscreen::plugins(model.parent().unwrap()), SinewPlugin::default()));
        });
        game.world_mut().resource_mut::<Time<Virtual>>().pause();
        let name = PathBuf::from(model.file_name().unwrap());
        let (asset, gltf) = (
            game.assets().load::<CharacterAsset>(name.clone()),
            game.assets().load::<Gltf>(name.clone()),
        );
        game.until(|game| {
            game.assets().is_loaded(&asset) && game.assets().is_loaded_with_dependencies(&gltf)
        });

        let loaded = game.world().resource::<Assets<CharacterAsset>>().get(&asset).unwrap();
        let clip = loaded
            .clips()
            .iter()
            .position(|clip| {
                ["Run", "run", "Walk", "walk"].iter().any(|word| clip.name().contains(word))
            })
            .unwrap_or(0);
        let Bounds { min, max } = Bounds::of(loaded, &loaded.clips()[clip]).unwrap();
        let mut place = Transform::from_rotation(Quat::from_rotation_y(0.4))
            .with_scale(Vec3::splat(2.0 / (max - min).max_element()));
        place.translation = Vec3::new(0.1, 0.0, 0.0) - place * min.midpoint(max).with_y(min.y);

        let world = game.world_mut();
        let floor = (
            Mesh3d(world.add_asset(Plane3d::default().mesh().size(20.0, 20.0))),
            MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::srgb(0.4, 0.5, 0.4))),
        );
        world.spawn(floor);
        let sun = DirectionalLight { shadow_maps_enabled: true, illuminance: 4000.0, ..default() };
        world.spawn((sun, Transform::default().looking_to(Vec3::new(-0.3, -1.0, -0.7), Vec3::Y)));
        let target = offscreen::target(world, SIDE, SIDE);
        let camera = world.spawn((Camera3d::default(), target, Self::view())).id();
        Self { game, camera, name, clip, asset, gltf, place, character: None }
    }

    fn view() -> Transform {
        Transform::from_xyz(-1.8, 1.7, 2.6).looking_at(Vec3::Y * 0.85, Vec3::Y)
    }

    fn clip(&self) -> Clip {
        self.game.world().resource::<Assets<CharacterAsset>>().get(&self.asset).unwrap().clips()
            [self.clip]
            .clone()
    }

    fn cast(&mut self, animator: Animator) {
        self.character.take().map(|old| self.game.world_mut().despawn(old));
        let gltf = self.game.world().resource::<Assets<Gltf>>().get(&self.gltf).unwrap();
        let scene = WorldAssetRoot(gltf.default_scene.clone().unwrap_or(gltf.scenes[0].clone()));
        let (graph, node) = AnimationGraph::from_clip(gltf.animations[self.clip].clone());
        let ours = (Character(self.asset.clone()), Playing::once(self.clip().name().to_owned()));
        let world = self.game.world_mut();
        let character = match animator {
            Animator::Bevy => world.spawn((self.place, scene)).id(),
            Animator::Sinew => world.spawn((self.place, ours)).id(),
            Animator::SinewOnJoints => world.spawn((self.place, scene, ours, DriveJoints)).id(),
        };
        self.character = Some(character);
        self.game.until(|game| game.world().get::<Children>(character).is_some());
        if animator == Animator::Bevy {
            let world = self.game.world_mut();
            let graph = world.add_asset(graph);
            let players: Vec<_> =
                world.query_filtered::<Entity, With<AnimationPlayer>>().iter(world).collect();
            for player in players {
                world.entity_mut(player).insert(AnimationGraphHandle(graph.clone()));
                world.get_mut::<AnimationPlayer>(player).unwrap().play(node).pause();
            }
        }
        // A model's own lights and cameras would tell the pictures apart.
        let world = self.game.world_mut();
        let own = world
            .query_filtered::<Entity, (
                With<ChildOf>,
                Or<(With<Camera>, With<PointLight>, With<SpotLight>, With<DirectionalLight>)>,
            )>()
            .iter(world)
            .collect::<Vec<_>>();
        own.into_iter().for_each(|entity| {
            _ = world
                .entity_mut(entity)
                .remove::<(Camera, PointLight, SpotLight, DirectionalLight)>()
        });
        self.game.frames(4);
    }

    /// To a share of the clip's length.
    fn seek(&mut self, share: f32) {
        let time = self.clip().duration() * share;
        let world = self.game.world_mut();
        world
            .query::<&mut SinewPlayer>()
            .iter_mut(world)
            .for_each(|mut player| player.seek(time).unwrap());
        for mut player in world.query::<&mut AnimationPlayer>().iter_mut(world) {
            player
                .playing_animations_mut()
                .for_each(|(_, playing)| _ = playing.set_seek_time(time));
        }
    }

    /// Of the very next frame.
    fn picture(&mut self, title: &str) -> RgbaImage {
        let target = self.game.get::<RenderTarget>(self.camera).clone();
        let taken = Arc::new(Mutex::new(None));
        let kept = taken.clone();
        self.game.world_mut().spawn(Screenshot(target)).observe(
            move |shot: On<ScreenshotCaptured>| {
                *kept.lock().unwrap() =
                    Some(shot.image.clone().try_into_dynamic().unwrap().into_rgba8());
            },
        );
        self.game.until(|_| taken.lock().unwrap().is_some());
        let picture = taken.lock().unwrap().take().unwrap();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pictures");
        std::fs::create_dir_all(&folder).unwrap();
        picture
            .save(folder.join(format!("{}-{title}.png", self.name.file_stem().unwrap().display())))
            .unwrap();
        picture
    }
}

fn differing(a: &RgbaImage, b: &RgbaImage) -> f32 {
    let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
        a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > TOLERANCE)
    };
    a.pixels().zip(b.pixels()).filter(differs).count() as f32
}

/// The demo character, whose head swells as it kicks.
fn write_model(folder: &Path, name: &str) -> PathBuf {
    let asset = sinew_mannequin::asset();
    let skin = &asset.meshes()[0];
    let head =
        skin.geometry().positions.iter().enumerate().filter(|(_, position)| position[1] > 1.55);
    let (vertices, offsets) = head
        .map(|(index, &position)| (index as u32, (Vec3::from(position) - Vec3::Y * 1.6).to_array()))
        .unzip();
    let swelling = skin.clone().with_target(MorphTarget::new(0, vertices, offsets)).unwrap();
    let turn = |angle: f32| {
        Channel::linear([(0.0, Quat::from_rotation_x(-angle)), (1.0, Quat::from_rotation_x(angle))])
            .unwrap()
    };
    let joint = |name| asset.skeleton().joint(name).unwrap();
    let kick = Clip::builder("Kick", asset.skeleton())
        .rotation(joint("Thigh.R"), turn(1.2))
        .rotation(joint("Spine"), turn(-0.6))
        .curve("Swell", Channel::linear([(0.0, 0.0), (1.0, 1.0)]).unwrap())
        .build()
        .unwrap();
    let meshes = [swelling].into_iter().chain(asset.meshes()[1..].iter().cloned());
    let asset: sinew::Asset = asset
        .to_builder()
        .morph(Morph::new("Swell", 0.0))
        .set_meshes(meshes)
        .set_clips([kick])
        .build()
        .unwrap();
    let path = folder.join(name);
    std::fs::write(&path, glb(&asset)).unwrap();
    path
}

#[test]
#[ignore = "needs a GPU adapter"]
fn pictures_match_bevys_own_animation() {
    let folder = tempfile::tempdir().unwrap();
    let further = std::env::var_os("SINEW_MODELS").unwrap_or_default();
    let further = std::env::split_paths(&further).filter(|path| !path.as_os_str().is_empty());
    let mut faults = Vec::new();
    let mannequin = folder.path().join("mannequin.glb");
    std::fs::write(&mannequin, sinew_mannequin::GLB).unwrap();
    for model in [mannequin, write_model(folder.path(), "swelling.glb")].into_iter().chain(further)
    {
        let mut studio = Studio::new(&model);
        studio.game.frames(4);
        let empty = studio.picture("empty");
        let [bevys, ours, driven] =
            [Animator::Bevy, Animator::Sinew, Animator::SinewOnJoints].map(|animator| {
                studio.cast(animator);
                [0.3, 0.7].map(|share| {
                    studio.seek(share);
                    studio.picture(&format!("{share}-{animator:?}"))
                })
            });
        let area = differing(&bevys[0], &empty);
        let moved = differing(&bevys[0], &bevys[1]) / area;
        let off = [ours, driven]
            .map(|ours| differing(&ours[0], &bevys[0]).max(differing(&ours[1], &bevys[1])) / area);
        println!(
            "{}: {area} pixels, of which {moved:.3} change with time, and {off:.4?} differ",
            model.display()
        );
        if area < 1000.0
            || moved < 5.0 * MOST_DIFFERING
            || off.iter().any(|&off| off > MOST_DIFFERING)
        {
            faults.push(model);
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn motion_blur_matches_bevys_own() {
    let folder = tempfile::tempdir().unwrap();
    let mut studio = Studio::new(&write_model(folder.path(), "blurred.glb"));
    studio.game.insert(studio.camera, MotionBlur { shutter_angle: 1.0, samples: 4 });
    let [[bevys, still], [ours, _]] = [Animator::Bevy, Animator::Sinew].map(|animator| {
        studio.cast(animator);
        studio.seek(0.2);
        studio.game.frames(2);
        studio.seek(0.3);
        // The blur's noise goes by the frame's number.
        studio.game.insert_resource(bevy::diagnostic::FrameCount(1000));
        [
            studio.picture(&format!("moving-{animator:?}")),
            studio.picture(&format!("still-{animator:?}")),
        ]
    });
    let blurred = differing(&bevys, &still);
    println!("{blurred} pixels are blurred, and {} differ", differing(&ours, &bevys));
    assert!(blurred > 500.0 && differing(&ours, &bevys) < blurred / 10.0,);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_character_that_comes_into_view_has_its_pose_in_that_very_frame() {
    let folder = tempfile::tempdir().unwrap();
    let mut studio = Studio::new(&write_model(folder.path(), "late.glb"));
    let away = Transform::from_xyz(500.0, 1.0, 0.0).looking_to(Vec3::X, Vec3::Y);
    studio.cast(Animator::Bevy);
    studio.seek(0.7);
    studio.game.insert(studio.camera, away);
    studio.game.frames(2);
    studio.game.insert(studio.camera, Studio::view());
    // Bevy leaves out any mesh's morphs in the first frame in which it is seen.
    let [first, later] = ["first-Bevy", "later-Bevy"].map(|title| studio.picture(title));

    studio.cast(Animator::Sinew);
    let character = studio.character.unwrap();
    studio.game.insert(studio.camera, away);
    studio.game.frames(2);
    studio.game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    studio.game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    studio.game.frames(6);
    assert_eq!(studio.game.player(character).detail(), Detail::HIDDEN);
    studio.game.insert(studio.camera, Studio::view());
    assert!(differing(&studio.picture("first-Sinew"), &first) < 20.0);
    studio.seek(0.7);
    studio.game.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert!(differing(&studio.picture("later-Sinew"), &later) < 20.0);
}
