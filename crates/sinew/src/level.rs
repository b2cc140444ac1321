//! The three optimization levels.

/// How much of a frame's work a clip has done in advance. `docs/levels.md` helps to choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "optimization level")]
pub enum Level {
    /// Level 0: joints relative to their parents. It is the smallest, and can do everything.
    #[default]
    ParentSpace = 0,
    /// Level 1: joints relative to the character. No overrides, masks or IK.
    ModelSpace = 1,
    /// Level 2: finished palettes, of which the nearest is lent out. No overrides, masks or IK.
    ShaderReady = 2,
}

impl std::fmt::Display for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "level {}", *self as u8)
    }
}
