//! Quantised frames, packed for sampling.
//!
//! A frame is one string of bits with no gaps: block by block, component by component, lane by lane.
//! One shuffle of bytes brings each lane the word around its field, and a mask clears the rest. The
//! field is never shifted down: its step is divided by that power of two instead, which changes no bit.

use super::planes::{read, write};
use super::track::{Track, Tracks, get_bits, largest, put_bits};
use super::{BLOCK, Plane, Planes};

/// A frame's bytes from one component of a block on. Loads may reach past that component's end.
pub(crate) type Window = [u8; 80];
/// The bytes from a block's start on that hold a window at any [`Place`].
pub(super) const SPAN: usize = 256 + size_of::<Window>();

/// Where one component is in its block.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(4))]
pub(crate) struct Place {
    /// From the window's start to the first byte of each four lanes.
    pub groups: [u8; 4],
    /// The byte at which its window starts.
    pub start: u8,
}

/// Where a block that is not constant is in a frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Places<const N: usize> {
    pub start: u32,
    pub components: [Place; N],
}

impl<const N: usize> Places<N> {
    /// The bit of a frame at which a lane's component starts.
    fn bit(&self, fields: &[Fields; N], lane: usize, component: usize) -> usize {
        let (place, fields) = (self.components[component], &fields[component]);
        let byte = self.start as usize
            + usize::from(place.start + place.groups[lane / 4] + fields.picks[lane][0]);
        byte * 8 + fields.shift(lane) as usize
    }
}

/// How to read one component of a block.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Fields {
    /// The bytes of each lane's word, counted from its group's first.
    pub picks: [[u8; 4]; BLOCK],
    pub masks: [u32; BLOCK],
    pub steps: Plane,
}

impl Fields {
    /// The word around a lane's field.
    pub fn word(&self, window: &Window, place: Place, lane: usize) -> u32 {
        let group = &window[usize::from(place.groups[lane / 4])..];
        u32::from_le_bytes(self.picks[lane].map(|pick| group[usize::from(pick)]))
    }

    /// How far up in its word a lane's field is.
    fn shift(&self, lane: usize) -> u32 {
        self.masks[lane].trailing_zeros() % 32
    }
}

/// One part (rotation, translation or scale), up to the last block that differs from the rest pose.
#[derive(Clone, Debug)]
pub(super) struct TrackSet<const N: usize> {
    pub bases: Vec<[Plane; N]>,
    /// For each block, `None` if it is constant.
    pub places: Vec<Option<Places<N>>>,
    /// For each block that is not constant.
    pub fields: Vec<[Fields; N]>,
    /// Each track's lane.
    lanes: Vec<u16>,
}

/// [`Tracks`] in the form that is sampled.
#[derive(Clone, Debug)]
pub(crate) struct Packed {
    pub(super) rotation: TrackSet<4>,
    pub(super) translation: TrackSet<3>,
    pub(super) scale: TrackSet<3>,
    /// The frames, and padding for loads that reach past the last.
    pub(super) bytes: Vec<u8>,
    pub(super) stride: usize,
    frames: usize,
}

impl Packed {
    /// Every track that is not constant has `frames` frames, at least two.
    pub fn new(tracks: &Tracks, frames: usize, rest: &Planes) -> Self {
        let mut bits = 0;
        let rotation =
            TrackSet::new(&tracks.rotation, &rest.rotation, rest.rotation.len(), &mut bits);
        let translation = TrackSet::new(&tracks.translation, &rest.translation, 0, &mut bits);
        let scale = TrackSet::new(&tracks.scale, &rest.scale, 0, &mut bits);
        let stride = bits.div_ceil(8);
        let mut bytes = vec![0; frames * stride + SPAN];
        rotation.pack(&tracks.rotation, &mut bytes, stride);
        translation.pack(&tracks.translation, &mut bytes, stride);
        scale.pack(&tracks.scale, &mut bytes, stride);
        Self { rotation, translation, scale, bytes, stride, frames }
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
        self.rotation.bytes() + self.translation.bytes() + self.scale.bytes() + self.bytes.len()
    }
}

impl<const N: usize> TrackSet<N> {
    /// Lays out at least `blocks` blocks from `bit` of a frame on, and moves `bit` past them.
    fn new(tracks: &[Track<N>], rest: &[[Plane; N]], blocks: usize, bit: &mut usize) -> Self {
        let blocks = tracks.iter().map(|track| track.lane / BLOCK + 1).fold(blocks, usize::max);
        let (mut bases, mut moving) = (rest[..blocks].to_vec(), vec![[None; BLOCK]; blocks]);
        for track in tracks {
            write(&mut bases, track.lane, track.base);
            moving[track.lane / BLOCK][track.lane % BLOCK] = track.moves().then_some(track);
        }
        if N == 4 {
            // An exporter's 1e-20 in a rotation would make subnormal products, which are slow.
            let noise = bases.as_flattened_mut().iter_mut().flat_map(|plane| &mut plane.0);
            noise.filter(|value| value.abs() < 1e-10).for_each(|value| *value = 0.0);
        }
        let mut fields = Vec::new();
        let places = moving.iter().map(|tracks| {
            tracks.iter().any(Option::is_some).then(|| {
                let start = *bit / 8;
                let all: [_; N] = std::array::from_fn(|i| lay_out(tracks, i, start, bit));
                fields.push(all.map(|(_, fields)| fields));
                Places { start: start as u32, components: all.map(|(place, _)| place) }
            })
        });
        let places = places.collect();
        fields.shrink_to_fit();
        Self {
            bases,
            places,
            fields,
            lanes: tracks.iter().map(|track| track.lane as u16).collect(),
        }
    }

    /// Each block's places and fields, unless it is constant.
    fn blocks(&self) -> Vec<Option<(&Places<N>, &[Fields; N])>> {
        let mut fields = self.fields.iter();
        self.places.iter().map(|places| Some((places.as_ref()?, fields.next()?))).collect()
    }

    fn pack(&self, tracks: &[Track<N>], bytes: &mut [u8], stride: usize) {
        let blocks = self.blocks();
        for track in tracks {
            let Some((places, fields)) = blocks[track.lane / BLOCK] else { continue };
            for i in (0..N).filter(|&i| track.bits[i] > 0) {
                let bit = places.bit(fields, track.lane % BLOCK, i);
                for (frame, values) in track.frames.iter().enumerate() {
                    put_bits(&mut bytes[frame * stride..], bit, values[i]);
                }
            }
        }
    }

    fn unpack(&self, packed: &Packed) -> Vec<Track<N>> {
        let blocks = self.blocks();
        let unpack = |lane: usize| {
            let mut track = Track::constant(lane, read(&self.bases, lane));
            let Some((places, fields)) = blocks[lane / BLOCK] else { return track };
            let lane = lane % BLOCK;
            track.bits = fields.each_ref().map(|own| own.masks[lane].count_ones() as u8);
            track.step =
                fields.each_ref().map(|own| own.steps.0[lane] * (1 << own.shift(lane)) as f32);
            let (bits, starts): (_, [_; N]) =
                (track.bits, std::array::from_fn(|i| places.bit(fields, lane, i)));
            let frames = (0..if track.moves() { packed.frames } else { 0 }).map(|frame| {
                std::array::from_fn(|i| {
                    get_bits(&packed.bytes[frame * packed.stride..], starts[i], bits[i])
                })
            });
            Track { frames: frames.collect(), ..track }
        };
        self.lanes.iter().map(|&lane| unpack(lane.into())).collect()
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.bases)
            + size_of_val(&*self.places)
            + size_of_val(&*self.fields)
            + size_of_val(&*self.lanes)
    }
}

/// Lays out one component of the block at the byte `block`, from `bit` on, and moves `bit` past it.
fn lay_out<const N: usize>(
    tracks: &[Option<&Track<N>>; BLOCK],
    component: usize,
    block: usize,
    bit: &mut usize,
) -> (Place, Fields) {
    let start = *bit / 8;
    let (mut place, mut fields) =
        (Place { start: (start - block) as u8, groups: [0; 4] }, Fields::default());
    for (lane, track) in tracks.iter().enumerate() {
        let (byte, shift) = ((*bit / 8 - start) as u8, *bit % 8);
        if lane % 4 == 0 {
            place.groups[lane / 4] = byte;
        }
        fields.picks[lane] = [0, 1, 2, 3].map(|i| byte - place.groups[lane / 4] + i);
        if let Some(track) = track {
            fields.masks[lane] = largest(track.bits[component]) << shift;
            fields.steps.0[lane] = track.step[component] / (1 << shift) as f32;
            *bit += usize::from(track.bits[component]);
        }
    }
    (place, fields)
}
