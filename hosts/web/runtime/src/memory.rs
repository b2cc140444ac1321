//! Memory that both sides use.

use sinew::glam::{Mat4, Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::{Result, Transform};

use crate::status::invalid;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Fills the memory with the bytes that JavaScript has offered.
    fn take_bytes(into: *mut u8);
}

/// `length` is that of the bytes on offer.
pub fn receive(length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|_| invalid("there is not enough memory for it"))?;
    bytes.resize(length, 0);
    // SAFETY: there is room for them all.
    unsafe { take_bytes(bytes.as_mut_ptr()) };
    Ok(bytes)
}

/// A number that may be left out.
pub type Maybe<'a> = Option<&'a f32>;
/// x, y, z, w. Unlike a `Quat`, it needs no more alignment than a float.
pub type Rotation = [f32; 4];
/// By columns.
pub type Matrix = [f32; 16];
/// A translation, a rotation and a scale.
pub type Parts = [f32; 10];

pub fn from_matrix(matrix: &Matrix) -> Mat3x4 {
    Mat4::from_cols_array(matrix).into()
}

pub fn to_matrix(matrix: Mat3x4) -> Matrix {
    Mat4::from(matrix).to_cols_array()
}

pub fn from_parts(parts: &Parts) -> Transform {
    Transform {
        translation: Vec3::from_slice(parts),
        rotation: Quat::from_slice(&parts[3..]),
        scale: Vec3::from_slice(&parts[7..]),
    }
}

pub fn to_parts(transform: Transform) -> Parts {
    let mut parts = [0.0; 10];
    transform.translation.write_to_slice(&mut parts);
    transform.rotation.write_to_slice(&mut parts[3..]);
    transform.scale.write_to_slice(&mut parts[7..]);
    parts
}

/// Where some results lie, for JavaScript to view.
#[repr(C)]
pub struct Span {
    address: usize,
    length: usize,
}

impl Span {
    /// The length is in items of `T`.
    pub fn of<T>(items: &[T]) -> Self {
        Self { address: items.as_ptr() as usize, length: items.len() }
    }

    pub fn of_floats<T: bytemuck::Pod>(items: &[T]) -> Self {
        Self::of::<f32>(bytemuck::cast_slice(items))
    }
}

/// Memory for vectors and other small values on their way in and out. It is never freed.
#[unsafe(no_mangle)]
extern "C" fn scratch_new(floats: usize) -> *mut f32 {
    vec![0.0; floats].leak().as_mut_ptr()
}
