//! The one pipeline, from a plan to a pose. A player and a crowd both run it.

mod buffers;
mod detail;
mod frame;
mod mix;
mod pacing;
mod progress;
mod visibility;

pub use buffers::Buffers;
pub(crate) use buffers::Work;
pub use detail::Detail;
pub use frame::{Frame, Socket};
pub(crate) use pacing::{LastAdjusted, Pacing, Stamp};
pub(crate) use progress::Progress;

use crate::adjust::Adjustments;
use crate::ik::Body;
use crate::plan::Plan;
use crate::{Asset, Result, kernel};

/// What the pipeline reads of a player, apart from its plan.
#[derive(Clone, Copy)]
pub(crate) struct Character<'a> {
    pub asset: &'a Asset,
    pub adjustments: &'a Adjustments,
    pub pacing: &'a Pacing,
}

/// A character, and what the game gives for this one pose.
pub(crate) trait Subject {
    fn character(&self) -> Character<'_>;

    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> Result<()>;

    /// Whether the game has given a closure for this pose.
    fn has_closure(&self) -> bool {
        false
    }

    fn run_closure(&mut self, _body: &mut Body<'_>) -> Result<()> {
        Ok(())
    }

    /// Lets a stage see the pose and the world, if the character may change.
    fn sense(&mut self, _stage: usize, _body: &Body<'_>) -> Result<()> {
        Ok(())
    }

    /// Whether a stage's error ends the pose.
    fn can_fail(&self) -> bool {
        true
    }
}

/// Takes a pose as far as it differs from one character to the next. What is left is the same for all,
/// so `finish` can do it for one or for many at once. `work` fits the character's asset.
#[inline(always)]
pub(crate) fn run(
    subject: &mut impl Subject,
    work: &mut Work,
    finish: impl FnOnce(Progress<'_>, &Asset, &mut Work),
) -> Result<()> {
    let character = subject.character();
    let needs_body = (subject.has_closure() || character.adjustments.needs_body())
        && character.pacing.shows_ik();
    let mut plan = std::mem::take(&mut work.plan).recycle();
    if let Err(cause) = subject.write_plan(&mut plan).and_then(|()| plan.check(character.asset)) {
        work.plan = plan.recycle();
        return Err(cause);
    }
    work.begin(&plan, character.asset);
    let progress = animate(&plan, character, needs_body, work);
    work.plan = plan.recycle();
    if needs_body {
        adjust(subject, work)?;
        finish(Progress::Model, subject.character().asset, work);
    } else {
        finish(progress, character.asset, work);
    }
    Ok(())
}

/// The stages in parent space: sample, blend, override.
#[inline(always)]
fn animate<'a>(
    plan: &Plan<'a>,
    character: Character<'_>,
    needs_body: bool,
    work: &mut Work,
) -> Progress<'a> {
    let overrides = &character.adjustments.overrides;
    let is_adjusted = needs_body || !overrides.is_empty();
    if !is_adjusted && let Some((clip, time)) = mix::lone_clip(plan) {
        return Progress::sample(clip, time, character.pacing.detail.level, work);
    }
    mix::layers(plan, character.asset, work);
    if is_adjusted {
        work.keep_animated_pose();
        overrides.apply(&mut work.pose);
    }
    Progress::Parent
}

/// The stages in model space, in order.
#[inline(never)]
fn adjust(subject: &mut impl Subject, work: &mut Work) -> Result<()> {
    let ik_weight = subject.character().pacing.ik_weight();
    if ik_weight < 1.0 {
        work.before_ik.planes.copy_from(&work.pose.planes);
    }
    work.pose.to_model(&mut work.model)?;
    let body = &mut Body::of_one_skeleton(&mut work.pose, &mut work.model, &mut work.ik);
    subject.run_closure(body)?;
    run_stages(subject, body, false)?;
    let solvers = subject.character().adjustments.solvers();
    work.outcomes.extend(solvers.iter().map(|solver| solver.apply(body)));
    run_stages(subject, body, true)?;
    if ik_weight < 1.0 {
        kernel::blend::blend(&mut work.pose.planes, &work.before_ik.planes, 1.0 - ik_weight, None);
        work.pose.to_model(&mut work.model)?;
    }
    Ok(())
}

fn run_stages(subject: &mut impl Subject, body: &mut Body<'_>, after_ik: bool) -> Result<()> {
    for index in 0..subject.character().adjustments.stages().len() {
        if subject.character().adjustments.stages()[index].stage.follows_ik() == after_ik {
            subject.sense(index, body)?;
            let result = subject.character().adjustments.stages()[index].stage.apply(body);
            if subject.can_fail() {
                result?;
            }
        }
    }
    Ok(())
}
