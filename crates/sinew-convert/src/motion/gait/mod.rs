//! How a clip moves over the ground.

mod contacts;
mod stride;
mod travel;

use sinew::glam::Vec3;
use sinew::{Asset, Clip, JointId, Time};

use crate::anatomy::{Body, Humanoid, Limb, Reference, Side};
use crate::motion::draft::Draft;
use crate::motion::entry::Entry;
pub(crate) use contacts::{Footing, Sole, floor_of, runs};
pub(crate) use travel::{LEVEL, seam, traveller, wide_turn};

/// What a clip does over the ground, with its root motion.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// How far a joint jumps when the clip starts over, in metres, not counting the character's travel.
    pub loop_seam: f32,
    /// How far the body has gone at the clip's end, in metres.
    pub travel: Vec3,
    /// The body's mean speed along its path, in metres a second. A walk on the spot has the speed at
    /// which it must be moved.
    pub ground_speed: f32,
    /// The body's mean velocity over the ground, from its start to its end, in model space.
    pub velocity: Vec3,
    /// How fast the ground passes under a walk on the spot.
    pub(crate) ground: Vec3,
    /// In order of start.
    pub contacts: Vec<Contact>,
}

/// A time that a foot spends on the ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The foot.
    pub joint: JointId,
    /// The name of its sync marker: `left` or `right` on a humanoid, and else the joint's.
    pub name: String,
    /// In seconds.
    pub start: f32,
    /// In seconds. It is before `start` if the contact goes round a loop's end.
    pub end: f32,
}

impl Gait {
    /// Measures each of an asset's clips. Feet are a humanoid's, or joints that are named as feet.
    ///
    /// # Errors
    /// A clip is too long to sample.
    pub fn of_all(asset: &Asset) -> sinew::Result<Vec<Self>> {
        let walker = Walker::new(asset);
        let gait = |clip: &Clip| walker.gait(&Entry::Finished(clip.clone()).into_draft()?);
        asset.clips().iter().map(gait).collect()
    }
}

/// A model's feet.
pub(crate) struct Walker {
    pub body: Body,
    pub humanoid: Option<Humanoid>,
    pub reference: Reference,
    feet: Vec<Foot>,
    /// The length of a leg.
    pub leg: f32,
    /// The way that the model faces.
    pub forward: Vec3,
}

struct Foot {
    name: String,
    ankle: JointId,
    ball: JointId,
}

impl Walker {
    pub fn new(model: &Asset) -> Self {
        let mut body = Body::of(model);
        let humanoid = body.assemble(&[]).ok();
        let reference = Reference::of(model, &body, humanoid.as_ref());
        let feet = humanoid.as_ref().map_or_else(|| named_feet(&body), |it| two_feet(&body, it));
        let top = humanoid.as_ref().map(|it| it.uppers(Limb::Leg)[0]).or(body.trunk().pop());
        let reach =
            |foot: &Foot| top.map_or(0.0, |top| body.place(top).distance(body.place(foot.ankle)));
        let leg = feet.iter().map(reach).reduce(f32::min).unwrap_or(0.0);
        Self { body, humanoid, reference, feet, leg, forward: model.rig().forward }
    }

    pub fn has_two_feet(&self) -> bool {
        self.humanoid.is_some() && self.feet.len() == 2
    }

    /// The joints from the root down to the hips.
    pub fn trunk(&self) -> Vec<JointId> {
        let Some(humanoid) = &self.humanoid else { return self.body.trunk() };
        let mut trunk: Vec<_> = self.body.lineage(humanoid.hips()).collect();
        trunk.reverse();
        trunk
    }

    pub fn gait(&self, draft: &Draft) -> sinew::Result<Gait> {
        let Some(hips) = self.trunk().pop() else { return Ok(Gait::default()) };
        let feet = self.feet.iter().flat_map(|foot| [foot.ankle, foot.ball]);
        let (times, mut paths) =
            draft.paths(&self.body.skeleton, &Vec::from_iter(feet.chain([hips])))?;
        let (middle, loop_seam) = (paths.pop().unwrap_or_default(), seam(draft, &self.body, hips)?);
        let travel = (middle[middle.len() - 1] - middle[0]) * LEVEL;
        let footing =
            Footing::on_any_floor(self.soles(paths, draft.duration), &middle, &times, self.leg);
        let over_ground =
            |(at, time): (&Vec3, &Time)| at - footing.ground * draft.moving_for(*time);
        let path = Vec::from_iter(middle.iter().zip(&times).map(over_ground));
        let seconds = draft.moving_for(times[times.len() - 1]).max(f32::MIN_POSITIVE);
        let ground_speed = travel::length(&path, self.body.skeleton.size()) / seconds;
        let (loops, mut contacts) = (loop_seam < self.leg * 0.02, Vec::new());
        for (index, foot) in self.feet.iter().enumerate() {
            contacts.extend(footing.spans(index, loops).into_iter().map(|(start, end)| Contact {
                joint: foot.ankle,
                name: foot.name.clone(),
                start: times[start].seconds() as f32,
                end: times[end].seconds() as f32,
            }));
        }
        contacts.sort_by(|a, b| a.start.total_cmp(&b.start));
        let velocity = travel / seconds - footing.ground;
        Ok(Gait { loop_seam, travel, ground_speed, velocity, ground: footing.ground, contacts })
    }

    /// Feet stand as high as at rest if the rest pose is on the floor, or else as the clip has them.
    fn soles(&self, paths: Vec<Vec<Vec3>>, seconds: f64) -> Vec<Sole> {
        let sole = |(foot, paths): (&Foot, &[Vec<Vec3>; 2])| Sole {
            paths: paths.clone(),
            standing: [foot.ankle, foot.ball].map(|joint| self.reference.place(joint).y),
        };
        let mut soles: Vec<_> = self.feet.iter().zip(paths.as_chunks().0).map(sole).collect();
        let neutral = self.humanoid.iter().all(|it| self.reference.flaw(&self.body, it).is_none());
        if !neutral {
            soles.iter_mut().for_each(Sole::stand_at_lowest);
        }
        let floor = floor_of(&soles, seconds, self.leg);
        soles
            .iter_mut()
            .for_each(|sole| sole.standing = sole.standing.map(|height| height + floor));
        soles
    }
}

fn two_feet(body: &Body, humanoid: &Humanoid) -> Vec<Foot> {
    let foot = |side: Side| {
        let ankle = humanoid.limb(body, Limb::Leg, side).2?;
        let ball = humanoid.ball(body, side).unwrap_or(ankle);
        Some(Foot { name: side.to_string(), ankle, ball })
    };
    Side::BOTH.into_iter().filter_map(foot).collect()
}

fn named_feet(body: &Body) -> Vec<Foot> {
    const MOST: usize = 16;
    let is_foot = |joint: JointId| {
        let words = body.words(joint);
        words.has(&["foot", "paw", "hoof"]) && !words.is_helper() && body.weight(joint) > 0
    };
    let firsts = body.skeleton.joints().filter(|&joint| is_foot(joint));
    let firsts = firsts.filter(|&joint| !body.skeleton.parent(joint).is_some_and(is_foot));
    let foot = |ankle: JointId| {
        let ball = body.chain(ankle).get(1).copied().unwrap_or(ankle);
        Foot { name: body.skeleton.name(ankle).into(), ankle, ball }
    };
    firsts.take(MOST).map(foot).collect()
}
