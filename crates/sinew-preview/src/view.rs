//! A picture's size, and the side from which it is taken.

use std::f32::consts::FRAC_PI_2;

/// A picture's size and view angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) yaw: f32,
    pub(crate) pitch: f32,
}

impl View {
    /// The most pixels along either side.
    const MAX_SIDE: u32 = 8192;

    /// A view of this many pixels, from 30° aside and 12° above.
    ///
    /// # Errors
    /// A side is 0 or above 8,192.
    pub fn new(width: u32, height: u32) -> Result<Self, SizeError> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(SizeError { width, height });
        }
        Ok(Self { width, height, yaw: 30_f32.to_radians(), pitch: 12_f32.to_radians() })
    }

    /// Sets the angle about the vertical, in radians. At 0 the camera is on +Z and sees the front of
    /// a character that faces +Z; at π/2 it is on +X and sees its left. Not finite counts as 0.
    #[must_use]
    pub fn yaw(self, radians: f32) -> Self {
        Self { yaw: if radians.is_finite() { radians } else { 0.0 }, ..self }
    }

    /// Sets the angle above the horizon, in radians, clamped to ±π/2. NaN counts as 0.
    #[must_use]
    pub fn pitch(self, radians: f32) -> Self {
        let pitch = if radians.is_nan() { 0.0 } else { radians.clamp(-FRAC_PI_2, FRAC_PI_2) };
        Self { pitch, ..self }
    }
}

/// A size that [`View::new`] refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeError {
    width: u32,
    height: u32,
}

impl std::fmt::Display for SizeError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self { width, height }, most) = (self, View::MAX_SIDE);
        write!(f, "the size is {width}x{height}, but each side must be from 1 to {most} pixels")
    }
}

impl std::error::Error for SizeError {}
