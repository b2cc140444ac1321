//! A `.bbmod` with its clips and materials.

use std::path::Path;

use sinew_bbmod::document::{ClipFile, ModelFile};
use sinew_bbmod::{Import, Model};

use crate::Options;
use crate::character::Character;
use crate::clips::Entry;
use crate::error::{Fault, fault};
use crate::format::Format;

/// Whether `clip` fits `model` by its nodes' numbers, so that [`read`] takes it along.
pub(crate) fn is_own_clip(model: &Path, clip: &Path) -> bool {
    matches!(Format::by_extension(model), Some(Format::Bbmod | Format::Bbanim))
        && Format::by_extension(clip) == Some(Format::Bbanim)
}

/// A model has the clips that the options name, or else those beside it. A clip has its model.
pub(crate) fn read(path: &Path, format: Format, options: &Options) -> Result<Character, Fault> {
    let given = options.clip_files.iter().filter(|file| is_own_clip(path, file));
    let mut given = Vec::from_iter(given.cloned());
    let search = given.is_empty() && format == Format::Bbmod;
    let found = if search { sinew_bbmod::clips_beside(path) } else { Vec::new() };
    let model_path = if format == Format::Bbanim {
        given.insert(0, path.to_owned());
        let clip = ClipFile::load(path).map_err(|error| without(path, error))?;
        sinew_bbmod::model_beside(path, &clip).ok_or_else(|| {
            fault!(
                "a .bbanim has no skeleton, and no single .bbmod beside it has its {} nodes and {} \
                 bones; give the model, and this file as its clip",
                clip.node_count,
                clip.bone_count
            )
        })?
    } else {
        path.to_owned()
    };
    let how = Import::default()
        .scale(options.scale.unwrap_or(1.0))
        .tolerance(options.tolerance_or_default());
    let file = ModelFile::load(&model_path).map_err(|error| without(path, error))?;
    let model = Model::new(&file, options.up.into_iter().fold(how, Import::up))?;

    let (mut clips, mut warnings) = (Vec::new(), Vec::new());
    for file in given {
        clips.push(Entry::Finished(model.load_clip(file).map_err(|error| without(path, error))?));
    }
    for file in &found {
        match model.load_clip(file) {
            Ok(clip) => clips.push(Entry::Finished(clip)),
            Err(error) => warnings.push(format!("a clip beside it is left out: {error}")),
        }
    }
    let model = super::materials::dress(model.asset(), &model_path, options, &mut warnings)?;
    Ok(Character { model, clips, warnings, found: [found, vec![model_path]].concat() })
}

/// The caller names `path` itself.
fn without(path: &Path, error: sinew::Error) -> Fault {
    match error {
        sinew::Error::File { path: own, cause, .. } if own == path => Fault::from(*cause),
        error => error.into(),
    }
}
