//! Which joints are each other's twins, and how their axes correspond.

use std::collections::HashMap;

use glam::{Mat3, Vec3};

use super::Pose;
use crate::error::ensure;
use crate::kernel::mirror::Reflection;
use crate::math::{Mat3x4, quat};
use crate::{JointId, Result, Skeleton, names};

/// Twins may be this share of the skeleton's size from each other's reflections.
const ASYMMETRY: f32 = 0.05;

/// Swaps the sides of one skeleton's poses.
#[derive(Debug)]
pub(crate) struct Mirror {
    /// The axis of model space that runs from one side to the other.
    pub axis: u8,
    reflection: Reflection,
}

impl Mirror {
    /// `references` are poses in model space, by joint, of which the most symmetrical is used. Only
    /// joints that `count` are measured.
    pub fn new(
        skeleton: &Skeleton,
        references: &[Vec<Mat3x4>],
        counts: impl Fn(JointId) -> bool,
    ) -> Result<Self> {
        let twins = twins(skeleton);
        let sided = skeleton.joints().zip(&twins).filter_map(|(joint, &twin)| Some([joint, twin?]));
        let pairs: Vec<_> = sided.filter(|&[joint, twin]| joint < twin && counts(joint)).collect();
        let fits = references.iter().filter_map(|pose| Some((Symmetry::of(pose, &pairs)?, pose)));
        let best = fits.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
        let Some((symmetry, reference)) = best else {
            let cause = "no two joints with a common ancestor are named as left and right";
            return Err(crate::Error::Invalid(format!("the skeleton cannot be mirrored: {cause}")));
        };
        ensure!(
            symmetry.distance <= skeleton.size() * ASYMMETRY,
            "the skeleton cannot be mirrored: joint {:?} is {:.2} m from its twin's reflection; \
             export it in a T-pose or an A-pose",
            skeleton.name(symmetry.worst),
            symmetry.distance
        );
        let reflection = reflection(skeleton, &twins, reference, symmetry.axis);
        Ok(Self { axis: symmetry.axis as u8, reflection })
    }

    /// `pose` is of the mirror's skeleton.
    pub fn apply(&self, pose: &mut Pose) {
        let (skeleton, planes) = pose.parts();
        self.reflection.apply(planes, &skeleton.layout().rest);
    }
}

/// Each joint's twin, whose parent is its parent's twin. A joint in the middle is its own. One on a
/// side that has no twin, such as a socket, has none, and keeps its motion.
fn twins(skeleton: &Skeleton) -> Vec<Option<JointId>> {
    let key = |joint| (skeleton.parent(joint), skeleton.name(joint));
    let by_name: HashMap<_, _> = skeleton.joints().rev().map(|joint| (key(joint), joint)).collect();
    // Exporters number their joints, as in `LeftHand_11` and `RightHand_08`.
    let letters = |name: &str| name.replace(|c: char| !c.is_alphabetic(), "");
    let mut by_letters = HashMap::new();
    for joint in skeleton.joints() {
        let key = (skeleton.parent(joint), letters(skeleton.name(joint)));
        by_letters.entry(key).and_modify(|only| *only = None).or_insert(Some(joint));
    }
    let find = |parent, name: &str| {
        let exact = by_name.get(&(parent, name)).copied();
        exact.or_else(|| *by_letters.get(&(parent, letters(name)))?)
    };
    let mut twins: Vec<Option<JointId>> = Vec::with_capacity(skeleton.len());
    for joint in skeleton.joints() {
        let (parent, name) = key(joint);
        let parents_twin = parent.map_or(Some(None), |parent| twins[parent.index()].map(Some));
        let other = names::other_side(name);
        let twin = parents_twin.and_then(|parents_twin| match &other {
            None if parents_twin == parent => Some(joint),
            // Of siblings with one name, only the first has a twin.
            _ if by_name[&key(joint)] != joint => None,
            _ => find(parents_twin, other.as_deref().unwrap_or(name)),
        });
        twins.push(twin);
    }
    // A name that gives a side twice may not lead back.
    let is_mutual = |joint: JointId, twin: &JointId| twins[twin.index()] == Some(joint);
    let mutual = |joint: JointId| twins[joint.index()].filter(|twin| is_mutual(joint, twin));
    skeleton.joints().map(mutual).collect()
}

/// How well a pose's two sides match.
struct Symmetry {
    axis: usize,
    /// The joint that is farthest from its twin's reflection, and how far.
    worst: JointId,
    distance: f32,
}

impl Symmetry {
    fn of(pose: &[Mat3x4], pairs: &[[JointId; 2]]) -> Option<Self> {
        let places = |pair: &[JointId; 2]| pair.map(|joint| pose[joint.index()].translation());
        let across: Vec3 = pairs.iter().map(places).map(|[a, b]| (a - b).abs()).sum();
        let axis = across.max_position();
        let middles = pairs.iter().map(places).map(|[a, b]| a[axis].midpoint(b[axis]));
        let middle = middles.sum::<f32>() / pairs.len() as f32;
        let distances = pairs.iter().map(|pair| {
            let [mut place, twins_place] = places(pair);
            place[axis] = 2.0 * middle - place[axis];
            (pair[0], place.distance(twins_place))
        });
        let (worst, distance) = distances.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self { axis, worst, distance })
    }
}

/// In model space a joint becomes the reflection of its twin, times what takes the twin's axes to its
/// own in the `reference` pose. In parent space, that leaves a fixed turn on each side of the twin's.
fn reflection(
    skeleton: &Skeleton,
    twins: &[Option<JointId>],
    reference: &[Mat3x4],
    axis: usize,
) -> Reflection {
    let flip = Mat3::from_diagonal(1.0 - 2.0 * Vec3::AXES[axis]);
    let axes_of = |joint: JointId| {
        let linear = reference[joint.index()].linear();
        let [x, y, z] = [0, 1, 2].map(|i| linear.col(i).normalize_or(Vec3::AXES[i]));
        Mat3::from_cols(x, y, z)
    };
    let to_twin = |joint: JointId| {
        let twin = twins[joint.index()].unwrap_or(joint);
        axes_of(twin).transpose() * flip * axes_of(joint)
    };
    let signs_of = |joint| Mat3::from_diagonal(skeleton.rest(joint).scale.signum());
    let rotation = |matrix: Mat3| quat::from_matrix(&(matrix * matrix.determinant().signum()));

    let layout = skeleton.layout();
    let mut reflection = Reflection::none(skeleton.len());
    for (lane, &joint) in layout.joints.iter().enumerate() {
        let Some(twin) = twins[joint.index()] else { continue };
        let before = skeleton.parent(joint).map_or(flip, to_twin).transpose();
        let after = signs_of(twin) * to_twin(joint) * signs_of(joint);
        let axes = [0, 1, 2].map(|i| after.col(i).abs().max_position() as u8);
        reflection.set(lane, [before, after].map(rotation), before.determinant().signum(), axes);
        if lane < layout.lane(twin) {
            reflection.pairs.push([lane as u16, layout.lane(twin) as u16]);
        }
    }
    reflection
}
