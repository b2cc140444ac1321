//! How to convert.

use std::path::PathBuf;
use std::time::Duration;

use sinew::clip::{ClipBuilder, Level};
use sinew::{JointId, Skinning};

/// The axis that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in Sinew.
    #[default]
    Y,
    /// As in Blender, 3ds Max and most GameMaker projects.
    Z,
}

/// How far a conversion has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done: `"reading"`, `"meshes"` or `"clips"`.
    pub stage: &'static str,
    /// The file or clip in hand, or empty.
    pub item: &'a str,
    /// How many of the stage's items are finished.
    pub done: usize,
    /// How many items the stage has.
    pub total: usize,
}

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

/// How the character's travel is taken out of the pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Travel {
    /// By default the topmost joint that travels.
    pub joint: Option<JointId>,
    pub yaw: bool,
    pub height: bool,
    /// Whether it becomes root motion. If not, the clip just plays in place.
    pub kept: bool,
    /// The seconds over which it is smoothed.
    pub smoothing: f32,
}

impl Travel {
    pub const ROOT_MOTION: Self =
        Self { joint: None, yaw: true, height: false, kept: true, smoothing: 0.0 };
    pub const IN_PLACE: Self = Self { yaw: false, kept: false, ..Self::ROOT_MOTION };
}

/// The settings of a conversion. The defaults suit most files.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) scale: Option<f32>,
    pub(crate) up: Option<Up>,
    pub(crate) clip_files: Vec<PathBuf>,
    pub(crate) search: Vec<PathBuf>,
    pub(crate) retarget: bool,
    pub(crate) reference: Option<PathBuf>,
    pub(crate) lets_feet_slide: bool,
    pub(crate) travel: Option<Travel>,
    pub(crate) pack: bool,
    pub(crate) library: bool,
    pub(crate) matching: bool,
    pub(crate) skips_normals: bool,
    pub(crate) tolerance: Option<f32>,
    pub(crate) influences: Option<MaxInfluences>,
    pub(crate) trim: bool,
    pub(crate) strict: bool,
    pub(crate) only_clips: Vec<String>,
    pub(crate) level: Option<Level>,
    pub(crate) clip_levels: Vec<(String, Level)>,
    pub(crate) palette: Skinning,
    pub(crate) assimp: Option<PathBuf>,
    pub(crate) assimp_time_limit: Option<Duration>,
}

impl Options {
    pub(crate) fn tolerance_or_default(&self) -> f32 {
        self.tolerance.unwrap_or(ClipBuilder::TOLERANCE)
    }

    /// Multiplies the model's size, after the file's own units. Above 0. By default it is 1, unless
    /// a BVH or an OBJ can only be a figure in centimetres or millimetres.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Sets the axis that points up in the model's file, in place of what that says.
    pub fn up(self, up: Up) -> Self {
        Self { up: Some(up), ..self }
    }

    /// Adds the clips of another file, whose joints are matched with the model's by name.
    pub fn clip_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.clip_files.push(path.into());
        self
    }

    /// Adds a folder that holds a model's textures or data files. They are looked for in and below it,
    /// as they are in the model's own folder.
    pub fn search(mut self, folder: impl Into<PathBuf>) -> Self {
        self.search.push(folder.into());
        self
    }

    /// Whether the [clip files](Self::clip_file) are retargeted. By default only those are whose
    /// bones are not the model's.
    pub fn retarget(self, retarget: bool) -> Self {
        Self { retarget, ..self }
    }

    /// Sets a file with the clip files' rig in a T-pose or an A-pose, for retargeting from those whose
    /// own rest pose is neither.
    pub fn reference(self, path: impl Into<PathBuf>) -> Self {
        Self { reference: Some(path.into()), ..self }
    }

    /// Whether retargeting bends legs to keep planted feet planted. On by default.
    pub fn plant_feet(self, plant_feet: bool) -> Self {
        Self { lets_feet_slide: !plant_feet, ..self }
    }

    /// Turns each clip's travel over the ground, and its turning, into root motion.
    pub fn root_motion(self) -> Self {
        Self { travel: Some(Travel::ROOT_MOTION), ..self }
    }

    /// Makes each clip play in place.
    pub fn in_place(self) -> Self {
        Self { travel: Some(Travel::IN_PLACE), ..self }
    }

    /// Whether the result has only clips, to [load beside the model](sinew::Asset::with_pack): those of
    /// the further files, or without any the model's own. Off by default.
    pub fn pack(self, pack: bool) -> Self {
        Self { pack, ..self }
    }

    /// Whether the result is a library: the clips of all files, in a form that [any humanoid plays](sinew::Asset::with_pack).
    /// Off by default.
    pub fn library(self, library: bool) -> Self {
        Self { library, ..self }
    }

    /// Whether the [clip files](Self::clip_file) are takes for [motion matching](sinew::matching), in a database named
    /// `Locomotion`. So are the model's own clips, if it has no mesh, is among those files, or is the only file. Off by default.
    pub fn matching(self, matching: bool) -> Self {
        Self { matching, ..self }
    }

    /// Sets the clips' [tolerance](ClipBuilder::tolerance), in metres. 0.1 mm by default.
    pub fn tolerance(self, metres: f32) -> Self {
        Self { tolerance: Some(metres), ..self }
    }

    /// Limits the bones that move one vertex.
    pub fn influences(self, influences: MaxInfluences) -> Self {
        Self { influences: Some(influences), ..self }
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

    /// Lets this program, such as `assimp`, be run to read the formats which Sinew does not. By default
    /// none is run, unless a recipe names such a file.
    pub fn assimp(self, program: impl Into<PathBuf>) -> Self {
        Self { assimp: Some(program.into()), ..self }
    }

    /// Sets how long that program may take for one file. Two minutes by default.
    pub fn assimp_time_limit(self, limit: Duration) -> Self {
        Self { assimp_time_limit: Some(limit), ..self }
    }

    /// Keeps this clip, by name or else by index, and any others named so. By default all are kept.
    pub fn only_clip(mut self, clip: impl Into<String>) -> Self {
        self.only_clips.push(clip.into());
        self
    }
}
