//! Between a file's axes and Sinew's.

use sinew::glam::{Mat3, Quat, Vec3};
use sinew::math::DualQuat;

/// The axis that points up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As BBMOD's converter leaves most models.
    #[default]
    Y,
    /// As in a GameMaker room.
    Z,
}

/// A mirror, or none, and a change of size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axes {
    matrix: Mat3,
    scale: f32,
}

impl Axes {
    pub const SAME: Self = Self { matrix: Mat3::IDENTITY, scale: 1.0 };

    /// From left-handed axes to ours. A mirror undoes itself, so it is also the way back.
    pub fn left_handed(up: Up, scale: f32) -> Self {
        let matrix = match up {
            Up::Y => Mat3::from_cols(Vec3::X, Vec3::Y, Vec3::NEG_Z),
            Up::Z => Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y),
        };
        Self { matrix, scale }
    }

    pub fn direction(&self, direction: Vec3) -> Vec3 {
        self.matrix * direction
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        self.matrix * point * self.scale
    }

    pub fn rigid(&self, rigid: DualQuat) -> DualQuat {
        // A mirror reverses the sense of a turn, whose parts are the real xyz and the dual w.
        let side = self.matrix.determinant();
        let (real, dual) = (rigid.rotation(), Quat::from_array(rigid.dual));
        DualQuat {
            real: (self.direction(real.xyz()) * side).extend(real.w).into(),
            dual: self.point(dual.xyz()).extend(dual.w * side * self.scale).into(),
        }
    }
}
