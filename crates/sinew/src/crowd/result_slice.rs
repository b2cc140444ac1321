//! The results of a run of characters, to be written.

use bytemuck::{cast_slice, cast_slice_mut};

use super::kind::{Counts, Kind};
use super::results::Slot;
use crate::evaluate::{LastAdjusted, Work};
use crate::kernel::Padded;
use crate::kernel::crowd::{Format, Offsets, Output};
use crate::kernel::palette::{self, Products};
use crate::kernel::pruning::Pruning;
use crate::math::Mat3x4;
use crate::skin::{Palette, PaletteBuffer};

pub(super) struct ResultSlice<'a> {
    /// Where these lists start in the whole crowd's.
    pub first: Counts,
    pub first_float: usize,
    pub format: Format,
    /// Each character's first float, if the memory is the game's.
    pub offsets: Option<&'a [usize]>,
    pub palettes: &'a mut [f32],
    pub slots: &'a mut [Slot],
    pub last_adjusted: &'a mut [LastAdjusted],
    /// Empty, unless the format has any.
    pub stretch: &'a mut [Mat3x4],
    pub sockets: &'a mut [Mat3x4],
    pub morphs: &'a mut [f32],
    pub visibility: &'a mut [bool],
}

impl<'a> ResultSlice<'a> {
    /// Gives away the first `count` characters. Unless they are all, their palettes lie before the others'.
    pub fn split_off(&mut self, count: usize) -> Self {
        fn front<'a, T>(list: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            let front;
            let count = count.min(list.len());
            (front, *list) = std::mem::take(list).split_at_mut(count);
            front
        }
        const ALL: Counts = Counts {
            bones: usize::MAX,
            sockets: usize::MAX,
            morphs: usize::MAX,
            meshes: usize::MAX,
        };
        let is_all = count == self.slots.len();
        let counts = if is_all { ALL } else { self.first_of(count) };
        let floats = if is_all { usize::MAX } else { self.offsets_of(count).palette };
        let part = Self {
            first: self.first,
            first_float: self.first_float,
            format: self.format,
            offsets: self.offsets,
            palettes: front(&mut self.palettes, floats),
            slots: front(&mut self.slots, count),
            last_adjusted: front(&mut self.last_adjusted, count),
            stretch: front(&mut self.stretch, counts.bones),
            sockets: front(&mut self.sockets, counts.sockets),
            morphs: front(&mut self.morphs, counts.morphs),
            visibility: front(&mut self.visibility, counts.meshes),
        };
        self.first = self.first.zip(counts, usize::saturating_add);
        self.first_float = self.first_float.saturating_add(floats);
        self.offsets = self.offsets.map(|offsets| &offsets[count..]);
        part
    }

    #[inline]
    fn first_of(&self, index: usize) -> Counts {
        self.slots[index].first.zip(self.first, |first, start| first - start)
    }

    #[inline]
    pub fn offsets_of(&self, index: usize) -> Offsets {
        let first = self.first_of(index);
        let palette = self
            .offsets
            .map_or(first.bones * self.format.floats(), |all| all[index] - self.first_float);
        Offsets { palette, stretch: first.bones * 12, sockets: first.sockets * 12 }
    }

    /// All palettes and sockets, for the kernel.
    pub fn for_lanes(&mut self) -> Output<'_> {
        Output {
            format: self.format,
            palettes: self.palettes,
            stretch: cast_slice_mut(self.stretch),
            sockets: cast_slice_mut(self.sockets),
        }
    }

    /// Takes the morph weights and the visibility, and clears the stretch.
    #[inline(always)]
    pub fn begin(&mut self, index: usize, kind: &Kind, work: &Work) {
        let first = self.first_of(index);
        if kind.counts.morphs > 0 {
            self.morphs[first.morphs..][..kind.counts.morphs].copy_from_slice(&work.morph_weights);
        }
        self.slots[index].animates_visibility = work.visibility.is_animated;
        if work.visibility.is_animated {
            self.visibility[first.meshes..][..kind.counts.meshes]
                .copy_from_slice(work.visibility.flags());
        }
        if std::mem::take(&mut self.slots[index].stretched) {
            self.stretch[first.bones..][..kind.counts.bones].fill(Mat3x4::IDENTITY);
        }
    }

    /// Computes one character's palette from its joints. `buffer` is scratch.
    pub fn compute_palette(
        &mut self,
        index: usize,
        kind: &Kind,
        products: &Products,
        model: &[Padded],
        buffer: &mut PaletteBuffer,
    ) {
        match self.format {
            Format::Rows3x4 => {
                palette::matrices::<12>(model, products, cast_slice_mut(self.palette(index, kind)))
            }
            Format::Columns4x4 => {
                palette::matrices::<16>(model, products, cast_slice_mut(self.palette(index, kind)))
            }
            Format::DualQuat => {
                buffer.compute(&kind.skin, products, model);
                self.copy_palette(index, kind, buffer.palette());
            }
        }
    }

    /// Takes a palette for the crowd's skinning.
    #[inline]
    pub fn copy_palette(&mut self, index: usize, kind: &Kind, palette: Palette<'_>) {
        let format = self.format;
        let floats = self.palette(index, kind);
        match palette {
            Palette::Matrices(matrices) if format == Format::Columns4x4 => {
                let out = cast_slice_mut(floats).iter_mut();
                out.zip(matrices).for_each(|(out, matrix)| *out = palette::columns(matrix));
            }
            Palette::Matrices(matrices) => floats.copy_from_slice(cast_slice(matrices)),
            Palette::DualQuats { rigid, stretch } => {
                floats.copy_from_slice(cast_slice(rigid));
                if let Some(stretch) = stretch {
                    let first = self.first_of(index).bones;
                    self.stretch[first..][..stretch.len()].copy_from_slice(stretch);
                    self.slots[index].stretched = true;
                }
            }
        }
    }

    #[inline]
    fn palette(&mut self, index: usize, kind: &Kind) -> &mut [f32] {
        let start = self.offsets_of(index).palette;
        &mut self.palettes[start..][..kind.counts.bones * self.format.floats()]
    }

    /// `model` lacks the pruning's still joints.
    #[inline]
    pub fn set_sockets(&mut self, index: usize, kind: &Kind, pruning: &Pruning, model: &[Padded]) {
        let layout = kind.skin.skeleton().layout();
        let first = self.first_of(index).sockets;
        for (out, (_, socket)) in self.sockets[first..].iter_mut().zip(&kind.sockets) {
            let (slot, offset) = pruning.fold(layout.slot(socket.joint()), socket.offset());
            *out = Mat3x4::from(model[slot]) * offset;
        }
    }
}
