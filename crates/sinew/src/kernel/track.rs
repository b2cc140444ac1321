//! Quantised frames, one joint at a time: what compression makes and a file holds.

/// The most bits of a quantised component, all of which a float holds exactly.
pub(crate) const MOST_BITS: u8 = 24;
/// The least step of a component that has bits. Packing divides it by up to 128, which must be exact.
pub(crate) const LEAST_STEP: f32 = 1e-30;

/// The largest quantised value.
pub(crate) const fn largest(bits: u8) -> u32 {
    (1 << bits) - 1
}

/// One part of one joint. A component at a frame is `base + step * quantised`.
#[derive(Clone, Debug)]
pub(crate) struct Track<const N: usize> {
    pub lane: usize,
    /// A component without bits has a step of zero.
    pub bits: [u8; N],
    pub base: [f32; N],
    pub step: [f32; N],
    /// One for each frame; none if the track is constant.
    pub frames: Vec<[u32; N]>,
}

impl<const N: usize> Track<N> {
    pub fn constant(lane: usize, base: [f32; N]) -> Self {
        Self { lane, bits: [0; N], base, step: [0.0; N], frames: Vec::new() }
    }

    pub fn moves(&self) -> bool {
        self.bits != [0; N]
    }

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

/// Adds `value`, of at most [`MOST_BITS`], to a string of bits that has four bytes from there on.
pub(crate) fn put_bits(bytes: &mut [u8], bit: usize, value: u32) {
    let word = (value << (bit % 8)).to_le_bytes();
    bytes[bit / 8..][..4].iter_mut().zip(word).for_each(|(byte, new)| *byte |= new);
}

/// Reads a value from a string of bits, lowest bit first.
pub(crate) fn get_bits(bytes: &[u8], bit: usize, bits: u8) -> u32 {
    let word =
        bytes[bit / 8..].iter().take(4).rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    (word >> (bit % 8)) & largest(bits)
}
