//! A library's clip on a humanoid. It shares the library's frames, and is retargeted as it is sampled.

use std::sync::Arc;

use super::body::Body;
use super::motion::{Motion, Reading};
use super::retargetings::Retargetings;
use super::root_track::RootTrack;
use super::{Clip, Shared, Stride};
use crate::kernel::retarget::{Retargeting, STANDARD_BLOCKS};
use crate::kernel::{BLOCK, Block, Planes, write_lane};
use crate::math::quat;
use crate::rig::{Humanoid, standard_skeleton};
use crate::skeleton::Layout;
use crate::{JointId, Result, Skeleton};

/// These hold all of the standard skeleton but some fingers.
const BODY_BLOCKS: usize = 2;

pub(crate) type Compress = fn(&Clip) -> Result<Clip>;

#[derive(Clone, Debug)]
pub(crate) struct Retargeted {
    /// It is in parent space, and of the standard skeleton.
    source: Arc<Body>,
    pub map: Arc<Retargeting>,
    /// Set if this clip is of the standard skeleton too, so that it can be retargeted again. As a pointer, it
    /// keeps the compressor out of a program that only adds packs.
    compress: Option<Compress>,
}

impl Retargeted {
    #[inline]
    pub fn motion(&self) -> &Motion {
        self.source.motion().expect("only a clip at level 0 is retargeted")
    }

    pub fn read(&self, reading: Reading, layout: &Layout, out: &mut Planes) {
        let motion = self.motion();
        let mut apply =
            |source: &[Block]| self.map.apply(source, reading.blocks, &layout.rest, out);
        match self.map.source_blocks {
            ..=BODY_BLOCKS => read_standard::<BODY_BLOCKS, _>(motion, reading, &mut apply),
            _ => read_standard::<STANDARD_BLOCKS, _>(motion, reading, &mut apply),
        }
    }
}

/// Passes on the first `N` blocks of a pose of the standard skeleton.
#[inline(always)]
pub(crate) fn read_standard<const N: usize, T>(
    motion: &Motion,
    reading: Reading,
    then: impl FnOnce(&[Block]) -> T,
) -> T {
    let standard = standard_skeleton().layout();
    let mut pose: [Block; N] = *standard.rest.blocks.first_chunk().expect("it has so many");
    let (frame, t) = motion.locate(reading);
    motion.packed.sample_blocks(frame, t, &standard.rest, &mut pose);
    for channels in &motion.stepped {
        let lane = standard.lane(channels.joint);
        let Some(block) = pose.get_mut(lane / BLOCK) else { continue };
        let time = motion.grid.clamp(reading.time);
        if let Some(keys) = &channels.rotation {
            write_lane(&mut block.rotation, lane, keys.sample_at(time).into());
        }
        if let Some(keys) = &channels.translation {
            write_lane(&mut block.translation, lane, keys.sample_at(time).into());
        }
    }
    then(&pose)
}

impl Clip {
    /// This clip of the standard skeleton's, on another.
    pub(crate) fn retargeted(
        &self,
        skeleton: &Skeleton,
        humanoid: &Humanoid,
        hips: JointId,
        maps: &Retargetings,
        compress: Option<Compress>,
    ) -> Result<Self> {
        self.require_parent_space("retargeting")?;
        let clip = match self.body() {
            Body::Retargeted(body) => body.compress.expect("it is of the standard skeleton")(self)?,
            _ => self.clone(),
        };
        let map =
            maps.for_motion(clip.body().motion().expect("it is at level 0"), skeleton.layout());
        let back = humanoid.upright.conjugate();
        let root = clip.root_track().map(|root| -> Result<_> {
            let translation = root.translation.map(|step| quat::rotate(back, step) * map.scale)?;
            Ok(Arc::new(RootTrack::new(hips, translation, root.yaw.clone())))
        });
        let body = Body::Retargeted(Retargeted {
            source: clip.0.body.clone(),
            map: map.clone(),
            compress,
        });
        Ok(Self(Arc::new(Shared {
            skeleton: skeleton.clone(),
            body: Arc::new(body),
            spares: Default::default(),
            root: root.transpose()?,
            stride: clip.stride().map(|stride| Stride {
                velocity: quat::rotate(back, stride.velocity) * map.scale,
                ..stride
            }),
            ..Shared::clone(&clip.0)
        })))
    }

    /// The clip itself, or if it shares a library's frames, a compressed copy.
    pub(crate) fn with_own_frames(&self) -> Result<Self> {
        match self.body() {
            Body::Retargeted(_) => self.to_builder().build(),
            _ => Ok(self.clone()),
        }
    }
}
