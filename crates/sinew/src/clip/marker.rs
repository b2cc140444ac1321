//! Named moments and spans in a clip.

use crate::error::ensure;
use crate::{Result, Time, limits, names, sort};

/// A name, and what it becomes when its clip is played mirrored.
#[derive(Clone, Debug, PartialEq, Eq)]
struct SidedName {
    name: String,
    other_side: Option<String>,
}

impl SidedName {
    fn new(name: String) -> Self {
        Self { other_side: names::other_side(&name), name }
    }

    fn get(&self, mirrored: bool) -> &str {
        self.other_side.as_ref().filter(|_| mirrored).unwrap_or(&self.name)
    }
}

/// A named moment in a clip. A player that passes it fires an [event](crate::player::Event).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    name: SidedName,
    time: Time,
}

impl Marker {
    /// The name, which several markers may share.
    #[must_use]
    pub fn name(&self) -> &str {
        self.name.get(false)
    }

    /// The time in seconds.
    #[must_use]
    pub fn time(&self) -> f32 {
        self.time.seconds() as f32
    }

    /// The time in ticks.
    #[must_use]
    #[inline]
    pub fn exact_time(&self) -> Time {
        self.time
    }

    pub(crate) fn name_when(&self, mirrored: bool) -> &str {
        self.name.get(mirrored)
    }
}

/// A named span of a clip, such as a hit window. A player fires an [event](crate::player::Event) as it
/// begins and another as it ends, and a controller's conditions can test it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "window", alias = "notify state")]
pub struct MarkerRange {
    name: SidedName,
    start: Time,
    end: Time,
}

impl MarkerRange {
    /// The name, which several ranges may share.
    #[must_use]
    pub fn name(&self) -> &str {
        self.name.get(false)
    }

    /// Where it starts.
    #[must_use]
    pub fn start(&self) -> Time {
        self.start
    }

    /// Where it ends, which is after its start.
    #[must_use]
    pub fn end(&self) -> Time {
        self.end
    }

    pub(crate) fn name_when(&self, mirrored: bool) -> &str {
        self.name.get(mirrored)
    }
}

/// A time at which a clock must pause: a marker's, or either end of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stop {
    pub time: Time,
    /// The marker's index.
    pub marker: Option<u32>,
}

/// All markers and ranges of one clip.
#[derive(Clone, Debug, Default)]
pub(crate) struct Markers {
    /// In order of time.
    points: Vec<Marker>,
    ranges: Vec<MarkerRange>,
    /// In order.
    stops: Vec<Stop>,
}

impl Markers {
    #[inline]
    pub fn points(&self) -> &[Marker] {
        &self.points
    }

    #[inline]
    pub fn ranges(&self) -> &[MarkerRange] {
        &self.ranges
    }

    #[inline]
    pub fn stops(&self) -> &[Stop] {
        &self.stops
    }

    /// Adds markers to a clip that ends at `clip_end`, each after any at the same time.
    pub fn add_points(
        &mut self,
        points: impl IntoIterator<Item = (String, Time)>,
        clip_end: Time,
    ) -> Result<()> {
        for (name, time) in points {
            let time = inside("marker", &name, time, clip_end)?;
            self.points.push(Marker { name: SidedName::new(name), time });
        }
        limits::check("markers", self.points.len(), limits::MARKERS)?;
        sort::by_key(&mut self.points, Marker::exact_time);
        self.list_stops();
        Ok(())
    }

    pub fn add_range(&mut self, name: String, span: [Time; 2], clip_end: Time) -> Result<()> {
        let start = inside("range", &name, span[0], clip_end)?;
        let end = inside("range", &name, span[1], clip_end)?;
        ensure!(
            start < end,
            "range {name:?} runs from {} to {} s, but must end after it starts",
            start.seconds(),
            end.seconds()
        );
        limits::check("ranges in a clip", self.ranges.len() + 1, limits::RANGES)?;
        self.ranges.push(MarkerRange { name: SidedName::new(name), start, end });
        self.list_stops();
        Ok(())
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(self.points()) + size_of_val(self.ranges()) + size_of_val(self.stops())
    }

    fn list_stops(&mut self) {
        let points = (0..).zip(&self.points);
        let points = points.map(|(index, point)| Stop { time: point.time, marker: Some(index) });
        let edges = self.ranges.iter().flat_map(|range| [range.start, range.end]);
        self.stops = points.chain(edges.map(|time| Stop { time, marker: None })).collect();
        sort::ascending(&mut self.stops);
    }
}

fn inside(kind: &str, name: &str, time: Time, clip_end: Time) -> Result<Time> {
    // The clip's length as an `f32` may be a little more or less than its end.
    let is_end = time.seconds() as f32 == clip_end.seconds() as f32;
    ensure!(
        is_end || (Time::ZERO..=clip_end).contains(&time),
        "{kind} {name:?} is at {} s, outside the clip's 0 to {} s",
        time.seconds(),
        clip_end.seconds()
    );
    Ok(if is_end { clip_end } else { time })
}
