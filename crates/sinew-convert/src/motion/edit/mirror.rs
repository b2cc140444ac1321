//! Swapping left and right.

use std::collections::HashMap;

use sinew::glam::{Mat3, Vec3};
use sinew::math::Mat3x4;
use sinew::{JointId, Skeleton};

use crate::anatomy::{Humanoid, Reference, nearest_axis, other_side, to_model};
use crate::error::{Fault, fault};
use crate::motion::draft::Draft;
use crate::motion::gait::Walker;
use crate::motion::sampling::{percentile, place_joints};
use crate::warning::{Cause, Item, Warning};

pub(crate) struct Mirror {
    skeleton: Skeleton,
    /// The reflection in the plane between the rig's sides.
    reflection: Mat3x4,
    /// For each joint that has a twin, that one, and what takes the joint's space to the twin's.
    twins: Vec<Option<(JointId, Mat3x4)>>,
}

impl Mirror {
    pub fn new(walker: &Walker, warnings: &mut Vec<Warning>) -> Result<Self, Fault> {
        let skeleton = walker.body.skeleton.clone();
        let reference = &walker.reference;
        let partners = partners(walker);
        let sided =
            skeleton.joints().zip(&partners).filter_map(|(joint, &twin)| Some((joint, twin?)));
        let pairs: Vec<_> = sided.filter(|(joint, twin)| joint < twin).collect();
        let reflection = reflection(&pairs, reference).ok_or_else(|| {
            fault!("it cannot be mirrored: no two joints are named as left and right")
        })?;
        let off = |&(joint, twin): &(JointId, JointId)| {
            reflection.transform_point(reference.place(joint)).distance(reference.place(twin))
        };
        let weighted = pairs.iter().filter(|(joint, _)| walker.body.counts(*joint));
        let worst = weighted.max_by(|a, b| off(a).total_cmp(&off(b)));
        if let Some(pair) = worst.filter(|pair| off(pair) > skeleton.size() * 0.02) {
            warnings.push(Cause::Asymmetrical(off(pair)).about(Item::Joint, skeleton.name(pair.0)));
        }
        let twin = |(joint, twin): (JointId, Option<JointId>)| {
            let back = reference.model.joint(twin?).inverse()?;
            Some((twin?, back * reflection * reference.model.joint(joint)))
        };
        let twins = skeleton.joints().zip(partners).map(twin).collect();
        Ok(Self { skeleton, reflection, twins })
    }

    pub fn apply(&self, draft: &mut Draft) -> sinew::Result<()> {
        let markers = draft.marks.markers.iter_mut().map(|(name, _)| name);
        let ranges = draft.marks.ranges.iter_mut().map(|(name, ..)| name);
        for name in markers.chain(ranges).chain(draft.curves.iter_mut().map(|(name, _)| name)) {
            other_side(name).into_iter().for_each(|other| *name = other);
        }
        draft.rework(&self.skeleton, |_, pose| {
            let model = to_model(pose);
            place_joints(pose, |joint| {
                let (twin, into_twin) = self.twins[joint.index()]?;
                Some(self.reflection * model.joint(twin) * into_twin)
            })
        })
    }
}

/// Each joint's twin: by role, or else by name. A joint in the middle is its own. One on a side that
/// has no twin, such as a socket, has none.
fn partners(Walker { body, humanoid, .. }: &Walker) -> Vec<Option<JointId>> {
    let skeleton = &body.skeleton;
    let names = skeleton.joints().rev().map(|joint| (skeleton.name(joint), joint));
    let by_name: HashMap<_, _> = names.collect();
    let by_role: HashMap<_, _> = humanoid.iter().flat_map(Humanoid::twins).collect();
    let mut partners: Vec<Option<JointId>> = Vec::new();
    for joint in skeleton.joints() {
        let other = other_side(skeleton.name(joint));
        let twin = by_role.get(&joint).or_else(|| by_name.get(other.as_deref()?)).copied();
        let in_middle = skeleton.parent(joint).is_none_or(|up| partners[up.index()] == Some(up));
        partners.push(twin.or((in_middle && other.is_none()).then_some(joint)));
    }
    partners
}

fn reflection(pairs: &[(JointId, JointId)], reference: &Reference) -> Option<Mat3x4> {
    let places = pairs.iter().map(|&(joint, twin)| (reference.place(joint), reference.place(twin)));
    let across: Vec3 = places.clone().map(|(a, b)| (a - b).abs()).sum();
    let normal = nearest_axis(across.try_normalize()?);
    let middle = percentile(50, places.map(|(a, b)| a.midpoint(b).dot(normal)));
    Some(Mat3x4::new(Mat3::from_diagonal(1.0 - 2.0 * normal), normal * 2.0 * middle))
}
