//! Inverse kinematics.

use std::cell::Cell;
use std::mem::MaybeUninit;

use sinew::ik::{Aim, Chain, Effort, Goal, Limit, LookAt, Solver, Tree, TwoBone};
use sinew::{Asset, Transform};

use crate::arguments::*;
use crate::character::SinewCharacter;
use crate::plain::*;
use crate::skeleton::joint_of;
use crate::status::*;

/// FABRIK on the joints from `root` to `tip`.
pub const SINEW_IK_CHAIN: u32 = 0;
/// An arm or a leg of `root`, `middle` and `tip`, solved exactly.
pub const SINEW_IK_TWO_BONE: u32 = 1;
/// The joints from `root` to `tip` turn, so that the tip's `forward` points at the goal.
pub const SINEW_IK_LOOK_AT: u32 = 2;
/// FABRIK from `root` to several `tips`, with a goal for each.
pub const SINEW_IK_TREE: u32 = 3;
/// The joints from `root` to `middle`, such as a spine, turn so that the `barrel` on the joint `tip` points at the goal.
pub const SINEW_IK_AIM: u32 = 4;

/// A joint turns only about its `axis`, from `min` to `max`.
pub const SINEW_LIMIT_HINGE: u32 = 0;
/// Its bone stays within `cone` of the rest pose, and twists from `min` to `max`.
pub const SINEW_LIMIT_BALL: u32 = 1;
/// It keeps its animated rotation.
pub const SINEW_LIMIT_FIXED: u32 = 2;

/// How far a joint may turn from its rest pose.
#[repr(C)]
#[allow(missing_docs, reason = "the kinds tell what each is")]
pub struct SinewLimit {
    pub joint: u32,
    /// `SINEW_LIMIT_*`.
    pub kind: u32,
    pub axis: SinewVec3,
    pub cone: f32,
    pub min: f32,
    pub max: f32,
}

/// How much of a look-at's turn one joint takes.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewShare {
    pub joint: u32,
    pub share: f32,
}

/// The arm that supports an aimed weapon.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewSupport {
    pub shoulder: u32,
    pub elbow: u32,
    pub wrist: u32,
    /// Where the wrist goes, in the barrel's space.
    pub point: SinewVec3,
}

pub(crate) fn supported(aim: Aim, support: Option<&SinewSupport>, asset: &Asset) -> Result<Aim> {
    let Some(support) = support else { return Ok(aim) };
    let joint = |index| joint_of(asset, index);
    let arm = TwoBone::new(
        asset.skeleton(),
        joint(support.shoulder)?,
        joint(support.elbow)?,
        joint(support.wrist)?,
    )?;
    Ok(aim.with_support(arm, support.point.into())?)
}

/// An IK solver. Its kind tells which joints it needs.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewSolver {
    /// Set by `sinew_solver_defaults`.
    pub size: u32,
    /// `SINEW_IK_*`; a chain by default.
    pub kind: u32,
    /// The joint that stays in place.
    pub root: u32,
    /// The elbow or the knee.
    pub middle: u32,
    /// The joint that goes to the goal.
    pub tip: u32,
    /// For a look-at, the gaze in the tip's own space; Z by default.
    pub forward: SinewVec3,
    /// For two bones, the share of their length over which they ease into being straight; 0 by default.
    pub softness: f32,
    /// For FABRIK, how near is near enough, as a share of the length.
    pub tolerance: f32,
    /// For FABRIK, the most passes.
    pub iterations: u32,
    /// For a tree.
    pub tips: *const u32,
    /// The length of `tips`.
    pub tip_count: usize,
    /// For all but two bones and an aim.
    pub limits: *const SinewLimit,
    /// The length of `limits`.
    pub limit_count: usize,
    /// For a look-at.
    pub shares: *const SinewShare,
    /// The length of `shares`.
    pub share_count: usize,
    /// For an aim, in the tip's space; it shoots along its +Z. Null is the tip itself.
    pub barrel: *const SinewTransform,
    /// For an aim, or null.
    pub support: *const SinewSupport,
}

impl Options for SinewSolver {}

impl Default for SinewSolver {
    fn default() -> Self {
        Self {
            size: 0,
            kind: SINEW_IK_CHAIN,
            root: SINEW_NONE,
            middle: SINEW_NONE,
            tip: SINEW_NONE,
            forward: sinew::glam::Vec3::Z.into(),
            softness: 0.0,
            tolerance: Effort::default().tolerance(),
            iterations: Effort::default().iterations(),
            tips: std::ptr::null(),
            tip_count: 0,
            limits: std::ptr::null(),
            limit_count: 0,
            shares: std::ptr::null(),
            share_count: 0,
            barrel: std::ptr::null(),
            support: std::ptr::null(),
        }
    }
}

impl SinewSolver {
    pub(crate) unsafe fn build(&self, asset: &Asset) -> Result<Solver> {
        let (skeleton, joint) = (asset.skeleton(), |index| joint_of(asset, index));
        let (root, effort) = (joint(self.root)?, Effort::new(self.tolerance, self.iterations)?);
        let limit = |own: &SinewLimit| {
            let kinds = [
                Limit::hinge(own.axis.into(), own.min, own.max),
                Limit::ball(own.cone, own.min, own.max),
                Limit::FIXED,
            ];
            Ok((joint(own.joint)?, pick("kind of limit", kinds, own.kind)?))
        };
        let limits: Vec<_> = list("limits", self.limits, self.limit_count)?
            .iter()
            .map(limit)
            .collect::<Result<_>>()?;
        let mut limits = limits.into_iter();
        Ok(match pick("kind of solver", 0..5, self.kind)? {
            SINEW_IK_CHAIN => {
                let chain = Chain::new(skeleton, root, joint(self.tip)?)?.with_effort(effort);
                limits.try_fold(chain, |own, (joint, limit)| own.with_limit(joint, limit))?.into()
            }
            SINEW_IK_TWO_BONE | SINEW_IK_AIM if limits.len() > 0 => {
                return Err(invalid("a two-bone solver or an aim takes no limits"));
            }
            SINEW_IK_AIM => {
                let barrel = self.barrel.as_ref().map_or(Transform::IDENTITY, |&own| own.into());
                let aim =
                    Aim::new(skeleton, [root, joint(self.middle)?], joint(self.tip)?, barrel)?;
                supported(aim, self.support.as_ref(), asset)?.into()
            }
            SINEW_IK_TWO_BONE => {
                TwoBone::new(skeleton, root, joint(self.middle)?, joint(self.tip)?)?
                    .with_softness(self.softness)?
                    .into()
            }
            SINEW_IK_LOOK_AT => {
                let mut gaze = LookAt::new(skeleton, root, joint(self.tip)?, self.forward.into())?;
                for own in list("shares", self.shares, self.share_count)? {
                    gaze = gaze.with_share(joint(own.joint)?, own.share)?;
                }
                limits.try_fold(gaze, |own, (joint, limit)| own.with_limit(joint, limit))?.into()
            }
            _ => {
                let tips = list("tips", self.tips, self.tip_count)?.iter().map(|&tip| joint(tip));
                let tree = Tree::new(skeleton, root, &tips.collect::<Result<Vec<_>>>()?)?
                    .with_effort(effort);
                limits.try_fold(tree, |own, (joint, limit)| own.with_limit(joint, limit))?.into()
            }
        })
    }
}

/// Where a tip should be, in model space.
#[repr(C)]
pub struct SinewGoal {
    /// The target.
    pub position: SinewVec3,
    /// From 0 for no effect to 1.
    pub weight: f32,
    /// A point to bend towards, or null.
    pub pole: *const SinewVec3,
    /// The tip's rotation, or null.
    pub rotation: *const SinewQuat,
}

impl SinewGoal {
    pub(crate) unsafe fn build(&self) -> Goal {
        let goal = Goal::at(self.position.into()).weight(self.weight);
        let goal = self.pole.as_ref().map_or(goal, |&pole| goal.pole(pole.into()));
        self.rotation.as_ref().map_or(goal, |&rotation| goal.rotation(rotation.into()))
    }
}

pub(crate) unsafe fn with_goals<R>(goals: &[SinewGoal], work: impl FnOnce(&[Goal]) -> R) -> R {
    thread_local!(static GOALS: Cell<Vec<Goal>> = const { Cell::new(Vec::new()) });
    with_scratch(&GOALS, |all| {
        all.clear();
        all.extend(goals.iter().map(|goal| goal.build()));
        work(all)
    })
}

/// Starts options for a chain with no joints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_solver_defaults(out: *mut SinewSolver, size: usize) -> SinewStatus {
    guard(|| defaults(out, size))
}

/// Adds a solver, which does nothing until it has a goal, and gives its index. Solvers run in that order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_add_ik(
    character: Option<&mut SinewCharacter>,
    solver: *const SinewSolver,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let (character, out) = (need!(character), need!(out));
        let solver = options(solver)?.build(character.asset())?;
        let id = character.player.add_ik(solver)?;
        character.solvers.push(id);
        give_index(out, id.index())
    })
}

/// Sets a solver's goal, or one for each of a tree's tips. None at all turns it off. IK needs clips at level 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_goals(
    character: Option<&mut SinewCharacter>,
    solver: u32,
    goals: *const SinewGoal,
    count: usize,
) -> SinewStatus {
    guard(|| {
        let (character, goals) = (need!(character), list("goals", goals, count)?);
        let id = *pick("solver", &character.solvers, solver)?;
        Ok(with_goals(goals, |goals| character.player.set_goals(id, goals))?)
    })
}
