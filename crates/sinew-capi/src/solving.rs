//! Solving IK with no character.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::MaybeUninit;

use sinew::glam::Vec3;
use sinew::ik::{Body as SinewIkBody, Effort, Scratch, Solver, reach};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::frame::SinewOutcome;
use crate::ik::{SinewGoal, SinewSolver, with_goals};
use crate::ik_body::SinewAdjust;
use crate::model_pose::SinewModelPose;
use crate::plain::*;
use crate::pose::SinewPose;
use crate::status::*;

/// A solver that belongs to no character, for poses of the game's own and for callbacks.
pub struct SinewIk(Solver);

thread_local! {
    /// So that solving allocates nothing after the first time.
    static SCRATCH: Cell<Scratch> = Cell::default();
}

impl SinewIk {
    unsafe fn solve(
        &self,
        body: &mut SinewIkBody<'_>,
        goals: &[SinewGoal],
        out: &mut MaybeUninit<SinewOutcome>,
    ) -> Result {
        give(out, Some(with_goals(goals, |goals| self.0.solve(body, goals))?))
    }
}

fn with_body(
    pose: &mut SinewPose,
    model: &mut SinewModelPose,
    work: impl FnOnce(&mut SinewIkBody<'_>) -> Result,
) -> Result {
    pose.0.to_model(&mut model.0)?;
    with_scratch(&SCRATCH, |scratch| {
        work(&mut SinewIkBody::new(&mut pose.0, &mut model.0, scratch)?)
    })
}

/// Makes a solver for an asset's skeleton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_ik_create(
    asset: Option<&SinewAsset>,
    solver: *const SinewSolver,
    out: Option<&mut MaybeUninit<Box<SinewIk>>>,
) -> SinewStatus {
    guard(|| give(need!(out), SinewIk(options(solver)?.build(&need!(asset).asset)?)))
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_ik_destroy(ik: Option<Box<SinewIk>>) {
    drop(ik);
}

/// Solves the pose that a callback is lent, with one goal, or one for each of a tree's tips.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_ik_solve(
    ik: Option<&SinewIk>,
    body: Option<&mut SinewIkBody<'_>>,
    goals: *const SinewGoal,
    count: usize,
    out: Option<&mut MaybeUninit<SinewOutcome>>,
) -> SinewStatus {
    guard(|| need!(ik).solve(need!(body), list("goals", goals, count)?, need!(out)))
}

/// The same for a pose of the game's own. `model` gets the result in model space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_ik_solve_pose(
    ik: Option<&SinewIk>,
    pose: Option<&mut SinewPose>,
    model: Option<&mut SinewModelPose>,
    goals: *const SinewGoal,
    count: usize,
    out: Option<&mut MaybeUninit<SinewOutcome>>,
) -> SinewStatus {
    guard(|| {
        let (ik, out) = (need!(ik), need!(out));
        let goals = list("goals", goals, count)?;
        with_body(need!(pose), need!(model), |body| ik.solve(body, goals, out))
    })
}

/// Takes a pose to model space, and lends both to a callback, which may run several solvers and feet on them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_pose_adjust(
    pose: Option<&mut SinewPose>,
    model: Option<&mut SinewModelPose>,
    adjust: SinewAdjust,
    user: *mut c_void,
) -> SinewStatus {
    guard(|| {
        let adjust = need!(adjust);
        with_body(need!(pose), need!(model), |body| Ok(from_callback(adjust(user, body))?))
    })
}

/// FABRIK on plain points: the last goes to the goal, while the first and the distances between neighbours stay.
/// Of `effort`, which may be null, only the tolerance and the iterations count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_reach(
    points: *mut SinewVec3,
    count: usize,
    goal: Option<&SinewGoal>,
    effort: *const SinewSolver,
    out: Option<&mut MaybeUninit<SinewOutcome>>,
) -> SinewStatus {
    guard(|| {
        let (goal, out) = (need!(goal).build(), need!(out));
        let points = list_mut("points", points.cast::<Vec3>(), count)?;
        let effort = options(effort)?;
        let effort = Effort::new(effort.tolerance, effort.iterations)?;
        give(out, Some(with_scratch(&SCRATCH, |scratch| reach(points, &goal, effort, scratch))?))
    })
}
