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

mod builder;
mod channels;
mod compress;
pub(crate) mod grid;
mod measure;
pub(crate) mod motion;
mod named_curve;
mod quantise;

use std::sync::Arc;

pub use builder::{ClipBuilder, Ending};
pub use channels::JointChannels;
pub use measure::Accuracy;
use motion::Motion;
pub use named_curve::Curve;

use crate::pose::Pose;
use crate::{Result, Skeleton, Time};

/// The motion of one skeleton. Immutable and shared: cloning is cheap.
///
/// Two clips are equal if one is a clone of the other.
#[derive(Clone)]
pub struct Clip(pub(crate) Arc<Shared>);

#[derive(Clone)]
pub(crate) struct Shared {
    pub name: String,
    pub skeleton: Skeleton,
    pub motion: Arc<Motion>,
    /// In order of id.
    pub curves: Arc<[Curve]>,
    pub accuracy: Accuracy,
}

impl Clip {
    /// Starts a clip in which every joint is at rest.
    pub fn builder(name: impl Into<String>, skeleton: &Skeleton) -> ClipBuilder {
        ClipBuilder::new(name.into(), skeleton)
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

    /// The length in seconds, which is also the period of a loop. A single pose has 0.
    #[must_use]
    pub fn duration(&self) -> f32 {
        self.end().seconds() as f32
    }

    /// The exact length.
    #[must_use]
    pub fn end(&self) -> Time {
        self.0.motion.grid.end()
    }

    /// The number of stored frames, with the first and the last.
    #[must_use]
    pub fn frame_count(&self) -> usize {
        self.frame_times().len()
    }

    /// Stored frames a second.
    #[must_use]
    pub fn frame_rate(&self) -> f32 {
        self.0.motion.grid.rate() as f32
    }

    /// When each frame is: evenly spaced, but for the last, which is at the clip's end.
    pub fn frame_times(&self) -> impl ExactSizeIterator<Item = Time> + Clone + use<> {
        self.0.motion.grid.times().take(if self.end() == Time::ZERO { 1 } else { usize::MAX })
    }

    /// The memory that the clip takes.
    #[must_use]
    pub fn size_in_bytes(&self) -> usize {
        let curves: usize = self.curves().iter().map(Curve::size_in_bytes).sum();
        size_of::<Shared>() + self.0.motion.size_in_bytes() + curves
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

    /// Fills `pose` with the clip at a time in seconds, which is clamped to the clip. Joints that the
    /// clip does not move go to rest. Any time costs the same, in any order.
    ///
    /// # Errors
    /// The time is not finite, or the pose is of another skeleton.
    #[inline]
    pub fn sample(&self, seconds: impl Into<f64>, pose: &mut Pose) -> Result<()> {
        self.sample_at(Time::from_seconds(seconds)?, pose)
    }

    /// As [`sample`](Self::sample), at an exact time.
    ///
    /// # Errors
    /// The pose is of another skeleton.
    pub fn sample_at(&self, time: Time, pose: &mut Pose) -> Result<()> {
        self.check_skeleton(pose.skeleton())?;
        self.0.motion.sample(time, self.skeleton().layout(), &mut pose.planes);
        Ok(())
    }

    /// The clip as editable keyframes in parent space, for each joint that is not always at rest.
    #[must_use]
    pub fn channels(&self) -> Vec<JointChannels> {
        self.0.motion.channels(self.skeleton())
    }

    #[inline]
    pub(crate) fn check_skeleton(&self, skeleton: &Skeleton) -> Result<()> {
        skeleton.check_same(self.skeleton(), || format!("clip {:?}", self.name()))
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
