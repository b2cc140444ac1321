//! Finding a humanoid's legs: by their names, and else by their shape.

use glam::Vec3;

use crate::error::ensure;
use crate::names::{Side, Words};
use crate::{Error, JointId, Result, Skeleton, sort};

const ANKLE: &[&str] = &["foot", "ankle"];
const KNEE: &[&str] = &["shin", "calf", "knee", "lowerleg", "lowleg", "leglow", "tibia"];
const HIP: &[&str] = &["thigh", "upleg", "upperleg", "legup", "femur"];
const CURE: &str = "name the hips, knees and ankles to `Feet::new`";

/// A hip, a knee and an ankle.
type Leg = [JointId; 3];

/// The pelvis, and the left and the right leg.
pub(crate) fn find(skeleton: &Skeleton) -> Result<(JointId, [Leg; 2])> {
    let rig =
        Rig { skeleton, words: skeleton.joints().map(|j| Words::of(skeleton.name(j))).collect() };
    let named = Side::BOTH.map(|side| rig.named_leg(side));
    let legs = match named {
        [Some(left), Some(right)] => Some([left, right]),
        _ => {
            rig.refuse_loose_feet()?;
            rig.shaped_legs()
        }
    };
    let found = legs.and_then(|legs| Some((rig.pelvis(legs)?, legs)));
    found.ok_or_else(|| {
        Error::Invalid(format!("the skeleton has no two legs that can be found; {CURE}"))
    })
}

struct Rig<'a> {
    skeleton: &'a Skeleton,
    words: Vec<Words>,
}

impl Rig<'_> {
    fn words(&self, joint: JointId) -> &Words {
        &self.words[joint.index()]
    }

    fn place(&self, joint: JointId) -> Vec3 {
        self.skeleton.rest_in_model(joint).translation()
    }

    /// Those above a joint, from its parent up.
    fn ancestors(&self, joint: JointId) -> impl Iterator<Item = JointId> + Clone {
        std::iter::successors(self.skeleton.parent(joint), |&joint| self.skeleton.parent(joint))
    }

    fn ankles(&self, side: Side) -> impl Iterator<Item = JointId> {
        self.skeleton.joints().filter(move |&joint| {
            let words = self.words(joint);
            words.side == Some(side) && words.has(ANKLE) && !words.is_helper()
        })
    }

    /// Of several, as an animal has, the rearmost: hind legs hang nearest to the root.
    fn named_leg(&self, side: Side) -> Option<Leg> {
        let legs = self.ankles(side).filter_map(|ankle| {
            let sided = self.ancestors(ankle).take_while(|&up| self.words(up).side == Some(side));
            let sided: Vec<_> = sided.filter(|&up| !self.words(up).is_helper()).collect();
            let topmost = |names| sided.iter().rposition(|&up| self.words(up).has(names));
            let knee = topmost(KNEE).unwrap_or(0);
            let hip = topmost(HIP).filter(|&hip| hip > knee).unwrap_or(knee + 1);
            let is_first = sided.iter().all(|&up| !self.words(up).has(ANKLE));
            Some([*sided.get(hip)?, sided[knee], ankle]).filter(|_| is_first)
        });
        legs.min_by_key(|&[hip, ..]| self.ancestors(hip).count())
    }

    /// A rig that was exported with its IK controls as the feet has shins that end in nothing.
    fn refuse_loose_feet(&self) -> Result<()> {
        let has_knees = self.words.iter().any(|words| words.has(KNEE));
        if let Some(foot) = self.ankles(Side::Left).next().filter(|_| has_knees) {
            ensure!(
                self.ancestors(foot).any(|up| self.words(up).has(KNEE)),
                "the foot {:?} does not hang on a shin, so the leg cannot carry it; export the rig \
                 with each foot as its shin's child",
                self.skeleton.name(foot)
            );
        }
        Ok(())
    }

    /// The two longest runs of two bones that go down to near the floor, on separate branches.
    fn shaped_legs(&self) -> Option<[Leg; 2]> {
        let mut legs: Vec<_> = self.skeleton.joints().filter_map(|j| self.leg_to(j)).collect();
        sort::by(&mut legs, |a, b| b.1.total_cmp(&a.1));
        let &(first, length) = legs.first()?;
        let is_apart = |leg: &Leg| {
            !self.ancestors(leg[2]).any(|up| up == first[0])
                && !self.ancestors(first[2]).any(|up| up == leg[0])
        };
        let &(second, _) =
            legs.iter().find(|(leg, other)| is_apart(leg) && *other > length * 0.8)?;
        let is_left = match self.words(first[2]).side {
            Some(side) => side == Side::Left,
            None => self.place(first[0]).x > self.place(second[0]).x,
        };
        Some(if is_left { [first, second] } else { [second, first] })
    }

    /// With the drop of its shorter half.
    fn leg_to(&self, ankle: JointId) -> Option<(Leg, f32)> {
        let knee = self.skeleton.parent(ankle)?;
        let hip = self.skeleton.parent(knee)?;
        let [top, middle, bottom] = [hip, knee, ankle].map(|joint| self.place(joint).y);
        let drop = (top - middle).min(middle - bottom);
        (drop > 0.0 && bottom < top * 0.4).then_some(([hip, knee, ankle], drop))
    }

    /// The lowest joint that carries both legs and the trunk.
    fn pelvis(&self, [left, right]: [Leg; 2]) -> Option<JointId> {
        let shared =
            self.ancestors(left[0]).filter(|&up| self.ancestors(right[0]).any(|j| j == up));
        let thigh = self.place(left[0]).distance(self.place(left[1]));
        let chest_height = self.place(left[0]).y + thigh / 2.0;
        let mut carries_trunk = vec![false; self.skeleton.len()];
        for joint in self.skeleton.joints().rev() {
            let carries = carries_trunk[joint.index()] || self.place(joint).y > chest_height;
            if let Some(parent) = self.skeleton.parent(joint) {
                carries_trunk[parent.index()] |= carries;
            }
        }
        shared.clone().find(|up| carries_trunk[up.index()]).or(shared.clone().next())
    }
}
