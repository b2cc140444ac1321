use super::Pose;
use crate::kernel::{self, Padded};
use crate::math::Mat3x4;
use crate::{JointId, Result, Skeleton};

/// Every joint of a skeleton, relative to the character.
#[derive(Clone, Debug)]
#[doc(alias = "world pose", alias = "global pose")]
pub struct ModelPose {
    pub(crate) slots: Box<[Padded]>,
    skeleton: Skeleton,
}

impl ModelPose {
    /// The skeleton's rest pose.
    #[must_use]
    pub fn new(skeleton: &Skeleton) -> Self {
        let joints = skeleton.layout().joints.iter().map(|&joint| skeleton.rest_in_model(joint));
        let slots = [Mat3x4::IDENTITY].into_iter().chain(joints).map(Padded::from).collect();
        Self { slots, skeleton: skeleton.clone() }
    }

    /// The skeleton that this is a pose of.
    #[must_use]
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// One joint, relative to the character.
    #[must_use]
    pub fn joint(&self, joint: JointId) -> Mat3x4 {
        self.slots[self.skeleton.layout().slot(joint)].into()
    }

    /// Sets one joint, as a ragdoll would. Its children stay where they are.
    pub fn set_joint(&mut self, joint: JointId, matrix: Mat3x4) {
        self.slots[self.skeleton.layout().slot(joint)] = matrix.into();
    }

    /// Becomes `other`, without allocating as `clone` does.
    ///
    /// # Errors
    /// `other` is of another skeleton.
    pub fn copy_from(&mut self, other: &Self) -> Result<()> {
        self.skeleton.check_same(&other.skeleton, || "the other pose".into())?;
        self.slots.copy_from_slice(&other.slots);
        Ok(())
    }

    /// Works out where each joint is relative to its parent: the reverse of [`Pose::to_model`].
    /// What a scale of zero has erased comes out as at rest.
    ///
    /// # Errors
    /// `pose` is of another skeleton.
    pub fn to_parent(&self, pose: &mut Pose) -> Result<()> {
        self.skeleton.check_same(pose.skeleton(), || "the parent-space pose".into())?;
        let layout = self.skeleton.layout();
        kernel::hierarchy::to_parent(&self.slots, &layout.parents, &layout.rest, &mut pose.planes);
        Ok(())
    }

    #[inline]
    pub(crate) fn parts(&mut self) -> (&Skeleton, &mut [Padded]) {
        (&self.skeleton, &mut self.slots)
    }
}
