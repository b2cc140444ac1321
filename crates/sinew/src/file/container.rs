//! The header, and the checksummed sections after it.

use super::checksum;
use super::wire::{Reader, Wire, Writer};
use crate::{Error, Result, limits};

/// The line ending and the end-of-file mark show when a transfer has treated the file as text.
const MAGIC: [u8; 8] = *b"SINEW\r\n\x1a";
const VERSION: u32 = 2;
const HEADER_BYTES: usize = 16;
const OPTIONAL: u32 = 1;

pub(super) type Tag = [u8; 4];

pub(super) struct Section<'a> {
    pub tag: Tag,
    /// Whether a reader that does not know the tag may skip the section.
    pub optional: bool,
    pub payload: &'a [u8],
}

pub(super) struct Builder(Writer);

impl Builder {
    pub fn new() -> Self {
        let mut out = Writer::new();
        (MAGIC, VERSION, 0_u32).put(&mut out);
        Self(out)
    }

    pub fn section(&mut self, tag: Tag, put: impl FnOnce(&mut Writer)) {
        let start = self.0.len();
        (tag, 0_u32, 0_u32).put(&mut self.0);
        let payload = self.0.len();
        put(&mut self.0);
        // A length that does not fit makes a file that `finish` refuses.
        let length = (self.0.len() - payload) as u32;
        self.0[payload - 4..payload].copy_from_slice(&length.to_le_bytes());
        checksum(&self.0[start..]).put(&mut self.0);
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        let mut bytes = self.0;
        limits::check("bytes", bytes.len(), limits::FILE_BYTES)?;
        let length = bytes.len() as u32;
        bytes[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
        Ok(bytes)
    }
}

/// With the file's format version.
pub(super) fn sections(bytes: &[u8]) -> Result<(u32, Vec<Section<'_>>)> {
    let version = check_header(bytes).map_err(Error::Format)?;
    let (mut input, mut sections) = (Reader::new(&bytes[HEADER_BYTES..]), Vec::new());
    while !input.is_empty() {
        sections.push(section(&mut input).ok_or_else(|| {
            let index = sections.len();
            Error::Format(format!(
                "the file is damaged: section {index} fails its checksum; convert it again"
            ))
        })?);
    }
    Ok((version, sections))
}

fn check_header(bytes: &[u8]) -> Result<u32, String> {
    let found = bytes.len();
    if found == 0 {
        return Err("the file is empty".into());
    }
    if !MAGIC.starts_with(&bytes[..found.min(MAGIC.len())]) {
        return Err(if bytes.starts_with(&MAGIC[..5]) {
            "the file is damaged: it was copied as text, which changed its line endings".into()
        } else {
            "this is not a .sinew file; make one from it with `sinew convert`".into()
        });
    }
    match Reader::new(bytes).get::<(Magic, u32, usize)>() {
        Err(_) => Err(format!("the file is cut short: it has only {found} bytes")),
        Ok((_, version, _)) if !(1..=VERSION).contains(&version) => Err(format!(
            "the file is of format version {version}, but this Sinew reads versions 1 to {VERSION}; update Sinew"
        )),
        Ok((_, _, length)) if found < length => {
            Err(format!("the file is cut short: it has {found} of its {length} bytes"))
        }
        Ok((_, _, length)) if found > length => {
            Err(format!("the file is damaged: it has {found} bytes, but says that it has {length}"))
        }
        Ok((_, version, _)) => Ok(version),
    }
}

type Magic = [u8; 8];

fn section<'a>(input: &mut Reader<'a>) -> Option<Section<'a>> {
    let start = input.remaining();
    let (tag, flags, length): (Tag, u32, usize) = input.get().ok()?;
    let payload = input.take(length).ok()?;
    let covered = &start[..start.len() - input.remaining().len()];
    let sound = input.get::<u32>().ok()? == checksum(covered);
    sound.then_some(Section { tag, optional: flags & OPTIONAL != 0, payload })
}
