//! A clip's joints over time, at each of the three levels.

use glam::Vec3;

use super::grid::Grid;
use super::motion::{Motion, Reading};
use super::palettes::Palettes;
use super::retarget::Retargeted;
use crate::JointId;
use crate::Time;
use crate::curve::Channel;
use crate::kernel::{self, Padded};
use crate::level::Level;
use crate::math::Mat3x4;
use crate::pose::{ModelPose, Pose};

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Parent(Motion),
    /// It is at level 0 too.
    Retargeted(Retargeted),
    Model(Motion, InModel),
    Palettes(Palettes),
}

/// What a motion in model space leaves open.
#[derive(Clone, Debug, Default)]
pub(crate) struct InModel {
    pub shears: Vec<Shear>,
    /// The lanes that are in parent space after all, in rising order. Neither they nor any below them move.
    pub carried: Vec<u16>,
}

/// What translation, rotation and scale cannot hold of a joint in model space: how far its y axis
/// leans along x, its z axis along x, and its z axis along y. It acts first.
#[derive(Clone, Debug)]
pub(crate) struct Shear {
    pub joint: JointId,
    pub channel: Channel<Vec3>,
}

impl Body {
    #[inline]
    pub fn level(&self) -> Level {
        match self {
            Self::Parent(_) | Self::Retargeted(_) => Level::ParentSpace,
            Self::Model(..) => Level::ModelSpace,
            Self::Palettes(_) => Level::ShaderReady,
        }
    }

    /// Its frames, which may be of the standard skeleton.
    #[inline]
    pub fn motion(&self) -> Option<&Motion> {
        match self {
            Self::Parent(motion) | Self::Model(motion, _) => Some(motion),
            Self::Retargeted(retargeted) => Some(retargeted.motion()),
            Self::Palettes(_) => None,
        }
    }

    pub fn grid(&self) -> Grid {
        match self {
            Self::Retargeted(retargeted) => retargeted.motion().grid,
            Self::Parent(motion) | Self::Model(motion, _) => motion.grid,
            Self::Palettes(palettes) => palettes.grid,
        }
    }

    /// A grid on which straight lines follow the motion: one four times as fine, if it is bent.
    pub fn straight_grid(&self) -> Grid {
        let is_bent = matches!(self, Self::Parent(motion) if motion.packed.is_bent());
        let finer = self.grid().doubled().and_then(|finer| finer.doubled());
        finer.filter(|_| is_bent).unwrap_or(self.grid())
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Parent(motion) => motion.size_in_bytes(),
                Self::Retargeted(_) => 0,
                Self::Model(motion, InModel { shears, carried }) => {
                    motion.size_in_bytes()
                        + size_of_val(&**carried)
                        + shears.iter().map(|shear| shear.channel.size_in_bytes()).sum::<usize>()
                }
                Self::Palettes(palettes) => palettes.size_in_bytes(),
            }
    }

    /// Fills `out`. At level 0 `scratch` is left with the pose in parent space. Both are of the clip's
    /// skeleton.
    pub fn to_model(&self, time: Time, scratch: &mut Pose, out: &mut ModelPose) {
        self.read_model(Reading::at(time), scratch, out);
    }

    fn read_model(&self, reading: Reading, scratch: &mut Pose, out: &mut ModelPose) {
        let time = reading.time;
        let (skeleton, planes) = scratch.parts();
        let layout = skeleton.layout();
        match self {
            Self::Parent(motion) => {
                motion.read(reading, layout, planes);
                kernel::hierarchy::to_model(planes, &layout.parents, &mut out.slots);
            }
            Self::Retargeted(retargeted) => {
                retargeted.read(reading, layout, planes);
                kernel::hierarchy::to_model(planes, &layout.parents, &mut out.slots);
            }
            Self::Model(motion, InModel { shears, carried }) => {
                motion.read(reading, layout, planes);
                kernel::hierarchy::to_matrices(planes, layout.parents.len(), &mut out.slots);
                for Shear { joint, channel } in shears {
                    let Vec3 { x, y, z } = channel.sample_at(time);
                    let rows = [[1.0, x, y, 0.0], [0.0, 1.0, z, 0.0], [0.0, 0.0, 1.0, 0.0]];
                    let slot = &mut out.slots[layout.slot(*joint)];
                    *slot = (Mat3x4::from(*slot) * Mat3x4 { rows }).into();
                }
                kernel::hierarchy::carry(carried, &layout.parents, &mut out.slots);
            }
            Self::Palettes(palettes) => {
                out.slots.copy_from_slice(palettes.model(palettes.grid.nearest(time)))
            }
        }
    }

    /// Fills `out`, using `scratch` as it likes. Both are of the clip's skeleton. A level-2 frame stands
    /// still.
    #[inline]
    pub fn to_parent(&self, reading: Reading, out: &mut Pose, scratch: &mut ModelPose) {
        let model: &[Padded] = match self {
            Self::Parent(motion) => {
                let (skeleton, planes) = out.parts();
                return motion.read(reading, skeleton.layout(), planes);
            }
            Self::Retargeted(retargeted) => {
                let (skeleton, planes) = out.parts();
                return retargeted.read(reading, skeleton.layout(), planes);
            }
            Self::Model(..) => {
                self.read_model(Reading { blocks: usize::MAX, ..reading }, out, scratch);
                &scratch.slots
            }
            Self::Palettes(palettes) => palettes.model(palettes.grid.nearest(reading.time)),
        };
        let (skeleton, planes) = out.parts();
        let layout = skeleton.layout();
        kernel::hierarchy::to_parent(model, &layout.parents, &layout.rest, planes);
    }
}
