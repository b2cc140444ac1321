use std::ops::{Deref, DerefMut};

/// A list with room set aside, which its clones keep: filling that room never allocates.
#[derive(Debug, PartialEq)]
pub(crate) struct Reserved<T>(Vec<T>);

impl<T> Reserved<T> {
    pub fn new(room: usize) -> Self {
        Self(Vec::with_capacity(room))
    }
}

impl<T: Clone> Clone for Reserved<T> {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.0.capacity());
        clone.extend_from_slice(self);
        clone
    }
}

impl<T> Deref for Reserved<T> {
    type Target = Vec<T>;
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Reserved<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
