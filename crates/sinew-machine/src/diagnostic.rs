//! Errors and warnings that point into a source.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::text::{Place, Text};

pub(crate) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The controller runs, but perhaps not as its author meant.
    Warning,
    /// The controller cannot run.
    Error,
}

/// One error or warning. It prints with the line that it is about.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The file that it is about.
    pub file: PathBuf,
    /// From 1, or 0 if it is about no one place.
    pub line: usize,
    /// In characters, from 1, or 0 if it is about no one place.
    pub column: usize,
    place: Option<Place>,
}

impl Diagnostic {
    pub(crate) fn about_file(file: &Path, message: impl Display) -> Self {
        Self {
            severity: Severity::Error,
            message: message.to_string(),
            file: file.into(),
            line: 0,
            column: 0,
            place: None,
        }
    }

    /// The same with no place, and that place's whole text in the message.
    pub(crate) fn inlined(&self) -> Self {
        let item = self.place.as_ref().map_or("", |place| &place.file.text);
        let message = format!("{}: {item}: {}", self.file.display(), self.message);
        Self { severity: self.severity, ..Self::about_file(&self.file, message) }
    }
}

impl Place {
    /// An error here.
    pub fn error(&self, message: impl Display) -> Diagnostic {
        let (line, bytes) = self.line();
        let column = self.file.text[bytes.start..self.span.start].chars().count() + 1;
        let unplaced = Diagnostic::about_file(&self.file.path, message);
        Diagnostic { line, column, place: Some(self.clone()), ..unplaced }
    }

    /// A warning here.
    pub fn warning(&self, message: impl Display) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..self.error(message) }
    }
}

impl Text {
    /// Its index among `names`, or an error that suggests the nearest.
    pub fn find<'a>(
        &self,
        kind: &'static str,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<usize> {
        sinew::names::find(kind, &self.text, names).map_err(|cause| self.place.error(cause))
    }

    /// The file that it names with either slash, from the folder of the file that it is written in.
    ///
    /// # Errors
    /// It is empty, or has a control character, as `"takes\run.fbx"` does in TOML.
    pub fn path(&self) -> Result<PathBuf> {
        if self.text.is_empty() {
            return Err(self.place.error("expected a file's name"));
        }
        if self.text.contains(|letter: char| letter.is_ascii_control()) {
            let advice = "this path has a control character, since a backslash between double quotes \
                          starts an escape; write / in its place, or use single quotes";
            return Err(self.place.error(advice));
        }
        Ok(self.place.file.path.with_file_name("").join(self.text.replace('\\', "/")))
    }
}

impl Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let snippet = self.place.as_ref().map(|place| {
            let (line, bytes) = place.line();
            let marked =
                place.span.start - bytes.start..place.span.end.min(bytes.end) - bytes.start;
            Snippet::source(&place.file.text[bytes])
                .line_start(line)
                .path(self.file.to_string_lossy())
                .annotation(AnnotationKind::Primary.span(marked))
        });
        let report = level.primary_title(&self.message).elements(snippet);
        formatter.write_str(&Renderer::plain().term_width(120).render(&[report]))
    }
}

impl std::error::Error for Diagnostic {}

/// Errors and warnings. It prints them all.
#[derive(Clone, Default)]
#[must_use]
pub struct Diagnostics(pub(crate) Vec<Diagnostic>);

impl Diagnostics {
    /// Whether any is an error.
    #[must_use]
    pub fn has_errors(&self) -> bool {
        self.iter().any(|one| one.severity == Severity::Error)
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many there are.
    #[must_use]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Each of them.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.0.iter()
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(one: Diagnostic) -> Self {
        Self(vec![one])
    }
}

impl Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .write_str(&self.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

/// As [`Display`], since this is what a build script shows when it unwraps or returns an error.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
