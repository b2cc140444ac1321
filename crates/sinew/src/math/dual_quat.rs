use std::ops::Mul;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use super::{Transform, quat};

/// A rotation and a translation as a unit dual quaternion. It cannot hold scale.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DualQuat {
    /// The rotation, as x, y, z, w.
    pub real: [f32; 4],
    /// Half the translation times the rotation, as x, y, z, w.
    pub dual: [f32; 4],
}

impl DualQuat {
    /// The dual quaternion that changes nothing.
    pub const IDENTITY: Self = Self { real: [0.0, 0.0, 0.0, 1.0], dual: [0.0; 4] };

    /// Rotates, then moves.
    #[must_use]
    #[inline]
    pub fn new(rotation: Quat, translation: Vec3) -> Self {
        let half = Quat::from_vec4((translation * 0.5).extend(0.0));
        Self::from_parts(rotation, quat::mul(half, rotation))
    }

    #[inline]
    fn from_parts(real: Quat, dual: Quat) -> Self {
        Self { real: real.to_array(), dual: dual.to_array() }
    }

    #[inline]
    fn parts(&self) -> (Quat, Quat) {
        (Quat::from_array(self.real), Quat::from_array(self.dual))
    }

    /// The rotation.
    #[must_use]
    #[inline]
    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.real)
    }

    /// The translation.
    #[must_use]
    #[inline]
    pub fn translation(&self) -> Vec3 {
        let (real, dual) = self.parts();
        quat::mul(dual, real.conjugate()).xyz() * 2.0
    }

    /// Rotates and moves a point.
    #[must_use]
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.transform_vector(point) + self.translation()
    }

    /// Rotates a direction.
    #[must_use]
    #[inline]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        quat::rotate(self.rotation(), vector)
    }

    /// The dual quaternion that undoes this one.
    #[must_use]
    #[inline]
    pub fn inverse(&self) -> Self {
        let (real, dual) = self.parts();
        Self::from_parts(real.conjugate(), dual.conjugate())
    }

    /// This transform at `t` = 0 and `other` at 1, along the shorter screw between them.
    #[must_use]
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        let ((real, dual), (other_real, other_dual)) = (self.parts(), other.parts());
        let weight = if quat::dot(real, other_real) < 0.0 { -t } else { t };
        let real = real * (1.0 - t) + other_real * weight;
        let dual = dual * (1.0 - t) + other_dual * weight;
        let scale = 1.0 / quat::dot(real, real).sqrt();
        let (real, dual) = (real * scale, dual * scale);
        Self::from_parts(real, dual - real * quat::dot(real, dual))
    }
}

impl Default for DualQuat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for DualQuat {
    type Output = Self;

    /// The transform `other`, then this one.
    #[allow(clippy::suspicious_arithmetic_impl, reason = "the dual part follows the product rule")]
    #[inline]
    fn mul(self, other: Self) -> Self {
        let ((real, dual), (other_real, other_dual)) = (self.parts(), other.parts());
        let dual = quat::mul(real, other_dual) + quat::mul(dual, other_real);
        Self::from_parts(quat::mul(real, other_real), dual)
    }
}

impl From<DualQuat> for Transform {
    fn from(rigid: DualQuat) -> Self {
        Self { translation: rigid.translation(), rotation: rigid.rotation(), scale: Vec3::ONE }
    }
}
