//! Which joint of the target follows which of the source.

use std::collections::{BTreeMap, HashSet};

use sinew::JointId;
use sinew::rig::Drive;

use super::figure::Figure;
use crate::anatomy::{Body, Limb, Role};
use crate::motion::bind::pair;

/// One line of a retargeting's map.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JointPair {
    /// Its name in a recipe's `roles`, such as `left-upper-arm`; `spine` or `neck`; or empty.
    pub role: String,
    /// The joint of the clips' file.
    pub source: String,
    /// The joint of the model.
    pub target: String,
}

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub target: JointId,
    pub source: JointId,
    /// The source's next joint along a chain, and the share of its turn to take in.
    pub next: Option<(JointId, f32)>,
    pub label: String,
}

impl Link {
    fn new(target: JointId, source: JointId, label: impl ToString) -> Self {
        Self { target, source, next: None, label: label.to_string() }
    }
}

/// In the target's order.
pub(super) fn pairs(links: &[Link], [source, target]: &[Body; 2]) -> Vec<JointPair> {
    let pair = |link: &Link| JointPair {
        role: link.label.clone(),
        source: source.skeleton.name(link.source).into(),
        target: target.skeleton.name(link.target).into(),
    };
    links.iter().map(pair).collect()
}

pub(super) fn by_role([source, target]: &[Figure<'_>; 2]) -> Vec<Link> {
    let link = |(role, joint)| Some(Link::new(joint, source.humanoid.get(role)?, role));
    let mut links: Vec<_> = target.humanoid.roles().filter_map(link).collect();
    links.retain(|link| {
        link.target != target.humanoid.hips() || link.label == Role::Hips.to_string()
    });
    let chains = [(Role::Hips, Role::Chest, "spine"), (Role::Chest, Role::Head, "neck")];
    for (top, bottom, label) in chains {
        let Some(from) = stations(source, top, bottom) else { continue };
        let Some(to) = stations(target, top, bottom) else { continue };
        let inner = to.iter().skip(1).rev().skip(1);
        links.extend(inner.map(|&(joint, share)| between(joint, share, &from, label)));
    }
    links
}

/// What turns each joint that has a role or lies in the spine or the neck.
pub(super) fn drives(figure: &Figure<'_>) -> BTreeMap<JointId, Drive> {
    let inner = |top, bottom, drive: fn(f32) -> Drive| {
        let stations = stations(figure, top, bottom).unwrap_or_default();
        stations.into_iter().map(move |(joint, share)| (joint, drive(share.clamp(0.0, 1.0))))
    };
    let chains = inner(Role::Hips, Role::Chest, Drive::Spine).chain(inner(
        Role::Chest,
        Role::Head,
        Drive::Neck,
    ));
    let roles =
        Role::all().filter_map(|role| Some((figure.humanoid.get(role)?, Drive::Role(role))));
    // Of hips and a chest that are one joint, the hips win.
    chains.chain(roles.collect::<Vec<_>>().into_iter().rev()).collect()
}

/// The joints of a chain with its ends, and how far along it the middle of each one's bone is. What
/// carries the legs counts as the hips.
fn stations(figure: &Figure<'_>, top: Role, bottom: Role) -> Option<Vec<(JointId, f32)>> {
    let (top, bottom) = (figure.humanoid.get(top)?, figure.humanoid.get(bottom)?);
    let path = figure.body.path(top, bottom);
    let place = |joint| figure.reference.place(joint);
    let (mut stations, mut length) = (vec![(top, 0.0)], 0.0);
    let leg = figure.humanoid.uppers(Limb::Leg)[0];
    for bone in path.windows(2) {
        let span = place(bone[0]).distance(place(bone[1]));
        let carries = figure.body.is_within(leg, bone[0]);
        stations.push((bone[0], if carries { 0.0 } else { length + span / 2.0 }));
        length += span;
    }
    stations.iter_mut().for_each(|station| station.1 /= length.max(f32::MIN_POSITIVE));
    stations.push((bottom, 1.0));
    Some(stations)
}

fn between(joint: JointId, share: f32, from: &[(JointId, f32)], label: &str) -> Link {
    let after = from.partition_point(|station| station.1 < share).clamp(1, from.len() - 1);
    let ((a, start), (b, end)) = (from[after - 1], from[after]);
    let part = if end > start { (share - start) / (end - start) } else { 0.0 };
    let (near, next) = if part <= 0.5 { (a, (b, part)) } else { (b, (a, 1.0 - part)) };
    Link { next: Some(next), ..Link::new(joint, near, label) }
}

/// Adds the joints of one name to `links`, and then the `given` pairs. Beside a humanoid's roles, only
/// those count that hang on a linked pair and carry no role.
pub(super) fn by_name(
    [source, target]: &[Body; 2],
    links: Vec<Link>,
    given: &[(JointId, Option<JointId>)],
) -> Vec<Link> {
    let has_roles = !links.is_empty();
    let carriers: HashSet<_> = links.iter().flat_map(|link| target.lineage(link.target)).collect();
    let used: HashSet<_> = links.iter().flat_map(|link| source.lineage(link.source)).collect();
    let mut all: BTreeMap<_, _> = links.into_iter().map(|link| (link.target, link)).collect();
    let partners = pair(&source.skeleton, &target.skeleton).partners;
    for (from, partner) in source.skeleton.joints().zip(partners) {
        let Some(joint) = partner else { continue };
        let above = target.carrier(joint).and_then(|parent| all.get(&parent));
        let hangs = above.is_some_and(|link| Some(link.source) == source.carrier(from));
        let is_free = !carriers.contains(&joint) && !used.contains(&from);
        if !has_roles || (hangs && is_free && !target.is_loose(joint)) {
            all.insert(joint, Link::new(joint, from, ""));
        }
    }
    for &(joint, from) in given {
        let label = all.remove(&joint).map(|link| link.label).unwrap_or_default();
        all.extend(from.map(|from| (joint, Link::new(joint, from, label))));
    }
    all.into_values().collect()
}
