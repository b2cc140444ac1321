//! Motion made for playback: compressed, immutable, and sampled without state.
//!
//! ```
//! # use sinew::{curve::*, glam::*, pose::*, *};
//! # let mut skeleton = Skeleton::builder();
//! # let lift = skeleton.add("Lift", None, Transform::IDENTITY);
//! # let skeleton = skeleton.build()?;
//! let rise = Channel::linear([(0.0, Vec3::ZERO), (2.0, Vec3::Y)])?;
//! let clip = Clip::builder("Rise", &skeleton).translation(lift, rise).build()?;
//!
//! let mut pose = Pose::new(&skeleton);
//! clip.sample(0.5, &mut pose)?;
//! assert!((pose.joint(lift).translation.y - 0.25).abs() < 1e-4);
//! # Ok::<(), Error>(())
//! ```

mod bake;
mod binding;
pub(crate) mod body;
mod builder;
mod channels;
mod compress;
mod extraction;
pub(crate) mod grid;
mod marker;
mod measure;
pub(crate) mod motion;
mod named_curve;
pub(crate) mod palettes;
mod quantise;
mod quantiser;
mod raw;
pub(crate) mod retarget;
pub(crate) mod retargetings;
mod root_motion;
pub(crate) mod root_track;
mod rounding;
mod sample;
mod segments;
mod stride;

use std::ops::Range;
use std::sync::Arc;

use body::Body;
pub use builder::{ClipBuilder, Ending};
pub use channels::JointChannels;
pub use marker::{Marker, MarkerRange};
pub(crate) use marker::{Markers, Stop};
pub use measure::Accuracy;
pub use named_curve::{Curve, CurveId};
pub use root_motion::{Extraction, RootMotion};
use root_track::RootTrack;
pub use stride::Stride;

use crate::curve::Animation;
use crate::error::ensure;
pub use crate::level::Level;
use crate::skin::Skin;
use crate::{Error, Result, Skeleton, Time, names};

/// The time that a clip takes to fade in, unless it is given another.
pub(crate) const FADE_IN: Time = Time::from_ticks(Time::SECOND.ticks() / 10);

/// A loop shorter than this is a single pose, which has nothing to repeat.
pub(crate) const SHORTEST_LOOP: Time = Time::from_ticks(Time::SECOND.ticks() / 1000);

/// `start`, or 0 if that would leave nothing to repeat before `end`.
fn usable_loop_start(start: Time, end: Time) -> Time {
    if end - start < SHORTEST_LOOP { Time::ZERO } else { start }
}

/// The motion of one skeleton. Immutable and shared: cloning is cheap.
///
/// Two clips are equal if one is a clone of the other.
#[derive(Clone)]
pub struct Clip(pub(crate) Arc<Shared>);

#[derive(Clone)]
pub(crate) struct Shared {
    pub name: String,
    pub skeleton: Skeleton,
    /// The body's, kept here since every update reads it.
    pub end: Time,
    pub body: Arc<Body>,
    /// The same motion at levels 1 and 2, for a low detail.
    pub spares: [Option<Arc<Body>>; 2],
    /// In order of id.
    pub curves: Arc<[Curve]>,
    pub markers: Markers,
    pub root: Option<Arc<RootTrack>>,
    /// The default times to fade in and out.
    pub fades: (Time, Time),
    pub looping: bool,
    /// 0, or at least `SHORTEST_LOOP` before `end`.
    pub loop_start: Time,
    pub stride: Option<Stride>,
    pub accuracy: Accuracy,
}

impl Clip {
    /// Starts a clip in which every joint is at rest.
    pub fn builder(name: impl Into<String>, skeleton: &Skeleton) -> ClipBuilder {
        ClipBuilder::new(name.into(), skeleton)
    }

    /// Builds an animation into a clip of the same name, as [`ClipBuilder::animation`] says.
    ///
    /// # Errors
    /// A channel names no joint of the skeleton, or holds the wrong type.
    pub fn from_animation(animation: &Animation, skeleton: &Skeleton) -> Result<Self> {
        Self::builder(animation.name(), skeleton).animation(animation).build()
    }

    /// Starts a level-0 clip with all that this one has, to change it. Building compresses it again.
    pub fn to_builder(&self) -> ClipBuilder {
        ClipBuilder::from_clip(self)
    }

    /// The same motion under another name. Like the other `with_` methods, it gives a new clip that
    /// shares this one's frames; the asset's own clip stays as it is.
    #[must_use]
    pub fn with_name(&self, name: impl Into<String>) -> Self {
        self.changed(|shared| shared.name = name.into())
    }

    /// The clip with one more marker, at a time in seconds.
    ///
    /// # Errors
    /// The time is outside the clip.
    #[doc(alias = "add_event")]
    pub fn with_marker(&self, name: impl Into<String>, seconds: impl Into<f64>) -> Result<Self> {
        let mut markers = self.0.markers.clone();
        markers.add_points([(name.into(), Time::from_seconds(seconds)?)], self.end())?;
        Ok(self.changed(|shared| shared.markers = markers))
    }

    /// The clip with one more [range](MarkerRange), between two times in seconds.
    ///
    /// # Errors
    /// A time is outside the clip, the range is empty, or the clip has 32 already.
    pub fn with_range(
        &self,
        name: impl Into<String>,
        seconds: Range<impl Into<f64>>,
    ) -> Result<Self> {
        let span = [Time::from_seconds(seconds.start)?, Time::from_seconds(seconds.end)?];
        let mut markers = self.0.markers.clone();
        markers.add_range(name.into(), span, self.end())?;
        Ok(self.changed(|shared| shared.markers = markers))
    }

    /// The clip with other default times, in seconds, to fade in and out.
    ///
    /// # Errors
    /// A time is negative or not finite.
    pub fn with_fades(&self, fade_in: f32, fade_out: f32) -> Result<Self> {
        let fades = (Time::fade(fade_in)?, Time::fade(fade_out)?);
        Ok(self.changed(|shared| shared.fades = fades))
    }

    /// The clip, marked as one that is meant to loop or not.
    #[must_use]
    pub fn with_loop(&self, looping: bool) -> Self {
        self.changed(|shared| shared.looping = looping)
    }

    /// The clip with a start for its loop. What comes before that time is played only by a clip that
    /// does not repeat; one that does fires the markers there at the loop's start. A start within 1 ms
    /// of the end leaves nothing to repeat, and counts as 0.
    ///
    /// # Errors
    /// The time is neither 0 nor inside the clip.
    pub fn with_loop_start(&self, start: Time) -> Result<Self> {
        ensure!(
            start == Time::ZERO || (Time::ZERO..self.end()).contains(&start),
            "the loop of clip {:?} cannot start at {} s, since the clip lasts {} s",
            self.name(),
            start.seconds(),
            self.duration()
        );
        Ok(self.changed(|shared| shared.loop_start = usable_loop_start(start, shared.end)))
    }

    /// The clip without its root motion, so that it plays in place.
    #[must_use]
    pub fn without_root_motion(&self) -> Self {
        self.changed(|shared| shared.root = None)
    }

    /// The clip, compressed again, with a joint's travel moved out of the pose and into
    /// [root motion](crate::Player::root_motion).
    ///
    /// # Errors
    /// The clip is not at level 0 or has root motion already, or the joint is another skeleton's.
    pub fn with_root_motion(&self, from: impl Into<Extraction>) -> Result<Self> {
        self.require_parent_space("extracting root motion")?;
        self.to_builder().root_motion(from).build()
    }

    /// The name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The skeleton that the clip moves.
    #[must_use]
    pub fn skeleton(&self) -> &Skeleton {
        &self.0.skeleton
    }

    /// The length in seconds. A single pose has 0. A loop's period is this, less its
    /// [start](Self::loop_start).
    #[must_use]
    pub fn duration(&self) -> f32 {
        self.end().seconds() as f32
    }

    /// The exact length.
    #[must_use]
    #[inline]
    pub fn end(&self) -> Time {
        self.0.end
    }

    /// How much of a frame's work is done in advance.
    #[must_use]
    #[inline]
    pub fn level(&self) -> Level {
        self.body().level()
    }

    /// The default time to fade in, in seconds: 0.1 unless it was [set](Self::with_fades).
    #[must_use]
    pub fn fade_in(&self) -> f32 {
        self.0.fades.0.seconds() as f32
    }

    /// The default time to fade out, in seconds: 0 unless it was [set](Self::with_fades).
    #[must_use]
    pub fn fade_out(&self) -> f32 {
        self.0.fades.1.seconds() as f32
    }

    /// Whether it is [meant to loop](crate::Play::as_marked), as a recipe can say.
    #[must_use]
    pub fn is_loop(&self) -> bool {
        self.0.looping
    }

    /// Where each pass starts when it loops or ping-pongs: 0 unless it was [set](Self::with_loop_start).
    #[must_use]
    #[inline]
    pub fn loop_start(&self) -> Time {
        self.0.loop_start
    }

    /// The markers, in order of time.
    #[must_use]
    #[inline]
    pub fn markers(&self) -> &[Marker] {
        self.0.markers.points()
    }

    /// The marker ranges, in the order added.
    #[must_use]
    #[inline]
    pub fn ranges(&self) -> &[MarkerRange] {
        self.0.markers.ranges()
    }

    /// Whether the clip's travel is kept apart from its pose.
    #[must_use]
    #[inline]
    pub fn has_root_motion(&self) -> bool {
        self.0.root.is_some()
    }

    /// The root motion from the clip's start to a time, which is clamped to the clip.
    #[must_use]
    pub fn root_motion_at(&self, time: Time) -> RootMotion {
        self.root_track().map_or(RootMotion::NONE, |root| root.between(Time::ZERO, time))
    }

    /// The number of stored frames, with the first and the last.
    #[must_use]
    pub fn frame_count(&self) -> usize {
        self.frame_times().len()
    }

    /// Stored frames a second.
    #[must_use]
    pub fn frame_rate(&self) -> f32 {
        self.body().grid().rate() as f32
    }

    /// When each frame is: evenly spaced, but for the last, which is at the clip's end.
    pub fn frame_times(&self) -> impl ExactSizeIterator<Item = Time> + Clone + use<> {
        self.body().grid().times().take(if self.end() == Time::ZERO { 1 } else { usize::MAX })
    }

    /// The memory that the clip takes.
    #[must_use]
    pub fn size_in_bytes(&self) -> usize {
        let curves: usize = self.curves().iter().map(Curve::size_in_bytes).sum();
        let root = self.root_track().map_or(0, RootTrack::size_in_bytes);
        size_of::<Shared>()
            + self.bodies().map(Body::size_in_bytes).sum::<usize>()
            + curves
            + self.0.markers.size_in_bytes()
            + root
    }

    /// How far the clip is from its source, as measured when it was built.
    #[must_use]
    pub fn accuracy(&self) -> Accuracy {
        self.0.accuracy
    }

    /// The float channels that ride along: morph weights, and a game's own values.
    #[must_use]
    pub fn curves(&self) -> &[Curve] {
        &self.0.curves
    }

    /// The curve of this name.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest.
    pub fn curve(&self, name: &str) -> Result<&Curve> {
        Ok(&self.curves()[names::find("curve", name, self.curves().iter().map(Curve::name))?])
    }

    #[inline]
    pub(crate) fn body(&self) -> &Body {
        &self.0.body
    }

    /// The highest level that it has up to `level`, or else its own.
    #[inline]
    pub(crate) fn body_for(&self, level: Level) -> &Body {
        self.0.spares[..level as usize].iter().flatten().next_back().unwrap_or(&self.0.body)
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.0.spares.iter().flatten().chain([&self.0.body]).map(Arc::as_ref)
    }

    #[inline]
    pub(crate) fn root_track(&self) -> Option<&RootTrack> {
        self.0.root.as_deref()
    }

    pub(crate) fn curve_with(&self, id: CurveId) -> Option<&Curve> {
        self.curves().binary_search_by_key(&id, Curve::id).ok().map(|index| &self.curves()[index])
    }

    #[inline]
    pub(crate) fn stops(&self) -> &[Stop] {
        self.0.markers.stops()
    }

    pub(crate) fn with_markers(&self, markers: Markers) -> Self {
        self.changed(|shared| shared.markers = markers)
    }

    fn changed(&self, change: impl FnOnce(&mut Shared)) -> Self {
        let mut shared = Shared::clone(&self.0);
        change(&mut shared);
        Self(Arc::new(shared))
    }

    #[inline]
    pub(crate) fn require_parent_space(&self, feature: &'static str) -> Result<()> {
        match self.level() {
            Level::ParentSpace => Ok(()),
            found => Err(Error::Level {
                feature,
                clip: self.name().into(),
                found,
                needed: Level::ParentSpace,
            }),
        }
    }

    /// Refuses a clip for another skeleton, or one that holds another skin's palettes.
    pub(crate) fn check_skin(&self, skin: &Skin) -> Result<()> {
        self.check_skeleton(skin.skeleton())?;
        match self.body_for(Level::ShaderReady) {
            Body::Palettes(own) if own.skin.fingerprint() != skin.fingerprint() => {
                Err(Error::Invalid(format!(
                    "clip {:?} holds the palettes of another skin; bake it for this one",
                    self.name()
                )))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn check_skeleton(&self, skeleton: &Skeleton) -> Result<()> {
        if skeleton == self.skeleton() { Ok(()) } else { Err(self.misfit()) }
    }

    #[cold]
    fn misfit(&self) -> Error {
        let name = self.name();
        if self.skeleton() == crate::rig::standard_skeleton() {
            return Error::Invalid(format!(
                "clip {name:?} is a library's; add the library with `with_pack`, and take the clip from the result"
            ));
        }
        Error::WrongSkeleton { item: format!("clip {name:?}") }
    }
}

impl PartialEq for Clip {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Clip {}

impl std::fmt::Debug for Clip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Clip({:?}, {} s)", self.name(), self.duration())
    }
}
