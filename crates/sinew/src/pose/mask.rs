use std::sync::Arc;

use super::check_weight;
use crate::kernel::{BLOCK, Plane};
use crate::{JointId, Result, Skeleton};

/// A weight from 0 to 1 for each joint: how much of a layer or a blend it takes. Cloning is cheap.
///
/// ```
/// # use sinew::{pose::Mask, *};
/// # let mut skeleton = Skeleton::builder();
/// # let hips = skeleton.add("Hips", None, Transform::IDENTITY);
/// # let spine = skeleton.add("Spine", Some(hips), Transform::IDENTITY);
/// # let chest = skeleton.add("Chest", Some(spine), Transform::IDENTITY);
/// # let skeleton = skeleton.build()?;
/// let upper_body = Mask::none(&skeleton).with_feathered(spine, 1.0, 1)?;
/// assert_eq!([hips, spine, chest].map(|joint| upper_body.weight(joint)), [0.0, 0.5, 1.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mask {
    planes: Arc<[Plane]>,
    skeleton: Skeleton,
}

impl Mask {
    /// A mask with every joint at 0.
    #[must_use]
    pub fn none(skeleton: &Skeleton) -> Self {
        Self::filled(skeleton, 0.0)
    }

    /// A mask with every joint at 1.
    #[must_use]
    pub fn all(skeleton: &Skeleton) -> Self {
        Self::filled(skeleton, 1.0)
    }

    fn filled(skeleton: &Skeleton, weight: f32) -> Self {
        let planes = vec![Plane([weight; BLOCK]); skeleton.len().div_ceil(BLOCK)].into();
        Self { planes, skeleton: skeleton.clone() }
    }

    /// Sets one joint's weight.
    ///
    /// # Errors
    /// The weight is not from 0 to 1, or the joint is not the skeleton's.
    pub fn with_joint(mut self, joint: JointId, weight: f32) -> Result<Self> {
        self.skeleton.check_joint(joint)?;
        self.set(joint, check_weight(weight)?);
        Ok(self)
    }

    /// Sets the weight of `top` and of every joint below it.
    ///
    /// # Errors
    /// As for [`with_joint`](Self::with_joint).
    pub fn with_subtree(self, top: JointId, weight: f32) -> Result<Self> {
        self.with_feathered(top, weight, 0)
    }

    /// As [`with_subtree`](Self::with_subtree), but the first `generations` of joints, from `top`
    /// down, go only part of the way from their old weight, in even steps.
    ///
    /// # Errors
    /// As for [`with_joint`](Self::with_joint).
    pub fn with_feathered(mut self, top: JointId, weight: f32, generations: u16) -> Result<Self> {
        self.skeleton.check_joint(top)?;
        check_weight(weight)?;
        let mut depths: Vec<Option<f32>> = Vec::with_capacity(self.skeleton.len());
        for joint in self.skeleton.joints() {
            let above = self.skeleton.parent(joint).and_then(|parent| depths[parent.index()]);
            depths.push(if joint == top { Some(1.0) } else { above.map(|depth| depth + 1.0) });
            if let Some(depth) = depths[joint.index()] {
                let share = (depth / (f32::from(generations) + 1.0)).min(1.0);
                self.set(joint, (self.weight(joint) * (1.0 - share) + weight * share).min(1.0));
            }
        }
        Ok(self)
    }

    /// Moves each joint's weight towards `weight`, as far as `other` holds the joint.
    ///
    /// # Errors
    /// The weight is not from 0 to 1, or the other mask is of another skeleton.
    pub(crate) fn with_mask(mut self, other: &Self, weight: f32) -> Result<Self> {
        other.planes_for(&self.skeleton)?;
        check_weight(weight)?;
        for joint in self.skeleton.joints() {
            let share = other.weight(joint);
            self.set(joint, (self.weight(joint) * (1.0 - share) + weight * share).min(1.0));
        }
        Ok(self)
    }

    /// One joint's weight.
    #[must_use]
    pub fn weight(&self, joint: JointId) -> f32 {
        let lane = self.skeleton.layout().lane(joint);
        self.planes[lane / BLOCK].0[lane % BLOCK]
    }

    fn set(&mut self, joint: JointId, weight: f32) {
        let lane = self.skeleton.layout().lane(joint);
        Arc::make_mut(&mut self.planes)[lane / BLOCK].0[lane % BLOCK] = weight;
    }

    pub(crate) fn planes(&self) -> &[Plane] {
        &self.planes
    }

    pub(crate) fn planes_for(&self, skeleton: &Skeleton) -> Result<&[Plane]> {
        skeleton.check_same(&self.skeleton, || "the mask".into())?;
        Ok(&self.planes)
    }
}
