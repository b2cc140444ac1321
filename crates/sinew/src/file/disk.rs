//! Reading and replacing files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Error, Result, limits};

pub(crate) fn load(path: &Path) -> Result<Vec<u8>> {
    let size = fs::metadata(path).map_err(Error::Io)?.len();
    limits::check("bytes", usize::try_from(size).unwrap_or(usize::MAX), limits::FILE_BYTES)?;
    fs::read(path).map_err(Error::Io)
}

/// A file that has been written under a temporary name. A failure or a crash before it is
/// [committed](Self::commit) leaves an older file whole.
#[derive(Debug)]
#[must_use]
pub struct StagedFile {
    /// As it was given, for messages.
    path: PathBuf,
    target: PathBuf,
    /// Until it has been renamed.
    temporary: Option<PathBuf>,
}

impl StagedFile {
    /// Writes `bytes` beside `path`, with the permissions of any file that is there.
    ///
    /// # Errors
    /// The file cannot be written. The error names it.
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        // Through a link, it is the file at its far end that is replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut staged = Self { path: path.to_owned(), target, temporary: None };
        staged.write(bytes).map_err(|error| Error::Io(error).about(path))?;
        Ok(staged)
    }

    /// Puts it in the older file's place.
    ///
    /// # Errors
    /// It cannot be renamed.
    pub fn commit(mut self) -> Result<()> {
        let renamed = self.temporary.iter().try_for_each(|own| fs::rename(own, &self.target));
        renamed.map_err(|error| Error::Io(error).about(&self.path))?;
        self.temporary = None;
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        static WRITES: AtomicU32 = AtomicU32::new(0);
        let old = fs::metadata(&self.target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is a folder or a device, not a file"));
        }
        let (temporary, mut file) = loop {
            let name = format!(".sinew-{}.tmp", WRITES.fetch_add(1, Ordering::Relaxed));
            let temporary = self.target.with_file_name(name);
            match File::create_new(&temporary) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => break (temporary, file?),
            }
        };
        self.temporary = Some(temporary);
        // Some file systems have no permissions to set, which is no reason to fail.
        let _ = old.map(|old| file.set_permissions(old.permissions()));
        file.write_all(bytes).and_then(|()| file.sync_all())
    }
}

impl Drop for StagedFile {
    fn drop(&mut self) {
        let _ = self.temporary.as_ref().map(fs::remove_file);
    }
}
