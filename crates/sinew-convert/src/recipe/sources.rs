//! A recipe's `sources`.

use std::path::PathBuf;

use sinew_machine::settings::{Table, Text, Value};

use super::values::{Result, entries, long_form, positive, up};
use crate::anatomy::Role;
use crate::motion::{ClipSource, Retargeting};

const KEYS: &[&str] = &["file", "scale", "up", "ignore", "retarget"];
const RETARGET_KEYS: &[&str] = &["reference", "plant-feet", "roles", "map"];

/// `file` gives the path that a value names.
pub(super) fn read_all(
    root: &Table,
    model_roles: &[(Role, Text)],
    file: &dyn Fn(&Value) -> Result<PathBuf>,
) -> Result<Vec<ClipSource>> {
    let source = |value: &Value| {
        let table = long_form(value, &[KEYS, RETARGET_KEYS].concat())?;
        let retarget = table.read("retarget", Value::switch)?;
        let needing = RETARGET_KEYS.iter().find_map(|key| Some((key, table.get(key)?)));
        if let (None, Some((key, value))) = (retarget, needing) {
            let advice = format!("{key} is for retargeting; add retarget = true");
            return Err(value.place.error(advice));
        }
        Ok(ClipSource {
            how: Retargeting {
                reference: table.read("reference", file)?,
                lets_feet_slide: table.read("plant-feet", Value::switch)? == Some(false),
                source_roles: roles(&table)?,
                target_roles: model_roles.to_vec(),
                map: entries(&table, "map", Value::text)?,
                ..Retargeting::default()
            },
            file: file(table.require("file", &value.place)?)?,
            up: table.read("up", up)?,
            scale: table.read("scale", positive)?,
            ignored: table.items("ignore").iter().map(Value::text).collect::<Result<_>>()?,
            retarget,
            is_for_clips: true,
            is_take: false,
        })
    };
    root.items("sources").iter().map(source).collect()
}

pub(super) fn roles(table: &Table) -> Result<Vec<(Role, Text)>> {
    let (all, names): (Vec<_>, Vec<_>) = Role::all().map(|role| (role, role.to_string())).unzip();
    let role = |(name, joint): (Text, Text)| {
        Ok((all[name.find("role", names.iter().map(String::as_str))?], joint))
    };
    entries(table, "roles", Value::text)?.into_iter().map(role).collect()
}
