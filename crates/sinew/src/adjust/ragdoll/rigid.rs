//! A place and a rotation, as a physics engine has them.

use glam::{Quat, Vec3};

use crate::Transform;
use crate::adjust::{Field, StateReader, StateWriter};
use crate::ik::turn;
use crate::math::{Mat3x4, quat};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rigid {
    pub translation: Vec3,
    pub rotation: Quat,
}

impl Rigid {
    /// A matrix without its scale.
    pub fn of(matrix: Mat3x4) -> Self {
        Self { translation: matrix.translation(), rotation: turn::rotation_of(matrix) }
    }

    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { translation: -quat::rotate(rotation, self.translation), rotation }
    }

    pub fn transform_point(self, point: Vec3) -> Vec3 {
        self.translation + quat::rotate(self.rotation, point)
    }

    pub fn to_matrix(self) -> Mat3x4 {
        Transform { translation: self.translation, rotation: self.rotation, scale: Vec3::ONE }
            .to_matrix()
    }
}

impl std::ops::Mul for Rigid {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self {
            translation: self.transform_point(first.translation),
            rotation: quat::mul(self.rotation, first.rotation),
        }
    }
}

impl Field for Rigid {
    fn save(&self, out: &mut StateWriter<'_>) {
        out.put(self.translation);
        out.put(self.rotation);
    }

    fn restore(input: &mut StateReader<'_>) -> Self {
        Self { translation: input.get(), rotation: input.get() }
    }
}
