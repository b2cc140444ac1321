//! Where one clip is, and what it passes as time goes by.

use super::speed::Speed;
use crate::Time;
use crate::clip::{SHORTEST_LOOP, Stop};
use crate::machine::{Cursor, Repeat};

/// What a clock runs along.
pub(crate) trait Course {
    fn end(&self) -> Time;

    /// Where a clock that repeats starts each pass: 0, or at least the shortest loop before the end.
    fn loop_start(&self) -> Time;

    /// In order, from 0 to the end.
    fn stops(&self) -> &[Stop];

    /// The earliest time of a clock with this `repeat`.
    #[inline]
    fn start(&self, repeat: Repeat) -> Time {
        if repeat == Repeat::Once { Time::ZERO } else { self.loop_start() }
    }

    /// The length of one pass.
    #[inline]
    fn length(&self, repeat: Repeat) -> Time {
        self.end() - self.start(repeat)
    }

    /// The number of stops before `time`.
    #[inline]
    fn stops_before(&self, time: Time) -> usize {
        self.stops().partition_point(|stop| stop.time < time)
    }
}

/// What moves a clock.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pace<'a> {
    /// Its own speed, the other way round if the whole player is `reversed`.
    Own { reversed: bool },
    /// A controller's state, which it follows.
    State(&'a Cursor),
}

impl Pace<'_> {
    #[inline]
    fn is_reversed(self) -> bool {
        matches!(self, Self::Own { reversed: true })
    }
}

/// Something that a clock has done.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Passing {
    /// It ran from one time to another, with no jump.
    Moved(Time, Time),
    /// It reached the marker of this index.
    Marker(u32),
    Loop,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// It was put where it is, so the markers here are still to fire.
    Placed,
    Running,
    /// It has reached an end at this very instant, and so still has its velocity.
    Arriving,
    /// It has stopped at an end, and said so.
    Ended,
}

/// Packed, so that a track's weight fills what would be padding.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed(4))]
pub(crate) struct Clock {
    /// From the course's [start](Course::start) to its end.
    pub time: Time,
    pub speed: Speed,
    pub repeat: Repeat,
    /// Whether a ping-pong is on its way back.
    pub returning: bool,
    pub status: Status,
}

impl Clock {
    pub fn new(
        course: &impl Course,
        repeat: Repeat,
        speed: Speed,
        start: Option<Time>,
        reversed: bool,
    ) -> Self {
        let mut clock =
            Self { time: Time::ZERO, speed, repeat, returning: false, status: Status::Placed };
        clock.fit(course);
        let usual_start = if clock.is_forward(reversed) { Time::ZERO } else { course.end() };
        clock.seek(course, start.unwrap_or(usual_start));
        clock
    }

    #[inline]
    pub fn time(&self) -> Time {
        self.time
    }

    #[inline]
    pub fn has_ended(&self) -> bool {
        matches!(self.status, Status::Arriving | Status::Ended)
    }

    /// Makes the clock sound for a course that it may not have been made for.
    pub fn fit(&mut self, course: &impl Course) {
        if course.end() < SHORTEST_LOOP {
            self.repeat = Repeat::Once;
        }
        self.time = self.time().max(course.start(self.repeat)).min(course.end());
        if self.has_ended() && self.repeat != Repeat::Once {
            self.status = Status::Running;
        }
    }

    /// Jumps to `time`. Outside the course, that is where the clock would be after running so far.
    /// To a clock that repeats, all from 0 to the loop's start is one instant.
    pub fn seek(&mut self, course: &impl Course, time: Time) {
        let start = course.start(self.repeat);
        let length = course.length(self.repeat).ticks();
        let offset = (time - time.clamp(Time::ZERO, start)).ticks();
        let offset = match self.repeat {
            _ if (0..=length).contains(&offset) => offset,
            Repeat::Once => offset.clamp(0, length),
            Repeat::Loop => offset.rem_euclid(length),
            Repeat::PingPong => {
                let past_turn = offset.rem_euclid(2 * length) - length;
                self.returning = past_turn > 0;
                length - past_turn.abs()
            }
        };
        self.time = start + Time::from_ticks(offset);
        self.status = Status::Placed;
    }

    /// The clip's seconds in one of the player's, with their sign.
    pub fn velocity(&self, reversed: bool) -> f32 {
        let size = if self.status == Status::Ended { 0.0 } else { self.speed.value.abs() };
        if self.is_forward(reversed) { size } else { -size }
    }

    /// The time until the clock next passes something: at least a tick, and at most `limit`.
    #[inline]
    pub fn time_to_next_event(&self, course: &impl Course, pace: Pace<'_>, limit: Time) -> Time {
        if self.status == Status::Placed {
            return Time::TICK;
        }
        let Some((_, gap)) = self.next_stop(course, self.is_forward(pace.is_reversed())) else {
            return limit;
        };
        // One that has ended is about to leave that end.
        let gap = if self.has_ended() { Time::TICK } else { gap };
        match pace {
            Pace::Own { .. } if { self.speed }.scale(limit) < gap => limit,
            Pace::Own { .. } => self.speed.step_for(gap),
            Pace::State(state) => {
                state.step_to(course.length(self.repeat), self.played(course) + gap).min(limit)
            }
        }
    }

    /// Lets `step` pass, which is at least a tick.
    #[inline]
    pub fn advance(
        &mut self,
        course: &impl Course,
        pace: Pace<'_>,
        step: Time,
        mut on: impl FnMut(Passing),
    ) {
        if self.status == Status::Placed {
            self.status = Status::Running;
            self.fire_markers(course, self.is_forward(pace.is_reversed()), &mut on);
        }
        let mut distance = self.distance(course, pace, step);
        while let forward = self.is_forward(pace.is_reversed())
            && let Some((stop, gap)) = self.next_stop(course, forward)
        {
            let from = self.time();
            let run = distance.min(gap);
            self.time = if forward { from + run } else { from - run };
            if run > Time::ZERO {
                self.status = Status::Running;
            }
            on(Passing::Moved(from, self.time));
            if distance < gap {
                return;
            }
            distance -= gap;
            if gap > Time::ZERO {
                self.fire_markers(course, forward, &mut on);
            }
            if stop == if forward { course.end() } else { course.start(self.repeat) } {
                self.reach_end(course, forward, &mut on);
            }
        }
    }

    /// As `advance`, for a step that is shorter than the time to the next event.
    #[inline(always)]
    pub fn coast(&mut self, course: &impl Course, pace: Pace<'_>, step: Time) {
        let distance = self.distance(course, pace, step).ticks() * i64::from(!self.has_ended());
        let signed = if self.is_forward(pace.is_reversed()) { distance } else { -distance };
        self.time = Time::from_ticks(self.time().ticks() + signed);
    }

    #[inline(always)]
    fn distance(&mut self, course: &impl Course, pace: Pace<'_>, step: Time) -> Time {
        match pace {
            Pace::Own { .. } => self.speed.scale(step),
            Pace::State(_) if self.speed.is_still() => Time::ZERO,
            // Where the state's pass has just been stretched, rounding may have set it back a tick.
            Pace::State(state) => {
                let played = state.played(course.length(self.repeat), step);
                (played - self.played(course)).max(Time::ZERO)
            }
        }
    }

    /// The distance from where this pass began, in a player that runs forwards.
    #[inline]
    fn played(&self, course: &impl Course) -> Time {
        if self.is_forward(false) {
            self.time() - course.start(self.repeat)
        } else {
            course.end() - self.time()
        }
    }

    fn reach_end(&mut self, course: &impl Course, forward: bool, on: &mut impl FnMut(Passing)) {
        on(if self.repeat == Repeat::Once { Passing::End } else { Passing::Loop });
        match self.repeat {
            Repeat::Once => self.status = Status::Arriving,
            Repeat::PingPong => self.returning = !self.returning,
            Repeat::Loop => {
                self.time = if forward { course.loop_start() } else { course.end() };
                self.fire_markers(course, forward, on);
            }
        }
    }

    #[inline]
    pub fn is_forward(&self, reversed: bool) -> bool {
        !(self.speed.is_backwards() ^ reversed ^ self.returning)
    }

    /// The next stop or end and the distance to it, unless the clock stands still.
    #[inline]
    fn next_stop(&self, course: &impl Course, forward: bool) -> Option<(Time, Time)> {
        let time = self.time();
        let (stop, gap) = if forward {
            let next = course.stops().get(course.stops_before(time + Time::TICK));
            let stop = next.map_or(course.end(), |stop| stop.time);
            (stop, stop - time)
        } else {
            let previous = course.stops()[..course.stops_before(time)].last();
            let stop = previous.map_or(Time::ZERO, |stop| stop.time).max(course.start(self.repeat));
            (stop, time - stop)
        };
        let is_held = self.has_ended() && gap == Time::ZERO;
        (!self.speed.is_still() && !is_held).then_some((stop, gap))
    }

    /// Markers before a loop's start fire at its start.
    fn fire_markers(&self, course: &impl Course, forward: bool, on: &mut impl FnMut(Passing)) {
        let time = self.time();
        let first = if time == course.start(self.repeat) { 0 } else { course.stops_before(time) };
        let here = &course.stops()[first..course.stops_before(time + Time::TICK)];
        let markers = here.iter().filter_map(|stop| stop.marker).map(Passing::Marker);
        if forward { markers.for_each(on) } else { markers.rev().for_each(on) }
    }
}
