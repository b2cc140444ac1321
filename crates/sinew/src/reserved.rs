//! Lists that do not allocate in a frame.

use std::ops::{Deref, DerefMut};

/// A list with room set aside, which its clones keep: filling that room never allocates.
#[derive(Debug, PartialEq)]
pub(crate) struct Reserved<T>(Vec<T>);

impl<T> Reserved<T> {
    pub fn new(room: usize) -> Self {
        Self(Vec::with_capacity(room))
    }

    /// An empty list in this one's memory, of a type that differs only in its lifetimes.
    #[inline]
    pub fn recycle<U>(mut self) -> Reserved<U> {
        self.0.clear();
        // Collecting a `Vec` into one of the same layout keeps its memory.
        Reserved(self.0.into_iter().map(|_| unreachable!("it is empty")).collect())
    }

    /// Grows the room to at least so many items.
    pub fn make_room(&mut self, room: usize) {
        self.0.reserve_exact(room.saturating_sub(self.0.len()));
    }
}

impl<T> Default for Reserved<T> {
    fn default() -> Self {
        Self::new(0)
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

/// A [`Reserved`] list that many characters never use, and that then takes one word.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seldom<T>(Option<Box<Reserved<T>>>);

impl<T> Seldom<T> {
    pub fn new(room: usize) -> Self {
        Self((room > 0).then(|| Box::new(Reserved::new(room))))
    }

    /// Allocates the first time, unless there is room.
    pub fn to_mut(&mut self) -> &mut Reserved<T> {
        self.0.get_or_insert_default()
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|list| list.clear());
    }
}

impl<T> Deref for Seldom<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.0.as_ref().map_or(&[], |list| list)
    }
}
