//! The file on the command line, which takes the demo character's place.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_sinew::prelude::*;

pub fn file() -> Option<PathBuf> {
    std::path::absolute(std::env::args_os().nth(1)?).ok()
}

/// Bevy reads only below its assets folder, so that becomes the file's.
pub fn asset_plugin() -> AssetPlugin {
    let folder = file().and_then(|file| Some(file.parent()?.to_string_lossy().into_owned()));
    AssetPlugin {
        watch_for_changes_override: Some(folder.is_some()),
        file_path: folder.unwrap_or_default(),
        ..default()
    }
}

pub fn load(server: &AssetServer) -> Option<Handle<CharacterAsset>> {
    Some(server.load(PathBuf::from(file()?.file_name()?)))
}
