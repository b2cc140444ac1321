//! Turns a draft into a machine, and remembers where each part was written.

mod flatten;
mod inputs;
mod state;
mod transition;
mod tree;

use std::ops::RangeInclusive;

use sinew::limits;
use sinew::machine::{Definition, Layer, Machine, Mode};

use crate::diagnostic::{Diagnostics, Result};
use crate::draft::{Draft, MachineDraft};
use crate::origin::LayerOrigin;
use crate::text::Text;
use crate::value::{Table, Value};
use inputs::Inputs;

const SECONDS: RangeInclusive<f32> = 0.0..=limits::SECONDS as f32;
const SHARE: RangeInclusive<f32> = 0.0..=1.0;
const MOST_ERRORS: usize = 20;

pub(crate) fn machine(draft: &Draft) -> Result<(Machine, Vec<LayerOrigin>), Diagnostics> {
    let mut inputs = Inputs::new(&draft.name.text, &draft.settings);
    inputs.declare(&draft.settings)?;
    for layer in &draft.layers {
        layer.try_for_each(&mut |machine| inputs.declare(&machine.settings))?;
    }
    let origins = draft.layers.iter().map(|draft| layer(draft, &mut inputs));
    let origins = origins.collect::<Result<_, _>>()?;
    inputs.refuse_operator_words()?;
    let machine = Machine::new(inputs.definition).map_err(|cause| draft.name.place.error(cause))?;
    Ok((machine, origins))
}

fn layer(draft: &MachineDraft, inputs: &mut Inputs) -> Result<LayerOrigin, Diagnostics> {
    has_room(draft, &inputs.definition)?;
    let mut origin = LayerOrigin::new(&draft.name.place);
    let id = inputs.definition.layer(empty_layer(draft, &mut origin)?);
    let tree = tree::add_states(draft, id, inputs, &mut origin.states)?;
    let flat = flatten::layer(draft, &tree, id, inputs)?;
    let layer = &mut inputs.definition[id];
    layer.start = flat.start;
    (layer.transitions, origin.transitions) = flat.transitions.into_iter().unzip();
    Ok(origin)
}

fn has_room(draft: &MachineDraft, definition: &Definition) -> Result<()> {
    let Text { text: name, place } = &draft.name;
    if definition.layers.iter().any(|layer| layer.name == *name) {
        return Err(place.error(format!("two layers are named {name:?}")));
    }
    limits::check("layers", definition.layers.len() + 1, limits::LAYERS)
        .map_err(|cause| place.error(cause))
}

/// Every value, or the first few errors.
fn all<T, E: Into<Diagnostics>>(
    results: impl Iterator<Item = Result<T, E>>,
) -> Result<Vec<T>, Diagnostics> {
    let mut values = Vec::new();
    let errors = results.filter_map(|result| result.map(|value| values.push(value)).err());
    let mut errors: Vec<_> = errors.flat_map(|errors| errors.into().0).take(MOST_ERRORS).collect();
    errors.dedup_by(|a, b| (a.line, a.column, &a.message) == (b.line, b.column, &b.message));
    if errors.is_empty() { Ok(values) } else { Err(Diagnostics(errors)) }
}

fn empty_layer(draft: &MachineDraft, origin: &mut LayerOrigin) -> Result<Layer> {
    let settings = &draft.settings;
    let mut layer = Layer::new(&draft.name.text).mode(mode(settings, origin)?);
    layer.weight = settings.number("weight", SHARE)?.unwrap_or(layer.weight);
    let feather = |table: &Table| table.read("feather", |value| value.whole(0..=u16::MAX.into()));
    let usual = feather(settings)?.unwrap_or(0);
    for (joint, value) in settings.read("mask", Value::entries)?.unwrap_or_default() {
        let (weight, generations) = match &value {
            Some(value) if value.as_table().is_some() => {
                let table = value.table_of(&[&["weight", "feather"]])?;
                (table.number("weight", SHARE)?, feather(table)?)
            }
            Some(value) => (Some(value.number(SHARE)?), None),
            None => (None, None),
        };
        layer = layer.mask(joint.text, weight.unwrap_or(1.0), generations.unwrap_or(usual) as u16);
        origin.joints.push(joint.place);
    }
    match settings.get("feather") {
        Some(value) if layer.mask.is_empty() => Err(value.place.error("feather needs a mask")),
        _ => Ok(layer),
    }
}

fn mode(settings: &Table, origin: &mut LayerOrigin) -> Result<Mode> {
    let modes = [
        ("override", Mode::Override),
        ("additive", Mode::Additive(None)),
        ("model-space", Mode::ModelSpace),
    ];
    let mode = settings.read("mode", |value| value.choice("mode", &modes))?.unwrap_or_default();
    match (settings.read("reference", Value::text)?, settings.get("reference-time")) {
        (None, None) => Ok(mode),
        (None, Some(time)) => Err(time.place.error("reference-time needs a reference clip")),
        (Some(clip), time) if mode == Mode::Additive(None) => {
            origin.reference = clip.place;
            Ok(Mode::Additive(Some((
                clip.text,
                time.map_or(Ok(0.0), |time| time.number(SECONDS))?,
            ))))
        }
        (Some(clip), _) => Err(clip.place.error("only an additive layer has a reference clip")),
    }
}
