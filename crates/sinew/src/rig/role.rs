//! The parts of a humanoid.

use std::fmt;

use glam::Vec3;

use crate::names::{self, Side};

/// An arm or a leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Limb {
    Arm,
    Leg,
}

/// A joint of a limb.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Segment {
    /// The collarbone. Legs have none.
    Base,
    /// The upper arm or the thigh.
    Upper,
    /// The forearm or the shin.
    Lower,
    /// The hand or the foot.
    End,
    /// Arms have none.
    Toes,
}

/// What a joint is to a humanoid. It displays as, and parses from, a name such as `left-hand`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    /// What carries the legs and the spine.
    Hips,
    /// What carries the arms and the neck.
    Chest,
    /// The head.
    Head,
    /// A joint of an arm or a leg.
    Limb(Limb, Side, Segment),
    /// A finger, 0 to 4 from the thumb, and its joint, 0 to 2 from the hand.
    Finger(Side, u8, u8),
}

impl Limb {
    /// The arms, then the legs; the left first.
    pub const ALL: [(Self, Side); 4] = [
        (Self::Arm, Side::Left),
        (Self::Arm, Side::Right),
        (Self::Leg, Side::Left),
        (Self::Leg, Side::Right),
    ];

    /// Where it points in a T-pose that faces +Z.
    #[must_use]
    pub fn along(self, side: Side) -> Vec3 {
        match (self, side) {
            (Self::Arm, Side::Left) => Vec3::X,
            (Self::Arm, Side::Right) => Vec3::NEG_X,
            (Self::Leg, _) => Vec3::NEG_Y,
        }
    }

    /// Where its lower half goes from there when it bends.
    #[must_use]
    pub fn bends(self) -> Vec3 {
        if self == Self::Arm { Vec3::Z } else { Vec3::NEG_Z }
    }
}

impl Role {
    /// Every role, each after the one that [carries](Self::carrier) it.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let limbs = Limb::ALL.into_iter().flat_map(|(limb, side)| {
            let segments = match limb {
                Limb::Arm => [Segment::Base, Segment::Upper, Segment::Lower, Segment::End],
                Limb::Leg => [Segment::Upper, Segment::Lower, Segment::End, Segment::Toes],
            };
            segments.map(|segment| Self::Limb(limb, side, segment))
        });
        let fingers = Side::BOTH
            .into_iter()
            .flat_map(|side| (0..15).map(move |joint| Self::Finger(side, joint / 3, joint % 3)));
        [Self::Hips, Self::Chest, Self::Head].into_iter().chain(limbs).chain(fingers)
    }

    /// The role that this one hangs on. The hips have none.
    #[must_use]
    pub fn carrier(self) -> Option<Self> {
        Some(match self {
            Self::Hips => return None,
            Self::Chest | Self::Limb(Limb::Leg, _, Segment::Upper) => Self::Hips,
            Self::Head | Self::Limb(_, _, Segment::Base) => Self::Chest,
            Self::Limb(limb, side, Segment::Upper) => Self::Limb(limb, side, Segment::Base),
            Self::Limb(limb, side, Segment::Lower) => Self::Limb(limb, side, Segment::Upper),
            Self::Limb(limb, side, Segment::End) => Self::Limb(limb, side, Segment::Lower),
            Self::Limb(limb, side, Segment::Toes) => Self::Limb(limb, side, Segment::End),
            Self::Finger(side, _, 0) => Self::Limb(Limb::Arm, side, Segment::End),
            Self::Finger(side, finger, joint) => Self::Finger(side, finger, joint - 1),
        })
    }

    /// Its side, unless it is in the middle.
    #[must_use]
    pub fn side(self) -> Option<Side> {
        match self {
            Self::Limb(_, side, _) | Self::Finger(side, ..) => Some(side),
            _ => None,
        }
    }

    /// The same role on the other side, unless it is in the middle.
    #[must_use]
    pub fn twin(self) -> Option<Self> {
        let other = |side| if side == Side::Left { Side::Right } else { Side::Left };
        match self {
            Self::Limb(limb, side, part) => Some(Self::Limb(limb, other(side), part)),
            Self::Finger(side, finger, joint) => Some(Self::Finger(other(side), finger, joint)),
            _ => None,
        }
    }

    /// Its place among [`all`](Self::all). A leg's collarbone or a sixth finger has none.
    pub(crate) fn index(self) -> Option<usize> {
        Self::all().position(|role| role == self)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PARTS: [[&str; 5]; 2] = [
            ["shoulder", "upper-arm", "lower-arm", "hand", "arm-toes"],
            ["leg-base", "upper-leg", "lower-leg", "foot", "toes"],
        ];
        const FINGERS: [&str; 5] = ["thumb", "index", "middle", "ring", "little"];
        match *self {
            Self::Hips => f.write_str("hips"),
            Self::Chest => f.write_str("chest"),
            Self::Head => f.write_str("head"),
            Self::Limb(limb, side, part) => {
                write!(f, "{side}-{}", PARTS[limb as usize][part as usize])
            }
            Self::Finger(side, finger, joint) => {
                let finger = FINGERS.get(usize::from(finger)).unwrap_or(&"finger");
                write!(f, "{side}-{finger}-{}", u16::from(joint) + 1)
            }
        }
    }
}

impl std::str::FromStr for Role {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        let (roles, all): (Vec<_>, Vec<_>) =
            Self::all().map(|role| (role, role.to_string())).unzip();
        Ok(roles[names::find("role", name, all.iter().map(String::as_str))?])
    }
}
