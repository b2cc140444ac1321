//! How to play a clip.

use super::speed::Speed;
use crate::curve::Ease;
use crate::machine::Repeat;
use crate::{Result, Time};

/// How to play a clip: `Play::looping().fade(0.2)`.
///
/// The numbers are checked by the call that takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Play {
    repeat: Repeat,
    speed: f32,
    start: Option<f32>,
    fade: Option<f32>,
    ease: Ease,
    inertial: bool,
    mirrored: bool,
    interpolated: bool,
}

impl Play {
    /// Plays to the end, and holds the last pose.
    pub const fn once() -> Self {
        Self::new(Repeat::Once)
    }

    /// Starts over at each end. It leaves out what is before the clip's
    /// [loop start](crate::Clip::loop_start).
    pub const fn looping() -> Self {
        Self::new(Repeat::Loop)
    }

    /// Turns round at the clip's end and at its [loop start](crate::Clip::loop_start).
    pub const fn ping_pong() -> Self {
        Self::new(Repeat::PingPong)
    }

    /// Loops if the clip [is a loop](crate::Clip::is_loop), and else plays once.
    pub fn as_marked(clip: &crate::Clip) -> Self {
        if clip.is_loop() { Self::looping() } else { Self::once() }
    }

    const fn new(repeat: Repeat) -> Self {
        Self {
            repeat,
            speed: 1.0,
            start: None,
            fade: None,
            ease: Ease::LINEAR,
            inertial: false,
            mirrored: false,
            interpolated: false,
        }
    }

    /// Cross-fades over this many seconds, while both clips keep moving. By default the time is the
    /// old clip's [`fade_out`](crate::Clip::fade_out) plus the new clip's
    /// [`fade_in`](crate::Clip::fade_in).
    pub const fn fade(self, seconds: f32) -> Self {
        Self { fade: Some(seconds), inertial: false, ..self }
    }

    /// Goes over to the clip in this many seconds, from a pose that keeps the momentum of all that the
    /// layer showed. Position and velocity are continuous, and only the new clip is sampled. The old
    /// clips stop at once, and fire no more events. It has no [easing](Self::ease).
    #[doc(alias = "inertialization", alias = "dead blending")]
    pub const fn inertial(self, seconds: f32) -> Self {
        Self { fade: Some(seconds), inertial: true, ..self }
    }

    /// Swaps left and right: in the pose, in root motion, and in the names of markers and curves.
    /// Joints are paired by their names, such as `Hand.L` and `Hand.R`.
    pub const fn mirrored(self) -> Self {
        Self { mirrored: true, ..self }
    }

    /// Shows the clip at once, with no fade.
    pub const fn cut(self) -> Self {
        self.fade(0.0)
    }

    /// Sets the pace of the fade, which is linear by default. A fade does not overshoot.
    pub const fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// Sets this clip's speed, from -1,000 to 1,000; 1 by default. A negative one plays backwards.
    pub const fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Starts this many seconds into the clip. By default a clip starts at its start, or at its end
    /// if it will run backwards.
    pub const fn start_at(self, seconds: f32) -> Self {
        Self { start: Some(seconds), ..self }
    }

    /// Makes a level-2 clip compute the poses between its frames, as the other levels always do,
    /// instead of lending out the nearest frame.
    pub const fn interpolated(self) -> Self {
        Self { interpolated: true, ..self }
    }

    #[inline]
    pub(crate) fn is_mirrored(&self) -> bool {
        self.mirrored
    }

    pub(crate) fn is_interpolated(&self) -> bool {
        self.interpolated
    }

    #[inline]
    pub(crate) fn checked(self) -> Result<CheckedPlay> {
        Ok(CheckedPlay {
            repeat: self.repeat,
            speed: Speed::new(self.speed)?.value,
            start: self.start.map(Time::from_seconds).transpose()?,
            fade: self.fade.map(Time::fade).transpose()?,
            ease: self.ease,
            inertial: self.inertial,
        })
    }
}

/// How a source starts, in numbers that are known to be sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CheckedPlay {
    pub repeat: Repeat,
    pub speed: f32,
    pub start: Option<Time>,
    pub fade: Option<Time>,
    pub ease: Ease,
    pub inertial: bool,
}

impl CheckedPlay {
    /// For a source that has no time.
    pub fn still(fade: Time, ease: Ease, inertial: bool) -> Self {
        Self { repeat: Repeat::Once, speed: 0.0, start: None, fade: Some(fade), ease, inertial }
    }

    pub fn pace_of_fade(&self) -> Ease {
        if self.inertial { Ease::SMOOTH } else { self.ease }
    }
}
