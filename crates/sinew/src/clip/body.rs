//! A clip's joints over time, at each of the three levels.

use glam::Vec3;

use super::grid::Grid;
use super::motion::Motion;
use super::palettes::Palettes;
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
    Model(Motion, Vec<Shear>),
    Palettes(Palettes),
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
            Self::Parent(_) => Level::ParentSpace,
            Self::Model(..) => Level::ModelSpace,
            Self::Palettes(_) => Level::ShaderReady,
        }
    }

    pub fn grid(&self) -> Grid {
        match self {
            Self::Parent(motion) | Self::Model(motion, _) => motion.grid,
            Self::Palettes(palettes) => palettes.grid,
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Parent(motion) => motion.size_in_bytes(),
                Self::Model(motion, shears) => {
                    motion.size_in_bytes()
                        + shears.iter().map(|shear| shear.channel.size_in_bytes()).sum::<usize>()
                }
                Self::Palettes(palettes) => palettes.size_in_bytes(),
            }
    }

    /// Fills `out`. At level 0 `scratch` is left with the pose in parent space. Both are of the clip's
    /// skeleton.
    pub fn to_model(&self, time: Time, scratch: &mut Pose, out: &mut ModelPose) {
        self.to_model_ahead(time, 0.0, scratch, out);
    }

    fn to_model_ahead(&self, time: Time, lead: f32, scratch: &mut Pose, out: &mut ModelPose) {
        let (skeleton, planes) = scratch.parts();
        let layout = skeleton.layout();
        match self {
            Self::Parent(motion) => {
                motion.sample_ahead(time, lead, layout, planes);
                kernel::hierarchy::to_model(planes, &layout.parents, &mut out.slots);
            }
            Self::Model(motion, shears) => {
                motion.sample_ahead(time, lead, layout, planes);
                kernel::hierarchy::to_matrices(planes, &mut out.slots);
                for Shear { joint, channel } in shears {
                    let Vec3 { x, y, z } = channel.sample_at(time);
                    let rows = [[1.0, x, y, 0.0], [0.0, 1.0, z, 0.0], [0.0, 0.0, 1.0, 0.0]];
                    let slot = &mut out.slots[layout.slot(*joint)];
                    *slot = (Mat3x4::from(*slot) * Mat3x4 { rows }).into();
                }
            }
            Self::Palettes(palettes) => {
                out.slots.copy_from_slice(palettes.model(palettes.grid.nearest(time)))
            }
        }
    }

    /// Fills `out`, `lead` seconds [ahead](Motion::sample_ahead) of `time`, using `scratch` as it
    /// likes. Both are of the clip's skeleton. A level-2 frame stands still.
    #[inline]
    pub fn to_parent(&self, time: Time, lead: f32, out: &mut Pose, scratch: &mut ModelPose) {
        let model: &[Padded] = match self {
            Self::Parent(motion) => {
                let (skeleton, planes) = out.parts();
                return if lead == 0.0 {
                    motion.sample(time, skeleton.layout(), planes)
                } else {
                    motion.sample_ahead(time, lead, skeleton.layout(), planes)
                };
            }
            Self::Model(..) => {
                self.to_model_ahead(time, lead, out, scratch);
                &scratch.slots
            }
            Self::Palettes(palettes) => palettes.model(palettes.grid.nearest(time)),
        };
        let (skeleton, planes) = out.parts();
        let layout = skeleton.layout();
        kernel::hierarchy::to_parent(model, &layout.parents, &layout.rest, planes);
    }
}
