//! Reads a whole controller from TOML.

use std::sync::Arc;

use ::toml::Spanned;
use ::toml::de::{DeTable, DeValue};

use crate::diagnostic::{Diagnostic, Result};
use crate::draft::{
    BLEND_KEYS, Draft, INPUT_KEYS, LAYER_KEYS, MachineDraft, STATE_KEYS, StateDraft,
    TRANSITION_KEYS, TransitionDraft,
};
use crate::expression::Expression;
use crate::include::Includes;
use crate::qfsm;
use crate::text::{File, Reader, Text};
use crate::value::{Kind, Table, Value};

const MACHINE_KEYS: &[&str] = &["file", "start", "states", "transitions"];

pub(crate) fn read(file: &Arc<File>, includes: &mut Includes<'_>) -> Result<Draft> {
    let place = file.place(0..0);
    let root = parse(file)?;
    let root = root.table_of(&[&["name", "layers", "clips", "joints"], INPUT_KEYS])?;
    let name = root.read("name", Value::text)?.unwrap_or_else(|| Text::new(file.stem(), &place));
    includes.declares_flags = root.get("flags").is_some();
    let mut layers = Vec::new();
    for value in root.require("layers", &place)?.items() {
        sinew::limits::check("layers", layers.len() + 1, sinew::limits::LAYERS)
            .map_err(|cause| value.place.error(cause))?;
        let table = value.table_of(&[&["name"], MACHINE_KEYS, LAYER_KEYS, BLEND_KEYS])?;
        if table.get("file").is_none() {
            table.require("name", &value.place)?;
        }
        layers.push(machine(table, table.read("name", Value::text)?, includes)?);
    }
    Ok(Draft { name, settings: root.clone(), layers })
}

/// A whole TOML file as one table.
///
/// # Errors
/// It cannot be read, or is not TOML.
pub fn read_toml(path: &std::path::Path, read: Reader<'_>) -> Result<Value> {
    parse(&File::read(path, read).map_err(|cause| Diagnostic::about_file(path, cause))?)
}

fn parse(file: &Arc<File>) -> Result<Value> {
    let document = DeTable::parse(&file.text).map_err(|cause| malformed(file, &cause))?;
    Ok(Value { kind: table(file, document.get_ref())?, place: file.place(0..0) })
}

/// Names a space that only looks like one, since the parser's message would not.
fn malformed(file: &Arc<File>, cause: &::toml::de::Error) -> Diagnostic {
    let place = file.place(cause.span().unwrap_or(0..0));
    let mut line = file.text[place.line().1].chars();
    let hint = line
        .find(|letter| letter.is_whitespace() && !letter.is_ascii())
        .map(|space| format!("; this line has the special space U+{:04X}", u32::from(space)));
    place.error(format!("not valid TOML: {}{}", cause.message(), hint.unwrap_or_default()))
}

/// What the table says goes over what its diagram does, if it has one. Without one, it has a `name`.
fn machine(table: &Table, name: Option<Text>, includes: &mut Includes<'_>) -> Result<MachineDraft> {
    let mut machine = match (table.read("file", Value::text)?, name) {
        (Some(path), name) => {
            let drawn = qfsm::read(&includes.include(&path)?, includes)?;
            MachineDraft { name: name.unwrap_or(drawn.name), ..drawn }
        }
        (None, name) => MachineDraft {
            name: name.expect("a machine without a file has a name"),
            settings: Table::default(),
            start: None,
            states: Vec::new(),
            transitions: Vec::new(),
            infers_inputs: false,
        },
    };
    machine.start = table.read("start", Value::text)?.or(machine.start);
    machine.settings.0.extend(table.only(&[LAYER_KEYS, BLEND_KEYS]).0);
    let drawn = machine.states.len();
    let states = table.get("states").map(Value::table).transpose()?;
    for (name, value) in states.iter().flat_map(|states| &states.0) {
        let state = state(name, value, includes)?;
        match machine.states[..drawn].iter_mut().find(|drawn| drawn.name.text == name.text) {
            Some(drawn) => *drawn = state,
            None => machine.states.push(state),
        }
    }
    for value in table.items("transitions") {
        machine.transitions.extend(transitions(value, &mut includes.warnings)?);
    }
    Ok(machine)
}

fn state(name: &Text, value: &Value, includes: &mut Includes<'_>) -> Result<StateDraft> {
    let name = name.clone();
    if let Kind::String(_) = value.kind {
        let settings = Table(vec![(Text::new("clip", &value.place), value.clone())]);
        return Ok(StateDraft { name, settings, machine: None });
    }
    if value.table()?.only(&[MACHINE_KEYS]).0.is_empty() {
        // A misspelt key of a machine gets its suggestion too.
        let settings = value.table_of(&[STATE_KEYS, MACHINE_KEYS])?.clone();
        return Ok(StateDraft { name, settings, machine: None });
    }
    let table = value.table_of(&[MACHINE_KEYS, BLEND_KEYS, STATE_KEYS])?;
    let read = |includes: &mut Includes<'_>| machine(table, Some(name.clone()), includes);
    let machine = Some(includes.nested(&name.place, read)?);
    Ok(StateDraft { name, settings: table.only(&[STATE_KEYS]), machine })
}

/// One for each source.
fn transitions(value: &Value, warnings: &mut Vec<Diagnostic>) -> Result<Vec<TransitionDraft>> {
    let table =
        value.table_of(&[&["from", "to", "when", "default"], BLEND_KEYS, TRANSITION_KEYS])?;
    let from = table.require("from", &value.place)?;
    let to = table.require("to", &value.place)?.text()?;
    if from.items().is_empty() {
        return Err(from.place.error("a transition needs a state to leave, or \"*\" for any"));
    }
    let text = table.read("when", Value::text)?;
    let when =
        text.as_ref().map_or(Ok(Expression::ALWAYS), |text| Expression::parse(text, warnings))?;
    let one = |from: &Value| {
        Ok(TransitionDraft {
            place: text.as_ref().map_or(&value.place, |text| &text.place).clone(),
            from: from.text()?,
            to: to.clone(),
            when: when.clone(),
            text: text.as_ref().map(|text| text.text.clone()),
            settings: table.only(&[BLEND_KEYS, TRANSITION_KEYS]),
            is_fallback: table.read("default", Value::switch)?.unwrap_or(false),
        })
    };
    from.items().iter().map(one).collect()
}

fn table(file: &Arc<File>, table: &DeTable<'_>) -> Result<Kind> {
    let entries = table.iter().map(|(key, item)| {
        Ok((Text::new(key.get_ref().as_ref(), &file.place(key.span())), value(file, item)?))
    });
    Ok(Kind::Table(Table(entries.collect::<Result<_>>()?)))
}

/// The parser has bounded the depth.
fn value(file: &Arc<File>, item: &Spanned<DeValue<'_>>) -> Result<Value> {
    let place = file.place(item.span());
    let number = |number: Option<f64>| {
        number.map(Kind::Number).ok_or_else(|| place.error("this number is too large"))
    };
    let kind = match item.get_ref() {
        DeValue::String(text) => Kind::String(text.to_string()),
        DeValue::Integer(whole) => number(
            i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64),
        )?,
        DeValue::Float(float) => number(float.as_str().parse().ok())?,
        DeValue::Boolean(on) => Kind::Switch(*on),
        DeValue::Datetime(_) => return Err(place.error("no setting is a date or a time of day")),
        DeValue::Array(items) => {
            Kind::List(items.iter().map(|item| value(file, item)).collect::<Result<_>>()?)
        }
        DeValue::Table(entries) => table(file, entries)?,
    };
    Ok(Value { kind, place })
}
