//! Bone control: joints that the game sets, over whatever plays.

use glam::{Quat, Vec3};

use super::Player;
use crate::error::ensure;
use crate::math::quat;
use crate::{JointId, Result, Transform};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Override {
    pub joint: JointId,
    pub translation: Option<Vec3>,
    pub rotation: Option<Quat>,
    pub scale: Option<Vec3>,
    pub turn: Option<Quat>,
}

impl Override {
    fn none(joint: JointId) -> Self {
        Self { joint, translation: None, rotation: None, scale: None, turn: None }
    }

    pub fn apply(&self, animated: Transform) -> Transform {
        let rotation = self.rotation.unwrap_or(animated.rotation);
        Transform {
            translation: self.translation.unwrap_or(animated.translation),
            rotation: self.turn.map_or(rotation, |turn| quat::mul(turn, rotation)),
            scale: self.scale.unwrap_or(animated.scale),
        }
    }

    pub fn is_sound(&self) -> bool {
        let has_length = |rotation: Quat| (1e-12..1e12).contains(&quat::dot(rotation, rotation));
        [self.translation, self.scale].into_iter().flatten().all(Vec3::is_finite)
            && [self.rotation, self.turn].into_iter().flatten().all(has_length)
    }
}

/// Overrides are in parent space. Each is a cut, lasts until it is cleared, and carries the joint's
/// children along. `None` clears one.
///
/// Each is refused if the value is not finite, if the joint is another skeleton's, or with
/// [`Error::Level`](crate::Error::Level) while a clip of level 1 or 2 is playing or queued.
impl Player {
    /// Replaces a joint's translation.
    pub fn override_translation(
        &mut self,
        joint: JointId,
        translation: impl Into<Option<Vec3>>,
    ) -> Result<()> {
        self.set_override(Override { translation: translation.into(), ..self.override_of(joint) })
    }

    /// Replaces a joint's rotation.
    pub fn override_rotation(
        &mut self,
        joint: JointId,
        rotation: impl Into<Option<Quat>>,
    ) -> Result<()> {
        self.set_override(Override { rotation: rotation.into(), ..self.override_of(joint) })
    }

    /// Replaces a joint's scale.
    pub fn override_scale(&mut self, joint: JointId, scale: impl Into<Option<Vec3>>) -> Result<()> {
        self.set_override(Override { scale: scale.into(), ..self.override_of(joint) })
    }

    /// Turns a joint further, about its parent's axes, after its clip or override has turned it. This
    /// replaces the turn added before; they do not pile up.
    #[doc(alias = "post rotation")]
    pub fn add_rotation(&mut self, joint: JointId, turn: impl Into<Option<Quat>>) -> Result<()> {
        self.set_override(Override { turn: turn.into(), ..self.override_of(joint) })
    }

    /// Gives a joint back to its clips.
    pub fn clear_override(&mut self, joint: JointId) {
        self.overrides.retain(|other| other.joint != joint);
    }

    /// Gives all joints back to their clips.
    pub fn clear_overrides(&mut self) {
        self.overrides.clear();
    }

    fn override_of(&self, joint: JointId) -> Override {
        self.overrides
            .iter()
            .find(|other| other.joint == joint)
            .copied()
            .unwrap_or(Override::none(joint))
    }

    fn set_override(&mut self, new: Override) -> Result<()> {
        let skeleton = self.asset.skeleton();
        skeleton.check_joint(new.joint)?;
        ensure!(
            new.is_sound(),
            "the override of joint {:?} is not finite, or is a rotation of no length",
            skeleton.name(new.joint)
        );
        if new == Override::none(new.joint) {
            self.clear_override(new.joint);
            return Ok(());
        }
        self.require_parent_space("an override")?;
        self.store_override(new);
        Ok(())
    }

    pub(super) fn store_override(&mut self, new: Override) {
        match self.overrides.binary_search_by_key(&new.joint, |other| other.joint) {
            Ok(index) => self.overrides[index] = new,
            Err(index) => self.overrides.insert(index, new),
        }
    }
}
