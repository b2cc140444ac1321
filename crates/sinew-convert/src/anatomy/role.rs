//! The parts of a humanoid.

use std::fmt;

use sinew::glam::Vec3;
pub(crate) use sinew::names::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Limb {
    Arm,
    Leg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Segment {
    /// The collarbone. Legs have none.
    Base,
    Upper,
    Lower,
    /// The hand or the foot.
    End,
    /// Arms have none.
    Toes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Hips,
    Chest,
    Head,
    Limb(Limb, Side, Segment),
    /// A finger, from the thumb, and its joint, from the hand.
    Finger(Side, u8, u8),
}

/// Away from the middle of a figure that faces +Z.
pub(crate) fn outwards(side: Side) -> Vec3 {
    if side == Side::Left { Vec3::X } else { Vec3::NEG_X }
}

impl Limb {
    pub const ALL: [(Self, Side); 4] = [
        (Self::Arm, Side::Left),
        (Self::Arm, Side::Right),
        (Self::Leg, Side::Left),
        (Self::Leg, Side::Right),
    ];

    /// Where it points in a T-pose.
    pub fn along(self, side: Side) -> Vec3 {
        if self == Self::Arm { outwards(side) } else { Vec3::NEG_Y }
    }

    /// Where its lower half goes from there when it bends.
    pub fn bends(self) -> Vec3 {
        if self == Self::Arm { Vec3::Z } else { Vec3::NEG_Z }
    }
}

impl Role {
    /// The same role on the other side, unless it is in the middle.
    pub fn twin(self) -> Option<Self> {
        let other = |side| if side == Side::Left { Side::Right } else { Side::Left };
        match self {
            Self::Limb(limb, side, part) => Some(Self::Limb(limb, other(side), part)),
            Self::Finger(side, finger, joint) => Some(Self::Finger(other(side), finger, joint)),
            _ => None,
        }
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let limbs = Limb::ALL.into_iter().flat_map(|(limb, side)| {
            let extra = if limb == Limb::Arm { Segment::Base } else { Segment::Toes };
            [extra, Segment::Upper, Segment::Lower, Segment::End]
                .map(|part| Self::Limb(limb, side, part))
        });
        let fingers = Side::BOTH
            .into_iter()
            .flat_map(|side| (0..15).map(move |joint| Self::Finger(side, joint / 3, joint % 3)));
        [Self::Hips, Self::Chest, Self::Head].into_iter().chain(limbs).chain(fingers)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PARTS: [[&str; 5]; 2] = [
            ["shoulder", "upper-arm", "lower-arm", "hand", ""],
            ["", "upper-leg", "lower-leg", "foot", "toes"],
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
                write!(f, "{side}-{}-{}", FINGERS[usize::from(finger)], joint + 1)
            }
        }
    }
}
