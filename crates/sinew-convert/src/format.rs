//! Telling what a file is.

use std::path::Path;

use crate::error::{Fault, fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Sinew,
    Fbx,
    Gltf,
}

impl Format {
    /// Goes by a signature if there is one, so that a misnamed file opens, and else by the extension.
    pub fn of(path: &Path, bytes: &[u8]) -> Result<Self, Fault> {
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
        let starts = |signature: &[u8]| text.starts_with(signature);
        Ok(match extension(path).as_str() {
            _ if text.is_empty() => return Err(fault!("the file is empty")),
            _ if starts(b"version https://git-lfs") => {
                return Err(fault!("this is a Git LFS pointer, not the model; run `git lfs pull`"));
            }
            _ if starts(b"SINEW") => Self::Sinew,
            _ if starts(b"Kaydara FBX Binary") || starts(b"; FBX") => Self::Fbx,
            _ if starts(b"glTF") => Self::Gltf,
            "sinew" => Self::Sinew,
            "fbx" => Self::Fbx,
            "gltf" | "glb" | "vrm" | "vrma" => Self::Gltf,
            _ => {
                return Err(fault!(
                    "this is not a format that Sinew reads: .fbx, .gltf, .glb, .vrm or .sinew"
                ));
            }
        })
    }
}

/// In lower case, or empty.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
