//! From uncut takes to a matching database.

mod posture;

use std::ops::Range;
use std::path::PathBuf;

use posture::Postures;
use rayon::prelude::*;
use sinew::clip::Level;
use sinew::matching::{Database, Tags, Take, Tuning};
use sinew::{Asset, Time};

use super::draft::Draft;
use super::edit::{close_loop, recentre_take};
use super::entry::{Character, Entry, find_clip};
use super::gait::Walker;
use crate::error::{Fault, fault};
use crate::options::Travel;
use crate::warning::{Cause, Item, Warning};

/// The seconds over which the root is smoothed: about two steps.
const SMOOTHING: f32 = 0.7;
/// A take of fewer seconds, which ends about as it starts, is made a loop.
const SHORT_CYCLE: f64 = 1.5;

/// A database as it is asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub name: String,
    pub tuning: Tuning,
    pub takes: Vec<Wanted>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Wanted {
    /// Its clips are added to `clips` once it is read.
    pub file: Option<PathBuf>,
    pub clips: Vec<String>,
    pub tags: Vec<String>,
    /// By default it is mirrored if it holds its arms alike.
    pub mirror: Option<bool>,
    /// Whether all of it is used, whatever it does.
    pub is_whole: bool,
}

/// A database that waits for its clips to be compressed.
pub(crate) struct Selection {
    name: String,
    tuning: Tuning,
    takes: Vec<Chosen>,
}

struct Chosen {
    clip: String,
    /// `None` for all of it.
    span: Option<Range<Time>>,
    tags: Vec<String>,
    mirrored: bool,
}

/// Gives each take a smooth root and its footfalls, and finds what of it is usable.
pub(crate) fn prepare(
    requests: &[Request],
    character: &mut Character,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Selection>, Fault> {
    if requests.is_empty() {
        return Ok(Vec::new());
    }
    let walker = Walker::new(&character.model);
    if !walker.has_two_feet() {
        return Err(fault!(
            "matching needs a humanoid with two feet, and the model has none to be found; a recipe's `roles` can name them"
        ));
    }
    let index_of = |name: &String| find_clip(character.clips.iter().map(Entry::name), name);
    let listed = |request: &Request| -> Result<Vec<_>, Fault> {
        let takes = request
            .takes
            .iter()
            .flat_map(|wanted| wanted.clips.iter().map(move |name| (name, wanted)));
        takes.map(|(name, wanted)| Ok((index_of(name)?, wanted.clone()))).collect()
    };
    let lists = requests.iter().map(listed).collect::<Result<Vec<_>, _>>()?;
    let is_take = |index: usize| lists.iter().flatten().any(|&(other, _)| other == index);
    let entries = character.clips.par_iter_mut().enumerate();
    let prepared =
        entries.map(|(index, entry)| is_take(index).then(|| make_take(entry, &walker)).transpose());
    let postures = prepared.collect::<Vec<_>>().into_iter().collect::<sinew::Result<Vec<_>>>()?;
    let can_mirror = character.model.can_mirror();
    let select = |(request, list): (&Request, &Vec<(usize, Wanted)>)| {
        let list: Vec<_> = list
            .iter()
            .filter_map(|(index, wanted)| Some((postures[*index].as_ref()?, wanted)))
            .collect();
        let takes = choose(&list, can_mirror, warnings);
        if takes.is_empty() {
            return Err(fault!(
                "there is nothing to match in {:?}: a take must last a second or loop, and step on its feet",
                request.name
            ));
        }
        Ok(Selection { name: request.name.clone(), tuning: request.tuning, takes })
    };
    requests.iter().zip(&lists).map(select).collect()
}

fn make_take(entry: &mut Entry, walker: &Walker) -> sinew::Result<Postures> {
    let mut draft = std::mem::replace(entry, Entry::Draft(Draft::default())).into_draft()?;
    let gait = walker.gait(&draft)?;
    if draft.duration > 0.1 && walker.is_cycle(&draft)? {
        if draft.duration < SHORT_CYCLE && !draft.marks.looping {
            // A cycle's seam is too small to be warned of.
            close_loop(&mut draft, walker, &mut Vec::new())?;
        }
        draft.marks.looping |= gait.loop_seam < walker.leg * 0.02;
    }
    let is_cycle = draft.marks.looping;
    recentre_take(&mut draft, walker, is_cycle)?;
    if draft.marks.markers.is_empty() {
        let steps = gait.contacts.iter().filter(|step| step.start > 0.0);
        draft.marks.markers.extend(
            steps.map(|step| (step.name.clone(), f64::from(step.start).min(draft.duration))),
        );
    }
    let smoothing = if is_cycle { draft.duration as f32 * 4.0 } else { SMOOTHING };
    draft.travel = Some(Travel { smoothing, ..Travel::ROOT_MOTION });
    draft.level = Some(Level::ParentSpace);
    let postures = Postures::of(&draft, walker, &gait)?;
    *entry = Entry::Draft(draft);
    Ok(postures)
}

fn choose(
    list: &[(&Postures, &Wanted)],
    can_mirror: bool,
    warnings: &mut Vec<Warning>,
) -> Vec<Chosen> {
    let mut chosen = Vec::new();
    for &(postures, wanted) in list {
        let peers =
            list.iter().filter(|(_, other)| other.tags == wanted.tags).map(|&(peer, _)| peer);
        let spans =
            if wanted.is_whole { vec![None] } else { postures.usable(posture::usual(peers)) };
        let seconds = |span: &Option<Range<Time>>| {
            span.as_ref().map_or(postures.seconds, |span| (span.end - span.start).seconds())
        };
        let used = spans.iter().map(seconds).fold(0.0, |sum, it| sum + it);
        if used < postures.seconds / 2.0 || spans.is_empty() {
            let cause = if postures.has_steps {
                Cause::UnusedTake(used, postures.seconds)
            } else {
                Cause::Footless
            };
            warnings.push(cause.about(Item::Clip, &postures.name));
        }
        let mirrored = wanted.mirror.unwrap_or(can_mirror && postures.is_even);
        chosen.extend(spans.into_iter().map(|span| Chosen {
            clip: postures.name.clone(),
            span,
            tags: wanted.tags.clone(),
            mirrored,
        }));
    }
    chosen
}

impl Selection {
    /// `asset` has the takes.
    pub fn add_to(self, asset: &Asset, warnings: &mut Vec<Warning>) -> sinew::Result<Asset> {
        let mut database = Database::builder(self.name, asset.rig()).tuning(self.tuning);
        for Chosen { clip, span, tags, mirrored } in self.takes {
            let take = span.into_iter().fold(Take::new(&asset.clip(&clip)?), Take::span);
            database = database.take(tags.into_iter().fold(take, Take::tag).mirrored(mirrored));
        }
        let database = database.build()?;
        warnings
            .extend(lacks(&database, asset).into_iter().map(|lack| Cause::FewTakes(lack).into()));
        asset.to_builder().database(database).build()
    }
}

/// What a steered character needs, and the first set of takes never does.
fn lacks(database: &Database, asset: &Asset) -> Vec<&'static str> {
    let slow = asset.skeleton().size() * 0.08;
    let ends: Vec<_> = database.frames(Tags::NONE).map(|frame| frame.features.path[2]).collect();
    let abilities = [
        ("stands still", ends.iter().any(|end| end.position.length() < slow)),
        ("goes anywhere", ends.iter().any(|end| end.position.length() > slow * 2.0)),
    ];
    abilities.into_iter().filter_map(|(ability, is_there)| (!is_there).then_some(ability)).collect()
}
