//! Bevy's renderer with no window, stepped one frame at a time.

use std::path::Path;
use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::camera::RenderTarget;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

pub fn plugins(assets: &Path) -> PluginGroupBuilder {
    let file_path = assets.to_string_lossy().into_owned();
    DefaultPlugins
        .set(AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<LogPlugin>()
}

/// Each frame then lets `step` pass.
pub fn start(app: &mut App, step: Duration) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(step));
    app.finish();
    app.cleanup();
}

pub fn target(world: &mut World, width: u32, height: u32) -> RenderTarget {
    world
        .add_asset(Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None))
        .into()
}

/// Returns when the GPU has drawn it.
pub fn frame(app: &mut App) {
    app.update();
    if let Some(device) = app.world().get_resource::<RenderDevice>() {
        device.wgpu_device().poll(PollType::wait_indefinitely()).expect("the GPU is there");
    }
}
