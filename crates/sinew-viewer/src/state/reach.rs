//! The IK chain and its target.

use std::iter::successors;

use sinew::glam::Vec3;
use sinew::ik::{Body, Chain, Goal};
use sinew::{JointId, Result, Skeleton};

pub struct Reach {
    /// In model space.
    pub target: Vec3,
    /// From the tip to the root.
    joints: Vec<JointId>,
    chain: Chain,
}

impl Reach {
    /// The chain of `bones` bones that ends at `tip`, or of as many as there are.
    pub fn new(skeleton: &Skeleton, tip: JointId, bones: usize, target: Vec3) -> Result<Self> {
        let joints: Vec<_> = lineage(skeleton, tip).take(bones + 1).collect();
        let chain = Chain::new(skeleton, joints[joints.len() - 1], tip)?;
        Ok(Self { target, joints, chain })
    }

    /// Another chain for the same target.
    pub fn rebuilt(&self, skeleton: &Skeleton, tip: JointId, bones: usize) -> Result<Self> {
        Self::new(skeleton, tip, bones, self.target)
    }

    pub fn joints(&self) -> &[JointId] {
        &self.joints
    }

    pub fn tip(&self) -> JointId {
        self.joints[0]
    }

    pub fn bones(&self) -> usize {
        self.joints.len() - 1
    }

    pub fn solve(&self, body: &mut Body<'_>) -> Result<()> {
        self.chain.solve(body, &Goal::at(self.target)).map(drop)
    }
}

/// The joint, its parent, and so on.
pub fn lineage(skeleton: &Skeleton, joint: JointId) -> impl Iterator<Item = JointId> {
    successors(Some(joint), |&joint| skeleton.parent(joint))
}

/// A hand if the names tell of one, or else the last joint that has a parent.
pub fn likely_tip(skeleton: &Skeleton) -> Option<JointId> {
    let mut children = skeleton.joints().filter(|&joint| skeleton.parent(joint).is_some());
    let is_hand = |&joint: &JointId| {
        let name = skeleton.name(joint).to_lowercase();
        (name.contains("hand") || name.contains("wrist")) && !name.contains("ik")
    };
    children.clone().find(is_hand).or(children.next_back())
}
