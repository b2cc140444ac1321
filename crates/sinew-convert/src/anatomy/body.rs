//! A skeleton as a tree to search.

use sinew::glam::Vec3;
use sinew::{Asset, JointId, Skeleton};

use sinew::names::Words;

/// With fewer bones than this, a skin says little about which joints make the body.
const FEW_BONES: usize = 6;

pub(crate) struct Body {
    pub skeleton: Skeleton,
    words: Vec<Words>,
    children: Vec<Vec<JointId>>,
    /// For each joint, how many of those from it down count.
    weights: Vec<usize>,
    counts: Vec<bool>,
}

impl Body {
    pub fn of(model: &Asset) -> Self {
        let skeleton = model.skeleton().clone();
        let words: Vec<_> =
            skeleton.joints().map(|joint| Words::of(skeleton.name(joint))).collect();
        let mut counts = vec![false; skeleton.len()];
        model.skin().bones().for_each(|bone| counts[bone.joint.index()] = true);
        if model.skin().len() < FEW_BONES {
            counts = words.iter().map(|words| !words.is_helper()).collect();
        }
        let mut children = vec![Vec::new(); skeleton.len()];
        let mut weights: Vec<_> = counts.iter().map(|&counts| usize::from(counts)).collect();
        for joint in skeleton.joints().rev() {
            if let Some(parent) = skeleton.parent(joint) {
                children[parent.index()].push(joint);
                weights[parent.index()] += weights[joint.index()];
            }
        }
        children.iter_mut().for_each(|list| list.reverse());
        Self { skeleton, words, children, weights, counts }
    }

    pub fn words(&self, joint: JointId) -> &Words {
        &self.words[joint.index()]
    }

    /// Whether it moves vertices; without a skin, whether it is no helper.
    pub fn counts(&self, joint: JointId) -> bool {
        self.counts[joint.index()]
    }

    /// How many joints that count are at or below it.
    pub fn weight(&self, joint: JointId) -> usize {
        self.weights[joint.index()]
    }

    pub fn children(&self, joint: JointId) -> &[JointId] {
        &self.children[joint.index()]
    }

    /// At rest, in model space.
    pub fn place(&self, joint: JointId) -> Vec3 {
        self.skeleton.rest_in_model(joint).translation()
    }

    /// The joint, and then those above it.
    pub fn lineage(&self, joint: JointId) -> impl Iterator<Item = JointId> + '_ {
        std::iter::successors(Some(joint), |&joint| self.skeleton.parent(joint))
    }

    /// Whether `joint` is `top` or below it.
    pub fn is_within(&self, joint: JointId, top: JointId) -> bool {
        self.lineage(joint).take_while(|&above| above >= top).any(|above| above == top)
    }

    /// The lowest joint that has both within it.
    pub fn fork(&self, mut a: JointId, mut b: JointId) -> Option<JointId> {
        while a != b {
            (a, b) = (self.skeleton.parent(a.max(b))?, a.min(b));
        }
        Some(a)
    }

    /// The joints after `top` down to `bottom`, or none if that is not below it.
    pub fn path(&self, top: JointId, bottom: JointId) -> Vec<JointId> {
        let mut path: Vec<_> = self.lineage(bottom).take_while(|&joint| joint != top).collect();
        path.retain(|_| self.is_within(bottom, top));
        path.reverse();
        path
    }

    /// The joint, and then always the child with the most below it.
    pub fn chain(&self, top: JointId) -> Vec<JointId> {
        let rank = |&child: &JointId| (self.weight(child), !self.words(child).is_helper());
        let next = |&joint: &JointId| self.children(joint).iter().rev().copied().max_by_key(rank);
        std::iter::successors(Some(top), next).collect()
    }

    /// From the main root down to where the body branches, which is the hips of most.
    pub fn trunk(&self) -> Vec<JointId> {
        let roots = self.skeleton.joints().filter(|&joint| self.skeleton.parent(joint).is_none());
        let Some(root) = roots.rev().max_by_key(|&root| self.weight(root)) else {
            return Vec::new();
        };
        let limbs =
            |joint| self.children(joint).iter().filter(|&&child| self.weight(child) >= 2).count();
        let (mut trunk, all) = (self.chain(root), self.weight(root));
        let is_end = |&joint: &JointId| {
            let heaviest = self.children(joint).iter().map(|&child| self.weight(child)).max();
            limbs(joint) >= 3 && heaviest.unwrap_or(0) * 10 < self.weight(joint) * 9
                || self.words(joint).is(&["hips", "hip", "pelvis"]) && self.counts(joint)
        };
        let last = trunk.iter().position(is_end);
        let last = last.or_else(|| trunk.iter().rposition(|&at| self.weight(at) * 10 >= all * 9));
        trunk.truncate(last.unwrap_or(0) + 1);
        trunk
    }
}
