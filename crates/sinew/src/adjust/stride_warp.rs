//! Stride and orientation warping.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::Vec3;

use super::{Stage, StateReader, StateWriter, World};
use crate::error::ensure;
use crate::ik::{Body, Goal, TwoBone, find_legs, turn};
use crate::math::{quat, yaw_between};
use crate::{Clip, JointId, Result, Skeleton, Time};

/// The most that the pelvis turns, in radians,
const TWIST: f32 = 1.05;
/// and how many radians it does in a second.
const TWIST_SPEED: f32 = 6.0;
/// Beyond the second of these angles the cycle goes backwards, until it is within the first again.
const BACKWARDS: [f32; 2] = [PI * 0.52, PI * 0.6];
/// The longest stride, as a share of the clip's.
const LONGEST: f32 = 1.5;
/// The one that [`StrideWarp::pace`] leaves to the warp.
const COMFORTABLE: f32 = 1.2;

/// Has the legs step at the character's own velocity, so that one forward cycle serves any speed and direction.
/// The pelvis turns to the way that it goes, and the spine turns back.
///
/// [Add it](crate::Player::add_stage) before any [`Feet`](crate::ik::Feet), and pose with
/// [`evaluate_on`](crate::Player::evaluate_on). It goes by the clips' [strides](Clip::stride), also in a blend.
#[derive(Clone, Debug)]
#[doc(alias = "orientation warping", alias = "stride warping")]
pub struct StrideWarp {
    rig: Arc<Rig>,
    /// In the world, if the game has given one.
    velocity: Option<Vec3>,
    /// The clips' velocity and the wanted one, in model space, as they were last sensed.
    sensed: [Vec3; 2],
    twist: f32,
    is_backwards: bool,
    elapsed: Time,
}

#[derive(Debug)]
struct Rig {
    skeleton: Skeleton,
    pelvis: JointId,
    spine: Vec<JointId>,
    legs: [Leg; 2],
    reads: Vec<JointId>,
}

#[derive(Debug)]
struct Leg {
    limb: TwoBone,
    /// The hip, the knee and the ankle.
    joints: [JointId; 3],
    /// What stays on the ground the longest, and where it is in the middle of a stride.
    toe: JointId,
    middle: Vec3,
}

impl StrideWarp {
    /// For a humanoid, whose legs are found as [`Feet::humanoid`](crate::ik::Feet::humanoid) finds them.
    ///
    /// # Errors
    /// As for that.
    pub fn humanoid(skeleton: &Skeleton) -> Result<Self> {
        let (pelvis, legs) = find_legs(skeleton)?;
        let at_rest = |joint| skeleton.rest_in_model(joint).translation().with_y(0.0);
        let [left, right] = legs.map(|joints @ [hip, knee, ankle]| {
            let toe = skeleton
                .joints()
                .find(|&joint| skeleton.parent(joint) == Some(ankle))
                .unwrap_or(ankle);
            let middle = at_rest(pelvis) + at_rest(toe) - at_rest(ankle);
            TwoBone::new(skeleton, hip, knee, ankle).map(|limb| Leg { limb, joints, toe, middle })
        });
        let legs = [left?, right?];
        let spine = spine(skeleton, pelvis, legs.each_ref().map(|leg| leg.joints[0]));
        let reads = legs.iter().map(|leg| leg.toe).chain(spine.last().copied()).collect();
        let rig = Arc::new(Rig { skeleton: skeleton.clone(), pelvis, spine, legs, reads });
        Ok(Self {
            rig,
            velocity: None,
            sensed: [Vec3::ZERO; 2],
            twist: 0.0,
            is_backwards: false,
            elapsed: Time::ZERO,
        })
    }

    /// Sets the character's velocity in the world. With `None`, as at first, the legs step as the clips have them.
    ///
    /// # Errors
    /// It is not finite.
    pub fn set_velocity(&mut self, velocity: impl Into<Option<Vec3>>) -> Result<()> {
        let velocity = velocity.into();
        ensure!(
            velocity.is_none_or(|it| it.length_squared() <= 1e18),
            "the velocity to step at is not finite"
        );
        self.velocity = velocity;
        Ok(())
    }

    /// The [speed](crate::player::LayerMut::set_clip_speed) to play a cycle at for so many metres a second, so that
    /// its steps get both quicker and longer. It is 1 for a clip that goes nowhere.
    #[must_use]
    pub fn pace(clip: &Clip, speed: f32) -> f32 {
        let ratio = speed.abs() / clip.stride().map_or(0.0, |stride| stride.velocity.length());
        if ratio.is_finite() {
            ratio.sqrt().max(ratio / COMFORTABLE).clamp(0.5, 1000.0)
        } else {
            1.0
        }
    }

    /// Where an ankle goes, from where the clip has it. A planted toe passes as fast as the clip's ground, so
    /// its place along the stride is a clock, and each second of that is moved by what the velocities differ.
    fn target(&self, leg: &Leg, body: &Body<'_>) -> Vec3 {
        let [own, wanted] = self.sensed;
        let twist = turn::about(Vec3::Y, self.twist);
        let [ankle, toe] =
            [leg.joints[2], leg.toe].map(|joint| body.model().joint(joint).translation());
        let seconds = (toe - leg.middle).dot(own) / own.length_squared().max(f32::MIN_POSITIVE);
        quat::rotate(twist, ankle) + (wanted - quat::rotate(twist, own)) * seconds
    }
}

impl Leg {
    /// How far the hip must come down to reach a target.
    fn drop_for(&self, target: Vec3, body: &Body<'_>) -> f32 {
        let [hip, knee, ankle] = self.joints.map(|joint| body.model().joint(joint).translation());
        let length = ((hip.distance(knee) + knee.distance(ankle)) * 0.99).max(hip.distance(ankle));
        let height =
            (length * length - (target - hip).with_y(0.0).length_squared()).max(0.0).sqrt();
        (hip.y - target.y - height).clamp(0.0, length * 0.2)
    }
}

impl Stage for StrideWarp {
    fn check(&self, skeleton: &Skeleton) -> Result<()> {
        skeleton.check_same(&self.rig.skeleton, || "the stride warp".into())
    }

    fn reads(&self) -> Option<&[JointId]> {
        Some(&self.rig.reads)
    }

    fn advance(&mut self, step: Time) {
        self.elapsed = (self.elapsed + step).min(Time::SECOND);
    }

    fn sense(&mut self, _body: &Body<'_>, world: &mut World<'_>) -> Result<()> {
        let own = world.stride_velocity().with_y(0.0);
        let wanted = self.velocity.map_or(own, |velocity| {
            turn::direction_in(world.place().linear(), velocity).with_y(0.0)
        });
        let wanted =
            if wanted.is_finite() { wanted.clamp_length_max(own.length() * LONGEST) } else { own };
        self.sensed = [own, wanted];
        self.is_backwards =
            yaw_between(own, wanted).abs() > BACKWARDS[usize::from(!self.is_backwards)];
        let way = if self.is_backwards { -wanted } else { wanted };
        let goal = if way == Vec3::ZERO { 0.0 } else { yaw_between(own, way).clamp(-TWIST, TWIST) };
        let most = TWIST_SPEED * std::mem::take(&mut self.elapsed).seconds() as f32;
        self.twist += (goal - self.twist).clamp(-most, most);
        Ok(())
    }

    fn apply(&self, body: &mut Body<'_>) -> Result<()> {
        let Rig { pelvis, spine, legs, skeleton, .. } = &*self.rig;
        if self.twist == 0.0 && self.sensed[0] == self.sensed[1] {
            return Ok(());
        }
        let targets = legs.each_ref().map(|leg| self.target(leg, body));
        body.turn(*pelvis, turn::about(Vec3::Y, self.twist))?;
        let back = turn::about(Vec3::Y, -self.twist / spine.len().max(1) as f32);
        spine.iter().try_for_each(|&joint| body.turn(joint, back))?;
        let drop = legs
            .iter()
            .zip(targets)
            .map(|(leg, target)| leg.drop_for(target, body))
            .fold(0.0, f32::max);
        let above = skeleton
            .parent(*pelvis)
            .map_or(Default::default(), |parent| body.model().joint(parent));
        let mut lowered = body.pose().joint(*pelvis);
        lowered.translation += turn::direction_in(above.linear(), Vec3::NEG_Y * drop);
        body.set_joint(*pelvis, lowered)?;
        for (leg, target) in legs.iter().zip(targets) {
            let rotation = turn::rotation_of(body.model().joint(leg.joints[2]));
            leg.limb.solve(body, &Goal::at(target).rotation(rotation))?;
        }
        Ok(())
    }

    fn save(&self, out: &mut StateWriter<'_>) {
        out.put(self.velocity.is_some());
        out.put(self.velocity.unwrap_or_default());
        self.sensed.iter().for_each(|&velocity| out.put(velocity));
        out.put(self.twist);
        out.put(self.is_backwards);
        out.put(self.elapsed);
    }

    fn restore(&mut self, input: &mut StateReader<'_>) {
        self.velocity = input.get::<bool>().then_some(input.get());
        self.sensed = [input.get(), input.get()];
        self.twist = input.get();
        self.is_backwards = input.get();
        self.elapsed = input.get::<Time>().clamp(Time::ZERO, Time::SECOND);
    }
}

/// Up to three joints from the pelvis up, each the one that carries the most, until the arms branch off.
fn spine(skeleton: &Skeleton, pelvis: JointId, hips: [JointId; 2]) -> Vec<JointId> {
    let mut sizes = vec![1_usize; skeleton.len()];
    for joint in skeleton.joints().rev() {
        skeleton
            .parent(joint)
            .into_iter()
            .for_each(|parent| sizes[parent.index()] += sizes[joint.index()]);
    }
    let legs = hips
        .into_iter()
        .flat_map(|hip| std::iter::successors(Some(hip), |&joint| skeleton.parent(joint)));
    let above = |&below: &JointId| {
        let children = skeleton.joints().filter(|&joint| {
            skeleton.parent(joint) == Some(below) && legs.clone().all(|leg| leg != joint)
        });
        let next = children.max_by_key(|joint| sizes[joint.index()]);
        next.filter(|next| below == pelvis || sizes[next.index()] * 3 > sizes[below.index()] * 2)
    };
    std::iter::successors(Some(pelvis), above).skip(1).take(3).collect()
}
