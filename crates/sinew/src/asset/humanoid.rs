//! What any humanoid asset can do: play a library's clips, and hold props.

use std::sync::Arc;

use super::{Asset, Socket, retargeting};
use crate::clip::retarget::Compress;
use crate::clip::retargetings::Retargetings;
use crate::ik::Aim;
use crate::math::Mat3x4;
use crate::rig::{Humanoid, Limb, Role, Segment, Side, standard_skeleton};
use crate::{Clip, Error, JointId, Result};

impl Asset {
    /// The joint that has a role, such as `head` or `left-hand`.
    ///
    /// # Errors
    /// There is no such role, or no joint has it.
    pub fn role(&self, name: &str) -> Result<JointId> {
        self.joint_for(name.parse()?)
    }

    /// A socket in the middle of a hand's fist, which holds a prop the same way on every humanoid. Its +Y
    /// leaves the fist on the thumb's side, as a blade does, and its +Z goes where the knuckles point.
    ///
    /// # Errors
    /// The asset is no humanoid, or lacks that hand.
    pub fn grip(&self, side: Side) -> Result<Socket> {
        let offset = self.humanoid()?.grips[side as usize];
        Ok(Socket::new(self.joint_for(Role::Limb(Limb::Arm, side, Segment::End))?, offset))
    }

    /// A solver that aims what a hand's [grip](Self::grip) holds, by the whole spine. `barrel` is in the grip's space.
    ///
    /// # Errors
    /// The asset is no humanoid, or that hand does not hang on its chest.
    pub fn aim(&self, side: Side, barrel: impl Into<Mat3x4>) -> Result<Aim> {
        let grip = self.grip(side)?;
        let chest = self.joint_for(Role::Chest)?;
        let lineage =
            |joint| std::iter::successors(Some(joint), |&joint| self.skeleton().parent(joint));
        let leg = self.joint_for(Role::Limb(Limb::Leg, side, Segment::Upper))?;
        let hips = self.joint_for(Role::Hips)?;
        let spine = lineage(chest)
            .take_while(|&joint| lineage(leg).chain(lineage(hips)).all(|other| other != joint));
        Aim::new(
            self.skeleton(),
            [spine.last().unwrap_or(chest), chest],
            grip.joint(),
            grip.offset() * barrel.into(),
        )
    }

    /// A library's clip on this humanoid. It shares the library's frames. To find all of a library's clips
    /// by name, use [`with_pack`](Self::with_pack).
    ///
    /// # Errors
    /// The asset is no humanoid, or the clip is not of a library or not at level 0.
    pub fn retarget(&self, clip: &Clip) -> Result<Clip> {
        self.retarget_with(clip, Some(Clip::with_own_frames))
    }

    /// Only an asset of the standard skeleton needs `compress`.
    pub(super) fn retarget_with(&self, clip: &Clip, compress: Option<Compress>) -> Result<Clip> {
        if clip.skeleton() != standard_skeleton() {
            let name = clip.name();
            return Err(Error::Invalid(format!(
                "clip {name:?} is not a library's; convert it with --library"
            )));
        }
        let humanoid = self.humanoid()?;
        let hips = self.joint_for(Role::Hips)?;
        let [left, right] =
            Side::BOTH.map(|side| self.joint_for(Role::Limb(Limb::Leg, side, Segment::Upper)));
        let pelvis = [hips, left?, right?];
        let build =
            || Arc::new(Retargetings::new(retargeting::build(self.skeleton(), humanoid, pelvis)));
        clip.retargeted(
            self.skeleton(),
            humanoid,
            hips,
            self.0.retargeting.get_or_init(build),
            compress,
        )
    }

    fn humanoid(&self) -> Result<&Humanoid> {
        let advice = "the asset is not known as a humanoid; convert it again, with a recipe's `roles` if none are found";
        self.rig().humanoid.as_ref().ok_or_else(|| Error::Invalid(advice.into()))
    }

    fn joint_for(&self, role: Role) -> Result<JointId> {
        let lack =
            || Error::Invalid(format!("the asset has no {role}; a recipe's `roles` can name it"));
        self.rig().joint(role).ok_or_else(lack)
    }
}
