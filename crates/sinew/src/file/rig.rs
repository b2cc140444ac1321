//! The sections of a [`Rig`].

use super::container::{Builder, Tag};
use super::wire::{Reader, Result, Wire, Writer, unknown, wire_as, wire_enum, wire_struct};
use crate::rig::{
    Collider, Constraint, ConstraintKind, Drive, Expression, Gaze, GazeRange, Humanoid, Limb, Rig,
    RigidBody, Role, Shape, Side, Spring, Suppression,
};

const ANATOMY: Tag = *b"BODY";
const SPRINGS: Tag = *b"SPRG";
const CONSTRAINTS: Tag = *b"CNST";
const FACE: Tag = *b"FACE";
const RAGDOLL: Tag = *b"DOLL";

/// Writes those that have anything to say.
pub(super) fn write(rig: &Rig, file: &mut Builder) {
    if rig.forward != Rig::default().forward || !rig.roles.is_empty() || rig.humanoid.is_some() {
        file.section(ANATOMY, |out| {
            (rig.forward, rig.roles.clone(), rig.humanoid.clone()).put(out)
        });
    }
    if !(rig.springs.is_empty() && rig.colliders.is_empty()) {
        file.section(SPRINGS, |out| (rig.springs.clone(), rig.colliders.clone()).put(out));
    }
    if !rig.constraints.is_empty() {
        file.section(CONSTRAINTS, |out| rig.constraints.put(out));
    }
    if !rig.expressions.is_empty() || rig.gaze.is_some() {
        file.section(FACE, |out| (rig.expressions.clone(), rig.gaze).put(out));
    }
    if !rig.bodies.is_empty() {
        file.section(RAGDOLL, |out| rig.bodies.put(out));
    }
}

/// Returns whether the section is one of a rig's.
pub(super) fn read(tag: Tag, input: &mut Reader<'_>, rig: &mut Rig) -> Result<bool> {
    match tag {
        ANATOMY => (rig.forward, rig.roles, rig.humanoid) = input.get()?,
        SPRINGS => (rig.springs, rig.colliders) = input.get()?,
        CONSTRAINTS => rig.constraints = input.get()?,
        FACE => (rig.expressions, rig.gaze) = input.get()?,
        RAGDOLL => rig.bodies = input.get()?,
        _ => return Ok(false),
    }
    Ok(true)
}

wire_enum!(Side, "side", { Left = 0, Right = 1 });
wire_enum!(Limb, "limb", { Arm = 0, Leg = 1 });
wire_enum!(Suppression, "suppression", { None = 0, Block = 1, Blend = 2 });
wire_as!(Role as u8, |role| role.index().map_or(u8::MAX, |index| index as u8), |code| {
    Role::all().nth(code.into()).ok_or_else(|| unknown("role", code))?
});
wire_struct!(Humanoid { upright, t_pose, drives, carriers, leg, ankle_height, grips });
wire_struct!(Spring { joint, tail, stiffness, drag, gravity, radius, center, colliders });
wire_struct!(RigidBody { joint, parent, ends, radius, mass, axes, neutral, limits });
wire_struct!(Collider { joint, shape });
wire_struct!(Constraint { joint, source, kind, weight });
wire_struct!(Expression { name, morphs, is_binary, suppresses });
wire_struct!(Gaze { head, origin, eyes, inward, outward, down, up });
wire_struct!(GazeRange { input, output });

impl Wire for Drive {
    fn put(&self, out: &mut Writer) {
        match *self {
            Self::Role(role) => (0_u8, role).put(out),
            Self::Spine(share) => (1_u8, share).put(out),
            Self::Neck(share) => (2_u8, share).put(out),
            Self::UpperTwist(limb, side, share) => (3_u8, (limb, side, share)).put(out),
            Self::LowerTwist(limb, side, share) => (4_u8, (limb, side, share)).put(out),
        }
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        Ok(match input.get::<u8>()? {
            0 => Self::Role(input.get()?),
            1 => Self::Spine(input.get()?),
            2 => Self::Neck(input.get()?),
            3 => Self::UpperTwist(input.get()?, input.get()?, input.get()?),
            4 => Self::LowerTwist(input.get()?, input.get()?, input.get()?),
            code => return Err(unknown("kind of drive", code)),
        })
    }
}

impl Wire for Shape {
    fn put(&self, out: &mut Writer) {
        match *self {
            Self::Sphere { center, radius, inside } => (0_u8, (center, radius, inside)).put(out),
            Self::Capsule { ends, radius, inside } => (1_u8, (ends, radius, inside)).put(out),
            Self::Plane { point, normal } => (2_u8, point, normal).put(out),
        }
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        Ok(match input.get::<u8>()? {
            0 => Self::Sphere { center: input.get()?, radius: input.get()?, inside: input.get()? },
            1 => Self::Capsule { ends: input.get()?, radius: input.get()?, inside: input.get()? },
            2 => Self::Plane { point: input.get()?, normal: input.get()? },
            code => return Err(unknown("shape", code)),
        })
    }
}

impl Wire for ConstraintKind {
    fn put(&self, out: &mut Writer) {
        match *self {
            Self::Roll(axis) => (0_u8, axis).put(out),
            Self::Aim(axis) => (1_u8, axis).put(out),
            Self::Rotation => 2_u8.put(out),
        }
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        Ok(match input.get::<u8>()? {
            0 => Self::Roll(input.get()?),
            1 => Self::Aim(input.get()?),
            2 => Self::Rotation,
            code => return Err(unknown("kind of constraint", code)),
        })
    }
}
