//! Textures for vertex shaders. BBMOD's renderer looks for these two functions in its converter's library.

use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, Ordering};

/// As on BBMOD's other platforms.
const SLOTS: std::ops::Range<f64> = 0.0..8.0;

/// The game's `ID3D11DeviceContext`, or null.
static CONTEXT: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());

/// The context is null, or stays alive for as long as the other function is called.
#[unsafe(no_mangle)]
unsafe extern "C" fn bbmod_d3d11_init(_device: *mut c_void, context: *mut c_void) -> f64 {
    CONTEXT.store(context, Ordering::Relaxed);
    f64::from(cfg!(windows) && !context.is_null())
}

/// Hands the pixel shader's first texture to this slot of the vertex shader.
#[unsafe(no_mangle)]
extern "C" fn bbmod_d3d11_texture_set_stage_vs(slot: f64) -> f64 {
    f64::from(SLOTS.contains(&slot) && share_texture(slot as u32))
}

#[cfg(windows)]
fn share_texture(slot: u32) -> bool {
    use windows::Win32::Graphics::Direct3D11::ID3D11DeviceContext;
    use windows::core::Interface;

    let pointer = CONTEXT.load(Ordering::Relaxed);
    let mut views = [None];
    // SAFETY: the game has promised the context, and calls on the thread that draws.
    unsafe {
        let Some(context) = ID3D11DeviceContext::from_raw_borrowed(&pointer) else { return false };
        context.PSGetShaderResources(0, Some(&mut views));
        context.VSSetShaderResources(slot, Some(&views));
    }
    true
}

#[cfg(not(windows))]
fn share_texture(_slot: u32) -> bool {
    false
}
