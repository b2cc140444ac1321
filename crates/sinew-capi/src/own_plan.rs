//! A plan as a character keeps it between the game's calls.

use std::cell::Cell;

use sinew::plan::{Layer, Plan, Sample};
use sinew::pose::Pose;
use sinew::{Buffers, Clip, Frame, Player, Time};

use crate::arguments::with_scratch;
use crate::ground::GroundSource;

#[derive(Clone)]
pub(crate) enum Step {
    Layer { index: usize, weight: f32 },
    Clip { clip: Clip, time: Time, weight: f32, mirror: bool },
    Pose { index: usize, weight: f32 },
    Playback,
}

/// A plan that owns what it samples, since C's inputs are not kept.
#[derive(Clone, Default)]
pub(crate) struct OwnPlan {
    pub is_used: bool,
    pub steps: Vec<Step>,
    pub layers: Vec<Layer>,
    /// Beyond `pose_count`, memory from earlier plans.
    pub poses: Vec<Pose>,
    pub pose_count: usize,
}

impl OwnPlan {
    pub fn is_used(&self) -> bool {
        self.is_used
    }

    pub fn write<'a>(
        &'a self,
        player: Option<&'a Player>,
        plan: &mut Plan<'a>,
    ) -> sinew::Result<()> {
        for step in &self.steps {
            match *step {
                Step::Layer { index, weight } => plan.add_layer(&self.layers[index], weight)?,
                Step::Clip { ref clip, time, weight, mirror } => {
                    let sample = Sample::clip(clip, time).weight(weight);
                    plan.add(if mirror { sample.mirrored() } else { sample })?;
                }
                Step::Pose { index, weight } => {
                    plan.add(Sample::pose(&self.poses[index]).weight(weight))?
                }
                Step::Playback => player.into_iter().for_each(|player| player.write_plan(plan)),
            }
        }
        Ok(())
    }

    pub fn evaluate<'a>(
        &self,
        player: &Player,
        buffers: &'a mut Buffers,
    ) -> sinew::Result<Frame<'a>> {
        self.with_written(Some(player), |plan| player.evaluate_plan(plan, buffers))
    }

    pub fn evaluate_on<'a>(
        &self,
        player: &mut Player,
        buffers: &'a mut Buffers,
        ground: GroundSource,
    ) -> sinew::Result<Frame<'a>> {
        // Such a plan borrows the player, which therefore cannot sense.
        if self.steps.iter().any(|step| matches!(step, Step::Playback)) {
            return self.evaluate(player, buffers);
        }
        self.with_written(None, |plan| {
            player.evaluate_plan_on(plan, buffers, |from| ground.below(from))
        })
    }

    fn with_written<R>(
        &self,
        player: Option<&Player>,
        work: impl FnOnce(&Plan<'_>) -> sinew::Result<R>,
    ) -> sinew::Result<R> {
        thread_local!(static MEMORY: Cell<Plan<'static>> = Cell::default());
        with_scratch(&MEMORY, |memory| {
            let mut plan = std::mem::take(memory).recycle();
            let result = self.write(player, &mut plan).and_then(|()| work(&plan));
            *memory = plan.recycle();
            result
        })
    }
}
