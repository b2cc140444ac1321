//! Quaternion arithmetic in a fixed order of operations.
//!
//! `glam`'s quaternions sum in an order that depends on the instruction set, and take their
//! trigonometry from the platform. The runtime calls these instead.

use glam::{Mat3, Quat, Vec3, Vec4, Vec4Swizzles};

#[inline]
pub(crate) fn dot(a: Quat, b: Quat) -> f32 {
    (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w)
}

/// The rotation `b`, then `a`.
#[inline]
pub(crate) fn mul(a: Quat, b: Quat) -> Quat {
    // Lane by lane, `glam`'s vectors give the same bits everywhere.
    let (a, b, sign) = (Vec4::from(a), Vec4::from(b), Vec4::new(1.0, 1.0, 1.0, -1.0));
    let straight = a.wwww() * b + a.xyzx() * sign * b.wwwx();
    Quat::from_vec4(straight + (a.yzxy() * sign * b.zxyy() - a.zxyz() * b.yzxz()))
}

/// `q` at unit length, or the identity if it has no length.
#[inline]
pub(crate) fn normalize(q: Quat) -> Quat {
    let scale = 1.0 / dot(q, q).sqrt();
    if scale.is_finite() && scale > 0.0 { q * scale } else { Quat::IDENTITY }
}

/// Whichever of `q` and `-q`, the same rotation, is nearer to `other`.
#[inline]
pub(crate) fn toward(q: Quat, other: Quat) -> Quat {
    if dot(q, other) < 0.0 { -q } else { q }
}

#[inline]
pub(crate) fn rotate(q: Quat, v: Vec3) -> Vec3 {
    let axis = Vec3::new(q.x, q.y, q.z);
    let turn = axis.cross(v) * 2.0;
    v + turn * q.w + axis.cross(turn)
}

/// Turns from `a` to `b` at constant speed, the short way round.
pub(crate) fn slerp(a: Quat, b: Quat, t: f32) -> Quat {
    let b = toward(b, a);
    let cosine = dot(a, b);
    if cosine > 0.9999 {
        return normalize(a + (b - a) * t);
    }
    let angle = libm::acosf(cosine);
    normalize(a * libm::sinf((1.0 - t) * angle) + b * libm::sinf(t * angle))
}

/// The rotation whose matrix is `m`.
pub(crate) fn from_matrix(m: &Mat3) -> Quat {
    let (x, y, z) = (m.x_axis, m.y_axis, m.z_axis);
    // Each candidate is the rotation times one of its components; the largest is the most exact.
    let candidate = match (z.z <= 0.0, y.y <= x.x, y.y <= -x.x) {
        (true, true, _) => [1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y],
        (true, false, _) => [x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z],
        (false, _, true) => [x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x],
        (false, _, false) => [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z],
    };
    normalize(Quat::from_array(candidate))
}
