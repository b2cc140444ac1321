use glam::{Quat, Vec3};

use super::grid::Grid;
use crate::curve::{Channel, Interpolation, Value};
use crate::kernel::Planes;
use crate::skeleton::Layout;
use crate::{JointId, Result, Time, Transform, sort};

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
    pub fn sample_at(&self, time: Time, rest: Transform) -> Transform {
        Transform {
            translation: self.translation.as_ref().map_or(rest.translation, |c| c.sample_at(time)),
            rotation: self.rotation.as_ref().map_or(rest.rotation, |c| c.sample_at(time)),
            scale: self.scale.as_ref().map_or(rest.scale, |c| c.sample_at(time)),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.translation.is_none() && self.rotation.is_none() && self.scale.is_none()
    }

    /// Writes the parts that have channels.
    pub(super) fn apply(&self, time: Time, layout: &Layout, out: &mut Planes) {
        let lane = layout.lane(self.joint);
        if let Some(channel) = &self.translation {
            out.set_translation(lane, channel.sample_at(time));
        }
        if let Some(channel) = &self.rotation {
            out.set_rotation(lane, channel.sample_at(time));
        }
        if let Some(channel) = &self.scale {
            out.set_scale(lane, channel.sample_at(time));
        }
    }

    /// The key times of the channels that change without a jump.
    pub(super) fn times(&self) -> impl Iterator<Item = Time> + '_ {
        fn of<T: Value>(channel: &Option<Channel<T>>) -> &[Time] {
            let wanted = |channel: &&Channel<T>| !channel.is_constant() && !channel.has_steps();
            channel.as_ref().filter(wanted).map_or(&[], Channel::times)
        }
        [of(&self.translation), of(&self.rotation), of(&self.scale)].into_iter().flatten().copied()
    }

    /// The distinct times, after 0 and up to `end`, at which any of `all` may jump.
    pub(crate) fn jump_times<'a>(
        all: impl IntoIterator<Item = &'a Self>,
        end: Time,
    ) -> Result<Vec<Time>> {
        fn of<T: Value>(channel: &Option<Channel<T>>, end: Time) -> Result<Vec<Time>> {
            channel.as_ref().map_or(Ok(Vec::new()), |channel| channel.jump_times(end))
        }
        let mut times = Vec::new();
        for own in all {
            let parts = [of(&own.translation, end)?, of(&own.rotation, end)?, of(&own.scale, end)?];
            times.extend(parts.into_iter().flatten());
        }
        Ok(sort::distinct(times))
    }

    /// Whether the translation or the rotation ever changes.
    pub(super) fn moves(&self) -> bool {
        self.translation.as_ref().is_some_and(|channel| !channel.is_constant())
            || self.rotation.as_ref().is_some_and(|channel| !channel.is_constant())
    }

    /// Whether each channel that needs frames has nothing but linear keys, all on frames.
    pub(super) fn is_sampled_on(&self, grid: Grid) -> bool {
        fn is<T: Value>(channel: &Option<Channel<T>>, grid: Grid) -> bool {
            channel
                .as_ref()
                .filter(|channel| !channel.is_constant() && !channel.has_steps())
                .is_none_or(|channel| {
                    grid.off_frame(channel.times()).next().is_none()
                        && channel
                            .keys()
                            .iter()
                            .all(|key| key.interpolation() == Interpolation::Linear)
                })
        }
        is(&self.translation, grid) && is(&self.rotation, grid) && is(&self.scale, grid)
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
