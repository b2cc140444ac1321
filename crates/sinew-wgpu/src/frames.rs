//! Many characters of one model, each in a pose of its own.

use std::borrow::Cow;

use sinew::Frame;
use sinew::asset::Fingerprint;
use sinew::crowd::Crowd;
use sinew::math::Mat3x4;
use sinew::skin::Palette;

use crate::poses::{self, Placed, Row, Shape};

/// Copies of poses, for [one draw](crate::Draw::frames). Keep one, and fill it again each frame.
#[derive(Clone, Debug, Default)]
pub struct Frames {
    placed: Vec<Placed>,
    pub(crate) rows: Vec<Row>,
    /// Each that differs from the one before, with the index of its first character.
    pub(crate) origins: Vec<(usize, Origin)>,
    /// The most rows that one pose takes.
    pub(crate) largest: usize,
}

/// What is known of the asset that a pose is of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Origin {
    pub shape: Shape,
    /// A bare palette has none.
    pub fingerprint: Option<Fingerprint>,
}

impl Frames {
    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.placed.clear();
        self.rows.clear();
        self.origins.clear();
        self.largest = 0;
    }

    /// Adds a character, at a place in the world.
    pub fn push(&mut self, frame: &Frame<'_>, transform: impl Into<Mat3x4>) {
        let source = Some((frame.fingerprint(), frame.visibility()));
        self.append(frame.palette(), frame.morph_weights(), source, transform.into());
    }

    /// Adds each of a crowd's characters for which `place` gives a place in the world, by its index.
    pub fn push_crowd(&mut self, crowd: &Crowd, mut place: impl FnMut(usize) -> Option<Mat3x4>) {
        for (index, place) in (0..crowd.len()).filter_map(|index| Some((index, place(index)?))) {
            let source = Some((crowd.fingerprint_of(index), crowd.visibility(index)));
            self.append(crowd.palette(index), crowd.morph_weights(index), source, place);
        }
    }

    /// As [`push`](Self::push), with a weight for each of the asset's morphs. Meshes are shown as at rest.
    pub fn push_palette(
        &mut self,
        palette: Palette<'_>,
        morph_weights: &[f32],
        transform: impl Into<Mat3x4>,
    ) {
        self.append(palette, morph_weights, None, transform.into());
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

    /// `source` is the asset's fingerprint, with a flag for each of its meshes.
    fn append(
        &mut self,
        palette: Palette<'_>,
        morph_weights: &[f32],
        source: Option<(Fingerprint, &[bool])>,
        transform: Mat3x4,
    ) {
        let shape = Shape::of(palette, morph_weights);
        let origin = Origin { shape, fingerprint: source.map(|(fingerprint, _)| fingerprint) };
        if self.origins.last().is_none_or(|&(_, last)| last != origin) {
            self.origins.push((self.placed.len(), origin));
        }
        let row = self.rows.len();
        let mut format = poses::append(&mut self.rows, palette, morph_weights);
        if let Some((_, visibility)) = source {
            format |= poses::append_visibility(&mut self.rows, visibility);
        }
        self.placed.push(Placed::new(transform, row, format));
        self.largest = self.largest.max(self.rows.len() - row);
    }

    /// The characters, for a model. Those whose asset lists other meshes show the model's as at rest.
    pub(crate) fn placed_for(&self, model: Fingerprint) -> Cow<'_, [Placed]> {
        let mut placed = Cow::Borrowed(&self.placed[..]);
        let ends = self.origins.iter().skip(1).map(|&(first, _)| first).chain([self.len()]);
        for (&(first, origin), end) in self.origins.iter().zip(ends) {
            if origin.fingerprint.is_some_and(|asset| !asset.has_meshes_of(model)) {
                for character in &mut placed.to_mut()[first..end] {
                    character.format &= !poses::VISIBILITY;
                }
            }
        }
        placed
    }
}
