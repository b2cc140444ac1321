//! Plain values, which never grow.

use std::ffi::c_char;

use sinew::Transform;
use sinew::clip::Level;
use sinew::glam::{Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::skin::{Palette, Skinning};

use crate::arguments::{lend, pick};
use crate::status::Result;

/// In place of an index: there is none. `cbindgen.toml` gives C the same, unsigned.
pub(crate) const SINEW_NONE: u32 = u32::MAX;

/// Palettes of matrices.
pub const SINEW_SKINNING_LINEAR: u32 = 0;
/// Palettes of dual quaternions.
pub const SINEW_SKINNING_DUAL_QUAT: u32 = 1;

pub(crate) fn skinning(id: u32) -> Result<Skinning> {
    pick("skinning", [Skinning::Linear, Skinning::DualQuat], id)
}

pub(crate) fn level(id: u32) -> Result<Level> {
    pick("level", [Level::ParentSpace, Level::ModelSpace, Level::ShaderReady], id)
}

pub(crate) fn or_none(index: Option<usize>) -> u32 {
    index.map_or(SINEW_NONE, |index| index as u32)
}

/// Borrowed text with no zero at its end. Print it with `"%.*s", (int)text.length, text.data`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewText {
    /// Never null.
    pub data: *const c_char,
    /// In bytes.
    pub length: usize,
}

impl From<&str> for SinewText {
    fn from(text: &str) -> Self {
        Self {
            data: if text.is_empty() { c"".as_ptr() } else { text.as_ptr().cast() },
            length: text.len(),
        }
    }
}

/// A point or a direction.
#[derive(Clone, Copy, Default)]
#[repr(C)]
#[allow(missing_docs, reason = "the fields are the axes")]
pub struct SinewVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as a quaternion.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, reason = "the fields are the components")]
pub struct SinewQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Scales, then rotates, then moves.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewTransform {
    pub translation: SinewVec3,
    pub rotation: SinewQuat,
    pub scale: SinewVec3,
}

/// An affine transform.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewMatrix {
    /// The rows that give x, y and z, each ending in its translation.
    pub rows: [[f32; 4]; 3],
}

/// A rotation and a translation.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewDualQuat {
    /// The rotation.
    pub real: SinewQuat,
    /// Half the translation times the rotation.
    pub dual: SinewQuat,
}

/// The borrowed transforms that a shader takes. Apply `matrices` linearly, and then `dual_quats`; either may
/// be null.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewPalette {
    /// For linear skinning, the palette. For dual quaternions, the stretch, or null while there is none.
    pub matrices: *const SinewMatrix,
    /// Null for linear skinning.
    pub dual_quats: *const SinewDualQuat,
    /// The length of both.
    pub count: usize,
}

impl From<Palette<'_>> for SinewPalette {
    fn from(palette: Palette<'_>) -> Self {
        let (matrices, rigid) = match palette {
            Palette::Matrices(matrices) => (matrices, &[][..]),
            Palette::DualQuats { rigid, stretch } => (stretch.unwrap_or_default(), rigid),
        };
        Self { matrices: lend(matrices), dual_quats: lend(rigid), count: palette.len() }
    }
}

/// Borrowed floats.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewFloats {
    /// Null if there are none.
    pub data: *const f32,
    /// How many there are.
    pub count: usize,
}

impl From<&[f32]> for SinewFloats {
    fn from(floats: &[f32]) -> Self {
        Self { data: lend(floats), count: floats.len() }
    }
}

/// Conversions both ways between a C type and its Rust twin.
macro_rules! twins {
    ($c:ident, $rust:ident, |$from:ident| $to_rust:expr, { $($field:ident),+ }) => {
        impl From<$c> for $rust {
            fn from($from: $c) -> Self {
                $to_rust
            }
        }

        impl From<$rust> for $c {
            fn from(own: $rust) -> Self {
                Self { $($field: own.$field.into()),+ }
            }
        }
    };
}

twins!(SinewVec3, Vec3, |own| Self::new(own.x, own.y, own.z), { x, y, z });
twins!(SinewQuat, Quat, |own| Self::from_xyzw(own.x, own.y, own.z, own.w), { x, y, z, w });
twins!(SinewMatrix, Mat3x4, |own| Self { rows: own.rows }, { rows });
twins!(
    SinewTransform,
    Transform,
    |own| Self { translation: own.translation.into(), rotation: own.rotation.into(), scale: own.scale.into() },
    { translation, rotation, scale }
);
