//! Round steps, for the ruler and the grid.

/// The first of 1, 2, 5, 10 and so on, at any power of ten, that is `least` or more.
pub fn round_up(least: f32) -> f32 {
    let power = 10_f32.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|own| own * power)
        .into_iter()
        .find(|&own| own >= least)
        .unwrap_or(10.0 * power)
}
