//! From bytes to text, however they were saved.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8, UTF-16, what an XML declaration names, or else Windows-1252, without the byte order
/// mark. Gives `None` for binary data.
#[must_use]
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, ..) = encoding_of(bytes).decode(bytes);
    (!text.contains('\0')).then_some(text)
}

/// The encoding to use unless there is a byte order mark.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => declared_encoding(bytes).unwrap_or(WINDOWS_1252),
    }
}

/// What an XML declaration names, unless that is Unicode, which the bytes are known not to be.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    let encoding = Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes())?;
    (encoding.output_encoding() != encoding_rs::UTF_8).then_some(encoding)
}
