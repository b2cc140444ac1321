//! One leg, and what it remembers of the ground.

use glam::Vec3;

use super::{Footing, Ground};
use crate::error::ensure;
use crate::ik::body::Place;
use crate::ik::links::Links;
use crate::ik::{Body, Goal, TwoBone, turn};
use crate::math::{Mat3x4, quat};
use crate::{JointId, Result, Skeleton};

/// A foot that moves more leg lengths a second than this is still swinging, however low it is.
const SWING_SPEED: f32 = 1.0;

#[derive(Clone, Debug)]
pub(crate) struct Leg {
    pub(super) limb: TwoBone,
    pub(super) length: f32,
    /// The ankle's height at rest.
    ankle: f32,
    /// The ankle and the joints below it.
    pub sole: Box<[SoleJoint]>,
    /// How much of the ground's height and slope is used.
    pub weight: f32,
    /// The ground that is followed, in the world.
    pub ground: Ground,
    /// That ground's height and normal in model space.
    pub height: f32,
    pub normal: Vec3,
    pub planted: bool,
    /// From where the clip has the foot to where it is put, along the floor.
    pub slip: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct SoleJoint {
    place: Place,
    /// Its height at rest.
    rest: f32,
    /// How far above that it was in the last frame.
    pub last_lift: f32,
    /// Where it was put then, in the world, before the ground's height.
    pub last_point: Vec3,
}

impl SoleJoint {
    fn lift(&self, body: &Body<'_>) -> f32 {
        body.position(self.place).y - self.rest
    }
}

/// The move from the last frame to this one.
pub(super) struct Stride {
    pub to_world: Mat3x4,
    pub to_model: Mat3x4,
    pub footing: Footing,
    pub seconds: f32,
    /// The share of a fade that passes.
    pub pace: f32,
    /// Whether there was no last frame.
    pub fresh: bool,
}

impl Leg {
    pub(super) fn new(skeleton: &Skeleton, pelvis: JointId, limb: TwoBone) -> Result<Self> {
        skeleton.check_same(&limb.links.skeleton, || "the leg".into())?;
        Links::with_a_bone(skeleton, pelvis, limb.links.links[0].joint)?;
        let at_rest = |joint| skeleton.rest_in_model(joint).translation();
        let bones = limb.links.links.windows(2);
        let length =
            bones.map(|bone| at_rest(bone[0].joint).distance(at_rest(bone[1].joint))).sum();
        let ankle = limb.links.tip().joint;
        ensure!(length > 0.0, "the leg to {:?} has no length", skeleton.name(ankle));
        let foot = Place::subtree(skeleton, ankle);
        let joints = skeleton.joints().map(|joint| SoleJoint {
            place: Place::of(skeleton, joint),
            rest: at_rest(joint).y,
            last_lift: 0.0,
            last_point: Vec3::ZERO,
        });
        Ok(Self {
            limb,
            length,
            ankle: at_rest(ankle).y,
            sole: joints.filter(|joint| foot.contains(&joint.place)).collect(),
            weight: 0.0,
            ground: Ground::new(Vec3::ZERO, Vec3::Y),
            height: 0.0,
            normal: Vec3::Y,
            planted: false,
            slip: Vec3::ZERO,
        })
    }

    pub(super) fn sole_joints(&self) -> impl Iterator<Item = JointId> {
        self.sole.iter().map(|joint| joint.place.joint(&self.limb.links.skeleton))
    }

    /// A rest pose is often a frame of a walk, so each joint of two legs that are alike stands as low as
    /// the lower of the two.
    pub(super) fn level_with(&mut self, twin: &mut Self) {
        let is_as_long = (self.length - twin.length).abs() <= self.length * 0.05;
        if !is_as_long || self.sole.len() != twin.sole.len() {
            return;
        }
        self.ankle = self.ankle.min(twin.ankle);
        twin.ankle = self.ankle;
        for (joint, twin) in self.sole.iter_mut().zip(&mut twin.sole) {
            joint.rest = joint.rest.min(twin.rest);
            twin.rest = joint.rest;
        }
    }

    /// Plants or lifts the foot, and finds the ground under it.
    pub(super) fn follow(
        &mut self,
        body: &Body<'_>,
        stride: &Stride,
        mut query: impl FnMut(Vec3) -> Option<Ground>,
    ) {
        let is_low = self.clearance(body) / self.length <= stride.footing.contact;
        self.hold(body, is_low && (self.weight > 0.0 || stride.fresh), stride);

        let reach = stride.footing.step * self.length;
        let ankle = body.position(self.limb.places[2]);
        let above = stride.to_world.transform_point((ankle + self.slip).with_y(reach));
        let height_of = |ground: &Ground| stride.to_model.transform_point(ground.point).y;
        let found = query(above)
            .filter(|ground| height_of(ground).abs() <= reach && ground.normal.is_finite());
        self.track(found, stride, height_of);
        self.normal =
            (stride.to_world.linear().transpose() * self.ground.normal).normalize_or(Vec3::Y);
    }

    /// How far the ground lifts the ankle. `steepest` is the cosine of the steepest slope that counts.
    pub(super) fn ankle_rise(&self, steepest: f32) -> f32 {
        // On a slope, an ankle that is as far from the ground stands higher above it.
        let slant = 1.0 / self.normal.y.clamp(steepest, 1.0) - 1.0;
        (self.height + self.ankle * slant) * self.weight
    }

    /// How far up the pelvis may go for the leg to reach its target, with the ankle lifted by `rise`.
    pub(super) fn highest_pelvis_rise(&self, body: &Body<'_>, footing: &Footing, rise: f32) -> f32 {
        let [hip, knee, ankle] = self.limb.places.map(|place| body.position(place));
        let target = self.target(body, self.clearance(body), rise);
        // A held foot may be farther out than the clip has it, and then needs the pelvis lower still.
        let longest = ((hip.distance(knee) + knee.distance(ankle)) * 0.99).max(hip.distance(ankle));
        let drop =
            (longest * longest - (target - hip).with_y(0.0).length_squared()).max(0.0).sqrt();
        (target.y + drop - hip.y).max(rise - footing.hold * self.length).min(rise)
    }

    pub(super) fn goal(&self, body: &Body<'_>, footing: &Footing, rise: f32) -> Goal {
        let clearance = self.clearance(body);
        // A swinging foot levels out as it rises.
        let flat_on =
            self.weight * (1.0 - (clearance / self.length - footing.contact) * 4.0).clamp(0.0, 1.0);
        let mut rotation = turn::rotation_of(body.matrix(self.limb.places[2]));
        let axis = Vec3::Y.cross(self.normal).normalize_or_zero();
        if flat_on > 0.0 && axis != Vec3::ZERO {
            let slope = turn::angle_between(Vec3::Y, self.normal).min(footing.tilt);
            rotation = quat::mul(turn::about(axis, slope * flat_on), rotation);
        }
        Goal::at(self.target(body, clearance, rise)).rotation(rotation)
    }

    fn target(&self, body: &Body<'_>, clearance: f32, rise: f32) -> Vec3 {
        // A cross-fade between two planted poses swings the foot through the floor on the way.
        let sunk = (-clearance).max(0.0);
        let ankle = body.position(self.limb.places[2]);
        ankle + Vec3::Y * sunk * self.weight + self.slip * self.weight + Vec3::Y * rise
    }

    /// How far the sole's lowest joint is above its height at rest.
    fn clearance(&self, body: &Body<'_>) -> f32 {
        self.sole.iter().map(|joint| joint.lift(body)).fold(f32::MAX, f32::min)
    }

    /// Keeps a planted foot where it landed, rolling from heel to toe, and lets a lifted one catch up
    /// with the clip.
    fn hold(&mut self, body: &Body<'_>, down: bool, stride: &Stride) {
        let farthest = stride.footing.hold * self.length;
        // The foot turns on the joint that was low both then and now.
        let highest = |joint: &SoleJoint| joint.last_lift.max(joint.lift(body));
        let pivot = self.sole.iter().min_by(|a, b| highest(a).total_cmp(&highest(b)));
        let held = pivot.map_or(Vec3::ZERO, |pivot| {
            (stride.to_model.transform_point(pivot.last_point) - body.position(pivot.place))
                .with_y(0.0)
        });
        let slow = held.distance(self.slip) <= SWING_SPEED * self.length * stride.seconds;
        self.planted = down && (self.planted || slow || stride.fresh);
        self.slip = if stride.fresh {
            Vec3::ZERO
        } else if self.planted {
            held.clamp_length_max(farthest)
        } else {
            self.slip.move_towards(Vec3::ZERO, farthest * stride.pace)
        };
        for joint in &mut self.sole {
            joint.last_lift = joint.lift(body);
            joint.last_point =
                stride.to_world.transform_point(body.position(joint.place) + self.slip);
        }
    }

    /// Follows the ground at a bounded speed, so that the edge of a stair is no pop.
    fn track(
        &mut self,
        found: Option<Ground>,
        stride: &Stride,
        height_of: impl Fn(&Ground) -> f32,
    ) {
        let reach = stride.footing.step * self.length;
        if let Some(ground) = found {
            // Ground that stayed in the world, or went along with the character, has not jumped.
            let stayed = height_of(&self.ground);
            let new = height_of(&ground);
            let old = new.min(stayed.max(self.height)).max(stayed.min(self.height));
            let most = if self.weight == 0.0 { f32::MAX } else { reach * stride.pace };
            let lag = (old - new).signum() * ((old - new).abs() - most).max(0.0);
            let normal = self
                .ground
                .normal
                .move_towards(ground.normal.normalize_or(Vec3::Y), most / self.length);
            self.ground =
                Ground::new(ground.point + stride.to_world.transform_vector(Vec3::Y * lag), normal);
            self.height = height_of(&self.ground).clamp(-reach, reach);
        }
        self.weight = (self.weight + if found.is_some() { stride.pace } else { -stride.pace })
            .clamp(0.0, 1.0);
    }
}
