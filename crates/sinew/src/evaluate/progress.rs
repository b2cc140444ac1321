//! How far a pose has come.

use super::Work;
use crate::clip::body::Body;
use crate::clip::palettes::Palettes;
use crate::kernel::{self, Padded, Planes};
use crate::level::Level;
use crate::pose::ModelPose;
use crate::{Clip, Time};

#[derive(Clone, Copy)]
pub(crate) enum Progress<'a> {
    /// The work's `pose` holds it, in parent space.
    Parent,
    /// The work's `pose` holds it, in model space.
    Flat,
    /// The work's `model` holds it.
    Model,
    /// It is a frame of a level-2 clip.
    Baked(&'a Clip, &'a Palettes, usize),
}

impl<'a> Progress<'a> {
    /// Takes from a clip that shows alone all that it has done in advance, up to a level.
    #[inline(always)]
    pub(super) fn sample(clip: &'a Clip, time: Time, level: Level, work: &mut Work) -> Self {
        let body = clip.body_for(level);
        work.has_pose = matches!(body, Body::Parent(_));
        match body {
            Body::Palettes(baked) => Self::Baked(clip, baked, baked.grid.nearest(time)),
            Body::Model(_, shears) if !shears.is_empty() => {
                body.to_model(time, &mut work.pose, &mut work.model);
                Self::Model
            }
            Body::Parent(motion) | Body::Model(motion, _) => {
                let (skeleton, planes) = work.pose.parts();
                motion.sample(time, skeleton.layout(), planes);
                if work.has_pose { Self::Parent } else { Self::Flat }
            }
        }
    }

    /// Takes it the rest of the way to model space.
    #[inline]
    pub fn to_model(self, pose: &Planes, model: &'a mut ModelPose) -> &'a [Padded] {
        let (skeleton, slots) = model.parts();
        match self {
            Self::Parent => kernel::hierarchy::to_model(pose, &skeleton.layout().parents, slots),
            Self::Flat => kernel::hierarchy::to_matrices(pose, slots),
            Self::Model => {}
            Self::Baked(_, baked, frame) => return baked.model(frame),
        }
        slots
    }
}
