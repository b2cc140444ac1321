//! What a solver is asked, and what it answers.

use glam::{Quat, Vec3};

use crate::error::ensure;
use crate::math::quat;
use crate::pose::check_weight;
use crate::{Error, Result};

/// Where a tip should be, in model space. The numbers are checked by the call that takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Goal {
    pub(crate) position: Vec3,
    pub(crate) pole: Option<Vec3>,
    pub(crate) rotation: Option<Quat>,
    pub(crate) weight: f32,
}

impl Goal {
    /// A target for the tip, or a point to look at.
    pub fn at(position: Vec3) -> Self {
        Self { position, pole: None, rotation: None, weight: 1.0 }
    }

    /// A point that the elbow or knee bends towards. Without one, or with one in line with the root and
    /// the target, the chain bends as it was animated.
    pub fn pole(self, pole: Vec3) -> Self {
        Self { pole: Some(pole), ..self }
    }

    /// The tip's rotation. Without one, it keeps its rotation relative to its parent.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation: Some(rotation), ..self }
    }

    /// How much of the solution is used: from 0, none, to 1, the default.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The target.
    #[must_use]
    pub fn position(&self) -> Vec3 {
        self.position
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        // Squares of lengths must not overflow.
        let sound = |point: Vec3| point.length_squared() <= 1e18;
        ensure!(
            sound(self.position),
            "the IK target is {}, but must be finite and within 1e9 m",
            self.position
        );
        ensure!(
            self.pole.is_none_or(sound),
            "the IK pole is {}, but must be finite and within 1e9 m",
            self.pole.unwrap_or_default()
        );
        let has_length = |rotation| (1e-12..1e12).contains(&quat::dot(rotation, rotation));
        ensure!(
            self.rotation.is_none_or(has_length),
            "the IK goal's rotation is not finite, or has no length"
        );
        check_weight(self.weight).map(drop)
    }
}

/// How a solve ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether the tip is within the tolerance of its target.
    pub reached: bool,
    /// How far the tip is from its target, in metres. For a [`LookAt`](super::LookAt) or an [`Aim`](super::Aim), in radians.
    pub distance: f32,
}

impl Outcome {
    pub(super) fn new(distance: f32, tolerance: f32) -> Self {
        Self { reached: distance <= tolerance, distance }
    }
}

/// How hard an iterative solver tries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    pub(super) tolerance: f32,
    pub(super) iterations: u32,
}

impl Effort {
    /// Stops within `tolerance` of the target, as a share of the chain's length, or else after this many
    /// `iterations`. The default is 0.0005 and 64.
    ///
    /// # Errors
    /// The tolerance is not from 0 to 1.
    pub fn new(tolerance: f32, iterations: u32) -> Result<Self> {
        if (0.0..=1.0).contains(&tolerance) {
            Ok(Self { tolerance, iterations })
        } else {
            Err(Error::number("an IK tolerance", tolerance, "from 0 to 1"))
        }
    }

    /// How near is near enough, as a share of the chain's length.
    #[must_use]
    pub fn tolerance(self) -> f32 {
        self.tolerance
    }

    /// The most passes over the chain.
    #[must_use]
    pub fn iterations(self) -> u32 {
        self.iterations
    }
}

impl Default for Effort {
    fn default() -> Self {
        Self { tolerance: 5e-4, iterations: 64 }
    }
}
