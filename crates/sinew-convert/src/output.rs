//! Writing an asset in the format that a path's extension names.

use std::path::Path;

use sinew::Asset;

use crate::Error;
use crate::error::{Fault, fault};
use crate::format::extension;

/// Writes `.sinew` or `.glb`, by the path's extension, and returns a warning for whatever the format
/// cannot hold. If writing fails, a file that was there stays whole.
///
/// # Errors
/// The extension is neither, or the file cannot be written.
pub fn write(asset: &Asset, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
    let path = path.as_ref();
    let (bytes, warnings) = encode(asset, path).map_err(|fault| Error::new(path, fault))?;
    sinew::write_atomically(path, &bytes).map_err(|error| match error {
        sinew::Error::File { cause, .. } => Error::new(path, fault!("cannot be written: {cause}")),
        error => Error::new(path, error),
    })?;
    Ok(warnings)
}

fn encode(asset: &Asset, path: &Path) -> Result<(Vec<u8>, Vec<String>), Fault> {
    match extension(path).as_str() {
        "sinew" => Ok((asset.to_bytes()?, Vec::new())),
        "glb" => crate::glb::write(asset),
        _ => Err(fault!("the extension picks the format to write; end the name in .sinew or .glb")),
    }
}
