use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::compress::{Draft, Quality, compress, key_times};
use super::grid::Grid;
use super::measure::Gauge;
use super::root_track::RootTrack;
use super::{Accuracy, Clip, Curve, Extraction, JointChannels, Markers, Shared, binding};
use crate::curve::{Animation, Channel, Key};
use crate::error::ensure;
use crate::{Error, JointId, Result, Skeleton, Time, Transform};

/// What follows the last of a list of frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    reaches: BTreeMap<JointId, f32>,
    markers: Vec<(String, f64)>,
    extraction: Option<Extraction>,
    /// The clip that this was started from.
    original: Option<Clip>,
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
            reaches: BTreeMap::new(),
            markers: Vec::new(),
            extraction: None,
            original: None,
            fault: None,
        }
    }

    pub(super) fn from_clip(clip: &Clip) -> Self {
        let Accuracy { tolerance, model_size, .. } = clip.accuracy();
        let curves =
            clip.curves().iter().map(|curve| (curve.name().to_owned(), curve.channel().clone()));
        let markers = clip
            .markers()
            .iter()
            .map(|marker| (marker.name().into(), marker.exact_time().seconds()));
        Self {
            joints: clip
                .channels()
                .into_iter()
                .map(|channels| (channels.joint, channels))
                .collect(),
            curves: curves.collect(),
            markers: markers.collect(),
            duration: Some(clip.end().seconds()),
            frame_rate: Some(clip.body().grid().rate()),
            tolerance: tolerance / Quality::scale(model_size),
            model_size,
            original: Some(clip.clone()),
            ..Self::new(clip.name().to_owned(), clip.skeleton())
        }
    }

    /// Takes an animation's channels and its length. A channel's name says what it moves:
    ///
    /// | Name | Holds | Moves |
    /// |---|---|---|
    /// | `Hand.translation`, `Hand.scale` | `Vec3` | that part of the joint `Hand` |
    /// | `Hand.rotation` | `Quat` | its rotation |
    /// | `Hand` | `Transform` or `Mat4` | all of it |
    /// | any other | `f32` | nothing: it rides along as a [curve](Self::curve) |
    pub fn animation(self, animation: &Animation) -> Self {
        let (empty, skeleton) =
            (Self::new(self.name.clone(), &self.skeleton), self.skeleton.clone());
        binding::bind(self, animation, &skeleton)
            .unwrap_or_else(|error| Self { fault: Some(error), ..empty })
    }

    /// Adds a marker, at a time in seconds.
    pub fn marker(mut self, name: impl Into<String>, seconds: impl Into<f64>) -> Self {
        self.markers.push((name.into(), seconds.into()));
        self
    }

    /// Moves a joint's travel out of the pose and into [root motion](crate::Player::root_motion).
    pub fn root_motion(self, from: impl Into<Extraction>) -> Self {
        Self { extraction: Some(from.into()), ..self }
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

    /// Sets the source's frames a second. By default the keys' times tell.
    ///
    /// The way between frames is bent, and if need be the rate is doubled, to follow the motion within
    /// 0.1 % of the model's size. Only a source with a stated rate and nothing but linear keys on its frames, as
    /// captured motion has, keeps its rate regardless: it says nothing about what lies between.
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

    /// Sets how far from a joint its vertices lie, in metres in its own space, so that the motion
    /// between frames is followed out there too: at the tip of a sword or the edge of a door.
    pub fn reach(mut self, joint: JointId, metres: f32) -> Self {
        self.reaches.insert(joint, metres);
        self
    }

    /// Compresses the clip, decodes it and measures it. If the tolerance is out of reach, that is no
    /// error: [`Clip::accuracy`] tells.
    ///
    /// # Errors
    /// A joint is not the skeleton's, a setting is out of range, or the clip is beyond the
    /// [limits](crate::limits).
    pub fn build(mut self) -> Result<Clip> {
        self.check()?;
        let mut source: Vec<_> = std::mem::take(&mut self.joints).into_values().collect();
        let durations = source
            .iter()
            .map(JointChannels::duration)
            .chain(self.curves.values().map(Channel::duration));
        let end =
            self.duration.map_or(Ok(durations.max().unwrap_or_default()), Time::from_seconds)?;
        let keys = key_times(&source);
        let mut grid = Grid::new(self.frame_rate.unwrap_or_else(|| Grid::rate_of(&keys)), end)?;
        let mut quality = Quality::new(self.tolerance, self.model_size);
        if self.frame_rate.is_some() && source.iter().all(|channels| channels.is_sampled_on(grid)) {
            quality.between_frames = f32::INFINITY;
        }
        let fit = |source: &Vec<JointChannels>, grid| {
            let gauge = &mut Gauge::new(source, &self.skeleton);
            self.reaches.iter().for_each(|(&joint, &metres)| gauge.set_reach(joint, metres));
            compress(gauge, &keys, grid, quality, |_| {
                Ok(Draft { channels: Cow::Borrowed(source), in_model: None })
            })
        };
        // Extraction keeps only what is on its frames, so they must follow the motion first.
        let mut lost = 0.0;
        let mut following = grid;
        if self.extraction.is_some() && quality.between_frames.is_finite() {
            let (body, accuracy) = fit(&source, grid)?;
            grid = body.grid();
            following = body.straight_grid();
            lost = accuracy.between_frames;
        }
        let root = self.root_track(&mut source, following, &keys)?;
        let (body, mut accuracy) = fit(&source, grid)?;
        accuracy.between_frames = accuracy.between_frames.max(lost);

        let markers = markers(self.markers, self.original.as_ref(), end)?;
        let mut curves: Vec<_> =
            self.curves.into_iter().map(|(name, keys)| Curve::new(name, keys)).collect();
        curves.sort_by_key(Curve::id);
        let loop_start = self.original.as_ref().map_or(Time::ZERO, Clip::loop_start);
        Ok(Clip(Arc::new(Shared {
            name: self.name,
            skeleton: self.skeleton,
            end,
            body: Arc::new(body),
            spares: Default::default(),
            curves: curves.into(),
            markers,
            root,
            fades: self.original.as_ref().map_or((super::FADE_IN, Time::ZERO), |clip| clip.0.fades),
            looping: self.original.as_ref().is_some_and(Clip::is_loop),
            loop_start: super::usable_loop_start(loop_start, end),
            stride: self.original.as_ref().filter(|clip| clip.end() == end).and_then(Clip::stride),
            accuracy: self.original.map_or(accuracy, |clip| clip.accuracy().plus(&accuracy)),
        })))
    }

    fn root_track(
        &self,
        source: &mut Vec<JointChannels>,
        grid: Grid,
        keys: &[Time],
    ) -> Result<Option<Arc<RootTrack>>> {
        let kept = self.original.as_ref().and_then(|clip| clip.0.root.clone());
        let Some(how) = self.extraction else { return Ok(kept) };
        ensure!(kept.is_none(), "clip {:?} has root motion already", self.name);
        self.skeleton.check_joint(how.joint)?;
        let mut times: Vec<_> = grid.times().chain(grid.off_frame(keys)).collect();
        times.sort_unstable();
        times.dedup();
        Ok(Some(Arc::new(RootTrack::extract(how, source, &self.skeleton, &times)?)))
    }

    fn check(&mut self) -> Result<()> {
        self.fault.take().map_or(Ok(()), Err)?;
        if !(self.tolerance > 0.0 && self.tolerance.is_finite()) {
            return Err(Error::number("a clip's tolerance", self.tolerance, "above 0 and finite"));
        }
        if !(self.model_size >= 0.0 && self.model_size.is_finite()) {
            return Err(Error::number("a model's size", self.model_size, "at least 0 and finite"));
        }
        if let Some(&reach) = self.reaches.values().find(|reach| !(0.0..=f32::MAX).contains(*reach))
        {
            return Err(Error::number("a joint's reach", reach, "at least 0 and finite"));
        }
        let mut joints = self.joints.keys().chain(self.reaches.keys());
        joints.try_for_each(|&joint| self.skeleton.check_joint(joint))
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

/// The `points`, and the ranges of the clip that the builder was started from.
fn markers(points: Vec<(String, f64)>, original: Option<&Clip>, end: Time) -> Result<Markers> {
    let mut markers = Markers::default();
    let points = points.into_iter().map(|(name, seconds)| Ok((name, Time::from_seconds(seconds)?)));
    markers.add_points(points.collect::<Result<Vec<_>>>()?, end)?;
    for range in original.into_iter().flat_map(Clip::ranges) {
        markers.add_range(range.name().into(), [range.start(), range.end()], end)?;
    }
    Ok(markers)
}
