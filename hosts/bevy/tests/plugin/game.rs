//! An app with an assets folder of its own, stepped by hand.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::math::Mat3x4;
use bevy_sinew::sinew::{self, Buffers, Player, Skinning};
use tempfile::TempDir;

use crate::{log, offscreen};

pub const STEP: Duration = Duration::from_micros(15_625);

pub struct Game {
    app: App,
    pub folder: TempDir,
}

impl Game {
    pub fn new(build: impl FnOnce(&mut App, &Path)) -> Self {
        log::start();
        // So that a crowd is split also on a machine with few cores.
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(3).build());
        let folder = tempfile::tempdir().unwrap();
        let mut app = App::new();
        build(&mut app, folder.path());
        offscreen::start(&mut app, STEP);
        // No time passes in the first frame.
        app.update();
        Self { app, folder }
    }

    pub fn server_with(plugin: SinewPlugin) -> Self {
        Self::new(|app, folder| {
            let assets = AssetPlugin {
                file_path: folder.to_str().unwrap().into(),
                watch_for_changes_override: Some(false),
                ..default()
            };
            app.add_plugins((MinimalPlugins, TransformPlugin, assets, plugin));
        })
    }

    pub fn server() -> Self {
        Self::server_with(SinewPlugin::default())
    }

    /// With cameras, visibility and scenes, but no GPU.
    pub fn client() -> Self {
        Self::new(|app, folder| {
            let render = RenderPlugin {
                render_creation: WgpuSettings { backends: None, ..default() }.into(),
                ..default()
            };
            app.add_plugins((offscreen::plugins(folder).set(render), SinewPlugin::default()));
        })
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn assets(&self) -> AssetServer {
        self.world().resource::<AssetServer>().clone()
    }

    pub fn spawn(&mut self, asset: &sinew::Asset, more: impl Bundle) -> Entity {
        let handle = self.world_mut().add_asset(asset.clone());
        self.world_mut().spawn((Character(handle), more)).id()
    }

    pub fn spawn_file(&mut self, name: &str, more: impl Bundle) -> Entity {
        let handle = self.assets().load(name.to_owned());
        self.world_mut().spawn((Character(handle), more)).id()
    }

    /// Returns after the character's first frame.
    pub fn load(&mut self, name: &str, more: impl Bundle) -> Entity {
        let entity = self.spawn_file(name, more);
        self.until(|game| game.world().get::<SinewPlayer>(entity).is_some());
        entity
    }

    pub fn attach(&mut self, character: Entity, more: impl Bundle) -> Entity {
        self.world_mut().spawn((ChildOf(character), more)).id()
    }

    pub fn insert(&mut self, entity: Entity, more: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(more);
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn player(&self, entity: Entity) -> &Player {
        self.get::<SinewPlayer>(entity)
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| offscreen::frame(self));
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(2));
            self.frames(1);
        }
    }
}

impl Deref for Game {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut App {
        &mut self.app
    }
}

pub fn joint(player: &Player, name: &str) -> Mat3x4 {
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    player.evaluate(&mut buffers).joint(player.asset().skeleton().joint(name).unwrap())
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: Vec3, tolerance: f32) {
    assert!(found.distance(wanted) <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

pub fn glb(asset: &sinew::Asset) -> Vec<u8> {
    sinew_convert::encode(asset, "a.glb").unwrap().files().next().unwrap().1.to_vec()
}

/// The demo character with its controller, a walk that travels, and takes.
pub fn hero() -> sinew::Asset {
    const RECIPE: &str = r#"
        model = "hero.glb"
        controller = "mannequin.toml"
        matching.Locomotion.takes = ["takes.glb"]
        [clips]
        Walk = { from = "Walk", loop = true, markers = { step = 0.25 } }
        March = { from = "Walk", loop = true, root-motion = true }
    "#;
    static HERO: LazyLock<sinew::Asset> = LazyLock::new(|| {
        let takes = sinew_mannequin::takes();
        let takes = takes.to_builder().set_clips([takes.clip("Walking").unwrap()]).build().unwrap();
        let files = |path: &Path| match path.to_str().unwrap() {
            "hero.glb" => Ok(sinew_mannequin::GLB.to_vec()),
            "takes.glb" => Ok(glb(&takes)),
            name => {
                Ok(sinew_mannequin::CONTROLLER.iter().find(|file| file.0 == name).unwrap().1.into())
            }
        };
        sinew_convert::convert_bytes("hero.toml", RECIPE.as_bytes(), &files, &default())
            .unwrap()
            .asset()
            .clone()
    });
    HERO.clone()
}
