//! What a kernel may ask of an instruction set.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::rows::{Fields, Start, Window};
use super::{BLOCK, Padded, Plane};
use crate::math::Mat3x4;

/// Arithmetic on every lane at once.
pub(super) trait Float:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
}

impl<F> Float for F where
    F: Copy
        + Add<Output = F>
        + Sub<Output = F>
        + Mul<Output = F>
        + Div<Output = F>
        + Neg<Output = F>
{
}

/// Rows of four floats for the lanes of a block, in the order that a 4×4 transposition within
/// 128 bits leaves them: lane `i` is at `[i % 4][i / 4]`.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Rows(pub [[[f32; 4]; BLOCK / 4]; 4]);

impl Rows {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> &[f32; 4] {
        &self.0[lane % 4][lane / 4]
    }

    #[inline(always)]
    pub fn lane_mut(&mut self, lane: usize) -> &mut [f32; 4] {
        &mut self.0[lane % 4][lane / 4]
    }
}

/// An instruction set. `at` is always a multiple of [`COUNT`](Self::COUNT) below [`BLOCK`].
pub(super) trait Lanes: Copy {
    /// Floats in a register.
    const COUNT: usize;
    /// One float in each lane.
    type F: Float;
    /// One whole matrix in registers.
    type Matrix: Copy;

    fn splat(self, value: f32) -> Self::F;
    /// The first [`COUNT`](Self::COUNT) of `floats`.
    fn read(self, floats: &[f32]) -> Self::F;
    fn write(self, value: Self::F, floats: &mut [f32]);
    /// Each lane's field in some frames, left where it is in its bytes, as a float. For at most 8
    /// lanes. With no `start`, both groups start at 0.
    fn load_fields<const N: usize>(
        self,
        windows: [&Window; N],
        start: Option<Start>,
        fields: &Fields,
        at: usize,
    ) -> [Self::F; N];
    fn sqrt(self, value: Self::F) -> Self::F;
    fn abs(self, value: Self::F) -> Self::F;
    /// `if a < b { then } else { otherwise }` in each lane.
    fn if_less(self, a: Self::F, b: Self::F, then: Self::F, otherwise: Self::F) -> Self::F;
    /// Whether `a < b` in every lane. It may decide to skip work, but never change a result.
    fn all_less(self, a: Self::F, b: Self::F) -> bool;

    /// Turns four floats a lane into a row for each lane.
    fn store_rows(self, columns: [Self::F; 4], rows: &mut Rows, at: usize);
    /// Turns a row for each lane into four floats a lane.
    fn load_rows(self, rows: &Rows, at: usize) -> [Self::F; 4];

    /// Turns four floats for each lane, which are given by its index, into four registers.
    fn gather_rows<'a>(self, row: impl Fn(usize) -> &'a [f32; 4]) -> [Self::F; 4];
    /// Turns four registers into a row for each lane, which [`write_row`](Self::write_row) picks out.
    fn to_rows(self, columns: [Self::F; 4]) -> [Self::F; 4];
    fn write_row(self, rows: &[Self::F; 4], lane: usize, out: &mut [f32]);

    /// Turns three or four floats a lane into the first [`COUNT`](Self::COUNT) items of `out`.
    fn write_items<const N: usize>(self, columns: [Self::F; N], out: &mut [[f32; N]]);
    /// Transposes a square of [`COUNT`](Self::COUNT) registers, which are given by index.
    fn transpose(self, get: impl Fn(usize) -> Self::F, put: impl FnMut(usize, Self::F));

    /// Fills `out` with a matrix of three or four rows.
    fn fill<const N: usize>(self, out: &mut [[f32; N]], matrix: &[f32; N]);

    fn load_padded(self, matrix: &Padded) -> Self::Matrix;
    fn store_padded(self, matrix: Self::Matrix, out: &mut Padded);
    fn store_matrix(self, matrix: Self::Matrix, out: &mut Mat3x4);
    /// `left` times the matrix with these rows, as [`Mat3x4`] multiplies.
    fn multiply(self, left: Self::Matrix, right: [&[f32; 4]; 3]) -> Self::Matrix;

    #[inline(always)]
    fn load(self, plane: &Plane, at: usize) -> Self::F {
        self.read(&plane.0[at..])
    }

    #[inline(always)]
    fn store(self, value: Self::F, plane: &mut Plane, at: usize) {
        self.write(value, &mut plane.0[at..]);
    }

    #[inline(always)]
    fn count(self) -> usize {
        Self::COUNT
    }

    /// Whether any of a block's lanes with a bit set is in the register from `at` on.
    #[inline(always)]
    fn holds(self, bits: u16, at: usize) -> bool {
        bits >> at & u16::MAX >> (BLOCK - Self::COUNT) != 0
    }

    /// Every `at` in a block.
    #[inline(always)]
    fn steps(self) -> impl Iterator<Item = usize> {
        (0..BLOCK / Self::COUNT).map(|step| step * Self::COUNT)
    }

    #[inline(always)]
    fn load_all<const N: usize>(self, planes: &[Plane; N], at: usize) -> [Self::F; N] {
        each!(i in N, self.splat(0.0) => self.load(&planes[i], at))
    }

    #[inline(always)]
    fn store_all<const N: usize>(self, values: [Self::F; N], planes: &mut [Plane; N], at: usize) {
        for i in 0..N {
            self.store(values[i], &mut planes[i], at);
        }
    }
}

/// An array with `$value` for each index. Unlike `array::from_fn`, it is sure to be inlined.
macro_rules! each {
    ($i:ident in 3 => $value:expr) => {
        [
            {
                let $i = 0;
                $value
            },
            {
                let $i = 1;
                $value
            },
            {
                let $i = 2;
                $value
            },
        ]
    };
    ($i:ident in 4 => $value:expr) => {
        [
            {
                let $i = 0;
                $value
            },
            {
                let $i = 1;
                $value
            },
            {
                let $i = 2;
                $value
            },
            {
                let $i = 3;
                $value
            },
        ]
    };
    ($i:ident in $n:expr, $filler:expr => $value:expr) => {{
        let mut all = [$filler; $n];
        for $i in 0..$n {
            all[$i] = $value;
        }
        all
    }};
}
pub(super) use each;

/// Runs `$body` for each lane below `$count`, which is at most [`BLOCK`]. Written out, each lane's
/// place in [`Rows`] is a constant.
macro_rules! unrolled {
    ($lane:ident below $count:expr => $body:block) => {
        unrolled!(@ $lane, $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@ $lane:ident, $count:expr, $body:block, $($index:literal)+) => {{
        let count: usize = $count;
        $(if $index < count {
            let $lane: usize = $index;
            $body
        })+
    }};
}
pub(super) use unrolled;
