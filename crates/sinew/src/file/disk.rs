//! Reading and replacing files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Error, Result, limits};

pub(crate) fn load(path: &Path) -> Result<Vec<u8>> {
    let size = fs::metadata(path).map_err(Error::Io)?.len();
    limits::check("bytes", usize::try_from(size).unwrap_or(usize::MAX), limits::FILE_BYTES)?;
    fs::read(path).map_err(Error::Io)
}

/// Writes a file under a temporary name and then renames it, so that a failure or a crash leaves an
/// older file at `path` whole. The new file keeps the older one's permissions.
///
/// # Errors
/// The file cannot be written. The error names it.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    // Through a link, it is the file at its far end that is replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    replace(&target, bytes).map_err(|error| Error::Io(error).about(path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static WRITES: AtomicU32 = AtomicU32::new(0);
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is a folder or a device, not a file"));
    }
    let (temporary, mut file) = loop {
        let name = format!(".sinew-{}.tmp", WRITES.fetch_add(1, Ordering::Relaxed));
        let temporary = path.with_file_name(name);
        match File::create_new(&temporary) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => break (temporary, file?),
        }
    };
    // Some file systems have no permissions to set, which is no reason to fail.
    let _ = old.map(|old| file.set_permissions(old.permissions()));
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written
        .and_then(|()| fs::rename(&temporary, path))
        .inspect_err(|_| drop(fs::remove_file(&temporary)))
}
