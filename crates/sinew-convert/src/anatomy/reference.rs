//! The pose that a rig's motion is measured from.

use sinew::glam::{Mat3, Quat, Vec3};
use sinew::pose::{ModelPose, Pose};
use sinew::rig::{Limb, Side};
use sinew::{Asset, JointId, Transform};

use super::body::Body;
use super::humanoid::Humanoid;

#[derive(Clone)]
pub(crate) struct Reference {
    pub local: Pose,
    pub model: ModelPose,
}

impl Reference {
    pub fn new(local: Pose) -> Self {
        Self { model: to_model(&local), local }
    }

    /// The rest pose, unless that is some frame of a clip and the bind pose is a neutral one.
    pub fn of(model: &Asset, body: &Body, humanoid: Option<&Humanoid>) -> Self {
        let rest = Self::new(Pose::new(model.skeleton()));
        let is_neutral = |pose: &Self| humanoid.is_none_or(|it| pose.flaw(body, it).is_none());
        if is_neutral(&rest) {
            return rest;
        }
        Some(Self::new(bind_pose(model))).filter(is_neutral).unwrap_or(rest)
    }

    pub fn place(&self, joint: JointId) -> Vec3 {
        self.model.joint(joint).translation()
    }

    /// The point between the left and the right limb.
    pub fn middle(&self, humanoid: &Humanoid, limb: Limb) -> Vec3 {
        let [left, right] = humanoid.uppers(limb).map(|joint| self.place(joint));
        left.midpoint(right)
    }

    /// What takes the figure from facing +Z with Y up to how it stands. A slight lean is its posture.
    pub fn attitude(&self, humanoid: &Humanoid) -> Quat {
        let spine = self.middle(humanoid, Limb::Arm) - self.middle(humanoid, Limb::Leg);
        let (spine, axis) = (spine.normalize_or(Vec3::Y), nearest_axis(spine));
        let up = if spine.dot(axis) > 0.9 { axis } else { spine };
        let left = self.across(humanoid).try_normalize().unwrap_or(Vec3::X);
        let forward = left.cross(up).try_normalize().unwrap_or(left.any_orthonormal_vector());
        Quat::from_mat3(&Mat3::from_cols(left, forward.cross(left), forward))
    }

    /// Why it is not a T-pose or an A-pose, if it is not.
    pub fn flaw(&self, body: &Body, humanoid: &Humanoid) -> Option<&'static str> {
        let upright = self.attitude(humanoid).inverse();
        let halves = |limb, side: Side| {
            let (upper, lower, end) = humanoid.limb(body, limb, side);
            let mirror = Vec3::new(Limb::Arm.along(side).x, 1.0, 1.0);
            let bone = |from, to| {
                (upright * (self.place(to) - self.place(from))).normalize_or_zero() * mirror
            };
            [bone(upper, lower), end.map_or(bone(upper, lower), |end| bone(lower, end))]
        };
        let [arm, other_arm, leg, other_leg] = Limb::ALL.map(|(limb, side)| halves(limb, side));
        let apart = |a: Vec3, b: Vec3, degrees: f32| a.dot(b) < degrees.to_radians().cos();
        let differ = |a: [Vec3; 2], b: [Vec3; 2]| apart(a[0], b[0], 8.0) || apart(a[1], b[1], 8.0);
        let flaws = [
            (differ(arm, other_arm) || differ(leg, other_leg), "its left and right differ"),
            (apart(arm[0], Vec3::X, 65.0), "its arms are not spread"),
            (apart(arm[0], arm[1], 55.0) || apart(leg[0], leg[1], 40.0), "its limbs are bent"),
        ];
        flaws.into_iter().find_map(|(holds, flaw)| holds.then_some(flaw))
    }

    /// Whether no body could stand so, as when a capture lays all its bones along one axis.
    pub fn is_folded(&self, body: &Body, humanoid: &Humanoid) -> bool {
        let spine = self.middle(humanoid, Limb::Arm) - self.middle(humanoid, Limb::Leg);
        let bone = |limb, side| {
            let (upper, lower, _) = humanoid.limb(body, limb, side);
            (self.place(lower) - self.place(upper)).normalize_or_zero()
        };
        let [left_arm, right_arm, left_leg, right_leg] =
            Limb::ALL.map(|(limb, side)| bone(limb, side));
        let is_along = |a: Vec3, b: Vec3| a.cross(b).length() < 0.05;
        let is_one_line =
            [right_arm, left_leg, right_leg].into_iter().all(|bone| is_along(bone, left_arm));
        let hangs_down = is_along(spine.normalize_or_zero(), left_leg) && spine.dot(left_leg) < 0.0;
        (is_one_line && !hangs_down) || left_leg.dot(spine.normalize_or_zero()) > 0.7
    }

    /// From the right side to the left.
    fn across(&self, humanoid: &Humanoid) -> Vec3 {
        let across = |limb| {
            let [left, right] = humanoid.uppers(limb).map(|joint| self.place(joint));
            Some(left - right).filter(|across| *across != Vec3::ZERO)
        };
        across(Limb::Leg).or(across(Limb::Arm)).unwrap_or_default()
    }
}

pub(crate) fn to_model(pose: &Pose) -> ModelPose {
    let mut model = ModelPose::new(pose.skeleton());
    pose.to_model(&mut model).expect("both poses are of one skeleton");
    model
}

pub(crate) fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// The rest pose, with the rotations that bones had to their parents when the skin was bound.
fn bind_pose(model: &Asset) -> Pose {
    let skeleton = model.skeleton();
    let mut pose = Pose::new(skeleton);
    let mut offsets = vec![None; skeleton.len()];
    model.skin().bones().for_each(|bone| offsets[bone.joint.index()] = Some(bone.offset));
    for joint in skeleton.joints() {
        let above = skeleton.parent(joint).and_then(|parent| offsets[parent.index()]);
        let inverse = offsets[joint.index()].and_then(|offset| offset.inverse());
        let (Some(above), Some(inverse)) = (above, inverse) else { continue };
        let bound = Transform::from_matrix(above * inverse);
        pose.set_rotation(joint, bound.with_signs_of(skeleton.rest(joint).scale).rotation);
    }
    pose
}
