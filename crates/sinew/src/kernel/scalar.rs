//! The scalar twin: one lane, in plain arithmetic. It defines what the vector operations mean.

use super::lanes::Rows;
use super::rows::{Fields, Start, Window};
use super::track::{MOST_BITS, get_bits};
use super::{Lanes, Padded};
use crate::math::Mat3x4;

#[derive(Clone, Copy)]
pub(super) struct Scalar;

/// Keeps a twin's code and stack frame out of the function that dispatches.
#[inline(never)]
pub(super) fn out_of_line<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

impl Lanes for Scalar {
    const COUNT: usize = 1;
    type F = f32;
    type Matrix = Mat3x4;

    fn splat(self, value: f32) -> f32 {
        value
    }

    fn read(self, floats: &[f32]) -> f32 {
        floats[0]
    }

    fn write(self, value: f32, floats: &mut [f32]) {
        floats[0] = value;
    }

    fn load_fields<const N: usize>(
        self,
        windows: [&Window; N],
        start: Option<Start>,
        fields: &Fields,
        at: usize,
    ) -> [f32; N] {
        windows.map(|window| {
            (get_bits(window, fields.byte(start.unwrap_or_default(), at) * 8, MOST_BITS)
                & fields.mask(at)) as f32
        })
    }

    fn sqrt(self, value: f32) -> f32 {
        value.sqrt()
    }

    fn abs(self, value: f32) -> f32 {
        value.abs()
    }

    fn if_less(self, a: f32, b: f32, then: f32, otherwise: f32) -> f32 {
        if a < b { then } else { otherwise }
    }

    fn all_less(self, a: f32, b: f32) -> bool {
        a < b
    }

    fn store_rows(self, columns: [f32; 4], rows: &mut Rows, at: usize) {
        *rows.lane_mut(at) = columns;
    }

    fn load_rows(self, rows: &Rows, at: usize) -> [f32; 4] {
        *rows.lane(at)
    }

    fn gather_rows<'a>(self, row: impl Fn(usize) -> &'a [f32; 4]) -> [f32; 4] {
        *row(0)
    }

    fn to_rows(self, columns: [f32; 4]) -> [f32; 4] {
        columns
    }

    fn write_row(self, rows: &[f32; 4], _: usize, out: &mut [f32]) {
        out[..4].copy_from_slice(rows);
    }

    fn write_items<const N: usize>(self, columns: [f32; N], out: &mut [[f32; N]]) {
        out[0] = columns;
    }

    fn transpose(self, get: impl Fn(usize) -> f32, mut put: impl FnMut(usize, f32)) {
        put(0, get(0));
    }

    fn fill<const N: usize>(self, out: &mut [[f32; N]], matrix: &[f32; N]) {
        out.fill(*matrix);
    }

    fn load_padded(self, matrix: &Padded) -> Mat3x4 {
        (*matrix).into()
    }

    fn store_padded(self, matrix: Mat3x4, out: &mut Padded) {
        *out = matrix.into();
    }

    fn store_matrix(self, matrix: Mat3x4, out: &mut Mat3x4) {
        *out = matrix;
    }

    fn multiply(self, left: Mat3x4, right: [&[f32; 4]; 3]) -> Mat3x4 {
        left * Mat3x4 { rows: right.map(|row| *row) }
    }
}
