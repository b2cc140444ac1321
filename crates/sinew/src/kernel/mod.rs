//! The hot loops, written once for any instruction set.
//!
//! A kernel is generic over [`Lanes`]. Its scalar twin is the same text run with [`scalar::Scalar`],
//! one plain `f32` at a time. No kernel fuses, estimates or sums across lanes, so every instruction
//! set gives the twin's bits.
//!
//! Everything between [`dispatch!`] and the vector operations must be `#[inline(always)]`, closures
//! too: a function that is not inlined is compiled without the wider instructions.

#![allow(
    clippy::needless_range_loop,
    reason = "short loops over components read as the formulas do"
)]

pub(crate) mod blend;
pub(crate) mod crowd;
pub(crate) mod frames;
pub(crate) mod hierarchy;
mod instruction_set;
mod lanes;
pub(crate) mod mirror;
pub(crate) mod nearest;
pub(crate) mod palette;
mod planes;
pub(crate) mod pruning;
pub(crate) mod retarget;
pub(crate) mod route;
pub(crate) mod rows;
mod sample;
mod scalar;
mod shuffle;
pub(crate) mod skinning;
pub(crate) mod springs;
pub(crate) mod track;
mod vector;
pub(crate) mod velocity;
pub(crate) mod vertex_blocks;
mod wide;

pub use instruction_set::InstructionSet;
use instruction_set::{SIMD128_ONLY, dispatch};
use lanes::{Lanes, each};
pub(crate) use planes::{
    BLOCK, Block, COMPONENTS, Marks, Padded, Plane, Planes, ROTATION, SCALE, TRANSLATION,
    read_lane, write_lane,
};
