//! How far a pose has come.

use super::{Detail, Work};
use crate::asset::Mover;
use crate::clip::body::Body;
use crate::clip::motion::Reading;
use crate::clip::palettes::Palettes;
use crate::clip::retarget::Retargeted;
use crate::kernel::Planes;
use crate::skeleton::Layout;
use crate::{Clip, Time};

/// A number is the index of the asset's [pruning](crate::asset::Prunings) that fits the pose.
#[derive(Clone, Copy)]
pub(crate) enum Progress<'a> {
    /// The work's `pose` holds it: in parent space, or for a level-1 pruning in model space. The
    /// pruning has the last word on its still joints.
    Pose(usize),
    /// The work's `model` holds all of it.
    Model(usize),
    /// It is a frame of a level-2 clip.
    Baked(&'a Clip, &'a Palettes, usize),
}

impl<'a> Progress<'a> {
    /// Takes from a clip that shows alone all that it has done in advance, up to the detail's level.
    #[inline(always)]
    pub(super) fn sample(clip: &'a Clip, time: Time, detail: Detail, work: &mut Work) -> Self {
        let body = clip.body_for(detail.level);
        work.has_pose = matches!(body, Body::Parent(_) | Body::Retargeted(_));
        let motion = match body {
            Body::Palettes(baked) => return Self::Baked(clip, baked, baked.grid.nearest(time)),
            Body::Retargeted(retargeted) => return Self::retarget(retargeted, time, detail, work),
            Body::Parent(motion) | Body::Model(motion, _) => motion,
        };
        let prunings = &work.prunings;
        let known = prunings.of_mover(Mover::Motion(motion));
        if known.is_none() && !work.has_pose {
            body.to_model(time, &mut work.pose, &mut work.model);
            return Self::Model(prunings.whole());
        }
        let is_far = !detail.small_joints && work.has_pose;
        Self::read(known, is_far, work, |blocks, layout, out| {
            motion.read(Reading { blocks, ..Reading::at(time) }, layout, out);
        })
    }

    #[inline(never)]
    fn retarget(retargeted: &Retargeted, time: Time, detail: Detail, work: &mut Work) -> Self {
        let known = work.prunings.of_mover(Mover::Library(&retargeted.map));
        Self::read(known, !detail.small_joints, work, |blocks, layout, out| {
            retargeted.read(Reading { blocks, ..Reading::at(time) }, layout, out);
        })
    }

    /// `read` fills so many blocks. `known` is a pruning that fits what it gives.
    #[inline(always)]
    fn read(
        known: Option<usize>,
        is_far: bool,
        work: &mut Work,
        read: impl FnOnce(usize, &Layout, &mut Planes),
    ) -> Self {
        let prunings = &work.prunings;
        let (skeleton, planes) = work.pose.parts();
        read(if is_far { prunings.large_blocks } else { usize::MAX }, skeleton.layout(), planes);
        Self::Pose(match known {
            Some(_) if is_far => prunings.far(),
            Some(known) => known,
            None => {
                if is_far {
                    prunings.drop_small_joints(planes);
                }
                prunings.choose(planes)
            }
        })
    }
}
