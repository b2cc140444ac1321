//! Weighing walks and runs by direction, and then by speed. Generated code has the same arithmetic.

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::limits;

/// Clips whose directions have a greater cosine go the same way.
const SAME_WAY: f64 = 0.95;
/// How many times as quickly a clip gives way to one that is unlike it. The steps of a run and of a walk that go
/// different ways add up to a shuffle.
const SHARPNESS: f64 = 10.0;
/// A clip is slowed to this share of its speed before standing is mixed in, which makes feet drag.
const SLOWEST: f64 = 0.4;

#[derive(Clone, Copy)]
struct Velocity {
    speed: f64,
    direction: [f64; 2],
}

impl Velocity {
    fn new(vector: Vec2) -> Self {
        let [x, y] = vector.to_array().map(f64::from);
        // Heron's steps, since generated code has no square root.
        let mut speed = x.abs().max(y.abs());
        if speed == 0.0 {
            return Self { speed, direction: [0.0; 2] };
        }
        for _ in 0..4 {
            speed = (speed + (x * x + y * y) / speed) / 2.0;
        }
        Self { speed, direction: [x / speed, y / speed] }
    }

    fn cosine(&self, other: &Self) -> f64 {
        self.direction[0] * other.direction[0] + self.direction[1] * other.direction[1]
    }
}

/// Each falls to 0 on the way round to a clip that goes elsewhere, and on the way along to one that goes its way or
/// stands. What the slowest lose to standing goes to the clips that stand.
pub(super) fn influences(
    places: impl Iterator<Item = Vec2>,
    position: Vec2,
) -> ArrayVec<f32, { limits::BLEND_CLIPS }> {
    let clips: ArrayVec<_, { limits::BLEND_CLIPS }> = places.map(Velocity::new).collect();
    let wanted = Velocity::new(position);
    let can_stand = clips.iter().any(|clip| clip.speed == 0.0);
    let mut influences = ArrayVec::new();
    let mut standing = if wanted.speed == 0.0 { 1.0 } else { 0.0 };
    for clip in &clips {
        let mut round = if clip.speed > 0.0 { 1.0_f64 } else { 0.0 };
        let mut along = 1.0_f64;
        let mut is_slowest = can_stand;
        for other in clips.iter().filter(|other| other.speed > 0.0) {
            let cosine = clip.cosine(other);
            if cosine < SAME_WAY {
                let is_unlike = cosine < -0.2
                    || clip.speed > other.speed * 2.0
                    || other.speed > clip.speed * 2.0;
                let lead = (clip.cosine(&wanted) - other.cosine(&wanted)) / (2.0 - 2.0 * cosine);
                round = round.min(0.5 + lead * if is_unlike { SHARPNESS } else { 1.0 });
            } else if other.speed != clip.speed {
                along = along.min((other.speed - wanted.speed) / (other.speed - clip.speed));
                is_slowest &= clip.speed < other.speed;
            }
        }
        let influence = round.max(0.0) * along.max(0.0);
        let going = if is_slowest && wanted.speed < clip.speed * SLOWEST {
            wanted.speed / (clip.speed * SLOWEST)
        } else {
            1.0
        };
        influences.push((influence * going) as f32);
        standing += influence * (1.0 - going);
    }
    for (influence, _) in influences.iter_mut().zip(&clips).filter(|(_, clip)| clip.speed == 0.0) {
        *influence = standing as f32;
    }
    influences
}
