//! Rotations from directions. Like all of the runtime's arithmetic, these are the same on every platform.

use glam::{Mat3, Quat, Vec3};

use crate::Transform;
use crate::math::{Mat3x4, quat};

pub(crate) fn about(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(angle / 2.0);
    Quat::from_vec4((axis * sine).extend(cosine))
}

/// The angle of a rotation about a unit axis, from -2π to 2π.
pub(super) fn angle_about(rotation: Quat, axis: Vec3) -> f32 {
    2.0 * libm::atan2f(rotation.xyz().dot(axis), rotation.w)
}

pub(super) fn angle_between(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b))
}

/// A matrix's rotation. One that is only a rotation, as nearly all are, need not be taken apart.
#[inline]
pub(crate) fn rotation_of(matrix: Mat3x4) -> Quat {
    let axes = matrix.linear();
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = axes;
    let misses = Vec3::new(x.length_squared() - 1.0, y.length_squared() - 1.0, x.dot(y));
    if misses.abs().max((x.cross(y) - z).abs()).cmplt(Vec3::splat(1e-5)).all() {
        quat::from_matrix(&axes)
    } else {
        Transform::from_matrix(matrix).rotation
    }
}

/// The part of `v` at right angles to a unit axis.
#[inline]
pub(super) fn across(v: Vec3, axis: Vec3) -> Vec3 {
    v - axis * v.dot(axis)
}

/// Some unit vector at right angles to a unit axis: as near to +Z as can be, or else to +Y.
pub(super) fn any_side(axis: Vec3) -> Vec3 {
    across(if axis.z.abs() < 0.9 { Vec3::Z } else { Vec3::Y }, axis).normalize_or(Vec3::X)
}

/// A `share` of a rotation of at most half a turn.
#[inline]
pub(super) fn part_of(rotation: Quat, share: f32) -> Quat {
    if share == 0.5 {
        quat::normalize(rotation + Quat::IDENTITY)
    } else {
        quat::slerp(Quat::IDENTITY, rotation, share)
    }
}

/// The smallest rotation from one direction to another, at any lengths; none if one has no length.
#[inline]
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    quat::normalize(rough_arc(from, to, (from.length_squared() * to.length_squared()).sqrt()))
}

/// As `arc`, given the product of the lengths. A rough quaternion is of any length: bringing it to 1 is
/// slow, and can wait until several have been multiplied.
#[inline(always)]
pub(super) fn rough_arc(from: Vec3, to: Vec3, lengths: f32) -> Quat {
    let (normal, dot) = (from.cross(to), from.dot(to));
    if dot >= -0.99 * lengths {
        return if lengths > 1e-15 {
            Quat::from_vec4(normal.extend(lengths + dot))
        } else {
            Quat::IDENTITY
        };
    }
    half_turn(from, normal, dot, lengths)
}

/// Near a half turn the sum of the lengths and the dot product cancels, and the normal is mostly rounding.
#[cold]
fn half_turn(from: Vec3, normal: Vec3, dot: f32, lengths: f32) -> Quat {
    let from = from.normalize_or(Vec3::X);
    let axis = Some(across(normal, from)).filter(|axis| axis.length() > 1e-6 * lengths);
    about(axis.map_or_else(|| any_side(from), Vec3::normalize), libm::atan2f(normal.length(), dot))
}

/// The rough rotation about a unit axis by the angle with this cosine and sine, both times `length`.
#[inline]
pub(super) fn by_ratio(axis: Vec3, cosine: f32, sine: f32, length: f32) -> Quat {
    let (sine, cosine) =
        if cosine >= 0.0 { (sine, length + cosine) } else { (length - cosine, sine) };
    if length > 1e-15 { Quat::from_vec4((axis * sine).extend(cosine)) } else { Quat::IDENTITY }
}

/// The rough rotation about a unit axis that brings `from` nearest to `to`.
#[inline(always)]
pub(super) fn around(axis: Vec3, from: Vec3, to: Vec3) -> Quat {
    let (cosine, sine) = (from.dot(to) - from.dot(axis) * to.dot(axis), from.cross(to).dot(axis));
    by_ratio(axis, cosine, sine, (cosine * cosine + sine * sine).sqrt())
}

/// A model-space vector in the space with these `axes`.
#[inline(always)]
pub(crate) fn direction_in(axes: Mat3, direction: Vec3) -> Vec3 {
    let (unscaled, volume) = by_adjugate(axes, direction);
    unscaled * (1.0 / volume)
}

/// A model-space rotation in the space with these `axes`. Under an uneven scale it is only near.
#[inline(always)]
pub(crate) fn rotation_in(axes: Mat3, rotation: Quat) -> Quat {
    // An axis of rotation changes sign in a mirror, as the adjugate does.
    let axis = by_adjugate(axes, rotation.xyz()).0;
    let scale = (rotation.xyz().length_squared() / axis.length_squared()).sqrt();
    if scale.is_finite() {
        Quat::from_vec4((axis * scale).extend(rotation.w))
    } else {
        Quat::IDENTITY
    }
}

#[inline]
fn by_adjugate(Mat3 { x_axis: x, y_axis: y, z_axis: z }: Mat3, v: Vec3) -> (Vec3, f32) {
    let rows = [y.cross(z), z.cross(x), x.cross(y)];
    (Vec3::new(rows[0].dot(v), rows[1].dot(v), rows[2].dot(v)), rows[0].dot(x))
}

/// Which way a chain of this `length` bends, at right angles to its unit `chord`: as its `bulge` says,
/// or as `otherwise` does where it is too straight to tell.
#[inline(always)]
pub(super) fn side(
    bulge: Vec3,
    chord: Vec3,
    length: f32,
    otherwise: impl FnOnce() -> Vec3,
) -> Vec3 {
    let (bulge, least) = (across(bulge, chord), 1e-3 * length);
    let size = bulge.length();
    if size > least {
        return bulge * (1.0 / size);
    }
    let wish = otherwise();
    let fallback = Some(across(wish, chord)).filter(|side| side.length() > 1e-3 * wish.length());
    let fallback = fallback.map_or_else(|| any_side(chord), Vec3::normalize);
    // Noise on a straight chain counts for nothing.
    let trust = (2.0 * size / least - 1.0).max(0.0);
    (bulge * (trust / least) + fallback * (1.0 - trust)).normalize_or(fallback)
}

/// The rough rotation that takes a chain's unit `chord` to the unit `aim`, and its unit `side` towards
/// the `pole`, which is relative to the root. A pole loses its say as it comes into line with the aim.
#[inline(always)]
pub(super) fn aim(chord: Vec3, side: Vec3, aim: Vec3, pole: Option<Vec3>) -> Quat {
    let swing = rough_arc(chord, aim, 1.0);
    let Some(pole) = pole else { return swing };
    let wanted = across(pole, aim);
    // `side`, turned by the rough swing and so of another length.
    let (axis, w) = (swing.xyz(), swing.w);
    let swung = side * (w * w - axis.length_squared())
        + (axis * axis.dot(side) + axis.cross(side) * w) * 2.0;
    let roll = around(aim, swung, wanted);
    match wanted.length_squared() / pole.length_squared() {
        0.01.. => quat::mul(roll, swing),
        off_line @ 4e-4.. => {
            let say = (off_line.sqrt() - 0.02) / 0.08;
            quat::mul(quat::slerp(Quat::IDENTITY, quat::normalize(roll), say), swing)
        }
        _ => swing,
    }
}
