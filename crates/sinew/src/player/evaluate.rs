//! From what plays to joints and a palette. Nothing here changes the player.

use glam::Quat;

use super::buffers::Work;
use super::layer::Mode;
use super::playable::Playable;
use super::timeline::Playback;
use super::{Attached, Buffers, Frame, LayerState, Player};
use crate::clip::body::Body;
use crate::clip::{CurveId, Level};
use crate::kernel::{self, Padded, Plane, Planes};
use crate::math::quat;
use crate::pose::{Mask, ModelPose, Pose};
use crate::skin::{Palette, PaletteBuffer};
use crate::{Clip, Result, Skeleton, Time, ik};

impl Player {
    /// Computes the pose: the layers from the bottom up, the overrides, model space, IK, the palette.
    ///
    /// While [frames are skipped](Self::set_frame_skip), buffers that hold this player's last pose
    /// give it again.
    #[inline]
    pub fn evaluate<'a>(&'a self, buffers: &'a mut Buffers) -> Frame<'a> {
        let Buffers { work, palette } = buffers;
        let stamp = self.skipping.stamp();
        if stamp.is_some() && work.stamp == stamp {
            return Frame::new(work, &work.model.slots, palette.palette());
        }
        let lent = self.compute(work, palette);
        work.stamp = stamp.filter(|_| lent.is_none());
        let (model, lent) = lent.unwrap_or((&work.model.slots, None));
        Frame::new(work, model, lent.unwrap_or(palette.palette()))
    }

    /// As [`evaluate`](Self::evaluate), but always computes, and leaves the palette in `palette`, in
    /// the format that it has. A crowd is fastest with one `buffers` and a `palette` for each character.
    #[inline]
    pub fn evaluate_into<'a>(
        &'a self,
        buffers: &'a mut Buffers,
        palette: &'a mut PaletteBuffer,
    ) -> Frame<'a> {
        let work = &mut buffers.work;
        work.stamp = None;
        let (model, lent) = self.compute(work, palette).unwrap_or((&work.model.slots, None));
        if let Some(lent) = lent {
            palette.copy_from(lent);
        }
        Frame::new(work, model, palette.palette())
    }

    /// As [`evaluate`](Self::evaluate), with a step of your own after the overrides and before the
    /// player's [solvers](Self::add_ik): [placing feet](crate::ik::Feet::place), or any other IK. It
    /// always computes.
    ///
    /// # Errors
    /// A clip of level 1 or 2 is playing or queued, or `adjust` fails.
    pub fn evaluate_with<'a>(
        &'a self,
        buffers: &'a mut Buffers,
        adjust: impl FnOnce(&mut ik::Body<'_>) -> Result<()>,
    ) -> Result<Frame<'a>> {
        self.require_parent_space("IK")?;
        let Buffers { work, palette } = buffers;
        self.prepare(work);
        work.stamp = None;
        self.pose_in_full(work, true);
        adjust(&mut ik::Body::of_one_skeleton(&mut work.pose, &mut work.model, &mut work.ik))?;
        self.solve(work);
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

    fn blend_curve(&self, id: CurveId, rest: f32) -> f32 {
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
        let skin = self.asset.skin();
        self.prepare(work);
        let lone = self.lone_clip();
        work.has_pose = lone.is_none_or(|(clip, _)| clip.level() == Level::ParentSpace);
        match lone.map(|(clip, time)| (clip.body(), time)) {
            Some((Body::Palettes(palettes), time)) => {
                let frame = palettes.grid.nearest(time);
                let lent = Some(palettes.palette(frame))
                    .filter(|lent| lent.skinning() == palette.skinning());
                if lent.is_none() {
                    palette.compute(skin, palettes.model(frame));
                }
                return Some((palettes.model(frame), lent));
            }
            Some((body, time)) => body.to_model(time, &mut work.pose, &mut work.model),
            None => {
                self.pose_in_full(work, !self.overrides.is_empty() || self.has_goals());
                self.solve(work);
            }
        }
        palette.compute(skin, &work.model.slots);
        None
    }

    #[inline]
    fn prepare(&self, work: &mut Work) {
        work.fit(&self.asset);
        for (index, morph) in self.asset.morphs().iter().enumerate() {
            work.morph_weights[index] =
                self.blend_curve(self.asset.morph_curves()[index], morph.weight);
        }
        (work.has_pose, work.adjusted) = (true, false);
        work.outcomes.clear();
    }

    /// The layers and the overrides, to model space. If the pose will be `adjusted`, a copy is kept.
    fn pose_in_full(&self, work: &mut Work, adjusted: bool) {
        self.blend_layers(work);
        if adjusted {
            work.layer.planes.copy_from(&work.pose.planes);
            work.adjusted = true;
        }
        for wanted in self.overrides.iter() {
            work.pose.set_joint(wanted.joint, wanted.apply(work.pose.joint(wanted.joint)));
        }
        kernel::hierarchy::to_model(
            &work.pose.planes,
            &self.asset.skeleton().layout().parents,
            &mut work.model.slots,
        );
    }

    fn solve(&self, work: &mut Work) {
        let mut body = ik::Body::of_one_skeleton(&mut work.pose, &mut work.model, &mut work.ik);
        // Goals were checked when they were set.
        let solve = |own: &Attached| {
            (!own.goals.is_empty()).then(|| own.solver.solve(&mut body, &own.goals).ok())?
        };
        work.outcomes.extend(self.solvers.iter().map(solve));
    }

    /// The one clip that is all there is to show, as it is stored, with its time; if there is such a one.
    #[inline]
    fn lone_clip(&self) -> Option<(&Clip, Time)> {
        let layer = if self.calm.solo {
            &self.layers[0]
        } else {
            self.layers
                .iter()
                .rfind(|layer| layer.strength() > 0.0)
                .filter(|layer| layer.covers())?
        };
        match &layer.timeline.playbacks[..] {
            [Playback { source: Playable::Clip(clip), clock, interpolate: false, .. }]
                if self.overrides.is_empty() && !self.has_goals() =>
            {
                Some((clip, clock.time))
            }
            _ => None,
        }
    }

    fn blend_layers(&self, work: &mut Work) {
        let Work { pose, layer: own, clip, model, rotations, .. } = work;
        let first = self.layers.iter().rposition(LayerState::covers);
        match first {
            Some(first) => sample_layer(&self.layers[first], pose, clip, model),
            None => pose.reset(),
        }
        for layer in &self.layers[first.map_or(0, |first| first + 1)..] {
            let (weight, mask) = (layer.strength(), layer.settings.mask.as_ref().map(Mask::planes));
            if weight == 0.0 {
                continue;
            }
            sample_layer(layer, own, clip, model);
            match &layer.settings.mode {
                Mode::Override => kernel::blend::blend(&mut pose.planes, &own.planes, weight, mask),
                Mode::Additive(from) => {
                    kernel::blend::add(&mut pose.planes, [&own.planes, &from.planes], weight, mask)
                }
                Mode::ModelSpace => {
                    keep_model_rotations(
                        &mut own.planes,
                        &pose.planes,
                        mask,
                        self.asset.skeleton(),
                        rotations,
                    );
                    kernel::blend::blend(&mut pose.planes, &own.planes, weight, mask);
                }
            }
        }
    }
}

/// Blends a layer's clips into `out`. Those of levels 1 and 2 are taken back to parent space first, so
/// limbs keep their length in a fade.
#[inline]
fn sample_layer(layer: &LayerState, out: &mut Pose, scratch: &mut Pose, model: &mut ModelPose) {
    let mut total = 0.0;
    let mut add = |body: &Body, time: Time, weight: f32| {
        if total == 0.0 {
            body.to_parent(time, out, model);
        } else {
            body.to_parent(time, scratch, model);
            kernel::blend::blend(&mut out.planes, &scratch.planes, weight / (total + weight), None);
        }
        total += weight;
    };
    for (playback, weight) in layer.timeline.weighted() {
        playback.source.for_each_clip(playback.clock.time, |clip, time, share| match clip.body() {
            body @ Body::Palettes(palettes) if playback.interpolate => {
                let (frame, t) = palettes.grid.locate(time);
                add(body, palettes.grid.time(frame), weight * share * (1.0 - t));
                add(body, palettes.grid.time(frame + 1), weight * share * t);
            }
            body => add(body, time, weight * share),
        });
    }
}

/// Rewrites a layer's rotations so that, blended in full over `below`, its joints point where they did
/// in model space.
fn keep_model_rotations(
    layer: &mut Planes,
    below: &Planes,
    mask: Option<&[Plane]>,
    skeleton: &Skeleton,
    rotations: &mut [[Quat; 2]],
) {
    for (lane, &parent) in skeleton.layout().parents.iter().enumerate() {
        let [in_layer, in_result] = rotations[usize::from(parent)];
        let wanted = quat::mul(in_layer, layer.rotation(lane));
        let (from, to) = (below.rotation(lane), quat::mul(in_result.conjugate(), wanted));
        let weight = mask.map_or(1.0, |mask| mask[lane / kernel::BLOCK].0[lane % kernel::BLOCK]);
        let blended = quat::normalize(from + (quat::toward(to, from) - from) * weight);
        rotations[lane + 1] = [wanted, quat::mul(in_result, blended)];
        layer.set_rotation(lane, to);
    }
}
