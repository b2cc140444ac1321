//! What a frame must do, whatever it costs.
//!
//! By cost alone, a character could run backwards for good, keep going back to where a take is about to turn, or
//! never start, stop or change its gait where no take shows how.

use glam::Vec3;

use crate::matching::Waypoint;
use crate::matching::database::{STANDING, Table};
use crate::math::yaw_between;

/// At most this share of a turn may be left at the first waypoint, or so many radians.
const PROGRESS: f32 = 0.85;
const ON_COURSE: f32 = 0.45;
/// On course, a take's speed must be within this factor of the wanted one.
const GAIT: f32 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Demand {
    facing: Vec3,
    least_cosine: f32,
    /// The bounds of the way in the last third of the path.
    last_way: [f32; 2],
}

impl Demand {
    /// From the most to none, for takes that lack the gait, or the turn, or a stand or a step.
    pub fn of(path: &[Waypoint; 3], least_speed: f32, table: &Table) -> [Self; 4] {
        let facing = path[2].facing;
        let way = path[2].position - path[1].position;
        let length = way.length();
        // Any facing will do for a path that strafes, since the takes may not.
        let strafes = way.dot(facing) < length * 0.7;
        let turn = yaw_between(table.forward, facing).abs();
        let widest = (turn * PROGRESS).max(ON_COURSE);
        let least_cosine = if strafes { f32::MIN } else { libm::cosf(widest) };
        let standing = STANDING * table.leg / 3.0;
        let stepping = (least_speed / 6.0).max(standing);
        let last_way = match length {
            _ if length < standing => [0.0, stepping],
            _ if length > stepping => [standing, f32::MAX],
            _ => [0.0, f32::MAX],
        };
        let is_on_course = length > stepping && turn < ON_COURSE && !strafes;
        let gait =
            if is_on_course { [standing.max(length / GAIT), length * GAIT] } else { last_way };
        [
            Self { facing, least_cosine, last_way: gait },
            Self { facing, least_cosine, last_way },
            Self { facing, least_cosine: f32::MIN, last_way },
            Self { facing, least_cosine: f32::MIN, last_way: [0.0, f32::MAX] },
        ]
    }

    pub fn is_met_by(&self, path: &[Waypoint; 3]) -> bool {
        let [least, most] = self.last_way;
        path[0].facing.dot(self.facing) >= self.least_cosine
            && (least..=most).contains(&path[2].position.distance(path[1].position))
    }
}
