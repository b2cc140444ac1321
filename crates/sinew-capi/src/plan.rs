//! Plans of the game's own, in place of what a character plays.

use std::mem::MaybeUninit;

use sinew::Time;

use crate::arguments::*;
use crate::character::SinewCharacter;
use crate::clip::SinewClip;
use crate::own_plan::{OwnPlan, Step};
use crate::player::SinewLayer;
use crate::pose::SinewPose;
use crate::status::*;

impl SinewCharacter {
    /// The plan that it shows, if any.
    #[inline]
    pub(crate) fn plan(&self) -> Option<&OwnPlan> {
        self.plan.as_deref().filter(|plan| plan.is_used)
    }
}

fn started(character: Option<&mut SinewCharacter>) -> Result<&mut OwnPlan> {
    let plan = need!(character).plan.as_deref_mut().filter(|plan| plan.is_used);
    plan.ok_or_else(|| invalid("the character has no plan; start one first"))
}

fn check_weight(weight: f32) -> Result<f32> {
    if !(0.0..=1.0).contains(&weight) {
        return Err(invalid(format!("the weight is {weight}, but must be from 0 to 1")));
    }
    Ok(weight)
}

/// Starts an empty plan, for a game with its own blend tree. The character shows it in place of what it plays,
/// alone or in a crowd, and its overrides, stages and solvers apply. Start it again in each frame: that allocates
/// only while plans grow. A plan is in no snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_start_plan(
    character: Option<&mut SinewCharacter>,
) -> SinewStatus {
    guard(|| {
        let plan = need!(character).plan.get_or_insert_default();
        plan.is_used = true;
        plan.steps.clear();
        plan.pose_count = 0;
        Ok(())
    })
}

/// Has the character show what it plays again.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_stop_plan(character: Option<&mut SinewCharacter>) -> SinewStatus {
    guard(|| {
        if let Some(plan) = &mut need!(character).plan {
            plan.is_used = false;
        }
        Ok(())
    })
}

/// Sets up a layer for all of the character's plans, and gives its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_define_plan_layer(
    character: Option<&mut SinewCharacter>,
    layer: *const SinewLayer,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let (character, out) = (need!(character), need!(out));
        let layer = options(layer)?.build("", character.asset())?;
        let layers = &mut character.plan.get_or_insert_default().layers;
        layers.push(layer);
        give_index(out, layers.len() - 1)
    })
}

/// Starts such a layer over all that the plan has, at a weight from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_plan_layer(
    character: Option<&mut SinewCharacter>,
    layer: u32,
    weight: f32,
) -> SinewStatus {
    guard(|| {
        let plan = started(character)?;
        let index = pick("plan layer", 0..plan.layers.len(), layer)?;
        plan.steps.push(Step::Layer { index, weight: check_weight(weight)? });
        Ok(())
    })
}

/// Adds a clip at a time to the plan's last layer, or else to a plain one. Where a layer's weights sum to less than
/// 1, what is below shows; where to more, they are scaled down.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_plan_clip(
    character: Option<&mut SinewCharacter>,
    clip: Option<&SinewClip>,
    seconds: f64,
    weight: f32,
    mirror: bool,
) -> SinewStatus {
    guard(|| {
        let plan = started(character)?;
        let clip = need!(clip).0.clone();
        let time = Time::from_seconds(seconds)?;
        plan.steps.push(Step::Clip { clip, time, weight: check_weight(weight)?, mirror });
        Ok(())
    })
}

/// The same for a copy of a whole pose.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_plan_pose(
    character: Option<&mut SinewCharacter>,
    pose: Option<&SinewPose>,
    weight: f32,
) -> SinewStatus {
    guard(|| {
        let plan = started(character)?;
        let pose = &need!(pose).0;
        let step = Step::Pose { index: plan.pose_count, weight: check_weight(weight)? };
        match plan.poses.get_mut(plan.pose_count) {
            Some(memory) if memory.skeleton() == pose.skeleton() => memory.copy_from(pose)?,
            Some(memory) => *memory = pose.clone(),
            None => plan.poses.push(pose.clone()),
        }
        plan.pose_count += 1;
        plan.steps.push(step);
        Ok(())
    })
}

/// Adds the layers that the character plays, over all that the plan has. Outside a crowd, its springs, feet and
/// stages then go by what they last sensed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_plan_playback(
    character: Option<&mut SinewCharacter>,
) -> SinewStatus {
    guard(|| {
        started(character)?.steps.push(Step::Playback);
        Ok(())
    })
}
