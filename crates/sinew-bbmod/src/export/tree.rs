//! Which nodes the model has, and their numbers.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;

use sinew::glam::{Quat, Vec3};
use sinew::math::{DualQuat, Mat3x4};
use sinew::mesh::Mesh;
use sinew::{JointId, Transform};

use super::Job;
use super::rigid::{matrix, sole_bone};
use crate::document;

pub(super) struct Tree {
    /// In file order.
    pub nodes: Vec<Node>,
    /// The node that holds each of the asset's meshes.
    pub holders: Vec<usize>,
    /// For each of the asset's bones, its index in the file. One that is not written has 0.
    pub bone_indices: Vec<u32>,
    pub bone_count: u32,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    name: String,
    pub parent: Option<usize>,
    /// The joint that it follows. A root of our own making has none.
    pub joint: Option<JointId>,
    /// Its place relative to that joint.
    shift: DualQuat,
    /// The asset's bone that it is.
    pub bone: Option<usize>,
    pub index: u32,
}

impl Tree {
    pub fn new(job: &Job<'_>) -> Self {
        let mut draft = Draft::new(job);
        for (index, bone) in job.rigid.bones.iter().enumerate() {
            if bone.weighted && job.settings.attributes.bones {
                draft.add_bone(index, bone.joint);
            }
        }
        let holders: Vec<_> = job.asset.meshes().iter().map(|m| draft.holder(m, job)).collect();
        let (mut nodes, places) = depth_first(&draft.nodes);
        let mut by_index: Vec<_> = nodes.iter_mut().collect();
        by_index.sort_by_key(|node| node.bone.is_none());
        let mut bone_indices = vec![0; job.rigid.bones.len()];
        for (node, index) in by_index.into_iter().zip(0..) {
            node.index = index;
            node.bone.into_iter().for_each(|bone| bone_indices[bone] = index);
        }
        let bone_count = nodes.iter().filter(|node| node.bone.is_some()).count() as u32;
        let holders = holders.into_iter().map(|node| places[node]).collect();
        Self { nodes, holders, bone_indices, bone_count }
    }

    /// Each node in model space and the file's axes, given each joint in ours.
    pub fn pose(&self, job: &Job<'_>, mut joint: impl FnMut(JointId) -> DualQuat) -> Vec<DualQuat> {
        let turn = Quat::from_rotation_x(if job.settings.z_up { FRAC_PI_2 } else { 0.0 });
        let turn = DualQuat::new(turn, Vec3::ZERO);
        let world = |node: &Node| node.joint.map_or(node.shift, |own| joint(own) * node.shift);
        self.nodes.iter().map(world).map(|world| turn * job.axes.rigid(world)).collect()
    }

    /// A node of a [pose](Self::pose), relative to its parent.
    pub fn local(&self, pose: &[DualQuat], node: usize) -> DualQuat {
        self.nodes[node].parent.map_or(pose[node], |parent| pose[parent].inverse() * pose[node])
    }

    /// From model space at rest to a node's space, in our axes.
    pub fn undo_rest(&self, job: &Job<'_>, node: usize) -> Mat3x4 {
        let Node { joint, shift, .. } = self.nodes[node];
        matrix(joint.map_or(shift, |joint| job.rigid.rest[joint.index()] * shift).inverse())
    }

    /// The file's nodes, as yet without meshes.
    pub fn nodes(&self, job: &Job<'_>) -> Vec<document::Node> {
        let rest = self.pose(job, |joint| job.rigid.rest[joint.index()]);
        let record = |(place, node): (usize, &Node)| document::Node {
            name: node.name.as_str().into(),
            index: node.index,
            is_bone: node.bone.is_some(),
            rest: self.local(&rest, place),
            ..document::Node::default()
        };
        let mut records: Vec<_> = self.nodes.iter().enumerate().map(record).collect();
        self.nodes.iter().filter_map(|node| node.parent).for_each(|up| records[up].children += 1);
        records
    }

    /// The file's bones, in order of index.
    pub fn bones(&self, job: &Job<'_>) -> Vec<document::Bone> {
        let bone = |node: &Node| {
            let offset = job.axes.rigid(job.rigid.bones[node.bone?].offset);
            Some(document::Bone { index: node.index, offset })
        };
        self.nodes.iter().filter_map(bone).collect()
    }
}

/// Nodes, parents first.
struct Draft {
    nodes: Vec<Node>,
    /// For each joint, its own node or else the nearest above.
    nearest: Vec<usize>,
    /// The nodes that were added to hold meshes, by their parent and whether those have weights.
    holders: HashMap<(usize, bool), usize>,
}

impl Draft {
    fn new(job: &Job<'_>) -> Self {
        let skeleton = job.asset.skeleton();
        let mut kept = vec![job.settings.joints.is_none(); skeleton.len()];
        let bones = job.rigid.bones.iter().filter(|bone| bone.weighted);
        let bones = bones.filter(|_| job.settings.attributes.bones).map(|bone| bone.joint);
        for joint in bones.chain(job.settings.joints.iter().flatten().copied()) {
            kept.get_mut(joint.index()).into_iter().for_each(|kept| *kept = true);
        }
        let roots: Vec<_> = skeleton.joints().filter(|&j| skeleton.parent(j).is_none()).collect();
        let own_root = matches!(roots[..], [root]
            if kept[root.index()] && skeleton.rest(root) == Transform::IDENTITY);
        let root = Node { name: "RootNode".into(), ..Node::default() };
        let (mut nodes, mut nearest) = (Vec::from_iter((!own_root).then_some(root)), Vec::new());
        for joint in skeleton.joints() {
            let above = skeleton.parent(joint).map_or(0, |parent| nearest[parent.index()]);
            nearest.push(if kept[joint.index()] { nodes.len() } else { above });
            if kept[joint.index()] {
                let (name, parent) = (skeleton.name(joint).into(), nodes.first().map(|_| above));
                nodes.push(Node { name, parent, joint: Some(joint), ..Node::default() });
            }
        }
        Self { nodes, nearest, holders: HashMap::new() }
    }

    /// A node has one offset, so a joint's second bone is a child of its first.
    fn add_bone(&mut self, bone: usize, joint: JointId) {
        let mut node = self.nearest[joint.index()];
        if self.nodes[node].bone.is_some() {
            node = self.add_child(node, "bone", DualQuat::IDENTITY);
        }
        self.nodes[node].bone = Some(bone);
    }

    fn holder(&mut self, mesh: &Mesh, job: &Job<'_>) -> usize {
        let bones = &job.rigid.bones;
        if let Some(bone) = sole_bone(mesh, |bone| bones[bone].joint) {
            // On a bone's own node BBMOD would apply the bone's offset, but only while a clip plays.
            let node = self.nearest[bones[bone].joint.index()];
            let is_bone = self.nodes[node].bone.is_some();
            return if is_bone { self.holder_below(node, None) } else { node };
        }
        // While no clip plays, BBMOD moves a skinned mesh by its node, which must therefore be in place.
        let own = mesh.joint().map(|joint| (joint, self.nearest[joint.index()]));
        let Some((joint, node)) = own.filter(|&(joint, at)| self.nodes[at].joint == Some(joint))
        else {
            return 0;
        };
        let rest = job.rigid.rest[joint.index()];
        let in_place = matrix(rest).abs_diff_eq(&Mat3x4::IDENTITY, 1e-6);
        if in_place { node } else { self.holder_below(node, Some(rest.inverse())) }
    }

    fn holder_below(&mut self, node: usize, shift: Option<DualQuat>) -> usize {
        let key = (node, shift.is_some());
        let known = self.holders.get(&key).copied();
        let holder =
            known.unwrap_or_else(|| self.add_child(node, "mesh", shift.unwrap_or_default()));
        self.holders.insert(key, holder);
        holder
    }

    fn add_child(&mut self, parent: usize, role: &str, shift: DualQuat) -> usize {
        let (name, joint) =
            (format!("{}_{role}", self.nodes[parent].name), self.nodes[parent].joint);
        self.nodes.push(Node { name, parent: Some(parent), joint, shift, ..Node::default() });
        self.nodes.len() - 1
    }
}

/// The nodes in file order, and where each has gone.
fn depth_first(nodes: &[Node]) -> (Vec<Node>, Vec<usize>) {
    let mut sizes = vec![1; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        node.parent.into_iter().for_each(|parent| sizes[parent] += sizes[index]);
    }
    let (mut places, mut free) = (vec![0; nodes.len()], vec![1; nodes.len()]);
    let mut sorted = nodes.to_vec();
    for (index, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            (places[index], free[index]) = (free[parent], free[parent] + 1);
            free[parent] += sizes[index];
        }
        sorted[places[index]] = Node { parent: node.parent.map(|up| places[up]), ..node.clone() };
    }
    (sorted, places)
}
