//! The one layer that touches the disk.

mod first_recipe;
mod ledger;
mod outputs;

use std::io;
use std::path::{Path, PathBuf};

pub use first_recipe::first_recipe;
pub use outputs::{Outputs, Plan};
use sinew::{Asset, limits};

use crate::conversion::{Conversion, convert_from};
use crate::error::Error;
use crate::files::{Files, extension};
use crate::options::{Options, Progress};
use crate::warning::Warning;

/// The files of this computer.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
        limits::check("bytes", size, limits::FILE_BYTES).map_err(io::Error::other)?;
        std::fs::read(path)
    }

    /// A link, as an archive can hold, could lead anywhere.
    fn find(&self, folder: &Path, path: &str) -> Option<PathBuf> {
        path.split('/').try_fold(folder.to_owned(), |folder, name| {
            // Windows also opens names that no folder lists: a device such as `CON`, another drive's
            // `D:a.png`, and `GIT~1` for the hidden `.git`.
            let is_plain = !cfg!(windows) || ["", ".", ".."].contains(&name);
            let exact = Some(folder.join(name)).filter(|exact| is_plain && exact.exists());
            exact.or_else(|| listed(&folder, name)).filter(|found| !found.is_symlink())
        })
    }

    fn has_folder(&self, folder: &Path) -> bool {
        folder.is_dir()
    }

    #[cfg(feature = "bbmod")]
    fn partners(&self, file: &Path) -> Vec<PathBuf> {
        match sinew_bbmod::document::ClipFile::load(file) {
            Ok(clip) => Vec::from_iter(sinew_bbmod::model_beside(file, &clip)),
            Err(_) => sinew_bbmod::clips_beside(file),
        }
    }
}

/// The entry of a folder that has this name, in any case.
fn listed(folder: &Path, name: &str) -> Option<PathBuf> {
    let entries = folder.join(".").read_dir().ok()?.flatten().map(|entry| entry.file_name());
    let lower = name.to_lowercase();
    let alike = entries.filter(|entry| entry.to_string_lossy().to_lowercase() == lower);
    Some(folder.join(alike.min_by_key(|entry| (entry != name, entry.clone()))?))
}

/// Reads a file of any [known format](crate::is_readable) or a `.toml` recipe, and converts it in memory.
///
/// # Errors
/// As for [`convert_from`].
pub fn convert(path: impl AsRef<Path>, options: &Options) -> Result<Conversion, Error> {
    convert_from(&Disk, path, options, |_| {})
}

/// As [`convert`], calling `progress` before each step.
///
/// # Errors
/// As for [`convert_from`].
pub fn convert_with_progress(
    path: impl AsRef<Path>,
    options: &Options,
    progress: impl FnMut(Progress<'_>),
) -> Result<Conversion, Error> {
    convert_from(&Disk, path, options, progress)
}

/// [Encodes](crate::encode) an asset, writes it, and returns the warnings.
///
/// # Errors
/// As for [`encode`](crate::encode) and [`Outputs::plan`].
pub fn write(asset: &Asset, path: impl AsRef<Path>) -> Result<Vec<Warning>, Error> {
    crate::write::encode(asset, path)?.write()
}

/// Whether a file is a recipe, and not a controller, though both end in `.toml`. It may have mistakes.
pub fn is_recipe(path: impl AsRef<Path>) -> bool {
    let bytes =
        (extension(path.as_ref()) == "toml").then(|| Disk.read(path.as_ref()).ok()).flatten();
    bytes.is_some_and(|bytes| crate::recipe::names_a_model(&bytes))
}
