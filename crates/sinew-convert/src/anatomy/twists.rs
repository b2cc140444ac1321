//! Joints that share out the twist of a limb.

use sinew::JointId;
use sinew::glam::Vec3;
use sinew::rig::{Drive, Limb, Role, Segment};

use super::body::Body;
use super::humanoid::Humanoid;

/// A twist joint lies within this share of a bone's length from it,
const BESIDE: f32 = 0.2;
/// and one that carries the rest of the limb within this, so that twisting it moves no joint.
const ON_AXIS: f32 = 0.02;

/// One of the two halves of a limb.
struct Half {
    role: Role,
    top: JointId,
    bottom: JointId,
}

fn halves(body: &Body, humanoid: &Humanoid) -> Vec<Half> {
    let halves = Limb::ALL.into_iter().flat_map(|(limb, side)| {
        let (upper, lower, _) = humanoid.limb(body, limb, side);
        let role = |segment| Role::Limb(limb, side, segment);
        let end = humanoid.get(role(Segment::End));
        let lower_half =
            end.map(|end| Half { role: role(Segment::Lower), top: lower, bottom: end });
        [Half { role: role(Segment::Upper), top: upper, bottom: lower }]
            .into_iter()
            .chain(lower_half)
    });
    halves.collect()
}

impl Half {
    /// How far along it a joint is, and how far from it, both in its length.
    fn locate(&self, body: &Body, joint: JointId) -> (f32, f32) {
        let (share, distance) =
            beside(body.place(joint), [self.top, self.bottom].map(|end| body.place(end)));
        (share, distance / body.distance(self.top, self.bottom))
    }

    fn drive(&self, share: f32) -> Option<Drive> {
        match self.role {
            Role::Limb(limb, side, Segment::Upper) => Some(Drive::UpperTwist(limb, side, share)),
            Role::Limb(limb, side, _) => Some(Drive::LowerTwist(limb, side, share)),
            _ => None,
        }
    }
}

/// How far along a line the nearest point to another is, from 0 to 1, and the distance to that.
pub(super) fn beside(point: Vec3, [start, end]: [Vec3; 2]) -> (f32, f32) {
    let line = end - start;
    let share =
        ((point - start).dot(line) / line.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    (share, point.distance(start + line * share))
}

/// The joints that are named as twist joints and carry no role, each with the half that it lies on.
fn named<'a>(body: &Body, humanoid: &Humanoid, halves: &'a [Half]) -> Vec<(JointId, &'a Half)> {
    let is_twist = |&joint: &JointId| {
        body.words(joint).is_twist()
            && (body.weight(joint) > 0 || !body.has_skin)
            && body.originals[joint.index()].is_none()
            && humanoid.roles().all(|(_, other)| !body.is_within(other, joint))
    };
    let half_of = |joint: JointId| {
        // At an elbow, the half that starts there.
        let away = |half: &&Half| half.locate(body, joint).1 + half.locate(body, joint).0 * ON_AXIS;
        let half = halves.iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
        (half.locate(body, joint).1 < BESIDE).then_some((joint, half))
    };
    body.skeleton.joints().filter(is_twist).filter_map(half_of).collect()
}

/// Twist joints that do not hang on their half of the limb, as a Biped's do not.
pub(super) fn misplaced(body: &Body, humanoid: &Humanoid) -> Vec<(JointId, JointId)> {
    let halves = halves(body, humanoid);
    let is_misplaced = |&(joint, half): &(JointId, &Half)| {
        !body.is_within(joint, half.top) || body.is_within(joint, half.bottom)
    };
    named(body, humanoid, &halves)
        .into_iter()
        .filter(is_misplaced)
        .map(|(joint, half)| (joint, half.top))
        .collect()
}

/// Each twist joint with its share. One beside the limb takes as much as it is far along it. Those within an
/// upper half take all of its twist, so that the half's own joint, which is then listed too, takes none.
pub(crate) fn twist_joints(body: &Body, humanoid: &Humanoid) -> Vec<(JointId, Drive)> {
    let halves = halves(body, humanoid);
    let mut shares: Vec<_> = named(body, humanoid, &halves)
        .into_iter()
        .map(|(joint, half)| (joint, half, half.locate(body, joint).0))
        .collect();
    for half in &halves {
        let mut inner = body.path(half.top, half.bottom);
        inner.pop();
        if !inner.iter().all(|&joint| half.locate(body, joint).1 < ON_AXIS) {
            continue;
        }
        inner.retain(|&joint| body.counts(joint) || !body.has_skin);
        if !matches!(half.role, Role::Limb(.., Segment::Upper)) {
            shares.extend(inner.iter().map(|&joint| (joint, half, half.locate(body, joint).0)));
        } else if !inner.is_empty() {
            let joints = [half.top].into_iter().chain(inner.iter().copied()).enumerate();
            shares.extend(
                joints.map(|(index, joint)| (joint, half, index as f32 / inner.len() as f32)),
            );
        }
    }
    shares
        .into_iter()
        .filter_map(|(joint, half, share)| Some((joint, half.drive(share)?)))
        .collect()
}
