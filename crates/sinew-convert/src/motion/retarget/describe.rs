//! What the runtime needs to know of a humanoid, to retarget a library and to hold props.

use sinew::glam::{Mat3, Vec3};
use sinew::math::Mat3x4;
use sinew::{Asset, JointId, limits, rig};

use super::figure::Figure;
use super::puppet::Puppet;
use super::{doubts, links, ragdoll};
use crate::anatomy::{Body, Limb, Reference, Role, Segment, Side, twist_joints};
use crate::warning::{Cause, Warning};

/// The model with its roles, its facing and its T-pose in its rig, if it is a humanoid. `given` correct the roles.
pub(crate) fn describe(model: &Asset, given: &[(Role, Option<JointId>)]) -> sinew::Result<Asset> {
    if model.rig().humanoid.is_some() && given.is_empty() {
        return Ok(model.clone());
    }
    let mut body = Body::of(model);
    let Ok(humanoid) = body.assemble(given) else { return Ok(model.clone()) };
    let reference = Reference::of(model, &body, Some(&humanoid));
    let mut rig = model.rig().clone();
    rig.roles = humanoid.roles().collect();
    if !reference.is_folded(&body, &humanoid) {
        let figure = Figure::new(&body, &humanoid, reference);
        let forward = (figure.upright.inverse() * Vec3::Z).round() + 0.0;
        rig.forward =
            if forward.y == 0.0 && forward.is_normalized() { forward } else { rig.forward };
        rig.humanoid = measure(&figure);
        rig.bodies =
            rig.humanoid.iter().flat_map(|_| ragdoll::of_humanoid(model, &figure)).collect();
    }
    model.to_builder().rig(rig).build()
}

/// What is plainly wrong with the roles that a recipe has `given` a model.
pub(crate) fn doubt_roles(model: &Asset, given: &[(Role, Option<JointId>)]) -> Vec<Warning> {
    let mut body = Body::of(model);
    match body.assemble(given) {
        Ok(humanoid) => {
            let figure =
                Figure::new(&body, &humanoid, Reference::of(model, &body, Some(&humanoid)));
            doubts::worst(doubts::of_rig(&figure, "the model").into_iter())
        }
        Err(role) => vec![
            Cause::Implausible(
                format!("with its roles it has no {role}, so they are not used"),
                doubts::ROLES,
            )
            .into(),
        ],
    }
}

fn measure(figure: &Figure<'_>) -> Option<rig::Humanoid> {
    let Figure { body, reference, .. } = figure;
    let mut drives = links::drives(figure);
    drives.extend(twist_joints(body, figure.humanoid));
    let locals = Puppet::new(body, reference).locals(&figure.t_pose_pulls());
    let t_pose = body
        .skeleton
        .joints()
        .zip(locals)
        .map(|(joint, local)| local.unwrap_or(reference.local.joint(joint)));
    let loose = body.skeleton.joints().filter(|&joint| body.is_loose(joint));
    let in_common_space = figure.t_pose();
    let humanoid = rig::Humanoid {
        upright: figure.upright,
        t_pose: t_pose.collect(),
        drives: drives.into_iter().collect(),
        carriers: loose.filter_map(|joint| Some((joint, body.carrier(joint)?))).collect(),
        leg: figure.leg_length(),
        ankle_height: figure.standing,
        grips: Side::BOTH.map(|side| grip(figure, &in_common_space, side)),
    };
    let is_sound = humanoid.drives.len() <= limits::DRIVES
        && (1e-6..1e6).contains(&humanoid.leg)
        && humanoid.t_pose.iter().all(|joint| joint.is_finite() && joint.rotation.is_normalized())
        && humanoid.grips.iter().all(Mat3x4::is_finite);
    is_sound.then_some(humanoid)
}

/// The middle of a fist, in the hand's space. `t_pose` is the figure's.
pub(super) fn grip(figure: &Figure<'_>, t_pose: &[Mat3x4], side: Side) -> Mat3x4 {
    let Some(hand) = figure.humanoid.get(Role::Limb(Limb::Arm, side, Segment::End)) else {
        return Mat3x4::IDENTITY;
    };
    let wrist = t_pose[hand.index()].translation();
    let along = Limb::Arm.along(side);
    let away = |joint: JointId| (t_pose[joint.index()].translation() - wrist).dot(along);
    let knuckle =
        [2, 1, 3].into_iter().find_map(|finger| figure.humanoid.get(Role::Finger(side, finger, 0)));
    let forearm = figure.lengths(Limb::Arm, side)[1];
    // A mitten's last joint, or its slot for a weapon, is about where its knuckles would be.
    let last = figure.body.within(hand).iter().map(|&joint| away(joint)).fold(0.0, f32::max);
    let palm = knuckle.map_or(last.clamp(forearm * 0.35, forearm * 0.8), away);
    let axes = Mat3::from_cols(Vec3::Z.cross(along), Vec3::Z, along);
    let fist = Mat3x4::new(axes, wrist + along * palm * 0.85 - Vec3::Y * palm * 0.25);
    t_pose[hand.index()].inverse().unwrap_or_default() * fist
}
