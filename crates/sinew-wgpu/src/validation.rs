//! Catching what wgpu refuses, which would otherwise be a panic.

use std::task::{Context, Poll, Waker};

use wgpu::ErrorFilter;

/// What `make` gives, unless the device refuses any of it, has no memory for it, or cannot
/// translate its shader.
pub(crate) fn checked<T>(device: &wgpu::Device, make: impl FnOnce() -> T) -> Result<T, String> {
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let [validation, internal, memory] = filters.map(|filter| device.push_error_scope(filter));
    let made = make();
    // Either of the first two leaves an invalid object, whose use is then the third.
    let errors = [memory, internal, validation].map(|scope| {
        // Only a browser makes this wait, and that reports errors by itself.
        match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(error) => error,
            Poll::Pending => None,
        }
    });
    errors.into_iter().flatten().next().map_or(Ok(made), |error| Err(error.to_string()))
}
