//! The pose that the game gives a layer, which may move from frame to frame.

use crate::plan::Momentum;
use crate::pose::Pose;
use crate::{Skeleton, Time, kernel};

/// Two poses that are given closer in time than this say nothing about a velocity.
const SHORTEST_INTERVAL: Time = Time::from_ticks(Time::SECOND.ticks() / 1000);

#[derive(Clone, Debug)]
pub(crate) struct GivenPose {
    pub pose: Pose,
    /// The time since it was given.
    pub age: Time,
    /// The pose before, and how long that had shown. It means nothing at an interval of zero.
    pub previous: Pose,
    pub interval: Time,
}

impl GivenPose {
    pub fn new(skeleton: &Skeleton) -> Self {
        let pose = Pose::new(skeleton);
        Self { previous: pose.clone(), pose, age: Time::ZERO, interval: Time::ZERO }
    }

    /// Takes a pose that stands still.
    pub fn start(&mut self, pose: &Pose) {
        self.pose.planes.copy_from(&pose.planes);
        self.age = Time::ZERO;
        self.interval = Time::ZERO;
    }

    /// Takes the pose that the last one has moved on to.
    pub fn move_to(&mut self, pose: &Pose) {
        if self.age >= SHORTEST_INTERVAL {
            std::mem::swap(&mut self.pose, &mut self.previous);
            self.interval = std::mem::take(&mut self.age);
        }
        self.pose.planes.copy_from(&pose.planes);
    }

    /// Whether poses still come at about the pace of the last two.
    pub fn is_moving(&self) -> bool {
        self.interval >= SHORTEST_INTERVAL && self.age <= self.interval + self.interval
    }

    /// The pose now and an [instant](Momentum::INSTANT) later. It forgets the one before.
    pub fn now_and_later(&mut self) -> [&Pose; 2] {
        if !self.is_moving() {
            return [&self.pose; 2];
        }
        let beyond = Momentum::INSTANT.fraction_of(std::mem::take(&mut self.interval));
        kernel::blend::blend(&mut self.previous.planes, &self.pose.planes, 1.0 + beyond, None);
        [&self.pose, &self.previous]
    }
}
