//! What must hold of a definition before it runs.

use std::collections::HashSet;

use glam::Vec2;

use super::{
    Bits, BlendSpace, Definition, Float, LayerId, Mode, Plays, Repeat, State, StateId, Term,
    Transition,
};
use crate::error::ensure;
use crate::{Error, Result, limits};

const DAY: f32 = limits::SECONDS as f32;

pub(super) fn definition(definition: &Definition) -> Result<()> {
    let Definition { flags, triggers, floats, marker_ranges, layers, .. } = definition;
    limits::check("flags", flags.len(), limits::FLAGS)?;
    limits::check("triggers", triggers.len(), limits::FLAGS)?;
    limits::check("floats", floats.len(), limits::FLOATS)?;
    limits::check("marker ranges", marker_ranges.len(), limits::RANGES)?;
    limits::check("layers", layers.len(), limits::LAYERS)?;
    ensure!(!layers.is_empty(), "a controller needs at least one layer");
    let inputs = flags
        .iter()
        .chain(triggers.iter().map(|trigger| &trigger.name))
        .chain(floats.iter().map(|float| &float.name))
        .chain(marker_ranges);
    ensure!(
        inputs.clone().all(|name| name != "END"),
        "no input can be named END, which says that a clip has finished"
    );
    distinct("inputs", inputs)?;
    distinct("layers", layers.iter().map(|layer| &layer.name))?;
    for trigger in triggers {
        within("its lifetime", trigger.lifetime, 0.0, DAY)
            .map_err(about("trigger", &trigger.name))?;
    }
    for float in floats {
        within("its value", float.initial, -Float::LIMIT, Float::LIMIT)
            .map_err(about("float", &float.name))?;
    }
    definition
        .layer_ids()
        .try_for_each(|id| layer(definition, id).map_err(about("layer", &definition[id].name)))
}

fn layer(definition: &Definition, id: LayerId) -> Result<()> {
    let layer = &definition[id];
    limits::check("states", layer.states.len(), limits::STATES)?;
    let exits = layer
        .transitions
        .iter()
        .map(|exit| if exit.from.is_some() { 1 } else { layer.states.len() });
    limits::check("transitions", exits.fold(0, usize::saturating_add), limits::TRANSITIONS)?;
    ensure!(layer.start < layer.states.len(), "it has no state to start in");
    distinct("states", layer.states.iter().map(|state| &state.name))?;
    within("its weight", layer.weight, 0.0, 1.0)?;
    layer.mask.iter().try_for_each(|part| within("a mask's weight", part.weight, 0.0, 1.0))?;
    if let Mode::Additive(Some((_, time))) = layer.mode {
        within("its reference's time", time, 0.0, DAY)?;
    }
    for state in &layer.states {
        self::state(definition, state).map_err(about("state", &state.name))?;
    }
    for exit in &layer.transitions {
        let is_here = |state: StateId| state.layer == id && state.index() < layer.states.len();
        ensure!(
            is_here(exit.to) && exit.from.is_none_or(is_here),
            "a transition joins a state of another layer"
        );
        transition(definition, exit)
            .map_err(about("the transition to", &definition[exit.to].name))?;
    }
    Ok(())
}

fn state(definition: &Definition, state: &State) -> Result<()> {
    within("its speed", state.speed, -1000.0, 1000.0)?;
    limits::check("nested machines around a state", state.nesting.len(), limits::NESTING)?;
    for window in &state.windows {
        let name = definition.marker_ranges.get(window.range.index());
        ensure!(name.is_some(), "its marker range is another controller's");
        within("a range's start", window.start, 0.0, DAY)?;
        within("a range's end", window.end, window.start, DAY)?;
    }
    let is_altered = state.speed != 1.0
        || state.mirrored
        || !state.windows.is_empty()
        || state.repeat != Repeat::Loop;
    ensure!(
        !(is_altered && matches!(state.plays, Plays::Matching(_))),
        "a state that matches motion has no speed, mirror, repeat or ranges"
    );
    let Plays::Space(BlendSpace { x, y, points, sync, .. }) = &state.plays else { return Ok(()) };
    ensure!(
        y.iter().chain([x]).all(|float| float.index() < definition.floats.len()),
        "its float is another controller's"
    );
    ensure!(!points.is_empty(), "a blend space needs at least one clip");
    limits::check("clips in a blend space", points.len(), limits::BLEND_CLIPS)?;
    let synced = !sync.is_empty() || points.iter().any(|point| !point.sync.is_empty());
    ensure!(
        !synced || state.repeat == Repeat::Loop,
        "only a blend space that loops can have sync markers"
    );
    for (index, point) in points.iter().enumerate() {
        let clip = &point.clip;
        point.position.iter().try_for_each(|&part| within("a clip's position", part, -1e6, 1e6))?;
        point.sync.iter().try_for_each(|&time| within("a sync time", time, 0.0, DAY))?;
        ensure!(
            y.is_some() || point.position[1] == 0.0,
            "clip {clip:?} has a second coordinate, but there is one float"
        );
        for other in &points[..index] {
            let apart = Vec2::from(point.position).distance(other.position.into());
            ensure!(apart >= 1e-6, "clips {:?} and {clip:?} are at the same position", other.clip);
        }
    }
    Ok(())
}

fn transition(definition: &Definition, transition: &Transition) -> Result<()> {
    within("its blend time", transition.blend, 0.0, DAY)?;
    within("its exit time", transition.exit, 0.0, 1.0)?;
    within("its time to wait", transition.after, 0.0, DAY)?;
    ensure!(
        !transition.condition.is_too_large(),
        "its condition needs more than {} alternatives; split it, or give a part of it a flag",
        limits::TERMS
    );
    let fits = |bits: Bits, count: usize| {
        bits.mask.unbounded_shr(count as u32) == 0 && bits.value & !bits.mask == 0
    };
    for Term { flags, triggers, ranges, marker_ranges, .. } in transition.condition.terms() {
        let known = fits(*flags, definition.flags.len())
            && fits(*triggers, definition.triggers.len())
            && fits(*marker_ranges, definition.marker_ranges.len())
            && ranges.iter().all(|range| range.float.index() < definition.floats.len());
        ensure!(known, "its condition tests an input of another controller");
        ensure!(
            ranges.iter().all(|range| range.min <= range.max),
            "its condition compares with NaN"
        );
    }
    Ok(())
}

fn distinct<'a>(kind: &str, mut names: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = HashSet::new();
    names
        .find(|name| !seen.insert(*name))
        .map_or(Ok(()), |name| Err(Error::Invalid(format!("two {kind} are named {name:?}"))))
}

fn within(what: &str, value: f32, least: f32, most: f32) -> Result<()> {
    ensure!(
        (least..=most).contains(&value),
        "{what} is {value}, but must be from {least} to {most}"
    );
    Ok(())
}

fn about<'a>(kind: &'a str, name: &'a str) -> impl Fn(Error) -> Error + 'a {
    move |cause| cause.within(kind, name)
}
