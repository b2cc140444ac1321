//! A recipe's `matching`.

use std::path::PathBuf;

use sinew::matching::Tuning;
use sinew_machine::settings::{Table, Value};

use super::values::{Result, entries, long_form};
use crate::motion::matching::{Request, Wanted};

const KEYS: &[&str] = &["takes", "mirror", "response", "blend", "path", "assist", "leash"];

/// `file` gives the path that a value names.
pub(super) fn read_all(
    root: &Table,
    file: &dyn Fn(&Value) -> Result<PathBuf>,
) -> Result<Vec<Request>> {
    let requests = entries(root, "matching", |value| request(value, file))?;
    Ok(requests.into_iter().map(|(name, request)| Request { name: name.text, ..request }).collect())
}

fn request(value: &Value, file: &dyn Fn(&Value) -> Result<PathBuf>) -> Result<Request> {
    let table = long_form(value, KEYS)?;
    let mut tuning = Tuning::default();
    let settings = [
        ("response", &mut tuning.response, 0.01..=10.0),
        ("blend", &mut tuning.blend, 0.0..=10.0),
        ("path", &mut tuning.path, 0.01..=100.0),
        ("assist", &mut tuning.assist, 0.0..=2.0),
        ("leash", &mut tuning.leash, 0.0..=100.0),
    ];
    for (key, setting, range) in settings {
        *setting = table.number(key, range)?.unwrap_or(*setting);
    }
    let mirror = table.read("mirror", Value::switch)?;
    let takes =
        table.require("takes", &value.place)?.items().iter().map(|value| take(value, mirror, file));
    Ok(Request { name: String::new(), tuning, takes: takes.collect::<Result<_>>()? })
}

fn take(
    value: &Value,
    mirror: Option<bool>,
    file: &dyn Fn(&Value) -> Result<PathBuf>,
) -> Result<Wanted> {
    let table = long_form(value, &["file", "clip", "tags", "mirror", "whole"])?;
    if table.get("file").is_some() == table.get("clip").is_some() {
        return Err(value.place.error("a take is either a file or a clip"));
    }
    let texts =
        |key| table.items(key).iter().map(|item| Ok(item.text()?.text)).collect::<Result<Vec<_>>>();
    let mut tags = texts("tags")?;
    tags.sort_unstable();
    Ok(Wanted {
        file: table.read("file", file)?,
        clips: texts("clip")?,
        tags,
        mirror: table.read("mirror", Value::switch)?.or(mirror),
        is_whole: table.read("whole", Value::switch)? == Some(true),
    })
}
