//! Feet as a stage.

use super::{Stage, StateReader, StateWriter, World};
use crate::ik::{Body, Feet, Leg};
use crate::{JointId, Result, Skeleton, Time};

impl Stage for Feet {
    fn check(&self, skeleton: &Skeleton) -> Result<()> {
        skeleton.check_same(self.skeleton(), || "the pair of feet".into())
    }

    fn advance(&mut self, step: Time) {
        self.elapsed += step;
    }

    fn sense(&mut self, body: &Body<'_>, world: &mut World<'_>) -> Result<()> {
        if self.elapsed > Time::ZERO || !self.settled {
            self.follow(body, world.place(), self.elapsed, |point| world.ground_below(point))?;
            self.elapsed = Time::ZERO;
        }
        Ok(())
    }

    fn apply(&self, body: &mut Body<'_>) -> Result<()> {
        self.bend(body)
    }

    fn reads(&self) -> Option<&[JointId]> {
        Some(&self.soles)
    }

    fn save(&self, out: &mut StateWriter<'_>) {
        out.put(self.airborne);
        out.put(self.settled);
        out.put(self.crouch);
        out.put(self.origin);
        out.put(self.elapsed);
        self.legs.iter().for_each(|leg| save_leg(leg, out));
    }

    fn restore(&mut self, input: &mut StateReader<'_>) {
        self.airborne = input.get();
        self.settled = input.get();
        self.crouch = input.get();
        self.origin = input.get();
        self.elapsed = input.get::<Time>().max(Time::ZERO);
        self.legs.iter_mut().for_each(|leg| restore_leg(leg, input));
    }
}

fn save_leg(leg: &Leg, out: &mut StateWriter<'_>) {
    out.put(leg.weight);
    out.put(leg.ground.point);
    out.put(leg.ground.normal);
    out.put(leg.height);
    out.put(leg.normal);
    out.put(leg.planted);
    out.put(leg.slip);
    for joint in &leg.sole {
        out.put(joint.last_lift);
        out.put(joint.last_point);
    }
}

fn restore_leg(leg: &mut Leg, input: &mut StateReader<'_>) {
    leg.weight = input.get::<f32>().clamp(0.0, 1.0);
    leg.ground.point = input.get();
    leg.ground.normal = input.get();
    leg.height = input.get();
    leg.normal = input.get();
    leg.planted = input.get();
    leg.slip = input.get();
    for joint in &mut leg.sole {
        joint.last_lift = input.get();
        joint.last_point = input.get();
    }
}
