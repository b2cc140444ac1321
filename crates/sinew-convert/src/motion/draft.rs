//! A clip before it is compressed.

use std::collections::BTreeSet;

use sinew::clip::{JointChannels, Level};
use sinew::curve::{Channel, Value};
use sinew::glam::{Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::pose::{ModelPose, Pose};
use sinew::{JointId, Skeleton, Time, Transform, limits};

use super::sampling::{channels_of, tracks};
use crate::anatomy::to_model;
use crate::options::Travel;
use crate::scene::Marks;

/// Motion for one skeleton, in metres with Y up, on its source's own keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub name: String,
    /// In seconds.
    pub duration: f64,
    /// Frames a second, if the source says; otherwise the keys' times tell.
    pub frame_rate: Option<f64>,
    /// At most one for each joint.
    pub joints: Vec<JointChannels>,
    pub curves: Vec<(String, Channel<f32>)>,
    pub marks: Marks,
    pub travel: Option<Travel>,
    /// In place of the options'.
    pub tolerance: Option<f32>,
    /// In place of the options'.
    pub level: Option<Level>,
}

impl Draft {
    /// One that holds every joint in a pose.
    pub fn holding(pose: &Pose) -> sinew::Result<Self> {
        let held = |joint| channels_of(joint, &[Time::ZERO], &[pose.joint(joint)]);
        let joints = pose.skeleton().joints().map(held).collect::<sinew::Result<_>>()?;
        Ok(Self { joints, ..Self::default() })
    }

    /// The same clip with other joints, which were sampled at its [frames](Self::frame_times).
    pub fn with_sampled(&self, joints: Vec<JointChannels>) -> Self {
        Self {
            name: self.name.clone(),
            frame_rate: Some(self.sampling_rate()),
            joints,
            curves: self.curves.clone(),
            marks: self.marks.clone(),
            ..*self
        }
    }

    pub fn pose_at(&self, skeleton: &Skeleton, time: Time) -> Pose {
        let mut pose = Pose::new(skeleton);
        self.pose(time, &mut pose);
        pose
    }

    /// Its first pose and its last.
    pub fn ends(&self, skeleton: &Skeleton) -> sinew::Result<[Pose; 2]> {
        Ok([Time::ZERO, Time::from_seconds(self.duration)?].map(|end| self.pose_at(skeleton, end)))
    }

    /// The times of its frames, and each of these joints in model space at each.
    pub fn record(
        &self,
        skeleton: &Skeleton,
        joints: &[JointId],
    ) -> sinew::Result<(Vec<Time>, Vec<Vec<Mat3x4>>)> {
        let times = self.frame_times(skeleton.len())?;
        let pose = |time| Ok(to_model(&self.pose_at(skeleton, time)));
        let tracks = tracks(&times, joints, pose, ModelPose::joint)?;
        Ok((times, tracks))
    }

    /// As [`record`](Self::record), with only the joints' places.
    pub fn paths(
        &self,
        skeleton: &Skeleton,
        joints: &[JointId],
    ) -> sinew::Result<(Vec<Time>, Vec<Vec<Vec3>>)> {
        let (times, tracks) = self.record(skeleton, joints)?;
        let path = |track: &Vec<Mat3x4>| track.iter().map(Mat3x4::translation).collect();
        Ok((times, tracks.iter().map(path).collect()))
    }

    /// Samples every frame, lets `change` have it, and keeps the result.
    pub fn rework(
        &mut self,
        skeleton: &Skeleton,
        mut change: impl FnMut(Time, &mut Pose) -> sinew::Result<()>,
    ) -> sinew::Result<()> {
        let times = self.frame_times(skeleton.len())?;
        let changed = |time| {
            let mut pose = self.pose_at(skeleton, time);
            change(time, &mut pose).map(|()| pose)
        };
        let tracks = tracks(&times, &Vec::from_iter(skeleton.joints()), changed, Pose::joint)?;
        self.frame_rate = Some(self.sampling_rate());
        self.joints.clear();
        for (joint, track) in skeleton.joints().zip(tracks) {
            if track.iter().any(|&frame| frame != skeleton.rest(joint)) {
                self.joints.push(channels_of(joint, &times, &track)?);
            }
        }
        Ok(())
    }

    /// Fills `pose`, which is of the draft's skeleton.
    pub fn pose(&self, time: Time, pose: &mut Pose) {
        pose.reset();
        for channels in &self.joints {
            let JointChannels { joint, translation, rotation, scale, .. } = channels;
            translation.iter().for_each(|keys| pose.set_translation(*joint, keys.sample_at(time)));
            rotation.iter().for_each(|keys| pose.set_rotation(*joint, keys.sample_at(time)));
            scale.iter().for_each(|keys| pose.set_scale(*joint, keys.sample_at(time)));
        }
    }

    /// The rate at which to sample it: its own if it has a key on each frame, or else a higher one.
    pub fn sampling_rate(&self) -> f64 {
        let (keys, rate) = (self.key_times(), self.source_rate());
        let is_baked = keys.len() as f64 > self.duration * rate * 0.9;
        if is_baked { rate } else { rate * (48.0 / rate).ceil() }
    }

    /// The rate that its author counts frames at, as far as the keys tell.
    pub fn source_rate(&self) -> f64 {
        self.frame_rate.unwrap_or_else(|| {
            let mut keys = self.key_times();
            keys.retain(|key| (0.0..self.duration - 1e-6).contains(&key.seconds()));
            let fits = |rate: &f64| {
                let mut places = keys.iter().map(|key| key.seconds() * rate);
                places.all(|place| (place - place.round()).abs() < 0.01)
            };
            [30.0, 24.0, 25.0, 60.0, 48.0, 50.0, 120.0].into_iter().find(fits).unwrap_or(60.0)
        })
    }

    /// The times of its frames at that rate, from 0 to its end, for a skeleton of this many joints.
    pub fn frame_times(&self, joints: usize) -> sinew::Result<Vec<Time>> {
        let rate = self.sampling_rate();
        let intervals = (self.duration * rate - 0.01).ceil().max(0.0) as usize;
        limits::check("frames", intervals, limits::FRAMES)?;
        limits::check("joint frames", intervals.saturating_mul(joints), limits::JOINT_FRAMES)?;
        let seconds = (0..intervals).map(|frame| frame as f64 / rate).chain([self.duration]);
        seconds.map(Time::from_seconds).collect()
    }

    /// The time of its earliest key, if it holds that for a while before it moves.
    pub fn late_start(&self) -> Option<f64> {
        let first = self.key_times().first()?.seconds();
        (1e-4 < first && first < self.duration - 1e-4).then_some(first)
    }

    /// The seconds since its loop's start.
    pub fn moving_for(&self, time: Time) -> f32 {
        (time.seconds() - self.marks.loop_start).max(0.0) as f32
    }

    /// Carries the whole character by `motion`, at these times.
    pub fn carry(
        &mut self,
        skeleton: &Skeleton,
        times: &[Time],
        motion: impl Fn(Time) -> (Quat, Vec3),
    ) -> sinew::Result<()> {
        for root in skeleton.joints().filter(|&joint| skeleton.parent(joint).is_none()) {
            let keyed = self.joints.iter().position(|channels| channels.joint == root);
            let channels = keyed.map_or(JointChannels::new(root), |at| self.joints.swap_remove(at));
            let carried = |&time: &Time| {
                let local = channels.sample_at(time, skeleton.rest(root));
                let (turn, way) = motion(time);
                let translation = turn * local.translation + way;
                Transform { translation, rotation: turn * local.rotation, ..local }
            };
            self.joints.push(channels_of(root, times, &Vec::from_iter(times.iter().map(carried)))?);
        }
        Ok(())
    }

    /// Moves all channels together, so that the earliest key is at 0.
    pub fn trim(&mut self) -> sinew::Result<()> {
        let start = self.key_times().first().map_or(0.0, |first| first.seconds());
        self.cut(start.clamp(0.0, self.duration.max(0.0)), self.duration)
    }

    /// Keeps what is between two times in seconds.
    pub fn cut(&mut self, start: f64, end: f64) -> sinew::Result<()> {
        self.duration = (Time::from_seconds(end)? - Time::from_seconds(start)?).seconds();
        for JointChannels { translation, rotation, scale, .. } in &mut self.joints {
            translation.iter_mut().chain(scale).try_for_each(|keys| crop(keys, start, end))?;
            rotation.iter_mut().try_for_each(|keys| crop(keys, start, end))?;
        }
        let Marks { loop_start, markers, ranges, .. } = &mut self.marks;
        *loop_start = (*loop_start - start).max(0.0);
        markers.retain(|(_, time)| (start..=end).contains(time));
        markers.iter_mut().for_each(|(_, time)| *time = (*time - start).min(self.duration));
        ranges.retain_mut(|(_, from, to)| {
            [*from, *to] = [*from, *to].map(|time| (time - start).clamp(0.0, self.duration));
            from < to
        });
        self.curves.iter_mut().try_for_each(|(_, keys)| crop(keys, start, end))
    }

    /// Sorted and distinct.
    fn key_times(&self) -> Vec<Time> {
        let joints = self.joints.iter().flat_map(|joint| {
            let vectors = joint.translation.iter().chain(&joint.scale).map(Channel::times);
            vectors.chain(joint.rotation.iter().map(Channel::times))
        });
        let mut lists: Vec<_> = joints.chain(self.curves.iter().map(|it| it.1.times())).collect();
        lists.dedup();
        let mut times = lists.concat();
        times.sort_unstable();
        times.dedup();
        times
    }
}

/// The joints that any of the drafts has keys for.
pub(super) fn keyed_joints(drafts: &[Draft]) -> BTreeSet<JointId> {
    drafts.iter().flat_map(|draft| &draft.joints).map(|channels| channels.joint).collect()
}

/// Two keys beyond each end stay, since they shape the curve within.
fn crop<T: Value>(channel: &mut Channel<T>, start: f64, end: f64) -> sinew::Result<()> {
    let before = |seconds: f64| channel.times().partition_point(|time| time.seconds() < seconds);
    let keys = channel.keys().iter().zip(channel.times());
    let keys = keys.take(before(end) + 3).skip(before(start).saturating_sub(2));
    // Starting from the exact time keeps a key on its frame.
    *channel = Channel::new(
        keys.map(|(key, time)| key.clone().delayed(time.seconds() - key.time() - start)),
    )?;
    Ok(())
}
