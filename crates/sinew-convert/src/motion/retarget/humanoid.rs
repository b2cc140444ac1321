//! Retargeting between two humanoids. All vectors and turns here are in their common space.

use std::collections::{BTreeMap, BTreeSet};

use sinew::glam::{Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::{Asset, JointId, Time, Transform};

use super::doubts::{self, Doubt};
use super::feet::{self, Leg, Links};
use super::figure::Figure;
use super::links::Link;
use super::puppet::Pull;
use super::rigging::{Motion, Rigging};
use super::shape::{Region, Shape};
use super::smoothing::Stride;
use super::turning::arc;
use super::{arms, floor, hands};
use crate::anatomy::{Limb, Role, Segment, Side};
use crate::motion::draft::Draft;
use crate::motion::gait::{Footing, LEVEL, Sole, seam};

pub(super) struct Transfer<'a> {
    source: &'a Figure<'a>,
    target: &'a Figure<'a>,
    pub rigging: Rigging<'a>,
    /// The source's and the target's, if what touches in the one is to touch in the other.
    shapes: Option<[Shape; 2]>,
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
    /// `map` is a recipe's.
    pub fn new(
        figures @ [source, target]: &'a [Figure<'a>; 2],
        models: [&Asset; 2],
        links: Vec<Link>,
        map: &[(JointId, Option<JointId>)],
        keeps_contacts: bool,
    ) -> Self {
        let scale = target.leg_length() / source.leg_length();
        let scale = if scale.is_normal() { scale } else { 1.0 };
        let home = |figure: &Figure<'_>| {
            figure.upright * figure.reference.middle(figure.humanoid, Limb::Leg) * LEVEL
        };
        let start = if source.is_grounded() { home(source) } else { Vec3::ZERO };
        let lift = target.standing - source.standing * scale;
        let shift = home(target) - start * scale + Vec3::Y * lift;
        let mapped: Vec<_> = map.iter().map(|&(joint, _)| joint).collect();
        let shapes =
            keeps_contacts.then(|| [0, 1].map(|index| Shape::of(models[index], &figures[index])));
        Self {
            source,
            target,
            rigging: Rigging::new(figures, links, &mapped),
            shapes,
            scale,
            shift,
        }
    }

    pub fn apply(&self, draft: &Draft) -> sinew::Result<(Draft, Vec<Doubt>)> {
        let recording = self.record(draft)?;
        let mut turns: Vec<_> =
            self.rigging.links.iter().map(|link| self.turns(link, &recording)).collect();
        Limb::ALL.into_iter().for_each(|(limb, side)| self.aim(limb, side, &recording, &mut turns));
        let [left, right] =
            self.source.humanoid.uppers(Limb::Leg).map(|hip| self.path(hip, &recording));
        let middle: Vec<_> =
            left.iter().zip(right).map(|(left, right)| left.midpoint(right)).collect();
        let hips = middle.iter().map(|&place| place * self.scale + self.shift).collect();
        let mut motion = Motion { hips, turns, root: self.root(&recording) };
        let upright = Transform::from_rotation(self.source.upright).to_matrix();
        let acted = |joint: JointId, frame: usize| upright * recording.tracks[&joint][frame];
        let mut doubts = doubts::of_source(self.source, recording.times.len(), &acted);
        if let Some(shapes) = &self.shapes {
            let loops = seam(draft, self.source.body, self.source.humanoid.hips())?
                < self.source.leg_length() * 0.01;
            let stride = Stride { times: &recording.times, scale: self.scale, loops };
            let contacts = floor::Contacts {
                rigging: &self.rigging,
                source: self.source,
                shapes,
                acted: &acted,
                stride: &stride,
            };
            arms::keep_clear(&self.rigging, shapes, &mut motion);
            let room = contacts.rest_trunk(&mut motion);
            self.plant(&recording, &middle, &stride, &room, &shapes[1], &mut motion);
            contacts.lift_out(&mut motion);
            hands::place(&contacts, &mut motion);
            doubts.extend(doubts::of_floor(&contacts, &motion));
        }
        let joints = self
            .rigging
            .puppet
            .channels(&recording.times, |frame| self.rigging.pulls(&motion, frame))?;
        let moved = draft.with_sampled(joints);
        doubts.extend(doubts::of_result(&self.rigging, &motion, &moved, &recording.times));
        Ok((moved, doubts.into_iter().map(|doubt| doubt.in_clip(&draft.name)).collect()))
    }

    fn record(&self, draft: &Draft) -> sinew::Result<Recording> {
        let Figure { humanoid, body, .. } = self.source;
        let linked = self.rigging.links.iter().map(|link| link.source);
        let next = self.rigging.links.iter().filter_map(|link| Some(link.next?.0));
        let ends =
            Limb::ALL.into_iter().filter_map(|(limb, side)| humanoid.limb(body, limb, side).2);
        let soles = Side::BOTH.into_iter().flat_map(|side| self.source.sole(side));
        let roles = humanoid.roles().map(|(_, joint)| joint).chain(body.lineage(humanoid.hips()));
        let flesh = self.shapes.iter().flat_map(|[source, _]| source.joints());
        let joints: BTreeSet<_> =
            linked.chain(next).chain(ends).chain(soles).chain(roles).chain(flesh).collect();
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

    /// Points a limb's halves exactly as the source's, whatever joints lie within those.
    fn aim(&self, limb: Limb, side: Side, recording: &Recording, turns: &mut [Vec<Quat>]) {
        let (upper, lower, end) = self.source.humanoid.limb(self.source.body, limb, side);
        for (part, from, to) in [(Segment::Upper, upper, Some(lower)), (Segment::Lower, lower, end)]
        {
            if let Some((link, to)) = self.rigging.link_of(Role::Limb(limb, side, part)).zip(to) {
                let bones = self.path(from, recording).into_iter().zip(self.path(to, recording));
                for (turn, (from, to)) in turns[link].iter_mut().zip(bones) {
                    *turn = arc(*turn * limb.along(side), to - from) * *turn;
                }
            }
        }
    }

    fn plant(
        &self,
        recording: &Recording,
        middle: &[Vec3],
        stride: &Stride<'_>,
        room: &[f32],
        shape: &Shape,
        motion: &mut Motion,
    ) {
        let soles = Side::BOTH.map(|side| Sole {
            paths: self.source.sole(side).map(|joint| self.path(joint, recording)),
            standing: self.source.standing_heights(side),
        });
        let footing = Footing::new(&soles, middle, &recording.times, self.source.leg_length());
        let clear: Vec<_> =
            (0..middle.len()).map(|frame| self.clear_ankles(shape, motion, frame)).collect();
        let leg = |side: Side| {
            let link = |part| self.rigging.link_of(Role::Limb(Limb::Leg, side, part));
            let [ankle, ball] = self.target.sole(side);
            let lower = link(Segment::Lower)?;
            let leg = Leg {
                hip: self
                    .target
                    .out_from_middle(self.target.humanoid.uppers(Limb::Leg)[side as usize]),
                lengths: self.target.lengths(Limb::Leg, side),
                ball: self.target.bone(ankle, ball),
                standing: self.target.standing_heights(side),
                links: Links {
                    hips: self.rigging.link_of(Role::Hips)?,
                    upper: link(Segment::Upper)?,
                    lower,
                    foot: link(Segment::End).unwrap_or(lower),
                },
                source: &soles[side as usize],
                planted: &footing.down[side as usize],
                clear: clear.iter().map(|both| both[side as usize]).collect(),
            };
            (leg.lengths[1] > 0.0 && self.source.lengths(Limb::Leg, side)[1] > 0.0).then_some(leg)
        };
        let legs: Vec<_> = Side::BOTH.into_iter().filter_map(leg).collect();
        feet::plant(&legs, stride, room, &mut motion.hips, &mut motion.turns);
    }

    /// How high each ankle must be for its foot to be above the floor.
    fn clear_ankles(&self, shape: &Shape, motion: &Motion, frame: usize) -> [f32; 2] {
        let pose = self.rigging.pose(motion, frame);
        Side::BOTH.map(|side| {
            let clearance = shape.clearance(
                |region| region == Region::End(Limb::Leg, side),
                |joint| pose[joint.index()],
            );
            pose[self.target.ankle(side).index()].translation().y - clearance
        })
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
