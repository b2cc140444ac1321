//! A machine, flattened into the tables that the templates print.

use std::collections::HashMap;

use serde::Serialize;
use sinew::curve::Ease;
use sinew::machine::{
    self, Bits, Definition, LayerId, Machine, Mode, Placing, Plays, StateId, Term,
};

use super::Language;
use super::identifiers::enumerators;

/// Items refer to each other by their indices here. States are counted through all layers.
#[derive(Default, Serialize)]
pub(super) struct Tables<'a> {
    name: &'a str,
    flags: Vec<Named<'a>>,
    triggers: Vec<Named<'a>>,
    floats: Vec<Named<'a>>,
    marker_ranges: Vec<Named<'a>>,
    /// A marker range that no state has.
    unplaced: Option<&'a str>,
    windows: Vec<(usize, f32, f32)>,
    clips: Vec<Named<'a>>,
    layers: Vec<Layer<'a>>,
    mask_parts: Vec<(&'a str, f32, u16)>,
    states: Vec<State<'a>>,
    points: Vec<Point>,
    sync_times: Vec<f32>,
    rows: Vec<Row>,
    ranges: Vec<(usize, f32, f32)>,
    /// The first is linear.
    eases: Vec<[f32; 4]>,
    /// The cells in all layers' state × state tables.
    pair_count: usize,
    /// The size of such a cell.
    pair_bits: u8,
    /// In one layer.
    most_states: usize,
    /// In one state, but at least 1.
    most_points: usize,
    #[serde(skip)]
    clip_indices: HashMap<&'a str, usize>,
}

/// Some neighbouring items of another table.
#[derive(Clone, Copy, Serialize)]
struct Span {
    first: usize,
    end: usize,
}

#[derive(Serialize)]
struct Named<'a> {
    id: String,
    name: &'a str,
    /// A trigger's lifetime, or a float's first value.
    number: f32,
}

#[derive(Serialize)]
struct Layer<'a> {
    id: String,
    name: &'a str,
    states: Span,
    start: usize,
    weight: f32,
    mode: &'static str,
    reference: Option<(usize, f32)>,
    mask: Span,
    first_pair: usize,
}

#[derive(Serialize)]
struct State<'a> {
    id: String,
    name: &'a str,
    layer: usize,
    repeat: String,
    speed: f32,
    axes: [Option<usize>; 2],
    matches_speed: bool,
    by_direction: bool,
    mirrored: bool,
    windows: Span,
    points: Span,
    rows: Span,
    /// Its line of the state × state table, as text: there can be millions of cells.
    pairs: String,
}

#[derive(Serialize)]
struct Point {
    clip: usize,
    position: [f32; 2],
    sync: Span,
}

/// One alternative of a transition's condition, from one state.
#[derive(Serialize)]
struct Row {
    from: usize,
    to: usize,
    expression: String,
    flags: Test,
    triggers: Test,
    marker_ranges: Test,
    end: Option<bool>,
    ranges: Span,
    blend: f32,
    ease: usize,
    exit: f32,
    after: f32,
    locks: bool,
    inertial: bool,
    index: usize,
}

#[derive(Serialize)]
struct Test {
    values: String,
    mask: String,
    matters: bool,
}

impl Test {
    /// In as many digits as `inputs` bits need.
    fn new(Bits { mask, value }: Bits, inputs: usize) -> Self {
        let hex = |bits: u64| format!("{bits:#0width$x}", width = 2 + inputs.div_ceil(4));
        Self { values: hex(value), mask: hex(mask), matters: mask != 0 }
    }
}

impl<'a> Tables<'a> {
    pub fn new(machine: &'a Machine, language: Language) -> Self {
        let Definition { name, flags, triggers, floats, marker_ranges, .. } = machine.definition();
        let mut tables = Self {
            name,
            flags: flags.iter().map(|flag| Named::new(flag, 0.0)).collect(),
            triggers: triggers
                .iter()
                .map(|trigger| Named::new(&trigger.name, trigger.lifetime))
                .collect(),
            floats: floats.iter().map(|float| Named::new(&float.name, float.initial)).collect(),
            marker_ranges: marker_ranges.iter().map(|name| Named::new(name, 0.0)).collect(),
            eases: vec![Ease::LINEAR.points()],
            most_points: 1,
            ..Self::default()
        };
        machine.definition().layer_ids().for_each(|layer| tables.add_layer(machine, layer));
        tables.pair_bits = if i16::try_from(tables.rows.len()).is_ok() { 16 } else { 32 };
        let is_placed = |range: usize| tables.windows.iter().any(|window| window.0 == range);
        let unplaced = (0..marker_ranges.len()).find(|&range| !is_placed(range));
        tables.unplaced = unplaced.map(|range| marker_ranges[range].as_str());
        tables.choose_identifiers(language);
        tables
    }

    fn add_layer(&mut self, machine: &'a Machine, id: LayerId) {
        let layer = &machine.definition()[id];
        let states = Span { first: self.states.len(), end: self.states.len() + layer.states.len() };
        for state in machine.definition().state_ids(id) {
            self.add_state(machine, state, states.first);
        }
        self.add_pairs(states);
        let (mode, reference) = match &layer.mode {
            Mode::Additive(reference) => ("Additive", reference.as_ref()),
            Mode::ModelSpace => ("ModelSpace", None),
            _ => ("Override", None),
        };
        let reference = reference.map(|(clip, time)| (self.clip(clip), *time));
        let mask = layer.mask.iter().map(|part| (part.joint.as_str(), part.weight, part.feather));
        self.layers.push(Layer {
            id: String::new(),
            name: &layer.name,
            states,
            start: states.first + layer.start,
            weight: layer.weight,
            mode,
            reference,
            mask: append(&mut self.mask_parts, mask),
            first_pair: self.pair_count,
        });
        self.pair_count += layer.states.len().pow(2);
        self.most_states = self.most_states.max(layer.states.len());
    }

    /// `first_state` is the index of the first in its layer.
    fn add_state(&mut self, machine: &'a Machine, id: StateId, first_state: usize) {
        let state = &machine.definition()[id];
        let first_point = self.points.len();
        let mut axes = [None; 2];
        match &state.plays {
            Plays::Clip(clip) => self.add_point(clip, [0.0; 2], &[]),
            Plays::Space(space) => {
                axes = [Some(space.x.index()), space.y.map(|y| y.index())];
                for point in &space.points {
                    self.add_point(&point.clip, point.position, &point.sync);
                }
            }
            _ => {}
        }
        self.most_points = self.most_points.max(self.points.len() - first_point);
        let rows = self.add_rows(machine, id, first_state);
        let windows =
            state.windows.iter().map(|window| (window.range.index(), window.start, window.end));
        self.states.push(State {
            id: String::new(),
            name: &state.name,
            layer: id.layer().index(),
            repeat: format!("{:?}", state.repeat),
            speed: state.speed,
            axes,
            by_direction: matches!(&state.plays, Plays::Space(space) if space.placing == Placing::Velocities),
            matches_speed: matches!(&state.plays, Plays::Space(space) if space.matches_speed),
            mirrored: state.mirrored,
            windows: append(&mut self.windows, windows),
            points: Span { first: first_point, end: self.points.len() },
            rows,
            pairs: String::new(),
        });
    }

    fn add_point(&mut self, clip: &'a str, position: [f32; 2], sync: &[f32]) {
        let clip = self.clip(clip);
        let sync = append(&mut self.sync_times, sync.iter().copied());
        self.points.push(Point { clip, position, sync });
    }

    fn add_rows(&mut self, machine: &Machine, from: StateId, first_state: usize) -> Span {
        // A condition that never holds keeps a row, since its waits are instants at which the
        // interpreter tries transitions.
        let mut never = [Term::default()];
        never[0].flags.value = 1;
        let definition = machine.definition();
        let first = self.rows.len();
        for (index, transition) in machine.exits(from) {
            let terms = transition.condition.terms();
            let ease = self.ease(transition.ease);
            for term in if terms.is_empty() { &never } else { terms } {
                let ranges =
                    term.ranges.iter().map(|range| (range.float.index(), range.min, range.max));
                self.rows.push(Row {
                    from: first_state + from.index(),
                    to: first_state + transition.to.index(),
                    expression: expression(definition, transition, term),
                    flags: Test::new(term.flags, self.flags.len()),
                    triggers: Test::new(term.triggers, self.triggers.len()),
                    marker_ranges: Test::new(term.marker_ranges, self.marker_ranges.len()),
                    end: term.end,
                    ranges: append(&mut self.ranges, ranges),
                    blend: transition.blend,
                    ease,
                    exit: transition.exit,
                    after: transition.after,
                    locks: transition.locks,
                    inertial: transition.inertial,
                    index,
                });
            }
        }
        Span { first, end: self.rows.len() }
    }

    fn add_pairs(&mut self, states: Span) {
        let width = self.rows.len().to_string().len().max(2);
        for state in &mut self.states[states.first..] {
            let mut cells = vec![-1; states.end - states.first];
            for row in (state.rows.first..state.rows.end).rev() {
                cells[self.rows[row].to - states.first] = row as i64;
            }
            state.pairs = cells.iter().map(|cell| format!(" {cell:width$},")).collect();
        }
    }

    fn clip(&mut self, name: &'a str) -> usize {
        *self.clip_indices.entry(name).or_insert_with(|| {
            self.clips.push(Named::new(name, 0.0));
            self.clips.len() - 1
        })
    }

    fn ease(&mut self, ease: Ease) -> usize {
        let known = self.eases.iter().position(|&points| points == ease.points());
        known.unwrap_or_else(|| append(&mut self.eases, [ease.points()]).first)
    }

    /// Where there are several layers, a state's identifier starts with its layer's name.
    fn choose_identifiers(&mut self, language: Language) {
        for items in [
            &mut self.flags,
            &mut self.triggers,
            &mut self.floats,
            &mut self.marker_ranges,
            &mut self.clips,
        ] {
            let ids = enumerators(language, items.iter().map(|item| item.name));
            items.iter_mut().zip(ids).for_each(|(item, id)| item.id = id);
        }
        let ids = enumerators(language, self.layers.iter().map(|layer| layer.name));
        self.layers.iter_mut().zip(ids).for_each(|(layer, id)| layer.id = id);
        let full_name = |state: &State| match self.layers.len() {
            1 => state.name.into(),
            _ => format!("{} {}", self.layers[state.layer].name, state.name),
        };
        let names: Vec<_> = self.states.iter().map(full_name).collect();
        let ids = enumerators(language, names.iter().map(String::as_str));
        self.states.iter_mut().zip(ids).for_each(|(state, id)| state.id = id);
    }
}

impl<'a> Named<'a> {
    fn new(name: &'a str, number: f32) -> Self {
        Self { id: String::new(), name, number }
    }
}

/// The author's text, unless the condition takes several rows: then each says what it tests.
fn expression(definition: &Definition, transition: &machine::Transition, term: &Term) -> String {
    match (&transition.text, transition.condition.terms().len()) {
        (Some(text), 0 | 1) => text.clone(),
        (None, 0) => "never".into(),
        _ => term.describe(definition),
    }
}

fn append<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Span {
    let first = table.len();
    table.extend(items);
    Span { first, end: table.len() }
}
