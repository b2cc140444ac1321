//! Writing an asset in the format that a path's extension names.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sinew::{Asset, StagedFile};

use crate::error::{Fault, fault};
use crate::format::extension;
use crate::{Error, bbmod};

/// An asset in a file's format, not yet written.
#[derive(Clone, Debug)]
pub struct Encoded {
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    pub(crate) warnings: Vec<String>,
    pub(crate) inputs: Vec<PathBuf>,
}

impl Encoded {
    /// A sentence for each thing that the format cannot hold.
    #[must_use]
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The file that was asked for, and then those that go beside it, as a `.bbmod`'s clips do.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&Path, &[u8])> {
        self.files.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice()))
    }

    /// The files that [`bbmod::convert`] read to make these.
    #[must_use]
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Writes the files. None takes an older one's place until all have been written.
    ///
    /// # Errors
    /// A file cannot be written.
    pub fn write(&self) -> Result<(), Error> {
        let unwritten = |path: &Path, error| match error {
            sinew::Error::File { cause, .. } => {
                Error::new(path, fault!("cannot be written: {cause}"))
            }
            error => Error::new(path, error),
        };
        // Each write waits for the disk, and they can wait together.
        let staged = self.files.par_iter().map(|(path, bytes)| {
            Ok((path, StagedFile::new(path, bytes).map_err(|error| unwritten(path, error))?))
        });
        let staged: Vec<_> = staged.collect::<Result<_, Error>>()?;
        staged
            .into_iter()
            .try_for_each(|(path, own)| own.commit().map_err(|error| unwritten(path, error)))
    }
}

/// Encodes an asset as `.sinew`, `.glb` or `.bbmod`, by the path's extension, so that the warnings can
/// be read before anything is written.
///
/// # Errors
/// The extension is none of these, or the asset is too large for the format.
pub fn encode(asset: &Asset, path: impl AsRef<Path>) -> Result<Encoded, Error> {
    let path = path.as_ref();
    let alone = |(bytes, warnings)| Encoded {
        files: vec![(path.to_owned(), bytes)],
        warnings,
        inputs: Vec::new(),
    };
    let encoded = match extension(path).as_str() {
        "sinew" => asset.to_bytes().map(|bytes| alone((bytes, Vec::new()))).map_err(Fault::from),
        "glb" => crate::glb::write(asset).map(alone),
        "bbmod" => bbmod::encode(asset, path),
        _ => Err(fault!(
            "the extension picks the format to write; end the name in .sinew, .glb or .bbmod"
        )),
    };
    encoded.map_err(|fault| Error::new(path, fault))
}

/// [Encodes](encode) an asset, writes it, and returns the warnings.
///
/// # Errors
/// As for [`encode`] and [`Encoded::write`].
pub fn write(asset: &Asset, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
    let encoded = encode(asset, path)?;
    encoded.write().map(|()| encoded.warnings)
}
