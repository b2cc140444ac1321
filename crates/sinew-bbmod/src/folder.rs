//! A model and its clips lie side by side, and nothing but their names and sizes ties them together.

use std::path::{Path, PathBuf};

use sinew::{Asset, Clip, Result};

use crate::document::{ClipFile, ModelFile};
use crate::{Import, Model};

/// Loads a `.bbmod` file with its [clips](clips_beside), each named after its file.
///
/// # Errors
/// A file cannot be read, is damaged or of another version, or a clip does not fit the model.
pub fn load(path: impl AsRef<Path>) -> Result<Asset> {
    let path = path.as_ref();
    let model = Model::new(&ModelFile::load(path)?, Import::default());
    model.map_err(|cause| cause.about(path))?.with_clips_beside(path)
}

impl Model {
    /// Reads a `.bbanim` file as a [clip](Self::clip) that is named after it.
    ///
    /// # Errors
    /// The file cannot be read or is refused. The error names it.
    pub fn load_clip(&self, path: impl AsRef<Path>) -> Result<Clip> {
        let path = path.as_ref();
        self.clip(&stem(path), &ClipFile::load(path)?).map_err(|e| e.about(path))
    }

    /// The asset with the [clips](clips_beside) beside the `.bbmod` file at `path`.
    ///
    /// # Errors
    /// A clip cannot be read, or does not fit the model.
    pub fn with_clips_beside(&self, path: impl AsRef<Path>) -> Result<Asset> {
        let clips: Result<Vec<_>> =
            clips_beside(path).iter().map(|clip| self.load_clip(clip)).collect();
        self.asset().to_builder().set_clips(clips?).build()
    }
}

/// The files `Hero_*.bbanim` beside `Hero.bbmod`, in order of name, without those of another model
/// such as `Hero_Low.bbmod`.
pub fn clips_beside(model: impl AsRef<Path>) -> Vec<PathBuf> {
    let model = model.as_ref();
    let mut rivals = beside(model, "bbmod");
    rivals.retain(|rival| is_named_for(rival, model));
    let mut clips = beside(model, "bbanim");
    clips.retain(|clip| {
        is_named_for(clip, model) && !rivals.iter().any(|rival| is_named_for(clip, rival))
    });
    clips
}

/// The `.bbmod` file beside a clip that has its numbers of nodes and bones: the one that the clip is
/// named for, or else the only one.
pub fn model_beside(path: impl AsRef<Path>, clip: &ClipFile) -> Option<PathBuf> {
    let path = path.as_ref();
    let fits = |model: &PathBuf| {
        ModelFile::load(model).is_ok_and(|model| {
            (model.node_count, model.bones.len()) == (clip.node_count, clip.bone_count as usize)
        })
    };
    let (named, others): (Vec<_>, Vec<_>) =
        beside(path, "bbmod").into_iter().partition(|model| is_named_for(path, model));
    named.into_iter().filter(fits).max_by_key(|model| stem(model).len()).or_else(|| {
        let mut fitting = others.into_iter().filter(fits);
        fitting.next().filter(|_| fitting.next().is_none())
    })
}

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_named_for(file: &Path, model: &Path) -> bool {
    stem(file).to_lowercase().starts_with(&format!("{}_", stem(model).to_lowercase()))
}

fn beside(file: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = file.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let mut found: Vec<_> = entries.map(|entry| file.with_file_name(entry.file_name())).collect();
    found.retain(|path| {
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) && path.is_file()
    });
    found.sort();
    found
}
