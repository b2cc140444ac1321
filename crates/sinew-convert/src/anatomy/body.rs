//! A skeleton as a tree to search.

use std::ops::Range;

use sinew::glam::Vec3;
use sinew::mesh::Binding;
use sinew::names::Words;
use sinew::rig::Role;
use sinew::{Asset, JointId, Skeleton};

use super::copies::originals;

/// With fewer bones than this, a skin says little about which joints make the body.
const FEW_BONES: usize = 6;

/// Its tree is the skeleton's, until a humanoid's loose joints are [hung on](Self::hang) what carries them.
#[derive(Clone)]
pub(crate) struct Body {
    pub skeleton: Skeleton,
    /// The roles that its file gives.
    pub known_roles: Vec<(Role, JointId)>,
    pub has_skin: bool,
    /// For each joint of a second armature, the one that it repeats.
    pub originals: Vec<Option<JointId>>,
    words: Vec<Words>,
    counts: Vec<bool>,
    bends_a_mesh: Vec<bool>,
    carriers: Vec<Option<JointId>>,
    children: Vec<Vec<JointId>>,
    /// For each joint, how many of those from it down count.
    weights: Vec<usize>,
    /// Depth first.
    order: Vec<JointId>,
    /// For each joint, the part of `order` that is within it.
    spans: Vec<Range<usize>>,
}

impl Body {
    pub fn of(model: &Asset) -> Self {
        let skeleton = model.skeleton().clone();
        let words: Vec<_> =
            skeleton.joints().map(|joint| Words::of(skeleton.name(joint))).collect();
        let has_skin = model.skin().len() >= FEW_BONES;
        let mut counts: Vec<_> =
            words.iter().map(|words| !has_skin && !words.is_helper()).collect();
        model
            .skin()
            .bones()
            .filter(|_| has_skin)
            .for_each(|bone| counts[bone.joint.index()] = true);
        let originals = originals(&skeleton);
        for (copy, original) in originals.iter().enumerate() {
            original
                .iter()
                .for_each(|original| counts[original.index()] |= std::mem::take(&mut counts[copy]));
        }
        let mut body = Self {
            carriers: skeleton.joints().map(|joint| skeleton.parent(joint)).collect(),
            known_roles: model.rig().roles.clone(),
            skeleton,
            has_skin,
            originals,
            words,
            counts,
            bends_a_mesh: bending_joints(model),
            children: Vec::new(),
            weights: Vec::new(),
            order: Vec::new(),
            spans: Vec::new(),
        };
        body.index();
        body
    }

    /// Hangs each joint on a carrier, unless that would make a circle.
    pub fn hang(&mut self, pairs: impl IntoIterator<Item = (JointId, JointId)>) {
        let mut has_changed = false;
        for (joint, carrier) in pairs {
            if self.lineage(carrier).all(|above| above != joint) {
                self.carriers[joint.index()] = Some(carrier);
                has_changed = true;
            }
        }
        if has_changed {
            self.index();
        }
    }

    /// Works out all that follows from the carriers.
    fn index(&mut self) {
        self.children = vec![Vec::new(); self.skeleton.len()];
        let mut pending = Vec::new();
        for joint in self.skeleton.joints() {
            self.carrier(joint)
                .map_or(&mut pending, |carrier| &mut self.children[carrier.index()])
                .push(joint);
        }
        pending.reverse();
        self.order.clear();
        self.spans = vec![0..0; self.skeleton.len()];
        while let Some(joint) = pending.pop() {
            self.spans[joint.index()] = self.order.len()..self.order.len() + 1;
            self.order.push(joint);
            pending.extend(self.children(joint).iter().rev());
        }
        self.weights = self.counts.iter().map(|&counts| usize::from(counts)).collect();
        for &joint in self.order.iter().rev() {
            if let Some(carrier) = self.carrier(joint) {
                self.weights[carrier.index()] += self.weights[joint.index()];
                let end = self.spans[joint.index()].end.max(self.spans[carrier.index()].end);
                self.spans[carrier.index()].end = end;
            }
        }
    }

    /// What a joint hangs on.
    pub fn carrier(&self, joint: JointId) -> Option<JointId> {
        self.carriers[joint.index()]
    }

    /// Whether that is not its parent.
    pub fn is_loose(&self, joint: JointId) -> bool {
        self.carrier(joint) != self.skeleton.parent(joint)
    }

    /// The joints, each after what it hangs on.
    pub fn order(&self) -> &[JointId] {
        &self.order
    }

    /// The joint and all below it.
    pub fn within(&self, top: JointId) -> &[JointId] {
        &self.order[self.spans[top.index()].clone()]
    }

    pub fn words(&self, joint: JointId) -> &Words {
        &self.words[joint.index()]
    }

    /// Whether it moves vertices; without a skin, whether it is no helper.
    pub fn counts(&self, joint: JointId) -> bool {
        self.counts[joint.index()]
    }

    /// Whether it is one of several that move a mesh, and so no prop or scenery.
    pub fn bends_a_mesh(&self, joint: JointId) -> bool {
        self.bends_a_mesh[joint.index()]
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

    pub fn distance(&self, a: JointId, b: JointId) -> f32 {
        self.place(a).distance(self.place(b))
    }

    /// The joint, and then those above it.
    pub fn lineage(&self, joint: JointId) -> impl Iterator<Item = JointId> + '_ {
        std::iter::successors(Some(joint), |&joint| self.carrier(joint))
    }

    /// Whether `joint` is `top` or below it.
    pub fn is_within(&self, joint: JointId, top: JointId) -> bool {
        self.spans[top.index()].contains(&self.spans[joint.index()].start)
    }

    /// The lowest joint that has both within it.
    pub fn fork(&self, a: JointId, b: JointId) -> Option<JointId> {
        self.lineage(a).find(|&above| self.is_within(b, above))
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
        let roots = self.skeleton.joints().filter(|&joint| self.carrier(joint).is_none());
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

fn bending_joints(model: &Asset) -> Vec<bool> {
    let joints: Vec<_> = model.skin().bones().map(|bone| bone.joint).collect();
    let mut bends = vec![false; model.skeleton().len()];
    for mesh in model.meshes().iter().filter(|mesh| !matches!(mesh.binding(), Binding::Rigid(_))) {
        let bones = (0..mesh.geometry().positions.len())
            .flat_map(|vertex| mesh.binding().influences(vertex));
        bones.for_each(|(bone, _)| bends[joints[usize::from(bone)].index()] = true);
    }
    bends
}
