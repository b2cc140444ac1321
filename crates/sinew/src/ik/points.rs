//! FABRIK on a chain of points.

use glam::{Quat, Vec3};

use super::bend::{Bone, bend, span};
use super::{Effort, Goal, Outcome, Scratch, turn};
use crate::Result;
use crate::error::ensure;
use crate::math::quat;

/// Moves a chain of points so that the last is at the goal, or as near as can be. The first stays, and
/// so do the distances between neighbours. The goal's rotation means nothing to points.
///
/// # Errors
/// There are fewer than two points, or one of them or the goal is not finite. The points stay as they were.
#[doc(alias = "fabrik")]
pub fn reach(
    points: &mut [Vec3],
    goal: &Goal,
    effort: Effort,
    scratch: &mut Scratch,
) -> Result<Outcome> {
    goal.check()?;
    ensure!(points.len() >= 2, "a chain needs at least two points");
    ensure!(
        points.iter().all(|point| point.length_squared() <= 1e18),
        "a point of the chain is not finite"
    );
    let (root, bones) = (points[0], &mut scratch.bones);
    bones.clear();
    bones.extend(points.windows(2).map(|pair| Bone::new(pair[1] - pair[0])));
    let length =
        solve(bones, goal.position - root, goal.pole.map(|pole| pole - root), || None, effort)
            .length;
    let mut old = root;
    for (index, bone) in bones.iter().enumerate() {
        let before = points[index + 1] - std::mem::replace(&mut old, points[index + 1]);
        let offset = match goal.weight {
            1.0 => bone.offset(),
            weight => quat::rotate(
                quat::slerp(Quat::IDENTITY, turn::arc(before, bone.direction), weight),
                before,
            ),
        };
        points[index + 1] = points[index] + offset;
    }
    Ok(Outcome::new(points[points.len() - 1].distance(goal.position), effort.tolerance * length))
}

pub(super) struct Solution {
    /// How the chain was turned as a whole.
    pub turn: Quat,
    pub length: f32,
}

/// Sets the bones' directions. `target` and `pole` are relative to the root; `hint` says which way a
/// straight chain should bend.
///
/// FABRIK alone stalls on a straight chain and crawls near full extension. So the chain is first bent to
/// the target's distance and aimed at it, and FABRIK does what is left.
pub(super) fn solve(
    bones: &mut [Bone],
    target: Vec3,
    pole: Option<Vec3>,
    hint: impl FnOnce() -> Option<Vec3>,
    effort: Effort,
) -> Solution {
    let (mut length, mut tip, mut bulge) = (0.0, Vec3::ZERO, Vec3::ZERO);
    for bone in bones.iter() {
        // Each bone's middle counts by its length.
        bulge += (tip + bone.offset() * 0.5) * bone.length;
        (tip, length) = (tip + bone.offset(), length + bone.length);
    }
    if length == 0.0 {
        return Solution { turn: Quat::IDENTITY, length };
    }
    let direction = |v: Vec3| {
        Some(v).filter(|v| v.length_squared() > 1e-12 * length * length).map(Vec3::normalize)
    };
    let chord = direction(tip).or(direction(target)).unwrap_or(bones[0].direction);
    let side = turn::side(bulge / length, chord, length, || hint().or(pole).unwrap_or_default());
    let within_reach = bend(bones, chord, side, target.length());
    let turn = quat::normalize(turn::aim(chord, side, direction(target).unwrap_or(chord), pole));
    bones.iter_mut().for_each(|bone| bone.direction = quat::rotate(turn, bone.direction));
    for _ in 0..if within_reach { effort.iterations } else { 0 } {
        if span(bones).distance(target) <= effort.tolerance * length {
            break;
        }
        // Backward, the tip is put on the target and each bone is dragged after it; forward, the root
        // is put back in its place.
        let miss = target - span(bones);
        let miss = drag(bones.iter_mut().rev(), miss);
        drag(bones.iter_mut(), miss);
    }
    Solution { turn, length }
}

/// One pass of FABRIK. Each bone turns to span its own offset plus `miss`, and hands on what it could
/// not make up.
fn drag<'a>(bones: impl Iterator<Item = &'a mut Bone>, miss: Vec3) -> Vec3 {
    bones.fold(miss, |miss, bone| {
        let wanted = bone.offset() + miss;
        bone.direction = wanted.normalize_or(bone.direction);
        wanted - bone.offset()
    })
}
