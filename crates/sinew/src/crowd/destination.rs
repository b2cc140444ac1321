//! Memory of the game's that palettes go straight into.

use crate::Result;
use crate::error::ensure;
use crate::kernel::crowd::Format;

/// The game's own memory for a crowd's palettes, such as a mapped buffer, for
/// [`update_into`](super::Crowd::update_into). It is only written, never read.
///
/// `offsets` has the index of each character's first float. They may be in any order, and what lies between
/// the palettes is left alone.
#[derive(Debug)]
#[must_use]
pub struct Destination<'a> {
    pub(super) floats: &'a mut [f32],
    pub(super) offsets: &'a [usize],
    pub(super) format: Format,
    pub(super) is_kept: bool,
}

impl<'a> Destination<'a> {
    /// For 3×4 matrices by rows, as [`Mat3x4`](crate::math::Mat3x4) has them: 12 floats a bone.
    pub fn rows_3x4(floats: &'a mut [f32], offsets: &'a [usize]) -> Self {
        Self { floats, offsets, format: Format::Rows3x4, is_kept: false }
    }

    /// For 4×4 matrices by columns, as `Mat4`, GLSL and WGSL have them: 16 floats a bone.
    pub fn columns_4x4(floats: &'a mut [f32], offsets: &'a [usize]) -> Self {
        Self { floats, offsets, format: Format::Columns4x4, is_kept: false }
    }

    /// Says that the memory still holds what the last call wrote. A character whose
    /// [detail](crate::player::Detail) asks for no new pose is then skipped, unless its offset has changed.
    /// Without this, every palette is computed in every call.
    pub fn kept(self) -> Self {
        Self { is_kept: true, ..self }
    }

    /// Refuses palettes of so many `bones` that do not fit or that overlap. Returns whether they are in
    /// rising order. `spans` is scratch.
    pub(super) fn check(
        &self,
        bones: impl ExactSizeIterator<Item = usize>,
        spans: &mut Vec<[usize; 3]>,
    ) -> Result<bool> {
        ensure!(
            self.offsets.len() == bones.len(),
            "each character needs one offset (characters: {}, offsets: {})",
            bones.len(),
            self.offsets.len()
        );
        spans.clear();
        for (index, (&start, bones)) in self.offsets.iter().zip(bones).enumerate() {
            let end = start.saturating_add(bones * self.format.floats());
            ensure!(
                end <= self.floats.len(),
                "the palette of character {index} ends at float {end}, but the memory has only {}",
                self.floats.len()
            );
            spans.push([start, end, index]);
        }
        let is_rising = spans.is_sorted_by(|a, b| a[1] <= b[0]);
        if !is_rising {
            spans.retain(|[start, end, _]| start < end);
            spans.sort_unstable();
            for pair in spans.windows(2) {
                ensure!(
                    pair[0][1] <= pair[1][0],
                    "the palettes of characters {} and {} overlap",
                    pair[0][2],
                    pair[1][2]
                );
            }
        }
        Ok(is_rising)
    }
}
