//! A humanoid with the joints that a source moves, and its motion in those terms.

use sinew::JointId;
use sinew::glam::{Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::rig::Drive;

use super::figure::Figure;
use super::links::Link;
use super::puppet::{Pull, Puppet};
use super::turning::twist;
use crate::anatomy::{Role, Segment, twist_joints};

/// In the common space.
pub(super) struct Motion {
    /// The point between the legs, by frame.
    pub hips: Vec<Vec3>,
    /// Each link's turn away from the T-pose, by link and frame.
    pub turns: Vec<Vec<Quat>>,
    /// A joint above the hips that carries their travel.
    pub root: Option<(JointId, Vec<Pull>)>,
}

pub(super) struct Rigging<'a> {
    pub figure: &'a Figure<'a>,
    pub links: Vec<Link>,
    pub puppet: Puppet<'a>,
    /// The link of each role, unless a recipe has mapped it otherwise.
    roles: Vec<(Role, usize)>,
    twists: Vec<(JointId, Drive)>,
}

impl<'a> Rigging<'a> {
    /// `mapped` are the joints that a recipe's `map` names.
    pub fn new(
        [source, figure]: &'a [Figure<'a>; 2],
        mut links: Vec<Link>,
        mapped: &[JointId],
    ) -> Self {
        let mut twists = twist_joints(figure.body, figure.humanoid);
        twists.retain(|(joint, _)| !mapped.contains(joint));
        links.retain(|link| {
            !link.label.is_empty() || twists.iter().all(|&(joint, _)| joint != link.target)
        });
        let link_of = |(role, joint)| {
            let pair = (source.humanoid.get(role)?, joint);
            Some((role, links.iter().position(|link| (link.source, link.target) == pair)?))
        };
        let roles = figure.humanoid.roles().filter_map(link_of).collect();
        Self { figure, links, puppet: Puppet::new(figure.body, &figure.reference), roles, twists }
    }

    pub fn link_of(&self, role: Role) -> Option<usize> {
        self.roles.iter().find_map(|&(other, link)| (other == role).then_some(link))
    }

    /// The turn of a role, or else of the nearest that carries it.
    pub fn turn_of(&self, role: Option<Role>, motion: &Motion, frame: usize) -> Quat {
        let link =
            std::iter::successors(role, |role| role.carrier()).find_map(|role| self.link_of(role));
        link.map_or(Quat::IDENTITY, |link| motion.turns[link][frame])
    }

    /// Turns a joint further, with all that it carries.
    pub fn turn(&self, top: JointId, further: Quat, motion: &mut Motion, frame: usize) {
        for (link, turns) in self.links.iter().zip(&mut motion.turns) {
            if self.figure.body.is_within(link.target, top) {
                turns[frame] = further * turns[frame];
            }
        }
    }

    /// Each joint in the common space.
    pub fn pose(&self, motion: &Motion, frame: usize) -> Vec<Mat3x4> {
        self.figure.in_common_space(self.puppet.pose(&self.pulls(motion, frame)))
    }

    pub fn pulls(&self, motion: &Motion, frame: usize) -> Vec<Pull> {
        let figure = self.figure;
        let mut pulls = vec![Pull::default(); figure.body.skeleton.len()];
        motion.root.iter().for_each(|(joint, track)| pulls[joint.index()] = track[frame]);
        for (link, turns) in self.links.iter().zip(&motion.turns) {
            pulls[link.target.index()] = figure.pull(link.target, turns[frame]);
        }
        for &(joint, drive) in
            self.twists.iter().filter(|(_, drive)| self.link_of(drive.role()).is_some())
        {
            pulls[joint.index()] = figure.pull(joint, self.twisted(drive, motion, frame));
        }
        let hips = figure.humanoid.hips();
        let offset = self.turn_of(Some(Role::Hips), motion, frame) * figure.out_from_middle(hips);
        let pull = &mut pulls[hips.index()];
        pull.place = Some(figure.upright.inverse() * (motion.hips[frame] + offset));
        pull.turn.get_or_insert(Quat::IDENTITY);
        pulls
    }

    fn twisted(&self, drive: Drive, motion: &Motion, frame: usize) -> Quat {
        let own = self.turn_of(Some(drive.role()), motion, frame);
        let (other, axis, share) = match drive {
            Drive::UpperTwist(limb, side, share) => {
                (drive.role().carrier(), limb.along(side), 1.0 - share)
            }
            Drive::LowerTwist(limb, side, share) => {
                (Some(Role::Limb(limb, side, Segment::End)), limb.along(side), share)
            }
            _ => return own,
        };
        own * twist(own.inverse() * self.turn_of(other, motion, frame), axis, share)
    }
}
