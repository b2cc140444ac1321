//! Computing one character's pose.

use glam::Vec3;

use super::Player;
use crate::adjust::World;
use crate::clip::CurveId;
use crate::evaluate::{self, Buffers, Character, Frame, Stamp, Subject, Work};
use crate::ik::{Body, Ground};
use crate::plan::Plan;
use crate::skin::PaletteBuffer;
use crate::{Result, Time};

impl Player {
    /// Computes the pose: the layers from the bottom up, the overrides, model space, stages and IK, the
    /// palette. It changes nothing, so stages go by what they last [sensed](Self::evaluate_on), and springs stay as
    /// they last [swung](Self::simulate).
    ///
    /// While the [detail](Self::set_detail) asks for no new pose, buffers that hold this player's
    /// last one give it again.
    #[inline]
    pub fn evaluate<'a>(&self, buffers: &'a mut Buffers) -> Frame<'a> {
        // Only closures, the game's plans and sensing can fail.
        _ = pose_once(&mut Shown(self), self.pacing.stamp(false), buffers);
        buffers.frame()
    }

    /// As [`evaluate`](Self::evaluate), and the asset's [springs](crate::rig::Spring) catch up with the updates
    /// since the last such pose. They feel the character move by its [place](Self::set_place).
    #[inline]
    pub fn simulate<'a>(&mut self, buffers: &'a mut Buffers) -> Frame<'a> {
        let stamp = self.pacing.stamp(self.asset().secondary().is_some());
        _ = pose_once(&mut Simulated(self), stamp, buffers);
        buffers.frame()
    }

    /// As [`evaluate`](Self::evaluate), but always computes, and leaves the palette in `palette`, in
    /// the format that it has.
    #[inline]
    pub fn evaluate_into<'a>(
        &self,
        buffers: &'a mut Buffers,
        palette: &'a mut PaletteBuffer,
    ) -> Frame<'a> {
        buffers.stamp = None;
        let work = &mut buffers.work;
        _ = pose(&mut Shown(self), work, palette);
        if let Some(baked) = work.baked_palette(palette.skinning()) {
            palette.copy_from(baked);
        }
        Frame::new(work, palette.palette())
    }

    /// As [`simulate`](Self::simulate), in the world: each [stage](Self::add_stage) first senses the
    /// pose, the character's [place](Self::set_place) and the ground. `ground` is given a point in the
    /// world, and casts a ray from it down the character's Y.
    ///
    /// # Errors
    /// A stage fails.
    pub fn evaluate_on<'a>(
        &mut self,
        buffers: &'a mut Buffers,
        ground: impl FnMut(Vec3) -> Option<Ground>,
    ) -> Result<Frame<'a>> {
        let stamp = self.pacing.stamp(true);
        pose_once(&mut OnGround { player: self, plan: None, ground }, stamp, buffers)?;
        Ok(buffers.frame())
    }

    /// As [`evaluate`](Self::evaluate), with a closure that adjusts the pose after the overrides and
    /// before the stages and solvers. It runs only when a pose is computed, and a
    /// [detail without IK](super::Detail::without_ik) fades it out. What remembers from frame to frame
    /// belongs in a [stage](Self::add_stage).
    ///
    /// # Errors
    /// `adjust` fails, or is due while a clip of level 1 or 2 is playing or queued.
    pub fn evaluate_with<'a>(
        &self,
        buffers: &'a mut Buffers,
        adjust: impl FnOnce(&mut Body<'_>) -> Result<()>,
    ) -> Result<Frame<'a>> {
        let stamp = self.pacing.stamp(true);
        if stamp.is_none() || buffers.stamp != stamp {
            let mut elapsed = Time::ZERO;
            if self.pacing.shows_ik() {
                self.require_parent_space("IK")?;
                elapsed = buffers.last_adjusted.take_elapsed(&self.pacing);
            }
            pose_once(
                &mut WithClosure { player: self, adjust: Some(adjust), elapsed },
                stamp,
                buffers,
            )?;
        }
        Ok(buffers.frame())
    }

    /// As [`evaluate`](Self::evaluate), from a plan of the game's own in place of what plays. It always
    /// computes, and the player's overrides, stages and solvers apply.
    ///
    /// # Errors
    /// A clip, pose or layer of the plan does not fit the asset, or a stage fails.
    pub fn evaluate_plan<'a>(
        &self,
        plan: &Plan<'_>,
        buffers: &'a mut Buffers,
    ) -> Result<Frame<'a>> {
        pose_once(&mut Planned { player: self, plan }, None, buffers)?;
        Ok(buffers.frame())
    }

    /// As [`evaluate_plan`](Self::evaluate_plan), in the world as for [`evaluate_on`](Self::evaluate_on).
    ///
    /// # Errors
    /// As for those.
    pub fn evaluate_plan_on<'a>(
        &mut self,
        plan: &Plan<'_>,
        buffers: &'a mut Buffers,
        ground: impl FnMut(Vec3) -> Option<Ground>,
    ) -> Result<Frame<'a>> {
        pose_once(&mut OnGround { player: self, plan: Some(plan), ground }, None, buffers)?;
        Ok(buffers.frame())
    }

    /// Adds what plays to a plan, over the layers that it has.
    #[inline(always)]
    pub fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) {
        self.playback.write_plan(plan);
    }

    /// The value of a curve, blended as the clips are. It needs no pose, so a server can read it.
    ///
    /// A clip without the curve leaves it to the layers below, and at the bottom it is 0. Masks do
    /// not apply to curves.
    #[must_use]
    pub fn curve(&self, curve: CurveId) -> f32 {
        self.playback.curve(curve)
    }

    #[inline(always)]
    pub(crate) fn character(&self) -> Character<'_> {
        Character { asset: self.asset(), adjustments: &self.adjustments, pacing: &self.pacing }
    }

    pub(crate) fn sense(
        &mut self,
        stage: usize,
        body: &Body<'_>,
        ground: &mut dyn FnMut(Vec3) -> Option<Ground>,
    ) -> Result<()> {
        let world = &mut World {
            place: self.adjustments.place(),
            stride: &|| self.playback.stride_velocity(),
            ground,
        };
        self.adjustments.stages_mut()[stage].stage.sense(body, world)
    }
}

/// Computes a pose, unless the buffers hold the one of this stamp.
#[inline]
fn pose_once(
    subject: &mut impl Subject,
    stamp: Option<Stamp>,
    buffers: &mut Buffers,
) -> Result<()> {
    if stamp.is_none() || buffers.stamp != stamp {
        buffers.stamp = None;
        pose(subject, &mut buffers.work, &mut buffers.palette)?;
        buffers.stamp = stamp;
    }
    Ok(())
}

#[inline]
fn pose(subject: &mut impl Subject, work: &mut Work, palette: &mut PaletteBuffer) -> Result<()> {
    work.fit(subject.character().asset);
    evaluate::run(subject, work, |progress, asset, work| {
        work.finish(progress, asset.skin(), palette)
    })
}

/// A player that shows what it plays.
struct Shown<'a>(&'a Player);

impl Subject for Shown<'_> {
    #[inline(always)]
    fn character(&self) -> Character<'_> {
        self.0.character()
    }

    #[inline(always)]
    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> Result<()> {
        self.0.write_plan(plan);
        Ok(())
    }

    fn can_fail(&self) -> bool {
        false
    }
}

/// The same, with springs that move.
struct Simulated<'a>(&'a mut Player);

impl Subject for Simulated<'_> {
    #[inline(always)]
    fn character(&self) -> Character<'_> {
        self.0.character()
    }

    #[inline(always)]
    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> Result<()> {
        self.0.write_plan(plan);
        Ok(())
    }

    fn swing(&mut self, work: &mut Work) -> bool {
        self.0.swing(work);
        true
    }

    fn can_fail(&self) -> bool {
        false
    }
}

struct Planned<'a> {
    player: &'a Player,
    plan: &'a Plan<'a>,
}

impl Subject for Planned<'_> {
    fn character(&self) -> Character<'_> {
        self.player.character()
    }

    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> Result<()> {
        plan.append(self.plan);
        Ok(())
    }
}

struct WithClosure<'a, F> {
    player: &'a Player,
    adjust: Option<F>,
    elapsed: Time,
}

impl<F: FnOnce(&mut Body<'_>) -> Result<()>> Subject for WithClosure<'_, F> {
    fn character(&self) -> Character<'_> {
        self.player.character()
    }

    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> Result<()> {
        self.player.write_plan(plan);
        Ok(())
    }

    fn has_closure(&self) -> bool {
        true
    }

    fn run_closure(&mut self, body: &mut Body<'_>) -> Result<()> {
        body.elapsed = self.elapsed;
        self.adjust.take().map_or(Ok(()), |adjust| adjust(body))
    }
}

struct OnGround<'a, G> {
    player: &'a mut Player,
    /// In place of what plays.
    plan: Option<&'a Plan<'a>>,
    ground: G,
}

impl<G: FnMut(Vec3) -> Option<Ground>> Subject for OnGround<'_, G> {
    fn character(&self) -> Character<'_> {
        self.player.character()
    }

    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> Result<()> {
        match self.plan {
            Some(given) => plan.append(given),
            None => self.player.write_plan(plan),
        }
        Ok(())
    }

    fn sense(&mut self, stage: usize, body: &Body<'_>) -> Result<()> {
        self.player.sense(stage, body, &mut self.ground)
    }

    fn swing(&mut self, work: &mut Work) -> bool {
        self.player.swing(work);
        true
    }
}
