use glam::{Quat, Vec3};

use crate::curve::{Channel, Value};
use crate::kernel::Planes;
use crate::skeleton::Layout;
use crate::{JointId, Result, Time, Transform};

/// The keyframes of one joint, relative to its parent. A part that is `None` stays at rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointChannels {
    /// The joint.
    pub joint: JointId,
    /// In metres.
    pub translation: Option<Channel<Vec3>>,
    /// The rotation.
    pub rotation: Option<Channel<Quat>>,
    /// The scale.
    pub scale: Option<Channel<Vec3>>,
}

impl JointChannels {
    /// A joint at rest.
    #[must_use]
    pub fn new(joint: JointId) -> Self {
        Self { joint, translation: None, rotation: None, scale: None }
    }

    /// The three parts of a channel of whole transforms.
    pub(super) fn split(joint: JointId, channel: &Channel<Transform>) -> Result<Self> {
        Ok(Self {
            joint,
            translation: Some(channel.map(|transform| transform.translation)?),
            rotation: Some(channel.map(|transform| transform.rotation)?),
            scale: Some(channel.map(|transform| transform.scale)?),
        })
    }

    /// The joint at `time`, with the parts of `rest` that have no channel.
    #[must_use]
    pub fn at(&self, time: Time, rest: Transform) -> Transform {
        Transform {
            translation: self.translation.as_ref().map_or(rest.translation, |c| c.at(time)),
            rotation: self.rotation.as_ref().map_or(rest.rotation, |c| c.at(time)),
            scale: self.scale.as_ref().map_or(rest.scale, |c| c.at(time)),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.translation.is_none() && self.rotation.is_none() && self.scale.is_none()
    }

    /// Writes the parts that have channels.
    pub(super) fn apply(&self, time: Time, layout: &Layout, out: &mut Planes) {
        let lane = layout.lane(self.joint);
        if let Some(channel) = &self.translation {
            out.set_translation(lane, channel.at(time));
        }
        if let Some(channel) = &self.rotation {
            out.set_rotation(lane, channel.at(time));
        }
        if let Some(channel) = &self.scale {
            out.set_scale(lane, channel.at(time));
        }
    }

    /// The key times of the channels that change.
    pub(super) fn times(&self) -> impl Iterator<Item = Time> + '_ {
        fn of<T: Value>(channel: &Option<Channel<T>>) -> &[Time] {
            channel.as_ref().filter(|channel| !channel.is_constant()).map_or(&[], Channel::times)
        }
        [of(&self.translation), of(&self.rotation), of(&self.scale)].into_iter().flatten().copied()
    }

    pub(super) fn duration(&self) -> Time {
        fn of<T: Value>(channel: &Option<Channel<T>>) -> Time {
            channel.as_ref().map_or(Time::ZERO, Channel::duration)
        }
        of(&self.translation).max(of(&self.rotation)).max(of(&self.scale))
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        fn of<T: Value>(channel: &Option<Channel<T>>) -> usize {
            channel.as_ref().map_or(0, Channel::size_in_bytes)
        }
        size_of::<Self>() + of(&self.translation) + of(&self.rotation) + of(&self.scale)
    }
}
