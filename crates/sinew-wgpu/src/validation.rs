//! Catching what wgpu refuses, which would otherwise be a panic.

use std::task::{Context, Poll, Waker};

/// What `make` gives, unless the device refuses any of it.
pub(crate) fn checked<T>(device: &wgpu::Device, make: impl FnOnce() -> T) -> Result<T, String> {
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let made = make();
    // Only a browser makes this wait, and that reports errors by itself.
    match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Some(error)) => Err(error.to_string()),
        _ => Ok(made),
    }
}
