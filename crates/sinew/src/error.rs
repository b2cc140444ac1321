//! What can go wrong.

use std::path::{Path, PathBuf};

use crate::level::Level;

/// The result of anything in Sinew that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing has this name.
    #[error("there is no {kind} named {name:?}{hint}")]
    #[non_exhaustive]
    NotFound {
        /// What was looked for: `"joint"`, `"clip"` and so on.
        kind: &'static str,
        /// The name asked for.
        name: String,
        /// The nearest name or the choices, as the end of the message.
        hint: String,
    },
    /// A short name fits more than one item.
    #[error("the {kind} name {name:?} fits each of {matches:?}; give the whole name")]
    #[non_exhaustive]
    Ambiguous {
        /// What was looked for.
        kind: &'static str,
        /// The name asked for.
        name: String,
        /// The whole names that it fits.
        matches: Vec<String>,
    },
    /// A number is NaN, infinite or outside its range.
    #[error("{what} is {found:?}, but must be {expected}")]
    #[non_exhaustive]
    BadNumber {
        /// What the number stands for.
        what: &'static str,
        /// The number given.
        found: f64,
        /// The range allowed, in words.
        expected: &'static str,
    },
    /// Data is inconsistent. The text names the item and the fault.
    #[error("{0}")]
    Invalid(String),
    /// Two things that were made for different skeletons were used together.
    #[error("{item} was made for another skeleton")]
    #[non_exhaustive]
    WrongSkeleton {
        /// The item that does not fit.
        item: String,
    },
    /// A clip's [level](crate::clip::Level) cannot do what was asked.
    #[error("{feature} needs clips at {needed}, but clip {clip:?} is at {found}")]
    #[non_exhaustive]
    Level {
        /// What was asked for.
        feature: &'static str,
        /// The clip's name.
        clip: String,
        /// The clip's level.
        found: Level,
        /// The level that can do it.
        needed: Level,
    },
    /// One of the [`limits`](crate::limits) is exceeded.
    #[error("{count} {what} are more than the limit of {limit}")]
    #[non_exhaustive]
    Limit {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// Stored bytes are damaged, cut short, too new or of another format.
    #[error("{0}")]
    Format(String),
    /// The operating system could not read or write a file.
    #[error("{0}")]
    Io(std::io::Error),
    /// Another error, with the file that it is about.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// Another error, with the character of a [crowd](crate::crowd) that it is about.
    #[error("character {index}: {cause}")]
    #[non_exhaustive]
    Character {
        /// The character's index.
        index: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

impl Error {
    /// This error, with the item that it is about. A level's error stays one, and names its clip.
    pub(crate) fn within(self, kind: &str, name: &str) -> Self {
        match self {
            Self::Level { .. } => self,
            cause => Self::Invalid(format!("{kind} {name:?}: {cause}")),
        }
    }

    /// This error, with the name of the file that it is about.
    #[must_use]
    pub fn about(self, path: impl AsRef<Path>) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: Box::new(self) }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn invalid(message: std::fmt::Arguments<'_>) -> Self {
        Self::Invalid(std::fmt::format(message))
    }

    #[cold]
    pub(crate) fn number(
        what: &'static str,
        found: impl Into<f64>,
        expected: &'static str,
    ) -> Self {
        Self::BadNumber { what, found: found.into(), expected }
    }
}

/// Returns [`Error::Invalid`] with the message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::invalid(format_args!($($message)+)).into());
        }
    }};
}
pub(crate) use ensure;
