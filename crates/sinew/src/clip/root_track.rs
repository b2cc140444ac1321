//! A clip's root motion over time.

use glam::{Vec3, Vec4};

use super::root_motion::{RootMotion, turned};
use crate::curve::{Channel, Interpolation, Value, Wrap};
use crate::{JointId, Time};

/// Where the character is at each time, relative to the clip's start.
#[derive(Clone, Debug)]
pub(crate) struct RootTrack {
    /// The joint that the motion was taken from. A layer's mask counts there.
    pub joint: JointId,
    pub translation: Channel<Vec3>,
    pub yaw: Channel<f32>,
    /// Both, for as long as their keys are evenly spaced. A capture has too many to search in each frame.
    frames: Box<[Vec4]>,
    interval: i64,
}

impl RootTrack {
    pub fn new(joint: JointId, translation: Channel<Vec3>, yaw: Channel<f32>) -> Self {
        let interval = translation.times().get(1).map_or(1, |second| second.ticks().max(1));
        let count = even_keys(&translation, interval).min(even_keys(&yaw, interval));
        let frames = translation.keys().iter().zip(yaw.keys()).take(count);
        let frames = frames.map(|(place, yaw)| place.value().extend(yaw.value())).collect();
        Self { joint, translation, yaw, frames, interval }
    }

    #[inline]
    pub fn between(&self, from: Time, to: Time) -> RootMotion {
        let start = self.sample(from);
        let moved = self.sample(to) - start;
        RootMotion::new(turned(moved.truncate(), -start.w), moved.w)
    }

    #[inline]
    fn sample(&self, time: Time) -> Vec4 {
        let frame = time.ticks().div_euclid(self.interval);
        match usize::try_from(frame).ok().and_then(|frame| self.frames.get(frame..)) {
            Some(&[from, to, ..]) => {
                from + (to - from)
                    * ((time.ticks() - frame * self.interval) as f32 / self.interval as f32)
            }
            _ => self.translation.sample_at(time).extend(self.yaw.sample_at(time)),
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of::<Self>()
            + self.translation.size_in_bytes()
            + self.yaw.size_in_bytes()
            + size_of_val(&*self.frames)
    }
}

/// How many of its first keys are linear, and on frames that are so many ticks apart.
fn even_keys<T: Value>(channel: &Channel<T>, interval: i64) -> usize {
    let keys = channel.keys().iter().zip(channel.times()).zip(0_i64..);
    let is_even = keys.map(|((key, time), frame)| {
        key.interpolation() == Interpolation::Linear
            && Some(time.ticks()) == frame.checked_mul(interval)
    });
    is_even.take_while(|&is_even| is_even && channel.wrap() == Wrap::Clamp).count()
}
