//! Moving a second armature with the first.

use sinew::pose::Pose;
use sinew::{JointId, Skeleton};

use crate::anatomy::to_model;
use crate::motion::draft::Draft;
use crate::motion::sampling::{channels_of, place_joints, tracks};

/// Of each joint and its copy, the one that is not `moved` and the one that is, where just one is.
pub(crate) fn followers(
    originals: &[Option<JointId>],
    skeleton: &Skeleton,
    moved: impl Fn(JointId) -> bool,
) -> Vec<[JointId; 2]> {
    let pairs = skeleton.joints().filter_map(|copy| Some([copy, originals[copy.index()]?]));
    let pairs = pairs.filter(|&[copy, original]| moved(copy) != moved(original));
    pairs
        .map(|[copy, original]| if moved(copy) { [original, copy] } else { [copy, original] })
        .collect()
}

/// Gives each follower the keys that keep it on its leader.
pub(crate) fn follow(
    draft: &mut Draft,
    skeleton: &Skeleton,
    followers: &[[JointId; 2]],
) -> sinew::Result<()> {
    if followers.is_empty() {
        return Ok(());
    }
    let mut leaders = vec![None; skeleton.len()];
    for &[follower, leader] in followers {
        let into_leader = skeleton.rest_in_model(leader).inverse().unwrap_or_default();
        leaders[follower.index()] = Some((leader, into_leader * skeleton.rest_in_model(follower)));
    }
    let joints: Vec<_> =
        skeleton.joints().filter(|joint| leaders[joint.index()].is_some()).collect();
    let times = draft.frame_times(skeleton.len())?;
    let followed = |time| {
        let mut pose = draft.pose_at(skeleton, time);
        let model = to_model(&pose);
        let place = |joint: JointId| {
            leaders[joint.index()].map(|(leader, offset)| model.joint(leader) * offset)
        };
        place_joints(&mut pose, place).map(|()| pose)
    };
    let tracks = tracks(&times, &joints, followed, Pose::joint)?;
    draft.frame_rate = Some(draft.sampling_rate());
    draft.joints.retain(|channels| leaders[channels.joint.index()].is_none());
    for (joint, track) in joints.into_iter().zip(tracks) {
        draft.joints.push(channels_of(joint, &times, &track)?);
    }
    Ok(())
}
