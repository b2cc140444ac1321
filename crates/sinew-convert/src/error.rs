//! Why a conversion fails.

use std::path::{Path, PathBuf};

/// Why a file could not be read, converted or written. The message is complete in itself.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct Error {
    path: PathBuf,
    fault: Fault,
}

impl Error {
    pub(crate) fn new(path: &Path, fault: impl Into<Fault>) -> Self {
        Self { path: path.to_owned(), fault: fault.into() }
    }

    /// The file that the error is about.
    #[must_use]
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// What is wrong with a file: the item, what was found and what to do, without the file's name.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Fault(pub String);

impl From<sinew::Error> for Fault {
    fn from(error: sinew::Error) -> Self {
        Self(error.to_string())
    }
}

/// Makes a [`Fault`] as `format!` makes a string.
macro_rules! fault {
    ($($message:tt)+) => { $crate::error::Fault(format!($($message)+)) };
}
pub(crate) use fault;

/// The first few of some names, for a message.
pub(crate) fn listed(names: &[&str]) -> String {
    const SHOWN: usize = 6;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| format!("{name:?}")).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
