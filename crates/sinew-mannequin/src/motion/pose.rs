//! A pose in an animator's terms, and the joint rotations that give it.

use sinew::glam::{DMat3, DQuat, DVec3};

use super::foot::Foot;
use crate::angle::{pitch, roll, yaw};
use crate::rig::{Joint, Side};
use crate::spline::smoothstep;

/// Degrees of lean forward, turn to the left and lean to the right.
pub type Turn = [f64; 3];

/// Degrees, all 0 for a hanging arm with the thumb forward:
///
/// 0. the swing forward,
/// 1. the spread away from the body,
/// 2. the twist outward,
/// 3. the elbow's bend,
/// 4. the wrist's bend towards the little finger,
/// 5. the slant of the swing's plane, top outward.
pub type Arm = [f64; 6];

/// Pairs are left, then right.
#[derive(Clone, Copy)]
pub struct Pose {
    /// Metres from the hips' place at rest.
    pub shift: [f64; 3],
    pub pelvis: Turn,
    /// From the pelvis, shared along the spine.
    pub chest: Turn,
    /// In model space, so that the head stays steady whatever the body does.
    pub gaze: Turn,
    pub arms: [Arm; 2],
    pub feet: [Foot; 2],
}

impl Pose {
    /// A `share` of the way to another.
    pub fn mix(&self, other: &Self, share: f64) -> Self {
        fn mix<const N: usize>(from: [f64; N], to: [f64; N], share: f64) -> [f64; N] {
            std::array::from_fn(|part| from[part] + (to[part] - from[part]) * share)
        }
        let foot = |side: usize| {
            let [from, to] = [self, other].map(|pose| pose.feet[side]);
            let [pitch, splay, toes] =
                mix([from.pitch, from.splay, from.toes], [to.pitch, to.splay, to.toes], share);
            Foot { ankle: from.ankle.lerp(to.ankle, share), pitch, splay, toes }
        };
        Self {
            shift: mix(self.shift, other.shift, share),
            pelvis: mix(self.pelvis, other.pelvis, share),
            chest: mix(self.chest, other.chest, share),
            gaze: mix(self.gaze, other.gaze, share),
            arms: [0, 1].map(|side| mix(self.arms[side], other.arms[side], share)),
            feet: [0, 1].map(foot),
        }
    }

    pub fn hips(&self) -> DVec3 {
        Joint::Hips.offset() + DVec3::from(self.shift)
    }

    /// In parent space, for the same joints in the same order whatever the pose.
    pub fn rotations(&self) -> Vec<(Joint, DQuat)> {
        let (pelvis, half_back) = (turn(self.pelvis), turn(self.chest.map(|angle| angle / 2.0)));
        let look = (pelvis * half_back * half_back).inverse() * turn(self.gaze);
        let half_look = (look + DQuat::IDENTITY).normalize();
        let mut all = vec![
            (Joint::Hips, pelvis),
            (Joint::Spine, half_back),
            (Joint::Chest, half_back),
            (Joint::Neck, half_look),
            (Joint::Head, half_look),
        ];
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            all.extend(arm(side, self.arms[index]));
            all.extend(self.leg(side, self.feet[index]));
        }
        all
    }

    /// Bends the knee so that the ankle is where the foot wants it, with the knee over the toes.
    fn leg(&self, side: Side, foot: Foot) -> [(Joint, DQuat); 4] {
        let pelvis = turn(self.pelvis);
        let hip = self.hips() + pelvis * Joint::Thigh(side).offset();
        let (upper, lower) = (Joint::Shin(side).offset(), Joint::Foot(side).offset());
        let reach = side.point(foot.ankle) - hip;
        let (distance, toward) = (reach.length(), reach.normalize());
        let heading = side.rotation(yaw(foot.splay));
        let hinge = (heading * DVec3::X).reject_from_normalized(toward).normalize();

        let along = (distance + (upper.length_squared() - lower.length_squared()) / distance) / 2.0;
        let out = (upper.length_squared() - along * along).max(0.0).sqrt();
        let knee = toward * along + toward.cross(hinge) * out;
        let aim = |rest, now| limb_frame(now, hinge) * limb_frame(rest, DVec3::X).inverse();
        let (thigh, shin) = (aim(upper, knee), aim(lower, reach - knee));
        [
            (Joint::Thigh(side), pelvis.inverse() * thigh),
            (Joint::Shin(side), thigh.inverse() * shin),
            (Joint::Foot(side), shin.inverse() * heading * pitch(foot.pitch)),
            (Joint::Toe(side), pitch(-foot.toes)),
        ]
    }
}

fn turn([forward, left, right]: Turn) -> DQuat {
    yaw(left) * pitch(forward) * roll(right)
}

fn limb_frame(down: DVec3, hinge: DVec3) -> DQuat {
    let up = -down.normalize();
    DQuat::from_mat3(&DMat3::from_cols(hinge, up, hinge.cross(up)))
}

fn arm(side: Side, [swing, spread, twist, elbow, wrist, slant]: Arm) -> [(Joint, DQuat); 4] {
    let upper = roll(-slant) * pitch(-swing) * roll(spread) * yaw(twist);
    // The collarbone follows the elbow: forward and back, and up once the arm is high.
    let to_elbow = upper * DVec3::NEG_Y;
    let collar = yaw(-14.0 * to_elbow.z) * roll(18.0 * smoothstep(-0.9, 0.9, to_elbow.y) - 2.0);
    [
        (Joint::Shoulder(side), collar),
        (Joint::UpperArm(side), collar.inverse() * upper),
        (Joint::Forearm(side), pitch(-elbow)),
        (Joint::Hand(side), pitch(wrist)),
    ]
    .map(|(joint, left)| (joint, side.rotation(left)))
}
