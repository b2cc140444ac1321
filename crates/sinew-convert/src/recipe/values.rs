//! The kinds of value that several of a recipe's keys take.

use sinew::clip::Level;
use sinew::glam::Vec3;
use sinew_machine::Diagnostic;
use sinew_machine::settings::{Table, Text, Value};

use crate::options::{MaxInfluences, Up};

pub(super) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

pub(super) fn up(value: &Value) -> Result<Up> {
    value.choice("axis", &[("y", Up::Y), ("z", Up::Z), ("Y", Up::Y), ("Z", Up::Z)])
}

pub(super) fn level_axis(value: &Value) -> Result<Vec3> {
    value
        .choice("axis", &[("z", Vec3::Z), ("-z", Vec3::NEG_Z), ("x", Vec3::X), ("-x", Vec3::NEG_X)])
}

pub(super) fn positive(value: &Value) -> Result<f32> {
    value.number(1e-9..=1e9)
}

pub(super) fn level(value: &Value) -> Result<Level> {
    Ok([Level::ParentSpace, Level::ModelSpace, Level::ShaderReady][value.whole(0..=2)? as usize])
}

pub(super) fn four_or_eight(value: &Value) -> Result<MaxInfluences> {
    match value.whole(4..=8)? {
        4 => Ok(MaxInfluences::Four),
        8 => Ok(MaxInfluences::Eight),
        other => Err(value.place.error(format!("expected 4 or 8, but found {other}"))),
    }
}

/// Each name in a table that may be absent, with its value as `read` understands it.
pub(super) fn entries<T>(
    table: &Table,
    key: &str,
    read: impl Fn(&Value) -> Result<T>,
) -> Result<Vec<(Text, T)>> {
    let Some(value) = table.get(key) else { return Ok(Vec::new()) };
    value.table()?.0.iter().map(|(name, value)| Ok((name.clone(), read(value)?))).collect()
}

/// A table with no keys but these. Any other value is short for a table with the first key alone.
pub(super) fn long_form(value: &Value, keys: &[&str]) -> Result<Table> {
    match value.as_table() {
        Some(_) => value.table_of(&[keys]).cloned(),
        None => Ok(Table(vec![(Text::new(keys[0], &value.place), value.clone())])),
    }
}

pub(super) fn vector(value: &Value) -> Result<Vec3> {
    let number = |value: &Value| value.number(-1e9..=1e9);
    match value.items() {
        [x, y, z] => Ok(Vec3::new(number(x)?, number(y)?, number(z)?)),
        _ => Err(value.place.error("expected three numbers, such as [0, 0.1, 0]")),
    }
}
