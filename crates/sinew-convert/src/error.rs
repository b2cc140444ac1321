//! Why a conversion fails.

use std::path::{Path, PathBuf};

use sinew_machine::Diagnostic;
use sinew_machine::settings::Place;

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

impl Fault {
    /// For a fault in a recipe that is found while another file is in hand.
    pub fn in_recipe(Diagnostic { file, line, column, message, .. }: Diagnostic) -> Self {
        Self(if line == 0 {
            message
        } else {
            format!("{}:{line}:{column}: {message}", file.display())
        })
    }

    /// This fault at a place in the recipe, unless it has one.
    pub fn or_at(self, place: &Place) -> Self {
        if self.0.starts_with("line ") { self } else { place.error(self).into() }
    }
}

impl From<Diagnostic> for Fault {
    fn from(Diagnostic { line, column, message, .. }: Diagnostic) -> Self {
        Self(if line == 0 { message } else { format!("line {line}, column {column}: {message}") })
    }
}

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
