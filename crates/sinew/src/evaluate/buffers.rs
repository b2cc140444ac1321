//! The memory in which a pose is computed.

use std::sync::Arc;

use glam::Quat;

use super::visibility::Visibility;
use super::{Frame, LastAdjusted, Progress, Stamp};
use crate::adjust::Look;
use crate::asset::{Prunings, Secondary};
use crate::clip::body::Body;
use crate::clip::palettes::Palettes;
use crate::ik::{Outcome, Scratch};
use crate::kernel::pruning::Pruning;
use crate::kernel::{Padded, hierarchy, springs};
use crate::level::Level;
use crate::plan::{MixerScratch, Plan};
use crate::pose::{ModelPose, Pose};
use crate::reserved::Reserved;
use crate::skin::{Palette, PaletteBuffer, Skin, Skinning};
use crate::{Asset, Clip, limits};

/// Room for layers and samples in a plan. The first time that more show at once, it grows.
const PLAN_STEPS: usize = 96;

/// The memory in which a [`Player`](crate::Player) computes a pose.
///
/// Give each character its own, or share one among all on a thread and use each
/// [`Frame`] before computing the next. Used with another asset, it allocates anew.
#[derive(Clone, Debug)]
pub struct Buffers {
    pub(crate) work: Work,
    pub(crate) palette: PaletteBuffer,
    /// The pose that they hold, if it is one to keep.
    pub(crate) stamp: Option<Stamp>,
    pub(crate) last_adjusted: LastAdjusted,
}

impl Buffers {
    /// Buffers for an asset's players, giving palettes in this format.
    #[must_use]
    pub fn new(asset: &Asset, skinning: Skinning) -> Self {
        Self {
            work: Work::new(asset),
            palette: PaletteBuffer::new(asset.skin(), skinning),
            stamp: None,
            last_adjusted: LastAdjusted::default(),
        }
    }

    /// The pose that they hold. A level-2 clip lends its palette, if that is of their format.
    #[inline]
    pub(crate) fn frame(&self) -> Frame<'_> {
        let lent = self.work.baked_palette(self.palette.skinning());
        Frame::new(&self.work, lent.unwrap_or(self.palette.palette()))
    }
}

/// All but the palette.
#[derive(Clone, Debug)]
pub(crate) struct Work {
    pub pose: Pose,
    pub model: ModelPose,
    /// Whether `pose` is the parent-space form of `model`. A level-1 clip goes without.
    pub has_pose: bool,
    pub prunings: Arc<Prunings>,
    pub secondary: Option<Arc<Secondary>>,
    /// The index of the pruning whose still joints `model` lacks.
    pruned: usize,
    /// The frame of a level-2 clip that stands for `model`.
    baked_frame: Option<usize>,
    /// The last clip that had such a frame.
    baked_clip: Option<Clip>,
    /// The pose as the clips left it, if it `is_adjusted`.
    pub animated: Pose,
    pub is_adjusted: bool,
    pub morph_weights: Vec<f32>,
    pub visibility: Visibility,
    /// For each of the player's solvers that has run.
    pub outcomes: Reserved<Option<Outcome>>,

    // The rest is scratch.
    pub plan: Plan<'static>,
    /// One layer's pose, before it goes over `pose`.
    pub layer: Pose,
    pub mixer: MixerScratch,
    /// For each slot of model space, its rotation in a layer and in the result.
    pub rotations: Vec<[Quat; 2]>,
    /// While IK fades, the pose without it.
    pub before_ik: Pose,
    pub ik: Scratch,
    pub look: Look,
    pub springs: springs::Scratch,
}

impl Work {
    #[cold]
    pub fn new(asset: &Asset) -> Self {
        let skeleton = asset.skeleton();
        Self {
            pose: Pose::new(skeleton),
            model: ModelPose::new(skeleton),
            has_pose: true,
            prunings: asset.prunings().clone(),
            secondary: asset.secondary().cloned(),
            pruned: asset.prunings().whole(),
            baked_frame: None,
            baked_clip: None,
            animated: Pose::new(skeleton),
            is_adjusted: false,
            morph_weights: vec![0.0; asset.morphs().len()],
            visibility: Visibility::new(asset.mesh_table()),
            outcomes: Reserved::new(limits::SOLVERS),
            plan: Plan::with_room(PLAN_STEPS),
            layer: Pose::new(skeleton),
            mixer: MixerScratch::new(skeleton),
            rotations: vec![[Quat::IDENTITY; 2]; skeleton.len() + 1],
            before_ik: Pose::new(skeleton),
            ik: Scratch::new(skeleton),
            look: Look::new(asset.rig()),
            springs: asset
                .secondary()
                .map(|it| springs::Scratch::new(&it.chains))
                .unwrap_or_default(),
        }
    }

    #[inline]
    pub fn fit(&mut self, asset: &Asset) {
        if self.pose.skeleton() != asset.skeleton()
            || self.morph_weights.len() != asset.morphs().len()
        {
            *self = Self::new(asset);
        }
        if !Arc::ptr_eq(&self.prunings, asset.prunings()) {
            if self.secondary.is_some() || asset.secondary().is_some() {
                *self = Self::new(asset);
            }
            self.prunings = asset.prunings().clone();
            self.pruned = self.prunings.whole();
        }
        self.visibility.fit(asset.mesh_table());
    }

    /// Forgets the last pose, and blends the plan's curves.
    #[inline]
    pub(super) fn begin(&mut self, plan: &Plan<'_>, asset: &Asset) {
        self.has_pose = true;
        self.is_adjusted = false;
        self.baked_frame = None;
        self.outcomes.clear();
        self.visibility.is_animated = false;
        if plan.has_curves() {
            self.blend_curves(plan, asset);
        } else if !self.morph_weights.is_empty() {
            let weights = self.morph_weights.iter_mut().zip(asset.morphs());
            weights.for_each(|(weight, morph)| *weight = morph.weight);
        }
    }

    fn blend_curves(&mut self, plan: &Plan<'_>, asset: &Asset) {
        let morphs = asset.morphs().iter().zip(asset.morph_curves());
        for (weight, (morph, &curve)) in self.morph_weights.iter_mut().zip(morphs) {
            *weight = plan.curve(curve, morph.weight);
        }
        self.visibility.blend(plan);
    }

    pub(super) fn keep_animated_pose(&mut self) {
        self.animated.planes.copy_from(&self.pose.planes);
        self.is_adjusted = true;
    }

    /// Finishes one character's pose. A level-2 frame's palette is left in its clip, if it is of the
    /// same format.
    #[inline]
    pub fn finish(&mut self, progress: Progress<'_>, skin: &Skin, palette: &mut PaletteBuffer) {
        let (pruning, model) = match progress {
            Progress::Baked(clip, baked, frame) => {
                // Cloning counts references, which threads would contend for.
                if self.baked_clip.as_ref() != Some(clip) {
                    self.baked_clip = Some(clip.clone());
                }
                self.baked_frame = Some(frame);
                self.pruned = self.prunings.whole();
                if baked.skinning == palette.skinning() {
                    return;
                }
                (self.pruned, baked.model(frame))
            }
            Progress::Pose(pruning) | Progress::Model(pruning) => {
                self.fill_model(progress);
                (pruning, &self.model.slots[..])
            }
        };
        palette.compute(skin, &self.prunings.all()[pruning].products, model);
    }

    /// Takes a pose to model space, but for its still joints.
    #[inline]
    pub fn fill_model(&mut self, progress: Progress<'_>) {
        let Progress::Pose(index) = progress else {
            self.pruned = self.prunings.whole();
            return;
        };
        self.pruned = index;
        let computed = &self.prunings.all()[index].computed;
        let (skeleton, slots) = self.model.parts();
        if self.prunings.is_in_model_space(index) {
            hierarchy::to_matrices(&self.pose.planes, hierarchy::lanes_up_to_last(computed), slots);
        } else {
            hierarchy::some_to_model(
                &self.pose.planes,
                &skeleton.layout().parents,
                computed,
                slots,
            );
        }
    }

    /// It says where the joints are that the [slots](Self::slots) lack.
    #[inline]
    pub fn pruning(&self) -> &Pruning {
        &self.prunings.all()[self.pruned]
    }

    /// The finished joints.
    #[inline]
    pub fn slots(&self) -> &[Padded] {
        self.baked().map_or(&self.model.slots, |(baked, frame)| baked.model(frame))
    }

    #[inline]
    pub fn baked_palette(&self, skinning: Skinning) -> Option<Palette<'_>> {
        let (baked, frame) = self.baked().filter(|(baked, _)| baked.skinning == skinning)?;
        Some(baked.palette(frame))
    }

    #[inline]
    fn baked(&self) -> Option<(&Palettes, usize)> {
        let frame = self.baked_frame?;
        match self.baked_clip.as_ref()?.body_for(Level::ShaderReady) {
            Body::Palettes(baked) => Some((baked, frame)),
            _ => None,
        }
    }
}
