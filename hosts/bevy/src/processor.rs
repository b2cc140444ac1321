//! Converting ahead of time, with Bevy's asset processor.

use std::io;

use bevy::asset::io::{Reader, Writer};
use bevy::asset::processor::{AssetProcessor, Process, ProcessContext, ProcessError};
use bevy::asset::{AssetLoader, AssetPath, AsyncWriteExt, LoadContext};
use bevy::prelude::*;
use bevy::tasks::{block_on, poll_once};

use crate::CharacterLoader;
use crate::convert::{SideFiles, convert, to_io_error};
use crate::loader::EXTENSIONS;

/// Converted only in an app that has no other loader for them.
const SHARED: [&str; 2] = ["glb", "gltf"];
/// What recipes and models refer to.
const REFERRED_TO: [&str; 9] = ["toml", "fsm", "bin", "vrma", "obj", "mtl", "png", "jpg", "jpeg"];

/// Turns models, and recipes named `*.sinew.toml`, into `.sinew` data. The game that ships with the processed
/// files needs no converter.
#[derive(TypePath)]
pub struct CharacterProcessor(AssetProcessor);

impl Process for CharacterProcessor {
    type Settings = ();
    type OutputLoader = CharacterLoader;

    async fn process(
        &self,
        context: &mut ProcessContext<'_>,
        _settings: &(),
        writer: &mut Writer,
    ) -> Result<(), ProcessError> {
        self.write(context, writer).await.map_err(ProcessError::AssetSaveError)
    }
}

impl CharacterProcessor {
    async fn write(&self, context: &mut ProcessContext<'_>, writer: &mut Writer) -> Result {
        let path = context.path().clone();
        let mut bytes = Vec::new();
        context.asset_reader().read_to_end(&mut bytes).await?;
        let mut sources = Sources { processor: &self.0, read: Vec::new() };
        let converted = convert(&path, bytes, &mut sources).await;
        context.load_source_asset::<DependencyLoader>(&sources.read).await?;
        Ok(writer.write_all(&converted?.to_bytes()?).await?)
    }
}

/// The files as their authors saved them. A loader would be given the processed ones.
struct Sources<'a> {
    processor: &'a AssetProcessor,
    read: Vec<AssetPath<'static>>,
}

impl SideFiles for Sources<'_> {
    async fn read(&mut self, path: AssetPath<'static>) -> io::Result<Vec<u8>> {
        let source = self.processor.get_source(path.source()).map_err(io::Error::other)?;
        let mut bytes = Vec::new();
        source
            .reader()
            .read(path.path())
            .await
            .map_err(to_io_error)?
            .read_to_end(&mut bytes)
            .await?;
        self.read.push(path);
        Ok(bytes)
    }
}

/// Makes an asset depend on the files in its settings. The processor learns of dependencies only from a
/// loader, and only follows files that some loader claims.
#[derive(TypePath)]
struct DependencyLoader {
    extensions: Vec<&'static str>,
}

#[derive(Asset, TypePath)]
struct SourceFile;

impl AssetLoader for DependencyLoader {
    type Asset = SourceFile;
    type Settings = Vec<AssetPath<'static>>;
    type Error = BevyError;

    async fn load(
        &self,
        _: &mut dyn Reader,
        files: &Self::Settings,
        context: &mut LoadContext<'_>,
    ) -> Result<SourceFile> {
        for file in files {
            if let Err(cause) = context.read_asset_bytes(file).await {
                warn!("{} is not converted again when {file} changes: {cause}", context.path());
            }
        }
        Ok(SourceFile)
    }

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }
}

/// It runs when all plugins have named their loaders.
pub(crate) fn register(app: &mut App) {
    let Some(processor) = app.world().get_resource::<AssetProcessor>().cloned() else { return };
    let is_unclaimed = |extension: &&str| {
        let search = processor.server().get_asset_loader_with_extension(extension);
        matches!(block_on(poll_once(search)), Some(Err(_)))
    };
    app.register_asset_processor(CharacterProcessor(processor.clone()));
    for extension in EXTENSIONS.into_iter().skip(1).chain(SHARED.into_iter().filter(is_unclaimed)) {
        app.set_default_asset_processor::<CharacterProcessor>(extension);
    }
    let extensions = REFERRED_TO.into_iter().filter(is_unclaimed).collect();
    app.init_asset::<SourceFile>().register_asset_loader(DependencyLoader { extensions });
}
