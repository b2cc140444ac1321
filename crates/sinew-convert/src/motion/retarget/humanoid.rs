//! Retargeting between two humanoids. All vectors and turns here are in their common space.

use std::collections::{BTreeMap, BTreeSet};

use sinew::clip::JointChannels;
use sinew::glam::{Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::{JointId, Time};

use super::feet::{self, Leg, Links, Stride};
use super::figure::{Figure, arc};
use super::links::Link;
use super::puppet::{Pull, Puppet};
use crate::anatomy::{Limb, Role, Segment, Side};
use crate::motion::draft::Draft;
use crate::motion::gait::{Footing, LEVEL, Sole, seam};

pub(super) struct Transfer<'a> {
    source: &'a Figure<'a>,
    target: &'a Figure<'a>,
    links: &'a [Link],
    followers: Vec<(JointId, JointId)>,
    plant_feet: bool,
    /// The target's legs over the source's, which is also how their steps compare.
    scale: f32,
    /// What is added to the source's hips after scaling.
    shift: Vec3,
}

/// The source's joints in model space, by joint and frame.
struct Recording {
    tracks: BTreeMap<JointId, Vec<Mat3x4>>,
    times: Vec<Time>,
}

impl<'a> Transfer<'a> {
    pub fn new([source, target]: &'a [Figure<'a>; 2], links: &'a [Link], plant_feet: bool) -> Self {
        let scale = target.leg_length() / source.leg_length();
        let scale = if scale.is_normal() { scale } else { 1.0 };
        let home = |figure: &Figure<'_>| {
            figure.upright * figure.reference.middle(figure.humanoid, Limb::Leg) * LEVEL
        };
        let start = if source.is_grounded() { home(source) } else { Vec3::ZERO };
        let lift = target.standing - source.standing * scale;
        let shift = home(target) - start * scale + Vec3::Y * lift;
        let followers = followers(target, links);
        Self { source, target, links, followers, plant_feet, scale, shift }
    }

    pub fn apply(&self, draft: &Draft) -> sinew::Result<Vec<JointChannels>> {
        let recording = self.record(draft)?;
        let mut turns: Vec<_> =
            self.links.iter().map(|link| self.turns(link, &recording)).collect();
        Limb::ALL.into_iter().for_each(|(limb, side)| self.aim(limb, side, &recording, &mut turns));
        let [left, right] =
            self.source.humanoid.uppers(Limb::Leg).map(|hip| self.path(hip, &recording));
        let middle: Vec<_> =
            left.iter().zip(right).map(|(left, right)| left.midpoint(right)).collect();
        let mut hips: Vec<_> =
            middle.iter().map(|&place| place * self.scale + self.shift).collect();
        if self.plant_feet {
            let loops = seam(draft, self.source.body, self.source.humanoid.hips())?
                < self.source.leg_length() * 0.01;
            self.plant(&recording, &middle, loops, &mut hips, &mut turns);
        }
        self.write(&recording, &hips, &turns)
    }

    fn record(&self, draft: &Draft) -> sinew::Result<Recording> {
        let Figure { humanoid, body, .. } = self.source;
        let linked = self.links.iter().map(|link| link.source);
        let next = self.links.iter().filter_map(|link| Some(link.next?.0));
        let ends =
            Limb::ALL.into_iter().filter_map(|(limb, side)| humanoid.limb(body, limb, side).2);
        let soles = Side::BOTH.into_iter().flat_map(|side| self.source.sole(side));
        let roles = humanoid.roles().map(|(_, joint)| joint).chain(body.lineage(humanoid.hips()));
        let joints: BTreeSet<_> =
            linked.chain(next).chain(ends).chain(soles).chain(roles).collect();
        let joints = Vec::from_iter(joints);
        let (times, tracks) = draft.record(&body.skeleton, &joints)?;
        Ok(Recording { tracks: joints.into_iter().zip(tracks).collect(), times })
    }

    fn path(&self, joint: JointId, recording: &Recording) -> Vec<Vec3> {
        self.source.path(&recording.tracks[&joint])
    }

    /// A link's turn away from the T-pose in each frame.
    fn turns(&self, link: &Link, recording: &Recording) -> Vec<Quat> {
        let of = |joint| recording.tracks[&joint].iter().copied().map(self.source.gauge(joint));
        let Some((next, share)) = link.next else { return of(link.source).collect() };
        of(link.source).zip(of(next)).map(|(a, b)| a.slerp(b, share)).collect()
    }

    /// The place among the links of a role's joint, unless the recipe has mapped it otherwise.
    fn link_of(&self, role: Role) -> Option<usize> {
        let pair = (self.source.humanoid.get(role)?, self.target.humanoid.get(role)?);
        self.links.iter().position(|link| (link.source, link.target) == pair)
    }

    /// Points a limb's halves exactly as the source's, whatever joints lie within those.
    fn aim(&self, limb: Limb, side: Side, recording: &Recording, turns: &mut [Vec<Quat>]) {
        let (upper, lower, end) = self.source.humanoid.limb(self.source.body, limb, side);
        for (part, from, to) in [(Segment::Upper, upper, Some(lower)), (Segment::Lower, lower, end)]
        {
            if let Some((link, to)) = self.link_of(Role::Limb(limb, side, part)).zip(to) {
                let bones = self.path(from, recording).into_iter().zip(self.path(to, recording));
                for (turn, (from, to)) in turns[link].iter_mut().zip(bones) {
                    *turn = arc(*turn * limb.along(side), to - from) * *turn;
                }
            }
        }
    }

    /// From the point between the target's legs to one of its joints, in the T-pose.
    fn out_from_middle(&self, joint: JointId) -> Vec3 {
        let Figure { humanoid, reference, .. } = self.target;
        self.target.turn(humanoid.hips())
            * (reference.place(joint) - reference.middle(humanoid, Limb::Leg))
    }

    fn plant(
        &self,
        recording: &Recording,
        middle: &[Vec3],
        loops: bool,
        hips: &mut [Vec3],
        turns: &mut [Vec<Quat>],
    ) {
        let soles = Side::BOTH.map(|side| Sole {
            paths: self.source.sole(side).map(|joint| self.path(joint, recording)),
            standing: self.source.standing_heights(side),
        });
        let footing = Footing::new(&soles, middle, &recording.times, self.source.leg_length());
        let leg = |side: Side| {
            let link = |part| self.link_of(Role::Limb(Limb::Leg, side, part));
            let [ankle, ball] = self.target.sole(side);
            let lower = link(Segment::Lower)?;
            let leg = Leg {
                hip: self.out_from_middle(self.target.humanoid.uppers(Limb::Leg)[side as usize]),
                lengths: self.target.leg(side),
                ball: self.target.bone(ankle, ball),
                standing: self.target.standing_heights(side),
                links: Links {
                    hips: self.link_of(Role::Hips)?,
                    upper: link(Segment::Upper)?,
                    lower,
                    foot: link(Segment::End).unwrap_or(lower),
                },
                source: &soles[side as usize],
                planted: &footing.down[side as usize],
            };
            (leg.lengths[1] > 0.0 && self.source.leg(side)[1] > 0.0).then_some(leg)
        };
        let legs: Vec<_> = Side::BOTH.into_iter().filter_map(leg).collect();
        let stride = Stride { times: &recording.times, scale: self.scale, loops };
        feet::plant(&legs, &stride, hips, turns);
    }

    fn write(
        &self,
        recording: &Recording,
        hips: &[Vec3],
        turns: &[Vec<Quat>],
    ) -> sinew::Result<Vec<JointChannels>> {
        let (target, back) = (self.target, self.target.upright.inverse());
        let to_t_pose: Vec<_> = self.links.iter().map(|link| target.turn(link.target)).collect();
        let (pelvis, root) = (target.humanoid.hips(), self.root(recording));
        let (pelvis_link, pelvis_place) = (self.link_of(Role::Hips), self.out_from_middle(pelvis));
        let mut puppet = Puppet::new(&target.reference, &self.followers);
        let mut pulls = vec![Pull::default(); target.body.skeleton.len()];
        for (frame, &middle) in hips.iter().enumerate() {
            pulls.fill(Pull::default());
            root.iter().for_each(|(joint, track)| pulls[joint.index()] = track[frame]);
            for ((link, turns), &to_t_pose) in self.links.iter().zip(turns).zip(&to_t_pose) {
                pulls[link.target.index()].turn = Some(back * turns[frame] * to_t_pose);
            }
            let turn = pelvis_link.map_or(Quat::IDENTITY, |link| turns[link][frame]);
            let pull = &mut pulls[pelvis.index()];
            pull.place = Some(back * (middle + turn * pelvis_place));
            pull.turn.get_or_insert(Quat::IDENTITY);
            puppet.add_frame(&mut pulls);
        }
        puppet.finish(&recording.times)
    }

    /// If the source travels on a root on the floor, so does the target on its hips' parent.
    fn root(&self, recording: &Recording) -> Option<(JointId, Vec<Pull>)> {
        let Self { source, target, .. } = self;
        let moves =
            |joint: &JointId| recording.tracks[joint].windows(2).any(|two| two[0] != two[1]);
        let from = source.floor_roots().find(moves)?;
        let to = target.floor_roots().next()?;
        let gauge = source.gauge(from);
        let back = target.upright.inverse();
        let pull = |&posed: &Mat3x4| {
            let turn = gauge(posed);
            let moved = posed.translation() - source.reference.place(from);
            let yaw = Quat::from_xyzw(0.0, turn.y, 0.0, turn.w);
            let yaw = if yaw.length() > 0.1 { yaw.normalize() } else { Quat::IDENTITY };
            let place = target.reference.place(to) + back * (source.upright * moved) * self.scale;
            Pull { turn: Some(back * yaw * target.upright), place: Some(place) }
        };
        Some((to, recording.tracks[&from].iter().map(pull).collect()))
    }
}

/// Feet that hang on the root, and bones outside the hips that lie on a linked joint, as Rigify's do.
fn followers(figure: &Figure<'_>, links: &[Link]) -> Vec<(JointId, JointId)> {
    let Figure { body, humanoid, .. } = figure;
    let feet = Side::BOTH.into_iter().filter_map(|side| {
        let (_, lower, end) = humanoid.limb(body, Limb::Leg, side);
        end.filter(|&end| !body.is_within(end, lower)).map(|end| (end, lower))
    });
    let mut followers: Vec<_> = feet.collect();
    let near = figure.leg_length() * 0.01;
    let is_bone = |&joint: &JointId| body.counts(joint) && !body.words(joint).is_helper();
    for joint in body.skeleton.joints().filter(is_bone) {
        let leader =
            links.iter().find(|link| body.place(link.target).distance(body.place(joint)) < near);
        let is_loose = || {
            !links.iter().any(|link| link.target == joint || body.is_within(link.target, joint))
                && !body.is_within(joint, humanoid.hips())
                && !followers.iter().any(|&(foot, leader)| {
                    body.is_within(joint, foot) && body.words(leader).side.is_some()
                })
        };
        if let Some(leader) = leader.filter(|_| is_loose()) {
            followers.push((joint, leader.target));
        }
    }
    followers
}
