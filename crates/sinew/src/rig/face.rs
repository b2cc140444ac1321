//! Expressions and the gaze, as VRM has them.

use glam::Vec3;

use super::is_modest;
use crate::error::ensure;
use crate::{JointId, Result, Skeleton};

/// The clips' curves that steer the gaze, in radians. The yaw is the first less the second, so that a
/// mirrored clip looks the other way.
pub const GAZE_CURVES: [&str; 3] = ["gaze:left", "gaze:right", "gaze:down"];

/// The name of the clips' curve that drives an expression: `expression:happy` for `happy`.
#[must_use]
pub fn expression_curve(expression: &str) -> String {
    format!("expression:{expression}")
}

/// A weight from 0 to 1 that adds to several morphs.
///
/// Those named `aa`, `ih`, `ou`, `ee` and `oh` are the mouth's; `blink`, `blinkLeft` and `blinkRight` are the
/// blink's; and `lookLeft`, `lookRight`, `lookUp` and `lookDown` are the gaze's.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Expression {
    /// Its name.
    pub name: String,
    /// The indices of morphs, and what it adds to each at weight 1.
    pub morphs: Vec<(usize, f32)>,
    /// Whether a weight over 0.5 counts as 1, and any other as 0.
    pub is_binary: bool,
    /// What it does to the mouth's, the blink's and the gaze's expressions.
    pub suppresses: [Suppression; 3],
}

/// What an expression does to others while it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias = "override")]
pub enum Suppression {
    /// Nothing.
    #[default]
    None,
    /// It turns them off.
    Block,
    /// It weakens them by its weight.
    Blend,
}

/// How a character's eyes follow a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "look at")]
pub struct Gaze {
    /// What carries the eyes.
    pub head: JointId,
    /// The point between the eyes, in the head's space.
    pub origin: Vec3,
    /// The left and the right eye. With neither, the gaze drives its [expressions](Expression).
    pub eyes: [Option<JointId>; 2],
    /// For an eye that turns towards the nose.
    pub inward: GazeRange,
    /// For one that turns away from it, and for both sideways expressions.
    pub outward: GazeRange,
    /// For looking down.
    pub down: GazeRange,
    /// For looking up.
    pub up: GazeRange,
}

/// The eyes follow in proportion, up to a limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GazeRange {
    /// The angle of the gaze at the limit.
    pub input: f32,
    /// The eye's angle there, or the expression's weight.
    pub output: f32,
}

impl Expression {
    /// One that suppresses nothing.
    pub fn new(name: impl Into<String>, morphs: Vec<(usize, f32)>) -> Self {
        Self { name: name.into(), morphs, ..Self::default() }
    }

    /// Its place in [`suppresses`](Self::suppresses), if others can suppress it.
    pub(crate) fn group(&self) -> Option<usize> {
        match self.name.as_str() {
            "aa" | "ih" | "ou" | "ee" | "oh" => Some(0),
            "blink" | "blinkLeft" | "blinkRight" => Some(1),
            "lookLeft" | "lookRight" | "lookUp" | "lookDown" => Some(2),
            _ => None,
        }
    }

    pub(super) fn check(&self, morphs: usize) -> Result<()> {
        ensure!(
            self.morphs.iter().all(|&(morph, weight)| morph < morphs && weight.abs() <= 1e6),
            "expression {:?} names a morph that the asset lacks, or a weight that is out of range",
            self.name
        );
        Ok(())
    }
}

impl Gaze {
    pub(super) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        let mut joints = self.eyes.iter().flatten().chain([&self.head]);
        joints.try_for_each(|&joint| skeleton.check_joint(joint))?;
        let is_sound =
            |range: GazeRange| (0.0..=1e6).contains(&range.input) && range.output.abs() <= 1e6;
        ensure!(
            is_modest(self.origin)
                && [self.inward, self.outward, self.down, self.up].into_iter().all(is_sound),
            "the gaze has an origin or a range that cannot be"
        );
        Ok(())
    }
}

impl GazeRange {
    /// It keeps the sign.
    pub(crate) fn map(self, angle: f32) -> f32 {
        (angle / self.input.max(1e-5)).clamp(-1.0, 1.0) * self.output
    }
}
