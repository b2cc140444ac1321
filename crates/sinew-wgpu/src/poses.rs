//! A pose as the shader reads it: rows of four floats.
//!
//! The morph weights come first, four to a row. Then comes the palette, and then any stretch.

use bytemuck::{Pod, Zeroable};
use sinew::math::Mat3x4;
use sinew::skin::Palette;

/// The bones that [`PaletteBinding::Uniform`](crate::PaletteBinding::Uniform) has room for.
pub const UNIFORM_BONES: usize = 128;
/// The rows of the least uniform buffer that any device binds.
pub(crate) const UNIFORM_ROWS: usize = 1024;
/// The most rows that a bone takes: a dual quaternion and its stretch.
pub(crate) const BONE_ROWS: usize = 5;

pub(crate) type Row = [f32; 4];

const DUAL_QUATS: u32 = 1;
const STRETCH: u32 = 2;

/// What a pose must have to fit a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub bones: usize,
    pub morphs: usize,
}

impl Shape {
    pub fn of(palette: Palette<'_>, morph_weights: &[f32]) -> Self {
        Self { bones: palette.len(), morphs: morph_weights.len() }
    }

    pub fn morph_rows(self) -> usize {
        self.morphs.div_ceil(4)
    }
}

/// One character of a draw.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Placed {
    pub transform: Mat3x4,
    /// Where its pose starts.
    pub row: u32,
    pub format: u32,
    unused: [u32; 2],
}

impl Placed {
    pub fn new(transform: Mat3x4, row: usize, format: u32) -> Self {
        Self { transform, row: row as u32, format, unused: [0; 2] }
    }
}

/// Appends a pose, and gives its format.
pub(crate) fn append(rows: &mut Vec<Row>, palette: Palette<'_>, morph_weights: &[f32]) -> u32 {
    let padded = |some: &[f32]| std::array::from_fn(|at| some.get(at).copied().unwrap_or(0.0));
    rows.extend(morph_weights.chunks(4).map(padded));
    match palette {
        Palette::Matrices(matrices) => {
            rows.extend_from_slice(bytemuck::cast_slice(matrices));
            0
        }
        Palette::DualQuats { rigid, stretch } => {
            rows.extend_from_slice(bytemuck::cast_slice(rigid));
            rows.extend_from_slice(bytemuck::cast_slice(stretch.unwrap_or_default()));
            DUAL_QUATS | if stretch.is_some() { STRETCH } else { 0 }
        }
    }
}
