//! Versions, and what goes wrong.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use sinew::Error;

/// This header's version, as major * 1000000 + minor * 1000 + patch.
pub const SINEW_VERSION: u32 = 1000;

/// `SINEW_OK`, or one of `SINEW_ERROR_*`. Later versions may add more.
pub type SinewStatus = i32;
/// The call did its job.
pub const SINEW_OK: SinewStatus = 0;
/// A pointer that is needed is null.
pub const SINEW_ERROR_NULL: SinewStatus = 1;
/// An id, an index or a constant is out of range.
pub const SINEW_ERROR_BAD_ID: SinewStatus = 2;
/// A buffer is too short.
pub const SINEW_ERROR_SHORT_BUFFER: SinewStatus = 3;
/// Nothing has this name, or several things fit it.
pub const SINEW_ERROR_NOT_FOUND: SinewStatus = 4;
/// A value is out of range, or does not go with the rest.
pub const SINEW_ERROR_INVALID: SinewStatus = 5;
/// Two things were made for different skeletons.
pub const SINEW_ERROR_WRONG_SKELETON: SinewStatus = 6;
/// A clip's level cannot do what was asked.
pub const SINEW_ERROR_LEVEL: SinewStatus = 7;
/// One of Sinew's limits is exceeded.
pub const SINEW_ERROR_LIMIT: SinewStatus = 8;
/// Stored bytes are damaged, too new or of another format.
pub const SINEW_ERROR_FORMAT: SinewStatus = 9;
/// A file could not be read or written.
pub const SINEW_ERROR_IO: SinewStatus = 10;
/// A fault in Sinew itself. Destroy the handles that the call could change.
pub const SINEW_ERROR_INTERNAL: SinewStatus = 11;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// The library's version, which is to be at least the header's `SINEW_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_version() -> u32 {
    SINEW_VERSION
}

/// Why this thread's last failed call failed. It is never null, and lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_last_error() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub(crate) struct Failure(pub SinewStatus, pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(status_of(&error), error.to_string())
    }
}

fn status_of(error: &Error) -> SinewStatus {
    match error {
        Error::NotFound { .. } | Error::Ambiguous { .. } => SINEW_ERROR_NOT_FOUND,
        Error::WrongSkeleton { .. } => SINEW_ERROR_WRONG_SKELETON,
        Error::Level { .. } => SINEW_ERROR_LEVEL,
        Error::Limit { .. } => SINEW_ERROR_LIMIT,
        Error::Format(_) => SINEW_ERROR_FORMAT,
        Error::Io(_) => SINEW_ERROR_IO,
        Error::File { cause, .. } | Error::Character { cause, .. } => status_of(cause),
        _ => SINEW_ERROR_INVALID,
    }
}

pub(crate) fn invalid(message: impl Into<String>) -> Failure {
    Failure(SINEW_ERROR_INVALID, message.into())
}

/// What a callback's status means to the runtime.
pub(crate) fn from_callback(status: SinewStatus) -> sinew::Result<()> {
    match status {
        SINEW_OK => Ok(()),
        _ => Err(Error::Invalid(format!("the game's callback returned the status {status}"))),
    }
}

/// Turns a panic into a failure.
#[inline]
pub(crate) fn contain(work: impl FnOnce() -> Result) -> Result {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Failure(
            SINEW_ERROR_INTERNAL,
            format!("a fault in Sinew: {}", text.unwrap_or("unknown")),
        ))
    })
}

/// The body of an exported function.
#[inline]
pub(crate) fn guard(work: impl FnOnce() -> Result) -> SinewStatus {
    contain(work).map_or_else(record, |()| SINEW_OK)
}

#[cold]
fn record(Failure(status, message): Failure) -> SinewStatus {
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    // A thread that is ending has nowhere to keep it.
    _ = MESSAGE.try_with(|last| last.replace(message));
    status
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        assert_eq!(guard(|| panic!("lost {}", "a\0joint")), SINEW_ERROR_INTERNAL);
        MESSAGE.with_borrow(|message| assert_eq!(**message, *c"a fault in Sinew: lost a\\0joint"));
    }

    #[test]
    fn the_version_is_the_crates() {
        let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
        assert_eq!(parts.fold(0, |all, part| all * 1000 + part), sinew_version());
    }
}
