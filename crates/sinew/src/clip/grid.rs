//! When a clip's frames are.

use crate::{Error, Result, Time, limits};

/// Frames at a fixed rate from time 0, and a last one at the end, which may come early.
/// There are at least two, so that there is always a next frame to interpolate to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    rate: f64,
    end: Time,
    /// The frame before the last.
    last_start: u32,
    /// With 64 bits of fraction, rounded up so that a frame's own time never falls short of it.
    frames_per_tick: u64,
    /// Turns the top 32 bits of a fraction into a share of the last interval.
    last_scale: f32,
    /// The time from which the last frame is the nearest.
    last_half: Time,
}

/// A key this near to a frame, in frames, counts as on it.
const ON_FRAME: f64 = 0.01;
const SCALE: f32 = 1.0 / (1_u64 << 32) as f32;
const HIGHEST_RATE: f64 = 10_000.0;

impl Grid {
    pub fn new(rate: f64, end: Time) -> Result<Self> {
        if !(1e-3..=HIGHEST_RATE).contains(&rate) {
            return Err(Error::number("a frame rate", rate, "from 0.001 to 10,000 a second"));
        }
        if !(0.0..=limits::SECONDS as f64).contains(&end.seconds()) {
            return Err(Error::number("a clip's length", end.seconds(), "from 0 s to a day"));
        }
        let length = end.seconds() * rate;
        let intervals = ((length - ON_FRAME).ceil() as usize).max(1);
        limits::check("frames", intervals + 1, limits::FRAMES)?;
        let last_length = length - (intervals - 1) as f64;
        Ok(Self {
            rate,
            end,
            last_half: end - Time::from_seconds(last_length.max(0.0) / rate / 2.0)?,
            last_start: intervals as u32 - 1,
            frames_per_tick: (rate / Time::SECOND.ticks() as f64 * 2.0 * (1_u64 << 63) as f64)
                as u64
                + 1,
            last_scale: if last_length > 0.0 {
                (f64::from(SCALE) / last_length) as f32
            } else {
                0.0
            },
        })
    }

    /// The frame rate that `keys`, sorted and distinct, were made at: the first usual one that has a
    /// frame on each, or else their own spacing if it is even or dense, or else 30.
    pub fn rate_of(keys: &[Time]) -> f64 {
        const USUAL: [f64; 13] = [
            30.0,
            24.0,
            25.0,
            60.0,
            48.0,
            50.0,
            30.0 / 1.001,
            24.0 / 1.001,
            60.0 / 1.001,
            90.0,
            100.0,
            120.0,
            240.0,
        ];
        // The last frame is always at the end, so the last key need not be on the grid.
        let inner = &keys[..keys.len().saturating_sub(1)];
        let span = inner.first().zip(inner.last()).map(|(&first, &last)| (last - first).seconds());
        let spacing = span.map_or(f64::NAN, |span| (inner.len() - 1) as f64 / span);
        let own = (spacing * (24.0 / spacing).ceil()).min(1000.0);
        let fits = |&rate: &f64| inner.iter().all(|&key| on_frame(key, rate));
        USUAL.into_iter().chain([own]).find(fits).unwrap_or(if spacing > 30.0 { own } else { 30.0 })
    }

    /// The grid with a frame between each two of this one's, unless that is too many.
    pub fn doubled(&self) -> Option<Self> {
        (self.rate <= 500.0).then(|| Self::new(self.rate * 2.0, self.end).ok())?
    }

    /// Refuses a grid that is too long for this many joints.
    pub fn check_size(&self, joints: usize) -> Result<()> {
        limits::check("joint frames", self.len().saturating_mul(joints), limits::JOINT_FRAMES)
    }

    pub fn rate(&self) -> f64 {
        self.rate
    }

    pub fn end(&self) -> Time {
        self.end
    }

    pub fn len(&self) -> usize {
        self.last_start as usize + 2
    }

    pub fn time(&self, frame: usize) -> Time {
        if frame > self.last_start as usize {
            return self.end;
        }
        Time::from_ticks((frame as f64 * Time::SECOND.ticks() as f64 / self.rate + 0.5) as i64)
    }

    pub fn times(self) -> impl ExactSizeIterator<Item = Time> + Clone {
        (0..self.len()).map(move |frame| self.time(frame))
    }

    /// Those of `keys` that fall between two frames.
    pub fn off_frame(self, keys: &[Time]) -> impl Iterator<Item = Time> + '_ {
        keys.iter()
            .copied()
            .filter(move |&key| key > Time::ZERO && key < self.end && !on_frame(key, self.rate))
    }

    #[inline]
    pub fn clamp(&self, time: Time) -> Time {
        time.max(Time::ZERO).min(self.end)
    }

    #[inline]
    pub fn nearest(&self, time: Time) -> usize {
        let frame = ((self.position(time) + (1 << 63)) >> 64) as u32;
        (frame.min(self.last_start) + u32::from(time >= self.last_half)) as usize
    }

    /// How fast time goes from a frame to the next.
    pub fn intervals_per_second(&self, frame: usize) -> f32 {
        let is_last = frame == self.last_start as usize;
        self.rate as f32 * if is_last { self.last_scale / SCALE } else { 1.0 }
    }

    /// In frames, with 64 bits of fraction.
    #[inline]
    fn position(&self, time: Time) -> u128 {
        u128::from(self.clamp(time).ticks() as u64) * u128::from(self.frames_per_tick)
    }

    /// The frame at or before `time`, never the last, and the share of the way to the next.
    #[inline]
    pub fn locate(&self, time: Time) -> (usize, f32) {
        let position = self.position(time);
        let frame = ((position >> 64) as u32).min(self.last_start);
        let fraction = (position >> 32) as i64 - (i64::from(frame) << 32);
        let scale = if frame == self.last_start { self.last_scale } else { SCALE };
        (frame as usize, fraction as f32 * scale)
    }
}

fn on_frame(time: Time, rate: f64) -> bool {
    let position = time.seconds() * rate;
    (position - position.round()).abs() <= ON_FRAME
}
