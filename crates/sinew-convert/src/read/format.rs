//! Telling what a file is.

use std::path::Path;

use crate::error::{Fault, fault};
use crate::files::extension;

/// The extensions that go to Assimp. Left out are those that mostly mean other things (`xml`, `raw`,
/// `prj`), and formats in which it opens further files by any path (`irr`, `lws`, `x3d`, `mesh`, `nff`).
const ASSIMP: &str = "3ds 3mf ac ac3d acc amf ase ask assbin b3d blend cob csm dxf hmp ifc ifczip \
    iqm irrmesh lwo lxo md2 md3 md5anim md5camera md5mesh mdc mdl ms3d ndo off ogex pk3 ply pmx \
    q3o q3s scn sib smd step stl stp ter vta x xgl zae zgl";

/// Whether a path's extension is that of a format which Sinew reads, by itself or through Assimp.
///
/// By itself it reads `.fbx`, `.gltf`, `.glb`, `.vrm`, `.dae`, `.bvh`, `.obj`, `.bbmod`, `.bbanim` and
/// `.sinew`.
pub fn is_readable(path: impl AsRef<Path>) -> bool {
    Format::by_extension(path.as_ref()).is_some_and(|format| format != Format::Recipe)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Sinew,
    Recipe,
    Fbx,
    Gltf,
    Collada,
    Bvh,
    Obj,
    Bbmod,
    Bbanim,
    /// One that the `assimp` program reads for us.
    Assimp,
}

impl Format {
    /// Goes by a signature if there is one, so that a misnamed file opens, and else by the extension.
    pub fn of(path: &Path, bytes: &[u8]) -> Result<Self, Fault> {
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
        let starts = |signature: &[u8]| text.starts_with(signature);
        let opening = &text[..text.len().min(1024)];
        Ok(match () {
            () if text.is_empty() => return Err(fault!("the file is empty")),
            () if starts(b"version https://git-lfs") => {
                return Err(fault!("this is a Git LFS pointer, not the model; run `git lfs pull`"));
            }
            () if starts(b"SINEW") => Self::Sinew,
            () if starts(b"Kaydara FBX Binary") || starts(b"; FBX") => Self::Fbx,
            () if starts(b"BBMOD\0") || starts(b"bbmod\0") => Self::Bbmod,
            () if starts(b"BBANIM\0") || starts(b"bbanim\0") => Self::Bbanim,
            () if starts(b"glTF") => Self::Gltf,
            () if starts(b"<") && opening.windows(8).any(|tag| tag == b"<COLLADA") => Self::Collada,
            () if starts(b"HIERARCHY") => Self::Bvh,
            () => Self::by_extension(path).ok_or_else(|| {
                let others = if cfg!(feature = "assimp") { ", or one of Assimp's" } else { "" };
                fault!(
                    "this is not a format that Sinew reads: .fbx, .gltf, .glb, .vrm, .dae, .bvh, \
                     .obj, .bbmod, .sinew{others}"
                )
            })?,
        })
    }

    pub fn by_extension(path: &Path) -> Option<Self> {
        Some(match extension(path).as_str() {
            "sinew" => Self::Sinew,
            "toml" => Self::Recipe,
            "fbx" => Self::Fbx,
            "gltf" | "glb" | "vrm" | "vrma" => Self::Gltf,
            "dae" => Self::Collada,
            "bvh" => Self::Bvh,
            "obj" => Self::Obj,
            "bbmod" => Self::Bbmod,
            "bbanim" => Self::Bbanim,
            other if ASSIMP.split(' ').any(|known| known == other) => Self::Assimp,
            _ => return None,
        })
    }
}
