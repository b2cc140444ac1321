//! Values as little-endian bytes.

use glam::{Quat, Vec3};

use crate::math::Mat3x4;
use crate::{Error, JointId, Time, Transform};

pub(crate) type Writer = Vec<u8>;

pub(crate) type Result<T> = std::result::Result<T, BoxedError>;

/// Every value read may fail, and passing a pointer up takes far less code than copying an [`Error`].
#[derive(Debug)]
pub(crate) struct BoxedError(Box<Error>);

impl From<Error> for BoxedError {
    #[cold]
    #[inline(never)]
    fn from(error: Error) -> Self {
        Self(Box::new(error))
    }
}

impl From<BoxedError> for Error {
    #[cold]
    #[inline(never)]
    fn from(error: BoxedError) -> Self {
        *error.0
    }
}

/// A value with a byte form. Each takes at least one byte.
pub(crate) trait Wire: Sized {
    fn put(&self, out: &mut Writer);
    fn get(input: &mut Reader<'_>) -> Result<Self>;
}

pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn remaining(&self) -> &'a [u8] {
        self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get<T: Wire>(&mut self) -> Result<T> {
        T::get(self)
    }

    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(ends_early)
    }

    /// Reads a count and that many bytes.
    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.get()?;
        self.take(length)
    }

    pub fn str(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| malformed(format_args!("a name is not UTF-8")))
    }

    /// Reads a count and that many items. The list grows only as items really arrive, so a false
    /// count allocates nothing.
    pub fn list<T>(&mut self, mut get: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.get::<u32>()? {
            items.push(get(self)?);
        }
        items.shrink_to_fit();
        Ok(items)
    }

    pub fn finish(&self) -> Result<()> {
        match self.0.len() {
            0 => Ok(()),
            extra => Err(malformed(format_args!("{extra} bytes are left over"))),
        }
    }
}

/// Writes a count and that many items.
pub(crate) fn put_each<T>(
    out: &mut Writer,
    items: impl ExactSizeIterator<Item = T>,
    put: impl Fn(T, &mut Writer),
) {
    items.len().put(out);
    items.for_each(|item| put(item, out));
}

pub(crate) fn put_str(text: &str, out: &mut Writer) {
    text.len().put(out);
    out.extend_from_slice(text.as_bytes());
}

#[cold]
#[inline(never)]
fn ends_early() -> BoxedError {
    malformed(format_args!("it ends early"))
}

/// The error for a code that stands for nothing.
pub(crate) fn unknown(what: &str, code: u8) -> BoxedError {
    malformed(format_args!("{code} is no known {what}"))
}

#[cold]
#[inline(never)]
fn malformed(message: std::fmt::Arguments<'_>) -> BoxedError {
    Error::Format(std::fmt::format(message)).into()
}

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Wire for $number {
            #[inline]
            fn put(&self, out: &mut Writer) {
                out.extend_from_slice(&self.to_le_bytes());
            }
            #[inline]
            fn get(input: &mut Reader<'_>) -> Result<Self> {
                let (bytes, rest) = input.0.split_first_chunk().ok_or_else(ends_early)?;
                input.0 = rest;
                Ok(Self::from_le_bytes(*bytes))
            }
        }
    )+};
}
numbers!(u8, u16, u32, u64, i64, f32, f64);

/// Stores a type as another: `Type as Stored, |value| stored, |stored| value`.
macro_rules! wire_as {
    ($type:ty as $stored:ty, |$value:ident| $put:expr, |$parts:pat_param| $get:expr) => {
        impl $crate::file::wire::Wire for $type {
            fn put(&self, out: &mut $crate::file::wire::Writer) {
                let $value = self;
                <$stored>::put(&$put, out);
            }
            fn get(input: &mut $crate::file::wire::Reader<'_>) -> $crate::file::wire::Result<Self> {
                let $parts = input.get::<$stored>()?;
                Ok($get)
            }
        }
    };
}
pub(crate) use wire_as;

/// Stores a struct as its fields, in the order given. Those after a semicolon start at their defaults.
macro_rules! wire_struct {
    ($type:ident { $($field:ident),+ $(; $($unstored:ident),+)? }) => {
        impl $crate::file::wire::Wire for $type {
            fn put(&self, out: &mut $crate::file::wire::Writer) {
                $(self.$field.put(out);)+
            }
            fn get(input: &mut $crate::file::wire::Reader<'_>) -> $crate::file::wire::Result<Self> {
                Ok(Self { $($field: input.get()?,)+ $($($unstored: Default::default(),)+)? })
            }
        }
    };
}
pub(crate) use wire_struct;

/// Stores an enum with no fields as a byte.
macro_rules! wire_enum {
    ($type:ident, $what:literal, { $($variant:ident = $code:literal),+ }) => {
        $crate::file::wire::wire_as!(
            $type as u8,
            |value| match value { $($type::$variant => $code),+ },
            |code| match code {
                $($code => $type::$variant,)+
                _ => return Err($crate::file::wire::unknown($what, code)),
            }
        );
    };
}
pub(crate) use wire_enum;

wire_as!(usize as u32, |count| u32::try_from(*count).unwrap_or(u32::MAX), |count| count as usize);
wire_as!(bool as u8, |flag| u8::from(*flag), |code| match code {
    0 | 1 => code == 1,
    _ => return Err(unknown("flag", code)),
});
wire_as!(Time as i64, |time| time.ticks(), |ticks| Time::from_ticks(ticks));
wire_as!(JointId as u16, |joint| joint.0, |index| JointId(index));
wire_as!(Vec3 as [f32; 3], |vector| vector.to_array(), |parts| Vec3::from_array(parts));
wire_as!(Quat as [f32; 4], |rotation| rotation.to_array(), |parts| Quat::from_array(parts));
wire_struct!(Transform { translation, rotation, scale });
wire_struct!(Mat3x4 { rows });

impl Wire for String {
    fn put(&self, out: &mut Writer) {
        put_str(self, out);
    }
    fn get(input: &mut Reader<'_>) -> Result<Self> {
        input.str().map(str::to_owned)
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Writer) {
        put_each(out, self.iter(), T::put);
    }
    fn get(input: &mut Reader<'_>) -> Result<Self> {
        input.list(T::get)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Writer) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }
    fn get(input: &mut Reader<'_>) -> Result<Self> {
        input.get::<bool>()?.then(|| input.get()).transpose()
    }
}

impl<T: Wire + Default, const N: usize> Wire for [T; N] {
    #[inline]
    fn put(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.put(out));
    }
    #[inline]
    fn get(input: &mut Reader<'_>) -> Result<Self> {
        let mut items = std::array::from_fn(|_| T::default());
        for item in &mut items {
            *item = input.get()?;
        }
        Ok(items)
    }
}

macro_rules! tuples {
    ($(($($name:ident $index:tt),+))+) => {$(
        impl<$($name: Wire),+> Wire for ($($name,)+) {
            fn put(&self, out: &mut Writer) {
                $(self.$index.put(out);)+
            }
            fn get(input: &mut Reader<'_>) -> Result<Self> {
                Ok(($(input.get::<$name>()?,)+))
            }
        }
    )+};
}
tuples!((A 0, B 1)(A 0, B 1, C 2));
