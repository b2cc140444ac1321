//! Text files and their numbers, as people and programs save them.

use std::borrow::Cow;

use crate::error::{Fault, fault};

/// The text of a file in any common encoding, with `\n` at the end of its lines.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    // Some writers pad a file with zeros.
    let padding = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    let text = sinew_machine::settings::decode_text(bytes)
        .or_else(|| sinew_machine::settings::decode_text(&bytes[..bytes.len() - padding]))
        .ok_or_else(|| fault!("holds binary data, but its format is text; check its extension"))?;
    // The XML parser takes only a space there.
    let rest = text.strip_prefix("<?xml").and_then(|own| own.strip_prefix(['\t', '\n', '\r']));
    let spaced = rest.map(|rest| format!("<?xml {rest}"));
    let text = spaced.map_or(text, Cow::Owned);
    // Control-Z ends a file from DOS.
    Ok(if text.contains('\r') || text.ends_with('\x1a') {
        text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    })
}

/// A finite number, with a decimal point or a decimal comma.
pub(crate) fn number(word: &str) -> Option<f64> {
    let parsed = word.parse().or_else(|_| word.replacen(',', ".", 1).parse());
    parsed.ok().filter(|number: &f64| number.is_finite())
}

/// As [`number`], if it fits a 32-bit float.
pub(crate) fn float(word: &str) -> Option<f32> {
    number(word).map(|number| number as f32).filter(|number| number.is_finite())
}

/// A word as a message shows it: in quotes, and cut if it is long.
pub(crate) fn quoted(word: &str) -> String {
    match word.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &word[..end]),
        None => format!("{word:?}"),
    }
}
