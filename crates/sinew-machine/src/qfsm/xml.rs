//! XML elements whose text knows its place.

use std::sync::Arc;

use roxmltree::{Document, Error, Node, ParsingOptions};

use crate::diagnostic::Result;
use crate::text::{File, Place, Text};

/// Parses a file and gives `read` its root. A DOCTYPE is allowed, and never resolved.
pub(super) fn parse<T>(file: &Arc<File>, read: impl FnOnce(Element<'_>) -> Result<T>) -> Result<T> {
    if let Some(at) = file.text.find("<!ENTITY") {
        let refusal = "XML entities cannot be declared, since they can expand without bound";
        return Err(file.place(at..at + "<!ENTITY".len()).error(refusal));
    }
    if !file.text.trim_start().starts_with('<') {
        let empty = file.text.trim().is_empty();
        let what = if empty { "empty" } else { "not XML, which QFSM's diagrams are" };
        return Err(file.place(0..0).error(format!("this file is {what}")));
    }
    // XML forbids blank lines before the declaration, but allows them before an instruction.
    let is_indented = file.text.starts_with(char::is_whitespace);
    let text = file.text.replacen("<?xml ", "<?was ", is_indented.into());
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&text, options).map_err(|cause| {
        let place = match cause {
            Error::UnexpectedEndOfStream | Error::UnclosedRootNode => {
                file.place(text.trim_end().len()..text.len())
            }
            _ => file.place_at(cause.pos().row as usize, cause.pos().col as usize),
        };
        place.error(format!("not well-formed XML: {cause}"))
    })?;
    read(Element { node: document.root_element(), file })
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    file: &'a Arc<File>,
}

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.node.tag_name().name()
    }

    /// The place of its name.
    pub fn place(self) -> Place {
        let start = self.node.range().start + 1;
        self.file.place(start..start + self.name().len())
    }

    pub fn children(self, name: &'static str) -> impl Iterator<Item = Self> {
        let nodes = self.node.children().filter(move |node| node.tag_name().name() == name);
        nodes.map(move |node| Self { node, ..self })
    }

    /// Empty if it is missing.
    pub fn attribute(self, name: &str) -> Text {
        match self.node.attribute_node(name) {
            Some(own) => Text::new(own.value(), &self.file.place(own.range_value())),
            None => Text::new("", &self.place()),
        }
    }

    pub fn is_set(self, attribute: &str) -> bool {
        self.node.attribute(attribute).is_some_and(|value| value.trim() == "1")
    }

    /// What it holds, trimmed.
    pub fn text(self) -> Text {
        let pieces = self.node.children().filter(Node::is_text);
        let text: String = pieces.clone().filter_map(|piece| piece.text()).collect();
        let span = pieces.map(|piece| piece.range()).reduce(|first, last| first.start..last.end);
        Text::new(text, &span.map_or_else(|| self.place(), |span| self.file.place(span))).trimmed()
    }

    /// The text of a child. Empty if it is missing.
    pub fn child_text(self, name: &'static str) -> Text {
        self.children(name).next().map_or_else(|| Text::new("", &self.place()), Self::text)
    }
}
