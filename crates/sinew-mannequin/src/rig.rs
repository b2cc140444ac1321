//! The joints and their rest pose.
//!
//! A joint with no rotation has the model's axes, so that the arms hang. At rest they are spread.

use sinew::glam::{DAffine3, DQuat, DVec3, dvec3};
use sinew::{JointId, Result, Skeleton, Transform};

use crate::angle::{pitch, roll};

/// From the ankle to the joint at the ball of the foot.
pub const ANKLE_TO_BALL: DVec3 = dvec3(0.0, -0.065, 0.135);
pub const ANKLE_HEIGHT: f64 = 0.085;
/// A sword lies across the palm, this many degrees towards the fingers.
pub const GRIP_SLANT: f64 = 24.0;
/// The middle of a left fist, from the wrist.
pub const GRIP: DVec3 = dvec3(-0.026, -0.088, 0.0);

/// Limbs are described once, on the left (+X), and mirrored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn point(self, left: DVec3) -> DVec3 {
        if self == Self::Left { left } else { left.with_x(-left.x) }
    }

    pub fn rotation(self, left: DQuat) -> DQuat {
        if self == Self::Left { left } else { DQuat::from_xyzw(left.x, -left.y, -left.z, left.w) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    Root,
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Shoulder(Side),
    UpperArm(Side),
    Forearm(Side),
    Hand(Side),
    Socket,
    Thigh(Side),
    Shin(Side),
    Foot(Side),
    Toe(Side),
}

use Joint::*;

impl Joint {
    /// In the skeleton's order.
    pub fn all() -> impl Iterator<Item = Self> {
        let arm = |side| [Shoulder(side), UpperArm(side), Forearm(side), Hand(side)];
        let leg = |side| [Thigh(side), Shin(side), Foot(side), Toe(side)];
        ([Root, Hips, Spine, Chest, Neck, Head].into_iter())
            .chain(Side::BOTH.into_iter().flat_map(arm))
            .chain([Socket])
            .chain(Side::BOTH.into_iter().flat_map(leg))
    }

    /// The joint's place in the skeleton, and its bone's in the palette.
    pub fn index(self) -> u16 {
        Self::all().take_while(|&joint| joint != self).count() as u16
    }

    pub fn id(self, skeleton: &Skeleton) -> Result<JointId> {
        skeleton.joint(&self.name())
    }

    fn name(self) -> String {
        match self {
            Socket => "Socket.R".into(),
            _ => format!("{self:?}").replace("(Left)", ".L").replace("(Right)", ".R"),
        }
    }

    /// The parent, and the place in its space.
    fn link(self) -> (Option<Self>, DVec3) {
        let (parent, offset) = match self {
            Root => return (None, DVec3::ZERO),
            Hips => (Root, dvec3(0.0, 0.98, 0.0)),
            Spine => (Hips, dvec3(0.0, 0.11, -0.01)),
            Chest => (Spine, dvec3(0.0, 0.16, 0.0)),
            Neck => (Chest, dvec3(0.0, 0.26, -0.005)),
            Head => (Neck, dvec3(0.0, 0.09, 0.01)),
            Shoulder(side) => (Chest, side.point(dvec3(0.035, 0.2, 0.0))),
            UpperArm(side) => (Shoulder(side), side.point(dvec3(0.152, -0.026, 0.0))),
            // Elbows and knees rest a little bent, which tells a solver the way they go.
            Forearm(side) => (UpperArm(side), dvec3(0.0, -0.29, -0.008)),
            Hand(side) => (Forearm(side), dvec3(0.0, -0.255, 0.008)),
            Socket => (Hand(Side::Right), Side::Right.point(GRIP)),
            Thigh(side) => (Hips, side.point(dvec3(0.09, -0.04, 0.0))),
            Shin(side) => (Thigh(side), dvec3(0.0, -0.43, 0.012)),
            Foot(side) => (Shin(side), dvec3(0.0, -0.425, -0.012)),
            Toe(side) => (Foot(side), ANKLE_TO_BALL),
        };
        (Some(parent), offset)
    }

    /// The place in the parent's space.
    pub fn offset(self) -> DVec3 {
        self.link().1
    }

    fn rest_rotation(self) -> DQuat {
        match self {
            UpperArm(side) => side.rotation(roll(35.0)),
            Socket => pitch(90.0 + GRIP_SLANT),
            _ => DQuat::IDENTITY,
        }
    }

    /// From the joint's space to the model's, at rest.
    pub fn rest_in_model(self) -> DAffine3 {
        let (parent, offset) = self.link();
        parent.map_or(DAffine3::IDENTITY, Self::rest_in_model)
            * DAffine3::from_rotation_translation(self.rest_rotation(), offset)
    }
}

pub fn skeleton() -> Result<Skeleton> {
    let mut skeleton = Skeleton::builder();
    let mut ids = Vec::new();
    for joint in Joint::all() {
        let (parent, offset) = joint.link();
        let rest = Transform {
            translation: offset.as_vec3(),
            rotation: joint.rest_rotation().as_quat(),
            ..Transform::IDENTITY
        };
        let parent = parent.map(|parent| ids[usize::from(parent.index())]);
        ids.push(skeleton.add(joint.name(), parent, rest));
    }
    skeleton.build()
}
