//! Playing clips on one character.

use crate::math::Mat3x4;
use crate::mesh::Mesh;
use crate::pose::{ModelPose, Pose};
use crate::skin::{Palette, PaletteBuffer, Skinning, Vertices};
use crate::{Asset, Clip, JointId, Result, Time};

/// How to play a clip.
#[derive(Clone, Copy, Debug)]
pub struct Play {
    looping: bool,
}

impl Play {
    /// Plays to the end, and holds the last pose.
    #[must_use]
    pub fn once() -> Self {
        Self { looping: false }
    }

    /// Plays again and again.
    #[must_use]
    pub fn looping() -> Self {
        Self { looping: true }
    }
}

/// Plays clips on one character.
#[derive(Clone, Debug)]
pub struct Player {
    asset: Asset,
    playing: Option<(Clip, Play)>,
    time: Time,
}

impl Player {
    /// A player at rest.
    #[must_use]
    pub fn new(asset: &Asset) -> Self {
        Self { asset: asset.clone(), playing: None, time: Time::ZERO }
    }

    /// Plays a clip from its start.
    pub fn play(&mut self, clip: &Clip, how: Play) -> Result<()> {
        clip.check_skeleton(self.asset.skeleton())?;
        (self.playing, self.time) = (Some((clip.clone(), how)), Time::ZERO);
        Ok(())
    }

    /// Plays a clip, unless it is playing already.
    pub fn change(&mut self, clip: &Clip, how: Play) -> Result<()> {
        if self.playing.as_ref().is_some_and(|(own, _)| own == clip) {
            Ok(())
        } else {
            self.play(clip, how)
        }
    }

    /// Jumps to a time in the clip.
    pub fn seek(&mut self, seconds: impl Into<f64>) -> Result<()> {
        self.time = Time::from_seconds(seconds)?;
        Ok(())
    }

    /// Lets time pass.
    pub fn update(&mut self, seconds: impl Into<f64>) -> Result<()> {
        self.time += Time::from_seconds(seconds)?;
        Ok(())
    }

    /// Computes the pose.
    pub fn evaluate<'a>(&'a self, buffers: &'a mut Buffers) -> Frame<'a> {
        buffers.pose.reset();
        for (weight, morph) in buffers.morphs.iter_mut().zip(self.asset.morphs()) {
            *weight = morph.weight;
        }
        if let Some((clip, how)) = &self.playing {
            let looped = Time::from_ticks(self.time.ticks().rem_euclid(clip.end().ticks().max(1)));
            let time = if how.looping { looped } else { self.time };
            clip.0.motion.sample(time, clip.skeleton().layout(), &mut buffers.pose.planes);
            for (weight, id) in buffers.morphs.iter_mut().zip(self.asset.morph_curves()) {
                if let Ok(index) = clip.curves().binary_search_by_key(id, |curve| curve.id) {
                    *weight = clip.curves()[index].channel().at(time);
                }
            }
        }
        let parents = &self.asset.skeleton().layout().parents;
        crate::kernel::hierarchy::to_model(&buffers.pose.planes, parents, &mut buffers.model.slots);
        buffers.palette.compute(self.asset.skin(), &buffers.model.slots);
        Frame(buffers)
    }
}

/// The memory that a pose is computed in.
#[derive(Clone, Debug)]
pub struct Buffers {
    pose: Pose,
    model: ModelPose,
    palette: PaletteBuffer,
    morphs: Vec<f32>,
}

impl Buffers {
    /// Buffers for an asset.
    #[must_use]
    pub fn new(asset: &Asset, skinning: Skinning) -> Self {
        Self {
            pose: Pose::new(asset.skeleton()),
            model: ModelPose::new(asset.skeleton()),
            palette: PaletteBuffer::new(asset.skin(), skinning),
            morphs: vec![0.0; asset.morphs().len()],
        }
    }
}

/// A computed pose.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a>(&'a Buffers);

impl<'a> Frame<'a> {
    /// The transforms that a shader takes.
    #[must_use]
    pub fn palette(&self) -> Palette<'a> {
        self.0.palette.palette()
    }

    /// A joint in model space.
    #[must_use]
    pub fn joint(&self, joint: JointId) -> Mat3x4 {
        self.0.model.joint(joint)
    }

    /// One weight for each of the asset's morphs.
    #[must_use]
    pub fn morph_weights(&self) -> &'a [f32] {
        &self.0.morphs
    }

    /// Morphs and skins one of the asset's meshes on the CPU.
    pub fn skin(&self, mesh: &Mesh, vertices: &mut Vertices) -> Result<()> {
        vertices.skin(mesh, self.palette(), self.morph_weights())
    }
}
