//! Quantised frames, packed for sampling.
//!
//! A group is one part (rotation, translation or scale) of one block of joints. In a frame it has a
//! few rows of words, each holding one or two components for the lanes from its first animated
//! joint to its last. A load takes a whole block's worth of words whatever they belong to: the
//! other lanes have a step of zero, which wipes out what they read.

use super::planes::read;
use super::{BLOCK, Lanes, Plane, Planes, dispatch, each, wide};

/// Bits in a quantised component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Width {
    Constant = 0,
    Half = 16,
    Full = 24,
}

impl Width {
    /// The largest quantised value.
    pub const fn mask(self) -> u32 {
        (1 << self as u32) - 1
    }

    /// The size of a quantised value in a file.
    pub const fn bytes(self) -> usize {
        self as usize / 8
    }

    /// The row of words that holds a component, and its shift there.
    const fn place(self, component: usize) -> (usize, u32) {
        match self {
            Self::Half => (component / 2, component as u32 % 2 * 16),
            _ => (component, 0),
        }
    }
}

/// One part of one joint. A component at a frame is `base + step * quantised`.
#[derive(Clone, Debug)]
pub(crate) struct Track<const N: usize> {
    pub lane: usize,
    pub width: Width,
    pub base: [f32; N],
    pub step: [f32; N],
    /// One for each frame; none if the track is constant.
    pub frames: Vec<[u32; N]>,
}

impl<const N: usize> Track<N> {
    pub fn value(&self, frame: usize) -> [f32; N] {
        let quantised = self.frames.get(frame).unwrap_or(&[0; N]);
        std::array::from_fn(|i| self.base[i] + self.step[i] * quantised[i] as f32)
    }
}

/// What differs from the rest pose. No lane appears twice in a list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracks {
    pub rotation: Vec<Track<4>>,
    pub translation: Vec<Track<3>>,
    pub scale: Vec<Track<3>>,
}

#[derive(Clone, Copy, Debug)]
struct Group {
    width: Width,
    /// Where lane 0 of the first row would be, from the start of a frame's window.
    start: u32,
    /// Words in a row.
    row: u32,
}

/// The groups of one part, up to the last block that differs from the rest pose.
#[derive(Clone, Debug)]
struct Part<const N: usize> {
    groups: Vec<Group>,
    bases: Vec<[Plane; N]>,
    steps: Vec<[Plane; N]>,
    /// Each track's lane and own width, which may be less than its group's.
    tracks: Vec<(u16, Width)>,
}

/// [`Tracks`] in the form that is sampled.
#[derive(Clone, Debug)]
pub(crate) struct Packed {
    rotation: Part<4>,
    translation: Part<3>,
    scale: Part<3>,
    /// The frames, with a block's worth of padding before and after.
    words: Vec<u32>,
    stride: usize,
    frames: usize,
}

impl Packed {
    /// Every track that is not constant has `frames` frames, at least two.
    pub fn new(tracks: &Tracks, frames: usize, rest: &Planes) -> Self {
        let mut stride = 0;
        let rotation =
            Part::new(&tracks.rotation, &rest.rotation, rest.rotation.len(), &mut stride);
        let translation = Part::new(&tracks.translation, &rest.translation, 0, &mut stride);
        let scale = Part::new(&tracks.scale, &rest.scale, 0, &mut stride);
        let mut words = vec![0; frames * stride + 2 * BLOCK];
        rotation.pack(&tracks.rotation, &mut words, stride);
        translation.pack(&tracks.translation, &mut words, stride);
        scale.pack(&tracks.scale, &mut words, stride);
        Self { rotation, translation, scale, words, stride, frames }
    }

    /// The tracks that this was made from.
    pub fn unpack(&self) -> Tracks {
        Tracks {
            rotation: self.rotation.unpack(self),
            translation: self.translation.unpack(self),
            scale: self.scale.unpack(self),
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        let parts = self.rotation.bytes() + self.translation.bytes() + self.scale.bytes();
        parts + size_of_val(&*self.words)
    }

    /// Fills `out` with the pose `t` of the way from `frame` to the next, which exists.
    #[inline]
    pub fn sample(&self, frame: usize, t: f32, rest: &Planes, out: &mut Planes) {
        out.mark(self.translation.groups.len(), self.scale.groups.len(), rest);
        let window = self.stride + 2 * BLOCK;
        let [from, to] =
            [frame, frame + 1].map(|frame| &self.words[frame * self.stride..][..window]);
        dispatch!(lanes => {
            let t = lanes.splat(t);
            self.rotation.sample(lanes, [from, to], t, &mut out.rotation);
            self.translation.sample(lanes, [from, to], t, &mut out.translation);
            self.scale.sample(lanes, [from, to], t, &mut out.scale);
        });
    }
}

impl<const N: usize> Part<N> {
    /// Lays out at least `blocks` groups, from word `stride` of a frame on, and moves `stride` past them.
    fn new(tracks: &[Track<N>], rest: &[[Plane; N]], blocks: usize, stride: &mut usize) -> Self {
        let blocks = tracks.iter().map(|track| track.lane / BLOCK + 1).fold(blocks, usize::max);
        let mut bases = rest[..blocks].to_vec();
        let mut steps = vec![[Plane::default(); N]; blocks];
        let mut spans = vec![(Width::Constant, BLOCK, 0); blocks];
        for track in tracks {
            let (block, lane) = (track.lane / BLOCK, track.lane % BLOCK);
            for i in 0..N {
                bases[block][i].0[lane] = track.base[i];
            }
            if track.width != Width::Constant {
                for i in 0..N {
                    steps[block][i].0[lane] = track.step[i];
                }
                let (width, first, end) = spans[block];
                spans[block] = (width.max(track.width), first.min(lane), end.max(lane + 1));
            }
        }
        let groups = spans.into_iter().map(|(width, first, end)| {
            let (start, row) = (*stride + BLOCK - first, end.saturating_sub(first));
            *stride += row * (width.place(N - 1).0 + 1);
            Group { width, start: start as u32, row: row as u32 }
        });
        let tracks = tracks.iter().map(|track| (track.lane as u16, track.width)).collect();
        Self { groups: groups.collect(), bases, steps, tracks }
    }

    /// The word of a frame's window that holds a component, and its shift there.
    fn locate(&self, lane: usize, component: usize) -> (usize, u32) {
        let group = self.groups[lane / BLOCK];
        let (row, shift) = group.width.place(component);
        (group.start as usize + row * group.row as usize + lane % BLOCK, shift)
    }

    fn pack(&self, tracks: &[Track<N>], words: &mut [u32], stride: usize) {
        for (track, i) in tracks.iter().flat_map(|track| (0..N).map(move |i| (track, i))) {
            let (word, shift) = self.locate(track.lane, i);
            for (frame, values) in track.frames.iter().enumerate() {
                words[frame * stride + word] |= values[i] << shift;
            }
        }
    }

    fn unpack(&self, packed: &Packed) -> Vec<Track<N>> {
        let unpack = |&(lane, width): &(u16, Width)| {
            let lane = usize::from(lane);
            let places: [_; N] = std::array::from_fn(|i| self.locate(lane, i));
            let frames =
                (0..if width == Width::Constant { 0 } else { packed.frames }).map(|frame| {
                    let words = &packed.words[frame * packed.stride..];
                    places.map(|(word, shift)| (words[word] >> shift) & width.mask())
                });
            let (base, step) = (read(&self.bases, lane), read(&self.steps, lane));
            Track { lane, width, base, step, frames: frames.collect() }
        };
        self.tracks.iter().map(unpack).collect()
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.groups) + 2 * size_of_val(&*self.bases) + size_of_val(&*self.tracks)
    }

    #[inline(always)]
    fn sample<L: Lanes>(&self, lanes: L, frames: [&[u32]; 2], t: L::F, out: &mut [[Plane; N]]) {
        let ranges = self.bases.iter().zip(&self.steps);
        for ((&group, range), out) in self.groups.iter().zip(ranges).zip(out) {
            // Each arm is compiled for its own width.
            match group.width {
                Width::Constant => *out = *range.0,
                Width::Half => decode(lanes, Width::Half, group, range, frames, t, out),
                Width::Full => decode(lanes, Width::Full, group, range, frames, t, out),
            }
        }
    }
}

#[inline(always)]
fn decode<L: Lanes, const N: usize>(
    lanes: L,
    width: Width,
    group: Group,
    (base, step): (&[Plane; N], &[Plane; N]),
    frames: [&[u32]; 2],
    t: L::F,
    out: &mut [Plane; N],
) {
    let rows = each!(i in N, [&[0; BLOCK]; 2] => {
        let start = group.start as usize + width.place(i).0 * group.row as usize;
        [row(frames[0], start), row(frames[1], start)]
    });
    for at in lanes.steps() {
        let mut value = lanes.load_all(base, at);
        for i in 0..N {
            let from = lanes.load_field(rows[i][0], at, width.place(i).1, width.mask());
            let to = lanes.load_field(rows[i][1], at, width.place(i).1, width.mask());
            value[i] = value[i] + lanes.load(&step[i], at) * (from + (to - from) * t);
        }
        // Only rotations have four components.
        if let [x, y, z, w] = &mut value[..] {
            [*x, *y, *z, *w] = wide::normalize(lanes, [*x, *y, *z, *w]);
        }
        lanes.store_all(value, out, at);
    }
}

#[inline(always)]
fn row(window: &[u32], start: usize) -> &[u32; BLOCK] {
    window[start..start + BLOCK].try_into().expect("the slice is one block long")
}
