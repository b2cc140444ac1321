//! The ground that one foot goes by.
//!
//! It is a plane with the mean slope under the heel and the tip, raised to the highest of those two and of where a
//! swinging foot is about to be. So a slope is followed exactly, and a foot is over a stair before it gets there.

use glam::Vec3;

use super::Ground;
use super::leg::Step;

/// The seconds that a swinging foot looks ahead, and the most legs.
const LOOK_AHEAD: [f32; 2] = [0.12, 0.5];
/// The farthest that a foot follows ground from step to step, in `step`s.
const FARTHEST: f32 = 1.5;
/// How hard a foot speeds up towards new ground, in steps for the square of a fade.
const ACCELERATION: f32 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct Support {
    /// How much of the ground's height and slope is used.
    pub weight: f32,
    /// Under the ankle, in the world.
    pub point: Vec3,
    /// That ground's height and normal in model space.
    pub height: f32,
    pub normal: Vec3,
    /// How fast it is on its way to new ground.
    pub climb: f32,
    /// How far above it that is.
    pub gap: f32,
    /// The height and the normal that this frame's rays found.
    found: Option<(f32, Vec3)>,
}

/// A foot as the ground sees it, in model space.
pub(super) struct Print {
    pub ankle: Vec3,
    pub heel: Vec3,
    pub tip: Vec3,
    /// Zero while it is planted.
    pub velocity: Vec3,
}

impl Support {
    pub(super) const NONE: Self = Self {
        weight: 0.0,
        point: Vec3::ZERO,
        height: 0.0,
        normal: Vec3::Y,
        climb: 0.0,
        gap: 0.0,
        found: None,
    };

    /// Casts its rays. `length` is the leg's. Gives how far the character has risen above ground that stayed where it was,
    /// and did not go along as a lift does.
    pub(super) fn look(
        &mut self,
        print: &Print,
        length: f32,
        step: &Step,
        mut query: impl FnMut(Vec3) -> Option<Ground>,
    ) -> f32 {
        let reach = step.footing.step * length;
        let is_following = self.weight > 0.0 && !step.fresh;
        let stayed = height_at(step.to_model.transform_point(self.point), self.normal, print.ankle);
        let near = if is_following { stayed + self.gap } else { 0.0 };
        let lowest = (near - reach / 2.0).clamp(-reach * FARTHEST, -reach);
        let highest = (near + reach / 2.0).clamp(reach, reach * FARTHEST);
        let mut below = |point: Vec3| {
            let ground = query(step.to_world.transform_point(point.with_y(highest)))?;
            let point = step.to_model.transform_point(ground.point);
            let normal = step.to_world.linear().transpose() * ground.normal;
            ((lowest..=highest).contains(&point.y) && normal.is_finite())
                .then(|| (point, normal.normalize_or(Vec3::Y)))
        };
        let ahead = (print.velocity * LOOK_AHEAD[0]).clamp_length_max(LOOK_AHEAD[1] * length);
        let leading = if ahead.dot(print.tip - print.heel) < 0.0 { print.heel } else { print.tip };
        let hits = [
            below(print.heel),
            below(print.tip),
            (ahead != Vec3::ZERO).then(|| below(leading + ahead)).flatten(),
        ];
        let normals = hits[..2].iter().flatten().map(|&(_, normal)| normal);
        self.found = normals.reduce(|heel, tip| (heel + tip).normalize_or(heel)).map(|normal| {
            let heights =
                hits.iter().flatten().map(|&(point, _)| height_at(point, normal, print.ankle));
            (heights.fold(lowest, f32::max).min(highest), normal)
        });
        let Some((goal, _)) = self.found.filter(|_| is_following) else { return 0.0 };
        self.height = stayed + step.travel.y;
        (self.height + self.gap - goal).clamp(step.travel.y.min(0.0), step.travel.y.max(0.0))
    }

    /// Goes towards what was found at a bounded speed and acceleration, so that the edge of a stair is no pop.
    pub(super) fn approach(&mut self, ankle: Vec3, risen: f32, length: f32, step: &Step) {
        let Some((goal, normal)) = self.found else {
            self.weight = (self.weight - step.pace).max(0.0);
            self.point = step.to_world.transform_point(ankle.with_y(self.height));
            return;
        };
        if self.weight == 0.0 || step.pace > 1e9 {
            *self = Self { height: goal, normal, climb: 0.0, ..*self };
        } else {
            let most = step.footing.step * length / step.footing.fade;
            let acceleration = ACCELERATION * most / step.footing.fade;
            let gap = goal - (self.height - risen);
            let speed = (2.0 * acceleration * gap.abs())
                .sqrt()
                .min(most + step.travel.length() * step.rate);
            self.climb += (speed.copysign(gap) - self.climb)
                .clamp(-acceleration * step.seconds, acceleration * step.seconds);
            let moved = self.climb * step.seconds;
            let arrives = moved * gap >= gap * gap;
            self.height = if arrives { goal } else { goal - gap + moved };
            self.climb *= f32::from(!arrives);
            self.normal = self
                .normal
                .move_towards(normal, step.footing.step * step.pace)
                .normalize_or(Vec3::Y);
        }
        self.gap = goal - self.height;
        self.point = step.to_world.transform_point(ankle.with_y(self.height));
        self.weight = (self.weight + step.pace).min(1.0);
    }
}

/// The height of a plane, under a point.
fn height_at(point: Vec3, normal: Vec3, under: Vec3) -> f32 {
    point.y - (under - point).with_y(0.0).dot(normal) / normal.y.max(0.3)
}
