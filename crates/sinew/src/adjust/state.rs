//! A stage's part of a snapshot.

use glam::{Quat, Vec3};

use crate::Time;
use crate::file::wire::{Reader, Wire};

/// Where a [`Stage`](super::Stage) saves its fields.
#[derive(Debug)]
pub struct StateWriter<'a>(pub(crate) &'a mut Vec<u8>);

impl StateWriter<'_> {
    /// Writes the next field.
    pub fn put(&mut self, value: impl Field) {
        value.save(self);
    }
}

/// Where a [`Stage`](super::Stage) finds its fields again.
pub struct StateReader<'a>(pub(crate) Reader<'a>);

impl StateReader<'_> {
    /// Reads the next field. One that is missing or not finite is its type's default.
    pub fn get<T: Field>(&mut self) -> T {
        T::restore(self)
    }
}

impl std::fmt::Debug for StateReader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "StateReader({} bytes left)", self.0.remaining().len())
    }
}

/// A value that a stage can save, in the same bytes on every platform.
pub trait Field: Sized {
    /// Writes it.
    fn save(&self, out: &mut StateWriter<'_>);

    /// Reads it.
    fn restore(input: &mut StateReader<'_>) -> Self;
}

macro_rules! fields {
    ($($type:ty: $is_sound:expr),+) => {$(
        impl Field for $type {
            fn save(&self, out: &mut StateWriter<'_>) {
                self.put(out.0);
            }

            fn restore(input: &mut StateReader<'_>) -> Self {
                input.0.get::<Self>().ok().filter(|&value| $is_sound(value)).unwrap_or_default()
            }
        }
    )+};
}
fields!(
    bool: |_| true,
    u32: |_| true,
    Time: |_| true,
    f32: f32::is_finite,
    Vec3: Vec3::is_finite,
    Quat: Quat::is_finite
);
