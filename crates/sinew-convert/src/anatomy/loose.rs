//! Finding roles by names and places alone, in a rig whose limbs do not hang on each other.

use std::collections::BTreeMap;

use sinew::JointId;
use sinew::glam::Vec3;
use sinew::rig::{Limb, Role, Segment, Side};

use super::body::Body;
use super::limbs::{FINGERS, vocabulary};

pub(super) type Roles = BTreeMap<Role, JointId>;

const TRUNK: &[&str] =
    &["hip", "pelvis", "spine", "chest", "torso", "abdomen", "waist", "back", "neck", "head"];
const DIGITS: &[&str] =
    &["thumb", "index", "mid", "ring", "pink", "little", "finger", "palm", "carp"];

fn plain_joints(body: &Body, side: Option<Side>) -> impl Iterator<Item = JointId> + Clone {
    let is_plain =
        move |&joint: &JointId| body.words(joint).side == side && !body.words(joint).is_helper();
    body.skeleton.joints().filter(move |&joint| body.counts(joint)).filter(is_plain)
}

fn nearest(body: &Body, joints: impl Iterator<Item = JointId>, point: Vec3) -> Option<JointId> {
    joints.min_by(|&a, &b| body.place(a).distance(point).total_cmp(&body.place(b).distance(point)))
}

fn farthest(body: &Body, joints: impl Iterator<Item = JointId>, point: Vec3) -> Option<JointId> {
    joints.min_by(|&a, &b| body.place(b).distance(point).total_cmp(&body.place(a).distance(point)))
}

/// A limb's roles, among the joints that move vertices. Of several that share a name, the first is the one
/// that lies farthest up the limb.
pub(super) fn limb(body: &Body, limb: Limb, side: Side) -> Option<Roles> {
    let words = vocabulary(limb);
    let has = |joint: JointId, any: &[&str]| body.words(joint).has(any);
    let joints: Vec<_> =
        plain_joints(body, Some(side)).filter(|&joint| !has(joint, DIGITS)).collect();
    let named = |any: &'static [&str]| joints.iter().copied().filter(move |&joint| has(joint, any));
    let tip = body.place(named(words.end).next()?);
    // Mixamo's shin is just a `Leg`.
    let legs = named(&["leg"]).filter(|&joint| limb == Limb::Leg && !has(joint, words.upper));
    let lower = farthest(body, named(words.lower), tip).or_else(|| nearest(body, legs, tip))?;
    let elbow = body.place(lower);
    let end = nearest(body, named(words.end), elbow)?;
    let is_above = |&joint: &JointId| body.distance(joint, end) > body.distance(lower, end) * 1.1;
    let uppers = named(words.upper).filter(|&joint| !has(joint, words.lower)).filter(is_above);
    let upper = farthest(body, uppers, elbow)
        .or_else(|| nearest(body, named(words.start).filter(is_above), elbow))?;
    let (extra, others) = match limb {
        Limb::Arm => (Segment::Base, named(&["clav", "collar", "shoulder"])),
        Limb::Leg => (Segment::Toes, named(&["toe", "ball", "foot"])),
    };
    let others = others.filter(|&joint| joint != upper && joint != end);
    let other = nearest(body, others, body.place(if limb == Limb::Arm { upper } else { end }));
    let segments = [(Segment::Upper, upper), (Segment::Lower, lower), (Segment::End, end)];
    let segments = segments.into_iter().chain(other.map(|joint| (extra, joint)));
    let mut roles: Roles =
        segments.map(|(segment, joint)| (Role::Limb(limb, side, segment), joint)).collect();
    if limb == Limb::Arm {
        roles.extend(fingers(body, side, end, body.distance(lower, end)));
    }
    Some(roles)
}

/// Those within `reach` of the hand. Their names give their order.
fn fingers(body: &Body, side: Side, hand: JointId, reach: f32) -> Roles {
    let is_finger = |&joint: &JointId| {
        !body.words(joint).has(&["carp", "palm", "toe", "foot"])
            && body.distance(joint, hand) < reach
    };
    let mut all: Vec<_> = plain_joints(body, Some(side)).filter(is_finger).collect();
    all.sort_by_key(|&joint| (body.words(joint).count(), body.skeleton.name(joint)));
    let mut roles = Roles::new();
    for finger in 0..FINGERS.len() {
        let is_of_it = |&&joint: &&JointId| {
            FINGERS.iter().rposition(|names| body.words(joint).has(names)) == Some(finger)
        };
        let first = all.iter().find(is_of_it);
        // Corrective joints have further words in their names.
        let is_plain = |&&joint: &&JointId| {
            first.is_some_and(|&first| body.words(joint).count() <= body.words(first).count())
        };
        let joints = (0..3).zip(all.iter().filter(is_of_it).filter(is_plain));
        roles.extend(
            joints.map(|(number, &joint)| (Role::Finger(side, finger as u8, number), joint)),
        );
    }
    roles
}

/// The joints in the middle of the body, from the lowest up, each with its height: 0 at the legs, and 1 at the arms.
pub(super) fn trunk(body: &Body, roles: &Roles) -> Vec<(JointId, f32)> {
    let middle = |limb| {
        let [left, right] =
            Side::BOTH.map(|side| roles.get(&Role::Limb(limb, side, Segment::Upper)));
        Some(body.place(*left?).midpoint(body.place(*right?)))
    };
    let (Some(legs), Some(arms)) = (middle(Limb::Leg), middle(Limb::Arm)) else {
        return Vec::new();
    };
    let rise = arms - legs;
    let named = plain_joints(body, None).filter(|&joint| body.words(joint).has(TRUNK));
    let heights =
        named.map(|joint| (joint, (body.place(joint) - legs).dot(rise) / rise.length_squared()));
    let is_inside = |&(joint, height): &(JointId, f32)| {
        height > -0.5 && body.place(joint).distance(legs + rise * height) < rise.length() * 0.4
    };
    let mut trunk: Vec<_> = heights.filter(is_inside).collect();
    trunk.sort_by(|a, b| a.1.total_cmp(&b.1));
    trunk
}

/// The hips, the chest and the head.
pub(super) fn torso(body: &Body, roles: &Roles) -> Option<Roles> {
    let trunk = trunk(body, roles);
    let named = |any| trunk.iter().find(|(joint, _)| body.words(*joint).is(any));
    let &(hips, _) = named(&["hips", "hip", "pelvis"]).or(trunk.first())?;
    let is_chest = |&&(joint, height): &&(JointId, f32)| {
        height < 0.97 && !body.words(joint).has(&["neck", "head"])
    };
    let &(chest, _) = trunk.iter().rfind(is_chest).filter(|(chest, _)| *chest != hips)?;
    let head = named(&["head"]).or(trunk.last().filter(|(_, height)| *height > 1.0));
    let found = [(Role::Hips, hips), (Role::Chest, chest)].into_iter();
    Some(found.chain(head.map(|&(head, _)| (Role::Head, head))).collect())
}
