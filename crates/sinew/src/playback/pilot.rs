//! From a game's steering to a path, and the help that a take needs to follow that.

use glam::Vec3;

use crate::Time;
use crate::clip::RootMotion;
use crate::matching::database::{STANDING, Table};
use crate::matching::{PATH_SECONDS, Steering, Waypoint};
use crate::math::{quat, yaw_between};

/// The most that a take is sped up or slowed down, as a share.
const PACE: f32 = 0.3;
/// The most that it is pushed along, as a share of its speed.
const PUSH: f32 = 0.12;
/// The most that it is turned, in radians for each length of a leg that it goes.
const TURN: f32 = 0.7;
/// The seconds in which a capsule is caught up with.
const CATCH_UP: f32 = 0.4;
/// A change of direction of more radians than this in one tick is a corner. Others are part of a curve,
const SHARP: f32 = 0.6;
/// which is averaged over so many seconds and expected to go on.
const CURVE_MEMORY: f32 = 0.4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pilot {
    /// In model space as it was when that was given.
    pub steering: Steering,
    /// The character's motion since then.
    pub moved: RootMotion,
    /// The velocity that the game's character would have, and its rate of change, at the last tick and in its model space.
    pub spring: [Vec3; 2],
    /// The character's turn since that tick, and the time.
    pub since_tick: (f32, Time),
    /// The wanted velocity at the last tick, and how fast its direction turns in radians a second.
    pub last_wanted: Vec3,
    pub curve: f32,
    pub assist: Assist,
}

/// What is done to a take until the next tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assist {
    pub pace: f32,
    /// The further motion of one second.
    pub nudge: RootMotion,
}

impl Default for Assist {
    fn default() -> Self {
        Self { pace: 1.0, nudge: RootMotion::NONE }
    }
}

impl Pilot {
    pub fn start(&mut self, velocity: Vec3) {
        self.spring = [velocity.with_y(0.0), Vec3::ZERO];
        self.since_tick = Default::default();
        self.last_wanted = Vec3::ZERO;
        self.curve = 0.0;
        self.assist = Assist::default();
    }

    /// Takes steering in model space. Returns whether it is so unlike the last that a search should not wait.
    #[inline]
    pub fn steer(&mut self, steering: Steering, leg: f32) -> bool {
        let old = std::mem::replace(&mut self.steering, steering);
        let turn = std::mem::take(&mut self.moved).yaw;
        let has_jumped = |old: &Steering| {
            let has_turned =
                old.facing.zip(steering.facing).is_some_and(|(old, new)| old.dot(new) < 0.0);
            let velocity = old.mean_velocity();
            let limit = 0.25 * (leg * leg).max(velocity.length_squared());
            old.tags != steering.tags
                || has_turned
                || velocity.distance_squared(steering.mean_velocity()) > limit
        };
        // The old one is seldom worth turning into the new space, but the character's own turn must not count as a jump.
        let back = |vector| quat::rotate(RootMotion::new(Vec3::ZERO, -turn).rotation(), vector);
        has_jumped(&old) && has_jumped(&old.moved(back, back))
    }

    /// The steering in model space as it is now.
    fn wanted(&self, table: &Table) -> Steering {
        let back = self.moved.rotation().conjugate();
        let vector = |vector| quat::rotate(back, vector);
        let mut wanted =
            self.steering.moved(|point| vector(point - self.moved.translation), vector);
        let group = &table.groups[table.group(wanted.tags)];
        let pace = PACE * table.tuning.assist;
        wanted.velocity = wanted.velocity.clamp_length_max(group.top_speed * (1.0 + pace));
        // To creep, it would glide on the lean that starts a walk. So it stands or steps, whichever is nearer.
        let slowest = group.least_speed * (1.0 - pace);
        let speed = wanted.mean_velocity().length();
        if speed < slowest {
            let factor = if speed < slowest / 2.0 { 0.0 } else { slowest / speed };
            wanted.velocity *= factor;
            wanted.path.iter_mut().flatten().for_each(|waypoint| waypoint.position *= factor);
        }
        wanted
    }

    /// Brings the spring up to now.
    pub fn catch_up(&mut self, table: &Table) {
        let (yaw, elapsed) = std::mem::take(&mut self.since_tick);
        let back = RootMotion::new(Vec3::ZERO, -yaw).rotation();
        let wanted = self.wanted(table);
        let spring =
            Spring::new(self.spring.map(|it| quat::rotate(back, it)), wanted.velocity, table);
        let swerve = yaw_between(quat::rotate(back, self.last_wanted), wanted.velocity);
        let is_gradual =
            swerve.abs() < SHARP && self.last_wanted != Vec3::ZERO && wanted.velocity != Vec3::ZERO;
        let memory = CURVE_MEMORY;
        self.curve = if is_gradual {
            (self.curve * memory + swerve) / (memory + elapsed.seconds() as f32)
        } else {
            0.0
        };
        self.last_wanted = wanted.velocity;
        let [_, velocity, acceleration] = spring.after(elapsed.seconds() as f32);
        self.spring = [
            wanted.capsule.map_or(velocity, |[_, velocity]| velocity.clamp_length_max(1e6)),
            acceleration,
        ];
    }

    /// Where the character should be, in model space.
    pub fn predict(&self, table: &Table) -> [Waypoint; 3] {
        let wanted = self.wanted(table);
        if let Some(path) = wanted.path {
            let farthest = table.groups[table.group(wanted.tags)].top_speed * 2.0;
            // It shrinks as a whole, so that it keeps its shape.
            let reach = path.iter().map(|it| it.position.length()).fold(0.0, f32::max);
            let factor = if reach > farthest { farthest / reach } else { 1.0 };
            return path.map(|it| Waypoint {
                position: it.position * factor,
                facing: it.facing.normalize_or(table.forward),
            });
        }
        let spring = Spring::new(self.spring, wanted.velocity, table);
        let start =
            wanted.capsule.map_or(Vec3::ZERO, |[position, _]| position.clamp_length_max(table.leg));
        let is_going = wanted.velocity.length() > STANDING * table.leg;
        let goal =
            wanted.facing.and_then(Vec3::try_normalize).or(is_going.then_some(wanted.velocity));
        let turn = goal.map_or(0.0, |goal| yaw_between(table.forward, goal));
        PATH_SECONDS.map(|seconds| {
            let bend = self.curve * seconds / 2.0;
            let way = quat::rotate(
                RootMotion::new(Vec3::ZERO, bend).rotation(),
                spring.after(seconds)[0],
            );
            let onward = if wanted.facing.is_some() { 0.0 } else { self.curve * seconds };
            let yaw = onward
                + turn * (1.0 - (1.0 + spring.rate * seconds) * libm::expf(-spring.rate * seconds));
            Waypoint {
                position: start + way,
                facing: quat::rotate(RootMotion::new(Vec3::ZERO, yaw).rotation(), table.forward),
            }
        })
    }

    /// Adds the assist to the takes' `motion` in a step, and keeps the character on a capsule's leash.
    #[inline]
    pub fn guide(&mut self, motion: RootMotion, step: Time, table: &Table) -> RootMotion {
        let nudge = self.assist.nudge.scaled(step.seconds() as f32);
        // Along an arc, the chord points half way through the turn. The angles are small.
        let swerve = Vec3::Y
            .cross(motion.translation * nudge.yaw + nudge.translation * (motion.yaw + nudge.yaw))
            / 2.0;
        let mut motion = RootMotion::new(
            motion.translation + nudge.translation + swerve,
            motion.yaw + nudge.yaw,
        );
        if let Some([capsule, _]) = self.steering.capsule {
            let gap = (self.moved.undo(capsule) - motion.translation).with_y(0.0);
            motion.translation += gap - gap.clamp_length_max(table.tuning.leash * table.leg);
        }
        self.since_tick = (self.since_tick.0 + motion.yaw, self.since_tick.1 + step);
        motion
    }
}

impl Assist {
    /// What brings a take's path towards the `wanted` one. It grows with the take's speed, so a character that stands does not slide.
    pub fn new(take: &[Waypoint; 3], wanted: &[Waypoint; 3], pilot: &Pilot, table: &Table) -> Self {
        let strength = table.tuning.assist;
        let [own, goal] = [take, wanted].map(|path| path[0].position / PATH_SECONDS[0]);
        let speed = own.length();
        let moving = (speed / (STANDING * table.leg) - 1.0).clamp(0.0, 1.0);
        let pace = 1.0
            + moving
                * (goal.length() / speed.max(f32::MIN_POSITIVE) - 1.0)
                    .clamp(-PACE * strength, PACE * strength);
        let has_facing = pilot.steering.facing.is_some() || pilot.steering.path.is_some();
        let miss = if has_facing {
            yaw_between(take[1].facing, wanted[1].facing)
        } else {
            yaw_between(take[1].position, wanted[1].position)
        };
        let most =
            TURN * strength * moving * speed.min(wanted[1].position.length() / PATH_SECONDS[1])
                / table.leg;
        let yaw = (miss / PATH_SECONDS[0]).clamp(-most, most);
        let lag = pilot
            .steering
            .capsule
            .map_or(Vec3::ZERO, |[position, _]| pilot.moved.undo(position).with_y(0.0));
        let push = (goal - own * pace + lag / CATCH_UP).clamp_length_max(PUSH * strength * speed);
        Self { pace, nudge: RootMotion::new(push, yaw) }
    }
}

/// A critically damped spring on a velocity.
struct Spring {
    goal: Vec3,
    offset: Vec3,
    slope: Vec3,
    rate: f32,
}

impl Spring {
    fn new([velocity, acceleration]: [Vec3; 2], goal: Vec3, table: &Table) -> Self {
        // (1 + x) / e^x is a half at this x.
        let rate = 1.678 / table.tuning.response;
        Self { goal, offset: velocity - goal, slope: acceleration + (velocity - goal) * rate, rate }
    }

    /// The way gone, the velocity and the acceleration.
    fn after(&self, seconds: f32) -> [Vec3; 3] {
        let Self { goal, offset, slope, rate } = *self;
        let decay = libm::expf(-rate * seconds);
        let excess = (offset + slope * seconds) * decay;
        let way = goal * seconds + (offset - excess + slope * ((1.0 - decay) / rate)) / rate;
        [way, goal + excess, slope * decay - excess * rate]
    }
}
