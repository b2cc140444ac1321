//! What a `.bbanim` is baked from.

use sinew::clip::Level;
use sinew::pose::{ModelPose, Pose};
use sinew::{Clip, Result, Time};

/// Motion of a model's skeleton. A converter has its source's keys, and need not make a clip of them.
pub trait Motion: Sync {
    /// What the file is named after.
    fn name(&self) -> &str;

    /// The length.
    fn end(&self) -> Time;

    /// Names and times, which become events.
    fn markers(&self) -> Vec<(&str, Time)>;

    /// Names, each with a start and an end, which become the events `name.begin` and `name.end`.
    fn ranges(&self) -> Vec<(&str, [Time; 2])>;

    /// Fills `model` with the pose at a time, using `scratch` as it likes.
    ///
    /// # Errors
    /// The poses are of another skeleton.
    fn sample(&self, time: Time, scratch: &mut Pose, model: &mut ModelPose) -> Result<()>;
}

impl Motion for Clip {
    fn name(&self) -> &str {
        self.name()
    }

    fn end(&self) -> Time {
        self.end()
    }

    fn markers(&self) -> Vec<(&str, Time)> {
        self.markers().iter().map(|marker| (marker.name(), marker.exact_time())).collect()
    }

    fn ranges(&self) -> Vec<(&str, [Time; 2])> {
        self.ranges().iter().map(|range| (range.name(), [range.start(), range.end()])).collect()
    }

    fn sample(&self, time: Time, scratch: &mut Pose, model: &mut ModelPose) -> Result<()> {
        self.sample_model_at(time, scratch, model)
    }
}

/// The clip with motion between its frames, where level 2 has only the nearest.
pub(super) fn smooth(clip: &Clip) -> Result<Clip> {
    if clip.level() == Level::ShaderReady { clip.to_builder().build() } else { Ok(clip.clone()) }
}
