//! Animated GIFs: one palette for all frames, and of each frame only what changed.

use std::collections::BTreeMap;
use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Repeat};
use quantette::PaletteSize;
use quantette::color_map::{IndexedColorMap, NearestNeighborColorMap};
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};

use crate::Picture;

/// The palette index of "as in the frame before".
const UNCHANGED: u8 = 255;
/// How many frames the palette is chosen from.
const PALETTE_FRAMES: usize = 8;

/// The timing of a looping animation: evenly spaced frames that fill a duration.
///
/// ```
/// let film = sinew_preview::Film::new(2.0, 25.0);
/// assert_eq!((film.frame_count(), film.time(25)), (50, 1.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Film {
    duration: f64,
    frame_count: usize,
}

impl Film {
    /// The most frames a second. Browsers slow a faster GIF down to 10.
    pub const MAX_RATE: f32 = 50.0;

    /// A film of `duration` seconds at about `rate` frames a second, which is clamped to the range
    /// 1 to [`MAX_RATE`](Self::MAX_RATE). With no duration, it is one frame.
    #[must_use]
    pub fn new(duration: f32, rate: f32) -> Self {
        let duration = if duration.is_finite() { f64::from(duration.max(0.0)) } else { 0.0 };
        let wanted = (duration * f64::from(rate.max(1.0))).round();
        let most = ((duration * 100.0).round() * f64::from(Self::MAX_RATE) / 100.0).floor();
        Self { duration, frame_count: (wanted.min(most) as usize).max(1) }
    }

    /// The number of frames: at least 1.
    #[must_use]
    pub fn frame_count(&self) -> usize {
        self.frame_count
    }

    /// When a frame begins, in seconds. The end has no frame, as a loop's end is its start.
    #[must_use]
    pub fn time(&self, frame: usize) -> f32 {
        (self.duration * frame as f64 / self.frame_count as f64) as f32
    }

    /// Writes a GIF file. `draw` is called once for each frame, not in order, and only a few
    /// pictures are held at a time.
    ///
    /// # Errors
    /// Those of `out`, or the pictures differ in size.
    pub fn write_gif(
        &self,
        out: impl Write,
        mut draw: impl FnMut(usize) -> Picture,
    ) -> io::Result<()> {
        let chosen = (0..self.frame_count).step_by(self.frame_count.div_ceil(PALETTE_FRAMES));
        let mut drawn: BTreeMap<_, _> = chosen.map(|frame| (frame, draw(frame))).collect();
        let size = (drawn[&0].width(), drawn[&0].height());
        let mut screen = Screen::new(size.0 as usize, drawn.values())?;
        let mut encoder = Encoder::new(out, size.0 as u16, size.1 as u16, &screen.color_table())
            .map_err(io_error)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io_error)?;
        for frame in 0..self.frame_count {
            let picture = drawn.remove(&frame).unwrap_or_else(|| draw(frame));
            if (picture.width(), picture.height()) != size {
                return Err(io::Error::other(format!(
                    "frame {frame} differs in size from frame 0"
                )));
            }
            let change = gif::Frame { delay: self.delay(frame), ..screen.show(&picture) };
            encoder.write_frame(&change).map_err(io_error)?;
        }
        encoder.into_inner().map_err(io_error)?.flush()
    }

    /// In GIF's hundredths of a second. Rounding the times, not the delays, keeps the total right.
    fn delay(&self, frame: usize) -> u16 {
        let total = (self.duration * 100.0).round();
        let start = |frame: usize| (total * frame as f64 / self.frame_count as f64).round();
        ((start(frame + 1) - start(frame)) as u16).max(2)
    }
}

fn io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// What a viewer of the GIF has on show.
struct Screen {
    width: usize,
    colors: NearestNeighborColorMap<Srgb<u8>, u8, 3>,
    /// For each pixel, the true colour last asked for and the index shown. Empty before frame 0.
    shown: Vec<([u8; 3], u8)>,
}

impl Screen {
    fn new<'a>(width: usize, pictures: impl Iterator<Item = &'a Picture>) -> io::Result<Self> {
        let pixels = pictures.flat_map(|picture| {
            picture.pixels().iter().step_by(picture.pixels().len().div_ceil(1 << 20))
        });
        let pixels: Vec<Srgb<u8>> = pixels.map(|&pixel| pixel.into()).collect();
        let histogram = WuU8x3::run_slice(&pixels, BinnerU8x3::<64, 64, 64>::new())
            .map_err(io::Error::other)?;
        let palette = histogram.palette(PaletteSize::from_u8_clamped(UNCHANGED));
        Ok(Self { width, colors: NearestNeighborColorMap::new(palette), shown: Vec::new() })
    }

    fn color_table(&self) -> Vec<u8> {
        let mut table: Vec<u8> =
            self.colors.palette().iter().flat_map(|&color| <[u8; 3]>::from(color)).collect();
        table.resize(3 * 256, 0);
        table
    }

    /// The frame that turns what is on show into the picture. There is no dithering, which would
    /// flicker and treble the file.
    fn show(&mut self, picture: &Picture) -> gif::Frame<'static> {
        let index = |pixel: [u8; 3]| self.colors.palette_index(&pixel.into());
        let changes: Vec<u8> = if self.shown.is_empty() {
            self.shown = picture.pixels().iter().map(|&pixel| (pixel, index(pixel))).collect();
            self.shown.iter().map(|&(_, index)| index).collect()
        } else {
            let changes = self.shown.iter_mut().zip(picture.pixels()).map(|(shown, &pixel)| {
                let before = shown.1;
                if shown.0 != pixel {
                    *shown = (pixel, index(pixel));
                }
                if shown.1 == before { UNCHANGED } else { shown.1 }
            });
            changes.collect()
        };
        crop(&changes, self.width)
    }
}

/// The smallest frame that holds every change: one pixel if there is none.
fn crop(changes: &[u8], width: usize) -> gif::Frame<'static> {
    let changed = changes.iter().enumerate().filter(|&(_, &index)| index != UNCHANGED);
    let [left, top, right, bottom] = changed
        .map(|(at, _)| [at % width, at / width, at % width, at / width])
        .reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])
        .unwrap_or_default();
    let rows = changes.chunks(width).take(bottom + 1).skip(top);
    gif::Frame {
        left: left as u16,
        top: top as u16,
        width: (right - left + 1) as u16,
        height: (bottom - top + 1) as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        buffer: rows.flat_map(|row| &row[left..=right]).copied().collect(),
        ..gif::Frame::default()
    }
}
