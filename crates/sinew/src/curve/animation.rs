use std::any::{Any, type_name};
use std::fmt::Debug;

use super::{Channel, Value};
use crate::{Error, Result, Time, limits, names};

/// Named channels of keyframes, each of any [`Value`] type. It can be edited at any time.
///
/// Sample it, play a set of them with an [`Animator`](crate::player::Animator), or build it into a
/// [clip](crate::clip::ClipBuilder::animation) for a skeleton.
///
/// ```
/// use sinew::curve::{Animation, Channel};
/// use sinew::glam::Vec3;
///
/// let dawn = Animation::new("Dawn")
///     .with("colour", Channel::linear([(0.0, Vec3::ZERO), (4.0, Vec3::new(1.0, 0.5, 0.0))])?)
///     .with("fog", Channel::linear([(0.0, 1.0), (2.0, 0.0)])?);
/// assert_eq!(dawn.sample::<Vec3>("colour", 2.0)?, Vec3::new(0.5, 0.25, 0.0));
/// assert_eq!(dawn.duration(), 4.0);
/// # Ok::<(), sinew::Error>(())
/// ```
#[derive(Debug)]
pub struct Animation {
    name: String,
    channels: Vec<(String, Box<dyn AnyChannel>)>,
    end: Option<Time>,
}

trait AnyChannel: Any + Debug + Send + Sync {
    fn duration(&self) -> Time;
    fn value_type(&self) -> &'static str;
    fn boxed(&self) -> Box<dyn AnyChannel>;
}

impl<T: Value> AnyChannel for Channel<T> {
    fn duration(&self) -> Time {
        Channel::duration(self)
    }

    fn value_type(&self) -> &'static str {
        short_name::<T>()
    }

    fn boxed(&self) -> Box<dyn AnyChannel> {
        Box::new(self.clone())
    }
}

fn short_name<T>() -> &'static str {
    type_name::<T>().rsplit("::").next().unwrap_or_default()
}

impl Animation {
    /// An animation with no channels.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), channels: Vec::new(), end: None }
    }

    /// As [`insert`](Self::insert), for a chain of calls.
    #[must_use]
    pub fn with<T: Value>(mut self, name: impl Into<String>, channel: Channel<T>) -> Self {
        self.insert(name, channel);
        self
    }

    /// Sets the length in seconds. By default it is the longest channel's.
    ///
    /// # Errors
    /// It is negative, not finite or over a day.
    pub fn with_duration(self, seconds: impl Into<f64>) -> Result<Self> {
        let seconds = seconds.into();
        if !(0.0..=limits::SECONDS as f64).contains(&seconds) {
            return Err(Error::number("an animation's length", seconds, "from 0 s to a day"));
        }
        Ok(Self { end: Some(Time::from_seconds(seconds)?), ..self })
    }

    /// Adds a channel, in place of any of that name.
    pub fn insert<T: Value>(&mut self, name: impl Into<String>, channel: Channel<T>) {
        let name = name.into();
        self.remove(&name);
        self.channels.push((name, Box::new(channel)));
    }

    /// Takes out a channel. Returns whether there was one.
    pub fn remove(&mut self, name: &str) -> bool {
        self.position(name).map(|index| self.channels.remove(index)).is_some()
    }

    /// The animation's name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The channels' names.
    pub(crate) fn channel_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.channels.iter().map(|(name, _)| name.as_str())
    }

    /// Whether there is a channel of this name.
    #[must_use]
    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// The length in seconds.
    #[must_use]
    pub fn duration(&self) -> f32 {
        self.end().seconds() as f32
    }

    /// The exact length.
    #[must_use]
    pub fn end(&self) -> Time {
        let longest = || self.channels.iter().map(|(_, channel)| channel.duration()).max();
        self.end.or_else(longest).unwrap_or_default()
    }

    /// A channel of values of type `T`.
    ///
    /// # Errors
    /// There is no such channel, or it holds another type.
    pub fn channel<T: Value>(&self, name: &str) -> Result<&Channel<T>> {
        let found = &*self.channels[self.find(name)?].1;
        (found as &dyn Any).downcast_ref().ok_or_else(|| wrong_type::<T>(name, found.value_type()))
    }

    /// A channel, to edit its keys.
    ///
    /// # Errors
    /// As for [`channel`](Self::channel).
    pub fn channel_mut<T: Value>(&mut self, name: &str) -> Result<&mut Channel<T>> {
        let index = self.find(name)?;
        let found = &mut *self.channels[index].1;
        let holds = found.value_type();
        (found as &mut dyn Any).downcast_mut().ok_or_else(|| wrong_type::<T>(name, holds))
    }

    /// A channel's value at a time in seconds.
    ///
    /// # Errors
    /// As for [`channel`](Self::channel), or the time is not finite.
    pub fn sample<T: Value>(&self, name: &str, seconds: impl Into<f64>) -> Result<T> {
        Ok(self.channel(name)?.sample_at(Time::from_seconds(seconds)?))
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.channel_names().position(|own| own == name)
    }

    fn find(&self, name: &str) -> Result<usize> {
        self.position(name)
            .ok_or_else(|| names::not_found("channel", name, &Vec::from_iter(self.channel_names())))
    }
}

fn wrong_type<T>(name: &str, holds: &str) -> Error {
    Error::Invalid(format!("channel {name:?} holds {holds}, not {}", short_name::<T>()))
}

impl Clone for Animation {
    fn clone(&self) -> Self {
        let channels = self.channels.iter().map(|(name, channel)| (name.clone(), channel.boxed()));
        Self { name: self.name.clone(), channels: channels.collect(), end: self.end }
    }
}
