//! Bone control on a player.

use glam::{Quat, Vec3};

use super::Player;
use crate::adjust::Override;
use crate::error::ensure;
use crate::{JointId, Result};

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
        self.adjustments.overrides.set(Override::none(joint));
    }

    /// Gives all joints back to their clips.
    pub fn clear_overrides(&mut self) {
        self.adjustments.overrides.0.clear();
    }

    fn override_of(&self, joint: JointId) -> Override {
        self.adjustments.overrides.get(joint)
    }

    fn set_override(&mut self, new: Override) -> Result<()> {
        let skeleton = self.asset().skeleton();
        skeleton.check_joint(new.joint)?;
        ensure!(
            new.is_sound(),
            "the override of joint {:?} is not finite, or is a rotation of no length",
            skeleton.name(new.joint)
        );
        if new != Override::none(new.joint) {
            self.require_parent_space("an override")?;
        }
        self.adjustments.overrides.set(new);
        Ok(())
    }
}
