use std::ops::Mul;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3, Mat4, Vec3};

use super::Transform;

/// An affine transform as three rows of four floats, with the translation in the last column.
///
/// A shader moves the point `p` with three dot products: `dot(rows[i], vec4(p, 1))`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Mat3x4 {
    /// The rows that give x, y and z.
    pub rows: [[f32; 4]; 3],
}

impl Mat3x4 {
    /// The matrix that changes nothing.
    pub const IDENTITY: Self =
        Self { rows: [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]] };

    /// The matrix that applies `linear` and then moves by `translation`.
    #[must_use]
    pub fn new(linear: Mat3, translation: Vec3) -> Self {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
        Self { rows: [0, 1, 2].map(|i| [x[i], y[i], z[i], translation[i]]) }
    }

    /// Rotation, scale and shear: all but the translation.
    #[must_use]
    #[inline]
    pub fn linear(&self) -> Mat3 {
        Mat3::from_cols(self.column(0), self.column(1), self.column(2))
    }

    /// Where the origin goes. Of a joint in model space, its position.
    #[must_use]
    #[doc(alias = "position")]
    #[inline]
    pub fn translation(&self) -> Vec3 {
        self.column(3)
    }

    #[inline]
    fn column(&self, index: usize) -> Vec3 {
        Vec3::from(self.rows.map(|row| row[index]))
    }

    /// Transforms a point.
    #[must_use]
    #[inline]
    pub fn transform_point(&self, p: Vec3) -> Vec3 {
        Vec3::from(self.rows.map(|[x, y, z, w]| (x * p.x + y * p.y) + (z * p.z + w)))
    }

    /// Transforms a direction: as a point, without the translation.
    #[must_use]
    #[inline]
    pub fn transform_vector(&self, v: Vec3) -> Vec3 {
        Vec3::from(self.rows.map(|[x, y, z, _]| (x * v.x + y * v.y) + z * v.z))
    }

    /// The matrix that undoes this one, or `None` if this one flattens space.
    #[must_use]
    #[inline]
    pub fn inverse(&self) -> Option<Self> {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.linear();
        let determinant = z.dot(x.cross(y));
        let rows = [y.cross(z), z.cross(x), x.cross(y)].map(|row| row / determinant);
        let inverse = Self { rows: rows.map(|r| [r.x, r.y, r.z, -r.dot(self.translation())]) };
        inverse.is_finite().then_some(inverse)
    }

    /// Whether no element is NaN or infinite.
    #[must_use]
    pub fn is_finite(&self) -> bool {
        self.rows.as_flattened().iter().all(|element| element.is_finite())
    }

    /// Whether every element is within `tolerance` of `other`'s.
    #[must_use]
    pub fn abs_diff_eq(&self, other: &Self, tolerance: f32) -> bool {
        let mut pairs = self.rows.as_flattened().iter().zip(other.rows.as_flattened());
        pairs.all(|(a, b)| (a - b).abs() <= tolerance)
    }
}

impl Default for Mat3x4 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Mat3x4 {
    type Output = Self;

    /// The transform `other`, then this one.
    #[inline]
    fn mul(self, other: Self) -> Self {
        let [b0, b1, b2] = other.rows;
        let rows = self.rows.map(|a| {
            // Adding -0 changes no bit, so a kernel may leave it out.
            let moved = [-0.0, -0.0, -0.0, a[3]];
            [0, 1, 2, 3].map(|i| (a[0] * b0[i] + a[1] * b1[i]) + (a[2] * b2[i] + moved[i]))
        });
        Self { rows }
    }
}

impl From<Transform> for Mat3x4 {
    fn from(transform: Transform) -> Self {
        transform.to_matrix()
    }
}

impl From<Mat4> for Mat3x4 {
    /// Drops the last row, which is (0, 0, 0, 1) in an affine matrix.
    fn from(matrix: Mat4) -> Self {
        Self { rows: [0, 1, 2].map(|index| matrix.row(index).to_array()) }
    }
}

impl From<Mat3x4> for Mat4 {
    fn from(matrix: Mat3x4) -> Self {
        Affine3A::from(matrix).into()
    }
}

impl From<Affine3A> for Mat3x4 {
    fn from(affine: Affine3A) -> Self {
        Self::new(affine.matrix3.into(), affine.translation.into())
    }
}

impl From<Mat3x4> for Affine3A {
    fn from(matrix: Mat3x4) -> Self {
        Self::from_mat3_translation(matrix.linear(), matrix.translation())
    }
}
