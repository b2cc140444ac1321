//! How to convert.

use sinew::Skinning;
use sinew::clip::{ClipBuilder, Level};

/// How many bones may move one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaxInfluences {
    /// For shaders that take four. The heaviest are kept, and what is lost is a warning.
    Four,
    /// Up to eight. A mesh that needs no more than four gets four.
    #[default]
    Eight,
}

/// The settings of a conversion. The defaults suit most files.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) scale: f32,
    pub(crate) tolerance: f32,
    pub(crate) influences: MaxInfluences,
    pub(crate) trim: bool,
    pub(crate) strict: bool,
    pub(crate) only_clips: Vec<String>,
    pub(crate) level: Option<Level>,
    pub(crate) clip_levels: Vec<(String, Level)>,
    pub(crate) palette: Skinning,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scale: 1.0,
            tolerance: ClipBuilder::TOLERANCE,
            influences: MaxInfluences::default(),
            trim: false,
            strict: false,
            only_clips: Vec::new(),
            level: None,
            clip_levels: Vec::new(),
            palette: Skinning::Linear,
        }
    }
}

impl Options {
    /// Multiplies the model's size, after the file's own units. Above 0; 1 by default.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets the clips' [tolerance](ClipBuilder::tolerance), in metres. 0.1 mm by default.
    pub fn tolerance(self, metres: f32) -> Self {
        Self { tolerance: metres, ..self }
    }

    /// Limits the bones that move one vertex.
    pub fn influences(self, influences: MaxInfluences) -> Self {
        Self { influences, ..self }
    }

    /// Whether each clip starts at its first key instead of at the file's time 0. Off by default.
    pub fn trim(self, trim: bool) -> Self {
        Self { trim, ..self }
    }

    /// Whether a warning is an error. Off by default.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Sets the level of all clips. By default a source's clips get level 0, and those of a `.sinew`
    /// file keep theirs.
    pub fn level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Sets the level of one clip, by name or else by index among those kept.
    pub fn clip_level(mut self, clip: impl Into<String>, level: Level) -> Self {
        self.clip_levels.push((clip.into(), level));
        self
    }

    /// Sets the format of level-2 palettes. Matrices by default.
    pub fn palette(self, palette: Skinning) -> Self {
        Self { palette, ..self }
    }

    /// Keeps this clip, by name or else by index, and any others named so. By default all are kept.
    pub fn only_clip(mut self, clip: impl Into<String>) -> Self {
        self.only_clips.push(clip.into());
        self
    }
}
