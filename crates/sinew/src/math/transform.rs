use glam::{Mat3, Quat, Vec3};

use super::{Mat3x4, quat};

/// Translation, rotation and scale. A point is scaled, then rotated, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In metres.
    pub translation: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Along the transform's own axes. A negative component mirrors.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// A transform that only moves.
    #[must_use]
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// A transform that only rotates.
    #[must_use]
    pub const fn from_rotation(rotation: Quat) -> Self {
        Self { rotation, ..Self::IDENTITY }
    }

    /// A transform that only scales.
    #[must_use]
    pub const fn from_scale(scale: Vec3) -> Self {
        Self { scale, ..Self::IDENTITY }
    }

    /// Takes a matrix apart, dropping any shear.
    ///
    /// A mirror goes to the axis that leaves the smallest rotation, so `diag(1, -1, 1)` gives the
    /// scale (1, -1, 1) and no rotation.
    #[must_use]
    #[doc(alias = "decompose")]
    pub fn from_matrix(matrix: impl Into<Mat3x4>) -> Self {
        let matrix = matrix.into();
        let linear = matrix.linear();
        let columns = [linear.x_axis, linear.y_axis, linear.z_axis];
        let mut scale = Vec3::from(columns.map(Vec3::length));
        let mut axes = columns.map(Vec3::normalize_or_zero);
        if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
            let mirrored = Vec3::new(axes[0].x, axes[1].y, axes[2].z).min_position();
            scale[mirrored] = -scale[mirrored];
            axes[mirrored] = -axes[mirrored];
        }
        let rotation = quat::from_matrix(&orthonormal(axes));
        Self { translation: matrix.translation(), rotation, scale }
    }

    /// The same transform as a matrix.
    #[must_use]
    #[inline]
    pub fn to_matrix(&self) -> Mat3x4 {
        let [x, y, z, w] = self.rotation.to_array();
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz) = (x * x2, y * y2, z * z2);
        let (xy, xz, yz) = (x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let (s, t) = (self.scale, self.translation);
        Mat3x4 {
            rows: [
                [(1.0 - (yy + zz)) * s.x, (xy - wz) * s.y, (xz + wy) * s.z, t.x],
                [(xy + wz) * s.x, (1.0 - (xx + zz)) * s.y, (yz - wx) * s.z, t.y],
                [(xz - wy) * s.x, (yz + wx) * s.y, (1.0 - (xx + yy)) * s.z, t.z],
            ],
        }
    }

    /// Scales, rotates and moves a point.
    #[must_use]
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        quat::rotate(self.rotation, point * self.scale) + self.translation
    }

    /// This transform at `t` = 0 and `other` at 1. The rotation takes the short way, at constant speed.
    #[must_use]
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        Self {
            translation: self.translation + (other.translation - self.translation) * t,
            rotation: quat::slerp(self.rotation, other.rotation, t),
            scale: self.scale + (other.scale - self.scale) * t,
        }
    }

    /// Whether no component is NaN or infinite.
    #[must_use]
    pub fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }

    /// The same transform, written with the signs of `scale` where a half turn can make up for it.
    ///
    /// Negating two axes is a half turn about the third, so one transform has four spellings.
    /// Blending two different spellings would pass through a scale of zero.
    #[must_use]
    pub fn with_signs_of(&self, scale: Vec3) -> Self {
        let flips = [0, 1, 2].map(|axis| self.scale[axis] * scale[axis] < 0.0);
        let (half_turn, signs) = match flips {
            [false, true, true] => ([1.0, 0.0, 0.0, 0.0], [1.0, -1.0, -1.0]),
            [true, false, true] => ([0.0, 1.0, 0.0, 0.0], [-1.0, 1.0, -1.0]),
            [true, true, false] => ([0.0, 0.0, 1.0, 0.0], [-1.0, -1.0, 1.0]),
            _ => return *self,
        };
        Self {
            translation: self.translation,
            rotation: quat::mul(self.rotation, Quat::from_array(half_turn)),
            scale: self.scale * Vec3::from(signs),
        }
    }
}

/// A right-handed frame that follows `axes`, which are unit or zero, as far as they define one.
fn orthonormal(axes: [Vec3; 3]) -> Mat3 {
    let Some(first) = axes.iter().position(|axis| *axis != Vec3::ZERO) else {
        return Mat3::IDENTITY;
    };
    let (second, third) = ((first + 1) % 3, (first + 2) % 3);
    let mut frame = axes;
    frame[third] = (axes[first].cross(axes[second]).try_normalize())
        .or_else(|| axes[first].cross(axes[third].cross(axes[first])).try_normalize())
        .or_else(|| axes[first].cross(Vec3::AXES[second]).try_normalize())
        .unwrap_or(Vec3::AXES[third]);
    frame[second] = frame[third].cross(frame[first]);
    Mat3::from_cols(frame[0], frame[1], frame[2])
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T: Into<Mat3x4>> std::ops::Mul<T> for Transform {
    type Output = Mat3x4;

    /// `inner` first, and then this. The result is a matrix, since uneven scale can shear it.
    fn mul(self, inner: T) -> Mat3x4 {
        self.to_matrix() * inner.into()
    }
}
