//! How a humanoid's joints follow the [standard skeleton](super::standard_skeleton).

use glam::Quat;

use super::{Limb, Role, Segment, Side};
use crate::error::ensure;
use crate::math::Mat3x4;
use crate::{JointId, Result, Skeleton, Transform, limits};

/// What the converter has measured of a humanoid.
#[derive(Clone, Debug, PartialEq)]
pub struct Humanoid {
    /// From model space to one in which it stands with Y up and faces +Z.
    pub upright: Quat,
    /// Each joint in parent space, in a T-pose with the palms down.
    pub t_pose: Vec<Transform>,
    /// The joints that turn by themselves. All others go with what carries them.
    pub drives: Vec<(JointId, Drive)>,
    /// Each joint that something else than its parent carries, and that carrier.
    pub carriers: Vec<(JointId, JointId)>,
    /// The length of a leg, from the hip to the ankle.
    pub leg: f32,
    /// The height of a standing ankle.
    pub ankle_height: f32,
    /// The left and the right hand's [grip](crate::Asset::grip), in that hand's space.
    pub grips: [Mat3x4; 2],
}

/// What turns a joint away from the T-pose. A share is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    /// The joint that has this role.
    Role(Role),
    /// The spine, at this share of the way from the hips to the chest.
    Spine(f32),
    /// The neck, at this share of the way from the chest to the head.
    Neck(f32),
    /// A limb's upper half, with only this share of its twist.
    UpperTwist(Limb, Side, f32),
    /// A limb's lower half, with this share of the twist of its hand or foot.
    LowerTwist(Limb, Side, f32),
}

impl Drive {
    /// The role that it turns with, for the most part.
    #[must_use]
    pub fn role(self) -> Role {
        match self {
            Self::Role(role) => role,
            Self::Spine(share) if share < 0.5 => Role::Hips,
            Self::Spine(_) | Self::Neck(_) => Role::Chest,
            Self::UpperTwist(limb, side, _) => Role::Limb(limb, side, Segment::Upper),
            Self::LowerTwist(limb, side, _) => Role::Limb(limb, side, Segment::Lower),
        }
    }

    fn is_sound(self) -> bool {
        match self {
            Self::Role(role) => role.index().is_some(),
            Self::Spine(share)
            | Self::Neck(share)
            | Self::UpperTwist(.., share)
            | Self::LowerTwist(.., share) => (0.0..=1.0).contains(&share),
        }
    }
}

impl Humanoid {
    /// What carries each joint.
    pub(crate) fn all_carriers(&self, skeleton: &Skeleton) -> Vec<Option<JointId>> {
        let mut carriers: Vec<_> = skeleton.joints().map(|joint| skeleton.parent(joint)).collect();
        for &(joint, carrier) in &self.carriers {
            carriers[joint.index()] = Some(carrier);
        }
        carriers
    }

    /// The joints, each after what carries it. Those that carry each other in a circle are left out.
    pub(crate) fn order(&self, skeleton: &Skeleton) -> Vec<JointId> {
        let mut carried = vec![Vec::new(); skeleton.len()];
        let mut order = Vec::new();
        for (joint, carrier) in skeleton.joints().zip(self.all_carriers(skeleton)) {
            carrier.map_or(&mut order, |carrier| &mut carried[carrier.index()]).push(joint);
        }
        let mut next = 0;
        while let Some(joint) = order.get(next).copied() {
            order.append(&mut carried[joint.index()]);
            next += 1;
        }
        order
    }

    pub(super) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        limits::check("joints that a humanoid drives", self.drives.len(), limits::DRIVES)?;
        let carried = self.carriers.iter().flat_map(|&(joint, carrier)| [joint, carrier]);
        let mut joints = self.drives.iter().map(|&(joint, _)| joint).chain(carried);
        joints.try_for_each(|joint| skeleton.check_joint(joint))?;
        ensure!(
            self.t_pose.len() == skeleton.len(),
            "the humanoid's T-pose is of another skeleton"
        );
        let is_sound = self.upright.is_normalized()
            && self.t_pose.iter().all(|joint| joint.is_finite() && joint.rotation.is_normalized())
            && self.drives.iter().all(|(_, drive)| drive.is_sound())
            && (1e-9..=1e9).contains(&self.leg)
            && self.ankle_height.is_finite()
            && self.grips.iter().all(Mat3x4::is_finite);
        ensure!(is_sound, "the humanoid has a number that is out of range");
        ensure!(
            self.order(skeleton).len() == skeleton.len(),
            "the humanoid's joints carry each other in a circle"
        );
        Ok(())
    }
}
