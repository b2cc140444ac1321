//! How values are spelt in source. A user's text goes only into string literals, never comments.

use super::Language;

/// A string literal of exactly this text.
pub(super) fn text(language: Language, text: &str) -> String {
    let mut literal = String::from('"');
    match language {
        Language::Cpp => text.bytes().for_each(|byte| push_cpp(&mut literal, byte)),
        Language::Rust => text.chars().for_each(|letter| match letter {
            '\'' => literal.push(letter),
            // Before a digit, `\0` looks like an octal escape.
            '\0' => literal.extend(letter.escape_unicode()),
            _ => literal.extend(letter.escape_debug()),
        }),
    }
    literal + "\""
}

/// Only ASCII is written, so the bytes are UTF-8 whatever code page a compiler assumes.
fn push_cpp(literal: &mut String, byte: u8) {
    match byte {
        b'"' | b'\\' => literal.extend(['\\', byte.into()]),
        // Two in a row would start a trigraph.
        b'?' if literal.ends_with('?') => literal.push_str("\\?"),
        b' '..=b'~' => literal.push(byte.into()),
        _ => literal.push_str(&format!("\\{byte:03o}")),
    }
}

/// The shortest literal of exactly this number, which is not NaN.
pub(super) fn float(language: Language, value: f32) -> String {
    let sign = if value < 0.0 { "-" } else { "" };
    match (language, value.is_finite()) {
        (Language::Cpp, true) => format!("{value:?}f"),
        (Language::Rust, true) => format!("{value:?}"),
        (Language::Cpp, false) => format!("{sign}kInfinity"),
        (Language::Rust, false) => format!("{sign}f32::INFINITY"),
    }
}

/// Lines up the cells of a table, which tabs separate.
pub(super) fn columns(table: &str) -> String {
    /// A longer cell pushes its own row aside, and does not widen all the others.
    const WIDEST: usize = 48;
    let mut widths = Vec::new();
    for (cells, _) in table.lines().filter_map(|line| line.rsplit_once('\t')) {
        for (column, cell) in cells.split('\t').enumerate() {
            widths.resize(widths.len().max(column + 1), 0);
            widths[column] = cell.chars().count().clamp(widths[column], WIDEST);
        }
    }
    let line_up = |line: &str| {
        let cells = line.split('\t').zip(widths.iter().chain([&0]));
        let padded: String = cells.map(|(cell, &width)| format!("{cell:width$} ")).collect();
        format!("{}\n", padded.trim_end())
    };
    table.lines().map(line_up).collect()
}
