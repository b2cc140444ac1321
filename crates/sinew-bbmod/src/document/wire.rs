//! The parts that both kinds of file are made of.

use std::path::Path;

use sinew::math::DualQuat;
use sinew::{Error, Result, limits};

/// The last version that is read, and the one that is written.
pub(super) const MINOR: u8 = 4;

/// A name's bytes, which are UTF-8 unless an old tool wrote them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name(Vec<u8>);

impl From<&str> for Name {
    /// A zero would end the name in a file, so it is left out.
    fn from(text: &str) -> Self {
        Self(text.bytes().filter(|&byte| byte != 0).collect())
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match str::from_utf8(&self.0) {
            Ok(text) => f.write_str(text),
            Err(_) => self.0.iter().try_for_each(|&byte| write!(f, "{}", char::from(byte))),
        }
    }
}

pub(super) fn damaged(what: impl std::fmt::Display) -> Error {
    Error::Format(format!("the file is damaged: {what}"))
}

/// Reads and parses a file, naming it in an error.
pub(super) fn load<T>(path: &Path, parse: fn(&[u8]) -> Result<T>) -> Result<T> {
    let read = || {
        let size = std::fs::metadata(path).map_err(Error::Io)?.len();
        limits::check("bytes", usize::try_from(size).unwrap_or(usize::MAX), limits::FILE_BYTES)?;
        parse(&std::fs::read(path).map_err(Error::Io)?)
    };
    read().map_err(|cause| cause.about(path))
}

/// What is left of a file.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// Gives the minor version, which a file with `magic` in lower case does not state.
    pub fn header(&mut self, magic: &str) -> Result<Option<u8>> {
        let found = self.0.get(..=magic.len()).and_then(|found| found.strip_suffix(&[0]));
        let Some(found) = found.filter(|found| found.eq_ignore_ascii_case(magic.as_bytes())) else {
            return Err(Error::Format(match self.0 {
                [0, 1, ..] => "this looks like BBMOD's prototype format, from before version 1, \
                               which is not read; convert its source again"
                    .into(),
                _ => format!("this is not a .{} file", magic.to_lowercase()),
            }));
        };
        self.take(magic.len() + 1, "the header")?;
        let major = self.byte("the header")?;
        let minor = (found == magic.as_bytes()).then(|| self.byte("the header")).transpose()?;
        if major == 3 && minor.is_none_or(|minor| minor <= MINOR) {
            return Ok(minor);
        }
        let minor = minor.map(|minor| format!(".{minor}")).unwrap_or_default();
        Err(Error::Format(format!(
            "this is BBMOD format version {major}{minor}, but only 3.0 to 3.{MINOR} are read; \
             convert its source again"
        )))
    }

    pub fn take(&mut self, size: usize, what: &str) -> Result<&'a [u8]> {
        self.0.split_off(..size).ok_or_else(|| cut_short(what))
    }

    pub fn array<const N: usize>(&mut self, what: &str) -> Result<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(|| cut_short(what))?;
        self.0 = rest;
        Ok(*first)
    }

    pub fn byte(&mut self, what: &str) -> Result<u8> {
        self.array(what).map(u8::from_le_bytes)
    }

    pub fn flag(&mut self, what: &str) -> Result<bool> {
        match self.byte(what)? {
            flag @ (0 | 1) => Ok(flag == 1),
            other => Err(damaged(format!("a flag of {what} is {other}"))),
        }
    }

    pub fn u32(&mut self, what: &str) -> Result<u32> {
        self.array(what).map(u32::from_le_bytes)
    }

    pub fn f64(&mut self, what: &str) -> Result<f64> {
        self.array(what).map(f64::from_le_bytes)
    }

    pub fn floats<const N: usize>(&mut self, what: &str) -> Result<[f32; N]> {
        let (words, _) = self.take(N * 4, what)?.as_chunks();
        Ok(std::array::from_fn(|index| f32::from_le_bytes(words[index])))
    }

    /// An index, which the format stores as a float.
    pub fn index(&mut self, what: &str) -> Result<u32> {
        let [found] = self.floats(what)?;
        let whole = (found as u32 as f32).to_bits() == found.to_bits();
        whole.then_some(found as u32).ok_or_else(|| damaged(format!("{what} has index {found}")))
    }

    pub fn rigid(&mut self, what: &str) -> Result<DualQuat> {
        self.floats::<8>(what).map(bytemuck::cast)
    }

    pub fn name(&mut self, what: &str) -> Result<Name> {
        let length = self.0.iter().position(|&byte| byte == 0).ok_or_else(|| cut_short(what))?;
        Ok(Name(self.take(length + 1, what)?[..length].to_vec()))
    }

    /// A count and as many items, each of at least `size` bytes.
    pub fn list<T>(
        &mut self,
        what: &str,
        size: usize,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = self.u32(what)?;
        self.items(count.into(), what, size, item)
    }

    pub fn items<T>(
        &mut self,
        count: u64,
        what: &str,
        size: usize,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let left = self.0.len();
        if count > (left / size) as u64 {
            return Err(Error::Format(format!(
                "the file is cut short or damaged: it counts {count} {what}, but has {left} bytes left"
            )));
        }
        let mut items = Vec::with_capacity(count as usize);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }
}

fn cut_short(what: &str) -> Error {
    Error::Format(format!("the file is cut short: it ends in {what}"))
}

pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn new(magic: &str) -> Self {
        Self([magic.as_bytes(), &[0, 3, MINOR]].concat())
    }

    pub fn u32(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn f64(&mut self, value: f64) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn floats(&mut self, values: &[f32]) {
        if cfg!(target_endian = "little") {
            self.0.extend_from_slice(bytemuck::cast_slice(values));
        } else {
            self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        }
    }

    pub fn rigid(&mut self, rigid: &DualQuat) {
        self.floats(bytemuck::cast_ref::<_, [f32; 8]>(rigid));
    }

    pub fn name(&mut self, name: &Name) {
        self.0.extend(name.0.iter().chain(&[0]));
    }

    /// A count that does not fit makes a file that [`finish`](Self::finish) refuses.
    pub fn list<T>(&mut self, items: &[T], mut item: impl FnMut(&mut Self, &T)) {
        self.u32(items.len() as u32);
        items.iter().for_each(|one| item(self, one));
    }

    pub fn finish(mut self, trailing: &[u8]) -> Result<Vec<u8>> {
        self.0.extend(trailing);
        limits::check("bytes", self.0.len(), limits::FILE_BYTES)?;
        Ok(self.0)
    }
}
