//! The Rust of `docs/gpu.md`, word for word. It is only compiled, since it needs a GPU.

#[rustfmt::skip]
#[allow(unused, reason = "the page takes a whole game for granted")]
mod pages;
