//! Measuring a retargeting, so that one that is plainly wrong is never silent.

use std::collections::BTreeMap;

use sinew::glam::Vec3;
use sinew::math::Mat3x4;
use sinew::{JointId, Time};

use super::figure::Figure;
use super::floor::Contacts;
use super::rigging::{Motion, Rigging};
use crate::anatomy::{Limb, Role, Segment, Side, to_model};
use crate::motion::draft::Draft;
use crate::warning::{Cause, Item, Warning};

pub(super) const ROLES: &str =
    "if the joints in the map are the wrong ones, name the right ones in a recipe's `roles`";
/// The most frames of a clip that are measured.
const FRAMES: usize = 60;

pub(super) struct Doubt {
    /// Of the doubts of one kind, only the worst is told.
    kind: &'static str,
    /// How many times its limit the measure is.
    excess: f32,
    joint: String,
    finding: String,
    cure: &'static str,
}

impl Doubt {
    pub fn in_clip(self, clip: &str) -> Self {
        Self { finding: format!("{}, in clip {clip:?}", self.finding), ..self }
    }
}

pub(super) fn worst(doubts: impl Iterator<Item = Doubt>) -> Vec<Warning> {
    let mut kinds = BTreeMap::<_, Doubt>::new();
    for doubt in doubts.filter(|doubt| doubt.excess > 1.0) {
        if kinds.get(doubt.kind).is_none_or(|known| doubt.excess > known.excess) {
            kinds.insert(doubt.kind, doubt);
        }
    }
    let warning = |doubt: Doubt| {
        Cause::Implausible(doubt.finding, doubt.cure).about(Item::Joint, doubt.joint)
    };
    kinds.into_values().map(warning).collect()
}

fn some_frames(frames: usize) -> impl Iterator<Item = usize> + Clone {
    (0..frames).step_by(frames.div_ceil(FRAMES))
}

fn name(figure: &Figure<'_>, joint: JointId) -> String {
    figure.body.skeleton.name(joint).into()
}

/// What is odd of either rig, and vertices that nothing moves.
pub(super) fn of_rigs([source, target]: &[Figure<'_>; 2]) -> impl Iterator<Item = Doubt> {
    of_rig(source, "the clips' file")
        .into_iter()
        .chain(of_rig(target, "the model"))
        .chain(left_behind(target))
}

/// Limbs that no body has, hips that are not at the legs, and feet that point backwards.
pub(super) fn of_rig(figure: &Figure<'_>, rig: &str) -> Vec<Doubt> {
    let hips = figure.humanoid.hips();
    let [legs, arms] =
        [Limb::Leg, Limb::Arm].map(|limb| figure.reference.middle(figure.humanoid, limb));
    let mut doubts = vec![Doubt {
        kind: "hips",
        excess: (figure.reference.place(hips) - legs).dot(arms - legs)
            / arms.distance_squared(legs)
            / 0.9,
        joint: name(figure, hips),
        finding: format!("as the hips of {rig} it is as high as the shoulders"),
        cure: ROLES,
    }];
    for (limb, side) in Limb::ALL {
        let [upper, lower] = figure.lengths(limb, side);
        let twin = figure.lengths(limb, Side::BOTH[1 - side as usize])[0];
        let ratio = |a: f32, b: f32| (a / b).max(b / a);
        let role = Role::Limb(limb, side, Segment::Upper);
        doubts.push(Doubt {
                kind: "proportions",
                excess: (if lower > 0.0 { ratio(upper, lower) / 5.0 } else { 0.0 }).max(ratio(upper, twin) / 1.5),
                joint: name(figure, figure.humanoid.uppers(limb)[side as usize]),
                finding: format!("as the {role} of {rig} it is {upper:.3} long, with {lower:.3} below it and {twin:.3} on the other side"),
                cure: ROLES,
            });
    }
    let [ankle, ball] = figure.sole(Side::Left);
    let is_toe = figure.neutral
        && figure.humanoid.get(Role::Limb(Limb::Leg, Side::Left, Segment::Toes)).is_some();
    doubts.extend(is_toe.then(|| Doubt {
        kind: "facing",
        excess: -figure.bone(ankle, ball).normalize_or_zero().z / 0.4,
        joint: name(figure, ankle),
        finding: format!("this foot of {rig} points backwards, as if left and right were swapped"),
        cure: "swap the sides in a recipe's `roles`, or export it without mirroring",
    }));
    doubts
}

fn left_behind(figure: &Figure<'_>) -> Option<Doubt> {
    let Figure { body, humanoid, .. } = figure;
    let is_left = |&joint: &JointId| {
        let is_aloft = (figure.upright * figure.reference.place(joint)).y
            > figure.standing + figure.leg_length() * 0.1;
        let is_in_body =
            body.is_within(joint, humanoid.hips()) || body.is_within(humanoid.hips(), joint);
        body.bends_a_mesh(joint) && !is_in_body && (is_aloft || body.words(joint).side.is_some())
    };
    let joint = body.skeleton.joints().find(is_left)?;
    Some(Doubt {
        kind: "left behind",
        excess: 2.0,
        joint: name(figure, joint),
        finding:
            "it moves vertices of the model, but no part of the body carries it, so it stays behind"
                .into(),
        cure: "hang it on the body before exporting, or drop its mesh in a recipe's `meshes`",
    })
}

/// Bones that change their length, and knees that bend the wrong way. `acted` is in the common space.
pub(super) fn of_source(
    figure: &Figure<'_>,
    frames: usize,
    acted: &dyn Fn(JointId, usize) -> Mat3x4,
) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for (limb, side) in Limb::ALL {
        let (upper, lower, end) = figure.humanoid.limb(figure.body, limb, side);
        let bone =
            |from, to, frame| acted(to, frame).translation() - acted(from, frame).translation();
        let rest = figure.lengths(limb, side)[0];
        let lengths = some_frames(frames).map(|frame| bone(upper, lower, frame).length() / rest);
        let nearest =
            lengths.min_by(|a, b| (a - 1.0).abs().total_cmp(&(b - 1.0).abs())).unwrap_or(1.0);
        doubts.push(Doubt {
            kind: "stretch",
            excess: (nearest - 1.0).abs() / 0.5,
            joint: name(figure, upper),
            finding: format!("its bone is {nearest:.2} times as long as at rest, so the body's travel is scaled wrongly"),
            cure: "give a file of the rig at the clip's own size as --reference",
        });
        let Some(end) = end.filter(|_| limb == Limb::Leg) else { continue };
        let gauge = figure.gauge(upper);
        let back = sinew::Transform::from_rotation(figure.upright.inverse()).to_matrix();
        let bend = |frame| {
            gauge(back * acted(upper, frame)).inverse()
                * bone(lower, end, frame).normalize_or_zero()
        };
        let mean = some_frames(frames).map(bend).sum::<Vec3>() / some_frames(frames).count() as f32;
        doubts.push(Doubt {
            kind: "knees",
            excess: -mean.dot(limb.bends()) / 0.3,
            joint: name(figure, lower),
            finding: "this knee bends forwards, so the legs may be twisted or the sides swapped".into(),
            cure: "give a file of the rig in a T-pose as --reference, or swap the sides in a recipe's `roles`",
        });
    }
    doubts
}

/// Flesh that is still in the floor.
pub(super) fn of_floor(contacts: &Contacts<'_>, motion: &Motion) -> Option<Doubt> {
    let figure = contacts.rigging.figure;
    let lowest = some_frames(motion.hips.len())
        .filter(|&frame| contacts.is_above(frame) == 1.0)
        .filter_map(|frame| {
            let pose = contacts.rigging.pose(motion, frame);
            let acted =
                contacts.shapes[0].clearance(|_| true, |joint| (contacts.acted)(joint, frame));
            let (joint, clearance) =
                contacts.shapes[1].lowest(|_| true, |joint| pose[joint.index()])?;
            Some((joint, clearance - acted.min(0.0) * contacts.stride.scale))
        });
    let (joint, clearance) = lowest.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(Doubt {
        kind: "floor",
        excess: -clearance / (figure.leg_length().max(figure.arm_length()) * 0.2),
        joint: name(figure, joint),
        finding: format!("it goes {:.2} m into the floor", -clearance),
        cure: ROLES,
    })
}

/// Limbs that the clip, as it is written, does not put where they were meant to be.
pub(super) fn of_result(
    rigging: &Rigging<'_>,
    motion: &Motion,
    draft: &Draft,
    times: &[Time],
) -> Vec<Doubt> {
    let figure = rigging.figure;
    let mut doubts = Vec::new();
    for frame in some_frames(times.len()) {
        let pose = to_model(&draft.pose_at(&figure.body.skeleton, times[frame]));
        for (limb, side) in Limb::ALL {
            let (upper, lower, end) = figure.humanoid.limb(figure.body, limb, side);
            for (half, (from, to)) in [(upper, Some(lower)), (lower, end)].into_iter().enumerate() {
                let link =
                    rigging.link_of(Role::Limb(limb, side, [Segment::Upper, Segment::Lower][half]));
                let Some((link, to)) = link.zip(to) else { continue };
                let found = figure.upright
                    * (pose.joint(to).translation() - pose.joint(from).translation());
                let degrees =
                    found.angle_between(motion.turns[link][frame] * limb.along(side)).to_degrees();
                let stretch = found.length() / figure.lengths(limb, side)[half];
                let excess = (degrees / 5.0).max((stretch - 1.0).abs() / 0.1);
                doubts.extend((excess > 1.0).then(|| Doubt {
                    kind: "result",
                    excess,
                    joint: name(figure, from),
                    finding: format!("its bone points {degrees:.0}° off, at {stretch:.2} times its length"),
                    cure: "apply any uneven scale in the model's rig before exporting, and `map` no joint within a limb",
                }));
            }
        }
    }
    doubts
}
