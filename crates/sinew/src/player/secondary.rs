//! A player's springs, expressions and gaze.

use glam::Vec3;

use super::Player;
use crate::adjust::Swing;
use crate::error::ensure;
use crate::evaluate::Work;
use crate::kernel::springs::{Job, Motion, Showing};
use crate::{Error, Result, names};

impl Player {
    /// Sets the weight of one of the rig's [expressions](crate::rig::Expression), in place of what clips give it.
    /// `None` leaves it to the clips again.
    ///
    /// # Errors
    /// There is no such expression, or the weight is not from 0 to 1.
    pub fn set_expression(&mut self, name: &str, weight: impl Into<Option<f32>>) -> Result<()> {
        let all = self.asset().rig().expressions.iter();
        let index =
            names::find("expression", name, all.map(|expression| expression.name.as_str()))?;
        let weight = weight.into();
        if let Some(weight) = weight.filter(|weight| !(0.0..=1.0).contains(weight)) {
            return Err(Error::number("an expression's weight", weight, "from 0 to 1"));
        }
        self.adjustments.in_model_space_mut().face.expressions[index] = weight;
        Ok(())
    }

    /// Has the eyes follow a point in model space, as far as the rig's [gaze](crate::rig::Gaze) lets them.
    /// `None` leaves them to the clips again. To turn the head too, add a [`LookAt`](crate::ik::LookAt).
    ///
    /// # Errors
    /// The rig has no gaze, or the point is not finite.
    pub fn set_gaze(&mut self, target: impl Into<Option<Vec3>>) -> Result<()> {
        let target = target.into();
        ensure!(
            self.asset().rig().gaze.is_some(),
            "the asset has no gaze; turn its eyes with a `LookAt`"
        );
        ensure!(target.is_none_or(Vec3::is_finite), "the gaze's target is not finite");
        self.adjustments.in_model_space_mut().face.target = target;
        Ok(())
    }

    /// Has the springs start again from the next pose, as they do at first. A teleport needs no such call.
    pub fn reset_springs(&mut self) {
        if let Some(secondary) = self.playback.asset.secondary() {
            self.adjustments.in_model_space_mut().swing.reset(secondary);
        }
    }

    /// Uses up the time since the last pose, for the springs to catch up with.
    pub(crate) fn begin_swing(&mut self) -> (&mut Swing, Option<Motion>, Showing) {
        let size = self.asset().secondary().map_or(0.0, |secondary| secondary.size);
        let weight = self.pacing.ik_weight();
        let all = self.adjustments.in_model_space_mut();
        let motion = all.swing.take_motion(all.place, size);
        let showing = all.swing.showing(weight);
        (&mut all.swing, motion, showing)
    }

    /// Steps the springs up to now, and turns their joints in the work's pose.
    pub(crate) fn swing(&mut self, work: &mut Work) {
        let Some(secondary) = &work.secondary else { return };
        let (swing, motion, showing) = self.begin_swing();
        let job = Job { pose: &mut work.pose.planes, state: &mut swing.items, motion, showing };
        secondary.chains.run(&mut [job], &mut work.springs);
    }
}
