//! Quantised values, packed to be read a row at a time. A row is one component of eight joints.
//!
//! A frame is one string of bits: row by row, lane by lane. One shuffle of bytes brings each lane the three
//! bytes around its field, and a mask clears the rest. The field is never shifted down: its step is divided
//! by that power of two instead, which changes no bit.

use super::track::{MOST_BITS, SEGMENT_UNIT, Span, Target, Track, get_bits, largest, put_bits};
use super::{BLOCK, COMPONENTS};
use crate::sort;

/// Lanes in a row.
pub(super) const ROW: usize = 8;
pub(super) const ROWS_IN_PLANE: usize = BLOCK / ROW;
pub(super) const ROWS_IN_BLOCK: usize = COMPONENTS * ROWS_IN_PLANE;

pub(super) type Row = [f32; ROW];
/// A frame's bytes from one row's on. Loads may reach past that row's end.
pub(crate) type Window = [u8; 32];

/// The index of a target's row among a pose's.
pub(crate) fn row_of(Target { lane, component }: Target) -> u32 {
    (lane / BLOCK * ROWS_IN_BLOCK + component * ROWS_IN_PLANE + lane % BLOCK / ROW) as u32
}

pub(super) fn targets_in(row: u32) -> [Target; ROW] {
    let row = row as usize;
    let first = row / ROWS_IN_BLOCK * BLOCK + row % ROWS_IN_PLANE * ROW;
    let component = row % ROWS_IN_BLOCK / ROWS_IN_PLANE;
    std::array::from_fn(|i| Target { lane: first + i, component })
}

/// How to read one row in one segment.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct Fields {
    /// The low three bytes are the field's mask. The top one is its first byte, counted from where its
    /// group of four lanes starts.
    pub words: [u32; ROW],
    pub steps: Row,
    pub bases: Row,
}

impl Fields {
    pub fn mask(&self, lane: usize) -> u32 {
        self.words[lane] & largest(MOST_BITS)
    }

    /// Where the three bytes around a lane's field are in its row's window.
    pub fn byte(&self, start: Start, lane: usize) -> usize {
        start.group(lane / 4) + (self.words[lane] >> MOST_BITS) as usize
    }

    /// How far up in those bytes the field is.
    fn shift(&self, lane: usize) -> usize {
        self.mask(lane).trailing_zeros() as usize % 32
    }
}

/// Where a row's window is in a frame; and in the top four bits, where its second group starts in that.
/// Both groups start at 0 if the whole row fits in the 16 bytes that one shuffle takes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Start(u32);

impl Start {
    const GROUP_SHIFT: u32 = 28;

    /// With `is_narrow`, both groups are known to start at 0.
    #[inline(always)]
    pub fn window(self, is_narrow: bool) -> usize {
        (if is_narrow { self.0 } else { self.0 % (1 << Self::GROUP_SHIFT) }) as usize
    }

    #[inline(always)]
    pub fn group(self, group: usize) -> usize {
        if group == 0 { 0 } else { (self.0 >> Self::GROUP_SHIFT) as usize }
    }
}

/// Where a row is in a pose, and in a frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub row: u32,
    pub start: Start,
}

/// The memory that each moving row takes in each segment, beside its bits.
pub(crate) const ROW_BYTES: usize = size_of::<Fields>() + size_of::<Place>();

/// A run of frames with ranges of its own.
#[derive(Clone, Debug)]
pub(super) struct Segment {
    /// Its first frame in the clip, and how many it has.
    first: u32,
    frames: u32,
    /// The bytes of a frame.
    pub stride: u32,
    /// Whether both groups of every row start at 0.
    pub is_narrow: bool,
    /// In order of row.
    pub places: Box<[Place]>,
    pub fields: Box<[Fields]>,
    /// The frames, and padding for loads that reach past the last.
    bytes: Box<[u8]>,
}

/// The rows that change. Every segment has them all.
#[derive(Clone, Debug)]
pub(super) struct Rows {
    segments: Box<[Segment]>,
    /// The segment of each [`SEGMENT_UNIT`] of intervals; empty if there is just one.
    lookup: Box<[u32]>,
}

impl Rows {
    /// Each track has a span for each of `lengths`, of that many values; one segment's last is the next
    /// one's first. `fill` gives the values of the other lanes in their rows.
    pub fn new(tracks: &[Track], lengths: &[usize], fill: impl Fn(Target) -> f32) -> Self {
        let rows = sort::distinct(tracks.iter().map(|track| row_of(track.target)));
        let mut by_row = vec![[None; ROW]; rows.len()];
        for track in tracks {
            let index = rows.partition_point(|&row| row < row_of(track.target));
            by_row[index][track.target.lane % ROW] = Some(track);
        }
        let mut segments = Vec::new();
        let mut lookup = Vec::new();
        let mut first = 0;
        for (index, &frames) in lengths.iter().enumerate() {
            let rows = rows
                .iter()
                .zip(&by_row)
                .map(|(&row, tracks)| (row, tracks.map(|track| Some(&track?.spans[index]))));
            segments.push(Segment::new(rows, first, frames, &fill));
            first += frames - 1;
            lookup.resize(
                if lengths.len() > 1 { first.div_ceil(SEGMENT_UNIT) } else { 0 },
                index as u32,
            );
        }
        Self { segments: segments.into(), lookup: lookup.into() }
    }

    /// The segment in which the interval from `frame` lies, and its bytes from that frame on.
    #[inline(always)]
    pub fn find(&self, frame: usize) -> (&Segment, &[u8]) {
        let index = self.lookup.get(frame / SEGMENT_UNIT).map_or(0, |&index| index as usize);
        let segment = &self.segments[index];
        (segment, &segment.bytes[(frame - segment.first as usize) * segment.stride as usize..])
    }

    pub fn has(&self, row: u32) -> bool {
        self.segments[0].places.binary_search_by_key(&row, |place| place.row).is_ok()
    }

    /// The frames of each segment.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.segments.iter().map(|segment| segment.frames as usize)
    }

    /// Every lane of every row, with the row's index.
    fn targets(&self) -> impl Iterator<Item = (usize, Target)> {
        let places = self.segments[0].places.iter().enumerate();
        places.flat_map(|(index, place)| targets_in(place.row).map(|target| (index, target)))
    }

    /// A track for every lane of every row, in no order.
    pub fn unpack(&self) -> impl Iterator<Item = Track> {
        self.targets().map(|(index, target)| {
            let spans = self.segments.iter().map(|segment| segment.span(index, target.lane % ROW));
            Track { target, spans: spans.collect() }
        })
    }

    /// The targets whose values change, or are other than `usual` if that is given.
    pub fn changing(&self, usual: Option<f32>) -> impl Iterator<Item = Target> {
        let changing = self.targets().filter(move |&(index, target)| {
            let lane = target.lane % ROW;
            let usual = usual.unwrap_or(self.segments[0].fields[index].bases[lane]);
            let mut all = self.segments.iter().map(|segment| &segment.fields[index]);
            all.any(|fields| fields.mask(lane) != 0 || fields.bases[lane] != usual)
        });
        changing.map(|(_, target)| target)
    }

    pub fn size_in_bytes(&self) -> usize {
        let segments = self
            .segments
            .iter()
            .map(|segment| segment.fields.len() * ROW_BYTES + segment.bytes.len());
        size_of_val(&*self.segments) + size_of_val(&*self.lookup) + segments.sum::<usize>()
    }
}

impl Segment {
    fn new<'a>(
        rows: impl Iterator<Item = (u32, [Option<&'a Span>; ROW])>,
        first: usize,
        frames: usize,
        fill: impl Fn(Target) -> f32,
    ) -> Self {
        let mut places = Vec::new();
        let mut all_fields = Vec::new();
        let mut placed = Vec::new();
        let mut bit = 0;
        for (row, spans) in rows {
            let bits = spans.map(|span| place_field(&mut bit, span.map_or(0, |span| span.bits)));
            let (fields, start) = lay_out(spans, bits, targets_in(row).map(&fill));
            places.push(Place { row, start });
            all_fields.push(fields);
            placed.extend(bits.into_iter().zip(spans).filter_map(|(bit, span)| Some((bit, span?))));
        }
        let stride = bit.div_ceil(8);
        let mut bytes = vec![0; frames * stride + size_of::<Window>()];
        for (bit, span) in placed {
            for (frame, &count) in span.counts.iter().enumerate() {
                put_bits(&mut bytes[frame * stride..], bit, count);
            }
        }
        Self {
            first: first as u32,
            frames: frames as u32,
            stride: stride as u32,
            is_narrow: places.iter().all(|place| place.start.group(1) == 0),
            places: places.into(),
            fields: all_fields.into(),
            bytes: bytes.into(),
        }
    }

    fn span(&self, index: usize, lane: usize) -> Span {
        let fields = &self.fields[index];
        let start = self.places[index].start;
        let bits = fields.mask(lane).count_ones() as u8;
        let bit = (start.window(false) + fields.byte(start, lane)) * 8 + fields.shift(lane);
        let count =
            |frame: u32| get_bits(&self.bytes[frame as usize * self.stride as usize..], bit, bits);
        Span {
            bits,
            base: fields.bases[lane],
            step: fields.steps[lane] * (1 << fields.shift(lane)) as f32,
            counts: (0..if bits > 0 { self.frames } else { 0 }).map(count).collect(),
        }
    }
}

/// The first bit of a field, from `next` on, which is moved past it. No field touches four bytes.
fn place_field(next: &mut usize, bits: u8) -> usize {
    let fits = *next % 8 + usize::from(bits) <= usize::from(MOST_BITS);
    let first = if fits { *next } else { next.next_multiple_of(8) };
    *next = first + usize::from(bits);
    first
}

/// For a row whose fields start at these `bits` of a frame.
fn lay_out(spans: [Option<&Span>; ROW], bits: [usize; ROW], bases: Row) -> (Fields, Start) {
    let window = bits[0] / 8;
    let is_narrow = bits[ROW - 1] / 8 + 3 <= window + 16;
    let groups = [window, if is_narrow { window } else { bits[4] / 8 }];
    let mut fields = Fields { bases, ..Fields::default() };
    for (lane, span) in spans.into_iter().enumerate() {
        let Some(span) = span else { continue };
        let shift = bits[lane] % 8;
        let byte = (bits[lane] / 8 - groups[lane / 4]) as u32;
        fields.words[lane] = largest(span.bits) << shift | byte << MOST_BITS;
        fields.steps[lane] = span.step / (1 << shift) as f32;
        fields.bases[lane] = span.base;
    }
    (fields, Start(window as u32 | ((groups[1] - window) as u32) << Start::GROUP_SHIFT))
}
