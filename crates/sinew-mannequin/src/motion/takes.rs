//! Uncut takes, as a capture would give: a performer who starts, stops and turns about a stage.
//!
//! The steps are those of the cycles. A foot that is some way along a cycle's stride is put where the performer is
//! that share of a cycle later. So a planted foot stays where it is, at any speed and on any curve.

use sinew::glam::{DQuat, DVec3};
use sinew::{Clip, Result, Skeleton};

use super::foot::Foot;
use super::gait::{RUN, WALK};
use super::pose::Pose;
use super::{FRAME_RATE, bake_placed, stance};
use crate::angle::yaw;
use crate::rig::{ANKLE_HEIGHT, Side};
use crate::spline::smoothstep;
use crate::{RUN_SPEED, WALK_SPEED};

/// Seconds, the speed as a share of the take's, and degrees to turn left. Mirroring gives the turns to the right.
const SCRIPT: [(f64, f64, f64); 19] = [
    (3.0, 0.0, 0.0),
    (3.0, 1.0, 0.0),
    (2.0, 1.0, 90.0),
    (1.5, 1.0, 45.0),
    (2.2, 1.0, 180.0),
    (2.0, 0.0, 0.0),
    (2.0, 1.0, 90.0),
    (1.7, 1.0, 135.0),
    (0.5, 1.0, 20.0),
    (0.5, 1.0, 20.0),
    (0.5, 1.0, 30.0),
    (0.5, 1.0, 30.0),
    (1.5, 0.5, 0.0),
    (1.7, 0.0, 0.0),
    (2.0, 0.0, 90.0),
    (2.3, 1.0, 180.0),
    (2.0, 1.0, 170.0),
    (1.0, 1.0, 0.0),
    (3.0, 0.0, 0.0),
];
/// The share of the way to a new speed or heading that each of two filters goes in a frame.
const EAGERNESS: f64 = 0.27;

/// The performer in one frame.
#[derive(Clone, Copy, Default)]
struct Moment {
    place: DVec3,
    /// In degrees, and degrees a second.
    heading: f64,
    turning: f64,
    speed: f64,
    /// Cycles since the start.
    phase: f64,
}

pub fn takes(skeleton: &Skeleton) -> Result<Vec<Clip>> {
    let take = |(name, speed): (&str, f32)| {
        let course = course(speed.into());
        let poses: Vec<_> =
            course.iter().enumerate().map(|(frame, now)| pose(frame, now, &course)).collect();
        bake_placed(skeleton, name, &poses, |frame| {
            (course[frame].place, yaw(course[frame].heading))
        })
    };
    [("Walking", WALK_SPEED), ("Jogging", 2.4), ("Running", RUN_SPEED)]
        .into_iter()
        .map(take)
        .collect()
}

fn course(top_speed: f64) -> Vec<Moment> {
    let mut course = vec![Moment::default()];
    let mut wanted_heading = 0.0;
    let mut eased = [0.0; 2];
    for (seconds, share, turn) in SCRIPT {
        wanted_heading += turn;
        for _ in 0..(seconds * FRAME_RATE) as usize {
            let last = course[course.len() - 1];
            // A sharp turn is taken slowly.
            let wanted_speed =
                top_speed * share * smoothstep(150.0, 30.0, wanted_heading - last.heading);
            eased = [(eased[0], wanted_speed), (eased[1], wanted_heading)]
                .map(|(now, wanted)| now + (wanted - now) * EAGERNESS);
            let speed = last.speed + (eased[0] - last.speed) * EAGERNESS;
            let turning = ((eased[1] - last.heading) * EAGERNESS * FRAME_RATE).min(260.0);
            let heading = last.heading + turning / FRAME_RATE;
            let cadence = WALK.cadence()
                + (RUN.cadence() - WALK.cadence()) * running(speed).max(turning / 260.0);
            let place = last.place + yaw(heading) * DVec3::Z * (speed / FRAME_RATE);
            course.push(Moment {
                place,
                heading,
                turning,
                speed,
                phase: last.phase + cadence / FRAME_RATE,
            });
        }
    }
    course
}

/// How much of the gait at this speed is a run.
fn running(speed: f64) -> f64 {
    smoothstep(1.5, 2.4, speed)
}

fn pose(frame: usize, now: &Moment, course: &[Moment]) -> Pose {
    let run = running(now.speed);
    let [walking, running] = [&WALK, &RUN].map(|gait| gait.pose(now.phase * gait.frames));
    let own_speed = f64::from(WALK_SPEED) + f64::from(RUN_SPEED - WALK_SPEED) * run;
    let vigour = (now.speed / own_speed)
        .max(0.4 * smoothstep(0.0, 0.25, now.speed + now.turning / 100.0))
        .min(1.0);
    let mut idle = stance::idle(frame as f64);
    idle.feet =
        [Foot { ankle: DVec3::new(0.11, ANKLE_HEIGHT, 0.0), pitch: 0.0, splay: 7.0, toes: 0.0 }; 2];
    let mut pose = idle.mix(&walking.mix(&running, run), vigour);
    pose.pelvis[2] -= now.speed * now.turning * 0.025;
    pose.gaze[1] += now.turning * 0.1;
    pose.shift[1] -= now.turning * 1e-4;
    for (index, side) in Side::BOTH.into_iter().enumerate() {
        let later = walking.feet[index].ankle.z / WALK.stride() * (1.0 - run)
            + running.feet[index].ankle.z / RUN.stride() * run;
        let (place, heading) = at_phase(course, now.phase + later);
        let foot = &mut pose.feet[index];
        let beside = side.point(DVec3::new(0.09, foot.ankle.y, 0.0));
        let back: DQuat = yaw(-now.heading);
        foot.ankle = side.point(back * (place - now.place + yaw(heading) * beside));
        foot.splay = 7.0 + side.point(DVec3::X).x * (heading - now.heading);
    }
    pose
}

/// The performer's place and heading.
fn at_phase(course: &[Moment], phase: f64) -> (DVec3, f64) {
    let next = course.partition_point(|moment| moment.phase < phase).clamp(1, course.len() - 1);
    let [from, to] = [course[next - 1], course[next]];
    let share = ((phase - from.phase) / (to.phase - from.phase)).clamp(0.0, 1.0);
    (from.place.lerp(to.place, share), from.heading + (to.heading - from.heading) * share)
}
