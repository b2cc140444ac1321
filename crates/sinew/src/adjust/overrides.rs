//! Bone control: joints that the game sets, over whatever plays.

use glam::{Quat, Vec3};

use crate::math::quat;
use crate::pose::Pose;
use crate::reserved::Seldom;
use crate::{JointId, Transform};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Override {
    pub joint: JointId,
    pub translation: Option<Vec3>,
    pub rotation: Option<Quat>,
    pub scale: Option<Vec3>,
    pub turn: Option<Quat>,
}

impl Override {
    pub fn none(joint: JointId) -> Self {
        Self { joint, translation: None, rotation: None, scale: None, turn: None }
    }

    fn apply(&self, animated: Transform) -> Transform {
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

/// In order of joint.
#[derive(Clone, Debug)]
pub(crate) struct Overrides(pub Seldom<Override>);

impl Overrides {
    pub fn new(room: usize) -> Self {
        Self(Seldom::new(room))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, joint: JointId) -> Override {
        self.0.iter().find(|entry| entry.joint == joint).copied().unwrap_or(Override::none(joint))
    }

    pub fn set(&mut self, new: Override) {
        let changes_nothing = new == Override::none(new.joint);
        match self.0.binary_search_by_key(&new.joint, |entry| entry.joint) {
            Ok(index) if changes_nothing => _ = self.0.to_mut().remove(index),
            Ok(index) => self.0.to_mut()[index] = new,
            Err(_) if changes_nothing => {}
            Err(index) => self.0.to_mut().insert(index, new),
        }
    }

    pub fn apply(&self, pose: &mut Pose) {
        for entry in self.0.iter() {
            pose.set_joint(entry.joint, entry.apply(pose.joint(entry.joint)));
        }
    }
}
