//! Driving the nodes of a scene that an engine has loaded itself, from the file that an asset was converted from.

use std::collections::HashMap;

use crate::math::Mat3x4;
use crate::{Asset, Error, Frame, JointId, Result, Skeleton, Transform};

/// Matrices this near are taken for the same.
const SAME: f32 = 1e-5;
/// The share of the skeleton's size by which a node at rest may be off its joint.
const MOST_OFFSET: f32 = 0.01;

/// One of a scene's nodes.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    /// As in the file. The converter calls one that has none there `node_N`, by its index.
    pub name: &'a str,
    /// The index of an earlier node, or `None` directly below the character.
    pub parent: Option<usize>,
    /// Relative to the parent.
    pub rest: Transform,
}

/// How one node follows one joint.
#[derive(Clone, Debug)]
pub struct Link {
    node: usize,
    joint: JointId,
    /// How far the node rests from the joint.
    offset: f32,
    /// `None` if the node's transform is just the joint's.
    detour: Option<Box<Detour>>,
}

/// Where the converter has added, dropped or turned nodes, a node's transform is `before × joints × after`.
#[derive(Clone, Debug)]
struct Detour {
    before: Mat3x4,
    joints: Vec<JointId>,
    after: Mat3x4,
}

impl Link {
    /// Links each joint to the node with its name that is below the nodes of its ancestors. Of several, that is the
    /// nearest. A joint with no such node is left out.
    ///
    /// # Panics
    /// A node comes before its parent.
    #[must_use]
    pub fn all(skeleton: &Skeleton, nodes: &[Node<'_>]) -> Vec<Self> {
        let mut scene = Scene::new(skeleton, nodes);
        scene.pair();
        skeleton.joints().filter_map(|joint| scene.link(joint)).collect()
    }

    /// Checks that the links move all of an asset's bones.
    ///
    /// # Errors
    /// A bone's joint has no node, or its node rests elsewhere.
    pub fn check(links: &[Self], asset: &Asset) -> Result<()> {
        let skeleton = asset.skeleton();
        let offsets: HashMap<_, _> = links.iter().map(|link| (link.joint, link.offset)).collect();
        for joint in asset.skin().bones().map(|bone| bone.joint) {
            let fault = match offsets.get(&joint) {
                None => "is not in the scene".into(),
                Some(&offset) if offset > MOST_OFFSET * skeleton.size() + SAME => {
                    format!("rests {offset} m off in the scene")
                }
                Some(_) => continue,
            };
            let name = skeleton.name(joint);
            return Err(Error::Invalid(format!(
                "joint {name:?} {fault}; convert the scene's own file, and move only the character as a whole"
            )));
        }
        Ok(())
    }

    /// The node's index.
    #[must_use]
    pub fn node(&self) -> usize {
        self.node
    }

    /// The joint that it follows.
    #[must_use]
    pub fn joint(&self) -> JointId {
        self.joint
    }

    /// The node's transform in this pose, relative to its parent.
    #[must_use]
    pub fn transform(&self, frame: &Frame<'_>) -> Transform {
        let Some(detour) = &self.detour else { return frame.joint_in_parent(self.joint) };
        let steps = detour.joints.iter().map(|&joint| frame.joint_in_parent(joint).to_matrix());
        let matrix = steps.fold(detour.before, |above, step| above * step) * detour.after;
        Transform::from_matrix(matrix)
    }
}

struct Scene<'a> {
    skeleton: &'a Skeleton,
    nodes: &'a [Node<'a>],
    /// Each node at rest, in model space.
    in_model: Vec<Mat3x4>,
    /// Each joint's node.
    found: Vec<Option<usize>>,
    tolerance: f32,
}

impl<'a> Scene<'a> {
    fn new(skeleton: &'a Skeleton, nodes: &'a [Node<'a>]) -> Self {
        let mut in_model = Vec::<Mat3x4>::new();
        for node in nodes {
            let above = node.parent.map_or(Mat3x4::IDENTITY, |parent| in_model[parent]);
            in_model.push(above * node.rest.to_matrix());
        }
        let tolerance = SAME * skeleton.size().max(1.0);
        Self { skeleton, nodes, in_model, found: vec![None; skeleton.len()], tolerance }
    }

    fn pair(&mut self) {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, node) in self.nodes.iter().enumerate() {
            by_name.entry(node.name).or_default().push(index);
        }
        for joint in self.skeleton.joints() {
            let Some(free) = by_name.get_mut(self.skeleton.name(joint)) else { continue };
            let node = self.nearest(joint, free);
            free.retain(|&other| Some(other) != node);
            self.found[joint.index()] = node;
        }
    }

    /// Of nodes that are as near, the first.
    fn nearest(&self, joint: JointId, free: &[usize]) -> Option<usize> {
        let above = self.ancestors(joint).find_map(|ancestor| self.found[ancestor.index()]);
        let is_below = |&node: &usize| {
            let parent = |&node: &usize| self.nodes[node].parent;
            let mut lineage = std::iter::successors(parent(&node), parent);
            above.is_none_or(|above| lineage.any(|node| node == above))
        };
        free.iter().copied().filter(is_below).reduce(|best, node| {
            let is_nearer = self.offset(joint, node) < self.offset(joint, best) - self.tolerance;
            if is_nearer { node } else { best }
        })
    }

    fn offset(&self, joint: JointId, node: usize) -> f32 {
        self.in_model[node].translation().distance(self.skeleton.rest_in_model(joint).translation())
    }

    fn ancestors(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        std::iter::successors(self.skeleton.parent(joint), |&joint| self.skeleton.parent(joint))
    }

    fn link(&self, joint: JointId) -> Option<Link> {
        let node = self.found[joint.index()]?;
        let has_no_node = |ancestor: &JointId| self.found[ancestor.index()].is_none();
        let mut joints = vec![joint];
        joints.extend(self.ancestors(joint).take_while(has_no_node));
        joints.reverse();

        let top = self.skeleton.parent(joints[0]);
        let joint_above = top.map_or(Mat3x4::IDENTITY, |top| self.skeleton.rest_in_model(top));
        let node_above = self.nodes[node].parent.map_or(Mat3x4::IDENTITY, |top| self.in_model[top]);
        let rest = self.skeleton.rest_in_model(joint);
        let is_direct = joints.len() == 1
            && joint_above.abs_diff_eq(&node_above, self.tolerance)
            && rest.abs_diff_eq(&self.in_model[node], self.tolerance);
        let inverse = |matrix: Mat3x4| matrix.inverse().unwrap_or_default();
        let before = inverse(node_above) * joint_above;
        let after = inverse(rest) * self.in_model[node];
        let detour = (!is_direct).then(|| Detour { before, joints, after }.into());
        Some(Link { node, joint, offset: self.offset(joint, node), detour })
    }
}
