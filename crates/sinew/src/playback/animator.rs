//! Playing animations that have no skeleton.

use std::sync::Arc;

use super::Play;
use super::clock::Course;
use super::play::CheckedPlay;
use super::timeline::{Flow, Playable, Timeline};
use crate::clip::Stop;
use crate::curve::{Animation, Value};
use crate::error::ensure;
use crate::{Error, Result, Time, names};

/// Plays a set of [`Animation`]s by name, with no skeleton: a door, a camera, a colour.
///
/// It has a [`Player`](crate::Player)'s clock and cross-fades. An [inertial](Play::inertial) transition is a
/// cross-fade that starts and ends softly. Clones share the animations.
///
/// ```
/// use sinew::curve::{Animation, Channel};
/// use sinew::player::{Animator, Play};
///
/// let open = Animation::new("Open").with("angle", Channel::linear([(0.0, 0.0), (2.0, 90.0)])?);
/// let mut door = Animator::new([open])?;
/// door.play("Open", Play::once())?;
/// door.update(0.5)?;
/// assert_eq!(door.value::<f32>("angle")?, 22.5);
/// # Ok::<(), sinew::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Animator {
    animations: Arc<[Animation]>,
    timeline: Timeline<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    index: usize,
    end: Time,
}

impl Animator {
    /// An animator that plays nothing yet.
    ///
    /// # Errors
    /// Two animations have the same name.
    pub fn new(animations: impl IntoIterator<Item = Animation>) -> Result<Self> {
        let animations: Arc<[Animation]> = animations.into_iter().collect();
        let mut seen = std::collections::HashSet::new();
        for name in animations.iter().map(Animation::name) {
            ensure!(seen.insert(name), "two animations are named {name:?}");
        }
        let mut timeline = Timeline::new(true);
        timeline.queue.to_mut().make_room(4);
        Ok(Self { animations, timeline })
    }

    /// The animations.
    #[must_use]
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// Plays an animation from its start: with a cut, unless `how` has a fade.
    ///
    /// # Errors
    /// There is no such animation, or a number in `how` is out of range.
    pub fn play(&mut self, name: &str, how: Play) -> Result<()> {
        let (entry, how) = self.request(name, how)?;
        self.timeline.queue.clear();
        self.timeline.start(entry, how, false, false);
        Ok(())
    }

    /// As [`play`](Self::play), unless that animation is playing already.
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    pub fn change(&mut self, name: &str, how: Play) -> Result<()> {
        let (entry, how) = self.request(name, how)?;
        if !self.timeline.is_playing(&entry) {
            self.timeline.queue.clear();
            self.timeline.start(entry, how, false, true);
        }
        Ok(())
    }

    /// Plays an animation when the one before it next ends or loops.
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    pub fn queue(&mut self, name: &str, how: Play) -> Result<()> {
        let request = self.request(name, how)?;
        self.timeline.queue.to_mut().push(request);
        if self.timeline.is_finished() {
            let (entry, how) = self.timeline.queue.to_mut().remove(0);
            self.timeline.start(entry, how, false, false);
        }
        Ok(())
    }

    /// Cuts to a time in the animation.
    ///
    /// # Errors
    /// The time is not finite.
    pub fn seek(&mut self, seconds: impl Into<f64>) -> Result<()> {
        self.timeline.seek(Time::from_seconds(seconds)?);
        Ok(())
    }

    /// Changes the animation's [speed](Play::speed). 0 pauses it.
    ///
    /// # Errors
    /// The speed is not from -1,000 to 1,000.
    pub fn set_speed(&mut self, speed: f32) -> Result<()> {
        self.timeline.set_speed(speed)
    }

    /// Lets `seconds` pass.
    ///
    /// # Errors
    /// The step is negative, not finite, or more than a million loops.
    pub fn update(&mut self, seconds: impl Into<f64>) -> Result<()> {
        let mut left = Time::step(seconds.into())?;
        self.timeline.check_step(left)?;
        while left > Time::ZERO {
            let step = self.timeline.time_to_next_event(Flow::default(), left);
            if let Some((entry, how)) =
                self.timeline.advance::<false>(Flow::default(), step, |_, _, _| {})
            {
                self.timeline.start(entry, how, false, false);
            }
            left -= step;
        }
        Ok(())
    }

    /// The animation last asked for.
    #[must_use]
    pub fn animation(&self) -> Option<&Animation> {
        self.timeline.current().map(|track| &self.animations[track.source.index])
    }

    /// Where that animation is, in seconds.
    #[must_use]
    pub fn time(&self) -> f32 {
        self.timeline.current().map_or(0.0, |track| track.clock.time().seconds() as f32)
    }

    /// Whether there is no animation, or it has played to its end.
    #[must_use]
    pub fn is_finished(&self) -> bool {
        self.timeline.is_finished()
    }

    /// A channel's value now, blended over the animations in a fade that have it.
    ///
    /// # Errors
    /// Nothing plays, what plays has no such channel, or the channel holds another type.
    pub fn value<T: Value>(&self, channel: &str) -> Result<T> {
        let mut value = None::<T>;
        let mut total = 0.0;
        for (track, weight) in self.timeline.weighted() {
            let animation = &self.animations[track.source.index];
            if animation.has(channel) {
                let sampled = animation.channel::<T>(channel)?.sample_at(track.clock.time);
                total += weight;
                value = Some(value.map_or(sampled, |value| value.mix(sampled, weight / total)));
            }
        }
        match (value, self.timeline.current()) {
            (Some(value), _) => Ok(value),
            (None, Some(track)) => Ok(self.animations[track.source.index]
                .channel(channel)?
                .sample_at(track.clock.time)),
            (None, None) => {
                Err(Error::Invalid(format!("nothing plays, so {channel:?} has no value yet")))
            }
        }
    }

    fn request(&self, name: &str, how: Play) -> Result<(Entry, CheckedPlay)> {
        ensure!(!how.is_mirrored(), "an animation with no skeleton has no sides to mirror");
        let index = names::find("animation", name, self.animations.iter().map(Animation::name))?;
        Ok((Entry { index, end: self.animations[index].end() }, how.checked()?))
    }
}

impl Course for Entry {
    fn end(&self) -> Time {
        self.end
    }

    fn loop_start(&self) -> Time {
        Time::ZERO
    }

    fn stops(&self) -> &[Stop] {
        &[]
    }
}

impl Playable for Entry {
    fn fades(&self) -> (Time, Time) {
        (Time::ZERO, Time::ZERO)
    }
}
