//! A clip's joints over time.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::JointChannels;
use super::grid::Grid;
use crate::curve::{Channel, Handle, Key, Value};
use crate::kernel::frames::Packed;
use crate::kernel::track::Decoded;
use crate::kernel::{Planes, ROTATION, SCALE, TRANSLATION};
use crate::math::quat;
use crate::skeleton::Layout;
use crate::{Skeleton, Time};

/// What is asked of a motion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub time: Time,
    /// It gives the pose after this many more seconds at the velocity of `time`. Neither the clip's ends
    /// nor a track that jumps disturb that.
    pub lead: f32,
    /// Blocks from this one on are not needed.
    pub blocks: usize,
}

impl Reading {
    #[inline]
    pub fn at(time: Time) -> Self {
        Self { time, lead: 0.0, blocks: usize::MAX }
    }
}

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
        self.read(Reading::at(time), layout, out);
    }

    /// A frame, and how far it is from there to the next.
    #[inline(always)]
    pub fn locate(&self, Reading { time, lead, .. }: Reading) -> (usize, f32) {
        let (frame, t) = self.grid.locate(time);
        (frame, if lead == 0.0 { t } else { t + lead * self.grid.intervals_per_second(frame) })
    }

    #[inline(always)]
    pub fn read(&self, reading: Reading, layout: &Layout, out: &mut Planes) {
        let (frame, t) = self.locate(reading);
        self.packed.sample(frame, t, reading.blocks, &layout.rest, out);
        for channels in &self.stepped {
            channels.apply(self.grid.clamp(reading.time), layout, out);
        }
    }

    /// For each lane, whether it ever changes.
    pub fn changing_lanes(&self, layout: &Layout) -> Vec<bool> {
        let mut changes = vec![false; layout.joints.len()];
        let stepped = self.stepped.iter().map(|channels| layout.lane(channels.joint));
        self.packed.changing_lanes().chain(stepped).for_each(|lane| changes[lane] = true);
        changes
    }

    pub fn size_in_bytes(&self) -> usize {
        let stepped: usize = self.stepped.iter().map(JointChannels::size_in_bytes).sum();
        self.packed.size_in_bytes() + stepped
    }

    /// Decodes every track, in order of joint.
    pub fn channels(&self, skeleton: &Skeleton) -> Vec<JointChannels> {
        let Layout { joints, rest, .. } = skeleton.layout();
        let tracks = self.packed.unpack(rest);
        let mut all: BTreeMap<_, _> = self.stepped.iter().map(|c| (c.joint, c.clone())).collect();
        let mut fill = |lane: usize, set: &dyn Fn(&mut JointChannels)| {
            set(all.entry(joints[lane]).or_insert_with(|| JointChannels::new(joints[lane])));
        };
        for part in tracks.parts(TRANSLATION, rest) {
            fill(part.lane, &|joint| joint.translation = self.channel(&part, Vec3::from_array));
        }
        for mut part in tracks.parts(ROTATION, rest) {
            // A bend is for the frames at the lengths that they have.
            if part.bends.is_empty() {
                let frames = part.segments.iter_mut().flatten();
                frames.for_each(|frame| *frame = quat::normalize(Quat::from_array(*frame)).into());
            }
            fill(part.lane, &|joint| joint.rotation = self.channel(&part, Quat::from_array));
        }
        for part in tracks.parts(SCALE, rest) {
            fill(part.lane, &|joint| joint.scale = self.channel(&part, Vec3::from_array));
        }
        all.into_values().collect()
    }

    /// A bent interval is a parabola, which Bezier handles give exactly.
    fn channel<T: Value, const N: usize>(
        &self,
        part: &Decoded<N>,
        value: impl Fn([f32; N]) -> T,
    ) -> Option<Channel<T>> {
        let frames = part.frames();
        let seconds = |frame: usize| self.grid.time(frame).seconds();
        let handle = |from: usize, to: usize| {
            let bend = if from == to { [0.0; N] } else { part.bends[from.min(to)] };
            let third = |i: usize| {
                frames[from][i] + (frames[to][i] - frames[from][i] + 4.0 * bend[i]) / 3.0
            };
            Handle::new(
                seconds(from) + (seconds(to) - seconds(from)) / 3.0,
                value(std::array::from_fn(third)),
            )
        };
        let key = |frame: usize| {
            let key = Key::new(seconds(frame), value(frames[frame]));
            if part.bends.is_empty() {
                return key;
            }
            let next = (frame + 1).min(frames.len() - 1);
            key.bezier(handle(frame, frame.saturating_sub(1)), handle(frame, next))
        };
        let count = if self.grid.end() == Time::ZERO { 1 } else { frames.len() };
        Channel::new((0..count).map(key)).ok()
    }
}
