use super::{Interpolation, Key, Value, bezier};
use crate::error::ensure;
use crate::{Error, Result, Time, limits, sort};

/// What a channel does outside its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// Holds the first key's value before it, and the last key's after it.
    #[default]
    Clamp,
    /// Runs to and fro between the first key and the last.
    PingPong,
    /// Repeats with this period, going from the last key round to the first in the time left over.
    Loop(Time),
}

/// Keys of one value, in order of time. There is always at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel<T> {
    keys: Vec<Key<T>>,
    times: Vec<Time>,
    wrap: Wrap,
}

impl<T: Value> Channel<T> {
    /// A channel that clamps. Keys are sorted by time; two at the same time make a jump.
    ///
    /// # Errors
    /// There is no key, or one has a time, value or handle that is not finite.
    pub fn new(keys: impl IntoIterator<Item = Key<T>>) -> Result<Self> {
        let mut keys: Vec<_> = keys.into_iter().collect();
        ensure!(!keys.is_empty(), "a channel needs at least one key");
        sort::by(&mut keys, |a, b| a.time().total_cmp(&b.time()));
        let times = keys.iter().map(checked_time).collect::<Result<_>>()?;
        Ok(Self { keys, times, wrap: Wrap::Clamp })
    }

    /// A channel of linear keys, from pairs of seconds and value.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn linear(keys: impl IntoIterator<Item = (f64, T)>) -> Result<Self> {
        Self::new(keys.into_iter().map(|(time, value)| Key::new(time, value)))
    }

    /// Makes the channel run to and fro between its first key and its last.
    #[must_use]
    pub fn ping_pong(self) -> Self {
        Self { wrap: Wrap::PingPong, ..self }
    }

    /// Makes the channel repeat every `period` seconds, going from its last key round to its first.
    ///
    /// # Errors
    /// The period is not positive, or is shorter than the time from the first key to the last.
    pub fn looping(self, period: impl Into<f64>) -> Result<Self> {
        self.with_wrap(Wrap::Loop(Time::from_seconds(period)?))
    }

    /// Sets what the channel does outside its keys.
    ///
    /// # Errors
    /// As for [`looping`](Self::looping).
    pub(crate) fn with_wrap(self, wrap: Wrap) -> Result<Self> {
        check_span(wrap, self.end() - self.start())?;
        Ok(Self { wrap, ..self })
    }

    /// The keys, in order of time.
    #[must_use]
    pub fn keys(&self) -> &[Key<T>] {
        &self.keys
    }

    /// The keys' times, in ticks.
    #[must_use]
    pub fn times(&self) -> &[Time] {
        &self.times
    }

    /// What the channel does outside its keys.
    #[must_use]
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The first key's time.
    #[must_use]
    pub fn start(&self) -> Time {
        self.times[0]
    }

    /// The last key's time.
    #[must_use]
    pub fn end(&self) -> Time {
        self.times[self.times.len() - 1]
    }

    /// When the channel has shown all that it does: at its last key, or after one whole cycle.
    #[must_use]
    pub fn duration(&self) -> Time {
        match self.wrap {
            Wrap::Clamp => self.end().max(Time::ZERO),
            Wrap::PingPong => (self.end() - self.start()) + (self.end() - self.start()),
            Wrap::Loop(period) => period,
        }
    }

    /// Adds a key, in place of any at the same time.
    ///
    /// # Errors
    /// The key is not finite, or would make the channel longer than its loop.
    pub fn insert(&mut self, key: Key<T>) -> Result<()> {
        let time = checked_time(&key)?;
        check_span(self.wrap, self.end().max(time) - self.start().min(time))?;
        let same = self.times.partition_point(|&t| t < time)..self.keys_up_to(time);
        self.times.splice(same.clone(), [time]);
        self.keys.splice(same, [key]);
        Ok(())
    }

    /// Takes out the key at `index`. Gives `None` if there is no such key, or it is the only one.
    pub fn remove(&mut self, index: usize) -> Option<Key<T>> {
        (index < self.keys.len() && self.keys.len() > 1).then(|| {
            self.times.remove(index);
            self.keys.remove(index)
        })
    }

    /// The channel with `change` applied to every key's value and handles.
    ///
    /// # Errors
    /// A changed value is not finite.
    pub fn map<U: Value>(&self, change: impl Fn(T) -> U) -> Result<Channel<U>> {
        Channel::new(self.keys.iter().map(|key| key.map(&change)))?.with_wrap(self.wrap)
    }

    /// Whether the value never changes.
    #[must_use]
    pub fn is_constant(&self) -> bool {
        let first = self.keys[0].value();
        let mut handles = self.keys.iter().filter_map(Key::handles).flatten();
        self.keys.iter().all(|key| key.value() == first)
            && handles.all(|handle| handle.value == first)
    }

    /// Whether the value ever jumps: after a step key, or between two keys at the same time.
    #[must_use]
    pub fn has_steps(&self) -> bool {
        let wraps = matches!(self.wrap, Wrap::Loop(_));
        (0..self.keys.len() as isize - isize::from(!wraps)).any(|index| {
            let ((start, from), (end, to)) = (self.key(index), self.key(index + 1));
            let jumps = start == end || from.interpolation() == Interpolation::Step;
            jumps && from.value() != to.value()
        })
    }

    /// Whether it has steps that are more than an exporter's rounding, and so must keep their times.
    pub(crate) fn jumps(&self) -> bool {
        const NOISE: f32 = 1e-5;
        let Some(first) = self.keys.first().map(|key| key.value().to_parts()) else { return false };
        let strays = |key: &Key<T>| {
            let own = key.value().parts_near(&first);
            own.as_ref().iter().zip(first.as_ref()).any(|(own, first)| (own - first).abs() > NOISE)
        };
        self.has_steps() && self.keys.iter().any(strays)
    }

    /// The value at a time in seconds. NaN counts as 0.
    #[must_use]
    pub fn sample(&self, seconds: impl Into<f64>) -> T {
        self.sample_at(Time::from_seconds(seconds.into().clamp(-1e9, 1e9)).unwrap_or_default())
    }

    /// The value at an exact time.
    #[must_use]
    pub fn sample_at(&self, time: Time) -> T {
        if let [only] = &self.keys[..]
            && only.handles().is_none()
        {
            return T::from_parts(only.value().to_parts());
        }
        let time = self.wrapped(time);
        let index = self.keys_up_to(time) as isize - 1;
        let ((start, from), (end, to)) = (self.key(index), self.key(index + 1));
        if time <= start || time >= end {
            return T::from_parts(from.value().to_parts());
        }
        let t = (time - start).fraction_of(end - start);
        match from.interpolation() {
            Interpolation::Step => T::from_parts(from.value().to_parts()),
            Interpolation::Linear => from.value().mix(to.value(), t),
            Interpolation::Eased(ease) => from.value().mix(to.value(), ease.apply(t)),
            Interpolation::Bezier => self.along_bezier(index, t.into()),
        }
    }

    /// The times after 0 and up to `end` at which the value may differ from a tick before by a jump,
    /// in every cycle of a channel that repeats. They are in no order.
    pub(crate) fn jump_times(&self, end: Time) -> Result<Vec<Time>> {
        if !self.has_steps() {
            return Ok(Vec::new());
        }
        let (mut cycle, period) = (self.times.clone(), self.duration().ticks());
        if self.wrap == Wrap::PingPong {
            // On the way back, a key's value lasts up to and including its time.
            cycle
                .extend(self.times.iter().map(|&key| self.end() + (self.end() - key) + Time::TICK));
        }
        if self.wrap != Wrap::Clamp && period > 0 {
            let repeats = end.ticks() / period + 1;
            let count = usize::try_from(repeats).unwrap_or(usize::MAX).saturating_mul(cycle.len());
            limits::check("repeated keys of a channel that jumps", count, limits::FRAMES)?;
            let repeated = |key: &Time| {
                let first = key.ticks().rem_euclid(period);
                (0..repeats).map(move |repeat| Time::from_ticks(first + repeat * period))
            };
            cycle = cycle.iter().flat_map(repeated).collect();
        }
        cycle.retain(|&time| time > Time::ZERO && time <= end);
        Ok(cycle)
    }

    pub(crate) fn size_in_bytes(&self) -> usize {
        let handles: usize = self.keys.iter().filter_map(Key::handles).map(size_of_val).sum();
        size_of_val(&*self.keys) + size_of_val(&*self.times) + handles
    }

    fn keys_up_to(&self, time: Time) -> usize {
        self.times.partition_point(|&t| t <= time)
    }

    fn wrapped(&self, time: Time) -> Time {
        let (since, span) = ((time - self.start()).ticks(), (self.end() - self.start()).ticks());
        let since = match self.wrap {
            Wrap::Clamp => return time,
            Wrap::PingPong => span - (since.rem_euclid((2 * span).max(1)) - span).abs(),
            Wrap::Loop(period) => since.rem_euclid(period.ticks()),
        };
        self.start() + Time::from_ticks(since)
    }

    /// A key and its time. Beyond the ends, a loop's keys repeat and other channels' stand still.
    fn key(&self, index: isize) -> (Time, &Key<T>) {
        let count = self.keys.len() as isize;
        let (index, shift) = match self.wrap {
            Wrap::Loop(period) => {
                (index.rem_euclid(count), period.ticks() * index.div_euclid(count) as i64)
            }
            _ => (index.clamp(0, count - 1), 0),
        };
        (self.times[index as usize] + Time::from_ticks(shift), &self.keys[index as usize])
    }

    /// The value at the share `t` of the time from the key `index` to the next.
    fn along_bezier(&self, index: isize, t: f64) -> T {
        let ((start, from), (end, to)) = (self.key(index), self.key(index + 1));
        let span = (end - start).seconds();
        let first = from.value().to_parts();
        // With handles at both ends the author has chosen the way round, as glTF does.
        let last = match (from.handles(), to.handles()) {
            (Some(_), Some(_)) => to.value().parts_as_given(&first),
            _ => to.value().parts_near(&first),
        };
        let (reach_out, second) = self.handle(index, &first, 1, span);
        let (reach_in, third) = self.handle(index + 1, &last, -1, span);
        let u = bezier::solve(reach_out, 1.0 - reach_in, t);
        let mut parts = first;
        for (i, part) in parts.as_mut().iter_mut().enumerate() {
            let points = [&first, &second, &third, &last].map(|point| point.as_ref()[i].into());
            *part = bezier::evaluate(points, u) as f32;
        }
        T::from_parts(parts)
    }

    /// The handle on one `side` (-1 or 1) of the key `index`, whose value is `own`: how far it
    /// reaches, as a share of `span`, and its value.
    fn handle(&self, index: isize, own: &T::Parts, side: isize, span: f64) -> (f64, T::Parts) {
        let (_, key) = self.key(index);
        let Some(handles) = key.handles() else {
            return (1.0 / 3.0, self.automatic_handle(index, own, side as f64 * span / 3.0));
        };
        let handle = handles[usize::from(side > 0)];
        let reach = ((handle.time - key.time()) * side as f64 / span).max(0.0);
        let respelled = key.value().to_parts().as_ref() != own.as_ref();
        let mut parts =
            if respelled { handle.value.parts_near(own) } else { handle.value.parts_as_given(own) };
        if reach > 1.0 {
            for (part, own) in parts.as_mut().iter_mut().zip(own.as_ref()) {
                *part = own + (*part - own) / reach as f32;
            }
        }
        (reach.min(1.0), parts)
    }

    /// The point `offset` seconds along the smooth tangent at the key `index`.
    fn automatic_handle(&self, index: isize, own: &T::Parts, offset: f64) -> T::Parts {
        let [(before, previous), (time, _), (after, next)] =
            [-1, 0, 1].map(|step| self.key(index + step));
        // A loop whose last key lands on its first has one key twice: look past the twin.
        let (before, previous) =
            if before == time { self.key(index - 2) } else { (before, previous) };
        let (after, next) = if after == time { self.key(index + 2) } else { (after, next) };
        let [previous, next] = [previous, next].map(|key| key.value().parts_near(own));
        let (left, right) = ((time - before).seconds(), (after - time).seconds());
        let mut parts = *own;
        for (i, part) in parts.as_mut().iter_mut().enumerate() {
            let arriving = f64::from(*part - previous.as_ref()[i]) / left;
            let leaving = f64::from(next.as_ref()[i] - *part) / right;
            if left > 0.0 && right > 0.0 && arriving * leaving > 0.0 {
                // Up to three times the gentler slope, a cubic cannot overshoot (Fritsch and Carlson).
                let limit = 3.0 * arriving.abs().min(leaving.abs());
                let slope = (arriving * left + leaving * right) / (left + right);
                *part += (slope.clamp(-limit, limit) * offset) as f32;
            }
        }
        parts
    }
}

fn checked_time<T: Value>(key: &Key<T>) -> Result<Time> {
    let time = key.time();
    if time.is_nan() || time.abs() > limits::SECONDS as f64 {
        return Err(Error::number("a key's time", time, "within a day of zero"));
    }
    ensure!(key.value().is_usable(), "the key at {time} s is not finite: {:?}", key.value());
    let mut handles = key.handles().into_iter().flatten();
    ensure!(
        handles.all(|handle| handle.time.is_finite() && handle.value.is_usable()),
        "the key at {time} s has a handle that is not finite"
    );
    Time::from_seconds(time)
}

fn check_span(wrap: Wrap, span: Time) -> Result<()> {
    match wrap {
        Wrap::Loop(period)
            if period <= Time::ZERO
                || period < span
                || period.seconds() > limits::SECONDS as f64 =>
        {
            let expected =
                "above 0, at most a day, and no less than the time from first key to last";
            Err(Error::number("a loop's period", period.seconds(), expected))
        }
        _ => Ok(()),
    }
}
