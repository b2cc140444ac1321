//! Rotations and waves that are the same bits on every platform.
//!
//! The crate works in `glam`'s `f64` types, which use no SIMD, and takes trigonometry from `libm`.

use std::f64::consts::TAU;

use sinew::glam::{DQuat, DVec3};

fn about(axis: DVec3, degrees: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(degrees.to_radians() / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

/// Tips the top forward, and the front down.
pub fn pitch(degrees: f64) -> DQuat {
    about(DVec3::X, degrees)
}

/// Turns the front to the character's left.
pub fn yaw(degrees: f64) -> DQuat {
    about(DVec3::Y, degrees)
}

/// Lifts the character's left side.
pub fn roll(degrees: f64) -> DQuat {
    about(DVec3::Z, degrees)
}

/// A cosine with a period of 1 that is highest at `peak`.
pub fn wave(phase: f64, peak: f64) -> f64 {
    libm::cos(TAU * (phase - peak))
}
