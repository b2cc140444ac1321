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
        out.put(self.lowered.rise);
        out.put(self.lowered.speed);
        out.put(self.lowered.climb);
        out.put(self.origin);
        out.put(self.elapsed);
        self.legs.iter().for_each(|leg| save_leg(leg, out));
    }

    fn restore(&mut self, input: &mut StateReader<'_>) {
        self.airborne = input.get();
        self.settled = input.get();
        self.lowered.rise = input.get();
        self.lowered.speed = input.get();
        self.lowered.climb = input.get();
        self.origin = input.get();
        self.elapsed = input.get::<Time>().max(Time::ZERO);
        self.legs.iter_mut().for_each(|leg| restore_leg(leg, input));
    }
}

fn save_leg(leg: &Leg, out: &mut StateWriter<'_>) {
    out.put(leg.support.weight);
    out.put(leg.support.point);
    out.put(leg.support.height);
    out.put(leg.support.normal);
    out.put(leg.support.climb);
    out.put(leg.support.gap);
    out.put(leg.lock.planted);
    out.put(leg.lock.stopped);
    out.put(leg.lock.offset);
    out.put(leg.lock.drift);
    out.put(leg.lock.heading);
    out.put(leg.lift);
    for joint in &leg.sole.joints {
        out.put(joint.last_lift);
        out.put(joint.last_point);
    }
}

fn restore_leg(leg: &mut Leg, input: &mut StateReader<'_>) {
    leg.support.weight = input.get::<f32>().clamp(0.0, 1.0);
    leg.support.point = input.get();
    leg.support.height = input.get();
    leg.support.normal = input.get();
    leg.support.climb = input.get();
    leg.support.gap = input.get();
    leg.lock.planted = input.get();
    leg.lock.stopped = input.get();
    leg.lock.offset = input.get();
    leg.lock.drift = input.get();
    leg.lock.heading = input.get();
    leg.lift = input.get();
    for joint in &mut leg.sole.joints {
        joint.last_lift = input.get();
        joint.last_point = input.get();
    }
}
