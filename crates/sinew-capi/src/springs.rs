//! Listing a rig's springs, colliders and constraints.

use sinew::JointId;
use sinew::glam::Vec3;
use sinew::rig::{ConstraintKind, Shape};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::plain::*;
use crate::status::*;

/// A joint that swings about its animated rotation.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewSpring {
    /// The joint that turns.
    pub joint: u32,
    /// A joint whose motion it does not feel, or `SINEW_NONE`.
    pub center: u32,
    /// The end that swings, in the joint's space.
    pub tail: SinewVec3,
    /// A pull along the world's axes.
    pub gravity: SinewVec3,
    /// The pull towards the animated pose.
    pub stiffness: f32,
    /// The share of its velocity that it loses in 1/60 s.
    pub drag: f32,
    /// How far the tail keeps from colliders.
    pub radius: f32,
    /// The length of `colliders`.
    pub collider_count: u32,
    /// The indices of those that it keeps out of.
    pub colliders: *const u16,
}

/// A sphere about the first point.
pub const SINEW_SHAPE_SPHERE: u32 = 0;
/// A capsule from the first point to the second.
pub const SINEW_SHAPE_CAPSULE: u32 = 1;
/// A plane through the first point, whose normal is the second.
pub const SINEW_SHAPE_PLANE: u32 = 2;

/// A shape that springs keep out of.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewCollider {
    /// What carries it.
    pub joint: u32,
    /// `SINEW_SHAPE_*`.
    pub shape: u32,
    /// In the joint's space.
    pub points: [SinewVec3; 2],
    /// 0 for a plane.
    pub radius: f32,
    /// 1 if springs are kept within it, and else 0.
    pub inside: u32,
}

/// A joint takes its source's turn about `axis`.
pub const SINEW_CONSTRAINT_ROLL: u32 = 0;
/// It points `axis` at its source.
pub const SINEW_CONSTRAINT_AIM: u32 = 1;
/// It takes its source's whole turn.
pub const SINEW_CONSTRAINT_ROTATION: u32 = 2;

/// A joint that follows another.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewConstraint {
    pub joint: u32,
    pub source: u32,
    /// `SINEW_CONSTRAINT_*`.
    pub kind: u32,
    pub axis: SinewVec3,
    pub weight: f32,
}

/// Describes a spring. `sinew_asset_rig` counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_spring(
    asset: Option<&SinewAsset>,
    spring: u32,
    out: *mut SinewSpring,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let spring = pick("spring", &need!(asset).asset.rig().springs, spring)?;
        let info = SinewSpring {
            joint: spring.joint.index() as u32,
            center: or_none(spring.center.map(JointId::index)),
            tail: spring.tail.into(),
            gravity: spring.gravity.into(),
            stiffness: spring.stiffness,
            drag: spring.drag,
            radius: spring.radius,
            collider_count: spring.colliders.len() as u32,
            colliders: lend(&spring.colliders),
        };
        fill(out, size, info)
    })
}

/// Describes a collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_collider(
    asset: Option<&SinewAsset>,
    collider: u32,
    out: *mut SinewCollider,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let collider = pick("collider", &need!(asset).asset.rig().colliders, collider)?;
        let (shape, points, radius, inside) = match collider.shape {
            Shape::Sphere { center, radius, inside } => {
                (SINEW_SHAPE_SPHERE, [center; 2], radius, inside)
            }
            Shape::Capsule { ends, radius, inside } => (SINEW_SHAPE_CAPSULE, ends, radius, inside),
            Shape::Plane { point, normal } => (SINEW_SHAPE_PLANE, [point, normal], 0.0, false),
        };
        let info = SinewCollider {
            joint: collider.joint.index() as u32,
            shape,
            points: points.map(Into::into),
            radius,
            inside: inside.into(),
        };
        fill(out, size, info)
    })
}

/// Describes a constraint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_constraint(
    asset: Option<&SinewAsset>,
    constraint: u32,
    out: *mut SinewConstraint,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let constraint = pick("constraint", &need!(asset).asset.rig().constraints, constraint)?;
        let (kind, axis) = match constraint.kind {
            ConstraintKind::Roll(axis) => (SINEW_CONSTRAINT_ROLL, axis),
            ConstraintKind::Aim(axis) => (SINEW_CONSTRAINT_AIM, axis),
            ConstraintKind::Rotation => (SINEW_CONSTRAINT_ROTATION, Vec3::ZERO),
        };
        let info = SinewConstraint {
            joint: constraint.joint.index() as u32,
            source: constraint.source.index() as u32,
            kind,
            axis: axis.into(),
            weight: constraint.weight,
        };
        fill(out, size, info)
    })
}
