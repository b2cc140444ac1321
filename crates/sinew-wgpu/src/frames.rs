//! Many characters of one model, each in a pose of its own.

use sinew::Frame;
use sinew::crowd::Crowd;
use sinew::math::Mat3x4;
use sinew::skin::Palette;

use crate::poses::{self, Placed, Row, Shape};

/// Copies of poses, for [one draw](crate::Draw::frames). Keep one, and fill it again each frame.
#[derive(Clone, Debug, Default)]
pub struct Frames {
    pub(crate) placed: Vec<Placed>,
    pub(crate) rows: Vec<Row>,
    /// Each that differs from the one before.
    pub(crate) shapes: Vec<Shape>,
}

impl Frames {
    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.placed.clear();
        self.rows.clear();
        self.shapes.clear();
    }

    /// Adds a character, at a place in the world.
    pub fn push(&mut self, frame: &Frame<'_>, transform: impl Into<Mat3x4>) {
        self.push_palette(frame.palette(), frame.morph_weights(), transform);
    }

    /// Adds each of a crowd's characters for which `place` gives a place in the world, by its index.
    pub fn push_crowd(&mut self, crowd: &Crowd, mut place: impl FnMut(usize) -> Option<Mat3x4>) {
        for (index, place) in (0..crowd.len()).filter_map(|index| Some((index, place(index)?))) {
            self.push_palette(crowd.palette(index), crowd.morph_weights(index), place);
        }
    }

    /// As [`push`](Self::push), with a weight for each of the asset's morphs.
    pub fn push_palette(
        &mut self,
        palette: Palette<'_>,
        morph_weights: &[f32],
        transform: impl Into<Mat3x4>,
    ) {
        let (row, shape) = (self.rows.len(), Shape::of(palette, morph_weights));
        let format = poses::append(&mut self.rows, palette, morph_weights);
        self.placed.push(Placed::new(transform.into(), row, format));
        self.shapes.extend((self.shapes.last() != Some(&shape)).then_some(shape));
    }

    /// The number of characters.
    #[must_use]
    pub fn len(&self) -> usize {
        self.placed.len()
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.placed.is_empty()
    }
}
