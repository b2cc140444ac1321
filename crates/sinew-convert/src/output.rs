//! Writing an asset in the format that a path's extension names.

use std::path::{Path, PathBuf};

use sinew::Asset;

use crate::Error;
use crate::error::fault;
use crate::format::extension;

/// An asset in a file's format, not yet written.
#[derive(Clone, Debug)]
pub struct Encoded {
    path: PathBuf,
    bytes: Vec<u8>,
    warnings: Vec<String>,
}

impl Encoded {
    /// A sentence for each thing that the format cannot hold.
    #[must_use]
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Writes the file. If that fails, a file that was there stays whole.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn write(&self) -> Result<(), Error> {
        sinew::write_atomically(&self.path, &self.bytes).map_err(|error| match error {
            sinew::Error::File { cause, .. } => {
                Error::new(&self.path, fault!("cannot be written: {cause}"))
            }
            error => Error::new(&self.path, error),
        })
    }
}

/// Encodes an asset as `.sinew` or `.glb`, by the path's extension, so that the warnings can be read
/// before anything is written.
///
/// # Errors
/// The extension is neither, or the asset is too large for the format.
pub fn encode(asset: &Asset, path: impl AsRef<Path>) -> Result<Encoded, Error> {
    let path = path.as_ref();
    let encoded = match extension(path).as_str() {
        "sinew" => asset.to_bytes().map(|bytes| (bytes, Vec::new())).map_err(Into::into),
        "glb" => crate::glb::write(asset),
        _ => Err(fault!("the extension picks the format to write; end the name in .sinew or .glb")),
    };
    let (bytes, warnings) = encoded.map_err(|fault| Error::new(path, fault))?;
    Ok(Encoded { path: path.to_owned(), bytes, warnings })
}

/// [Encodes](encode) an asset, writes it, and returns the warnings.
///
/// # Errors
/// As for [`encode`] and [`Encoded::write`].
pub fn write(asset: &Asset, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
    let encoded = encode(asset, path)?;
    encoded.write().map(|()| encoded.warnings)
}
