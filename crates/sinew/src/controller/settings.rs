//! What a game may still tell a controller's player. What plays is the machine's to say.

use glam::{Quat, Vec3};

use super::Controller;
use crate::ik::{Body, Goal, Solver};
use crate::machine::LayerId;
use crate::player::{Detail, IkId};
use crate::{Buffers, Error, Frame, JointId, Result};

impl Controller {
    /// Sets the speed of all clips, fades and waits; 1 at first.
    ///
    /// # Errors
    /// The speed is not from 0 to 1,000. Logic cannot run backwards.
    pub fn set_speed(&mut self, speed: f32) -> Result<()> {
        if speed < 0.0 {
            return Err(Error::number("a controller's speed", speed, "at least 0"));
        }
        self.player.set_speed(speed)
    }

    /// Stops or restarts the flow of time. Inputs still cause transitions while paused.
    pub fn set_paused(&mut self, paused: bool) {
        self.player.set_paused(paused);
    }

    /// As [`Player::set_detail`](crate::Player::set_detail).
    #[inline]
    pub fn set_detail(&mut self, detail: Detail) {
        self.player.set_detail(detail);
    }

    /// Moves a layer to a weight over `seconds`, which may be 0. It can be called every frame.
    ///
    /// # Errors
    /// The weight is not from 0 to 1, or the time is negative or not finite.
    pub fn fade_layer_weight(&mut self, layer: LayerId, weight: f32, seconds: f32) -> Result<()> {
        self.player.layer_mut(layer).fade_weight(weight, seconds)
    }
}

/// Bone control, with the effects and errors of the [player's](crate::Player::override_translation).
impl Controller {
    /// Replaces a joint's translation.
    pub fn override_translation(
        &mut self,
        joint: JointId,
        translation: impl Into<Option<Vec3>>,
    ) -> Result<()> {
        self.player.override_translation(joint, translation)
    }

    /// Replaces a joint's rotation.
    pub fn override_rotation(
        &mut self,
        joint: JointId,
        rotation: impl Into<Option<Quat>>,
    ) -> Result<()> {
        self.player.override_rotation(joint, rotation)
    }

    /// Replaces a joint's scale.
    pub fn override_scale(&mut self, joint: JointId, scale: impl Into<Option<Vec3>>) -> Result<()> {
        self.player.override_scale(joint, scale)
    }

    /// Turns a joint further, about its parent's axes.
    pub fn add_rotation(&mut self, joint: JointId, turn: impl Into<Option<Quat>>) -> Result<()> {
        self.player.add_rotation(joint, turn)
    }

    /// Gives a joint back to its clips.
    pub fn clear_override(&mut self, joint: JointId) {
        self.player.clear_override(joint);
    }

    /// Gives all joints back to their clips.
    pub fn clear_overrides(&mut self) {
        self.player.clear_overrides();
    }
}

/// Inverse kinematics, with the effects and errors of the [player's](crate::Player::add_ik).
impl Controller {
    /// Adds a solver, which does nothing until it has a goal.
    pub fn add_ik(&mut self, solver: impl Into<Solver>) -> Result<IkId> {
        self.player.add_ik(solver)
    }

    /// Sets a solver's goal; `None` turns the solver off.
    pub fn set_goal(&mut self, id: IkId, goal: impl Into<Option<Goal>>) -> Result<()> {
        self.player.set_goal(id, goal)
    }

    /// Sets a goal for each of a tree's tips.
    pub fn set_goals(&mut self, id: IkId, goals: &[Goal]) -> Result<()> {
        self.player.set_goals(id, goals)
    }

    /// Computes the pose with a step of your own, such as placing feet.
    pub fn evaluate_with<'a>(
        &'a self,
        buffers: &'a mut Buffers,
        adjust: impl FnOnce(&mut Body<'_>) -> Result<()>,
    ) -> Result<Frame<'a>> {
        self.player.evaluate_with(buffers, adjust)
    }
}
