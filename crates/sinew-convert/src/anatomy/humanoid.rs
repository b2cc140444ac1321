//! Which joint has which role.

use sinew::JointId;
use sinew::rig::{Limb, Role, Segment, Side};

use super::body::Body;
use super::limbs;
use super::loose::{self, Roles};

/// It has hips, a chest, and both halves of all four limbs.
#[derive(Clone, Debug)]
pub(crate) struct Humanoid {
    roles: Roles,
}

impl Humanoid {
    /// `given` roles win over those that its file gives, and those over the ones that are found; `None` leaves
    /// one empty. The error is a role that a humanoid cannot do without.
    pub fn find(body: &Body, given: &[(Role, Option<JointId>)]) -> Result<Self, Role> {
        let correct = |roles: &mut Roles| {
            for &(role, joint) in given {
                roles.retain(|&other, &mut holder| other != role && Some(holder) != joint);
                roles.extend(joint.map(|joint| (role, joint)));
            }
        };
        let mut roles: Roles = body.known_roles.iter().copied().collect();
        let is_known = missing(&roles).is_none();
        if !is_known {
            roles = limbs(body).into_iter().chain(roles).collect();
            correct(&mut roles);
            roles = torso(body, &roles).into_iter().chain(roles).collect();
        }
        correct(&mut roles);
        let found = missing(&roles).map_or(Ok(Self { roles }), Err)?;
        let is_beast = !is_known && given.is_empty() && found.is_on_all_fours(body);
        if is_beast { Err(Role::Limb(Limb::Arm, Side::Left, Segment::Upper)) } else { Ok(found) }
    }

    /// Whether the limbs that were taken for arms are legs too.
    fn is_on_all_fours(&self, body: &Body) -> bool {
        let [arm, leg] = [Limb::Arm, Limb::Leg].map(|limb| {
            let (upper, lower, end) = self.limb(body, limb, Side::Left);
            [body.place(upper), body.place(end.unwrap_or(lower))]
        });
        let [back, front, spine] =
            [leg[1] - leg[0], arm[1] - arm[0], arm[0] - leg[0]].map(|way| way.normalize_or_zero());
        // A model stands on level ground, even if its arms are wings. A clip's first frame may bend over.
        let has_level_back = body.has_skin && back.y < -0.7 && spine.y.abs() < 0.4;
        (back.dot(front) > 0.8 || has_level_back) && spine.dot(back).abs() < 0.5
    }

    pub fn get(&self, role: Role) -> Option<JointId> {
        self.roles.get(&role).copied()
    }

    pub fn roles(&self) -> impl Iterator<Item = (Role, JointId)> + '_ {
        self.roles.iter().map(|(&role, &joint)| (role, joint))
    }

    /// Each joint on a side, and the one with its role on the other side.
    pub fn twins(&self) -> impl Iterator<Item = (JointId, JointId)> {
        self.roles().filter_map(|(role, joint)| Some((joint, self.get(role.twin()?)?)))
    }

    pub fn hips(&self) -> JointId {
        self.roles[&Role::Hips]
    }

    pub fn chest(&self) -> JointId {
        self.roles[&Role::Chest]
    }

    /// The upper joint of the left and of the right limb.
    pub fn uppers(&self, limb: Limb) -> [JointId; 2] {
        Side::BOTH.map(|side| self.roles[&Role::Limb(limb, side, Segment::Upper)])
    }

    /// A limb's upper and lower joints, and one where it ends, if there is any.
    pub fn limb(&self, body: &Body, limb: Limb, side: Side) -> (JointId, JointId, Option<JointId>) {
        let [upper, lower] =
            [Segment::Upper, Segment::Lower].map(|part| self.roles[&Role::Limb(limb, side, part)]);
        let end =
            self.get(Role::Limb(limb, side, Segment::End)).or(body.chain(lower).get(1).copied());
        (upper, lower, end.filter(|&end| body.place(end) != body.place(lower)))
    }

    /// That of the left one at rest, or twice its thigh's if it ends in no joint.
    pub fn leg_length(&self, body: &Body) -> f32 {
        let (upper, lower, end) = self.limb(body, Limb::Leg, Side::Left);
        body.distance(upper, lower) + body.distance(lower, end.unwrap_or(upper))
    }

    /// A joint at the front of a foot.
    pub fn ball(&self, body: &Body, side: Side) -> Option<JointId> {
        let foot = self.get(Role::Limb(Limb::Leg, side, Segment::End))?;
        let away = |&joint: &JointId| body.place(joint).distance(body.place(foot));
        let farthest =
            body.children(foot).iter().copied().max_by(|a, b| away(a).total_cmp(&away(b)));
        let ball = self.get(Role::Limb(Limb::Leg, side, Segment::Toes)).or(farthest);
        ball.filter(|joint| away(joint) > 0.0)
    }
}

fn missing(roles: &Roles) -> Option<Role> {
    let halves = Limb::ALL.into_iter().flat_map(|(limb, side)| {
        [Segment::Upper, Segment::Lower].map(|part| Role::Limb(limb, side, part))
    });
    halves.chain([Role::Hips, Role::Chest]).find(|role| !roles.contains_key(role))
}

/// Along the tree. Where that does not lead from the trunk through joints with vertices, by names alone.
fn limbs(body: &Body) -> Roles {
    let starts = limbs::starts(body).map_or([None; 4], |starts| starts.map(Some));
    let mut all = Roles::new();
    for (start, (limb, side)) in starts.into_iter().zip(Limb::ALL) {
        let mut roles: Roles =
            start.into_iter().flat_map(|start| limbs::roles(body, start, limb, side)).collect();
        let get = |segment| roles.get(&Role::Limb(limb, side, segment)).copied();
        let is_trunk = |joint| body.counts(joint) && body.words(joint).side.is_none();
        let is_whole = get(Segment::Upper).is_some_and(|upper| body.lineage(upper).any(is_trunk))
            && get(Segment::Lower).is_some_and(|lower| body.counts(lower))
            && get(Segment::End).is_some();
        for (role, joint) in
            loose::limb(body, limb, side).filter(|_| !is_whole).into_iter().flatten()
        {
            let is_taken = roles.iter().any(|(&other, &holder)| holder == joint && other != role);
            if !is_taken && roles.get(&role).is_none_or(|&known| !body.counts(known)) {
                roles.insert(role, joint);
            }
        }
        all.append(&mut roles);
    }
    all
}

/// Where the limbs meet in the tree, unless that is not where the body's vertices are.
fn torso(body: &Body, roles: &Roles) -> Roles {
    let found = torso_in_tree(body, roles);
    let spine = found
        .get(&Role::Hips)
        .zip(found.get(&Role::Chest))
        .map(|(&hips, &chest)| body.path(hips, chest));
    if spine.is_some_and(|spine| spine.into_iter().any(|joint| body.counts(joint))) {
        return found;
    }
    loose::torso(body, roles).unwrap_or(found)
}

fn torso_in_tree(body: &Body, roles: &Roles) -> Roles {
    let fork = |limb| {
        let [left, right] =
            Side::BOTH.map(|side| roles.get(&Role::Limb(limb, side, Segment::Upper)));
        body.fork(*left?, *right?)
    };
    let (Some(mut chest), Some(legs)) = (fork(Limb::Arm), fork(Limb::Leg)) else {
        return Roles::new();
    };
    // 3ds Max's Biped hangs the arms on the neck and the legs on the spine.
    while body.words(chest).has(&["neck"])
        && let Some(parent) = body.skeleton.parent(chest)
    {
        chest = parent;
    }
    let Some(mut hips) = body.fork(legs, chest) else { return Roles::new() };
    if body.words(hips).has(&["spine"]) {
        let parent = body.skeleton.parent(hips);
        hips = parent.filter(|&parent| body.words(parent).has(&["pelvis"])).unwrap_or(hips);
    }
    let head = head(body, chest, roles).or_else(|| loose_head(body, chest, hips));
    let found = [(Role::Hips, hips), (Role::Chest, chest)].into_iter();
    found.chain(head.map(|head| (Role::Head, head))).collect()
}

/// Without a name, the end of the chain that rises from the chest.
fn head(body: &Body, chest: JointId, roles: &Roles) -> Option<JointId> {
    let is_plain = |joint| !body.words(joint).is_helper() && body.words(joint).side.is_none();
    let mut named = body.skeleton.joints().filter(|&joint| body.words(joint).is(&["head"]));
    if let Some(head) = named.find(|&joint| is_plain(joint) && body.is_within(joint, chest)) {
        return Some(head);
    }
    let is_free = |joint| roles.values().all(|&other| !body.is_within(other, joint));
    let necks = body.children(chest).iter().filter(|&&child| is_plain(child) && is_free(child));
    let chain = body.chain(*necks.max_by(|&&a, &&b| body.place(a).y.total_cmp(&body.place(b).y))?);
    let last = chain.iter().position(|&joint| body.children(joint).len() > 1).unwrap_or(2);
    chain.into_iter().take(last + 1).rfind(|&joint| is_plain(joint) && body.weight(joint) > 0)
}

/// The top of a spine that has vertices but hangs beside the one that carries the limbs, as Rigify's does.
fn loose_head(body: &Body, chest: JointId, hips: JointId) -> Option<JointId> {
    let height = |joint| body.place(joint).y;
    let spine = body.skeleton.joints().filter(|&joint| {
        let named = body.words(joint).is(&["spine", "neck", "head"]);
        named && body.counts(joint) && height(joint) > height(chest) && !body.is_within(joint, hips)
    });
    spine.max_by(|&a, &b| height(a).total_cmp(&height(b)))
}
