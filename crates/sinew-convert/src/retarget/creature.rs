//! Retargeting between any two rigs, by pairs of joints.

use sinew::clip::JointChannels;
use sinew::glam::{Quat, Vec3};
use sinew::{JointId, Transform};

use super::figure::arc;
use super::links::Link;
use super::puppet::{Pull, Puppet};
use crate::anatomy::{Body, Reference};
use crate::clips::Draft;

pub(super) struct Transfer<'a> {
    references: [&'a Reference; 2],
    links: &'a [Link],
    /// For each link, what lays the target's bone along the source's in their references.
    aligns: Vec<Quat>,
    /// For each link, whether it carries the body's travel.
    travels: Vec<bool>,
    scale: f32,
}

impl<'a> Transfer<'a> {
    pub fn new(
        [source, target]: &[Body; 2],
        [from, to]: [&'a Reference; 2],
        links: &'a [Link],
    ) -> Self {
        let place_of = |joint: JointId| links.binary_search_by_key(&joint, |link| link.target).ok();
        let above = |link: &Link| target.lineage(link.target).skip(1).find_map(place_of);
        let (parents, trunk) = (Vec::from_iter(links.iter().map(above)), source.trunk());
        let travels: Vec<_> = links
            .iter()
            .zip(&parents)
            .map(|(own, up)| up.is_none() || trunk.contains(&own.source))
            .collect();
        let (mut bones, mut lengths) = (vec![Vec::new(); links.len()], [0.0; 2]);
        for ((link, parent), _) in links.iter().zip(&parents).zip(&travels).filter(|own| !own.1) {
            let Some(parent) = *parent else { continue };
            let own = from.place(link.source) - from.place(links[parent].source);
            let other = to.place(link.target) - to.place(links[parent].target);
            bones[parent].push(arc(other, own));
            lengths = [lengths[0] + own.length(), lengths[1] + other.length()];
        }
        let mut aligns: Vec<Quat> = Vec::new();
        for (own, parent) in bones.iter().zip(parents) {
            aligns.push(match own[..] {
                [only] => only,
                [] => parent.map_or(Quat::IDENTITY, |parent| aligns[parent]),
                _ => Quat::IDENTITY,
            });
        }
        let scale = Some(lengths[1] / lengths[0]).filter(|scale| scale.is_normal()).unwrap_or(1.0);
        Self { references: [from, to], links, aligns, travels, scale }
    }

    pub fn apply(&self, draft: &Draft) -> sinew::Result<Vec<JointChannels>> {
        let [from, to] = self.references;
        let sources: Vec<_> = self.links.iter().map(|link| link.source).collect();
        let undo: Vec<_> = sources
            .iter()
            .map(|&own| from.model.joint(own).inverse().unwrap_or_default())
            .collect();
        let (times, tracks) = draft.record(from.local.skeleton(), &sources)?;
        let (mut puppet, mut pulls) =
            (Puppet::new(to, &[]), vec![Pull::default(); to.local.skeleton().len()]);
        for frame in 0..times.len() {
            for (index, (link, track)) in self.links.iter().zip(&tracks).enumerate() {
                let turn = Transform::from_matrix(track[frame] * undo[index]).rotation;
                let moved: Vec3 = track[frame].translation() - from.place(link.source);
                pulls[link.target.index()] = Pull {
                    turn: Some(turn * self.aligns[index]),
                    place: self.travels[index].then(|| to.place(link.target) + moved * self.scale),
                };
            }
            puppet.add_frame(&mut pulls);
        }
        puppet.finish(&times)
    }
}
