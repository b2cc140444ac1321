//! Between linear light, in which all mixing is done, and the sRGB bytes of images.

use std::sync::LazyLock;

/// Enough that every byte has its own step, even in the darks.
const STEPS: usize = 8192;

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
});

static BYTES: LazyLock<[u8; STEPS + 1]> = LazyLock::new(|| {
    std::array::from_fn(|step| {
        let value = match step as f32 / STEPS as f32 {
            dark @ ..=0.003_130_8 => dark * 12.92,
            light => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        };
        (value * 255.0).round() as u8
    })
});

pub(crate) fn decode(byte: u8) -> f32 {
    LINEAR[usize::from(byte)]
}

/// Clamps to the range 0 to 1. NaN is black.
pub(crate) fn encode(linear: f32) -> u8 {
    BYTES[((linear * STEPS as f32 + 0.5) as usize).min(STEPS)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_a_round_trip() {
        assert!((0..=255).all(|byte| encode(decode(byte)) == byte));
    }

    #[test]
    fn half_the_light_is_188() {
        assert_eq!(encode(0.5), 188);
    }
}
