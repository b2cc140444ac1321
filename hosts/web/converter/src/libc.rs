//! What ufbx needs of a C library. Each function keeps the promises of the standard one with its name.

use std::alloc::{self, Layout};
use std::ffi::{CStr, c_char, c_int};

macro_rules! from_libm {
    ($($name:ident($($argument:ident),+))+) => {$(
        #[unsafe(export_name = concat!("ufbx_", stringify!($name)))]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            libm::$name($($argument),+)
        }
    )+};
}

from_libm! {
    sqrt(x) sin(x) cos(x) tan(x) asin(x) acos(x) atan(x) fabs(x) rint(x) floor(x) ceil(x)
    atan2(y, x) pow(x, y) fmin(a, b) fmax(a, b) copysign(x, y) nextafter(x, y)
}

#[unsafe(no_mangle)]
extern "C" fn ufbx_isnan(x: f64) -> c_int {
    x.is_nan().into()
}

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), align_of::<f64>()).ok()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_malloc(size: usize) -> *mut u8 {
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { alloc::alloc(layout) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_realloc(old: *mut u8, old_size: usize, size: usize) -> *mut u8 {
    match layout(old_size).zip(layout(size)) {
        _ if old.is_null() => unsafe { ufbx_malloc(size) },
        Some((before, after)) => unsafe { alloc::realloc(old, before, after.size()) },
        None => std::ptr::null_mut(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_free(memory: *mut u8, size: usize) {
    if let Some(layout) = layout(size).filter(|_| !memory.is_null()) {
        unsafe { alloc::dealloc(memory, layout) }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_strlen(text: *const c_char) -> usize {
    unsafe { CStr::from_ptr(text) }.count_bytes()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memcpy(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
    unsafe { ufbx_memmove(to, from, count) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memmove(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
    unsafe { to.copy_from(from, count) };
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memset(to: *mut u8, byte: c_int, count: usize) -> *mut u8 {
    unsafe { to.write_bytes(byte as u8, count) };
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memchr(bytes: *const u8, byte: c_int, count: usize) -> *const u8 {
    let mut places = (0..count).map(|index| bytes.wrapping_add(index));
    places.find(|&place| unsafe { *place } == byte as u8).unwrap_or(std::ptr::null())
}

/// The first difference, up to a pair for which `is_last` holds.
unsafe fn compare(a: *const u8, b: *const u8, count: usize, is_last: fn(u8) -> bool) -> c_int {
    let mut pairs = (0..count).map(|index| unsafe { (*a.add(index), *b.add(index)) });
    pairs.find(|&(a, b)| a != b || is_last(a)).map_or(0, |(a, b)| c_int::from(a) - c_int::from(b))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memcmp(a: *const u8, b: *const u8, count: usize) -> c_int {
    unsafe { compare(a, b, count, |_| false) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_strncmp(a: *const u8, b: *const u8, count: usize) -> c_int {
    unsafe { compare(a, b, count, |byte| byte == 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_strcmp(a: *const u8, b: *const u8) -> c_int {
    unsafe { ufbx_strncmp(a, b, usize::MAX) }
}
