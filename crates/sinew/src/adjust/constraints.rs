//! Applying a rig's constraints, as VRM specifies them.

use glam::Quat;

use crate::ik::turn;
use crate::math::quat;
use crate::pose::Pose;
use crate::rig::{Constraint, ConstraintKind};

/// At a `weight` of 0, the joints stay as the clips have them.
pub(crate) fn apply(constraints: &[Constraint], weight: f32, pose: &mut Pose) {
    for constraint in constraints {
        let rest = pose.skeleton().rest(constraint.joint).rotation;
        let mut rotation =
            quat::slerp(rest, full_rotation(constraint, rest, pose), constraint.weight);
        if weight < 1.0 {
            rotation = quat::slerp(pose.joint(constraint.joint).rotation, rotation, weight);
        }
        pose.set_rotation(constraint.joint, rotation);
    }
}

fn full_rotation(constraint: &Constraint, rest: Quat, pose: &Pose) -> Quat {
    let source = pose.joint(constraint.source).rotation;
    let undo_rest = pose.skeleton().rest(constraint.source).rotation.conjugate();
    match constraint.kind {
        ConstraintKind::Rotation => quat::mul(rest, quat::mul(undo_rest, source)),
        ConstraintKind::Roll(axis) => {
            let turn = quat::mul(source, undo_rest);
            let axis = quat::rotate(rest, axis);
            let roll = Quat::from_vec4((axis * turn.xyz().dot(axis)).extend(turn.w));
            quat::mul(quat::normalize(roll), rest)
        }
        ConstraintKind::Aim(axis) => {
            let parent = pose.joint_in_model(pose.skeleton().parent(constraint.joint));
            let target = pose.joint_in_model(Some(constraint.source)).translation();
            let Some(into_parent) = parent.inverse() else { return rest };
            let way =
                into_parent.transform_point(target) - pose.joint(constraint.joint).translation;
            quat::mul(turn::arc(quat::rotate(rest, axis), way), rest)
        }
    }
}
