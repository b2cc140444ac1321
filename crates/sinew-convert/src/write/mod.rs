//! From an asset to the bytes of the format that a path's extension names.

#[cfg(feature = "bbmod")]
pub(crate) mod bbmod;
mod encoded;
#[cfg(feature = "gltf")]
mod glb;
mod hidden;
mod rig;

use std::path::Path;

pub use encoded::{Claim, Encoded};
use sinew::Asset;

use crate::error::{Error, Fault, fault};
use crate::files::extension;

/// Encodes an asset as `.sinew`, `.glb` or `.bbmod`, by the path's extension, so that the warnings can
/// be read before anything is written.
///
/// # Errors
/// The extension is none of these, or the asset is too large for the format.
pub fn encode(asset: &Asset, path: impl AsRef<Path>) -> Result<Encoded, Error> {
    let path = path.as_ref();
    let encoded = match extension(path).as_str() {
        "sinew" => asset.to_bytes().map(|bytes| Encoded::new(path, bytes)).map_err(Fault::from),
        #[cfg(feature = "gltf")]
        "glb" => glb::encode(asset, path),
        #[cfg(feature = "bbmod")]
        "bbmod" => bbmod::encode(asset, &[], path, &Default::default(), Vec::new()),
        _ => Err(fault!(
            "the extension picks the format to write; end the name in .sinew, .glb or .bbmod"
        )),
    };
    encoded.map_err(|fault| Error::new(path, fault))
}
