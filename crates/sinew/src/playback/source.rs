//! What a layer's track plays.

use std::sync::Arc;

use glam::Vec2;

use super::clock::Course;
use super::space::{Member, Space};
use super::timeline::Playable;
use crate::clip::{FADE_IN, RootMotion, Stop};
use crate::{Clip, JointId, Time};

/// For a source that is mirrored, the axis of model space that runs from one side to the other.
pub(crate) type MirrorAxis = Option<u8>;

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Clip {
        clip: Clip,
        mirror: MirrorAxis,
        /// Whether a level-2 clip computes the poses between its frames.
        interpolated: bool,
    },
    /// A controller's blend space.
    Blend {
        space: Arc<Space>,
        position: Vec2,
        /// The heaviest clip.
        leader: u8,
        mirror: MirrorAxis,
    },
    /// The pose that the game gave the layer.
    Pose,
    /// The layer's [momentum](crate::plan::Momentum). It is always the first track, and never current.
    Momentum { age: Time },
}

impl Source {
    pub fn blend(space: &Arc<Space>, position: Vec2, mirror: MirrorAxis) -> Self {
        Self::Blend { space: space.clone(), position, leader: space.leader(position), mirror }
    }

    /// The clip that stands for it, and whose markers are heard.
    #[inline]
    pub fn clip(&self) -> Option<&Clip> {
        match self {
            Self::Clip { clip, .. } => Some(clip),
            _ => self.leader().map(|(_, leader)| &leader.clip),
        }
    }

    /// That clip's time, when the clock is at `time`.
    pub fn clip_time(&self, time: Time) -> Time {
        self.leader().map_or(time, |(space, leader)| space.time_of(leader, time))
    }

    /// The clip whose marker ranges count, and its time when the clock is at 0.
    #[inline]
    pub fn timekeeper(&self) -> Option<(&Clip, Time)> {
        match self {
            Self::Clip { clip, .. } => Some((clip, Time::ZERO)),
            Self::Blend { space, .. } => Some((&space.members[0].clip, space.members[0].start)),
            _ => None,
        }
    }

    #[inline]
    pub fn mirror(&self) -> MirrorAxis {
        match *self {
            Self::Clip { mirror, .. } | Self::Blend { mirror, .. } => mirror,
            _ => None,
        }
    }

    /// The joint that its clips' root motion was taken from, if they have any.
    #[inline]
    pub fn root_joint(&self) -> Option<JointId> {
        let root = match self {
            Self::Clip { clip, .. } => clip.root_track(),
            Self::Blend { space, .. } => {
                space.members.iter().find_map(|member| member.clip.root_track())
            }
            _ => None,
        };
        root.map(|root| root.joint)
    }

    /// Its clips' root motion while the clock runs from one time to another, with no jump.
    pub fn travel(&self, from: Time, to: Time) -> RootMotion {
        let motion = match self {
            Self::Clip { clip, .. } => {
                clip.root_track().map_or(RootMotion::NONE, |root| root.between(from, to))
            }
            Self::Blend { space, position, .. } => {
                let members = space.weighted(*position).into_iter();
                RootMotion::blend(
                    members.map(|(member, weight)| (space.travel_of(member, from, to), weight)),
                )
            }
            _ => RootMotion::NONE,
        };
        self.mirror().map_or(motion, |axis| motion.mirrored(axis.into()))
    }

    #[inline]
    fn leader(&self) -> Option<(&Space, &Member)> {
        match self {
            Self::Blend { space, leader, .. } => {
                Some((space, &space.members[usize::from(*leader)]))
            }
            _ => None,
        }
    }
}

impl PartialEq for Source {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let is_same = match (self, other) {
            (Self::Clip { clip: a, .. }, Self::Clip { clip: b, .. }) => a == b,
            (Self::Blend { space: a, .. }, Self::Blend { space: b, .. }) => Arc::ptr_eq(a, b),
            (Self::Pose, Self::Pose) => true,
            _ => false,
        };
        is_same && self.mirror() == other.mirror()
    }
}

impl Course for Source {
    #[inline]
    fn end(&self) -> Time {
        match self {
            Self::Clip { clip, .. } => clip.end(),
            Self::Blend { space, .. } => space.end(),
            _ => Time::ZERO,
        }
    }

    #[inline]
    fn loop_start(&self) -> Time {
        match self {
            Self::Clip { clip, .. } => clip.loop_start(),
            _ => Time::ZERO,
        }
    }

    #[inline]
    fn stops(&self) -> &[Stop] {
        match self {
            Self::Clip { clip, .. } => clip.stops(),
            _ => self.leader().map_or(&[], |(_, leader)| &leader.stops),
        }
    }
}

impl Playable for Source {
    fn fades(&self) -> (Time, Time) {
        self.clip().map_or((FADE_IN, Time::ZERO), |clip| clip.0.fades)
    }

    fn resume_as(&mut self, request: Self) {
        if let (Self::Clip { interpolated, .. }, Self::Clip { interpolated: asked, .. }) =
            (self, request)
        {
            *interpolated |= asked;
        }
    }
}
