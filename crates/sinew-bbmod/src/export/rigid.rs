//! The format has no scale, so what is constant of it moves into the vertices.
//!
//! A joint in model space is a rigid transform times a stretch. The stretch at rest, times a bone's
//! offset, is again a rigid offset times a remainder, and each vertex takes its bones' remainders.

use sinew::glam::{Mat3, Quat, Vec3};
use sinew::math::{DualQuat, Mat3x4};
use sinew::mesh::{Binding, Influences, Mesh};
use sinew::pose::ModelPose;
use sinew::{Asset, JointId, Transform};

/// Remainders this near each other are one.
const SAME: f32 = 1e-3;

pub(super) struct Rigid {
    /// For each joint, what undoes its stretch at rest.
    unstretch: Vec<Mat3x4>,
    /// Each joint at rest in model space, without its stretch.
    pub rest: Vec<DualQuat>,
    /// By the asset's index.
    pub bones: Vec<Bone>,
    /// Whether a vertex between two bones may be off even while no scale changes.
    pub uneven: bool,
    /// Whether a bone has no size at rest.
    pub hidden: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Bone {
    pub joint: JointId,
    pub offset: DualQuat,
    pub remainder: Mat3x4,
    /// Whether a vertex's weights name it. If not, it moves only meshes on its own joint.
    pub weighted: bool,
}

impl Rigid {
    pub fn new(asset: &Asset) -> Self {
        let (skeleton, weighted) = (asset.skeleton(), weighted(asset));
        let (mut rest, mut stretches, mut unstretch) = (Vec::new(), Vec::new(), Vec::new());
        for joint in skeleton.joints() {
            let (rigid, stretch) = split(skeleton.rest_in_model(joint));
            // A joint that is hidden at rest has its true size only in the clips.
            let undo = undoing(stretch);
            rest.push(rigid);
            stretches.push(if undo.is_some() { stretch } else { Mat3x4::IDENTITY });
            unstretch.push(undo.unwrap_or_default());
        }
        let bones = asset.skin().bones().zip(weighted).map(|(bone, weighted)| {
            let (offset, remainder) = split(stretches[bone.joint.index()] * bone.offset);
            Bone { joint: bone.joint, offset, remainder, weighted }
        });
        let mut bones: Vec<_> = bones.collect();
        let mut remainders = bones.iter().filter(|bone| bone.weighted).map(|bone| bone.remainder);
        let first = remainders.next().unwrap_or_default();
        let uneven = !remainders.all(|remainder| remainder.abs_diff_eq(&first, SAME));
        if uneven {
            // Remainders that differ agree best where the bones meet, which they do at rest.
            for bone in &mut bones {
                let rest = rest[bone.joint.index()];
                bone.remainder = matrix(rest * bone.offset) * bone.remainder;
                bone.offset = rest.inverse();
            }
        }
        let hidden = bones.iter().any(|bone| undoing(skeleton.rest_in_model(bone.joint)).is_none());
        Self { unstretch, rest, bones, uneven, hidden }
    }

    /// A joint in a pose, and how far its stretch is from that at rest.
    pub fn posed(&self, pose: &ModelPose, joint: JointId) -> (DualQuat, f32) {
        let whole = pose.joint(joint) * self.unstretch[joint.index()];
        let linear = whole.linear();
        let stray = |rotation| {
            let Mat3 { x_axis, y_axis, z_axis } = linear - Mat3::from_quat(rotation);
            (rotation, x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element())
        };
        // Most joints are rigid as they are, and taking a matrix apart is slow.
        let quick = Some(stray(Quat::from_mat3(&linear).normalize())).filter(|own| own.1 < 1e-5);
        let (rotation, lost) =
            quick.unwrap_or_else(|| stray(Transform::from_matrix(whole).rotation));
        (DualQuat::new(rotation, whole.translation()), lost)
    }

    /// What takes a vertex with these bones to where their rigid offsets expect it.
    pub fn remainder(&self, influences: &Influences<4>) -> Mat3x4 {
        let mut sum = Mat3x4 { rows: [[0.0; 4]; 3] };
        for (bone, weight) in influences.bones.into_iter().zip(influences.weights) {
            let own = self.bones[usize::from(bone)].remainder.rows;
            let pairs = sum.rows.as_flattened_mut().iter_mut().zip(own.as_flattened());
            pairs.for_each(|(sum, own)| *sum += own * weight);
        }
        sum
    }
}

pub(super) fn matrix(rigid: DualQuat) -> Mat3x4 {
    Transform::from(rigid).to_matrix()
}

/// The four bones of a vertex that are written.
pub(super) fn strongest(mesh: &Mesh, vertex: usize) -> Influences<4> {
    Influences::strongest(mesh.binding().influences(vertex)).expect("a mesh's weights sum to 1")
}

/// The bone of a mesh that moves with the joint that holds it, and so needs no weights.
pub(super) fn sole_bone(mesh: &Mesh, joint_of: impl Fn(usize) -> JointId) -> Option<usize> {
    let Binding::Rigid(bone) = *mesh.binding() else { return None };
    Some(bone.into()).filter(|&bone| mesh.joint().is_none_or(|joint| joint == joint_of(bone)))
}

fn weighted(asset: &Asset) -> Vec<bool> {
    let joints: Vec<_> = asset.skin().bones().map(|bone| bone.joint).collect();
    let mut weighted = vec![false; joints.len()];
    for mesh in asset.meshes().iter().filter(|mesh| sole_bone(mesh, |at| joints[at]).is_none()) {
        for vertex in 0..mesh.geometry().positions.len() {
            let Influences { bones, weights } = strongest(mesh, vertex);
            for (bone, weight) in bones.into_iter().zip(weights) {
                weighted[usize::from(bone)] |= weight > 0.0;
            }
        }
    }
    weighted
}

/// The inverse, unless the matrix all but flattens space.
fn undoing(matrix: Mat3x4) -> Option<Mat3x4> {
    matrix.inverse().filter(|undo| undo.linear().determinant().abs() < 1e12)
}

/// The nearest rigid transform, and the stretch that acts before it.
fn split(whole: Mat3x4) -> (DualQuat, Mat3x4) {
    let rotation = Transform::from_matrix(Mat3x4::new(polar(whole.linear()), Vec3::ZERO)).rotation;
    let stretch = Mat3::from_quat(rotation).transpose() * whole.linear();
    (DualQuat::new(rotation, whole.translation()), Mat3x4::new(stretch, Vec3::ZERO))
}

/// The orthogonal factor, so that matrices which differ by a turn have one stretch.
fn polar(mut linear: Mat3) -> Mat3 {
    for _ in 0..12 {
        let sized = linear / linear.determinant().abs().cbrt();
        let next = (sized + sized.inverse().transpose()) * 0.5;
        if !next.is_finite() {
            break;
        }
        linear = next;
    }
    linear
}
