//! The joints of one foot.

use glam::Vec3;

use super::leg::Step;
use super::lock::Lock;
use crate::ik::body::Place;
use crate::ik::{Body, turn};
use crate::math::quat;
use crate::{JointId, Skeleton};

/// How far a heel is behind its ankle, and the tip of a foot with no toe joint before it, in legs.
const HEEL: f32 = 0.08;
const TIP: f32 = 0.2;

#[derive(Clone, Debug)]
pub(crate) struct Sole {
    /// The ankle, and then the joints below it.
    pub joints: Box<[SoleJoint]>,
    /// The one that is farthest ahead.
    toe: usize,
    /// What points to the left while the foot is flat, in the ankle's space.
    across: Vec3,
    /// How far the heel and the tip are ahead of the toe.
    ends: [f32; 2],
    /// That tip on the floor, in the toe's space.
    tip: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct SoleJoint {
    pub(super) place: Place,
    /// Its height at rest.
    pub(super) rest: f32,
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

impl Sole {
    /// `length` is the leg's.
    pub(super) fn new(skeleton: &Skeleton, ankle: JointId, length: f32) -> Self {
        let at_rest = |place: Place| skeleton.rest_in_model(place.joint(skeleton)).translation();
        let places = Place::subtree(skeleton, ankle);
        let ahead = |index: usize| (at_rest(places[index]) - at_rest(places[0])).with_y(0.0);
        let toe = (0..places.len())
            .max_by(|&a, &b| ahead(a).length().total_cmp(&ahead(b).length()))
            .unwrap_or(0);
        let reach = ahead(toe).length();
        let ends = if reach > 0.0 {
            [-reach - HEEL * length, (TIP * length - reach).max(reach * 0.6).min(length * 0.12)]
        } else {
            [-HEEL * length, HEEL * length]
        };
        let across = Vec3::Y.cross(ahead(toe).normalize_or(Vec3::Z));
        let joint = |&place: &Place| SoleJoint {
            place,
            rest: at_rest(place).y,
            last_lift: 0.0,
            last_point: Vec3::ZERO,
        };
        let toe_at_rest = skeleton.rest_in_model(places[toe].joint(skeleton));
        let tip = (ahead(toe).normalize_or_zero() * ends[1])
            .with_y(-toe_at_rest.translation().y.clamp(0.0, ends[1] / 2.0));
        Self {
            tip: turn::direction_in(toe_at_rest.linear(), tip),
            joints: places.iter().map(joint).collect(),
            toe,
            across: turn::direction_in(skeleton.rest_in_model(ankle).linear(), across),
            ends,
        }
    }

    /// The ankle's height at rest.
    pub(super) fn ankle_height(&self) -> f32 {
        self.joints[0].rest
    }

    pub(super) fn heel_lift(&self, body: &Body<'_>) -> f32 {
        self.joints[0].lift(body)
    }

    /// Turns a toe joint by a `weight` of what it takes to lift the tip onto a plane.
    pub(super) fn bend_toe(&self, body: &mut Body<'_>, floor: Vec3, normal: Vec3, weight: f32) {
        let place = self.joints[self.toe].place;
        let toe = body.matrix(place);
        let tip = toe.transform_vector(self.tip);
        let depth = (floor - toe.translation() - tip).dot(normal);
        if self.toe > 0 && depth > 1e-5 * self.ends[1].max(1.0) {
            let lifted = tip + normal * (depth.min(self.ends[1]) * weight);
            body.set_rotation(place, body.turned(place, turn::arc(tip, lifted)));
            self.joints[self.toe..].iter().for_each(|joint| body.refresh(joint.place));
        }
    }

    /// How far its lowest joint is above its height at rest.
    pub(super) fn clearance(&self, body: &Body<'_>) -> f32 {
        self.joints.iter().map(|joint| joint.lift(body)).fold(f32::MAX, f32::min)
    }

    /// Where it would point if it came down flat.
    pub(super) fn heading(&self, body: &Body<'_>) -> Vec3 {
        body.matrix(self.joints[0].place)
            .transform_vector(self.across)
            .cross(Vec3::Y)
            .normalize_or(Vec3::Z)
    }

    /// Where its heel and its tip would then be.
    pub(super) fn print(&self, body: &Body<'_>, lock: &Lock) -> [Vec3; 2] {
        let toe = self.place_of(&self.joints[self.toe], body, lock.twist()) + lock.slip();
        let heading = turned(self.heading(body), lock.twist());
        self.ends.map(|ahead| toe + heading * ahead)
    }

    /// The joint that it turns on, which was low both then and now.
    pub(super) fn pivot(&self, body: &Body<'_>) -> &SoleJoint {
        let highest = |joint: &SoleJoint| joint.last_lift.max(joint.lift(body));
        self.joints
            .iter()
            .min_by(|a, b| highest(a).total_cmp(&highest(b)))
            .unwrap_or(&self.joints[0])
    }

    /// A joint once the foot is turned about its ankle.
    pub(super) fn place_of(&self, joint: &SoleJoint, body: &Body<'_>, twist: f32) -> Vec3 {
        let ankle = body.position(self.joints[0].place);
        ankle + turned(body.position(joint.place) - ankle, twist)
    }

    /// Notes where its joints are put. Gives how far the toe has gone, in the world.
    pub(super) fn remember(&mut self, body: &Body<'_>, lock: &Lock, step: &Step) -> Vec3 {
        let before = self.joints[self.toe].last_point;
        for index in 0..self.joints.len() {
            let point = self.place_of(&self.joints[index], body, lock.twist()) + lock.slip();
            let joint = &mut self.joints[index];
            joint.last_lift = joint.lift(body);
            joint.last_point = step.to_world.transform_point(point);
        }
        if step.fresh { Vec3::ZERO } else { self.joints[self.toe].last_point - before }
    }
}

pub(super) fn turned(vector: Vec3, yaw: f32) -> Vec3 {
    if yaw == 0.0 { vector } else { quat::rotate(turn::about(Vec3::Y, yaw), vector) }
}
