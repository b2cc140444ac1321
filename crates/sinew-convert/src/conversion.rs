//! From a file to an asset.

use std::path::Path;

use sinew::Asset;

use crate::character::{Adjust, Character, Role};
use crate::clips::{self, Entry};
use crate::error::{Fault, fault};
use crate::format::extension;
use crate::{Error, Options, bbmod};

/// A converted asset, and what was dropped or changed on the way.
#[derive(Clone, Debug)]
pub struct Conversion {
    asset: Asset,
    warnings: Vec<String>,
}

impl Conversion {
    /// The asset.
    #[must_use]
    pub fn asset(&self) -> &Asset {
        &self.asset
    }

    /// A sentence for each thing that was dropped or changed.
    #[must_use]
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// How far a conversion has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done: `"reading"`, `"meshes"`, `"clips"` or `"levels"`.
    pub stage: &'static str,
    /// The file or clip in hand, or empty.
    pub item: &'a str,
    /// How many of the stage's items are finished.
    pub done: usize,
    /// How many items the stage has.
    pub total: usize,
}

/// Reads a file of any [known format](crate::is_readable), and converts it in memory.
///
/// # Errors
/// The file is missing, damaged, of another format or beyond the limits; or there is a warning and
/// the options are strict.
pub fn convert(path: impl AsRef<Path>, options: &Options) -> Result<Conversion, Error> {
    convert_with_progress(path, options, |_| {})
}

/// As [`convert`], calling `progress` before each step.
///
/// # Errors
/// As for [`convert`].
pub fn convert_with_progress(
    path: impl AsRef<Path>,
    options: &Options,
    mut progress: impl FnMut(Progress<'_>),
) -> Result<Conversion, Error> {
    let path = path.as_ref();
    let character = gather(path, options, &mut |_, _, _| {}, &mut progress)?;
    let (asset, warnings) =
        finish(character, options, &mut progress).map_err(|fault| Error::new(path, fault))?;
    if options.strict && !warnings.is_empty() {
        return Err(Error::new(
            path,
            fault!("strict conversion stops at a warning: {}", warnings.join("; ")),
        ));
    }
    Ok(Conversion { asset, warnings })
}

/// Reads a model, and adds the clips of the further files to its own.
pub(crate) fn gather(
    path: &Path,
    options: &Options,
    adjust: Adjust<'_>,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Character, Error> {
    let mut character = Character::read(path, Role::Model, options, adjust, progress)
        .map_err(|fault| Error::new(path, fault))?;
    // The axes that were given are the model's.
    let options = &Options { up: None, ..options.clone() };
    for file in options.clip_files.iter().filter(|file| !bbmod::is_own_clip(path, file)) {
        let mut warnings = Vec::new();
        let clips =
            Character::read(file, Role::Clips, options, adjust, progress).and_then(|mut own| {
                warnings.append(&mut own.warnings);
                clips::further_clips(own, file, &character.model, &mut warnings)
            });
        for mut entry in clips.map_err(|fault| Error::new(file, fault))? {
            warnings.extend(make_name_unique(&mut entry, &character.clips, file));
            character.clips.push(entry);
        }
        let name = file.display();
        character.warnings.extend(warnings.iter().map(|warning| format!("{name}: {warning}")));
    }
    Ok(character)
}

/// Gives the asset and the warnings.
fn finish(
    Character { model, clips, mut warnings }: Character,
    options: &Options,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<(Asset, Vec<String>), Fault> {
    let chosen = clips::choose(clips, &options.only_clips)?;
    let asset = clips::add_clips(&model, chosen, options, &mut warnings, progress)?;
    Ok((clips::bake(asset, options, &mut warnings, progress)?, warnings))
}

/// Puts the file's name before a clip's that is taken, and gives the warning.
fn make_name_unique(entry: &mut Entry, others: &[Entry], file: &Path) -> Option<String> {
    let is_free = |name: &String| others.iter().all(|other| other.name() != name);
    let (old, stem) = (entry.name().to_owned(), file.file_stem()?.to_string_lossy());
    let first =
        if old == stem { format!("{old}_{}", extension(file)) } else { format!("{stem}_{old}") };
    let numbered = (2..).map(|number| format!("{first}_{number}"));
    let new = [old.clone(), first.clone()].into_iter().chain(numbered).find(is_free)?;
    (new != old).then(|| {
        entry.rename(new.clone());
        format!("there is a clip {old:?} already, so this one is named {new:?}")
    })
}
