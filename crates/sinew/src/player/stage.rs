//! The part of a pose's work that differs from one character to the next. What is left is the same for
//! all, so a crowd can do it for many at once.

use super::buffers::Work;
use super::playable::Playable;
use super::timeline::Playback;
use super::{Attached, Player};
use crate::clip::body::Body;
use crate::clip::palettes::Palettes;
use crate::kernel::{self, Padded, Planes};
use crate::pose::ModelPose;
use crate::{Clip, Result, Skeleton, Time, ik};

/// How far a pose has come.
#[derive(Clone, Copy)]
pub(crate) enum Stage<'a> {
    /// The work's `pose` holds it, in parent space.
    Parent,
    /// The work's `pose` holds it, in model space.
    Flat,
    /// The work's `model` holds it.
    Model,
    /// It is a frame of a level-2 clip.
    Baked(&'a Clip, &'a Palettes, usize),
}

impl<'a> Stage<'a> {
    /// Takes it the rest of the way to model space.
    #[inline]
    pub fn to_model(
        self,
        skeleton: &Skeleton,
        pose: &Planes,
        model: &'a mut ModelPose,
    ) -> &'a [Padded] {
        match self {
            Self::Parent => {
                kernel::hierarchy::to_model(pose, &skeleton.layout().parents, &mut model.slots)
            }
            Self::Flat => kernel::hierarchy::to_matrices(pose, &mut model.slots),
            Self::Model => {}
            Self::Baked(_, baked, frame) => return baked.model(frame),
        }
        &model.slots
    }
}

impl Player {
    #[inline]
    pub(crate) fn begin_pose(&self, work: &mut Work) -> Stage<'_> {
        self.prepare(work);
        let Some((clip, time)) = self.lone_clip() else { return self.begin_mixed_pose(work) };
        let body = clip.body_for(self.pacing.detail.level);
        work.has_pose = matches!(body, Body::Parent(_));
        match body {
            Body::Palettes(baked) => Stage::Baked(clip, baked, baked.grid.nearest(time)),
            Body::Model(_, shears) if !shears.is_empty() => {
                body.to_model(time, &mut work.pose, &mut work.model);
                Stage::Model
            }
            Body::Parent(motion) | Body::Model(motion, _) => {
                motion.sample(time, self.asset.skeleton().layout(), &mut work.pose.planes);
                if work.has_pose { Stage::Parent } else { Stage::Flat }
            }
        }
    }

    fn begin_mixed_pose(&self, work: &mut Work) -> Stage<'static> {
        let solves = self.shows_goals();
        self.mix(work, solves || !self.overrides.is_empty());
        if !solves {
            return Stage::Parent;
        }
        self.begin_ik(work);
        self.finish_adjusting(work);
        Stage::Model
    }

    /// Brings the pose to model space, for a step of the game's own and then
    /// [`finish_adjusting`](Self::finish_adjusting).
    pub(crate) fn begin_adjusting<'a>(&self, work: &'a mut Work) -> Result<ik::Body<'a>> {
        self.require_parent_space("IK")?;
        self.prepare(work);
        self.mix(work, true);
        self.begin_ik(work);
        let mut body = work.body_and_outcomes().0;
        body.elapsed = self.pacing.take_elapsed();
        Ok(body)
    }

    /// Runs the solvers, and takes back as much of all IK as has faded out.
    pub(crate) fn finish_adjusting(&self, work: &mut Work) {
        let (mut body, outcomes) = work.body_and_outcomes();
        // Goals were checked when they were set.
        let solve = |own: &Attached| {
            (!own.goals.is_empty()).then(|| own.solver.solve(&mut body, &own.goals).ok())?
        };
        outcomes.extend(self.solvers.iter().map(solve));
        if self.pacing.ik_weight() < 1.0 {
            kernel::blend::blend(
                &mut work.pose.planes,
                &work.clip.planes,
                1.0 - self.pacing.ik_weight(),
                None,
            );
            Stage::Parent.to_model(self.asset.skeleton(), &work.pose.planes, &mut work.model);
        }
    }

    fn begin_ik(&self, work: &mut Work) {
        if self.pacing.ik_weight() < 1.0 {
            work.clip.planes.copy_from(&work.pose.planes);
        }
        Stage::Parent.to_model(self.asset.skeleton(), &work.pose.planes, &mut work.model);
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

    /// The layers and the overrides. If the pose will be `adjusted`, a copy is kept.
    fn mix(&self, work: &mut Work, adjusted: bool) {
        self.blend_layers(work);
        if adjusted {
            work.layer.planes.copy_from(&work.pose.planes);
            work.adjusted = true;
        }
        for wanted in self.overrides.iter() {
            work.pose.set_joint(wanted.joint, wanted.apply(work.pose.joint(wanted.joint)));
        }
    }

    #[inline]
    fn shows_goals(&self) -> bool {
        self.has_goals() && self.shows_ik()
    }

    /// Whether the detail leaves anything of IK, and of a step of the game's own.
    #[inline]
    pub(crate) fn shows_ik(&self) -> bool {
        self.pacing.ik_weight() > 0.0
    }

    /// The one clip that is all there is to show, with its time; if there is such a one.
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
                if self.overrides.is_empty() && !self.shows_goals() =>
            {
                Some((clip, clock.time))
            }
            _ => None,
        }
    }
}
