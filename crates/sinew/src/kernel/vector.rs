//! [`Lanes`] on real vector registers, at the instruction set's own width.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::lanes::Rows;
use super::{BLOCK, Lanes, Padded, Plane, each};
use crate::math::Mat3x4;

#[derive(Clone, Copy)]
#[allow(dead_code, reason = "some targets have no vector instructions")]
pub(super) struct Vector<S>(pub S);

#[allow(dead_code, reason = "some targets have no vector instructions")]
impl<S: Simd> Vector<S> {
    /// Registers that hold a matrix's three rows.
    const REGISTERS: usize = 12_usize.div_ceil(Self::COUNT);

    /// In each group of four lanes, the lanes `picks` of that group: 0 to 3 from `a`, 4 to 7 from
    /// `b`. The compiler makes this one instruction.
    #[inline(always)]
    fn shuffle(self, a: S::f32s, b: S::f32s, picks: [usize; 4]) -> S::f32s {
        S::f32s::from_fn(
            self.0,
            #[inline(always)]
            |lane| {
                let (group, pick) = (lane & !3, picks[lane % 4]);
                if pick < 4 { a[group + pick] } else { b[group + pick - 4] }
            },
        )
    }

    /// Transposes each 4×4 group.
    #[inline(always)]
    fn transpose(self, [a, b, c, d]: [S::f32s; 4]) -> [S::f32s; 4] {
        let (ab_low, ab_high) =
            (self.shuffle(a, b, [0, 4, 1, 5]), self.shuffle(a, b, [2, 6, 3, 7]));
        let (cd_low, cd_high) =
            (self.shuffle(c, d, [0, 4, 1, 5]), self.shuffle(c, d, [2, 6, 3, 7]));
        [
            self.shuffle(ab_low, cd_low, [0, 1, 4, 5]),
            self.shuffle(ab_low, cd_low, [2, 3, 6, 7]),
            self.shuffle(ab_high, cd_high, [0, 1, 4, 5]),
            self.shuffle(ab_high, cd_high, [2, 3, 6, 7]),
        ]
    }

    #[inline(always)]
    fn read(self, floats: &[f32], at: usize) -> S::f32s {
        S::f32s::from_slice(self.0, &floats[at..at + Self::COUNT])
    }

    /// Stores the matrix's registers, as far as `out` has room.
    #[inline(always)]
    fn write_matrix(self, matrix: [S::f32s; 3], out: &mut [f32]) {
        for (register, out) in matrix.iter().zip(out.chunks_mut(Self::COUNT)) {
            out.copy_from_slice(&register.as_slice()[..out.len()]);
        }
    }
}

impl<S: Simd> Lanes for Vector<S> {
    const COUNT: usize = S::f32s::LEN;
    type F = S::f32s;
    /// The rows one after another, in the first `REGISTERS` of these.
    type Matrix = [S::f32s; 3];

    #[inline(always)]
    fn splat(self, value: f32) -> Self::F {
        S::f32s::splat(self.0, value)
    }

    #[inline(always)]
    fn load(self, plane: &Plane, at: usize) -> Self::F {
        self.read(&plane.0, at)
    }

    #[inline(always)]
    fn store(self, value: Self::F, plane: &mut Plane, at: usize) {
        value.store_slice(&mut plane.0[at..at + Self::COUNT]);
    }

    #[inline(always)]
    fn load_field(self, words: &[u32; BLOCK], at: usize, shift: u32, mask: u32) -> Self::F {
        let words = S::u32s::from_slice(self.0, &words[at..at + Self::COUNT]);
        S::f32s::float_from(((words >> shift) & mask).bitcast::<S::i32s>())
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
        for (register, out) in self.transpose(columns).iter().zip(&mut rows.0) {
            register.store_slice(&mut out.as_flattened_mut()[at..at + Self::COUNT]);
        }
    }

    #[inline(always)]
    fn load_rows(self, rows: &Rows, at: usize) -> [Self::F; 4] {
        self.transpose(each!(i in 4 => self.read(rows.0[i].as_flattened(), at)))
    }

    #[inline(always)]
    fn weighted_sum<const N: usize>(self, rows: [&[f32; 4]; N], weights: [f32; N]) -> [f32; 4] {
        let mut sum = f32x4::load_array_ref(self.0, rows[0]) * weights[0];
        for i in 1..N {
            sum += f32x4::load_array_ref(self.0, rows[i]) * weights[i];
        }
        sum.to_array()
    }

    #[inline(always)]
    fn load_padded(self, matrix: &Padded) -> Self::Matrix {
        each!(i in 3 => self.read(matrix.0.as_flattened(), usize::min(i, Self::REGISTERS - 1) * Self::COUNT))
    }

    #[inline(always)]
    fn store_padded(self, matrix: Self::Matrix, out: &mut Padded) {
        self.write_matrix(matrix, out.0.as_flattened_mut());
    }

    #[inline(always)]
    fn store_matrix(self, matrix: Self::Matrix, out: &mut Mat3x4) {
        self.write_matrix(matrix, out.rows.as_flattened_mut());
    }

    #[inline(always)]
    fn multiply(self, left: Self::Matrix, right: [&[f32; 4]; 3]) -> Self::Matrix {
        let right = each!(i in 3 => S::f32s::block_splat(f32x4::load_array_ref(self.0, right[i])));
        each!(register in 3 => {
            let rows = left[register];
            let terms = each!(i in 3 => self.shuffle(rows, rows, [i; 4]) * right[i]);
            let moved = self.shuffle(self.splat(0.0), rows, [0, 1, 2, 7]);
            (terms[0] + terms[1]) + (terms[2] + moved)
        })
    }
}
