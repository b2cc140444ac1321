//! How a layer goes over what is below it.

use std::sync::Arc;

use crate::pose::{Mask, Pose, check_weight};
use crate::{Result, Skeleton};

#[derive(Clone, Debug)]
pub(crate) enum Mode {
    Override,
    Additive(Pose),
    ModelSpace,
}

#[derive(Clone, Debug)]
struct Settings {
    name: String,
    mode: Mode,
    mask: Option<Mask>,
    weight: f32,
}

/// How a layer's clips go over what is below. Cloning is cheap, so players can share one.
///
/// Two layers are equal if one is a clone of the other.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer(Arc<Settings>);

impl Layer {
    /// A layer that overrides every joint, at weight 1. While it plays nothing, it changes nothing.
    pub fn new(name: &str) -> Self {
        Self(Arc::new(Settings {
            name: name.into(),
            mode: Mode::Override,
            mask: None,
            weight: 1.0,
        }))
    }

    /// Limits the layer to some joints.
    pub fn mask(self, mask: Mask) -> Self {
        self.changed(|settings| settings.mask = Some(mask))
    }

    /// Sets the weight to start with, from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        self.changed(|settings| settings.weight = weight)
    }

    /// Makes the layer add how its clips differ from `reference`: often the rest pose, or a clip's
    /// first frame. For breathing, leaning and recoil.
    pub fn additive(self, reference: Pose) -> Self {
        self.changed(|settings| settings.mode = Mode::Additive(reference))
    }

    /// Makes the layer override rotations in model space, so that a masked attack points where it was
    /// animated to, however the hips below it turn.
    pub fn model_space(self) -> Self {
        self.changed(|settings| settings.mode = Mode::ModelSpace)
    }

    fn changed(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    #[inline]
    pub(crate) fn mode(&self) -> &Mode {
        &self.0.mode
    }

    #[inline]
    pub(crate) fn joint_mask(&self) -> Option<&Mask> {
        self.0.mask.as_ref()
    }

    pub(crate) fn first_weight(&self) -> f32 {
        self.0.weight
    }

    /// Whether the layer treats all joints alike and replaces what is below.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.0.mask.is_none() && matches!(self.0.mode, Mode::Override)
    }

    #[inline]
    pub(crate) fn unless_plain(&self) -> Option<&Self> {
        (!self.is_plain()).then_some(self)
    }

    pub(crate) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        check_weight(self.0.weight)?;
        if let Some(mask) = self.joint_mask() {
            mask.planes_for(skeleton)?;
        }
        match self.mode() {
            Mode::Additive(pose) => {
                skeleton.check_same(pose.skeleton(), || "the reference pose".into())
            }
            _ => Ok(()),
        }
    }
}

impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
