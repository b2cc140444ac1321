use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::compress::{Quality, compress, key_times};
use super::grid::Grid;
use super::{Clip, Curve, JointChannels, Shared};
use crate::curve::{Channel, Key};
use crate::{Error, JointId, Result, Skeleton, Time, Transform};

/// What follows the last of a list of frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Nothing: it is the clip's end. A loop repeats its first frame there.
    Closed,
    /// The first frame again, one interval later.
    Wrapping,
}

/// Collects the channels of a [`Clip`]. Whatever is wrong with them comes out of
/// [`build`](Self::build).
#[derive(Debug)]
#[must_use]
pub struct ClipBuilder {
    name: String,
    skeleton: Skeleton,
    joints: BTreeMap<JointId, JointChannels>,
    curves: BTreeMap<String, Channel<f32>>,
    duration: Option<f64>,
    frame_rate: Option<f64>,
    tolerance: f32,
    model_size: f32,
    fault: Option<Error>,
}

impl ClipBuilder {
    /// The default of [`tolerance`](Self::tolerance): 0.1 mm.
    pub const TOLERANCE: f32 = 1e-4;

    pub(super) fn new(name: String, skeleton: &Skeleton) -> Self {
        Self {
            name,
            skeleton: skeleton.clone(),
            joints: BTreeMap::new(),
            curves: BTreeMap::new(),
            duration: None,
            frame_rate: None,
            tolerance: Self::TOLERANCE,
            model_size: skeleton.size(),
            fault: None,
        }
    }

    /// Sets a joint's translation, relative to its parent.
    pub fn translation(mut self, joint: JointId, channel: Channel<Vec3>) -> Self {
        self.entry(joint).translation = Some(channel);
        self
    }

    /// Sets a joint's rotation, relative to its parent.
    pub fn rotation(mut self, joint: JointId, channel: Channel<Quat>) -> Self {
        self.entry(joint).rotation = Some(channel);
        self
    }

    /// Sets a joint's scale.
    pub fn scale(mut self, joint: JointId, channel: Channel<Vec3>) -> Self {
        self.entry(joint).scale = Some(channel);
        self
    }

    /// Sets all three parts of a joint.
    pub fn joint(mut self, channels: JointChannels) -> Self {
        self.joints.insert(channels.joint, channels);
        self
    }

    /// Sets all three parts of a joint from evenly spaced frames, `rate` to the second.
    pub fn frames(
        self,
        joint: JointId,
        frames: &[Transform],
        rate: impl Into<f64>,
        ending: Ending,
    ) -> Self {
        let (rate, again) = (rate.into(), frames.first().filter(|_| ending == Ending::Wrapping));
        let keys = frames.iter().chain(again).enumerate();
        let channel =
            Channel::new(keys.map(|(frame, &value)| Key::new(frame as f64 / rate, value)));
        let channels = channel.and_then(|channel| JointChannels::split(joint, &channel));
        self.frame_rate(rate).or_fault(channels, Self::joint)
    }

    /// Sets a float channel that rides along. With a morph's whole name, it drives that morph.
    pub fn curve(mut self, name: impl Into<String>, channel: Channel<f32>) -> Self {
        self.curves.insert(name.into(), channel);
        self
    }

    /// Sets the length in seconds. By default it is the longest channel's.
    pub fn duration(self, seconds: impl Into<f64>) -> Self {
        Self { duration: Some(seconds.into()), ..self }
    }

    /// Sets the source's frames a second. By default the keys' times tell. It is doubled as often as
    /// it takes to follow the motion between frames within 0.1 % of the model's size.
    pub fn frame_rate(self, rate: impl Into<f64>) -> Self {
        Self { frame_rate: Some(rate.into()), ..self }
    }

    /// Sets the largest displacement, in metres, of points 3 cm from each joint. Both lengths grow
    /// with a model larger than 4 m, and shrink with one smaller than 0.5 m.
    pub fn tolerance(self, metres: f32) -> Self {
        Self { tolerance: metres, ..self }
    }

    /// Sets the model's size in metres, where its meshes reach well beyond its joints. By default it
    /// is the [skeleton's](Skeleton::size).
    pub fn model_size(self, metres: f32) -> Self {
        Self { model_size: metres, ..self }
    }

    /// Compresses the clip, decodes it and measures it. If the tolerance is out of reach, that is no
    /// error: [`Clip::accuracy`] tells.
    ///
    /// # Errors
    /// A joint is not the skeleton's, a setting is out of range, or the clip is beyond the
    /// [limits](crate::limits).
    pub fn build(mut self) -> Result<Clip> {
        self.check()?;
        let source: Vec<_> = self.joints.into_values().collect();
        let durations = source
            .iter()
            .map(JointChannels::duration)
            .chain(self.curves.values().map(Channel::duration));
        let end =
            self.duration.map_or(Ok(durations.max().unwrap_or_default()), Time::from_seconds)?;
        let grid =
            Grid::new(self.frame_rate.unwrap_or_else(|| Grid::rate_of(&key_times(&source))), end)?;
        let quality = Quality::new(self.tolerance, self.model_size);
        let (motion, accuracy) = compress(&source, &self.skeleton, grid, quality)?;
        let mut curves: Vec<_> =
            self.curves.into_iter().map(|(name, keys)| Curve::new(name, keys)).collect();
        curves.sort_by_key(|curve| curve.id);
        Ok(Clip(Arc::new(Shared {
            name: self.name,
            skeleton: self.skeleton,
            motion: Arc::new(motion),
            curves: curves.into(),
            accuracy,
        })))
    }

    fn check(&mut self) -> Result<()> {
        self.fault.take().map_or(Ok(()), Err)?;
        if !(self.tolerance > 0.0 && self.tolerance.is_finite()) {
            return Err(Error::number("a clip's tolerance", self.tolerance, "above 0 and finite"));
        }
        if !(self.model_size >= 0.0 && self.model_size.is_finite()) {
            return Err(Error::number("a model's size", self.model_size, "at least 0 and finite"));
        }
        self.joints.keys().try_for_each(|&joint| self.skeleton.check_joint(joint))
    }

    fn entry(&mut self, joint: JointId) -> &mut JointChannels {
        self.joints.entry(joint).or_insert_with(|| JointChannels::new(joint))
    }

    /// Goes on with `then`, or keeps the first error for `build`.
    fn or_fault<T>(self, result: Result<T>, then: impl FnOnce(Self, T) -> Self) -> Self {
        match result {
            Ok(value) => then(self, value),
            Err(error) => Self { fault: self.fault.or(Some(error)), ..self },
        }
    }
}
