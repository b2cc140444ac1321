//! Hanging a humanoid's loose joints on what carries them in the body, whatever the skeleton's tree says.

use sinew::JointId;
use sinew::glam::Vec3;
use sinew::rig::{Limb, Role, Segment, Side};

use super::body::Body;
use super::humanoid::Humanoid;
use super::{loose, twists};

/// A stray joint goes with a bone that is within this many legs of it.
const REACH: f32 = 0.3;
/// A target within this many legs of a joint stands for it.
const ON: f32 = 0.03;

impl Body {
    /// Finds the humanoid as [`Humanoid::find`] does, and hangs its loose joints where they belong.
    pub fn assemble(&mut self, given: &[(Role, Option<JointId>)]) -> Result<Humanoid, Role> {
        let humanoid = Humanoid::find(self, given)?;
        self.hang_spine(&humanoid);
        self.hang(self.loose_roles(&humanoid));
        self.hang(twists::misplaced(self, &humanoid));
        let copies = self
            .skeleton
            .joints()
            .filter_map(|joint| Some((joint, self.originals[joint.index()]?)));
        self.hang(copies.collect::<Vec<_>>());
        self.hang(self.strays(&humanoid));
        Ok(humanoid)
    }

    fn hang_spine(&mut self, humanoid: &Humanoid) {
        let trunk = loose::trunk(self, &humanoid.roles().collect());
        let place = |wanted| trunk.iter().position(|&(joint, _)| joint == wanted);
        let neck = humanoid.get(Role::Head).map(|head| (humanoid.chest(), head));
        for (top, bottom) in neck.into_iter().chain([(humanoid.hips(), humanoid.chest())]) {
            let chain =
                place(top).zip(place(bottom)).and_then(|(first, last)| trunk.get(first..=last));
            let pairs =
                chain.filter(|_| !self.is_within(bottom, top)).unwrap_or_default().windows(2);
            let pairs = pairs.map(|pair| (pair[1].0, pair[0].0));
            self.hang(
                pairs.filter(|&(joint, below)| !self.is_within(joint, below)).collect::<Vec<_>>(),
            );
        }
    }

    fn loose_roles(&self, humanoid: &Humanoid) -> Vec<(JointId, JointId)> {
        let carried = humanoid.roles().filter_map(|(role, joint)| {
            let mut above = std::iter::successors(role.carrier(), |role| role.carrier());
            Some((joint, above.find_map(|role| humanoid.get(role))?))
        });
        carried.filter(|&(joint, carrier)| !self.is_within(joint, carrier)).collect()
    }

    /// Targets, weapons and bones that lie outside the hips' tree.
    fn strays(&self, humanoid: &Humanoid) -> Vec<(JointId, JointId)> {
        let hips = humanoid.hips();
        let leg = humanoid.leg_length(self);
        let bones = self.bones(humanoid, leg);
        let mut is_carried = vec![false; self.skeleton.len()];
        let mut pairs = Vec::new();
        for &joint in self
            .order()
            .iter()
            .filter(|&&joint| !self.is_within(joint, hips) && !self.is_within(hips, joint))
        {
            let is_below_carried =
                self.carrier(joint).is_some_and(|carrier| is_carried[carrier.index()]);
            let is_bone = if self.has_skin { self.bends_a_mesh(joint) } else { self.counts(joint) };
            let is_new_bone = is_bone && !is_below_carried;
            let carrier = self.stands_for(joint, humanoid, leg);
            let carrier =
                carrier.or_else(|| self.nearest_bone(joint, &bones, leg).filter(|_| is_new_bone));
            is_carried[joint.index()] = is_below_carried || carrier.is_some();
            pairs.extend(carrier.map(|carrier| (joint, carrier)));
        }
        pairs
    }

    /// The joint that an IK target or a weapon's joint stands for.
    fn stands_for(&self, joint: JointId, humanoid: &Humanoid, leg: f32) -> Option<JointId> {
        let words = self.words(joint);
        let is_weapon = words.is(&["weapon", "gun", "prop"]);
        if !(is_weapon || words.is(&["ik", "target", "pole"])) || words.is(&["root", "mch", "vis"])
        {
            return None;
        }
        let of_limb = |limb, segment| humanoid.get(Role::Limb(limb, words.side?, segment));
        let nearest = |roles: &[(Limb, Segment)], most: f32| {
            let roles = roles.iter().flat_map(|&(limb, segment)| {
                Side::BOTH.map(|side| Role::Limb(limb, side, segment))
            });
            let near = roles
                .filter_map(|role| humanoid.get(role))
                .filter(|&other| self.distance(joint, other) < leg * most);
            near.min_by(|&a, &b| self.distance(joint, a).total_cmp(&self.distance(joint, b)))
        };
        let named = [
            (words.has(&["hand", "wrist"]) || is_weapon, Limb::Arm, Segment::End),
            (words.has(&["elbow"]), Limb::Arm, Segment::Upper),
            (words.has(&["knee"]), Limb::Leg, Segment::Upper),
            (words.has(&["foot", "ankle", "heel", "toe"]), Limb::Leg, Segment::End),
        ];
        nearest(
            &[(Limb::Arm, Segment::End), (Limb::Leg, Segment::End), (Limb::Leg, Segment::Toes)],
            ON,
        )
        .or_else(|| {
            named
                .into_iter()
                .find(|named| named.0)
                .and_then(|(_, limb, segment)| of_limb(limb, segment))
        })
        .or_else(|| nearest(&[(Limb::Arm, Segment::End)], REACH).filter(|_| is_weapon))
    }

    /// Each joint of the humanoid and of its spine, with where its bone ends.
    fn bones(&self, humanoid: &Humanoid, leg: f32) -> Vec<(JointId, Vec3)> {
        let top = humanoid.get(Role::Head).unwrap_or(humanoid.chest());
        let mut spine = vec![humanoid.hips()];
        spine.extend(self.path(humanoid.hips(), top));
        let up = (self.place(top) - self.place(humanoid.hips())).normalize_or_zero();
        let ends = spine
            .iter()
            .skip(1)
            .map(|&next| self.place(next))
            .chain([self.place(top) + up * leg * 0.2]);
        let limbs =
            humanoid.roles().filter(|(role, _)| role.side().is_some()).map(|(role, joint)| {
                let next = humanoid.roles().find(|(other, _)| other.carrier() == Some(role));
                let next = next.map(|(_, next)| next).or(self.chain(joint).get(1).copied());
                (joint, self.place(next.unwrap_or(joint)))
            });
        spine.iter().copied().zip(ends).chain(limbs).collect()
    }

    /// A joint in the middle that is nearest to a limb, such as a shadow's on the floor, has none.
    fn nearest_bone(&self, joint: JointId, bones: &[(JointId, Vec3)], leg: f32) -> Option<JointId> {
        let point = self.place(joint);
        let side = self.words(joint).side;
        let fitting = bones.iter().filter(|(bone, _)| {
            side.zip(self.words(*bone).side).is_none_or(|(own, other)| own == other)
        });
        // Of two bones that meet there, the one that starts there.
        let away = |&(bone, end): &(JointId, Vec3)| {
            twists::beside(point, [self.place(bone), end]).1 + self.distance(bone, joint) * 0.01
        };
        let bone = fitting.min_by(|a, b| away(a).total_cmp(&away(b)))?;
        let is_of_middle = side.is_none() && self.words(bone.0).side.is_some();
        (away(bone) < leg * if is_of_middle { ON * 2.0 } else { REACH }).then_some(bone.0)
    }
}
