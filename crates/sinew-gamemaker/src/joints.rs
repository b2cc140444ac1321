//! Bone control and inverse kinematics.

use sinew::glam::{DQuat, DVec3};
use sinew::ik::{Chain, Goal, LookAt, Solver};
use sinew::math::DualQuat;
use sinew::{JointId, Result};

use crate::arguments::{is_true, pick};
use crate::character::Character;
use crate::state::State;

impl Character {
    fn joint(&self, node: f64) -> Result<JointId> {
        Ok(pick("node", self.player.asset().skin().bones(), node)?.joint)
    }

    fn add_solver(&mut self, solver: impl Into<Solver>) -> Result<f64> {
        self.solvers.push(self.player.add_ik(solver)?);
        Ok((self.solvers.len() - 1) as f64)
    }
}

#[allow(clippy::too_many_arguments, reason = "GML passes a vector as its components")]
impl State {
    pub fn clear_overrides(&mut self, player: f64) -> Result<()> {
        self.characters.get(player)?.player.clear_overrides();
        Ok(())
    }

    pub fn set_position(&mut self, player: f64, node: f64, x: f64, y: f64, z: f64) -> Result<()> {
        let character = self.characters.get(player)?;
        character.player.override_translation(character.joint(node)?, DVec3::new(x, y, z).as_vec3())
    }

    /// One that `is_post` turns the node further.
    pub fn set_rotation(
        &mut self,
        player: f64,
        node: f64,
        is_post: f64,
        x: f64,
        y: f64,
        z: f64,
        w: f64,
    ) -> Result<()> {
        let character = self.characters.get(player)?;
        let joint = character.joint(node)?;
        let rotation = DQuat::from_xyzw(x, y, z, w).normalize().as_quat();
        if is_true(is_post) {
            character.player.add_rotation(joint, rotation)
        } else {
            character.player.override_rotation(joint, rotation)
        }
    }

    /// Its results are the node in its parent's space, as the clips have it.
    pub fn animated_node(&mut self, player: f64, node: f64) -> Result<()> {
        let joint = self.characters.get(player)?.joint(node)?;
        let transform = self.evaluate(player)?.animated(joint);
        self.results = bytemuck::cast(DualQuat::new(transform.rotation, transform.translation));
        Ok(())
    }

    pub fn add_chain(&mut self, player: f64, root: f64, tip: f64) -> Result<f64> {
        let character = self.characters.get(player)?;
        let skeleton = character.player.asset().skeleton();
        character.add_solver(Chain::new(skeleton, character.joint(root)?, character.joint(tip)?)?)
    }

    pub fn add_look_at(
        &mut self,
        player: f64,
        root: f64,
        head: f64,
        x: f64,
        y: f64,
        z: f64,
    ) -> Result<f64> {
        let character = self.characters.get(player)?;
        let skeleton = character.player.asset().skeleton();
        let forward = DVec3::new(x, y, z).as_vec3();
        character.add_solver(LookAt::new(
            skeleton,
            character.joint(root)?,
            character.joint(head)?,
            forward,
        )?)
    }

    /// A weight of 0 takes the goal away.
    pub fn set_goal(
        &mut self,
        player: f64,
        solver: f64,
        weight: f64,
        x: f64,
        y: f64,
        z: f64,
        has_pole: f64,
        pole_x: f64,
        pole_y: f64,
        pole_z: f64,
    ) -> Result<()> {
        let character = self.characters.get(player)?;
        let solver = *pick("solver", &character.solvers, solver)?;
        let mut goal = Goal::at(DVec3::new(x, y, z).as_vec3()).weight(weight as f32);
        if is_true(has_pole) {
            goal = goal.pole(DVec3::new(pole_x, pole_y, pole_z).as_vec3());
        }
        character.player.set_goal(solver, (weight != 0.0).then_some(goal))
    }
}
