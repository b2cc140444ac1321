//! Retargeting between any two rigs, by pairs of joints.

use sinew::clip::JointChannels;
use sinew::glam::{Quat, Vec3};
use sinew::{JointId, Transform};

use super::links::Link;
use super::puppet::{Pull, Puppet};
use super::turning::arc;
use crate::anatomy::{Body, Reference};
use crate::motion::draft::Draft;

pub(super) struct Transfer<'a> {
    references: [&'a Reference; 2],
    puppet: Puppet<'a>,
    links: &'a [Link],
    /// For each link, what lays the target's bone along the source's in their references.
    aligns: Vec<Quat>,
    /// For each link, whether it carries the body's travel.
    travels: Vec<bool>,
    /// From the way that the source faces to the target's.
    facing: Quat,
    scale: f32,
}

/// From one link's joints to the next one's.
struct Bone {
    top: usize,
    source: Vec3,
    target: Vec3,
}

/// The quarter turn about Y that lays the most of the source along the target. No turn wins a tie.
fn facing(bones: &[Bone]) -> Quat {
    let turns = [3.0, 2.0, 1.0, 0.0]
        .map(|quarters| Quat::from_rotation_y(quarters * std::f32::consts::FRAC_PI_2));
    let fit =
        |turn: &Quat| bones.iter().map(|bone| (*turn * bone.source).dot(bone.target)).sum::<f32>();
    turns.into_iter().max_by(|a, b| (fit(a) + 0.0).total_cmp(&(fit(b) + 0.0))).unwrap_or_default()
}

impl<'a> Transfer<'a> {
    pub fn new(
        [source, target]: &'a [Body; 2],
        [from, to]: [&'a Reference; 2],
        links: &'a [Link],
    ) -> Self {
        let place_of = |joint: JointId| links.binary_search_by_key(&joint, |link| link.target).ok();
        let above = |link: &Link| target.lineage(link.target).skip(1).find_map(place_of);
        let parents: Vec<_> = links.iter().map(above).collect();
        let trunk = source.trunk();
        let mut travels = vec![true; links.len()];
        let mut bones = Vec::new();
        for (index, link) in links.iter().enumerate() {
            let Some(top) = parents[index].filter(|_| !trunk.contains(&link.source)) else {
                continue;
            };
            let source = from.place(link.source) - from.place(links[top].source);
            let target = to.place(link.target) - to.place(links[top].target);
            bones.push(Bone { top, source, target });
            travels[index] = false;
        }
        let facing = facing(&bones);
        let mut arcs = vec![Vec::new(); links.len()];
        bones.iter().for_each(|bone| arcs[bone.top].push(arc(bone.target, facing * bone.source)));
        let mut aligns: Vec<Quat> = Vec::new();
        for (arcs, parent) in arcs.iter().zip(parents) {
            aligns.push(match arcs[..] {
                [only] => only,
                [] => parent.map_or(Quat::IDENTITY, |parent| aligns[parent]),
                _ => Quat::IDENTITY,
            });
        }
        let scale = bones.iter().map(|bone| bone.target.length()).sum::<f32>()
            / bones.iter().map(|bone| bone.source.length()).sum::<f32>();
        let scale = if scale.is_normal() { scale } else { 1.0 };
        Self {
            references: [from, to],
            puppet: Puppet::new(target, to),
            links,
            aligns,
            travels,
            facing,
            scale,
        }
    }

    pub fn apply(&self, draft: &Draft) -> sinew::Result<Vec<JointChannels>> {
        let [from, to] = self.references;
        let sources: Vec<_> = self.links.iter().map(|link| link.source).collect();
        let undo = |&joint: &JointId| from.model.joint(joint).inverse().unwrap_or_default();
        let undo: Vec<_> = sources.iter().map(undo).collect();
        let (times, tracks) = draft.record(from.local.skeleton(), &sources)?;
        self.puppet.channels(&times, |frame| {
            let mut pulls = vec![Pull::default(); to.local.skeleton().len()];
            for (index, (link, track)) in self.links.iter().zip(&tracks).enumerate() {
                let turn = Transform::from_matrix(track[frame] * undo[index]).rotation;
                let moved: Vec3 = track[frame].translation() - from.place(link.source);
                pulls[link.target.index()] = Pull {
                    turn: Some(self.facing * turn * self.facing.inverse() * self.aligns[index]),
                    place: self.travels[index]
                        .then(|| to.place(link.target) + self.facing * moved * self.scale),
                };
            }
            pulls
        })
    }
}
