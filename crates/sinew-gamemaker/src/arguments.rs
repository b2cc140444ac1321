//! What GML can pass: doubles, texts and the addresses of buffers.

use std::ffi::{CStr, c_char};

use sinew::{Error, Result};

pub fn invalid(message: impl Into<String>) -> Error {
    Error::Invalid(message.into())
}

/// As GML reads a number for a condition.
pub fn is_true(value: f64) -> bool {
    value > 0.5
}

/// The item with this index.
pub fn pick<I: IntoIterator>(kind: &str, items: I, index: f64) -> Result<I::Item> {
    let is_index = index >= 0.0 && index.fract() == 0.0;
    let item = is_index.then(|| items.into_iter().nth(index as usize)).flatten();
    item.ok_or_else(|| invalid(format!("there is no {kind} {index}")))
}

/// Null, or a text that ends in a zero and lasts for the call.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn get(&self) -> Result<&str> {
        if self.0.is_null() {
            return Err(invalid("a text is null"));
        }
        // SAFETY: as the type says.
        unsafe { CStr::from_ptr(self.0) }.to_str().map_err(|_| invalid("a text is not UTF-8"))
    }
}

/// Null, or what `buffer_get_address` gives. The argument after it is the buffer's size.
#[repr(transparent)]
pub struct Address(*mut u8);

impl Address {
    pub fn bytes(&mut self, size: f64) -> Result<&mut [u8]> {
        if self.0.is_null() || !(0.0..=f64::from(i32::MAX)).contains(&size) {
            return Err(invalid(format!("there is no buffer of {size} bytes at {:?}", self.0)));
        }
        // SAFETY: as the type says. GML waits for the call, so nothing else uses the buffer.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.0, size as usize) })
    }
}

/// The first bytes of a buffer.
pub fn room(buffer: &mut [u8], needed: usize) -> Result<&mut [u8]> {
    let size = buffer.len();
    let short = || invalid(format!("the buffer has {size} bytes, but needs {needed}"));
    buffer.get_mut(..needed).ok_or_else(short)
}
