//! The one pipeline, from a plan to a pose. A player and a crowd both run it.

mod buffers;
mod detail;
mod frame;
mod mix;
mod pacing;
mod progress;
mod secondary;
mod visibility;

pub use buffers::Buffers;
pub(crate) use buffers::Work;
pub use detail::Detail;
pub use frame::Frame;
pub(crate) use pacing::{LastAdjusted, Pacing, Stamp};
pub(crate) use progress::Progress;
pub(crate) use secondary::show_springs;

use crate::adjust::Adjustments;
use crate::ik::{Body, Scratch};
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

    /// Turns the springs' joints in the work's pose, after stepping them if the character may change. Returns
    /// false if it leaves that to whoever finishes the pose.
    fn swing(&mut self, work: &mut Work) -> bool {
        show_springs(self.character(), work);
        true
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
    let has_secondary = work.secondary.is_some() && secondary::begin(&plan, character, work);
    let progress = animate(&plan, character, needs_body || has_secondary, work);
    work.plan = plan.recycle();
    if let Some(progress) = progress {
        finish(progress, character.asset, work);
    } else {
        let mut progress =
            if needs_body { adjust(subject, work)? } else { Progress::Pose(work.prunings.whole()) };
        if has_secondary {
            progress = Progress::Pose(secondary::finish(subject, work));
        }
        finish(progress, subject.character().asset, work);
    }
    Ok(())
}

/// The stages in parent space: sample, blend, drop small joints, override. Gives `None` if more stages
/// must follow.
#[inline(always)]
fn animate<'a>(
    plan: &Plan<'a>,
    character: Character<'_>,
    has_more_stages: bool,
    work: &mut Work,
) -> Option<Progress<'a>> {
    let overrides = &character.adjustments.overrides;
    let is_adjusted = has_more_stages || !overrides.is_empty();
    let detail = character.pacing.detail;
    if !is_adjusted && let Some((clip, time)) = mix::lone_clip(plan) {
        return Some(Progress::sample(clip, time, detail, work));
    }
    if detail.small_joints {
        mix::layers(plan, character.asset, usize::MAX, work);
    } else {
        mix::layers(plan, character.asset, work.prunings.large_blocks, work);
        work.prunings.drop_small_joints(&mut work.pose.planes);
    }
    if is_adjusted {
        work.keep_animated_pose();
        overrides.apply(&mut work.pose);
    }
    (!has_more_stages).then(|| Progress::Pose(work.prunings.choose(&work.pose.planes)))
}

/// The stages in model space, in order.
#[inline(never)]
fn adjust(subject: &mut impl Subject, work: &mut Work) -> Result<Progress<'static>> {
    let ik_weight = subject.character().pacing.ik_weight();
    if ik_weight < 1.0 {
        work.before_ik.planes.copy_from(&work.pose.planes);
    }
    let is_whole = subject.has_closure() || !watch_what_is_read(subject.character(), &mut work.ik);
    if is_whole {
        work.ik.watch_all();
    }
    let body = &mut Body::of_one_skeleton(&mut work.pose, &mut work.model, &mut work.ik);
    body.refresh_watched();
    subject.run_closure(body)?;
    run_stages(subject, body, false)?;
    let solvers = subject.character().adjustments.solvers();
    work.outcomes.extend(solvers.iter().map(|solver| solver.apply(body)));
    run_stages(subject, body, true)?;
    if ik_weight < 1.0 {
        kernel::blend::blend(&mut work.pose.planes, &work.before_ik.planes, 1.0 - ik_weight, None);
    }
    let pruning = work.prunings.choose(&work.pose.planes);
    Ok(if is_whole && ik_weight == 1.0 {
        Progress::Model(pruning)
    } else {
        Progress::Pose(pruning)
    })
}

/// Keeps only the joints up to date in model space that stages and solvers read. Returns whether all have
/// said which those are.
fn watch_what_is_read(character: Character<'_>, scratch: &mut Scratch) -> bool {
    let skeleton = character.asset.skeleton();
    scratch.watch_none(skeleton);
    for attached in character.adjustments.stages() {
        let Some(joints) = attached.stage.reads() else { return false };
        joints.iter().for_each(|&joint| scratch.watch(skeleton, joint));
    }
    for attached in
        character.adjustments.solvers().iter().filter(|attached| !attached.goals.is_empty())
    {
        attached.solver.for_each_tip(|tip| scratch.watch(skeleton, tip));
    }
    true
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
