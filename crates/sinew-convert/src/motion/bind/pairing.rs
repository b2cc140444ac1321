//! Which joint of a model each joint of a clip file is, by name.

use std::collections::HashMap;

use sinew::{JointId, Skeleton};

use crate::anatomy::{originals, without_namespace};

/// Both lists go by the source's joints.
pub(crate) struct Pairing {
    /// What each is in the target.
    pub partners: Vec<Option<JointId>>,
    /// Whether it has none as its name fits several joints, or several of the source's fit one.
    pub ambiguous: Vec<bool>,
}

/// Pairs whole names first, and then ever looser spellings of those that are left.
pub(crate) fn pair(source: &Skeleton, target: &Skeleton) -> Pairing {
    let mut partners = vec![None; source.len()];
    let mut ambiguous = vec![false; source.len()];
    let mut taken = vec![false; target.len()];
    for (source_names, target_names) in spellings(source).iter().zip(&spellings(target)) {
        let free = by_name(target.joints().filter(|joint| !taken[joint.index()]), target_names);
        let open = Vec::from_iter(source.joints().filter(|at| partners[at.index()].is_none()));
        let rivals = by_name(open.iter().copied(), source_names);
        for joint in open {
            let name = source_names[joint.index()].as_str();
            let Some(fitting) = free.get(name).filter(|_| !name.is_empty()) else { continue };
            // Among joints of one name, the parents decide.
            let alone = fitting.len() == 1 && rivals[name].len() == 1;
            let above = source.parent(joint).map(|parent| partners[parent.index()]);
            let mut fitting = fitting.iter().copied().filter(|&other| {
                !taken[other.index()] && (alone || target.parent(other).map(Some) == above)
            });
            let only = fitting.next().filter(|_| fitting.next().is_none());
            only.iter().for_each(|other| taken[other.index()] = true);
            partners[joint.index()] = only;
            ambiguous[joint.index()] = only.is_none();
        }
    }
    let mut pairing = Pairing { partners, ambiguous };
    if pairing.ambiguous.contains(&true) {
        pair_originals(source, target, &taken, &mut pairing);
    }
    pairing
}

/// A name that is ambiguous only for a second armature stands for the first one's joint.
fn pair_originals(source: &Skeleton, target: &Skeleton, taken: &[bool], pairing: &mut Pairing) {
    let [sources, targets] = [source, target].map(|skeleton| {
        let originals = originals(skeleton);
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        // Armatures of two namespaces may be two characters.
        let is_copy = |joint: JointId| {
            originals[joint.index()]
                .is_some_and(|original| skeleton.name(original) == skeleton.name(joint))
        };
        for joint in skeleton.joints().filter(|&joint| !is_copy(joint)) {
            groups.entry(without_namespace(skeleton.name(joint))).or_default().push(joint);
        }
        groups
    });
    for (name, joints) in sources {
        if let (&[joint], Some(&[other])) = (&joints[..], targets.get(name).map(Vec::as_slice))
            && pairing.ambiguous[joint.index()]
            && !taken[other.index()]
        {
            pairing.partners[joint.index()] = Some(other);
            pairing.ambiguous[joint.index()] = false;
        }
    }
}

fn by_name(joints: impl Iterator<Item = JointId>, names: &[String]) -> HashMap<&str, Vec<JointId>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    joints.for_each(|joint| groups.entry(&*names[joint.index()]).or_default().push(joint));
    groups
}

/// Each joint's name: whole; without its namespace; then also without case and punctuation; then also
/// without a first word that most joints have.
fn spellings(skeleton: &Skeleton) -> [Vec<String>; 4] {
    let whole: Vec<_> = skeleton.joints().map(|joint| skeleton.name(joint)).collect();
    let local: Vec<_> = whole.iter().map(|name| without_namespace(name)).collect();
    let mut firsts: HashMap<_, usize> = HashMap::new();
    for (first, _) in local.iter().filter_map(|name| name.split_once(['_', ' ', '-'])) {
        *firsts.entry(first).or_default() += 1;
    }
    let bare = local.iter().map(|name| match name.split_once(['_', ' ', '-']) {
        Some((first, rest)) if firsts[first] * 2 > local.len() => rest,
        _ => name,
    });
    let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    [
        whole.iter().map(|&name| name.into()).collect(),
        local.iter().map(|&name| name.into()).collect(),
        local.iter().map(|name| plain(name)).collect(),
        bare.map(plain).collect(),
    ]
}
