//! A reference for a capture whose rest pose is no pose at all, since every bone lies along one axis.

use sinew::glam::Vec3;
use sinew::pose::Pose;

use crate::anatomy::{Body, Humanoid, Limb, Reference, Role, Segment};
use crate::motion::draft::Draft;

/// The most frames of each clip that are looked at.
const FRAMES: usize = 240;

/// A frame in a T-pose or an A-pose, as many captures start with. Failing that, the frame that stands
/// straightest, with the neck and the wrists straight and each limb at its most bent, which shows its hinge.
pub(super) fn reference(
    drafts: &[Draft],
    body: &Body,
    humanoid: &Humanoid,
) -> sinew::Result<Reference> {
    let mut frames = Vec::new();
    for draft in drafts {
        let times = draft.frame_times(body.skeleton.len())?;
        let chosen = times.iter().step_by(times.len().div_ceil(FRAMES));
        frames.extend(chosen.map(|&time| Reference::new(draft.pose_at(&body.skeleton, time))));
    }
    let bone =
        |frame: &Reference, from, to| (frame.place(to) - frame.place(from)).normalize_or_zero();
    let halves = |frame: &Reference, (limb, side)| {
        let (upper, lower, end) = humanoid.limb(body, limb, side);
        [bone(frame, upper, lower), bone(frame, lower, end.unwrap_or(lower))]
    };
    let straightness = |frame: &Reference| {
        let up = (frame.middle(humanoid, Limb::Arm) - frame.middle(humanoid, Limb::Leg))
            .normalize_or_zero();
        let legs = Limb::ALL[2..].iter().flat_map(|&leg| halves(frame, leg));
        f32::from(frame.flaw(body, humanoid).is_none()) - legs.sum::<Vec3>().dot(up)
    };
    let Some(standing) = frames.iter().max_by(|a, b| straightness(a).total_cmp(&straightness(b)))
    else {
        return Ok(Reference::new(Pose::new(&body.skeleton)));
    };
    if standing.flaw(body, humanoid).is_none() {
        return Ok(standing.clone());
    }
    let mut pose = standing.local.clone();
    for (limb, side) in Limb::ALL {
        let bend = |frame: &Reference| {
            halves(frame, (limb, side))[0].cross(halves(frame, (limb, side))[1]).length()
        };
        let bent = frames.iter().max_by(|a, b| bend(a).total_cmp(&bend(b))).unwrap_or(standing);
        let (_, lower, _) = humanoid.limb(body, limb, side);
        pose.set_rotation(lower, bent.local.joint(lower).rotation);
    }
    let neck =
        humanoid.get(Role::Head).map(|head| body.path(humanoid.chest(), head)).unwrap_or_default();
    let hands =
        humanoid.roles().filter(|(role, _)| matches!(role, Role::Limb(Limb::Arm, _, Segment::End)));
    for joint in neck.into_iter().skip(1).chain(hands.map(|(_, joint)| joint)) {
        let rest = body.skeleton.rest(joint).rotation;
        if rest.angle_between(pose.joint(joint).rotation) < 1.2 {
            pose.set_rotation(joint, rest);
        }
    }
    Ok(Reference::new(pose))
}
