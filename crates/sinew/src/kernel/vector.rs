//! [`Lanes`] on real vector registers, at the instruction set's own width.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, u8x16, u32x4};

use super::lanes::{Rows, unrolled};
use super::rows::{Fields, Start, Window};
use super::shuffle::{Shuffle, write_group};
use super::{Lanes, Padded, each};
use crate::math::Mat3x4;

#[derive(Clone, Copy)]
#[allow(dead_code, reason = "some targets have no vector instructions")]
pub(super) struct Vector<S>(pub S);

#[allow(dead_code, reason = "some targets have no vector instructions")]
impl<S: Shuffle> Vector<S> {
    /// Registers that hold a matrix's three rows.
    const REGISTERS: usize = 12_usize.div_ceil(Self::COUNT);

    /// Transposes each 4×4 group.
    #[inline(always)]
    fn transpose_groups(self, [a, b, c, d]: [S::f32s; 4]) -> [S::f32s; 4] {
        let ([ab_low, ab_high], [cd_low, cd_high]) = (self.0.zip(a, b), self.0.zip(c, d));
        let ([x, y], [z, w]) =
            (self.0.zip_pairs(ab_low, cd_low), self.0.zip_pairs(ab_high, cd_high));
        [x, y, z, w]
    }

    /// Each row in every group of a register.
    #[inline(always)]
    fn repeat(self, rows: [&[f32; 4]; 3]) -> [S::f32s; 3] {
        each!(i in 3 => S::f32s::block_splat(f32x4::load_array_ref(self.0, rows[i])))
    }

    /// Stores the matrix's registers, as far as `out` has room.
    #[inline(always)]
    fn write_matrix<const ROWS: usize>(self, matrix: [S::f32s; 3], out: &mut [[f32; 4]; ROWS]) {
        each!(i in 3 => if i < Self::REGISTERS {
            let (start, end) = (i * Self::COUNT, usize::min((i + 1) * Self::COUNT, ROWS * 4));
            out.as_flattened_mut()[start..end].copy_from_slice(&matrix[i].as_slice()[..end - start]);
        });
    }
}

impl<S: Shuffle> Lanes for Vector<S> {
    const COUNT: usize = S::f32s::LEN;
    type F = S::f32s;
    /// The rows one after another, in the first `REGISTERS` of these.
    type Matrix = [S::f32s; 3];

    #[inline(always)]
    fn splat(self, value: f32) -> Self::F {
        S::f32s::splat(self.0, value)
    }

    #[inline(always)]
    fn read(self, floats: &[f32]) -> Self::F {
        S::f32s::from_slice(self.0, &floats[..Self::COUNT])
    }

    #[inline(always)]
    fn write(self, value: Self::F, floats: &mut [f32]) {
        value.store_slice(&mut floats[..Self::COUNT]);
    }

    #[inline(always)]
    fn load_fields<const N: usize>(
        self,
        windows: [&Window; N],
        start: Option<Start>,
        fields: &Fields,
        at: usize,
    ) -> [Self::F; N] {
        const TOP_BYTES: [u8; 16] = [3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15];
        // Every instruction set gives zero for an index from 128 on.
        const THREE_BYTES: u32 = u32::from_le_bytes([0, 1, 2, 128]);
        let words = S::u32s::from_slice(self.0, &fields.words[at..at + Self::COUNT]);
        let top_bytes = S::u8s::block_splat(u8x16::load_array(self.0, TOP_BYTES));
        let firsts = words.bitcast::<S::u8s>().swizzle_dyn_within_blocks(top_bytes);
        let picks = firsts + S::u32s::splat(self.0, THREE_BYTES).bitcast::<S::u8s>();
        each!(i in N, self.splat(0.0) => {
            let bytes = match start {
                Some(start) => self.0.load_groups(windows[i], start, at / 4),
                None => S::u8s::block_splat(u8x16::from_slice(self.0, &windows[i][..16])),
            };
            let bytes = bytes.swizzle_dyn_within_blocks(picks);
            S::f32s::float_from((bytes.bitcast::<S::u32s>() & words).bitcast::<S::i32s>())
        })
    }

    #[inline(always)]
    fn sqrt(self, value: Self::F) -> Self::F {
        value.sqrt()
    }

    #[inline(always)]
    fn abs(self, value: Self::F) -> Self::F {
        value.abs()
    }

    #[inline(always)]
    fn if_less(self, a: Self::F, b: Self::F, then: Self::F, otherwise: Self::F) -> Self::F {
        a.simd_lt(b).select(then, otherwise)
    }

    #[inline(always)]
    fn all_less(self, a: Self::F, b: Self::F) -> bool {
        a.simd_lt(b).all_true()
    }

    #[inline(always)]
    fn store_rows(self, columns: [Self::F; 4], rows: &mut Rows, at: usize) {
        let registers = self.transpose_groups(columns);
        each!(i in 4 => registers[i].store_slice(&mut rows.0[i].as_flattened_mut()[at..at + Self::COUNT]));
    }

    #[inline(always)]
    fn load_rows(self, rows: &Rows, at: usize) -> [Self::F; 4] {
        self.transpose_groups(each!(i in 4 => self.read(&rows.0[i].as_flattened()[at..])))
    }

    #[inline(always)]
    fn gather_rows<'a>(self, row: impl Fn(usize) -> &'a [f32; 4]) -> [Self::F; 4] {
        self.transpose_groups(each!(i in 4 => {
            let groups = each!(group in 4 => f32x4::load_array_ref(self.0, row((group * 4 + i) % Self::COUNT)));
            self.0.join_groups(groups)
        }))
    }

    #[inline(always)]
    fn to_rows(self, columns: [Self::F; 4]) -> [Self::F; 4] {
        self.transpose_groups(columns)
    }

    #[inline(always)]
    fn write_row(self, rows: &[Self::F; 4], lane: usize, out: &mut [f32]) {
        write_group(self.0, rows[lane % 4], lane / 4, out);
    }

    #[inline(always)]
    fn write_items<const N: usize>(self, columns: [Self::F; N], out: &mut [[f32; N]]) {
        let out = out[..Self::COUNT].as_flattened_mut();
        if let [x, y, z] = columns[..] {
            return self.0.write_triples([x, y, z], out);
        }
        let rows = self.transpose_groups(each!(i in 4 => columns[i]));
        unrolled!(lane below Self::COUNT => {
            write_group(self.0, rows[lane % 4], lane / 4, &mut out[lane * 4..]);
        });
    }

    #[inline(always)]
    fn transpose(self, get: impl Fn(usize) -> Self::F, mut put: impl FnMut(usize, Self::F)) {
        let groups = Self::COUNT / 4;
        let parts = each!(group in 4 => match group < groups {
            true => self.transpose_groups(each!(i in 4 => get(group * 4 + i))),
            false => [self.splat(0.0); 4],
        });
        each!(i in 4 => {
            let whole = self.0.swap_groups(each!(group in 4 => parts[group][i]));
            each!(group in 4 => if group < groups { put(group * 4 + i, whole[group]) });
        });
    }

    #[inline(always)]
    fn fill<const N: usize>(self, out: &mut [[f32; N]], matrix: &[f32; N]) {
        // As many matrices as a register has groups fill as many registers as one has rows.
        let groups = Self::COUNT / 4;
        let row = |index: usize| &matrix[index * 4 % N..][..4];
        let rows = each!(i in 4 => f32x4::from_slice(self.0, row(i)));
        let registers = each!(i in 4 => self.0.join_groups(each!(group in 4 => rows[(i * groups + group) % (N / 4)])));
        let mut whole = out.chunks_exact_mut(groups);
        for matrices in &mut whole {
            let floats = matrices.as_flattened_mut();
            each!(i in 4 => if i < N / 4 { self.write(registers[i], &mut floats[i * Self::COUNT..]) });
        }
        for floats in whole.into_remainder() {
            each!(i in 4 => if i < N / 4 { rows[i].store_slice(&mut floats[i * 4..][..4]) });
        }
    }

    #[inline(always)]
    fn load_padded(self, matrix: &Padded) -> Self::Matrix {
        each!(i in 3 => self.read(&matrix.0.as_flattened()[usize::min(i, Self::REGISTERS - 1) * Self::COUNT..]))
    }

    #[inline(always)]
    fn store_padded(self, matrix: Self::Matrix, out: &mut Padded) {
        self.write_matrix(matrix, &mut out.0);
    }

    #[inline(always)]
    fn store_matrix(self, matrix: Self::Matrix, out: &mut Mat3x4) {
        self.write_matrix(matrix, &mut out.rows);
    }

    #[inline(always)]
    fn multiply(self, left: Self::Matrix, right: [&[f32; 4]; 3]) -> Self::Matrix {
        let right = self.repeat(right);
        let last = S::u32s::block_splat(u32x4::load_array(self.0, [0, 0, 0, u32::MAX]));
        let nothing =
            S::u32s::block_splat(u32x4::load_array(self.0, [1 << 31, 1 << 31, 1 << 31, 0]));
        each!(register in 3 => {
            let rows = left[register];
            let factors = self.0.spread(rows);
            let terms = each!(i in 3 => factors[i] * right[i]);
            let moved: S::f32s = ((rows.bitcast::<S::u32s>() & last) | nothing).bitcast();
            (terms[0] + terms[1]) + (terms[2] + moved)
        })
    }
}
