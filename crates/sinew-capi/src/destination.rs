//! Memory of the game's that a crowd's palettes go straight into.

use sinew::crowd::Destination;

use crate::arguments::*;
use crate::status::*;

/// 3×4 matrices by rows, as `SinewMatrix` has them: 12 floats a bone.
pub const SINEW_LAYOUT_ROWS_3X4: u32 = 0;
/// 4×4 matrices by columns: 16 floats a bone.
pub const SINEW_LAYOUT_COLUMNS_4X4: u32 = 1;

/// The game's own memory for palettes, such as a mapped buffer. It is only written, never read.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewDestination {
    /// The memory.
    pub floats: *mut f32,
    /// The number of floats in it.
    pub float_count: usize,
    /// The index of each character's first float, in any order.
    pub offsets: *const usize,
    /// A `SINEW_LAYOUT_*`.
    pub layout: u32,
    /// Unless it is 0, the memory still holds what the last call wrote, so characters whose detail asks for no
    /// new pose are skipped.
    pub is_kept: u32,
}

impl SinewDestination {
    /// For so many characters.
    pub(crate) unsafe fn borrow<'a>(&self, characters: usize) -> Result<Destination<'a>> {
        let floats = list_mut("floats", self.floats, self.float_count)?;
        let offsets = list("offsets", self.offsets, characters)?;
        let layouts = [Destination::rows_3x4, Destination::columns_4x4];
        let destination = pick("layout", layouts, self.layout)?(floats, offsets);
        Ok(if self.is_kept == 0 { destination } else { destination.kept() })
    }
}
