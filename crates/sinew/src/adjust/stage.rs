//! A step of the pipeline that belongs to a character.

use std::any::Any;
use std::marker::PhantomData;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use glam::Vec3;

use super::{StateReader, StateWriter};
use crate::ik::{Body, Ground};
use crate::math::Mat3x4;
use crate::{JointId, Result, Skeleton, Time};

/// Something that changes a character's pose and may remember from frame to frame: feet, recoil, a tail.
///
/// It is cloned with its player, stepped by its clock, and in its snapshots. A
/// [detail without IK](crate::player::Detail::without_ik) fades it out.
pub trait Stage: Send + Sync + 'static {
    /// Changes the pose. It may run any number of times between updates.
    ///
    /// # Errors
    /// Any, which [`evaluate_on`](crate::Player::evaluate_on) and crowds pass on.
    /// [`evaluate`](crate::Player::evaluate) goes on with the pose as it is.
    fn apply(&self, body: &mut Body<'_>) -> Result<()>;

    /// Writes all that it remembers: the same fields each time.
    fn save(&self, out: &mut StateWriter<'_>);

    /// Reads those fields, in the same order.
    fn restore(&mut self, input: &mut StateReader<'_>);

    /// Lets time pass in each update, at the player's speed.
    fn advance(&mut self, _step: Time) {}

    /// Looks at the pose so far and at the world, right before it is applied in
    /// [`evaluate_on`](crate::Player::evaluate_on).
    ///
    /// # Errors
    /// Any, which is passed on.
    fn sense(&mut self, _body: &Body<'_>, _world: &mut World<'_>) -> Result<()> {
        Ok(())
    }

    /// The only joints, beside those above them, that it reads in model space or hands to a solver. Saying
    /// so is faster, since the others are then not kept up to date there: what it reads of those is stale.
    /// By default it may read all.
    fn reads(&self) -> Option<&[JointId]> {
        None
    }

    /// Whether it runs after the player's IK solvers. By default it runs before them.
    fn follows_ik(&self) -> bool {
        false
    }

    /// Refuses a skeleton that it was not made for, as it is added.
    ///
    /// # Errors
    /// Any, which is passed on.
    fn check(&self, _skeleton: &Skeleton) -> Result<()> {
        Ok(())
    }
}

/// What a stage can know of the character's surroundings.
pub struct World<'a> {
    pub(crate) place: Mat3x4,
    pub(crate) stride: &'a dyn Fn() -> Vec3,
    pub(crate) ground: &'a mut dyn FnMut(Vec3) -> Option<Ground>,
}

impl World<'_> {
    /// From model space to the world, as [`Player::set_place`](crate::Player::set_place) gave it.
    #[must_use]
    pub fn place(&self) -> Mat3x4 {
        self.place
    }

    /// The player's [stride velocity](crate::Player::stride_velocity).
    #[must_use]
    pub fn stride_velocity(&self) -> Vec3 {
        (self.stride)()
    }

    /// Where a ray down from a point in the world meets the ground.
    pub fn ground_below(&mut self, point: Vec3) -> Option<Ground> {
        (self.ground)(point)
    }
}

impl std::fmt::Debug for World<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("place", &self.place).finish_non_exhaustive()
    }
}

/// One of a player's stages, from [`Player::add_stage`](crate::Player::add_stage). It also fits that
/// player's clones.
pub struct StageId<S> {
    pub(crate) index: u8,
    kind: PhantomData<fn() -> S>,
}

impl<S> StageId<S> {
    pub(crate) fn new(index: usize) -> Self {
        Self { index: index as u8, kind: PhantomData }
    }
}

impl<S> Clone for StageId<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for StageId<S> {}

impl<S> std::fmt::Debug for StageId<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "StageId({})", self.index)
    }
}

pub(crate) trait AnyStage: Stage + Any {
    fn clone_boxed(&self) -> Box<dyn AnyStage>;
}

impl<S: Stage + Clone> AnyStage for S {
    fn clone_boxed(&self) -> Box<dyn AnyStage> {
        Box::new(self.clone())
    }
}

pub(crate) struct AttachedStage {
    /// A stage that panics spoils at most its own pose.
    pub stage: AssertUnwindSafe<Box<dyn AnyStage>>,
    /// What it saved when it was added, for snapshots that are older than stages.
    pub first_state: Arc<[u8]>,
}

impl AttachedStage {
    pub fn new(stage: impl Stage + Clone) -> Self {
        let mut state = Vec::new();
        stage.save(&mut StateWriter(&mut state));
        Self { stage: AssertUnwindSafe(Box::new(stage)), first_state: state.into() }
    }
}

impl Clone for AttachedStage {
    fn clone(&self) -> Self {
        let stage = AssertUnwindSafe(self.stage.0.clone_boxed());
        Self { stage, first_state: self.first_state.clone() }
    }
}

impl std::fmt::Debug for AttachedStage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Stage({} bytes of state)", self.first_state.len())
    }
}
