//! The clips of the files that are given beside a model.

use std::path::{Path, PathBuf};

use sinew::Asset;
use sinew::mesh::Mesh;
use sinew_machine::settings::Text;

use super::bind::{bind, is_other_rig};
use super::curves;
use super::draft::keyed_joints;
use super::entry::{Character, Entry};
use super::retarget::{JointPair, Retargeting, find_joint, retarget};
use crate::anatomy::Body;
use crate::error::{Fault, fault, listed};
use crate::files::{extension, stem};
use crate::options::Up;
use crate::warning::{Cause, Item, Warning};

/// A file of clips, and how to take them.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClipSource {
    pub file: PathBuf,
    pub up: Option<Up>,
    pub scale: Option<f32>,
    /// Its joints that the model is known to lack.
    pub ignored: Vec<Text>,
    /// By default it is retargeted if it is of another rig.
    pub retarget: Option<bool>,
    pub how: Retargeting,
    /// Whether the user has made it plain that its meshes are not wanted.
    pub is_for_clips: bool,
    /// Whether it is for any rig, even one with no joint of the same name.
    pub is_take: bool,
}

/// How one file's clips were retargeted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JointMap {
    /// The clips' file.
    pub file: PathBuf,
    /// In the order of the model's joints.
    pub pairs: Vec<JointPair>,
}

/// Adds the clips of `from` to the character's, and gives the map if they were retargeted.
pub(crate) fn import(
    character: &mut Character,
    from: Character,
    reference: Option<Character>,
    source: &ClipSource,
    warnings: &mut Vec<Warning>,
) -> Result<Option<JointMap>, Fault> {
    let Character { model: rig, mut clips } = from;
    clips.retain(|entry| match entry {
        Entry::Draft(draft) => !(draft.joints.is_empty() && draft.curves.is_empty()),
        Entry::Finished(_) => true,
    });
    if clips.is_empty() {
        return Err(fault!("it has no clip; export it with its animation"));
    }
    name_after_file(&mut clips, &source.file);
    warnings.extend(lost_meshes(&rig, &character.model).filter(|_| !source.is_for_clips));
    let mut pairs = None;
    if source.retarget == Some(true) || !is_same_model(&rig, &character.model) {
        (clips, pairs) = fit(clips, [&rig, &character.model], reference, source, warnings)?;
    }
    for mut entry in clips {
        warnings.extend(make_name_unique(&mut entry, &character.clips, &source.file));
        character.clips.push(entry);
    }
    Ok(pairs.map(|pairs| JointMap { file: source.file.clone(), pairs }))
}

/// Binds or retargets clips from the first of `rigs` to the second.
fn fit(
    clips: Vec<Entry>,
    rigs @ [rig, model]: [&Asset; 2],
    reference: Option<Character>,
    source: &ClipSource,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Entry>, Option<Vec<JointPair>>), Fault> {
    let mut drafts = clips.into_iter().map(Entry::into_draft).collect::<Result<Vec<_>, _>>()?;
    drafts.iter_mut().for_each(|draft| curves::rename_for(model, rig, draft));
    warnings.extend(curves::unmatched_expressions(model, &drafts));
    let ignored = source.ignored.iter().map(|name| find_joint(name, rig.skeleton()));
    let ignored = ignored.collect::<Result<_, _>>()?;
    let bodies = rigs.map(Body::of);
    // A `.vrma` is made for any avatar.
    let is_for_any = !rig.rig().roles.is_empty() && !model.rig().roles.is_empty();
    let wants_retargeting = source
        .retarget
        .unwrap_or_else(|| is_for_any || is_other_rig(&bodies, &drafts).unwrap_or(source.is_take));
    let (drafts, pairs) = if wants_retargeting && !keyed_joints(&drafts).is_empty() {
        let (drafts, pairs) = retarget(drafts, rigs, &bodies, reference, &source.how, warnings)?;
        (drafts, Some(pairs))
    } else {
        (bind(drafts, rig.skeleton(), &bodies[1], &ignored, warnings)?, None)
    };
    Ok((drafts.into_iter().map(Entry::Draft).collect(), pairs))
}

/// A clip file often has the model's own meshes again, and then nothing is lost.
fn lost_meshes(rig: &Asset, model: &Asset) -> Option<Warning> {
    let is_lost = |name: &&str| model.meshes().iter().all(|mesh| mesh.name() != *name);
    let mut lost: Vec<_> = rig.meshes().iter().map(Mesh::name).filter(is_lost).collect();
    lost.dedup();
    (!lost.is_empty()).then(|| Cause::OnlyClipsTaken(listed(lost)).into())
}

fn is_same_model(a: &Asset, b: &Asset) -> bool {
    a.skeleton() == b.skeleton() && a.skin().bones().eq(b.skin().bones())
}

fn name_after_file(entries: &mut [Entry], path: &Path) {
    let stem = stem(path);
    for (index, entry) in entries.iter_mut().filter(|entry| is_generic(entry.name())).enumerate() {
        entry.rename(if index == 0 { stem.to_string() } else { format!("{stem}_{}", index + 1) });
    }
}

/// Whether a program, and not a person, named a clip.
fn is_generic(name: &str) -> bool {
    const WORDS: &str = " action anim animation animlayer animstack armature armatureaction baselayer \
        clip default layer mixamocom scene take unrealtake";
    name.split('|').all(|part| {
        let letters = part.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        WORDS.split(' ').any(|word| word == letters)
    })
}

/// Puts the file's name before a clip's that is taken, and gives the warning.
fn make_name_unique(entry: &mut Entry, others: &[Entry], file: &Path) -> Option<Warning> {
    let is_free = |name: &String| others.iter().all(|other| other.name() != name);
    let old = entry.name().to_owned();
    let stem = stem(file);
    let first =
        if old == stem { format!("{old}_{}", extension(file)) } else { format!("{stem}_{old}") };
    let numbered = (2..).map(|number| format!("{first}_{number}"));
    let new = [old.clone(), first.clone()].into_iter().chain(numbered).find(is_free)?;
    (new != old).then(|| {
        entry.rename(new.clone());
        Cause::Renamed(old).about(Item::Clip, new)
    })
}
