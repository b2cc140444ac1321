//! A clip before it is compressed.

use sinew::clip::JointChannels;
use sinew::curve::{Channel, Value};
use sinew::pose::Pose;
use sinew::{Clip, JointId, Time, Transform, limits};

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
    /// Names and seconds.
    pub markers: Vec<(String, f64)>,
}

/// One of a character's clips.
#[derive(Clone, Debug)]
pub(crate) enum Entry {
    Draft(Draft),
    /// It came compressed, and keeps its bits unless it must change.
    Finished(Clip),
}

impl Entry {
    pub fn name(&self) -> &str {
        match self {
            Self::Draft(draft) => &draft.name,
            Self::Finished(clip) => clip.name(),
        }
    }

    pub fn rename(&mut self, name: String) {
        match self {
            Self::Draft(draft) => draft.name = name,
            Self::Finished(clip) => *clip = clip.with_name(name),
        }
    }

    pub fn into_draft(self) -> Draft {
        let clip = match self {
            Self::Draft(draft) => return draft,
            Self::Finished(clip) => clip,
        };
        let curves = clip.curves().iter().map(|own| (own.name().into(), own.channel().clone()));
        let markers = clip.markers().iter();
        Draft {
            name: clip.name().into(),
            duration: clip.end().seconds(),
            frame_rate: Some(clip.frame_rate().into()),
            joints: clip.channels(),
            curves: curves.collect(),
            markers: markers.map(|own| (own.name().into(), own.exact_time().seconds())).collect(),
        }
    }
}

impl Draft {
    /// Fills `pose`, which is of the draft's skeleton.
    pub fn pose(&self, time: Time, pose: &mut Pose) {
        pose.reset();
        for channels in &self.joints {
            let JointChannels { joint, translation, rotation, scale, .. } = channels;
            translation.iter().for_each(|keys| pose.set_translation(*joint, keys.at(time)));
            rotation.iter().for_each(|keys| pose.set_rotation(*joint, keys.at(time)));
            scale.iter().for_each(|keys| pose.set_scale(*joint, keys.at(time)));
        }
    }

    /// The rate at which to sample it: its own, or one that has a frame on most files' keys.
    pub fn sampling_rate(&self) -> f64 {
        self.frame_rate.unwrap_or_else(|| {
            let keys = self.key_times();
            let inner = &keys[..keys.len().saturating_sub(1)];
            let fits = |rate: &f64| {
                let places = inner.iter().map(|key| key.seconds() * rate);
                places.into_iter().all(|place| (place - place.round()).abs() < 0.01)
            };
            let baked = |rate: &f64| keys.len() as f64 > self.duration * rate * 0.9;
            let usual = [30.0, 24.0, 25.0].into_iter().filter(baked);
            usual.chain([60.0, 48.0, 50.0, 120.0]).find(fits).unwrap_or(60.0)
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

    /// Moves all channels together, so that the earliest key is at 0.
    pub fn trim(&mut self) -> sinew::Result<()> {
        let start = self.key_times().first().map_or(0.0, |first| first.seconds());
        let start = start.clamp(0.0, self.duration.max(0.0));
        self.duration = (Time::from_seconds(self.duration)? - Time::from_seconds(start)?).seconds();
        for own in &mut self.joints {
            let mut vectors = own.translation.iter_mut().chain(&mut own.scale);
            vectors.try_for_each(|channel| advance(channel, start))?;
            own.rotation.iter_mut().try_for_each(|channel| advance(channel, start))?;
        }
        self.curves.iter_mut().try_for_each(|(_, keys)| advance(keys, start))
    }

    /// Sorted and distinct.
    fn key_times(&self) -> Vec<Time> {
        let joints = self.joints.iter().flat_map(|own| {
            let vectors = own.translation.iter().chain(&own.scale).map(Channel::times);
            vectors.chain(own.rotation.iter().map(Channel::times))
        });
        let mut lists: Vec<_> = joints.chain(self.curves.iter().map(|own| own.1.times())).collect();
        lists.dedup();
        let mut times = lists.concat();
        times.sort_unstable();
        times.dedup();
        times
    }
}

/// A joint's channels from a transform at each time.
pub(super) fn channels_of(
    joint: JointId,
    times: &[Time],
    frames: &[Transform],
) -> sinew::Result<JointChannels> {
    fn part<T: Value>(
        times: &[Time],
        mut values: impl Iterator<Item = T> + Clone,
    ) -> sinew::Result<Option<Channel<T>>> {
        let (keys, first) =
            (times.iter().map(|time| time.seconds()).zip(values.clone()), values.next());
        let count = if values.all(|value| Some(value) == first) { 1 } else { times.len() };
        Channel::linear(keys.take(count)).map(Some)
    }
    let mut channels = JointChannels::new(joint);
    channels.translation = part(times, frames.iter().map(|frame| frame.translation))?;
    channels.rotation = part(times, frames.iter().map(|frame| frame.rotation))?;
    channels.scale = part(times, frames.iter().map(|frame| frame.scale))?;
    Ok(channels)
}

fn advance<T: Value>(channel: &mut Channel<T>, seconds: f64) -> sinew::Result<()> {
    let keys = channel.keys().iter().zip(channel.times());
    // Starting from the exact time keeps a key on its frame.
    *channel = Channel::new(
        keys.map(|(key, time)| key.clone().delayed(time.seconds() - key.time() - seconds)),
    )?;
    Ok(())
}
