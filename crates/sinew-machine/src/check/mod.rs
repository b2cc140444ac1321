//! Finds what cannot work in a controller, and what is probably not meant.

mod cases;
mod cycles;
mod exits;
mod names;

use std::collections::HashMap;
use std::path::Path;

use sinew::machine::{Layer, LayerId, Machine, StateId};
use sinew::{Asset, Controller};

use crate::diagnostic::{Diagnostic, Severity};
use crate::origin::LayerOrigin;
use cases::{Budget, Spent};

/// Comparisons of terms that each of a layer's two searches may take.
const STEPS: usize = 30_000_000;
/// In seconds. To a stepper, a shorter pass takes no time.
const SHORTEST_PASS: f32 = 0.001;

pub(crate) fn machine(
    machine: &Machine,
    origins: &[LayerOrigin],
    asset: Option<&Asset>,
    root: &Path,
) -> Vec<Diagnostic> {
    // The asset's marker ranges count as the states' own.
    let placed = asset.and_then(|asset| machine.with_sync_times(asset).ok());
    let mut found = Vec::new();
    for (id, origin) in machine.definition().layer_ids().zip(origins) {
        let layer = LayerView::new(placed.as_ref().unwrap_or(machine), id, origin, asset);
        let written = &machine.definition()[id];
        found.extend(asset.iter().flat_map(|asset| names::check(written, origin, asset)));
        let unfinished = |what| {
            let name = &layer.layer().name;
            origin
                .place
                .warning(format!("layer {name:?} is too intricate to search for all {what}"))
        };
        let targets =
            exits::check(&layer, &Budget::new(STEPS), &mut found).unwrap_or_else(|Spent| {
                found.push(unfinished("shadowed and overlapping transitions"));
                let targets =
                    |state| machine.exits(state).map(|(_, exit)| exit.to.index()).collect();
                layer.states().map(targets).collect()
            });
        let reached = reached(&targets, layer.layer().start);
        found.extend(
            layer.states().filter_map(|state| isolation(&layer, state, &targets, &reached)),
        );
        if let Err(Spent) = cycles::check(&layer, &reached, &Budget::new(STEPS), &mut found) {
            found.push(unfinished("instant cycles"));
        }
    }
    // The runtime has the last word, as on markers out of order, though it cannot say where.
    if let Some(asset) = asset
        && found.iter().all(|one| one.severity != Severity::Error)
        && let Err(cause) = Controller::new(asset, machine)
    {
        found.push(Diagnostic::about_file(root, cause));
    }
    found
}

fn reached(targets: &[Vec<usize>], start: usize) -> Vec<bool> {
    let mut reached = vec![false; targets.len()];
    let mut open = vec![start];
    while let Some(state) = open.pop() {
        if !std::mem::replace(&mut reached[state], true) {
            open.extend(&targets[state]);
        }
    }
    reached
}

/// A warning if a state has no way in, or no way out.
fn isolation(
    layer: &LayerView<'_>,
    state: StateId,
    targets: &[Vec<usize>],
    reached: &[bool],
) -> Option<Diagnostic> {
    let index = state.index();
    let name = layer.name(state);
    let origin = &layer.origin.states[index];
    let fault = if !reached[index] {
        let start = &layer.layer().states[layer.layer().start].name;
        format!("state {name:?} is unreachable from the start state, {start:?}")
    } else if targets.len() > 1 && !origin.is_final && targets[index].iter().all(|&to| to == index)
    {
        format!("state {name:?} is a dead end; give it a way out, or mark it as final")
    } else {
        return None;
    };
    Some(origin.place.warning(fault))
}

/// A layer, with what the checks need to know about it.
struct LayerView<'a> {
    machine: &'a Machine,
    id: LayerId,
    origin: &'a LayerOrigin,
    /// The seconds of the asset's clips, as this layer names them.
    lengths: HashMap<&'a str, f32>,
}

impl<'a> LayerView<'a> {
    fn new(
        machine: &'a Machine,
        id: LayerId,
        origin: &'a LayerOrigin,
        asset: Option<&Asset>,
    ) -> Self {
        let clips = machine.definition()[id].states.iter().flat_map(|state| state.plays.clips());
        let lengths = clips.filter_map(|name| Some((name, asset?.clip(name).ok()?.duration())));
        Self { machine, id, origin, lengths: lengths.collect() }
    }

    fn layer(&self) -> &'a Layer {
        &self.machine.definition()[self.id]
    }

    fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        self.machine.definition().state_ids(self.id)
    }

    fn name(&self, state: StateId) -> &'a str {
        &self.machine.definition()[state].name
    }

    /// Whether `END` holds from the moment that the state is entered.
    fn is_instant(&self, state: StateId) -> bool {
        let state = &self.machine.definition()[state];
        let is_brief = |&length: &f32| length == 0.0 || length < SHORTEST_PASS * state.speed.abs();
        state.plays.clips().all(|clip| self.lengths.get(clip).is_some_and(is_brief))
    }

    /// A bit for each marker range that is known to be on from the moment that the state is entered.
    fn ranges_on_entering(&self, state: StateId) -> u64 {
        let state = &self.machine.definition()[state];
        let open = state.windows.iter().filter(|window| window.start == 0.0 && state.speed > 0.0);
        open.fold(0, |bits, window| bits | 1 << window.range.index())
    }

    /// A transition, as a message names it.
    fn arrow(&self, index: usize) -> String {
        let transition = &self.layer().transitions[index];
        let from = transition.from.map_or("*", |from| self.name(from));
        let (line, _) = self.origin.transitions[index].place.line();
        let line = if self.origin.has_lines { format!(" (line {line})") } else { String::new() };
        format!("{from:?} -> {:?}{line}", self.name(transition.to))
    }
}

/// The first few items, and how many more there are.
fn listed(items: impl ExactSizeIterator<Item = String>, between: &str) -> String {
    const SHOWN: usize = 8;
    let more = (items.len() > SHOWN).then(|| format!("{} more", items.len() - SHOWN));
    items.take(SHOWN).chain(more).collect::<Vec<_>>().join(between)
}
