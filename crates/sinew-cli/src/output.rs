//! Writing files so that nothing is lost.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use sinew::Asset;
use sinew_convert::Encoded;

use crate::console::printable;
use crate::folder::Claims;
use crate::numbers;

const ADVICE: &str = "which is never overwritten; name another output";

/// Accepts a path with one of these extensions.
pub fn ending_in(extensions: &'static [&str]) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let known = extensions.iter().any(|extension| ends_in(&path, extension));
        known.then_some(path).ok_or(format!("the name must end in .{}", extensions.join(" or .")))
    })
}

pub fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Refuses an output that is the input, under any spelling or link.
pub fn spare_input(input: &Path, output: &Path) -> Result<()> {
    // First, since `new/../hero.glb` leads to the input only once `new` exists.
    if input.is_file() && output.components().any(|step| step == Component::ParentDir) {
        make_folder(output)?;
    }
    let same = input.is_file() && output.is_file() && same_file::is_same_file(input, output)?;
    ensure!(!same, "{}: this is the input, {ADVICE}", output.display());
    Ok(())
}

/// Refuses an output that holds one of the asset's textures: `hero.png` beside `hero.fbx`.
pub fn spare_textures(asset: &Asset, output: &Path) -> Result<()> {
    let Ok(metadata) = output.metadata() else { return Ok(()) };
    let is_texture = asset.textures().iter().any(|texture| {
        metadata.is_file()
            && texture.bytes.len() as u64 == metadata.len()
            && std::fs::read(output).is_ok_and(|bytes| bytes == texture.bytes)
    });
    ensure!(!is_texture, "{}: this is a texture of the input, {ADVICE}", output.display());
    Ok(())
}

/// Writes a file, and returns a line for the summary.
pub fn write(path: &Path, bytes: &[u8], detail: Option<String>) -> Result<String> {
    make_folder(path)?;
    sinew::StagedFile::new(path, bytes)?.commit()?;
    let details: Vec<_> = std::iter::once(numbers::bytes(bytes.len())).chain(detail).collect();
    Ok(format!("Wrote {} ({})\n", printable(&path.display().to_string()), details.join(", ")))
}

/// Writes a conversion's files, unless one of them is an input or another conversion's.
pub fn write_all(encoded: &Encoded, inputs: &[PathBuf], claims: &Claims) -> Result<()> {
    for (path, _) in encoded.files().filter(|(path, _)| path.exists()) {
        inputs.iter().chain(encoded.inputs()).try_for_each(|input| spare_input(input, path))?;
    }
    claims.take(encoded)?;
    Ok(encoded.write()?)
}

/// Makes the folder that a file is to be in.
pub fn make_folder(file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder)
        .with_context(|| format!("{}: cannot make this folder", folder.display()))
}
