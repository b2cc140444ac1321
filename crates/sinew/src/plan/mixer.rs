//! Blending one layer's samples in parent space.

use super::{Sample, SampleSource};
use crate::clip::body::Body;
use crate::clip::motion::Reading;
use crate::pose::{ModelPose, Pose};
use crate::{Asset, Skeleton, kernel};

#[derive(Clone, Debug)]
pub(crate) struct MixerScratch {
    /// One sample, before it is blended with the others.
    pub pose: Pose,
    /// A level-1 clip on its way back to parent space.
    model: ModelPose,
}

impl MixerScratch {
    pub fn new(skeleton: &Skeleton) -> Self {
        Self { pose: Pose::new(skeleton), model: ModelPose::new(skeleton) }
    }
}

/// A weighted mean of poses. Those of levels 1 and 2 are taken back to parent space first, so limbs
/// keep their length in a fade.
pub(crate) struct Mixer<'a> {
    pub out: &'a mut Pose,
    /// The weight of what `out` holds. At 0 it holds nothing.
    pub total: f32,
    /// Blocks from this one on are not needed.
    pub blocks: usize,
}

impl Mixer<'_> {
    /// Blends in a sample of the asset's, as it will be after `lead` seconds of its clip at its present
    /// velocity.
    #[inline]
    pub fn add(
        &mut self,
        sample: &Sample<'_>,
        lead: f32,
        asset: &Asset,
        scratch: &mut MixerScratch,
    ) {
        if let SampleSource::Clip(clip) = sample.source
            && sample.interpolated
            && let Body::Palettes(palettes) = clip.body()
        {
            let (frame, t) = palettes.grid.locate(sample.time);
            let t = (t + lead * palettes.grid.intervals_per_second(frame)).clamp(0.0, 1.0);
            for (frame, share) in [(frame, 1.0 - t), (frame + 1, t)] {
                let at_frame = Sample { time: palettes.grid.time(frame), ..*sample };
                self.add_one(&at_frame.weight(sample.weight * share), 0.0, asset, scratch);
            }
        } else {
            self.add_one(sample, lead, asset, scratch);
        }
    }

    #[inline]
    fn add_one(
        &mut self,
        sample: &Sample<'_>,
        lead: f32,
        asset: &Asset,
        scratch: &mut MixerScratch,
    ) {
        let is_first = self.total == 0.0;
        let pose = if is_first { &mut *self.out } else { &mut scratch.pose };
        match sample.source {
            SampleSource::Clip(clip) => {
                let reading = Reading { time: sample.time, lead, blocks: self.blocks };
                clip.body().to_parent(reading, pose, &mut scratch.model);
            }
            SampleSource::Pose(given) => pose.planes.copy_from(&given.planes),
            SampleSource::Momentum(momentum) => momentum.extrapolate(sample.time, pose),
        }
        if sample.mirrored
            && let Ok(mirror) = asset.mirror()
        {
            mirror.apply(pose);
        }
        self.total += sample.weight;
        if !is_first {
            let share = sample.weight / self.total;
            kernel::blend::blend(&mut self.out.planes, &scratch.pose.planes, share, None);
        }
    }
}
