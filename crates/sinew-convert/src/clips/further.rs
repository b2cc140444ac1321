//! The clips of the files that are given beside a model.

use std::path::{Path, PathBuf};

use sinew::{Asset, JointId};
use sinew_machine::settings::Text;

use super::{Entry, bind};
use crate::character::{Adjust, Character, Role};
use crate::error::{Fault, fault};
use crate::format::extension;
use crate::retarget::{Retargeting, Rigs, retarget};
use crate::{Error, JointMap, JointPair, Options, Progress, Up};

/// A file of clips, and how to take them.
#[derive(Clone, Debug)]
pub(crate) struct Further {
    pub file: PathBuf,
    pub up: Option<Up>,
    pub scale: Option<f32>,
    /// Its joints that need no namesake in the model.
    pub ignored: Vec<Text>,
    pub retargeting: Option<Retargeting>,
}

impl Further {
    pub fn new(file: PathBuf, retargeting: Option<Retargeting>) -> Self {
        Self { file, up: None, scale: None, ignored: Vec::new(), retargeting }
    }
}

/// Adds a file's clips to the character's, and gives the map if they were retargeted.
pub(crate) fn add_further(
    character: &mut Character,
    Further { file, up, scale, ignored, retargeting }: &Further,
    options: &Options,
    adjust: Adjust<'_>,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Option<JointMap>, Error> {
    let options = &Options {
        up: *up,
        scale: scale.or(options.scale),
        clip_files: Vec::new(),
        ..options.clone()
    };
    let role = if retargeting.is_some() { Role::Rig } else { Role::Clips };
    let mut read = |path: &Path| {
        Character::read(path, role, options, adjust, progress)
            .map_err(|fault| Error::new(path, fault))
    };
    let reference = retargeting.as_ref().and_then(|how| how.reference.as_deref());
    let reference = reference.map(&mut read).transpose()?.map(|own| (own.model, own.clips));
    let Character { model, clips, mut warnings, found } = read(file)?;
    character.found.extend(found);
    let rigs = Rigs { source: &model, target: &character.model, reference };
    let find = |name: &Text| {
        Ok(model.skeleton().joint(&name.text).map_err(|cause| name.place.error(cause))?)
    };
    let ignored: Result<Vec<_>, Fault> = ignored.iter().map(find).collect();
    let taken = ignored
        .and_then(|ignored| take(clips, file, rigs, &ignored, retargeting.as_ref(), &mut warnings));
    let (clips, pairs) = taken.map_err(|fault| Error::new(file, fault))?;
    for mut entry in clips {
        warnings.extend(make_name_unique(&mut entry, &character.clips, file));
        character.clips.push(entry);
    }
    character.warnings.extend(warnings.iter().map(|own| format!("{}: {own}", file.display())));
    Ok(pairs.map(|pairs| JointMap { file: file.clone(), pairs }))
}

fn take(
    mut entries: Vec<Entry>,
    file: &Path,
    rigs: Rigs<'_>,
    ignored: &[JointId],
    retargeting: Option<&Retargeting>,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Entry>, Option<Vec<JointPair>>), Fault> {
    entries.retain(|entry| match entry {
        Entry::Draft(draft) => !(draft.joints.is_empty() && draft.curves.is_empty()),
        Entry::Finished(_) => true,
    });
    if entries.is_empty() {
        return Err(fault!("it has no clip; export it with its animation"));
    }
    name_after_file(&mut entries, file);
    if retargeting.is_none() && is_same_model(rigs.source, rigs.target) {
        return Ok((entries, None));
    }
    let mut drafts = entries.into_iter().map(Entry::into_draft).collect::<Result<Vec<_>, _>>()?;
    for (name, _) in drafts.iter_mut().flat_map(|draft| &mut draft.curves) {
        // A morph is named `Node|Target`, and the nodes of two files may differ.
        let (morphs, short) = (rigs.target.morphs(), name.rsplit('|').next().unwrap_or_default());
        let found = rigs.target.morph_index(name).or_else(|_| rigs.target.morph_index(short));
        found.into_iter().for_each(|index| name.clone_from(&morphs[index].name));
    }
    let (drafts, pairs) = match retargeting {
        Some(how) => {
            retarget(drafts, rigs, how, warnings).map(|(own, pairs)| (own, Some(pairs)))?
        }
        None => {
            (bind(drafts, rigs.source.skeleton(), rigs.target.skeleton(), ignored, warnings)?, None)
        }
    };
    Ok((drafts.into_iter().map(Entry::Draft).collect(), pairs))
}

fn is_same_model(a: &Asset, b: &Asset) -> bool {
    a.skeleton() == b.skeleton() && a.skin().bones().eq(b.skin().bones())
}

fn name_after_file(entries: &mut [Entry], path: &Path) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    for (index, entry) in entries.iter_mut().filter(|entry| is_generic(entry.name())).enumerate() {
        entry.rename(if index == 0 { stem.to_string() } else { format!("{stem}_{}", index + 1) });
    }
}

/// Whether a program, and not a person, named a clip.
fn is_generic(name: &str) -> bool {
    const WORDS: [&str; 16] = [
        "",
        "action",
        "anim",
        "animation",
        "animlayer",
        "animstack",
        "armature",
        "armatureaction",
        "baselayer",
        "clip",
        "default",
        "layer",
        "mixamocom",
        "scene",
        "take",
        "unrealtake",
    ];
    name.split('|').all(|part| {
        WORDS.contains(&part.to_lowercase().replace(|c: char| !c.is_alphabetic(), "").as_str())
    })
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
