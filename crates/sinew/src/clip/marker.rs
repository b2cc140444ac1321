use crate::{Error, Result, Time};

/// A named moment in a clip. A player that passes it fires an [event](crate::player::Event).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    pub(crate) name: String,
    pub(crate) time: Time,
}

impl Marker {
    /// The name, which several markers may share.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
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

    /// Adds a marker to those of a clip that ends at `end`, after any at the same time.
    pub(crate) fn insert(
        markers: &mut Vec<Self>,
        name: String,
        time: Time,
        end: Time,
    ) -> Result<()> {
        // The clip's length as an `f32` may be a little more or less than its end.
        let time = if time.seconds() as f32 == end.seconds() as f32 { end } else { time };
        if !(Time::ZERO..=end).contains(&time) {
            let (time, end) = (time.seconds(), end.seconds());
            return Err(Error::Invalid(format!(
                "marker {name:?} is at {time} s, outside the clip's 0 to {end} s"
            )));
        }
        markers.insert(markers.partition_point(|marker| marker.time <= time), Self { name, time });
        Ok(())
    }
}
