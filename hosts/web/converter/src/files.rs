//! The files that a job was given, as the converter's only disk.

use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::host;

#[derive(Deserialize)]
pub struct Input {
    name: PathBuf,
    size: usize,
}

#[derive(Deserialize)]
pub struct Inputs(Vec<Input>);

impl Inputs {
    /// The only file that fits.
    fn only(&self, fits: impl Fn(&Path) -> bool) -> Option<&Path> {
        let mut fitting = self.0.iter().map(|input| &*input.name).filter(|name| fits(name));
        fitting.next().filter(|_| fitting.next().is_none())
    }

    /// Case is ignored, as on a disk. A browser gives chosen files without their folders, so for those the name is enough.
    fn resolve(&self, path: &Path) -> Option<&Path> {
        let folded = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let wanted = folded(path);
        self.only(|name| name == path)
            .or_else(|| self.only(|name| folded(name) == wanted))
            .or_else(|| self.only(|name| wanted.ends_with(folded(name))))
    }
}

impl sinew_convert::Files for Inputs {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let name = self.resolve(path);
        let index = self.0.iter().position(|input| Some(&*input.name) == name);
        let missing = || io::Error::new(io::ErrorKind::NotFound, "it is not among the files given");
        let index = index.ok_or_else(missing)?;
        host::read(index + 1, self.0[index].size)
    }
}
