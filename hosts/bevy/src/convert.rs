//! Running the converter on the files of an asset source.

use std::io;
use std::path::{Path, PathBuf};

use async_channel::{Receiver, Sender};
use bevy::asset::io::AssetReaderError;
use bevy::asset::{AssetPath, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;
use sinew_convert::{Conversion, Files, Options};

/// Where a conversion's further files come from: buffers, textures, clips and controllers.
pub(crate) trait SideFiles {
    fn read(
        &mut self,
        path: AssetPath<'static>,
    ) -> impl Future<Output = io::Result<Vec<u8>>> + Send;
}

/// Each file that is read this way has the asset reloaded when it changes.
impl SideFiles for LoadContext<'_> {
    async fn read(&mut self, path: AssetPath<'static>) -> io::Result<Vec<u8>> {
        self.read_asset_bytes(path).await.map_err(|cause| match cause {
            ReadAssetBytesError::AssetReaderError(cause) => to_io_error(cause),
            cause => io::Error::other(cause),
        })
    }
}

pub(crate) fn to_io_error(cause: AssetReaderError) -> io::Error {
    match cause {
        AssetReaderError::NotFound(_) => io::ErrorKind::NotFound.into(),
        cause => io::Error::other(cause),
    }
}

/// The converter blocks, and may take seconds, so it gets a thread of its own and asks for its files from there.
pub(crate) async fn convert(
    path: &AssetPath<'static>,
    bytes: Vec<u8>,
    side_files: &mut impl SideFiles,
) -> Result<sinew::Asset> {
    let (ask, questions) = async_channel::bounded::<PathBuf>(1);
    let (answer, answers) = async_channel::bounded::<io::Result<Vec<u8>>>(1);
    let name = path.path().to_owned();
    // A model may refer to any folder that it is in.
    let options = name.ancestors().skip(1).fold(Options::default(), Options::search);
    let files = Requests { name, bytes, ask, answers };
    info!("converting {path}");
    let converter = std::thread::Builder::new()
        .name("sinew convert".into())
        .spawn(move || sinew_convert::convert_from(&files, &files.name, &options, |_| {}))?;
    while let Ok(file) = questions.recv().await {
        let content = match in_source_of(path, &file) {
            Ok(file) => side_files.read(file).await,
            Err(cause) => Err(cause),
        };
        answer.send(content).await.map_err(|_| "the converter has stopped")?;
    }
    let conversion: Conversion = converter.join().map_err(|_| "the converter has panicked")??;
    for warning in conversion.warnings() {
        warn!("{warning}");
    }
    Ok(conversion.asset().clone())
}

/// The converter's end of the channels. It has the asset's own file at hand.
struct Requests {
    name: PathBuf,
    bytes: Vec<u8>,
    ask: Sender<PathBuf>,
    answers: Receiver<io::Result<Vec<u8>>>,
}

impl Files for Requests {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path == self.name {
            return Ok(self.bytes.clone());
        }
        self.ask.send_blocking(path.to_owned()).map_err(io::Error::other)?;
        self.answers.recv_blocking().map_err(io::Error::other)?
    }

    fn find(&self, folder: &Path, path: &str) -> Option<PathBuf> {
        Some(folder.join(path))
    }
}

/// `file` is from the root of the asset's source, which it must not leave.
fn in_source_of(asset: &AssetPath<'_>, file: &Path) -> io::Result<AssetPath<'static>> {
    let file = AssetPath::from_path(file);
    if file.is_unapproved() {
        return Err(io::Error::other("it is outside the assets folder; move it there"));
    }
    Ok(AssetPath::default().with_source(asset.source().clone_owned()).resolve(&file))
}
