//! How an export answers: with a number, or with a message that JavaScript throws.

use sinew::{Error, Result};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn keep_error(message: *const u8, length: usize);
}

/// Negative for a failure.
pub type Status = i32;

pub trait Answer {
    fn status(self) -> Status;
}

impl Answer for () {
    fn status(self) -> Status {
        0
    }
}

impl Answer for bool {
    fn status(self) -> Status {
        self.into()
    }
}

impl Answer for usize {
    fn status(self) -> Status {
        self as Status
    }
}

/// A handle, which JavaScript now owns.
impl<T> Answer for Box<T> {
    fn status(self) -> Status {
        Self::into_raw(self) as Status
    }
}

/// The body of an export that can fail.
pub fn answer<T: Answer>(work: impl FnOnce() -> Result<T>) -> Status {
    work().map_or_else(fail, Answer::status)
}

#[cold]
#[inline(never)]
fn fail(error: Error) -> Status {
    let message = error.to_string();
    keep_error(message.as_ptr(), message.len());
    -1
}

#[inline(never)]
pub fn invalid(message: &str) -> Error {
    Error::Invalid(message.into())
}
