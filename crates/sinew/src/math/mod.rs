//! Transforms in the three forms that animation needs.
//!
//! A pose is made of [`Transform`]s, model space of [`Mat3x4`]s, and a palette of those or of
//! [`DualQuat`]s. In every product, the right-hand side acts first. All results are the same bits
//! on every platform.

mod dual_quat;
mod matrix;
pub(crate) mod quat;
mod transform;

pub use dual_quat::DualQuat;
pub use matrix::Mat3x4;
pub use transform::Transform;

/// The turn about Y from one direction to another, of at most half a turn.
pub(crate) fn yaw_between(from: glam::Vec3, to: glam::Vec3) -> f32 {
    libm::atan2f(from.z * to.x - from.x * to.z, from.x * to.x + from.z * to.z)
}
