//! Reading and replacing files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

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
    temporary: TempPath,
    target: PathBuf,
}

impl StagedFile {
    /// Writes `bytes` beside `path`, with the permissions of any file that is there.
    ///
    /// # Errors
    /// The file cannot be written. On Windows, also if the older one is read-only or held open.
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        // Through a link, it is the file at its far end that is replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = match fs::metadata(&target) {
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return Err(error),
            found => found.ok(),
        };
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is a folder or a device, not a file"));
        }
        #[cfg(windows)]
        windows::check_target(&std::path::absolute(path)?, old.as_ref())?;
        // The name follows from the target's, so the next write removes what a killed one left.
        let checksum = crc32fast::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
        let name = target.with_file_name(format!(".sinew-{checksum:08x}.tmp"));
        let _ = fs::remove_file(&name);
        let mut file = fs::File::create_new(&name)?;
        let temporary = TempPath::try_from_path(name)?;
        // Some file systems have no permissions to set, which is no reason to fail.
        let _ = old.map(|old| file.set_permissions(old.permissions()));
        file.write_all(bytes)?;
        file.sync_all().map(|()| Self { temporary, target })
    }

    /// Puts it in the older file's place.
    ///
    /// # Errors
    /// It cannot be renamed.
    pub fn commit(mut self) -> io::Result<()> {
        // Unlike `TempPath::persist`, this takes long paths on Windows, and a file that is being read.
        let rename = || fs::rename(&self.temporary, &self.target);
        #[cfg(windows)]
        let rename = || windows::retry_while_open(rename);
        rename()?;
        self.temporary.disable_cleanup(true);
        Ok(())
    }
}

#[cfg(windows)]
mod windows {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::windows::fs::OpenOptionsExt;
    use std::path::Path;
    use std::time::Duration;

    /// The access right that replacing a file needs.
    const DELETE: u32 = 0x0001_0000;
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    /// In UTF-16 units.
    const LONGEST_NAME: usize = 255;
    /// In milliseconds.
    const PAUSES: [u64; 6] = [10, 30, 60, 150, 250, 500];

    /// Fails where renaming would, so that a set of files fails before any of them is replaced.
    pub(super) fn check_target(target: &Path, old: Option<&Metadata>) -> io::Result<()> {
        // `NUL.glb` may have become `\\.\NUL`, which has no file name. A colon names a stream.
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        if name.is_empty() || name.contains(':') || name.encode_utf16().count() > LONGEST_NAME {
            let cause = "Windows allows no file of this name";
            return Err(io::Error::new(io::ErrorKind::InvalidFilename, cause));
        }
        match old {
            Some(old) if old.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
            }
            Some(_) => {
                retry_while_open(|| File::options().access_mode(DELETE).open(target).map(drop))
            }
            None => Ok(()),
        }
    }

    /// Virus scanners and indexers hold a file open for a moment after it is written.
    pub(super) fn retry_while_open(attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let Err(error) = attempt() else { return Ok(()) };
            if !matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
            {
                return Err(error);
            }
            let Some(pause) = pauses.next() else {
                let advice = format!("{error}; close any program that has it open");
                return Err(io::Error::new(error.kind(), advice));
            };
            std::thread::sleep(Duration::from_millis(pause));
        }
    }
}
