//! Hands that meet in the source meet on the target, and those on the floor stay on it.

use sinew::JointId;
use sinew::glam::Vec3;
use sinew::math::Mat3x4;

use super::describe::grip;
use super::figure::Figure;
use super::floor::Contacts;
use super::rigging::Motion;
use super::shape::Region;
use super::smoothing::{smoothed, softened};
use super::turning::{nearness, reach};
use crate::anatomy::{Limb, Role, Segment, Side};

/// Palms meet up to the first of these distances, in arms, and are apart from the second.
const MEET: [f32; 2] = [0.35, 0.65];
/// The most that an arm is raised to get its elbow out of the floor.
const RAISE: f32 = 1.6;
/// The farthest that a hand reaches down for the floor, in arms.
const STRETCH: f32 = 0.25;
/// The farthest that it is drawn up, since an arm that folds whirls round as its hand passes the shoulder.
const DRAW: f32 = 0.4;
/// The sine of the bend from which on an elbow keeps to its own plane.
const BENT: f32 = 0.5;

#[derive(Clone, Copy)]
struct Arm {
    joints: [JointId; 3],
    /// In the hand's space.
    palm: Vec3,
}

fn arms(figure: &Figure<'_>) -> Option<[Arm; 2]> {
    let t_pose = figure.t_pose();
    let [left, right] = Side::BOTH.map(|side| {
        let (upper, lower, hand) = figure.humanoid.limb(figure.body, Limb::Arm, side);
        let hand = hand?;
        Some(Arm { joints: [upper, lower, hand], palm: grip(figure, &t_pose, side).translation() })
    });
    Some([left?, right?])
}

pub(super) fn place(contacts: &Contacts<'_>, motion: &mut Motion) {
    let Some(own) = arms(contacts.rigging.figure) else { return };
    arms(contacts.source).into_iter().for_each(|acting| meet(contacts, acting, own, motion));
    for (side, arm) in Side::BOTH.into_iter().zip(own) {
        let hand = Region::End(Limb::Arm, side);
        for (frame, rise) in rises(contacts, hand, motion).into_iter().enumerate() {
            move_hand(contacts, (side, arm), Vec3::Y * rise, motion, frame);
        }
        let is_of_arm = |region| region == hand || region == Region::Limb(Limb::Arm, side);
        contacts.raise(arm.joints[0], is_of_arm, RAISE, motion);
    }
}

fn meet(contacts: &Contacts<'_>, acting: [Arm; 2], arms: [Arm; 2], motion: &mut Motion) {
    let Contacts { rigging, source, acted, stride, .. } = *contacts;
    let scale = rigging.figure.arm_length() / source.arm_length();
    let gap = |frame| {
        let [left, right] = acting.map(|arm| acted(arm.joints[2], frame).transform_point(arm.palm));
        left - right
    };
    let share = |frame| nearness(gap(frame).length() / source.arm_length(), MEET[0], MEET[1]);
    let shares = softened(&Vec::from_iter((0..motion.hips.len()).map(share)), stride);
    for (frame, share) in
        shares.into_iter().enumerate().filter(|&(_, share)| share > 0.0 && scale.is_normal())
    {
        let steps = to_meet(arms, &rigging.pose(motion, frame), gap(frame) * scale);
        for (arm, step) in Side::BOTH.into_iter().zip(arms).zip(steps) {
            move_hand(contacts, arm, step * share, motion, frame);
        }
    }
}

/// How far a hand must rise in each frame, to be on the floor where the source's is, and never in it.
fn rises(contacts: &Contacts<'_>, hand: Region, motion: &Motion) -> Vec<f32> {
    let frames = 0..motion.hips.len();
    let found: Vec<_> = frames
        .clone()
        .map(|frame| contacts.clearance(|region| region == hand, motion, frame))
        .collect();
    let length = contacts.rigging.figure.arm_length();
    let touch = |frame: usize| {
        contacts.to_touch(|region| region == hand, found[frame], frame).max(-length * STRETCH)
    };
    let touches = smoothed(&Vec::from_iter(frames.clone().map(touch)), contacts.stride);
    let depth = |frame: usize| (-found[frame] - touches[frame]).max(0.0) * contacts.is_above(frame);
    let lifts = softened(&Vec::from_iter(frames.map(depth)), contacts.stride);
    touches.iter().zip(lifts).map(|(touch, lift)| (touch + lift).min(length * DRAW)).collect()
}

/// How each hand must move for the left palm to be at `gap` from the right one, where both arms can reach.
fn to_meet(arms: [Arm; 2], pose: &[Mat3x4], gap: Vec3) -> [Vec3; 2] {
    let [left, right] = arms.map(|arm| pose[arm.joints[2].index()].transform_point(arm.palm));
    let closing = (gap - (left - right)) / 2.0;
    let mut moves = [closing, -closing];
    for _ in 0..16 {
        for (index, arm) in arms.into_iter().enumerate() {
            let [shoulder, elbow, wrist] =
                arm.joints.map(|joint| pose[joint.index()].translation());
            let way = wrist + moves[index] - shoulder;
            let excess =
                way - way.clamp_length_max(shoulder.distance(elbow) + elbow.distance(wrist));
            moves = moves.map(|step| step - excess);
        }
    }
    moves
}

/// The hand keeps its turn.
fn move_hand(
    contacts: &Contacts<'_>,
    (side, arm): (Side, Arm),
    step: Vec3,
    motion: &mut Motion,
    frame: usize,
) {
    let links = [Segment::Upper, Segment::Lower]
        .map(|half| contacts.rigging.link_of(Role::Limb(Limb::Arm, side, half)));
    let ([Some(upper), Some(lower)], true) = (links, step != Vec3::ZERO) else { return };
    let pose = contacts.rigging.pose(motion, frame);
    let [shoulder, elbow, wrist] = arm.joints.map(|joint| pose[joint.index()].translation());
    let halves = [elbow - shoulder, wrist - elbow];
    let hinge = motion.turns[upper][frame] * Limb::Arm.along(side).cross(Limb::Arm.bends());
    let plane = halves[0].normalize_or_zero().cross(halves[1].normalize_or_zero());
    let hinge = plane + hinge * BENT * nearness(plane.length(), 0.0, BENT);
    let further = reach(halves, hinge, wrist + step - shoulder);
    for (link, turn) in [upper, lower].into_iter().zip(further) {
        motion.turns[link][frame] = turn * motion.turns[link][frame];
    }
}
