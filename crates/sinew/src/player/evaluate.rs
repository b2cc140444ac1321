//! From what plays to joints and a palette. Nothing here changes the player.

use super::buffers::Work;
use super::layer::Mode;
use super::stage::Stage;
use super::{Buffers, Frame, Player};
use crate::clip::CurveId;
use crate::kernel::Padded;
use crate::skin::{Palette, PaletteBuffer};
use crate::{Result, ik};

impl Player {
    /// Computes the pose: the layers from the bottom up, the overrides, model space, IK, the palette.
    ///
    /// While the [detail](Self::set_detail) asks for no new pose, buffers that hold this player's
    /// last one give it again.
    #[inline]
    pub fn evaluate<'a>(&'a self, buffers: &'a mut Buffers) -> Frame<'a> {
        let Buffers { work, palette } = buffers;
        let stamp = self.pacing.stamp();
        if stamp.is_some() && work.stamp == stamp {
            return Frame::new(work, &work.model.slots, palette.palette());
        }
        let lent = self.compute(work, palette);
        work.stamp = stamp;
        if let (Some((model, lent)), Some(_)) = (lent, stamp) {
            // A pose that is to be kept cannot stay borrowed.
            work.model.slots.copy_from_slice(model);
            lent.into_iter().for_each(|lent| palette.copy_from(lent));
        }
        let lender = lent.and_then(|_| self.lone_clip()).map(|(clip, _)| clip);
        let (model, lent) = lent.unwrap_or((&work.model.slots, None));
        Frame::new(work, model, lent.unwrap_or(palette.palette())).lent_by(lender)
    }

    /// As [`evaluate`](Self::evaluate), but always computes, and leaves the palette in `palette`, in
    /// the format that it has.
    #[inline]
    pub fn evaluate_into<'a>(
        &'a self,
        buffers: &'a mut Buffers,
        palette: &'a mut PaletteBuffer,
    ) -> Frame<'a> {
        let work = &mut buffers.work;
        work.stamp = None;
        let lent = self.compute(work, palette);
        let lender = lent.and_then(|_| self.lone_clip()).map(|(clip, _)| clip);
        let (model, lent) = lent.unwrap_or((&work.model.slots, None));
        if let Some(lent) = lent {
            palette.copy_from(lent);
        }
        Frame::new(work, model, palette.palette()).lent_by(lender)
    }

    /// As [`evaluate`](Self::evaluate), with a step of your own after the overrides and before the
    /// player's [solvers](Self::add_ik): [placing feet](crate::ik::Feet::place), or any other IK. It
    /// computes on every call, until a [detail without IK](super::Detail::without_ik) has faded the step out.
    ///
    /// # Errors
    /// A clip of level 1 or 2 is playing or queued, or `adjust` fails.
    pub fn evaluate_with<'a>(
        &'a self,
        buffers: &'a mut Buffers,
        adjust: impl FnOnce(&mut ik::Body<'_>) -> Result<()>,
    ) -> Result<Frame<'a>> {
        if self.pacing.ik_weight() == 0.0 {
            return self.require_parent_space("IK").map(|()| self.evaluate(buffers));
        }
        let Buffers { work, palette } = buffers;
        work.stamp = None;
        self.begin_adjusting(work)?;
        adjust(&mut work.body())?;
        self.finish_adjusting(work);
        palette.compute(self.asset.skin(), &work.model.slots);
        Ok(Frame::new(work, &work.model.slots, palette.palette()))
    }

    /// The value of a curve, blended as the clips are. It needs no pose, so a server can read it.
    ///
    /// A clip without the curve leaves it to the layers below, and at the bottom it is 0. Masks do
    /// not apply to curves.
    #[must_use]
    pub fn curve(&self, curve: CurveId) -> f32 {
        self.blend_curve(curve, 0.0)
    }

    pub(super) fn blend_curve(&self, id: CurveId, rest: f32) -> f32 {
        self.layers.iter().fold(rest, |below, layer| {
            let from = if matches!(layer.settings.mode, Mode::Additive(_)) { rest } else { below };
            let mut change = 0.0;
            for (playback, weight) in layer.timeline.weighted() {
                playback.source.for_each_clip(playback.clock.time, |clip, time, share| {
                    change += clip
                        .curve_with(id)
                        .map_or(0.0, |curve| (curve.channel().at(time) - from) * weight * share);
                });
            }
            below + change * layer.weight()
        })
    }

    /// Fills `work` and `palette`, but for what a level-2 clip lends instead.
    #[inline]
    fn compute(
        &self,
        work: &mut Work,
        palette: &mut PaletteBuffer,
    ) -> Option<(&[Padded], Option<Palette<'_>>)> {
        let (skin, stage) = (self.asset.skin(), self.begin_pose(work));
        if let Stage::Baked(baked, frame) = stage {
            let lent =
                Some(baked.palette(frame)).filter(|lent| lent.skinning() == palette.skinning());
            if lent.is_none() {
                palette.compute(skin, baked.model(frame));
            }
            return Some((baked.model(frame), lent));
        }
        palette.compute(skin, stage.to_model(skin.skeleton(), &work.pose.planes, &mut work.model));
        None
    }
}
