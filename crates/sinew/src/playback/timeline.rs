//! What one layer plays: the current track, those fading out, and those waiting.

use arrayvec::ArrayVec;

use super::clock::{Clock, Course, Pace, Passing, Status};
use super::fade::{BriefTimer, Timer, between};
use super::play::CheckedPlay;
use super::speed::Speed;
use crate::clip::SHORTEST_LOOP;
use crate::curve::Ease;
use crate::machine::{Cursor, Repeat};
use crate::reserved::Seldom;
use crate::{Error, Result, Time};

/// Tracks in a timeline. At most one fewer have any weight, so there is always room for a new one.
pub(crate) const SLOTS: usize = 6;
/// How long a new track waits, when it has taken the last slot, for the lightest to fade away.
pub(crate) const MAKING_ROOM: Time = Time::from_ticks(Time::SECOND.ticks() / 30);

/// What a timeline can play.
pub(crate) trait Playable: Course + PartialEq {
    /// The default times to fade in and out.
    fn fades(&self) -> (Time, Time);

    /// Takes over how an equal source was asked for, when it comes back from fading out.
    fn resume_as(&mut self, _request: Self)
    where
        Self: Sized,
    {
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track<S> {
    pub source: S,
    pub clock: Clock,
    /// Its weight when the fade began.
    pub weight: f32,
}

/// How time runs in a layer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flow<'a> {
    /// Whether the whole player runs backwards.
    pub reversed: bool,
    /// The clock of the state that the current track shows, if it does.
    pub state: Option<&'a Cursor>,
}

impl<'a> Flow<'a> {
    #[inline]
    fn pace(self, is_current: bool) -> Pace<'a> {
        let state = self.state.filter(|_| is_current);
        state.map_or(Pace::Own { reversed: self.reversed }, Pace::State)
    }
}

/// A fade moves all weight to the current track, or to nothing if there is none.
///
/// What a frame reads comes first, to share a cache line.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Timeline<S> {
    pub fade: Timer,
    /// The weight of playing nothing when the fade began. With the tracks' it sums to 1.
    pub empty: f32,
    /// The slot of the track that was last asked for.
    pub current: Option<u8>,
    /// Whether the current source differs from the one before, and nobody has been told.
    pub changed: bool,
    /// Whether there is nothing below to fade in from, so that the first source starts with a cut.
    pub cuts_in: bool,
    pub tracks: ArrayVec<Track<S>, SLOTS>,
    pub ease: Ease,
    /// While every slot is in use, the fade waits for this one, in which the lightest track goes.
    pub making_room: BriefTimer,
    pub queue: Seldom<(S, CheckedPlay)>,
}

impl<S: Playable> Timeline<S> {
    pub fn new(cuts_in: bool) -> Self {
        Self {
            fade: Timer::default(),
            empty: 1.0,
            current: None,
            changed: false,
            cuts_in,
            tracks: ArrayVec::new(),
            ease: Ease::LINEAR,
            making_room: BriefTimer::default(),
            queue: Seldom::new(0),
        }
    }

    #[inline]
    pub fn current(&self) -> Option<&Track<S>> {
        self.tracks.get(usize::from(self.current?))
    }

    #[inline]
    pub fn current_mut(&mut self) -> Option<&mut Track<S>> {
        self.tracks.get_mut(usize::from(self.current?))
    }

    #[inline]
    fn is_current(&self, slot: usize) -> bool {
        self.current == Some(slot as u8)
    }

    #[inline]
    pub fn is_playing(&self, source: &S) -> bool {
        self.current().is_some_and(|track| track.source == *source)
    }

    /// Whether nothing plays, or what played has come to its end.
    pub fn is_finished(&self) -> bool {
        self.current().is_none_or(|track| track.clock.has_ended())
    }

    #[inline]
    pub fn is_fading(&self) -> bool {
        self.fade.is_running()
    }

    /// The share of the way that the weights have gone, after a further `step`.
    #[inline(always)]
    pub fn progress(&self, step: Time) -> f32 {
        if !self.is_fading() {
            1.0
        } else if self.tracks.is_full() {
            self.making_room.get().progress(Ease::LINEAR, step)
        } else {
            self.fade.progress(self.ease, step)
        }
    }

    /// A track's weight at this progress.
    #[inline(always)]
    pub fn weight(&self, slot: usize, progress: f32) -> f32 {
        let from = self.tracks[slot].weight;
        let to = if !self.tracks.is_full() {
            f32::from(self.is_current(slot))
        } else if slot == self.lightest() {
            0.0
        } else {
            from / self.weight_without_lightest()
        };
        between(from, to, progress)
    }

    /// The tracks' share of the weight at this progress: exactly 1 when nothing below shows.
    #[inline]
    pub fn coverage(&self, progress: f32) -> f32 {
        1.0 - self.emptiness(progress)
    }

    #[inline]
    fn emptiness(&self, progress: f32) -> f32 {
        let to = match self.tracks.is_full() {
            true => self.empty / self.weight_without_lightest(),
            false => f32::from(self.current.is_none()),
        };
        between(self.empty, to, progress)
    }

    /// The tracks that show, with their weights.
    #[inline]
    pub fn weighted(&self) -> impl Iterator<Item = (&Track<S>, f32)> {
        let progress = self.progress(Time::ZERO);
        let tracks = self.tracks.iter().enumerate();
        let weighted = tracks.map(move |(slot, track)| (track, self.weight(slot, progress)));
        weighted.filter(|&(_, weight)| weight > 0.0)
    }

    /// The slot that is given up to make room. Dropping its track at once would be a pop.
    #[cold]
    fn lightest(&self) -> usize {
        let others = (0..self.tracks.len()).filter(|&slot| !self.is_current(slot));
        others.min_by(|&a, &b| self.tracks[a].weight.total_cmp(&self.tracks[b].weight)).unwrap_or(0)
    }

    #[cold]
    fn weight_without_lightest(&self) -> f32 {
        let lightest = self.lightest();
        let kept = self.tracks.iter().enumerate().filter(|&(slot, _)| slot != lightest);
        kept.fold(self.empty, |total, (_, track)| total + track.weight)
    }

    /// How long the fade to `source` would take.
    pub fn fade_length(&self, source: &S, how: &CheckedPlay) -> Time {
        let fade_out = || self.current().map_or(Time::ZERO, |track| track.source.fades().1);
        let length = how.fade.unwrap_or_else(|| fade_out() + source.fades().0);
        if self.cuts_in { Time::ZERO } else { length }
    }

    /// Fades to `source`. With `resume`, one that repeats and is still fading out comes back from
    /// where it is.
    pub fn start(&mut self, source: S, how: CheckedPlay, reversed: bool, resume: bool) {
        let length = self.fade_length(&source, &how);
        let room_in =
            if self.tracks.is_full() { self.making_room.get().left() } else { MAKING_ROOM };
        let resume = resume && how.repeat != Repeat::Once && how.start.is_none();
        let speed = Speed { value: how.speed, remainder: 0 };
        self.cuts_in = false;
        self.changed |= !self.is_playing(&source);
        self.begin_fade(length, how.pace_of_fade());
        let is_same = |track: &Track<S>| track.source == source && track.clock.repeat == how.repeat;
        let slot = self.tracks.iter().rposition(is_same).filter(|_| resume);
        self.current = Some(slot.unwrap_or(self.tracks.len()) as u8);
        if let Some(slot) = slot {
            self.tracks[slot].source.resume_as(source);
            self.tracks[slot].clock.speed = speed;
        } else {
            let clock = Clock::new(&source, how.repeat, speed, how.start, reversed);
            self.tracks.push(Track { source, clock, weight: 0.0 });
        }
        if self.tracks.is_full() {
            self.making_room.set(Timer::new(room_in));
        }
    }

    /// Whether a fade to nothing over `length` would change anything.
    pub fn needs_stop(&self, length: Time) -> bool {
        self.current.is_some() || length < self.fade.left()
    }

    /// Fades to nothing.
    pub fn stop(&mut self, length: Time, ease: Ease) {
        self.changed = false;
        self.begin_fade(length, ease);
    }

    /// Replaces every track with one of full weight that stands for them all. It is current only
    /// until the start or the stop that must follow.
    pub fn collapse(&mut self, source: S) {
        let clock = Clock::new(&source, Repeat::Once, Speed::STILL, None, false);
        self.tracks.clear();
        self.tracks.push(Track { source, clock, weight: 1.0 });
        self.current = Some(0);
        self.empty = 0.0;
        self.fade = Timer::default();
    }

    pub fn seek(&mut self, time: Time) {
        if let Some(track) = self.current_mut() {
            track.clock.seek(&track.source, time);
        }
    }

    pub fn set_speed(&mut self, speed: f32) -> Result<()> {
        let mut unused = Speed::ONE;
        self.current_mut().map_or(&mut unused, |track| &mut track.clock.speed).set(speed)
    }

    /// Starts a fade from the weights as they are, with nothing current.
    fn begin_fade(&mut self, length: Time, ease: Ease) {
        self.hold_weights(self.progress(Time::ZERO));
        self.tracks.retain(|track| track.weight > 0.0 && length > Time::ZERO);
        self.current = None;
        self.fade = Timer::new(length);
        self.ease = ease;
        self.making_room = BriefTimer::default();
    }

    /// Makes the weights at this progress those that the fade began with.
    fn hold_weights(&mut self, progress: f32) {
        let slots = 0..self.tracks.len();
        let weights: ArrayVec<_, SLOTS> = slots.map(|slot| self.weight(slot, progress)).collect();
        self.empty = self.emptiness(progress);
        self.tracks.iter_mut().zip(weights).for_each(|(track, weight)| track.weight = weight);
    }

    /// Drops the tracks that have faded away.
    fn finish_fade(&mut self) {
        self.hold_weights(1.0);
        let current = self.current.map(usize::from);
        let mut slots = 0..;
        let is_kept = |track: &Track<S>| track.weight > 0.0;
        self.current =
            current.map(|slot| self.tracks[..slot].iter().filter(|t| is_kept(t)).count() as u8);
        self.tracks.retain(|track| slots.next() == current || is_kept(track));
        self.making_room = BriefTimer::default();
    }

    /// Refuses a step that would take a loop round so often that the update could not end in time.
    pub fn check_step(&self, step: Time) -> Result<()> {
        const LOOPS: f64 = 1e6;
        let playing = self.tracks.iter();
        let playing =
            playing.map(|track| (&track.source, track.clock.repeat, track.clock.speed.value));
        let queued = self.queue.iter().map(|(source, how)| (source, how.repeat, how.speed));
        let too_long = playing.chain(queued).any(|(source, repeat, speed)| {
            let repeats = repeat != Repeat::Once && source.end() >= SHORTEST_LOOP;
            let distance = step.seconds() * f64::from(speed.abs());
            repeats && distance > source.length(repeat).seconds() * LOOPS
        });
        if too_long {
            Err(Error::number("a time step", step.seconds(), "under a million loops of a clip"))
        } else {
            Ok(())
        }
    }

    /// The time until something next happens: at least a tick, and at most `limit`.
    #[inline]
    pub fn time_to_next_event(&self, flow: Flow<'_>, limit: Time) -> Time {
        let timer = if self.tracks.is_full() { self.making_room.get() } else { self.fade };
        let tracks = self.tracks.iter().enumerate();
        tracks.fold(timer.time_to_next_event(limit), |limit, (slot, track)| {
            track.clock.time_to_next_event(&track.source, flow.pace(self.is_current(slot)), limit)
        })
    }

    /// Lets `step` pass, which does not go past the next event. `on` is told what the track in each
    /// slot passes. Returns the next in the queue, if its turn has come. A step that is `QUIET` ends before that event.
    #[inline]
    pub fn advance<const QUIET: bool>(
        &mut self,
        flow: Flow<'_>,
        step: Time,
        mut on: impl FnMut(usize, &S, Passing),
    ) -> Option<(S, CheckedPlay)> {
        let mut came_to_an_end = false;
        for (slot, Track { source, clock, .. }) in self.tracks.iter_mut().enumerate() {
            let is_current = self.current == Some(slot as u8);
            if QUIET {
                let from = clock.time();
                clock.coast(source, flow.pace(is_current), step);
                on(slot, source, Passing::Moved(from, clock.time()));
                continue;
            }
            clock.advance(source, flow.pace(is_current), step, |passing| {
                came_to_an_end |= is_current && matches!(passing, Passing::Loop | Passing::End);
                on(slot, source, passing);
            });
        }
        if self.advance_fade(step) {
            self.finish_fade();
        }
        (came_to_an_end && !self.queue.is_empty()).then(|| self.queue.to_mut().remove(0))
    }

    /// As `advance`, for a step that is shorter than the time to the next event.
    #[inline(always)]
    pub fn coast(&mut self, flow: Flow<'_>, step: Time) {
        self.advance_fade(step);
        for (slot, track) in self.tracks.iter_mut().enumerate() {
            track.clock.coast(&track.source, flow.pace(self.current == Some(slot as u8)), step);
        }
    }

    /// Clocks that have just reached their ends come to rest.
    #[inline]
    pub fn finish_instant(&mut self) {
        let clocks = self.tracks.iter_mut().map(|track| &mut track.clock);
        for clock in clocks.filter(|clock| clock.status == Status::Arriving) {
            clock.status = Status::Ended;
        }
    }

    /// Returns whether the timer that runs has ended in this step.
    #[inline]
    fn advance_fade(&mut self, step: Time) -> bool {
        if !self.tracks.is_full() {
            return self.fade.advance(step);
        }
        let mut timer = self.making_room.get();
        let has_ended = timer.advance(step);
        self.making_room.set(timer);
        has_ended
    }
}
