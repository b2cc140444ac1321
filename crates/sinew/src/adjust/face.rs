//! Expressions and the gaze, from clips' curves and from the game.

use glam::{Vec2, Vec3};

use crate::asset::Secondary;
use crate::ik::turn;
use crate::math::quat;
use crate::plan::Plan;
use crate::pose::Pose;
use crate::rig::{Gaze, Rig, Suppression, yaw_to};

/// What the game has set, in place of what clips say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Face {
    /// One for each of the rig's.
    pub expressions: Box<[Option<f32>]>,
    /// In model space.
    pub target: Option<Vec3>,
}

/// One pose's face, before it is applied.
#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    weights: Vec<f32>,
    /// To the left, and down.
    angles: Vec2,
}

impl Look {
    pub fn new(rig: &Rig) -> Self {
        Self { weights: vec![0.0; rig.expressions.len()], angles: Vec2::ZERO }
    }

    pub fn read(&mut self, plan: &Plan<'_>, face: &Face, secondary: &Secondary) {
        let has_curves = plan.has_curves();
        let curve = |id| if has_curves { plan.curve(id, 0.0) } else { 0.0 };
        for ((weight, set), &(id, _)) in
            self.weights.iter_mut().zip(&face.expressions).zip(&secondary.expressions)
        {
            *weight = set.unwrap_or_else(|| curve(id));
        }
        let [left, right, down] = secondary.gaze_curves.map(curve);
        self.angles = Vec2::new(left - right, down);
    }

    /// Turns the gaze a share of the way to a point in model space.
    pub fn aim(&mut self, target: Vec3, weight: f32, rig: &Rig, pose: &Pose) {
        let Some(gaze) = &rig.gaze else { return };
        let Some(into_head) = pose.joint_in_model(Some(gaze.head)).inverse() else { return };
        let way = into_head.transform_point(target) - gaze.origin;
        let way = pose.skeleton().rest_in_model(gaze.head).transform_vector(way);
        let Vec3 { x, y, z } = quat::rotate(yaw_to(rig.forward).conjugate(), way);
        let angles = Vec2::new(libm::atan2f(x, z), libm::atan2f(-y, (x * x + z * z).sqrt()));
        if angles.is_finite() {
            self.angles += (angles - self.angles) * weight;
        }
    }

    pub fn turn_eyes(&self, weight: f32, rig: &Rig, pose: &mut Pose) {
        let Some(gaze) = rig.gaze.as_ref().filter(|_| self.angles != Vec2::ZERO) else { return };
        let left = Vec3::Y.cross(rig.forward);
        let pitch = turn::about(left, vertical(gaze, self.angles.y) * weight);
        for (eye, outwards) in gaze.eyes.into_iter().zip([1.0, -1.0]) {
            let Some(eye) = eye else { continue };
            let range = if self.angles.x * outwards > 0.0 { gaze.outward } else { gaze.inward };
            let rotation =
                quat::mul(turn::about(Vec3::Y, range.map(self.angles.x) * weight), pitch);
            let parent =
                pose.skeleton().parent(eye).map(|parent| pose.skeleton().rest_in_model(parent));
            let rotation = turn::rotation_in(parent.unwrap_or_default().linear(), rotation);
            pose.set_rotation(eye, quat::normalize(quat::mul(rotation, pose.joint(eye).rotation)));
        }
    }

    /// Adds the expressions to the morphs' weights.
    pub fn express(&mut self, rig: &Rig, secondary: &Secondary, morphs: &mut [f32]) {
        if let Some(gaze) = rig.gaze.as_ref().filter(|gaze| gaze.eyes == [None; 2]) {
            let across = gaze.outward.map(self.angles.x);
            let down = vertical(gaze, self.angles.y);
            for (look, weight) in secondary.looks.into_iter().zip([across, -across, down, -down]) {
                look.into_iter().for_each(|look| self.weights[look] += weight.max(0.0));
            }
        }
        let mut suppressed = [0.0_f32; 3];
        for ((weight, expression), &(_, own)) in
            self.weights.iter_mut().zip(&rig.expressions).zip(&secondary.expressions)
        {
            *weight = if expression.is_binary {
                f32::from(*weight > 0.5)
            } else {
                weight.clamp(0.0, 1.0)
            };
            for (group, suppression) in expression.suppresses.into_iter().enumerate() {
                suppressed[group] += match suppression {
                    Suppression::Block if own != Some(group) => f32::from(*weight > 0.0),
                    Suppression::Blend if own != Some(group) => *weight,
                    _ => 0.0,
                };
            }
        }
        for ((&weight, expression), &(_, group)) in
            self.weights.iter().zip(&rig.expressions).zip(&secondary.expressions)
        {
            let suppressed = group.map_or(0.0, |group| suppressed[group].min(1.0));
            let share =
                if expression.is_binary && suppressed > 0.0 { 0.0 } else { 1.0 - suppressed };
            if weight * share > 0.0 {
                expression
                    .morphs
                    .iter()
                    .for_each(|&(morph, full)| morphs[morph] += full * weight * share);
            }
        }
    }
}

fn vertical(gaze: &Gaze, down: f32) -> f32 {
    if down > 0.0 { gaze.down } else { gaze.up }.map(down)
}
