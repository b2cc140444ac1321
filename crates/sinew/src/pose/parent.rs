use glam::{Quat, Vec3};

use super::{Mask, ModelPose, check_weight};
use crate::kernel::{self, Plane, Planes};
use crate::math::Mat3x4;
use crate::math::quat;
use crate::{JointId, Result, Skeleton, Transform};

/// Every joint of a skeleton, relative to its parent.
#[derive(Clone, Debug)]
#[doc(alias = "local pose")]
pub struct Pose {
    pub(crate) planes: Planes,
    skeleton: Skeleton,
}

impl Pose {
    /// The skeleton's rest pose.
    #[must_use]
    pub fn new(skeleton: &Skeleton) -> Self {
        Self { planes: skeleton.layout().rest.clone(), skeleton: skeleton.clone() }
    }

    /// The skeleton that this is a pose of.
    #[must_use]
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// One joint, relative to its parent.
    #[must_use]
    pub fn joint(&self, joint: JointId) -> Transform {
        self.planes.get(self.skeleton.layout().lane(joint))
    }

    /// Sets one joint, relative to its parent.
    pub fn set_joint(&mut self, joint: JointId, transform: Transform) {
        self.set_translation(joint, transform.translation);
        self.set_rotation(joint, transform.rotation);
        self.set_scale(joint, transform.scale);
    }

    /// Sets one joint's translation.
    pub fn set_translation(&mut self, joint: JointId, translation: Vec3) {
        self.planes.set_translation(self.skeleton.layout().lane(joint), translation);
    }

    /// Sets one joint's rotation, bringing it to unit length.
    pub fn set_rotation(&mut self, joint: JointId, rotation: Quat) {
        self.planes.set_rotation(self.skeleton.layout().lane(joint), quat::normalize(rotation));
    }

    /// Sets one joint's scale.
    pub fn set_scale(&mut self, joint: JointId, scale: Vec3) {
        self.planes.set_scale(self.skeleton.layout().lane(joint), scale);
    }

    /// Goes back to the rest pose.
    pub fn reset(&mut self) {
        self.planes.copy_from(&self.skeleton.layout().rest);
    }

    /// Becomes `other`, without allocating as `clone` does.
    ///
    /// # Errors
    /// `other` is of another skeleton.
    pub fn copy_from(&mut self, other: &Self) -> Result<()> {
        self.check(other)?;
        self.planes.copy_from(&other.planes);
        Ok(())
    }

    /// Moves towards `other`: not at all at `weight` 0, and all the way at 1. A `mask` scales the
    /// weight for each joint.
    ///
    /// To mix several poses, blend each in by its weight over the sum of the weights so far.
    ///
    /// # Errors
    /// The weight is not from 0 to 1, or the pose or mask is of another skeleton.
    pub fn blend(&mut self, other: &Self, weight: f32, mask: Option<&Mask>) -> Result<()> {
        let mask = self.check_mix(other, weight, mask)?;
        kernel::blend::blend(&mut self.planes, &other.planes, weight, mask);
        Ok(())
    }

    /// Adds how `other` differs from `reference`, by `weight` and `mask`. Added in full to the
    /// reference itself, that gives `other`.
    ///
    /// # Errors
    /// As for [`blend`](Self::blend).
    #[doc(alias = "additive")]
    pub fn add(
        &mut self,
        other: &Self,
        reference: &Self,
        weight: f32,
        mask: Option<&Mask>,
    ) -> Result<()> {
        self.check(reference)?;
        let mask = self.check_mix(other, weight, mask)?;
        kernel::blend::add(&mut self.planes, [&other.planes, &reference.planes], weight, mask);
        Ok(())
    }

    /// Works out where each joint is relative to the character.
    ///
    /// # Errors
    /// `model` is of another skeleton.
    #[doc(alias = "local_to_model", alias = "forward kinematics")]
    pub fn to_model(&self, model: &mut ModelPose) -> Result<()> {
        self.skeleton.check_same(model.skeleton(), || "the model-space pose".into())?;
        kernel::hierarchy::to_model(
            &self.planes,
            &self.skeleton.layout().parents,
            &mut model.slots,
        );
        Ok(())
    }

    #[inline]
    /// One joint in model space, from those above it alone. `None` stands for model space itself.
    pub(crate) fn joint_in_model(&self, joint: Option<JointId>) -> Mat3x4 {
        let upwards = std::iter::successors(joint, |&joint| self.skeleton().parent(joint));
        upwards.fold(Mat3x4::IDENTITY, |below, joint| self.joint(joint).to_matrix() * below)
    }

    pub(crate) fn parts(&mut self) -> (&Skeleton, &mut Planes) {
        (&self.skeleton, &mut self.planes)
    }

    fn check(&self, other: &Self) -> Result<()> {
        self.skeleton.check_same(&other.skeleton, || "the other pose".into())
    }

    fn check_mix<'a>(
        &self,
        other: &Self,
        weight: f32,
        mask: Option<&'a Mask>,
    ) -> Result<Option<&'a [Plane]>> {
        self.check(other)?;
        check_weight(weight)?;
        mask.map(|mask| mask.planes_for(&self.skeleton)).transpose()
    }
}
