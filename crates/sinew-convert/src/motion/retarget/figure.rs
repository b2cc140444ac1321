//! A humanoid, and how it gets from its reference pose to a T-pose that faces +Z.

use sinew::glam::{Mat3, Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::{JointId, Transform};

use super::puppet::{Pull, Puppet};
use super::turning::arc;
use crate::anatomy::{Body, Humanoid, Limb, Reference, Role, Segment, Side, nearest_axis};
use crate::motion::draft::Draft;
use crate::motion::gait::{LEVEL, Sole, floor_of};
use crate::motion::sampling::percentile;

pub(super) struct Figure<'a> {
    pub body: &'a Body,
    pub humanoid: &'a Humanoid,
    pub reference: Reference,
    /// From the model's space to the common one, which differ by quarter turns.
    pub upright: Quat,
    /// The height of a standing ankle, in the common space.
    pub standing: f32,
    /// Whether the reference is a T-pose or an A-pose.
    pub neutral: bool,
    /// From the reference to the T-pose in the common space, for the joints that have a role.
    turns: Vec<Option<Quat>>,
}

impl<'a> Figure<'a> {
    pub fn new(body: &'a Body, humanoid: &'a Humanoid, reference: Reference) -> Self {
        let attitude = reference.attitude(humanoid);
        let mut figure = Self {
            body,
            humanoid,
            upright: squared(attitude).inverse(),
            standing: 0.0,
            neutral: reference.flaw(body, humanoid).is_none(),
            turns: vec![None; body.skeleton.len()],
            reference,
        };
        figure.turns[humanoid.hips().index()] = Some(attitude.inverse());
        figure.square_chest();
        Limb::ALL.into_iter().for_each(|(limb, side)| figure.straighten(limb, side));
        Side::BOTH.into_iter().for_each(|side| figure.flatten_hand(side));
        let ankles =
            Side::BOTH.map(|side| (figure.upright * figure.reference.place(figure.ankle(side))).y);
        Self { standing: ankles[0].min(ankles[1]), ..figure }
    }

    /// What takes a joint from the reference to the T-pose. One without a role goes with its parent.
    pub fn turn(&self, joint: JointId) -> Quat {
        self.body.lineage(joint).find_map(|above| self.turns[above.index()]).unwrap_or(self.upright)
    }

    /// From one joint to another in the T-pose, where both move with the first.
    pub fn bone(&self, from: JointId, to: JointId) -> Vec3 {
        self.turn(from) * (self.reference.place(to) - self.reference.place(from))
    }

    /// What gives a joint's turn away from the T-pose, in the common space, from its place in the model.
    pub fn gauge(&self, joint: JointId) -> impl Fn(Mat3x4) -> Quat + use<> {
        let undo = self.reference.model.joint(joint).inverse().unwrap_or_default();
        let (upright, back) = (self.upright, self.turn(joint).inverse());
        move |posed| upright * Transform::from_matrix(posed * undo).rotation * back
    }

    /// What asks a joint for a turn away from the T-pose, in the common space.
    pub fn pull(&self, joint: JointId, turn: Quat) -> Pull {
        Pull { turn: Some(self.upright.inverse() * turn * self.turn(joint)), place: None }
    }

    /// From the point between its legs to one of its joints, in the T-pose.
    pub fn out_from_middle(&self, joint: JointId) -> Vec3 {
        let middle = self.reference.middle(self.humanoid, Limb::Leg);
        self.turn(self.humanoid.hips()) * (self.reference.place(joint) - middle)
    }

    /// What puts it in the T-pose, where the reference stands.
    pub fn t_pose_pulls(&self) -> Vec<Pull> {
        let pull =
            |joint: JointId| self.turns[joint.index()].map(|_| self.pull(joint, Quat::IDENTITY));
        let mut pulls: Vec<_> =
            self.body.skeleton.joints().map(|joint| pull(joint).unwrap_or_default()).collect();
        let hips = self.humanoid.hips();
        let middle = self.reference.middle(self.humanoid, Limb::Leg);
        pulls[hips.index()].place =
            Some(middle + self.upright.inverse() * self.out_from_middle(hips));
        pulls
    }

    /// Each joint in the T-pose, in the common space.
    pub fn t_pose(&self) -> Vec<Mat3x4> {
        self.in_common_space(Puppet::new(self.body, &self.reference).pose(&self.t_pose_pulls()))
    }

    pub fn in_common_space(&self, model: Vec<Mat3x4>) -> Vec<Mat3x4> {
        let upright = Transform::from_rotation(self.upright).to_matrix();
        model.into_iter().map(|joint| upright * joint).collect()
    }

    /// A joint's places in the common space.
    pub fn path(&self, track: &[Mat3x4]) -> Vec<Vec3> {
        track.iter().map(|posed| self.upright * posed.translation()).collect()
    }

    /// The joints above the hips that are on the floor, nearest first.
    pub fn floor_roots(&self) -> impl Iterator<Item = JointId> {
        let height = |joint| (self.upright * self.reference.place(joint)).y.abs();
        let above = self.body.lineage(self.humanoid.hips()).skip(1);
        above.filter(move |&joint| height(joint) < self.leg_length() * 0.2)
    }

    /// Without a foot, the leg's last joint.
    pub fn ankle(&self, side: Side) -> JointId {
        let (_, lower, end) = self.humanoid.limb(self.body, Limb::Leg, side);
        end.unwrap_or(lower)
    }

    /// The ankle and the ball, or the ankle twice.
    pub fn sole(&self, side: Side) -> [JointId; 2] {
        [self.ankle(side), self.humanoid.ball(self.body, side).unwrap_or(self.ankle(side))]
    }

    /// How high those two are while the foot stands flat.
    pub fn standing_heights(&self, side: Side) -> [f32; 2] {
        let [ankle, ball] = self.sole(side);
        [self.standing, self.standing + self.bone(ankle, ball).y]
    }

    /// The lengths of a limb's halves.
    pub fn lengths(&self, limb: Limb, side: Side) -> [f32; 2] {
        let (upper, lower, end) = self.humanoid.limb(self.body, limb, side);
        [self.bone(upper, lower).length(), self.bone(lower, end.unwrap_or(lower)).length()]
    }

    pub fn arm_length(&self) -> f32 {
        Side::BOTH.iter().flat_map(|&side| self.lengths(Limb::Arm, side)).sum::<f32>() / 2.0
    }

    pub fn leg_length(&self) -> f32 {
        Side::BOTH.iter().flat_map(|&side| self.lengths(Limb::Leg, side)).sum::<f32>() / 2.0
    }

    /// Whether the reference stands on the floor at height 0.
    pub fn is_grounded(&self) -> bool {
        self.neutral && (-0.05..0.6).contains(&(self.standing / self.leg_length()))
    }

    /// Takes from a source's motion what its reference cannot tell: which way is up, how its feet are
    /// when flat, and where the floor is.
    pub fn learn_from(&mut self, drafts: &[Draft]) -> sinew::Result<()> {
        let [left, right] = Side::BOTH.map(|side| self.sole(side));
        let trunk = [self.humanoid.hips(), self.humanoid.uppers(Limb::Arm)[0]];
        let joints = [left, right, trunk].concat();
        let mut tracks: [Vec<Mat3x4>; 6] = Default::default();
        for draft in drafts {
            let (_, recorded) = draft.record(&self.body.skeleton, &joints)?;
            tracks.iter_mut().zip(recorded).for_each(|(all, more)| all.extend(more));
        }
        let [feet @ .., hips, shoulder] = &tracks;
        let rise: Vec3 =
            shoulder.iter().zip(hips).map(|(a, b)| a.translation() - b.translation()).sum();
        let rests_lying = nearest_axis(rise) == Vec3::Y && (self.upright * Vec3::Y).y < 0.5;
        let grounded = self.is_grounded() && !rests_lying;
        self.upright = if rests_lying { Quat::IDENTITY } else { self.upright };
        // Far below any floor, so that only the motion counts.
        self.standing = if grounded { self.standing } else { -self.leg_length() };
        let mut soles = Vec::new();
        for (side, [ankle, ball]) in Side::BOTH.into_iter().zip(feet.as_chunks().0) {
            let paths = [self.path(ankle), self.path(ball)];
            if !grounded {
                let flat = self.flat_frames(&paths[0], &self.path(hips));
                self.level(self.ankle(side), ankle, &flat);
                let toes = self.humanoid.get(Role::Limb(Limb::Leg, side, Segment::Toes));
                toes.into_iter().for_each(|toes| self.level(toes, ball, &flat));
            }
            soles.push(Sole { paths, standing: self.standing_heights(side) });
        }
        let seconds = drafts.iter().map(|draft| draft.duration).reduce(f64::min).unwrap_or(0.0);
        self.standing += floor_of(&soles, seconds, self.leg_length());
        Ok(())
    }

    /// Those of a standing figure in which the ankle is lowest.
    fn flat_frames(&self, ankle: &[Vec3], hips: &[Vec3]) -> Vec<usize> {
        let stands = |&frame: &usize| hips[frame].y - ankle[frame].y > self.leg_length() * 0.7;
        let mut frames: Vec<_> = (0..ankle.len()).filter(stands).collect();
        frames.sort_by(|&a, &b| ankle[a].y.total_cmp(&ankle[b].y));
        frames.truncate(frames.len().div_ceil(3));
        frames
    }

    /// Makes a joint's T-pose as level as it mostly is in some frames.
    fn level(&mut self, joint: JointId, track: &[Mat3x4], frames: &[usize]) {
        let gauge = self.gauge(joint);
        let ups: Vec<_> =
            frames.iter().map(|&frame| gauge(track[frame]).inverse() * Vec3::Y).collect();
        let up = Vec3::from([0, 1, 2].map(|axis| percentile(50, ups.iter().map(|up| up[axis]))));
        if up.y > 0.5 {
            self.add_turn(joint, arc(up, Vec3::Y));
        }
    }

    /// Turns a joint further in the T-pose.
    fn add_turn(&mut self, joint: JointId, turn: Quat) {
        self.turns[joint.index()] = Some(turn * self.turn(joint));
    }

    fn square_chest(&mut self) {
        let [left, right] = self.humanoid.uppers(Limb::Arm);
        let chest = self.humanoid.chest();
        let across = self.bone(chest, left) - self.bone(chest, right);
        if !self.neutral && chest != self.humanoid.hips() {
            self.add_turn(chest, arc(across, Vec3::X));
        }
    }

    fn straighten(&mut self, limb: Limb, side: Side) {
        let (upper, lower, end) = self.humanoid.limb(self.body, limb, side);
        let along = limb.along(side);
        let spread = arc(self.bone(upper, lower), along);
        self.add_turn(upper, spread);
        let Some(end) = end else { return };
        // A bent joint shows its hinge, and so the twist.
        let second = self.bone(lower, end).normalize_or_zero();
        let bend = second.reject_from_normalized(along);
        let twist = bend.cross(limb.bends()).dot(along).atan2(bend.dot(limb.bends()));
        if bend.length() > 0.25 && (!self.neutral || twist.abs() < 1.0) {
            self.add_turn(upper, Quat::from_axis_angle(along, twist));
        }
        self.add_turn(lower, arc(self.bone(lower, end), along));
        // Feet that stand a little apart are flat already. Legs that are swung out take them along.
        let flat = limb == Limb::Leg && self.neutral && spread.angle_between(Quat::IDENTITY) < 0.26;
        self.turns[end.index()] = Some(self.turn(if flat { self.humanoid.hips() } else { lower }));
        let ball = self.humanoid.ball(self.body, side);
        if let Some(ball) = ball.filter(|_| limb == Limb::Leg && !self.neutral) {
            self.add_turn(end, arc(self.bone(end, ball) * LEVEL, Vec3::Z));
        }
    }

    /// Palm down, with straight fingers. The thumb stays as it is to the hand.
    fn flatten_hand(&mut self, side: Side) {
        let finger = |finger, joint| self.humanoid.get(Role::Finger(side, finger, joint));
        let Some(hand) = self.humanoid.get(Role::Limb(Limb::Arm, side, Segment::End)) else {
            return;
        };
        let along = Limb::Arm.along(side);
        let outer = finger(4, 0).or(finger(3, 0));
        if let Some((index, outer)) = finger(1, 0).zip(outer) {
            let [index, outer] = [index, outer].map(|knuckle| self.bone(hand, knuckle));
            let aimed = arc(index + outer, along);
            let across = (aimed * (index - outer)).reject_from_normalized(along);
            let roll = across.cross(Vec3::Z).dot(along).atan2(across.z);
            self.add_turn(hand, Quat::from_axis_angle(along, roll) * aimed);
        }
        for number in 1..5 {
            let joints: Vec<_> = (0..3).filter_map(|joint| finger(number, joint)).collect();
            for bone in joints.windows(2) {
                self.add_turn(bone[0], arc(self.bone(bone[0], bone[1]), along));
            }
        }
    }
}

/// The nearest rotation that takes axes to axes.
fn squared(rotation: Quat) -> Quat {
    let up = nearest_axis(rotation * Vec3::Y);
    let left = nearest_axis((rotation * Vec3::X).reject_from_normalized(up));
    Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up)))
}
