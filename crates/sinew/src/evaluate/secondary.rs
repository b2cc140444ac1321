//! What an asset's rig does to a pose by itself: the gaze, expressions, constraints and springs.

use super::{Character, Subject, Work};
use crate::adjust::constraints;
use crate::plan::Plan;

/// Reads the face's curves. Returns whether [`finish`] must follow, with the pose in parent space.
#[inline(never)]
pub(super) fn begin(plan: &Plan<'_>, character: Character<'_>, work: &mut Work) -> bool {
    let Some((secondary, all)) =
        character.asset.secondary().zip(character.adjustments.in_model_space())
    else {
        return false;
    };
    work.look.read(plan, &all.face, secondary);
    let needs_pose =
        (secondary.turns_joints || all.face.target.is_some()) && character.pacing.shows_ik();
    if !needs_pose {
        work.look.express(character.asset.rig(), secondary, &mut work.morph_weights);
    }
    needs_pose
}

/// Gives the index of a pruning that fits the pose.
#[inline(never)]
pub(super) fn finish(subject: &mut impl Subject, work: &mut Work) -> usize {
    let Character { asset, adjustments, pacing } = subject.character();
    let Some(secondary) = asset.secondary() else { return work.prunings.whole() };
    let weight = pacing.ik_weight();
    if let Some(target) = adjustments.in_model_space().and_then(|all| all.face.target) {
        work.look.aim(target, weight, asset.rig(), &work.pose);
    }
    work.look.turn_eyes(weight, asset.rig(), &mut work.pose);
    work.look.express(asset.rig(), secondary, &mut work.morph_weights);
    constraints::apply(&asset.rig().constraints, weight, &mut work.pose);
    if secondary.chains.springs > 0 && !subject.swing(work) {
        return work.prunings.whole();
    }
    work.prunings.choose(&work.pose.planes)
}

/// Turns the springs' joints as they last swung.
pub(crate) fn show_springs(character: Character<'_>, work: &mut Work) {
    if let Some((secondary, all)) =
        character.asset.secondary().zip(character.adjustments.in_model_space())
    {
        let showing = all.swing.showing(character.pacing.ik_weight());
        secondary.chains.show(&all.swing.items, showing, &mut work.pose.planes);
    }
}
