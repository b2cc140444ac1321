//! IK solvers by the names of their joints, so that they outlive a reload.

use std::borrow::Cow;

use bevy::math::Affine3A;
use bevy::prelude::*;
use sinew::ik::{Chain, LookAt, Solver, TwoBone};
use sinew::rig::Side;

use crate::asset::Loaded;

/// The joints that an [`IkTarget`](crate::IkTarget) moves. Each is given by its name, or by a humanoid's role such as `left-hand`.
#[derive(Clone, Debug, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum IkSolver {
    /// An arm or a leg: its shoulder or hip, its elbow or knee, and its wrist or ankle.
    Limb([Cow<'static, str>; 3]),
    /// Any number of joints, from the first to the second: a tail, a tentacle.
    Chain([Cow<'static, str>; 2]),
    /// The joints from the first to the second, a head, turn in equal shares to look.
    LookAt([Cow<'static, str>; 2]),
    /// A humanoid's spine turns until a barrel points at the target. It goes along +Z of the
    /// [grip](crate::Socket::grip) on this side.
    Aim(#[reflect(ignore, default = "right")] Side),
}

fn right() -> Side {
    Side::Right
}

impl IkSolver {
    pub(crate) fn build(&self, loaded: &Loaded) -> sinew::Result<Solver> {
        let skeleton = loaded.asset.skeleton();
        let joint = |name: &str| loaded.joint(name);
        Ok(match self {
            Self::Limb([root, middle, tip]) => {
                TwoBone::new(skeleton, joint(root)?, joint(middle)?, joint(tip)?)?.into()
            }
            Self::Chain([root, tip]) => Chain::new(skeleton, joint(root)?, joint(tip)?)?.into(),
            Self::LookAt([root, head]) => {
                LookAt::new(skeleton, joint(root)?, joint(head)?, loaded.asset.rig().forward)?
                    .into()
            }
            Self::Aim(side) => loaded.asset.aim(*side, Affine3A::IDENTITY)?.into(),
        })
    }
}
