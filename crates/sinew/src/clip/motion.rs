//! A clip's joints over time.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::JointChannels;
use super::grid::Grid;
use crate::curve::{Channel, Key, Value};
use crate::kernel::Planes;
use crate::kernel::frames::Packed;
use crate::kernel::track::Track;
use crate::math::quat;
use crate::skeleton::Layout;
use crate::{Skeleton, Time};

/// Uniform frames, and beside them the channels that jump, whose exact times frames cannot hold.
#[derive(Clone, Debug)]
pub(crate) struct Motion {
    pub grid: Grid,
    pub packed: Packed,
    pub stepped: Vec<JointChannels>,
}

impl Motion {
    #[inline]
    pub fn sample(&self, time: Time, layout: &Layout, out: &mut Planes) {
        self.sample_between(self.grid.locate(time), time, layout, out);
    }

    /// The pose that `lead` more seconds at the velocity of `time` would give. Neither the clip's ends
    /// nor a track that jumps disturb it.
    pub fn sample_ahead(&self, time: Time, lead: f32, layout: &Layout, out: &mut Planes) {
        let (frame, t) = self.grid.locate(time);
        let ahead = t + lead * self.grid.intervals_per_second(frame);
        self.sample_between((frame, ahead), time, layout, out);
    }

    #[inline]
    fn sample_between(
        &self,
        (frame, t): (usize, f32),
        time: Time,
        layout: &Layout,
        out: &mut Planes,
    ) {
        self.packed.sample(frame, t, &layout.rest, out);
        for channels in &self.stepped {
            channels.apply(self.grid.clamp(time), layout, out);
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        let stepped: usize = self.stepped.iter().map(JointChannels::size_in_bytes).sum();
        self.packed.size_in_bytes() + stepped
    }

    /// Decodes every track, in order of joint.
    pub fn channels(&self, skeleton: &Skeleton) -> Vec<JointChannels> {
        let (tracks, joints) = (self.packed.unpack(), &skeleton.layout().joints);
        let mut all: BTreeMap<_, _> = self.stepped.iter().map(|c| (c.joint, c.clone())).collect();
        let mut fill = |lane: usize, set: &dyn Fn(&mut JointChannels)| {
            set(all.entry(joints[lane]).or_insert_with(|| JointChannels::new(joints[lane])));
        };
        for track in &tracks.translation {
            fill(track.lane, &|joint| joint.translation = self.decode(track, Vec3::from_array));
        }
        for track in &tracks.rotation {
            let rotation = |parts| quat::normalize(Quat::from_array(parts));
            fill(track.lane, &|joint| joint.rotation = self.decode(track, rotation));
        }
        for track in &tracks.scale {
            fill(track.lane, &|joint| joint.scale = self.decode(track, Vec3::from_array));
        }
        all.into_values().collect()
    }

    fn decode<T: Value, const N: usize>(
        &self,
        track: &Track<N>,
        value: impl Fn([f32; N]) -> T,
    ) -> Option<Channel<T>> {
        let frames = if self.grid.end() == Time::ZERO { 1 } else { track.frames.len().max(1) };
        let key = |frame| Key::new(self.grid.time(frame).seconds(), value(track.value(frame)));
        Channel::new((0..frames).map(key)).ok()
    }
}
