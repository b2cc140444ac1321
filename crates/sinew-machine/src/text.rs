//! Source files, however they were saved, and places in them.

use std::fmt::{self, Display};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::encoding::decode;

const LARGEST_FILE: u64 = 64 << 20;

/// Gives a file's bytes.
pub type Reader<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// Stops once a file is known to be too large.
pub(crate) fn read_from_disk(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file's text, with `\n` at the end of its lines.
pub(crate) struct File {
    pub path: PathBuf,
    pub text: String,
    line_starts: Vec<usize>,
}

impl File {
    pub fn new(path: &Path, text: &str) -> Arc<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Arc::new(Self { path: path.into(), line_starts: line_starts.collect(), text })
    }

    pub fn read(path: &Path, read: Reader<'_>) -> Result<Arc<Self>, String> {
        let bytes =
            read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(format!("{} is over {} MiB", path.display(), LARGEST_FILE >> 20));
        }
        let decoded = decode(&bytes).ok_or(format!("{} is not a text file", path.display()))?;
        Ok(Self::new(path, &decoded.text))
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        Place { file: self.clone(), span: start..self.text.ceil_char_boundary(span.end).max(start) }
    }

    /// The place at a line and a column, both counted from 1.
    pub fn place_at(self: &Arc<Self>, line: usize, column: usize) -> Place {
        let start = self.line_starts[line.clamp(1, self.line_starts.len()) - 1];
        let before = self.text[start..].chars().take(column.saturating_sub(1));
        let at = start + before.map(char::len_utf8).sum::<usize>();
        self.place(at..at + 1)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(formatter)
    }
}

/// Some bytes of a file.
#[derive(Clone, Debug)]
pub struct Place {
    pub(crate) file: Arc<File>,
    pub(crate) span: Range<usize>,
}

impl Place {
    /// The line on which it starts, from 1, and that line's bytes.
    pub(crate) fn line(&self) -> (usize, Range<usize>) {
        let File { line_starts, text, .. } = &*self.file;
        let line = line_starts.partition_point(|&start| start <= self.span.start);
        (line, line_starts[line - 1]..line_starts.get(line).map_or(text.len(), |next| next - 1))
    }
}

impl Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file.path.display(), self.line().0)
    }
}

/// A string with its escapes resolved, and where it was written.
#[derive(Clone, Debug)]
pub struct Text {
    /// The string.
    pub text: String,
    /// Where it was written.
    pub place: Place,
}

impl Text {
    /// A string that counts as written at `place`.
    pub fn new(text: impl Into<String>, place: &Place) -> Self {
        Self { text: text.into(), place: place.clone() }
    }

    /// Some bytes of it. Escapes only make the written form longer, so a part is written at its own
    /// offset or soon after. One that holds an escape itself keeps the place of the whole.
    pub(crate) fn part(&self, range: Range<usize>) -> Self {
        const REACH: usize = 4096;
        let text = &self.text[range.clone()];
        let Place { file, span } = &self.place;
        let window = span.start + range.start..span.end.min(span.start + range.end + REACH);
        let window = file.place(window).span;
        let found = file.text[window.clone()].find(text).map(|at| window.start + at);
        Self::new(text, &file.place(found.map_or(span.clone(), |at| at..at + text.len())))
    }

    pub(crate) fn trimmed(&self) -> Self {
        let start = self.text.len() - self.text.trim_start().len();
        self.part(start..start + self.text.trim().len())
    }
}
