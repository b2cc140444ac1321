//! One leg, and what it remembers of the ground.

use glam::Vec3;

use super::lock::Lock;
use super::sole::Sole;
use super::support::{Print, Support};
use super::{Footing, Ground};
use crate::error::ensure;
use crate::ik::links::Links;
use crate::ik::{Body, Goal, TwoBone, turn};
use crate::math::{Mat3x4, quat};
use crate::{JointId, Result, Skeleton};

/// A planted foot whose heel is so many legs up is about to leave the ground.
const PUSH_OFF: f32 = 0.06;
/// A foot that swings at this many legs a second is kept wholly off the ground.
const CLEARING_SPEED: f32 = 1.0;

#[derive(Clone, Debug)]
pub(crate) struct Leg {
    pub(super) limb: TwoBone,
    pub(super) length: f32,
    pub sole: Sole,
    pub lock: Lock,
    pub support: Support,
    /// The least clearance of its sole, which keeps a swinging foot from scuffing.
    pub lift: f32,
}

/// The move from the last frame to this one.
pub(super) struct Step {
    pub to_world: Mat3x4,
    pub to_model: Mat3x4,
    pub footing: Footing,
    /// The character's, in model space.
    pub travel: Vec3,
    pub seconds: f32,
    /// Steps like this in a second, or 0 if it takes no time.
    pub rate: f32,
    /// The share of a fade that passes. It is vast if nothing fades.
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
        Ok(Self {
            limb,
            length,
            sole: Sole::new(skeleton, ankle, length),
            lock: Lock::default(),
            support: Support::NONE,
            lift: 0.0,
        })
    }

    pub(super) fn sole_joints(&self) -> impl Iterator<Item = JointId> {
        self.sole.joints.iter().map(|joint| joint.place.joint(&self.limb.links.skeleton))
    }

    /// A rest pose is often a frame of a walk, so each joint of two legs that are alike stands as low as
    /// the lower of the two.
    pub(super) fn level_with(&mut self, twin: &mut Self) {
        let is_as_long = (self.length - twin.length).abs() <= self.length * 0.05;
        if !is_as_long || self.sole.joints.len() != twin.sole.joints.len() {
            return;
        }
        for (joint, twin) in self.sole.joints.iter_mut().zip(&mut twin.sole.joints) {
            joint.rest = joint.rest.min(twin.rest);
            twin.rest = joint.rest;
        }
    }

    /// Plants or lifts the foot, and finds the ground under it. Gives how far the character has risen above that.
    /// It may scuff unless `another` foot is planted.
    pub(super) fn follow(
        &mut self,
        body: &Body<'_>,
        step: &Step,
        another: bool,
        query: impl FnMut(Vec3) -> Option<Ground>,
    ) -> f32 {
        let contact = step.footing.contact * self.length;
        let is_down =
            self.sole.clearance(body) <= contact && (self.support.weight > 0.0 || step.fresh);
        self.lock.follow(&mut self.sole, body, is_down, self.length, step);
        let swings = !self.lock.planted;
        let velocity =
            step.to_model.transform_vector(self.lock.velocity).with_y(0.0) * f32::from(swings);
        // A foot that is pushing off will soon go where the character does, and may have a stair right before it.
        let is_leaving = swings || self.sole.heel_lift(body) > PUSH_OFF * self.length;
        let onward = step.travel.with_y(0.0) * step.rate * f32::from(is_leaving);
        let wanted =
            contact * (velocity.length() / (CLEARING_SPEED * self.length)).min(f32::from(another));
        let most = contact * step.pace * 4.0;
        self.lift += (wanted - self.lift).clamp(-most, most);
        let [heel, tip] = self.sole.print(body, &self.lock);
        let is_behind = (self.ankle(body) - body.position(self.limb.places[0])).dot(onward) < 0.0;
        let velocity = if is_behind && onward.length_squared() > velocity.length_squared() {
            onward
        } else {
            velocity
        };
        let print = Print { ankle: self.ankle(body), heel, tip, velocity };
        self.support.look(&print, self.length, step, query)
    }

    /// Where the ankle is put, before the ground's height.
    pub(super) fn ankle(&self, body: &Body<'_>) -> Vec3 {
        body.position(self.limb.places[2]) + self.lock.slip()
    }

    /// How far the ground lifts the ankle. `steepest` is the cosine of the steepest slope that counts.
    pub(super) fn ankle_rise(&self, steepest: f32) -> f32 {
        let Support { height, normal, weight, .. } = self.support;
        // On a slope, an ankle that is as far from the ground stands higher above it.
        let slant = 1.0 / normal.y.clamp(steepest, 1.0) - 1.0;
        (height + self.sole.ankle_height() * slant) * weight
    }

    /// How far up the pelvis may go for the leg to reach its target, with the ankle lifted by `rise`.
    pub(super) fn highest_pelvis_rise(&self, body: &Body<'_>, footing: &Footing, rise: f32) -> f32 {
        let [hip, knee, ankle] = self.limb.places.map(|place| body.position(place));
        let target = self.target(body, self.sole.clearance(body), rise);
        // A held foot may be farther out than the clip has it, and then needs the pelvis lower still.
        let longest = ((hip.distance(knee) + knee.distance(ankle)) * 0.99).max(hip.distance(ankle));
        let drop =
            (longest * longest - (target - hip).with_y(0.0).length_squared()).max(0.0).sqrt();
        (target.y + drop - hip.y).max(rise - footing.hold * self.length).min(rise)
    }

    pub(super) fn goal(&self, body: &Body<'_>, footing: &Footing, rise: f32) -> Goal {
        let Support { normal, weight, .. } = self.support;
        let clearance = self.sole.clearance(body);
        // A swinging foot levels out as it rises.
        let flat_on =
            weight * (1.0 - (clearance / self.length - footing.contact) * 4.0).clamp(0.0, 1.0);
        let mut rotation = turn::rotation_of(body.matrix(self.limb.places[2]));
        if self.lock.twist() != 0.0 {
            rotation = quat::mul(turn::about(Vec3::Y, self.lock.twist() * weight), rotation);
        }
        let axis = Vec3::Y.cross(normal).normalize_or_zero();
        if flat_on > 0.0 && axis != Vec3::ZERO {
            let slope = turn::angle_between(Vec3::Y, normal).min(footing.tilt);
            rotation = quat::mul(turn::about(axis, slope * flat_on), rotation);
        }
        Goal::at(self.target(body, clearance, rise)).rotation(rotation)
    }

    /// Bends the toe of a foot that has been placed, to keep its tip out of the ground.
    pub(super) fn bend_toe(&self, body: &mut Body<'_>) {
        let Support { height, normal, weight, .. } = self.support;
        let floor = body.position(self.limb.places[2]).with_y(height * weight);
        self.sole.bend_toe(body, floor, normal, weight);
    }

    fn target(&self, body: &Body<'_>, clearance: f32, rise: f32) -> Vec3 {
        // A cross-fade between two planted poses swings the foot through the floor on the way.
        let sunk = (self.lift - clearance).max(0.0);
        body.position(self.limb.places[2])
            + (Vec3::Y * sunk + self.lock.slip()) * self.support.weight
            + Vec3::Y * rise
    }
}
