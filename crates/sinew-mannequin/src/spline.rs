//! Cubic pieces, for outlines and for paths whose speed at the ends is given.

use std::ops::{Add, Mul};

/// The cubic from one value and slope, at `t` = 0, to another at 1.
pub fn hermite<T>(from: (T, T), to: (T, T), t: f64) -> T
where
    T: Add<Output = T> + Mul<f64, Output = T>,
{
    let (s, arrived) = (1.0 - t, smoothstep(0.0, 1.0, t));
    from.0 * (1.0 - arrived) + to.0 * arrived + from.1 * (t * s * s) + to.1 * (-t * t * s)
}

/// Goes smoothly from 0 at `from` to 1 at `to`, and stays there on either side.
pub fn smoothstep(from: f64, to: f64, x: f64) -> f64 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
