//! A second armature, as a coat or a head of hair brings along.

use std::collections::HashMap;

use sinew::names::without_namespace;
use sinew::{JointId, Skeleton};

/// Joints within this share of the skeleton's size are at one place.
const NEAR: f32 = 0.01;
/// A name that more joints share says nothing.
const MOST_COPIES: usize = 32;

/// For each joint, the one that it is a copy of: that has its name and its place, in a larger armature.
pub(crate) fn originals(skeleton: &Skeleton) -> Vec<Option<JointId>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    let mut sizes = vec![1_usize; skeleton.len()];
    for joint in skeleton.joints().rev() {
        groups.entry(without_namespace(skeleton.name(joint))).or_default().push(joint);
        skeleton
            .parent(joint)
            .into_iter()
            .for_each(|parent| sizes[parent.index()] += sizes[joint.index()]);
    }
    let place = |joint| skeleton.rest_in_model(joint).translation();
    let near = skeleton.size() * NEAR;
    let mut originals = vec![None; skeleton.len()];
    for group in groups.values().filter(|group| (2..=MOST_COPIES).contains(&group.len())) {
        for &joint in group {
            let rank = |top: JointId| (sizes[top.index()], std::cmp::Reverse(top));
            let larger = group.iter().filter(|&&other| place(other).distance(place(joint)) <= near);
            let larger = larger.filter_map(|&other| {
                let [own, others] = branches(skeleton, joint, other)?;
                (rank(others) > rank(own)).then_some((rank(others), other))
            });
            originals[joint.index()] = larger.max().map(|(_, other)| other);
        }
    }
    originals
}

/// The tops of the separate branches that two joints are in, unless one is within the other.
fn branches(skeleton: &Skeleton, a: JointId, b: JointId) -> Option<[JointId; 2]> {
    let mut tops = [None; 2];
    let mut next = [Some(a), Some(b)];
    while next[0] != next[1] {
        let later = usize::from(next[1] > next[0]);
        tops[later] = next[later];
        next[later] = skeleton.parent(next[later]?);
    }
    Some([tops[0]?, tops[1]?])
}
