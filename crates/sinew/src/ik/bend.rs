//! Bending a chain until its ends are a given distance apart.
//!
//! The bones' directions are points on a sphere, and all are moved by one conformal (Möbius) map of
//! it. Just one such map gives any reachable end, and it changes smoothly with that end (Cantarella and
//! Schumacher 2022). It keeps the chain's character: a curl stays a curl, and a flat chain flat.

use glam::{Mat3, Vec3, Vec3Swizzles};

use super::turn;

/// A bone. Its direction is of unit length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bone {
    pub direction: Vec3,
    pub length: f32,
}

impl Bone {
    pub fn new(offset: Vec3) -> Self {
        let length = offset.length();
        if length > 1e-15 {
            Self { direction: offset * (1.0 / length), length }
        } else {
            Self { direction: Vec3::X, length: 0.0 }
        }
    }

    #[inline]
    pub fn offset(self) -> Vec3 {
        self.direction * self.length
    }
}

/// From the chain's root to its tip.
pub(super) fn span(bones: &[Bone]) -> Vec3 {
    bones.iter().map(|bone| bone.offset()).sum()
}

/// Bends the chain so that its tip is `distance` along the unit `chord`, or as near as can be. Bones in
/// a line bow out towards `side`. Returns whether that distance is within reach.
pub(super) fn bend(bones: &mut [Bone], chord: Vec3, side: Vec3, distance: f32) -> bool {
    let length: f32 = bones.iter().map(|bone| bone.length).sum();
    let longest =
        (0..bones.len()).max_by(|&a, &b| bones[a].length.total_cmp(&bones[b].length)).unwrap_or(0);
    let folded = 2.0 * bones[longest].length - length;
    if distance >= length || distance <= folded {
        for (index, bone) in bones.iter_mut().enumerate() {
            bone.direction = if distance >= length || index == longest { chord } else { -chord };
        }
        return false;
    }
    let now = span(bones).length();
    bow(
        bones,
        side,
        length,
        if distance < now { 1.0 - distance / now } else { 0.0 },
        (distance - now).max(0.0) / length,
    );

    // The first guess is exact if all bones lean alike from the chord.
    let lean = |span: f32| ((length - span).max(1e-9 * length) / (length + span)).sqrt();
    let ratio = (lean(distance) / lean(span(bones).length())).clamp(0.05, 300.0);
    let (mut pull, wanted) = (chord * ((1.0 - ratio) / (1.0 + ratio)), chord * distance);
    let close = 1e-5 * length;
    for _ in 0..32 {
        let (reached, slope) = draw_towards(bones, pull, length);
        let miss = wanted - reached;
        if miss.length_squared() <= close * close {
            break;
        }
        // Newton's step. The slack shrinks by a factor for each equal pull, so near full extension the
        // step is stretched; and it is cut short where it is too long to trust.
        let slack = (length - reached.dot(chord)).max(0.0);
        let step =
            turn::direction_in(slope, miss) * (slack / (slack + (length - distance))).max(0.25);
        pull = step * (1.0 / (1.0 + 4.0 * step.length_squared()).sqrt());
        if !pull.is_finite() {
            break;
        }
    }
    true
}

/// Adds a little of an arc. A conformal map cannot part bones that point the same way, or unfold those
/// that point opposite ways. `shorter` and `longer` are the shares by which the chain must change.
fn bow(bones: &mut [Bone], side: Vec3, length: f32, shorter: f32, longer: f32) {
    let (amount, mut along) = (0.5 * shorter.sqrt() + 0.02 * longer, 0.0);
    for bone in bones {
        let place = 0.5 - (along + bone.length / 2.0) / length;
        // The offset is shorter than 1, so the sum has a length.
        bone.direction = (bone.direction + side * (amount * place)).normalize();
        along += bone.length;
    }
}

/// Moves all directions towards `pull`, which is inside the unit ball. Gives the new span, and how
/// fast a further pull would change it.
#[inline]
fn draw_towards(bones: &mut [Bone], pull: Vec3, length: f32) -> (Vec3, Mat3) {
    let squeeze = 1.0 - pull.length_squared();
    let (mut span, mut squares, mut products) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
    for bone in bones {
        let shifted = bone.direction + pull;
        let moved = shifted * (squeeze / shifted.length_squared()) + pull;
        // Rounding is all that changes the length, so one Newton step corrects it.
        bone.direction = moved * (1.5 - 0.5 * moved.length_squared());
        let offset = bone.offset();
        span += offset;
        squares += offset * bone.direction;
        products += offset * bone.direction.yzx();
    }
    let (own, across) = (Vec3::splat(length * (1.0 + 1e-6)) - squares, -products);
    let columns =
        [[own.x, across.x, across.z], [across.x, own.y, across.y], [across.z, across.y, own.z]];
    (span, Mat3::from_cols_array_2d(&columns))
}
