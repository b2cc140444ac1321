//! Checking what C passes: handles, ids, texts, lists and structs that may grow.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::thread::LocalKey;

use crate::status::*;

/// A handle or an output that may not be null. The message names the parameter.
macro_rules! need {
    ($parameter:ident) => {
        $parameter.ok_or_else(|| $crate::arguments::null(stringify!($parameter)))?
    };
}
pub(crate) use need;

#[cold]
pub(crate) fn null(name: &str) -> Failure {
    Failure(SINEW_ERROR_NULL, format!("`{name}` is null"))
}

pub(crate) fn give<T>(out: &mut MaybeUninit<T>, value: impl Into<T>) -> Result {
    out.write(value.into());
    Ok(())
}

/// Gives a count or an index. Sinew's limits keep them far below 2³².
pub(crate) fn give_index(out: &mut MaybeUninit<u32>, index: usize) -> Result {
    give(out, index as u32)
}

/// The item with this id.
pub(crate) fn pick<I: IntoIterator<IntoIter: ExactSizeIterator>>(
    kind: &str,
    all: I,
    id: u32,
) -> Result<I::Item> {
    let mut all = all.into_iter();
    let count = all.len();
    all.nth(id as usize).ok_or_else(|| no_such(kind, id, count))
}

/// The same among items that must be counted first.
pub(crate) fn pick_counted<I: Iterator>(
    kind: &str,
    all: impl Fn() -> I,
    id: u32,
) -> Result<I::Item> {
    all().nth(id as usize).ok_or_else(|| no_such(kind, id, all().count()))
}

#[cold]
fn no_such(kind: &str, id: u32, count: usize) -> Failure {
    Failure(SINEW_ERROR_BAD_ID, format!("there is no {kind} {id}: there are {count}"))
}

/// `pointer` is null or a string that ends in a zero.
pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(null(name));
    }
    // SAFETY: by the caller's promise.
    unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .map_err(|_| invalid(format!("`{name}` is not UTF-8")))
}

/// `pointer` is null or has `count` items.
pub(crate) unsafe fn list<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_list(name, pointer, count)?;
    // SAFETY: it is aligned and not null, and the caller promises the items.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// The same, to be written. Nothing else uses the items meanwhile.
pub(crate) unsafe fn list_mut<'a, T>(
    name: &str,
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_list(name, pointer, count)?;
    // SAFETY: it is aligned and not null, and the caller promises the items.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer, count) })
}

fn check_list<T>(name: &str, pointer: *const T, count: usize) -> Result {
    match pointer.is_null() {
        true => Err(null(name)),
        false if !pointer.is_aligned() => Err(invalid(format!("`{name}` is not aligned"))),
        false if count > isize::MAX as usize / size_of::<T>() => {
            Err(invalid(format!("`{name}` cannot have {count} items")))
        }
        false => Ok(()),
    }
}

/// Copies `items` to `pointer`, which is null or has room for `capacity`.
pub(crate) unsafe fn copy_out<T: Copy>(
    name: &str,
    items: &[T],
    pointer: *mut T,
    capacity: usize,
) -> Result {
    check_capacity(name, items.len(), pointer, capacity)?;
    // SAFETY: it is aligned and not null, and the caller promises the room.
    unsafe { pointer.copy_from(items.as_ptr(), items.len()) };
    Ok(())
}

/// The same for items that are made one by one.
pub(crate) unsafe fn write_out<T>(
    name: &str,
    items: impl ExactSizeIterator<Item = T>,
    pointer: *mut T,
    capacity: usize,
) -> Result {
    check_capacity(name, items.len(), pointer, capacity)?;
    // SAFETY: as above.
    items.enumerate().for_each(|(index, item)| unsafe { pointer.add(index).write(item) });
    Ok(())
}

fn check_capacity<T>(name: &str, needed: usize, pointer: *const T, capacity: usize) -> Result {
    if capacity < needed {
        let message = format!("`{name}` has room for {capacity}, but needs {needed}");
        return Err(Failure(SINEW_ERROR_SHORT_BUFFER, message));
    }
    check_list(name, pointer, capacity)
}

/// A struct of options. It starts with its size as a `u32`, and has no field that some bytes would not fit.
pub(crate) trait Options: Copy + Default {}

/// Reads as much as the caller's version of the struct has, over the defaults. `pointer` is null, or has
/// as many bytes as it says.
pub(crate) unsafe fn options<T: Options>(pointer: *const T) -> Result<T> {
    let mut all = T::default();
    if !pointer.is_null() {
        // SAFETY: every version starts with its size.
        let size = unsafe { pointer.cast::<u32>().read_unaligned() } as usize;
        if size == 0 || size > size_of::<T>() || !size.is_multiple_of(align_of::<T>()) {
            return Err(invalid(format!(
                "the options say that they have {size} bytes, but this library's have {}: start them with their `_defaults` function, and use a library as new as the header",
                size_of::<T>()
            )));
        }
        // SAFETY: both have that many bytes, which end between two fields.
        unsafe { (&raw mut all).cast::<u8>().copy_from(pointer.cast(), size) };
    }
    Ok(all)
}

/// Writes as much of `value` as the caller's version of the struct has, and zeros for what is newer.
/// `pointer` is null or has room for `size` bytes.
pub(crate) unsafe fn fill<T: Copy>(pointer: *mut T, size: usize, value: T) -> Result {
    check_room(pointer, size)?;
    // SAFETY: the caller promises the room.
    unsafe {
        pointer.cast::<u8>().write_bytes(0, size);
        pointer.cast::<u8>().copy_from((&raw const value).cast(), size.min(size_of::<T>()));
    }
    Ok(())
}

/// Refuses what [`fill`] would.
pub(crate) fn check_room<T>(pointer: *mut T, size: usize) -> Result {
    check_list("out", pointer.cast::<u8>(), size)?;
    if size < size_of::<u32>() {
        return Err(Failure(SINEW_ERROR_SHORT_BUFFER, format!("the struct has only {size} bytes")));
    }
    Ok(())
}

/// As [`fill`], with the defaults and the caller's size.
pub(crate) unsafe fn defaults<T: Options>(pointer: *mut T, size: usize) -> Result {
    // SAFETY: `fill` has checked that there is room for the size.
    unsafe {
        fill(pointer, size, T::default())
            .map(|()| pointer.cast::<u32>().write_unaligned(size as u32))
    }
}

/// Null for an empty list.
pub(crate) fn lend<T, U>(items: &[T]) -> *const U {
    if items.is_empty() { std::ptr::null() } else { items.as_ptr().cast() }
}

/// Lends a thread's memory, or new memory once the thread is ending, as in a static destructor.
pub(crate) fn with_scratch<T: Default, R>(
    key: &'static LocalKey<Cell<T>>,
    work: impl FnOnce(&mut T) -> R,
) -> R {
    let mut scratch = key.try_with(Cell::take).unwrap_or_default();
    let result = work(&mut scratch);
    _ = key.try_with(|cell| cell.set(scratch));
    result
}

/// A handle to change and one to read, which may not be the same. Each is null or valid.
pub(crate) unsafe fn apart<'a, T>(
    (own_name, own): (&str, *mut T),
    (other_name, other): (&str, *const T),
) -> Result<(&'a mut T, &'a T)> {
    if !own.is_null() && std::ptr::eq(own, other) {
        return Err(invalid(format!("`{own_name}` and `{other_name}` are the same handle")));
    }
    // SAFETY: by the caller's promise, and they are two.
    let (own, other) = unsafe { (own.as_mut(), other.as_ref()) };
    Ok((own.ok_or_else(|| null(own_name))?, other.ok_or_else(|| null(other_name))?))
}
