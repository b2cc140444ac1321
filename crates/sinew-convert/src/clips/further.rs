//! The clips of the files that are given beside a model.

use std::path::Path;

use sinew::Asset;

use super::Entry;
use super::bind::bind;
use crate::character::Character;
use crate::error::{Fault, fault};

/// The clips of `source`, which is the file at `path`, for `model`.
pub(crate) fn further_clips(
    source: Character,
    path: &Path,
    model: &Asset,
    warnings: &mut Vec<String>,
) -> Result<Vec<Entry>, Fault> {
    let mut entries = source.clips;
    entries.retain(|entry| match entry {
        Entry::Draft(draft) => !(draft.joints.is_empty() && draft.curves.is_empty()),
        Entry::Finished(_) => true,
    });
    if entries.is_empty() {
        return Err(fault!("it has no clip; export it with its animation"));
    }
    name_after_file(&mut entries, path);
    let (own, target) = (source.model.skeleton(), model.skeleton());
    if own == target && source.model.skin().bones().eq(model.skin().bones()) {
        return Ok(entries);
    }
    let drafts = entries.into_iter().map(Entry::into_draft).collect();
    Ok(bind(drafts, own, target, warnings)?.into_iter().map(Entry::Draft).collect())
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
