//! From level 0 to levels 1 and 2.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::body::{Body, InModel, Shear};
use super::compress::{Draft, Quality, between, compress};
use super::grid::Grid;
use super::measure::Gauge;
use super::motion::Motion;
use super::palettes::Palettes;
use super::{Accuracy, Clip, JointChannels};
use crate::curve::{Channel, Key};
use crate::level::Level;
use crate::math::Mat3x4;
use crate::pose::{ModelPose, Pose};
use crate::skin::{Skin, Skinning};
use crate::{Result, Skeleton, Time, Transform};

impl Clip {
    /// The clip at [level 1](Level::ModelSpace), which needs no pass over the hierarchy.
    ///
    /// Joints move in straight lines between its frames, so a fast clip gets more frames.
    ///
    /// # Errors
    /// This clip is not at level 0.
    pub fn bake_model_space(&self) -> Result<Self> {
        self.require_parent_space("baking")?;
        let Body::Parent(motion) = self.body() else {
            return self.with_own_frames()?.bake_model_space();
        };
        let skeleton = self.skeleton();
        let source = self.accuracy();
        let quality = Quality::of(&source);
        // In model space no joint's precision serves another's, so it must serve the mesh by itself.
        let quality = Quality { frame_shell: source.model_size.max(quality.shell), ..quality };
        let steps = JointChannels::jump_times(&motion.stepped, self.end())?;
        let mut gauge = Gauge::new(self.body(), skeleton);
        let (body, added) = compress(&mut gauge, &steps, motion.grid, quality, |grid| {
            self.model_space_draft(motion, grid, &steps, quality)
        })?;
        Ok(self.with_body(body, source.plus(&added)))
    }

    /// The clip at [level 2](Level::ShaderReady): a finished palette of `skin` for each frame.
    ///
    /// Played with buffers of the other format, it computes the palette from its joints instead.
    ///
    /// # Errors
    /// This clip is not at level 0, the skin is of another skeleton, or the result would be over 2 GiB.
    pub fn bake_palettes(&self, skin: &Skin, skinning: Skinning) -> Result<Self> {
        self.require_parent_space("baking")?;
        let grid = self.body().grid();
        let skeleton = self.skeleton();
        let source = self.accuracy();
        self.check_skeleton(skin.skeleton())?;
        let (mut pose, mut model) = (Pose::new(skeleton), ModelPose::new(skeleton));
        let body = Body::Palettes(Palettes::new(grid, skin, skinning, |time, slots| {
            self.body().to_model(time, &mut pose, &mut model);
            slots.copy_from_slice(&model.slots);
            Ok(())
        })?);
        let held = Gauge::new(self.body(), skeleton).worst(
            &body,
            between(grid, &[]),
            Quality::of(&source).shell,
        );
        let between_frames = source.between_frames + held;
        Ok(self.with_body(
            body,
            Accuracy { between_frames, between_tolerance: f32::INFINITY, ..source },
        ))
    }

    /// The clip, still at level 0, with a copy at a higher level for players of a low
    /// [detail](crate::player::Detail::level). Files do not keep the copy. Only level 2 needs `skin` and
    /// `skinning`.
    ///
    /// # Errors
    /// As for [`bake_palettes`](Self::bake_palettes).
    pub fn with_added_level(&self, level: Level, skin: &Skin, skinning: Skinning) -> Result<Self> {
        let baked = match level {
            Level::ParentSpace => {
                return self.require_parent_space("baking").map(|()| self.clone());
            }
            Level::ModelSpace => self.bake_model_space()?,
            Level::ShaderReady => self.bake_palettes(skin, skinning)?,
        };
        Ok(self.changed(|shared| shared.spares[level as usize - 1] = Some(baked.0.body.clone())))
    }

    fn with_body(&self, body: Body, accuracy: Accuracy) -> Self {
        self.changed(|shared| {
            (shared.body, shared.spares, shared.accuracy) =
                (Arc::new(body), Default::default(), accuracy);
        })
    }

    /// Every joint that moves, or has one below it that does, in model space at each frame. Joints that a step moves also get a key on either
    /// side of each step.
    fn model_space_draft(
        &self,
        motion: &Motion,
        grid: Grid,
        steps: &[Time],
        quality: Quality,
    ) -> Result<Draft<'static>> {
        let skeleton = self.skeleton();
        let jumps = below_steps(motion, skeleton);
        // Each moment is the time of a key, the time to sample for it, and whether all joints need it.
        let sides =
            steps.iter().flat_map(|&step| [(step, step - Time::TICK, false), (step, step, false)]);
        let mut moments: Vec<_> =
            grid.times().map(|time| (time, time, true)).chain(sides).collect();
        moments.sort_unstable();

        let (mut pose, mut model) = (Pose::new(skeleton), ModelPose::new(skeleton));
        let layout = skeleton.layout();
        let is_still = layout.still_subtrees(motion.changing_lanes(layout));
        let mut keys: Vec<Vec<(f64, Transform, Vec3)>> = vec![Vec::new(); skeleton.len()];
        for (time, sampled, for_all) in moments {
            self.body().to_model(sampled, &mut pose, &mut model);
            for joint in skeleton.joints().filter(|joint| for_all || jumps[joint.index()]) {
                let keys = &mut keys[joint.index()];
                if is_still[layout.lane(joint)] {
                    keys.resize(1, (0.0, pose.joint(joint), Vec3::ZERO));
                    continue;
                }
                let (transform, shear) =
                    decompose(model.joint(joint), keys.last().map_or(Vec3::ONE, |key| key.1.scale));
                keys.push((time.seconds(), transform, shear));
            }
        }
        let (mut channels, mut shears) = (Vec::new(), Vec::new());
        for (joint, keys) in skeleton.joints().zip(keys) {
            let whole =
                Channel::new(keys.iter().map(|&(time, transform, _)| Key::new(time, transform)))?;
            channels.push(JointChannels::split(joint, &whole)?);
            if keys.iter().any(|key| {
                key.2.abs().max_element() * quality.frame_shell > quality.at_frames / 4.0
            }) {
                shears.push(Shear {
                    joint,
                    channel: Channel::linear(keys.iter().map(|key| (key.0, key.2)))?,
                });
            }
        }
        let carried =
            (0..skeleton.len() as u16).filter(|&lane| is_still[usize::from(lane)]).collect();
        Ok(Draft { channels: Cow::Owned(channels), in_model: Some(InModel { shears, carried }) })
    }
}

/// For each joint, whether it or one above it has a channel that jumps.
fn below_steps(motion: &Motion, skeleton: &Skeleton) -> Vec<bool> {
    let mut jumps = vec![false; skeleton.len()];
    motion.stepped.iter().for_each(|channels| jumps[channels.joint.index()] = true);
    for joint in skeleton.joints() {
        jumps[joint.index()] |= skeleton.parent(joint).is_some_and(|parent| jumps[parent.index()]);
    }
    jumps
}

/// Splits a matrix into a transform that mirrors as `signs` do, and a [`Shear`] before it.
fn decompose(matrix: Mat3x4, signs: Vec3) -> (Transform, Vec3) {
    let transform = Transform::from_matrix(matrix).with_signs_of(signs);
    let rotation = Transform::from_rotation(transform.rotation).to_matrix().linear();
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = rotation.transpose() * matrix.linear();
    let shear = Vec3::from(
        [y.x / x.x, z.x / x.x, z.y / y.y].map(|lean| if lean.is_finite() { lean } else { 0.0 }),
    );
    (Transform { scale: Vec3::new(x.x, y.y, z.z), ..transform }, shear)
}
