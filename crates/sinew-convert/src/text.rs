//! Text files and their numbers, as people and programs save them.

use std::borrow::Cow;

use crate::error::{Fault, fault};

/// The text of a file in any common encoding, with `\n` at the end of its lines.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    // Some writers pad a file with zeros.
    let padding = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    let text = sinew_machine::decode_text(bytes)
        .or_else(|| sinew_machine::decode_text(&bytes[..bytes.len() - padding]))
        .ok_or_else(|| fault!("holds binary data, but its format is text; check its extension"))?;
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    })
}

/// A finite number, with a decimal point or a decimal comma.
pub(crate) fn number(word: &str) -> Option<f64> {
    let parsed = word.parse().or_else(|_| word.replacen(',', ".", 1).parse());
    parsed.ok().filter(|number: &f64| number.is_finite())
}
