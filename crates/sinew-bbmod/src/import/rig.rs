//! From nodes and bones to a skeleton.

use std::collections::HashMap;

use sinew::glam::{Quat, Vec4};
use sinew::math::{DualQuat, Mat3x4};
use sinew::skin::{Bone, Skin};
use sinew::{Error, JointId, Result, Skeleton, Transform, limits};

use crate::axes::Axes;
use crate::document::ModelFile;

/// A joint for each node, in the file's order, and then for each bone that lacks a node.
#[derive(Clone, Debug)]
pub(super) struct Rig {
    pub axes: Axes,
    pub skeleton: Skeleton,
    /// Each node's index.
    pub indices: Vec<usize>,
    pub node_count: u32,
    /// Each bone's joint and offset, by its index.
    pub bones: Vec<(JointId, DualQuat)>,
}

impl Rig {
    pub fn new(file: &ModelFile, axes: Axes) -> Result<Self> {
        limits::check("bones", file.bones.len(), limits::BONES)?;
        let (mut skeleton, mut joints) = (Skeleton::builder(), Vec::new());
        let mut by_index = HashMap::new();
        for (node, parent) in file.nodes.iter().zip(file.parents()?) {
            let (name, index) = (node.name.to_string(), node.index);
            let rest = unit(node.rest).ok_or_else(|| not_rigid(&format!("node {name:?}")))?;
            let rest = axes.rigid(mend_quarter_turn(rest)).into();
            let joint = skeleton.add(&name, parent.map(|parent| joints[parent]), rest);
            if index >= file.node_count || by_index.insert(index, joint).is_some() {
                return Err(bad_index(&format!("node {name:?}"), index, file.node_count as usize));
            }
            joints.push(joint);
        }
        let mut bones = vec![None; file.bones.len()];
        for bone in &file.bones {
            let index = bone.index;
            let offset = unit(bone.offset).ok_or_else(|| not_rigid(&format!("bone {index}")))?;
            let offset = axes.rigid(offset);
            let joint = by_index.get(&index).copied().unwrap_or_else(|| {
                skeleton.add(format!("bone_{index}"), None, offset.inverse().into())
            });
            let place = bones.get_mut(index as usize).filter(|place| place.is_none());
            *place.ok_or_else(|| bad_index("a bone", index, file.bones.len()))? =
                Some((joint, offset));
        }
        Ok(Self {
            axes,
            skeleton: skeleton.build()?,
            indices: file.nodes.iter().map(|node| node.index as usize).collect(),
            node_count: file.node_count,
            bones: bones.into_iter().flatten().collect(),
        })
    }

    /// The file's bones, and then its other nodes with no offset. An index that nothing has follows the root.
    pub fn skin_by_index(&self) -> Result<Skin> {
        let count = self.bones.len().max(self.node_count as usize);
        limits::check("nodes", count, limits::BONES)?;
        let mut joints = self.skeleton.joints().peekable();
        let root = *joints.peek().ok_or_else(|| Error::Invalid("the model has no node".into()))?;
        let mut bones = vec![Bone { joint: root, offset: Mat3x4::IDENTITY }; count];
        for (joint, &index) in joints.zip(&self.indices) {
            bones[index].joint = joint;
        }
        for (bone, &(joint, offset)) in bones.iter_mut().zip(&self.bones) {
            *bone = Bone { joint, offset: Transform::from(offset).to_matrix() };
        }
        Skin::new(&self.skeleton, bones)
    }
}

/// A stored transform at unit length, unless it is zero or not finite.
pub(super) fn unit(stored: DualQuat) -> Option<DualQuat> {
    let [real, dual] = [stored.real, stored.dual].map(Vec4::from);
    let length = real.length();
    (length.is_normal() && (dual / length).is_finite())
        .then(|| DualQuat { real: (real / length).into(), dual: (dual / length).into() })
}

pub(super) fn not_rigid(item: &str) -> Error {
    Error::Invalid(format!("the transform of {item} is zero or not finite"))
}

fn bad_index(item: &str, index: u32, count: usize) -> Error {
    Error::Invalid(format!("{item} has the index {index}, which is taken or not below {count}"))
}

/// Blender's FBX files turn their top nodes a quarter about X and scale them by 100. Old releases of
/// BBMOD's converter took that matrix for a pure rotation, which made it one of 126.4°.
fn mend_quarter_turn(rest: DualQuat) -> DualQuat {
    const SCALE: f32 = 100.0;
    let garbled = Vec4::new(2.0 * SCALE, 0.0, 0.0, 1.0 + SCALE).normalize();
    let [x, _, _, w] = rest.real;
    if !Vec4::from(rest.real).abs().abs_diff_eq(garbled, 1e-4) {
        return rest;
    }
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let turn = Quat::from_xyzw(half.copysign(x), 0.0, 0.0, half.copysign(w));
    DualQuat::new(turn, rest.translation())
}
