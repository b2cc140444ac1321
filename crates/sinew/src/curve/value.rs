//! The types that a channel can hold.

use std::fmt::Debug;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use crate::math::{Transform, quat};

/// A type that a [`Channel`](super::Channel) can hold: `f32`, `Vec2`, `Vec3`, `Vec4`, `Quat`,
/// [`Transform`] or `Mat4`.
///
/// Rotations take the short way round and stay unit length. A matrix is interpolated as
/// translation, rotation and scale, so a limb keeps its length as it turns.
pub trait Value: Parted + Debug + PartialEq + Send + Sync + 'static {}

/// A value as a list of floats, on which curves work. Not nameable outside, which seals [`Value`].
pub trait Parted: Copy {
    /// An array of floats.
    type Parts: Copy + Default + AsRef<[f32]> + AsMut<[f32]>;

    fn to_parts(self) -> Self::Parts;

    fn from_parts(parts: Self::Parts) -> Self;

    /// Of the parts that stand for this value, those nearest to `other`.
    fn parts_near(self, _other: &Self::Parts) -> Self::Parts {
        self.to_parts()
    }

    /// The parts as the author wrote them. A matrix leaves them open, so it takes those near `other`.
    fn parts_as_given(self, _other: &Self::Parts) -> Self::Parts {
        self.to_parts()
    }

    /// Whether a key can hold this.
    fn is_usable(self) -> bool {
        self.to_parts().as_ref().iter().all(|part| part.is_finite())
    }

    fn mix(self, other: Self, t: f32) -> Self {
        let mut parts = self.to_parts();
        for (part, end) in parts.as_mut().iter_mut().zip(other.to_parts().as_ref()) {
            *part += (end - *part) * t;
        }
        Self::from_parts(parts)
    }
}

impl<T: Parted + Debug + PartialEq + Send + Sync + 'static> Value for T {}

impl Parted for f32 {
    type Parts = [f32; 1];
    fn to_parts(self) -> [f32; 1] {
        [self]
    }
    fn from_parts([value]: [f32; 1]) -> Self {
        value
    }
}

macro_rules! vector {
    ($($vector:ty: $len:literal),+) => {$(
        impl Parted for $vector {
            type Parts = [f32; $len];
            fn to_parts(self) -> Self::Parts {
                self.to_array()
            }
            fn from_parts(parts: Self::Parts) -> Self {
                Self::from_array(parts)
            }
        }
    )+};
}
vector!(Vec2: 2, Vec3: 3, Vec4: 4);

impl Parted for Quat {
    type Parts = [f32; 4];
    fn to_parts(self) -> [f32; 4] {
        self.to_array()
    }
    fn from_parts(parts: [f32; 4]) -> Self {
        quat::normalize(Self::from_array(parts))
    }
    fn parts_near(self, other: &[f32; 4]) -> [f32; 4] {
        quat::toward(self, Self::from_array(*other)).to_array()
    }
    fn mix(self, other: Self, t: f32) -> Self {
        quat::slerp(quat::normalize(self), quat::normalize(other), t)
    }
}

impl Parted for Transform {
    type Parts = [f32; 10];
    fn to_parts(self) -> [f32; 10] {
        let Self { translation: t, rotation: r, scale: s } = self;
        [t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z]
    }
    fn from_parts(parts: [f32; 10]) -> Self {
        Self {
            translation: Vec3::from_slice(&parts[..3]),
            rotation: quat::normalize(Quat::from_slice(&parts[3..7])),
            scale: Vec3::from_slice(&parts[7..]),
        }
    }
    fn parts_near(self, other: &[f32; 10]) -> [f32; 10] {
        let rotation = quat::toward(self.rotation, Quat::from_slice(&other[3..7]));
        Self { rotation, ..self }.to_parts()
    }
    fn mix(self, other: Self, t: f32) -> Self {
        Self::from_parts(self.to_parts()).lerp(&Self::from_parts(other.to_parts()), t)
    }
}

impl Parted for Mat4 {
    type Parts = [f32; 10];
    fn to_parts(self) -> [f32; 10] {
        Transform::from_matrix(self).to_parts()
    }
    fn from_parts(parts: [f32; 10]) -> Self {
        Transform::from_parts(parts).to_matrix().into()
    }
    fn parts_near(self, other: &[f32; 10]) -> [f32; 10] {
        Transform::from_matrix(self).with_signs_of(Vec3::from_slice(&other[7..])).parts_near(other)
    }
    fn parts_as_given(self, other: &[f32; 10]) -> [f32; 10] {
        self.parts_near(other)
    }
    fn is_usable(self) -> bool {
        self.is_finite() && Transform::from_matrix(self).is_finite()
    }
    fn mix(self, other: Self, t: f32) -> Self {
        let start = Transform::from_matrix(self);
        let end = Transform::from_matrix(other).with_signs_of(start.scale);
        start.lerp(&end, t).to_matrix().into()
    }
}
