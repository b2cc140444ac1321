//! A blend space, bound to its clips.
//!
//! One clock runs through the first clip. Each other clip's time follows from it, in a straight line
//! from one sync marker to the next, so all clips pass their sync markers together. The clock counts
//! from the start of what is played, which in a space that repeats is each clip's loop start.

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::clip::{RootMotion, SHORTEST_LOOP, Stop};
use crate::error::ensure;
use crate::machine::{BlendPoint, BlendSpace, Repeat};
use crate::{Asset, Clip, Error, Result, Time, limits, sort};

#[derive(Debug)]
pub(crate) struct Space {
    /// The layer's and the state's, by which a snapshot finds it.
    pub name: String,
    pub definition: BlendSpace,
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub clip: Clip,
    /// Where in the clip the cycle starts.
    pub start: Time,
    /// The sync markers' offsets, rising past the clip's end where they wrap, and the first one again
    /// a cycle later. Empty if the space has none.
    beats: Vec<i64>,
    /// The clip's markers, and the edges of the first clip's ranges, in the clock's time and order.
    pub stops: Vec<Stop>,
}

impl Space {
    pub fn bind(
        name: String,
        definition: &BlendSpace,
        repeat: Repeat,
        asset: &Asset,
    ) -> Result<Self> {
        let bind = |point: &BlendPoint| {
            let clip = asset.clip(&point.clip)?;
            let start = if repeat == Repeat::Once { Time::ZERO } else { clip.loop_start() };
            let beats = beats(&clip, start, &sync_times(&clip, point, &definition.sync)?)?;
            Ok(Member { clip, start, beats, stops: Vec::new() })
        };
        let mut members = definition.points.iter().map(bind).collect::<Result<Vec<_>>>()?;
        for index in 0..members.len() {
            let first = &members[0];
            let member = &members[index];
            let [wanted, found] =
                [first, member].map(|member| member.beats.len().saturating_sub(1));
            ensure!(
                found == wanted,
                "clip {:?} has {found} sync markers, but {:?} has {wanted}",
                member.clip.name(),
                first.clip.name()
            );
            let markers = member.clip.markers().iter().zip(0..).map(|(marker, index)| {
                let offset = offset_from(member.start, marker.exact_time());
                Stop { time: first.wrapped(member.time_in(first, offset)), marker: Some(index) }
            });
            let edges = first.clip.ranges().iter().flat_map(|range| [range.start(), range.end()]);
            let edges =
                edges.map(|edge| Stop { time: offset_from(first.start, edge), marker: None });
            let mut stops: Vec<_> = markers.chain(edges).collect();
            sort::ascending(&mut stops);
            members[index].stops = stops;
        }
        // The clock needs a length to run through.
        ensure!(
            members[0].length() >= SHORTEST_LOOP
                || members.iter().all(|member| member.length() <= members[0].length()),
            "its first clip, {:?}, is a single pose and cannot keep the time; put a longer one first",
            members[0].clip.name()
        );
        Ok(Self { name, definition: definition.clone(), members })
    }

    /// The length of the clock's course.
    #[inline]
    pub fn end(&self) -> Time {
        self.members[0].length()
    }

    /// The clips that have any weight at a position.
    pub fn weighted(&self, position: Vec2) -> ArrayVec<(&Member, f32), { limits::BLEND_CLIPS }> {
        self.members
            .iter()
            .zip(self.definition.weights(position))
            .filter(|&(_, weight)| weight > 0.0)
            .collect()
    }

    /// The heaviest clip, whose markers are heard.
    pub fn leader(&self, position: Vec2) -> u8 {
        let weights = (0..).zip(self.definition.weights(position));
        weights
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
            .map_or(0, |(index, _)| index)
    }

    /// A clip's time when the clock is at `time`.
    pub fn time_of(&self, member: &Member, time: Time) -> Time {
        member.start + member.wrapped(self.members[0].time_in(member, time))
    }

    /// How fast a clip runs beside the clock, when that is at `time`.
    pub fn rate_of(&self, member: &Member, time: Time) -> f32 {
        let [from, to] = [time, time + SHORTEST_LOOP].map(|at| self.members[0].time_in(member, at));
        Time::from_ticks(to - from).fraction_of(SHORTEST_LOOP)
    }

    /// A clip's root motion while the clock runs from one time to another, with no jump.
    pub fn travel_of(&self, member: &Member, from: Time, to: Time) -> RootMotion {
        let Some(root) = member.clip.root_track() else { return RootMotion::NONE };
        let [mut from, to] = [from, to].map(|time| self.members[0].time_in(member, time));
        let length = member.length().ticks().max(1);
        let forward = to > from;
        let mut motion = RootMotion::NONE;
        while from != to {
            let cycle = (from - i64::from(!forward)).div_euclid(length) * length;
            let stop = to.clamp(cycle, cycle + length);
            let in_clip = |ticks: i64| member.start + Time::from_ticks(ticks - cycle);
            motion = motion.then(root.between(in_clip(from), in_clip(stop)));
            from = stop;
        }
        motion
    }
}

impl Member {
    /// How much of the clip a cycle plays.
    #[inline]
    pub fn length(&self) -> Time {
        self.clip.end() - self.start
    }

    /// The ticks into `other`'s cycle that go with a `time` into this one's. They may be a cycle early
    /// or late.
    fn time_in(&self, other: &Self, time: Time) -> i64 {
        let [length, other_length] = [self, other].map(|member| member.length().ticks());
        let scale = |part: i64, to: i64, from: i64| {
            (i128::from(part) * i128::from(to) / i128::from(from.max(1))) as i64
        };
        let Some(&first) = self.beats.first() else {
            return scale(time.ticks(), other_length, length);
        };
        let cycle = (time.ticks() - first).div_euclid(length);
        let time = (time.ticks() - first).rem_euclid(length) + first;
        let beat = self.beats.partition_point(|&beat| beat <= time) - 1;
        let [ours, theirs] =
            [self, other].map(|member| member.beats[beat + 1] - member.beats[beat]);
        other.beats[beat] + scale(time - self.beats[beat], theirs, ours) + cycle * other_length
    }

    /// Ticks that may be a cycle early or late, as a time into the cycle.
    fn wrapped(&self, ticks: i64) -> Time {
        Time::from_ticks(if self.beats.is_empty() {
            ticks
        } else {
            ticks.rem_euclid(self.length().ticks())
        })
    }
}

/// How far a clip's `time` is into a cycle. What is before the cycle's `start` counts as at it.
fn offset_from(start: Time, time: Time) -> Time {
    time.max(start) - start
}

/// The point's own sync times, or else those of the clip's markers with these `names`, from the
/// first name's on.
pub(crate) fn sync_times(clip: &Clip, point: &BlendPoint, names: &[String]) -> Result<Vec<Time>> {
    let mut times =
        point.sync.iter().map(|&time| Time::from_seconds(time)).collect::<Result<Vec<_>>>()?;
    if times.is_empty() {
        let marker_names = clip.markers().iter().map(|marker| marker.name());
        if let Some(missing) =
            names.iter().find(|name| marker_names.clone().all(|marker| marker != *name))
        {
            return Err(Error::Invalid(format!(
                "clip {:?} has no marker {missing:?} to keep in step by",
                clip.name()
            )));
        }
        let mut markers: Vec<_> = clip
            .markers()
            .iter()
            .filter(|marker| names.iter().any(|name| name == marker.name()))
            .collect();
        let first = markers.iter().position(|marker| marker.name() == names[0]).unwrap_or(0);
        markers.rotate_left(first);
        times = markers.iter().map(|marker| marker.exact_time()).collect();
    }
    Ok(times)
}

/// A [`Member`]'s beats, from its sync times.
fn beats(clip: &Clip, start: Time, times: &[Time]) -> Result<Vec<i64>> {
    let offsets: Vec<_> = times.iter().map(|&time| offset_from(start, time)).collect();
    let Some(first) = offsets.first() else { return Ok(Vec::new()) };
    let length = (clip.end() - start).ticks();
    let beat = |time: &Time| first.ticks() + (*time - *first).ticks().rem_euclid(length.max(1));
    let beats: Vec<_> = offsets.iter().map(beat).chain([first.ticks() + length]).collect();
    ensure!(
        beats.is_sorted_by(|a, b| a < b) && times.iter().all(|&time| time <= clip.end()),
        "the sync markers of clip {:?} must be inside it, apart, and in the order of one cycle",
        clip.name()
    );
    Ok(beats)
}
